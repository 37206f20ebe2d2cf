/* The rows that update, smooth and measure a gauge field. */
#include "cli/commands/bench/bench.h"

#include "cli/frame/output.h"

#include <math.h>

enum { HEATBATH, OVERRELAX };
enum { PRODUCT_FLOPS = 198 }; /* of two matrices */
static const double flow_step = 0.01;

/* The thermalised field, in a copy that the row may change. */
static lq_status own_gauge(bench_run *run, lq_gauge **out) {
  lq_gauge *shared = NULL;
  CLI_TRY(cli_require_memory(run->cli, run->size, 2 * BENCH_GAUGE_BYTES));
  CLI_TRY(bench_gauge(run, true, &shared));
  if (!*out) CLI_TRY(lq_gauge_new(run->cli->context, run->size, NULL, out));
  return lq_gauge_copy(*out, shared);
}

static lq_status heatbath(void *chain) { return lq_chain_update(chain, 1); }
static lq_status overrelax(void *chain) { return lq_chain_overrelax(chain, 1); }
static lq_status advance(void *flow) { return lq_flow_advance(flow, flow_step, 1); }
static lq_status det_trace(void *gauge) { return lq_gauge_det_trace(gauge, NULL, NULL); }

static lq_status run_sweep(bench_run *run) {
  const bool heat = run->row->variant == HEATBATH;
  const lq_chain_options options = { .struct_size = sizeof options, .beta = 6.2, .seed = 2 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  double plaquette[2];
  double trace[2][2];
  CLI_TRY(own_gauge(run, &gauge));
  CLI_TRY(lq_chain_new(gauge, &options, &chain));
  for (int after = 0; after < 2; after++) {
    if (after) CLI_TRY(bench_time(run, heat ? heatbath : overrelax, chain));
    CLI_TRY(lq_gauge_plaquette(gauge, &plaquette[after], NULL, NULL));
    CLI_TRY(lq_gauge_det_trace(gauge, NULL, trace[after]));
  }
  /* Each of the 8 passes reads two rows of every link, and a sweep writes all links once. */
  run->bytes = run->sites * BENCH_GAUGE_BYTES * (8 * 2.0 / 3 + 1);
  run->flops = run->sites * 4 * 16.5 * PRODUCT_FLOPS;
  cli_json_number(run->json, "plaquette", plaquette[1]);
  const double moved = hypot(trace[1][0] - trace[0][0], trace[1][1] - trace[0][1]);
  CLI_TRY(bench_check(run, "the number of sweeps without effect", moved < 1e-12, 0));
  /* Two fields of the ensemble differ by about 0.15 / sqrt(sites). */
  return bench_check(run, "the plaquette's change", fabs(plaquette[1] - plaquette[0]),
                     heat ? 1 / sqrt(run->sites) + 1e-4 : 1e-13);
}

static lq_status run_flow(bench_run *run) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_flow) flow = NULL;
  CLI_TRY(own_gauge(run, &gauge));
  CLI_TRY(lq_flow_new(gauge, NULL, &flow));
  CLI_TRY(bench_time(run, advance, flow));
  /* The 3 stages read and write two rows of every link, and the last a third. The exponent's 8 reals move 4 times. */
  run->bytes = run->sites * BENCH_GAUGE_BYTES * ((3 * 2 * 2 + 1) / 3.0 + 4 * 8.0 / 18);
  run->flops = run->sites * 4 * 3 * 17 * PRODUCT_FLOPS;

  double plaquette[3];
  for (int steps = 0; steps < 3; steps++) {
    CLI_TRY(own_gauge(run, &gauge));
    CLI_TRY(lq_flow_advance(flow, flow_step / MAX(steps, 1), steps));
    CLI_TRY(lq_gauge_plaquette(gauge, &plaquette[steps], NULL, NULL));
  }
  const double gain = plaquette[1] - plaquette[0];
  return bench_check(run, "the plaquette's difference from two half steps, over its gain",
                     gain > 0 ? fabs(plaquette[2] - plaquette[1]) / gain : INFINITY, 1e-4);
}

static lq_status run_det_trace(bench_run *run) {
  lq_gauge *gauge = NULL;
  double det[2];
  double trace[2];
  CLI_TRY(bench_gauge(run, false, &gauge));
  CLI_TRY(bench_time(run, det_trace, gauge));
  run->bytes = run->sites * BENCH_GAUGE_BYTES;
  run->flops = run->sites * 4 * 72;
  CLI_TRY(lq_gauge_det_trace(gauge, det, trace));
  CLI_TRY(bench_check(run, "the mean determinant's distance from 1", hypot(det[0] - 1, det[1]), 1e-14));
  /* It scatters by 1 / (6 sqrt(sites)). */
  return bench_check(run, "the mean trace of random links", hypot(trace[0], trace[1]), 1 / sqrt(run->sites));
}

const bench_row bench_gauge_rows[] = {
  { "heatbath", "one sweep", run_sweep, BENCH_LARGE, 64, 18, 1, HEATBATH, false },
  { "overrelax", "one sweep", run_sweep, BENCH_LARGE, 64, 18, 1, OVERRELAX, false },
  { "flow-step", "third-order Wilson flow", run_flow, BENCH_LARGE, 64, 18, 1, 0, false },
  { "det-trace", "mean link determinant and trace", run_det_trace, BENCH_LARGE, 64, 18, 1, 0, false },
  { .name = NULL },
};
