/* The rows that fix the gauge. */
#include "cli/commands/bench/bench.h"

#include "cli/frame/output.h"

#include <math.h>

enum { TRANSFORMATION_BYTES = 12 * 8, PRODUCT_FLOPS = 198 };
static const double tolerance = 1e-14;

/* One whole fixing is long enough to time. A looser one on the same field has compiled its kernels. */
static lq_status run_fix(bench_run *run) {
  const lq_gauge_condition condition = (lq_gauge_condition)run->row->variant;
  lq_context *context = run->cli->context;
  lq_gauge *shared = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  lq_fix_result result = LQ_INIT(lq_fix_result);
  double plaquette[2];
  CLI_TRY(cli_require_memory(run->cli, run->size, 2 * BENCH_GAUGE_BYTES + TRANSFORMATION_BYTES));
  CLI_TRY(bench_gauge(run, true, &shared));
  CLI_TRY(lq_gauge_new(context, run->size, NULL, &gauge));
  for (int timed = 0; timed < 2; timed++) {
    CLI_TRY(lq_gauge_copy(gauge, shared));
    CLI_TRY(lq_gauge_plaquette(gauge, &plaquette[0], NULL, NULL));
    const gint64 start = g_get_monotonic_time();
    CLI_TRY(
      lq_gauge_fix(gauge, condition, &(lq_fix_options){ sizeof(lq_fix_options), timed ? tolerance : 3, 0 }, &result));
    CLI_TRY(lq_context_synchronize(context));
    run->seconds = 1e-6 * (double)(g_get_monotonic_time() - start);
  }
  /* Each parity reads two rows of all links in these directions and all of g, and writes half of g. */
  const int directions = condition == LQ_GAUGE_LANDAU ? 4 : 3;
  run->bytes = run->sites * result.iterations * (2 * directions + 3) * TRANSFORMATION_BYTES;
  run->flops = run->sites * result.iterations * (2 * directions + 9) * PRODUCT_FLOPS;
  cli_json_integer(run->json, "iterations", result.iterations);
  cli_json_number(run->json, "functional", result.functional);
  /* A second call measures the links as they were stored. */
  CLI_TRY(lq_gauge_fix(gauge, condition, &(lq_fix_options){ sizeof(lq_fix_options), 1, 1 }, &result));
  CLI_TRY(lq_gauge_plaquette(gauge, &plaquette[1], NULL, NULL));
  cli_json_number(run->json, "theta", result.start_theta);
  CLI_TRY(bench_check(run, "theta", result.start_theta, tolerance));
  return bench_check(run, "the plaquette's change", fabs(plaquette[1] - plaquette[0]), 1e-13);
}

const bench_row bench_fix_rows[] = {
  { "landau", "gauge fixing to a theta of 1e-14", run_fix, BENCH_LARGE, 64, 18, 1, LQ_GAUGE_LANDAU, false },
  { "coulomb", "the same on every time slice", run_fix, BENCH_LARGE, 64, 18, 1, LQ_GAUGE_COULOMB, true },
  { .name = NULL },
};
