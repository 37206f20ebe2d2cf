#include "cli/commands/hmc/report.h"

#include "cli/commands/hmc/options.h"
#include "cli/frame/output.h"
#include "cli/frame/plan.h"
#include "cli/frame/values.h"

#include <math.h>

/* A chain has stopped accepting after so many rejections in a row, which an acceptance of 0.3 gives once in a million
 * trajectories; or if it ends after this many with nothing else. */
enum { STUCK = 40, STUCK_FROM_THE_START = 10 };

static const lq_trajectory *counted(const cli_job *job, int index) {
  return cli_history_trajectory(&job->folder.history, job->folder.warmup + index);
}

static bool is_known(const lq_trajectory *trajectory) { return !isnan(trajectory->seconds); }

/* Up to the counted trajectory before @p end. */
static int rejections(const cli_job *job, int end) {
  int count = 0;
  while (count < MIN(end, STUCK) && is_known(counted(job, end - 1 - count)) && !counted(job, end - 1 - count)->accepted)
    count++;
  return count;
}

lq_status cli_hmc_judge(cli_run *cli, const cli_job *job, int first) {
  const int done = (int)lq_chain_updates(job->chain) - job->folder.warmup;
  for (int end = MAX(1, first + 1 - job->folder.warmup); end <= done && cli_is_root(cli); end++) {
    const int count = rejections(job, end);
    if (count < STUCK && !(count == job->updates && count >= STUCK_FROM_THE_START)) continue;
    cli_fail(
      cli, LQ_ERR_CONVERGENCE,
      "the chain has stopped accepting: %d trajectories in a row were rejected, the last with a delta H of %.3g; "
      "start again with more --steps, or with a longer --warmup",
      count, counted(job, end - 1)->delta_h);
    break;
  }
  return cli_agree(cli, cli->status);
}

const char *cli_hmc_doubt(const cli_job *job) {
  const lq_hmc_options *options = &((const cli_hmc *)job->own)->options;
  if (options->zero_momenta || options->no_metropolis)
    return "with --momenta zero or --no-metropolis the chain does not sample the ensemble";
  return job->updates > 0 && rejections(job, job->updates) == job->updates
           ? "no trajectory was accepted; give more --steps"
           : NULL;
}

static void add_to_list(GString *list, const char *entry) {
  g_string_append_printf(list, "%s%s", list->len ? "," : "", entry);
}

static void report_splitting(cli_run *cli, const lq_hmc_plan *plan, int seas) {
  JsonArray *all = cli_json_array(cli_plan(cli), "splitting");
  for (int sea = 0; sea < seas; sea++) {
    JsonArray *masses = json_array_new();
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; i < plan->splits[sea]; i++) {
      g_autofree char *mass = cli_format_number(plan->splitting[sea][i]);
      json_array_add_double_element(masses, plan->splitting[sea][i]);
      add_to_list(list, mass);
    }
    json_array_add_array_element(all, masses);
    cli_fact(cli, "", "hasenbusch=%s in sea %d", list->len ? list->str : "none", sea + 1);
  }
}

/* The text has the form of the options that would give it. */
static lq_status report_plan(cli_run *cli, const cli_job *job) {
  lq_hmc_plan plan = LQ_INIT(lq_hmc_plan);
  CLI_TRY(lq_hmc_get_plan(job->chain, &plan));
  JsonObject *json = cli_plan(cli);
  cli_json_text(json, "integrator", lq_integrator_name(plan.integrators[0]));
  cli_json_integer(json, "steps", plan.steps[0]);
  JsonArray *scales = cli_json_array(json, "time_scales");
  g_autoptr(GString) integrators = g_string_new(NULL);
  g_autoptr(GString) steps = g_string_new(NULL);
  for (int scale = 0; scale < plan.time_scales; scale++) {
    JsonObject *entry = cli_json_append_object(scales);
    g_autofree char *count = g_strdup_printf("%d", plan.steps[scale]);
    cli_json_text(entry, "integrator", lq_integrator_name(plan.integrators[scale]));
    cli_json_integer(entry, "steps", plan.steps[scale]);
    JsonArray *terms = cli_json_array(entry, "terms");
    for (int i = 0; i < lq_hmc_term_count(job->chain); i++) {
      lq_hmc_term_info term = LQ_INIT(lq_hmc_term_info);
      CLI_TRY(lq_hmc_term_describe(job->chain, i, &term));
      if (term.time_scale == scale) cli_json_append_text(terms, term.name);
    }
    add_to_list(integrators, lq_integrator_name(plan.integrators[scale]));
    add_to_list(steps, count);
  }
  cli_json_text(json, "solver", lq_method_name(plan.solver));
  const bool usual = plan.solver == LQ_METHOD_BICGSTAB;
  cli_fact(cli, "plan", "--integrator %s --steps %s%s%s", integrators->str, steps->str, usual ? "" : " --solver ",
           usual ? "" : lq_method_name(plan.solver));
  report_splitting(cli, &plan, ((const cli_hmc *)job->own)->options.sea_count);
  return LQ_OK;
}

