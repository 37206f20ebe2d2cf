/* The rows that time one iteration: a whole clover solve to the default tolerance, divided by its iterations. */
#include "cli/commands/bench/bench.h"
#include "cli/frame/output.h"

enum { WARM_UP_ITERATIONS = 12 };

static lq_status run_row(bench_run *run) {
  const bench_row *row = run->row;
  lq_operator_options action = bench_clover_options();
  lq_solve_options options = LQ_INIT(lq_solve_options);
  lq_solve_result result = LQ_INIT(lq_solve_result);
  lq_gauge *gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  if (row->size == BENCH_SMALL) action.mass = 1 / (2 * 0.134) - 4;
  CLI_TRY(cli_require_memory(run->cli, run->size, bench_solve_bytes(row->batch)));
  CLI_TRY(bench_gauge(run, true, &gauge));
  CLI_TRY(lq_operator_new(gauge, &action, &op));
  CLI_TRY(lq_operator_new_field(op, LQ_SITES_ALL, 64, row->batch, &b));
  CLI_TRY(lq_field_new_like(b, &x));
  CLI_TRY(bench_noise(op, b));

  options.method = (lq_method)row->variant;
  options.inner_precision = row->precision;
  options.max_iterations = WARM_UP_ITERATIONS;
  const lq_status warmed = lq_solve(op, x, b, &options, NULL);
  if (warmed != LQ_ERR_CONVERGENCE) CLI_TRY(warmed);
  options.max_iterations = 0;
  CLI_TRY(lq_solve(op, x, b, &options, &result));
  run->seconds = result.solve_seconds / result.iterations;
  cli_json_integer(run->json, "iterations", result.iterations);
  cli_json_number(run->json, "residual", result.residual);
  return bench_check(run, "the true residual", result.residual, 1e-10);
}

const bench_row bench_solver_rows[] = {
  { "cg-small", "one clover CG iteration", run_row, BENCH_SMALL, 16, 12, 1, LQ_METHOD_CG, false },
  { "cg", "one clover CG iteration", run_row, BENCH_LARGE, 16, 12, 1, LQ_METHOD_CG, false },
  { "bicgstab-x12", "one clover BiCGStab iteration of 12 sources", run_row, BENCH_LARGE, 16, 12, 12, LQ_METHOD_BICGSTAB,
    false },
  { .name = NULL },
};
