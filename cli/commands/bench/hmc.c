/* The rows of HMC: forces without their solves, and a whole trajectory. */
#include "cli/commands/bench/bench.h"

#include "cli/frame/output.h"

#include <math.h>

enum { WILSON_GAUGE, SYMANZIK_GAUGE, CLOVER, HISQ };
enum { PRODUCT_FLOPS = 198 }; /* of two matrices */

typedef struct force {
  lq_gauge *gauge, *momenta;
  lq_chain *chain;
  int term;
} force;

static void force_clear(force *f) {
  lq_chain_free(f->chain);
  lq_gauge_free(f->gauge);
  lq_gauge_free(f->momenta);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(force, force_clear)

static lq_status push(void *data) {
  const force *f = data;
  return lq_hmc_term_push(f->chain, f->term, f->momenta, 1);
}

/* Along its own force, the action falls at twice the force's square. */
static lq_status check_force(bench_run *run, force *f) {
  const double step = 1e-4;
  double square = 0;
  double action[2];
  CLI_TRY(lq_gauge_zero(f->momenta));
  CLI_TRY(push(f));
  CLI_TRY(lq_momenta_energy(f->momenta, &square));
  for (int i = 0; i < 2; i++) {
    CLI_TRY(lq_gauge_move(f->gauge, i ? 2 * step : -step, f->momenta));
    CLI_TRY(lq_hmc_term_value(f->chain, f->term, &action[i]));
  }
  return bench_check(run, "its difference from the action's slope",
                     fabs((action[0] - action[1]) / (4 * step * square) - 1), 1e-4);
}

/* A pseudofermion keeps the solution of its value, so its force is then timed without a solve. */
static lq_status run_force(bench_run *run) {
  const int variant = run->row->variant;
  const lq_operator_options action = { sizeof action, variant == HISQ ? LQ_HISQ : LQ_CLOVER, .mass = 0.5,
                                       .csw = variant == HISQ ? 0 : 1 };
  const lq_sea sea = { sizeof sea, &action, .flavours = variant == HISQ ? 4 : 2 };
  const lq_hmc_options options = { sizeof options, 6, variant == SYMANZIK_GAUGE ? LQ_GAUGE_SYMANZIK : LQ_GAUGE_WILSON,
                                   .seas = (const lq_sea *[]){ &sea }, .sea_count = variant >= CLOVER };
  g_auto(force) f = { .term = options.sea_count };
  lq_gauge *shared = NULL;
  double value = 0;
  CLI_TRY(cli_require_memory(run->cli, run->size,
                             (variant == HISQ     ? 20
                              : variant == CLOVER ? 12
                                                  : 3) *
                               BENCH_GAUGE_BYTES));
  CLI_TRY(bench_gauge(run, true, &shared));
  CLI_TRY(lq_gauge_new(run->cli->context, run->size, NULL, &f.gauge));
  CLI_TRY(lq_gauge_new(run->cli->context, run->size, NULL, &f.momenta));
  CLI_TRY(lq_gauge_copy(f.gauge, shared));
  CLI_TRY(lq_hmc_new(f.gauge, &options, &f.chain));
  CLI_TRY(lq_hmc_refresh(f.chain, 0));
  CLI_TRY(lq_hmc_term_value(f.chain, f.term, &value));
  CLI_TRY(bench_time(run, push, &f));
  if (variant <= SYMANZIK_GAUGE) {
    run->bytes = run->sites * BENCH_GAUGE_BYTES * (2.0 / 3 + 2); /* two rows of each link, and the momenta both ways */
    run->flops = run->sites * 4 * (variant == SYMANZIK_GAUGE ? 85 : 13) * PRODUCT_FLOPS;
  }
  return check_force(run, &f);
}

/* Two flavours of Wilson quarks, with a pion mass of 0.3 on a large lattice. Thermalising and tuning would take
 * minutes, so the plan is given, and the start is a quenched field on which these quarks are about as light. */
static lq_status run_trajectory(bench_run *run) {
  enum { COUNT = 3 };
  const lq_operator_options action = { sizeof action, LQ_WILSON, .mass = 1 / (2 * 0.1575) - 4 };
  const lq_sea sea = { sizeof sea, &action, .flavours = 2 };
  const lq_hmc_plan plan = { sizeof plan, 2, { LQ_FORCE_GRADIENT }, { 6, 1 }, { 2 }, .splitting = { { 0.24, 1.3 } } };
  const lq_hmc_options options = { sizeof options, 5.6,           .seas = (const lq_sea *[]){ &sea },
                                   .sea_count = 1, .plan = &plan, .no_metropolis = true };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  CLI_TRY(cli_require_memory(run->cli, run->size, 10 * BENCH_GAUGE_BYTES));
  CLI_TRY(lq_gauge_new(run->cli->context, run->size, NULL, &gauge));
  cli_set_geometry(run->cli, lq_gauge_geometry(gauge));
  CLI_TRY(bench_thermalise(gauge, 5.9));
  CLI_TRY(lq_hmc_new(gauge, &options, &chain));
  CLI_TRY(lq_chain_update(chain, 1)); /* which compiles the kernels */
  double iterations = 0;
  double least = INFINITY;
  run->seconds = 0;
  for (int i = 0; i < COUNT; i++) {
    lq_trajectory result = LQ_INIT(lq_trajectory);
    CLI_TRY(lq_hmc_trajectory(chain, &result));
    run->seconds += result.seconds / COUNT;
    iterations += (double)result.iterations / COUNT;
    least = fmin(least, fabs(result.delta_h));
  }
  cli_json_number(run->json, "iterations", round(iterations));
  return bench_check(run, "the least delta H", least, 2);
}

const bench_row bench_hmc_rows[] = {
  { "gauge-force", "of the Wilson action", run_force, BENCH_LARGE, 64, 18, 1, WILSON_GAUGE, false },
  { "rectangle-force", "of the Symanzik action", run_force, BENCH_LARGE, 64, 18, 1, SYMANZIK_GAUGE, false },
  { "clover-force", "of one pseudofermion, from its solution", run_force, BENCH_LARGE, 64, 18, 1, CLOVER, false },
  { "hisq-force", "the same, with the chain rule through the fat links", run_force, BENCH_LARGE, 64, 18, 1, HISQ,
    false },
  { "trajectory", "HMC with two Wilson flavours, in 6 steps", run_trajectory, BENCH_ENSEMBLE, 64, 18, 1, 0, false },
  { .name = NULL },
};