lq_status cli_hmc_plan(cli_run *cli, const cli_job *job, size_t *bytes) {
  const cli_hmc *hmc = job->own;
  const bool tunes = !hmc->plan.steps[0] && (int)lq_chain_updates(job->chain) < job->folder.warmup;
  cli_plan_text(cli, "action", "%s", hmc->action);
  CLI_TRY(report_plan(cli, job));
  if (tunes) cli_fact(cli, "", "at first; the warm-up tunes it");
  return lq_hmc_bytes(job->chain, bytes);
}

static void report_reversibility(cli_run *cli, const cli_job *job) {
  double links = NAN;
  double change = NAN;
  for (int i = 0; i < job->updates; i++) {
    links = fmax(links, counted(job, i)->reversed_links);
    change = fmax(change, counted(job, i)->reversed_h);
  }
  if (!((const cli_hmc *)job->own)->options.check_reversibility) return;
  JsonObject *json = cli_json_object(cli->json, "reversibility");
  cli_json_number(json, "links", links);
  cli_json_number(json, "delta_h", change);
  if (isnan(links))
    cli_log(cli, LQ_LOG_WARNING, "reversibility is null: no trajectory after the warm-up was integrated back");
  else
    cli_fact(cli, "reversibility", "%.1e in the links, %.1e in H", links, change);
}

/* What is not known is NaN in @p values. */
static lq_status report_weights(cli_run *cli, const cli_job *job, double *values) {
  lq_series_summary summary = LQ_INIT(lq_series_summary);
  for (int i = 0; i < job->updates; i++) {
    const lq_trajectory *t = counted(job, i);
    values[i] = !is_known(t) ? NAN : isfinite(t->delta_h) ? exp(-t->delta_h) : 0;
  }
  CLI_TRY(lq_series_summarize(values, (size_t)job->updates, &summary));
  if (cli_hmc_doubt(job)) summary.mean = summary.error = NAN;
  JsonObject *json = cli_json_object(cli->json, "exp_minus_delta_h");
  cli_json_number(json, "value", summary.mean);
  cli_json_number(json, "error", summary.error);
  if (isfinite(summary.error))
    cli_fact(cli, "exp(-delta H)", "%.4f +- %.4f", summary.mean, summary.error);
  else
    cli_log(cli, LQ_LOG_WARNING, "exp_minus_delta_h is null, or its error: %s",
            cli_hmc_doubt(job) ? cli_hmc_doubt(job) : "it needs the changes of H of two or more updates, all of them");
  return LQ_OK;
}

lq_status cli_hmc_report(cli_run *cli, const cli_job *job) {
  g_autofree double *values = g_new0(double, job->updates + 1);
  JsonArray *accepted = cli_json_array(cli->json, "accepted");
  double acceptance = 0;
  double seconds = 0;
  for (int i = 0; i < job->updates; i++) {
    const lq_trajectory *t = counted(job, i);
    if (is_known(t))
      json_array_add_boolean_element(accepted, t->accepted);
    else
      json_array_add_null_element(accepted);
    acceptance += is_known(t) ? (double)t->accepted : NAN;
    seconds += t->seconds;
    values[i] = t->delta_h;
  }
  cli_json_numbers(cli->json, "delta_h", values, (size_t)job->updates);
  for (int i = 0; i < job->updates; i++) values[i] = counted(job, i)->seconds;
  cli_json_numbers(cli->json, "seconds", values, (size_t)job->updates);
  acceptance = job->updates ? acceptance / job->updates : NAN;
  cli_json_number(cli->json, "acceptance", acceptance);
  if (isfinite(acceptance)) cli_fact(cli, "acceptance", "%.3f", acceptance);
  CLI_TRY(report_weights(cli, job, values));
  report_reversibility(cli, job);
  if (isfinite(acceptance)) cli_fact(cli, "trajectory", "%.3g s", seconds / job->updates);
  return report_plan(cli, job);
}
