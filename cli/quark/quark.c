/* One measurement, and its results. */
#include "cli/quark/quark.h"

#include "cli/frame/output.h"
#include "cli/frame/plan.h"

/* Give the operator the links that it is to see, and the modes that belong to those. */
static lq_status complete_operator(const cli_quark *quark, lq_gauge *gauge, lq_operator *op) {
  if (quark->stout_steps) CLI_TRY(lq_gauge_stout(gauge, quark->stout_rho, quark->stout_steps));
  const lq_deflation_options held = { sizeof held, .precision = MIN(quark->solve.inner_precision, 32) };
  return quark->modes_path ? lq_deflation_load(op, quark->modes_path, &held) : LQ_OK;
}

lq_status cli_quark_operator(const cli_quark *quark, lq_gauge *gauge, lq_operator **out) {
  CLI_TRY(lq_operator_new(gauge, &quark->action, out));
  return complete_operator(quark, gauge, *out);
}

lq_status cli_quark_planned_operator(const cli_quark *quark, lq_gauge *gauge, lq_operator **out) {
  return quark->modes_path ? cli_quark_operator(quark, gauge, out) : lq_operator_new(gauge, &quark->action, out);
}

/* The field for the links of --smear-links, if there are any. */
static lq_status new_smearing_links(const cli_run *cli, const cli_quark *quark, const lq_gauge *gauge, lq_gauge **out) {
  return quark->has_smearing_links ? lq_gauge_new(cli->context, lq_gauge_geometry(gauge)->global, NULL, out) : LQ_OK;
}

lq_status cli_quark_measure(cli_run *cli, const cli_quark *quark, lq_gauge *gauge, uint64_t fingerprint,
                            lq_correlators **out, lq_propagator_result *result) {
  /* The same noise on every configuration would not average away where they share a gauge. */
  lq_propagator_options options = quark->propagator;
  options.place_seed = options.seed ^ fingerprint;
  if (!quark->same_noise) options.seed ^= fingerprint;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_gauge) links = NULL;
  lq_job_estimate estimate = LQ_INIT(lq_job_estimate);
  CLI_TRY(lq_operator_new(gauge, &quark->action, &op));
  CLI_TRY(new_smearing_links(cli, quark, gauge, &links));
  if (quark->gauge_condition) CLI_TRY(lq_propagator_estimate(op, &options, &quark->solve, &estimate)); /* fail early */
  const gint64 start = g_get_monotonic_time();
  CLI_TRY(lq_gauge_fix(gauge, quark->gauge_condition, NULL, NULL));
  if (links) CLI_TRY(lq_gauge_copy(links, gauge));
  if (links) CLI_TRY(lq_gauge_smear(links, &quark->smearing_links));
  CLI_TRY(complete_operator(quark, gauge, op));
  const double seconds = 1e-6 * (double)(g_get_monotonic_time() - start);
  options.smearing_links = links;
  CLI_TRY(lq_propagator_measure(op, &options, &quark->solve, out, result));
  result->setup_seconds += seconds;
  return LQ_OK;
}

lq_status cli_quark_estimate(cli_run *cli, const cli_quark *quark, lq_gauge *gauge, lq_job_estimate *estimate) {
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_gauge) links = NULL;
  CLI_TRY(cli_quark_planned_operator(quark, gauge, &op));
  CLI_TRY(new_smearing_links(cli, quark, gauge, &links));
  return lq_propagator_estimate(op, &quark->propagator, &quark->solve, estimate);
}

lq_status cli_quark_plan(cli_run *cli, const cli_quark *quark, const int size[4], const lq_job_estimate *estimate) {
  g_autofree char *action = cli_quark_describe(quark);
  cli_json_integers(cli->json, "size", size, 4);
  json_object_set_object_member(cli->json, "parameters", json_object_ref(quark->parameters));
  cli_plan_text(cli, "lattice", "%dx%dx%dx%d", size[0], size[1], size[2], size[3]);
  cli_plan_text(cli, "action", "%s", action);
  cli_plan_text(cli, "solver", "%s", lq_method_name(estimate->method));
  cli_plan_count(cli, "solves", estimate->solves);
  cli_plan_count(cli, "batch", estimate->batch);
  return cli_plan_finish(cli, (double)estimate->peak_bytes);
}

char *cli_quark_describe(const cli_quark *quark) {
  GString *text = g_string_new(json_object_get_string_member(quark->parameters, "action"));
  if (quark->kappa > 0) g_string_append_printf(text, ", kappa %.10g", quark->kappa);
  g_autoptr(GList) names = json_object_get_members(quark->parameters);
  for (const GList *name = names; name; name = name->next) {
    JsonNode *value = json_object_get_member(quark->parameters, name->data);
    if (json_node_get_value_type(value) == G_TYPE_DOUBLE && strcmp(name->data, "tol") != 0)
      g_string_append_printf(text, ", %s %.10g", (const char *)name->data, json_node_get_double(value));
  }
  if (quark->action.representation != LQ_FUNDAMENTAL)
    g_string_append_printf(text, ", %s", json_object_get_string_member(quark->parameters, "representation"));
  return g_string_free(text, FALSE);
}

lq_status cli_quark_report(cli_run *cli, const cli_quark *quark, const lq_propagator_result *result) {
  lq_memory_usage memory = LQ_INIT(lq_memory_usage);
  CLI_TRY(lq_context_memory(cli->context, &memory));
  const char *solver = lq_method_name(result->method);
  cli_json_number(cli->json, "residual", result->residual);
  cli_json_text(cli->json, "solver", solver);
  cli_json_integer(cli->json, "iterations", result->iterations);
  cli_json_integer(cli->json, "inner_precision", result->inner_precision);
  cli_json_integer(cli->json, "batch", result->batch);
  cli_json_integer(cli->json, "deflated", result->deflated);
  cli_json_number(cli->json, "setup_seconds", result->setup_seconds);
  cli_json_number(cli->json, "solve_seconds", result->solve_seconds);
  cli_json_number(cli->json, "contraction_seconds", result->contraction_seconds);
  cli_json_integer(cli->json, "peak_bytes", (int64_t)memory.peak);
  json_object_set_object_member(cli->json, "parameters", json_object_ref(quark->parameters));

  g_autofree char *action = cli_quark_describe(quark);
  const int ranks = lq_context_rank_count(cli->context);
  cli_print(cli, "\n");
  cli_fact(cli, "action", "%s", action);
  cli_fact(cli, "backend", "%s (%s), %d rank%s", lq_context_backend(cli->context), lq_context_device(cli->context),
           ranks, ranks == 1 ? "" : "s");
  if (result->batch)
    cli_fact(cli, "solver", "%s in %d bits, %d source%s at a time", solver, result->inner_precision, result->batch,
             result->batch == 1 ? "" : "s");
  if (result->deflated) cli_fact(cli, "deflated", "%d modes", result->deflated);
  cli_fact(cli, "worst source", "%d iterations, residual %.2e", result->iterations, result->residual);
  cli_fact(cli, "seconds", "%.3f set-up, %.3f solving, %.3f contractions", result->setup_seconds, result->solve_seconds,
           result->contraction_seconds);
  g_autofree char *peak = g_format_size(memory.peak);
  cli_fact(cli, "peak memory", "%s", peak);
  return LQ_OK;
}
