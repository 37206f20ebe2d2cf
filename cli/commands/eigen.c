/* lattiq eigen */
#include "cli/files/gauge_file.h"
#include "cli/files/protect.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/frame/plan.h"
#include "cli/quark/quark.h"

static const cli_option own_options[] = {
  { "count", "N", "How many eigenvalues, each as often as it occurs. Required." },
  { "largest", NULL, "The highest, in place of the lowest." },
  { "even-odd", NULL, "Those of the even-odd operator that CG solves, which --deflate needs, in place of M^+ M." },
  { "precision", "BITS", "64 (default) or 32, for the vectors. 32 is faster, and enough for --deflate." },
  { "tol", "R", "The most that |A v - lambda v| may be. Default 1e-8, or in 32 bits what --deflate needs." },
  { "max-iterations", "N", "Stop after about so many uses of the operator on a block of vectors. Default 1000000." },
  { "save", "PATH", "Write the vectors, as a SciDAC LIME file that --deflate takes." },
  { NULL, NULL, NULL },
};
static const cli_group own_group = { "The eigenvalues", own_options };

static lq_eigen_options read_options(cli_run *cli) {
  cli_require(cli, "count", "eigen");
  lq_eigen_options options = LQ_INIT(lq_eigen_options);
  options.count = cli_integer(cli, "count", 1, 1, LQ_MAX_MODES);
  options.largest = cli_given(cli, "largest");
  options.even_odd = cli_given(cli, "even-odd");
  options.precision = cli_choice_number(cli, "precision", 64, CLI_WORDS("64", "32"));
  options.tolerance = cli_positive(cli, "tol", 0);
  options.max_iterations = cli_integer(cli, "max-iterations", 0, 1, G_MAXINT);
  return options;
}

static lq_status report_plan(cli_run *cli, const lq_eigen_options *options, const lq_eigen_result *plan, size_t bytes) {
  lq_memory_usage memory = LQ_INIT(lq_memory_usage);
  CLI_TRY(lq_context_memory(cli->context, &memory));
  cli_plan_count(cli, "count", options->count);
  cli_plan_count(cli, "precision", options->precision);
  cli_plan_count(cli, "block", plan->block);
  cli_plan_count(cli, "basis", plan->basis);
  return cli_plan_finish(cli, (double)MAX(memory.peak, memory.used + bytes));
}

static void print_values(cli_run *cli, const lq_modes *modes) {
  cli_table *table = cli_table_new(3);
  cli_table_cell(table, "k");
  cli_table_cell(table, "eigenvalue");
  cli_table_cell(table, "residual");
  for (int k = 0; k < lq_modes_count(modes); k++) {
    cli_table_cell(table, "%d", k);
    cli_table_number(table, lq_modes_values(modes)[k], 12);
    cli_table_number(table, lq_modes_residuals(modes)[k], 2);
  }
  cli_table_print(cli, table);
  cli_print(cli, "\n");
}

static lq_status report(cli_run *cli, const cli_quark *quark, const lq_modes *modes, const lq_eigen_result *result) {
  lq_memory_usage memory = LQ_INIT(lq_memory_usage);
  CLI_TRY(lq_context_memory(cli->context, &memory));
  const size_t count = (size_t)lq_modes_count(modes);
  cli_json_numbers(cli->json, "eigenvalues", lq_modes_values(modes), count);
  cli_json_numbers(cli->json, "residuals", lq_modes_residuals(modes), count);
  cli_json_number(cli->json, "tolerance", result->tolerance);
  cli_json_integer(cli->json, "iterations", result->iterations);
  cli_json_integer(cli->json, "block", result->block);
  cli_json_number(cli->json, "solve_seconds", result->solve_seconds);
  cli_json_integer(cli->json, "peak_bytes", (int64_t)memory.peak);

  g_autofree char *action = cli_quark_describe(quark);
  g_autofree char *peak = g_format_size(memory.peak);
  print_values(cli, modes);
  cli_fact(cli, "action", "%s", action);
  cli_fact(cli, "iterations", "%d, on blocks of %d vectors", result->iterations, result->block);
  cli_fact(cli, "seconds", "%.3f", result->solve_seconds);
  cli_fact(cli, "peak memory", "%s", peak);
  return LQ_OK;
}

/* The values that did converge are reported even if others did not, but only a whole set is saved. */
static lq_status find(cli_run *cli, const cli_quark *quark, lq_operator *op, const lq_eigen_options *options,
                      const char *path) {
  g_autoptr(lq_modes) modes = NULL;
  lq_eigen_result result = LQ_INIT(lq_eigen_result);
  const lq_status status = lq_eigen_solve(op, options, &modes, &result);
  if (status != LQ_OK && status != LQ_ERR_CONVERGENCE) return status;
  if (status != LQ_OK) cli_fail(cli, status, "%s", lq_last_error());
  CLI_TRY(report(cli, quark, modes, &result));
  cli->json_on_failure = true;
  return status == LQ_OK && path ? lq_modes_save(modes, path) : status;
}

static lq_status run(cli_run *cli) {
  g_auto(cli_quark) quark = { 0 };
  cli_quark_action_options(cli, &quark);
  const lq_eigen_options options = read_options(cli);
  const char *path = cli_quark_output(cli, &quark, "save");
  CLI_TRY(cli_start(cli));
  CLI_TRY(cli_protect(cli, path, LQ_KIND_MODES));

  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  lq_eigen_result plan = LQ_INIT(lq_eigen_result);
  size_t bytes = 0;
  bool open = false;
  CLI_TRY(cli_gauge_read(cli, cli->operands[0], &quark.read, &gauge, NULL));
  CLI_TRY(cli_quark_check_boundary(cli, gauge, &open));
  CLI_TRY(cli_quark_operator(&quark, gauge, &op));
  CLI_TRY(lq_eigen_plan(op, &options, &bytes, &plan));
  if (path) CLI_TRY(lq_file_check_writable(cli->context, path, plan.file_bytes));
  cli_json_integers(cli->json, "size", lq_gauge_geometry(gauge)->global, 4);
  return cli_is_dry_run(cli) ? report_plan(cli, &options, &plan, bytes) : find(cli, &quark, op, &options, path);
}

const cli_command cli_eigen_command = {
  .name = "eigen",
  .operands = "FILE",
  .min_operands = 1,
  .max_operands = 1,
  .summary = "Find the lowest or highest eigenvalues of a quark matrix",
  .description = "Find eigenvalues and eigenvectors of M^+ M, where M is the quark matrix on the gauge field in FILE. "
                 "The method needs no parameters, and finds every copy of a degenerate value.",
  .example = "lattiq eigen config.lime --action hisq --mass 0.01 --count 20",
  .groups = { &cli_action_group, &own_group, &cli_gauge_file_group, &cli_dry_run_group },
  .run = run,
};
