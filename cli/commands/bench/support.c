/* What the rows share. */
#include "cli/commands/bench/bench.h"

#include <math.h>

enum { THERMALISING_UPDATES = 200, SAMPLES = 15 };
static const double sample_seconds = 0.03;

lq_status bench_thermalise(lq_gauge *gauge, double beta) {
  lq_chain_options options = LQ_INIT(lq_chain_options);
  g_autoptr(lq_chain) chain = NULL;
  options.beta = beta;
  options.seed = 1;
  options.overrelax = 4;
  CLI_TRY(lq_chain_new(gauge, &options, &chain));
  return lq_chain_update(chain, THERMALISING_UPDATES);
}

lq_status bench_gauge(bench_run *run, bool thermalised, lq_gauge **out) {
  lq_gauge **kept = &run->kept[thermalised];
  if (*kept && memcmp(lq_gauge_geometry(*kept)->global, run->size, sizeof run->size) != 0)
    g_clear_pointer(kept, lq_gauge_free);
  if (!*kept) {
    g_autoptr(lq_gauge) gauge = NULL;
    CLI_TRY(lq_gauge_new(run->cli->context, run->size, NULL, &gauge));
    CLI_TRY(thermalised ? bench_thermalise(gauge, 6.2) : lq_gauge_randomize(gauge, 1));
    CLI_TRY(lq_gauge_reunitarize(gauge));
    *kept = g_steal_pointer(&gauge);
  }
  cli_set_geometry(run->cli, lq_gauge_geometry(*kept));
  *out = *kept;
  return LQ_OK;
}

lq_operator_options bench_clover_options(void) {
  lq_operator_options options = LQ_INIT(lq_operator_options);
  options.action = LQ_CLOVER;
  options.csw = 1.614;
  options.mass = 1 / (2 * 0.1356) - 4;
  return options;
}

/* Plus or minus 1. */
static lq_status import_signs(lq_field *field) {
  const size_t length = lq_field_length(field);
  const int *origin = lq_field_geometry(field)->origin;
  g_autofree double *values = g_try_new(double, length);
  g_autoptr(GRand) random = g_rand_new_with_seed_array((const guint32 *)origin, 4);
  for (size_t i = 0, bits = 0; values && i < length; i++, bits >>= 1) {
    if (i % 32 == 0) bits = g_rand_int(random);
    values[i] = 2.0 * (double)(bits & 1) - 1;
  }
  return lq_field_import(field, values);
}

/* Only the first vector comes from the host. Each further one is the hop of the last, which on rough links is as good.
 */
lq_status bench_noise(lq_operator *op, lq_field *field) {
  g_autoptr(lq_field) vector = NULL;
  g_autoptr(lq_field) hopped = NULL;
  CLI_TRY(lq_operator_new_field(op, LQ_SITES_ALL, 64, 1, &vector));
  CLI_TRY(import_signs(vector));
  for (int v = 0; v < lq_field_get_shape(field)->batch; v++) {
    if (v == 1) CLI_TRY(lq_field_new_like(vector, &hopped));
    if (v > 0) CLI_TRY(lq_operator_hop(op, hopped, vector, false, LQ_REGION_ALL));
    if (v > 0) CLI_TRY(lq_field_axpby(vector, (const double[]){ 0.2, 0 }, hopped, (const double[]){ 0, 0 }));
    CLI_TRY(lq_field_copy_vectors(field, v, vector, 0, 1));
  }
  return LQ_OK;
}

static lq_status time_calls(lq_context *context, lq_status (*work)(void *), void *data, int calls, double *seconds) {
  CLI_TRY(lq_context_synchronize(context));
  const gint64 start = g_get_monotonic_time();
  for (int i = 0; i < calls; i++) CLI_TRY(work(data));
  CLI_TRY(lq_context_synchronize(context));
  *seconds = 1e-6 * (double)(g_get_monotonic_time() - start);
  return LQ_OK;
}

lq_status bench_time(bench_run *run, lq_status (*work)(void *data), void *data) {
  lq_context *context = run->cli->context;
  double seconds = 0;
  int calls = 1;
  CLI_TRY(work(data));
  /* The ranks must make the same number of calls, so all go on until each has seen a long enough sample. */
  for (;; calls *= 2) {
    CLI_TRY(time_calls(context, work, data, calls, &seconds));
    bool too_short = seconds < sample_seconds;
    CLI_TRY(cli_any_rank(run->cli, &too_short));
    if (!too_short) break;
  }
  run->seconds = seconds / calls;
  for (int sample = 1; sample < SAMPLES; sample++) {
    CLI_TRY(time_calls(context, work, data, calls, &seconds));
    run->seconds = fmin(run->seconds, seconds / calls);
  }
  return LQ_OK;
}

lq_status bench_check(bench_run *run, const char *what, double error, double limit) {
  if (error <= limit) return LQ_OK;
  return cli_fail(run->cli, LQ_ERR_DEVICE,
                  "the row %s got a wrong result: %s is %.3g, above %.3g; run 'lattiq check-plugin'", run->row->name,
                  what, error, limit);
}
