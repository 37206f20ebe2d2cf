/* Observables of a gauge field. */
#include "core/gauge/measure.h"

#include <math.h>

static lq_status find_table(const lq_gauge *gauge, const lq_measure_ops **ops) {
  LQ_TRY(lq_gauge_check_whole(gauge));
  return lq_backend_need_table(gauge->links.backend, LQ_TABLE_MEASURE, "measuring a gauge field", (const void **)ops);
}

/* Add the sums that a slot has made, with this @p status, over the ranks. */
static lq_status add_ranks(const lq_gauge *gauge, lq_status status, lq_exact_sum *sums, size_t count) {
  lq_context *context = gauge->lattice->context;
  LQ_TRY(lq_defer(context, status));
  return lq_reduce(context, (double *)sums, count * LQ_LIMBS, LQ_REDUCE_SUM);
}

static double total(const lq_exact_sum *sum) {
  double value = 0;
  for (int k = LQ_LIMBS - 1; k >= 0; k--) value += sum->limb[k];
  return value;
}

static void give(double *out, const lq_exact_sum *sums, int count, double divisor) {
  for (int i = 0; out && i < count; i++) out[i] = total(&sums[i]) / divisor;
}

static double volume(const lq_gauge *gauge) { return lq_global_volume(&gauge->lattice->geometry); }

lq_status lq_gauge_plaquette(lq_gauge *gauge, double *all, double *spatial, double *temporal) {
  LQ_REQUIRE(gauge);
  const lq_measure_ops *ops = NULL;
  LQ_TRY(find_table(gauge, &ops));
  LQ_TRY(lq_gauge_need_border(gauge, 1));
  lq_exact_sum sums[2] = { 0 };
  LQ_TRY(add_ranks(gauge, ops->plaquette(gauge->links.backend->device, gauge->links.buffer, sums), sums, 2));
  give(spatial, &sums[0], 1, 9 * volume(gauge));
  give(temporal, &sums[1], 1, 9 * volume(gauge));
  if (all) *all = (total(&sums[0]) + total(&sums[1])) / (18 * volume(gauge));
  return LQ_OK;
}

lq_status lq_gauge_det_trace(const lq_gauge *gauge, double det[2], double trace[2]) {
  LQ_REQUIRE(gauge);
  const lq_measure_ops *ops = NULL;
  LQ_TRY(find_table(gauge, &ops));
  lq_exact_sum sums[4] = { 0 };
  LQ_TRY(add_ranks(gauge, ops->det_trace(gauge->links.backend->device, gauge->links.buffer, sums), sums, 4));
  give(det, &sums[0], 2, 4 * volume(gauge));
  give(trace, &sums[2], 2, 12 * volume(gauge));
  return LQ_OK;
}

/* The lines pass from rank to rank in t, so that their links are multiplied in the same order as on one rank. */
static lq_status relay_lines(const lq_gauge *gauge, const lq_measure_ops *ops, lq_exact_sum sums[2]) {
  const lq_lattice *lattice = gauge->lattice;
  const lq_geometry *geometry = &lattice->geometry;
  const size_t length = 18 * lq_local_volume(geometry) / (size_t)geometry->local[3];
  const size_t bytes = length * sizeof(double);
  g_autofree double *lines = NULL;
  LQ_TRY(LQ_NEW(lattice->context, lines, 2 * length));
  for (size_t i = 0; i < length; i++) lines[i] = i % 18 % 8 == 0;
  const int mine = geometry->origin[3] / geometry->local[3];
  for (int turn = 0; turn < geometry->ranks[3]; turn++) {
    if (turn > 0) {
      memcpy(lines + length, lines, bytes);
      LQ_TRY(
        lq_swap(&lattice->context->host, lattice->neighbour[6], lines + length, lattice->neighbour[7], lines, bytes));
    }
    if (turn == mine)
      LQ_TRY(lq_defer(lattice->context, ops->polyakov(gauge->links.backend->device, gauge->links.buffer, lines, sums)));
  }
  if (mine < geometry->ranks[3] - 1) memset(sums, 0, 2 * sizeof *sums);
  return LQ_OK;
}

lq_status lq_gauge_polyakov(const lq_gauge *gauge, double loop[2]) {
  LQ_REQUIRE(gauge);
  const lq_measure_ops *ops = NULL;
  LQ_TRY(find_table(gauge, &ops));
  const lq_geometry *geometry = &gauge->lattice->geometry;
  lq_exact_sum sums[2] = { 0 };
  if (geometry->split[3])
    LQ_TRY(relay_lines(gauge, ops, sums));
  else
    LQ_TRY(
      lq_defer(gauge->lattice->context, ops->polyakov(gauge->links.backend->device, gauge->links.buffer, NULL, sums)));
  LQ_TRY(add_ranks(gauge, LQ_OK, sums, 2));
  give(loop, sums, 2, 3 * volume(gauge) / geometry->global[3]);
  return LQ_OK;
}

static lq_status find_defects(const lq_gauge *gauge, lq_link_defects *defects) {
  const lq_measure_ops *ops = NULL;
  LQ_TRY(find_table(gauge, &ops));
  lq_context *context = gauge->lattice->context;
  *defects = (lq_link_defects){ 0 };
  LQ_TRY(lq_defer(context, ops->defects(gauge->links.backend->device, gauge->links.buffer, defects)));
  return lq_reduce(context, (double *)defects, sizeof *defects / sizeof(double), LQ_REDUCE_MAX);
}

lq_status lq_gauge_defects(const lq_gauge *gauge, const char *purpose, lq_link_defects *defects) {
  LQ_TRY(find_defects(gauge, defects));
  if (defects->unitarity < 1e30) return LQ_OK;
  return lq_fail(LQ_ERR_INPUT, "a link is not finite, or huge, and %s cannot start from it; check the field's source",
                 purpose);
}

lq_status lq_gauge_check_reals(const lq_gauge *gauge, int reals) {
  if (reals >= gauge->links.desc.link_reals || !lq_backend_table(gauge->links.backend, LQ_TABLE_MEASURE)) return LQ_OK;
  lq_link_defects defects;
  LQ_TRY(lq_gauge_defects(gauge, "compression", &defects));
  if (defects.special > LQ_SPECIAL_IN_32_BITS)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "a link is %.1e away from SU(3), and %d reals would make it another matrix; keep 18 reals, take "
                   "out any signs and factors, or re-unitarise the links",
                   defects.special, reals);
  if (defects.zero > 0 && reals == 8)
    return lq_fail(LQ_ERR_ARGUMENT, "8 reals cannot hold the zero links of open boundaries; keep 12 or 18");
  return LQ_OK;
}

lq_status lq_gauge_unitarity(const lq_gauge *gauge, double *error) {
  LQ_REQUIRE(gauge);
  lq_link_defects defects;
  LQ_TRY(find_defects(gauge, &defects));
  if (error) *error = defects.unitarity;
  return LQ_OK;
}

lq_status lq_gauge_energy_charge(lq_gauge *gauge, double *energy, double *charge) {
  LQ_REQUIRE(gauge);
  const lq_measure_ops *ops = NULL;
  LQ_TRY(find_table(gauge, &ops));
  LQ_TRY(lq_gauge_need_border(gauge, 1));
  lq_exact_sum sums[2] = { 0 };
  LQ_TRY(add_ranks(gauge, ops->energy_charge(gauge->links.backend->device, gauge->links.buffer, sums), sums, 2));
  give(energy, &sums[0], 1, volume(gauge));
  give(charge, &sums[1], 1, 4 * M_PI * M_PI);
  return LQ_OK;
}

lq_status lq_gauge_reunitarize(lq_gauge *gauge) {
  LQ_REQUIRE(gauge);
  const lq_measure_ops *ops = NULL;
  LQ_TRY(find_table(gauge, &ops));
  return lq_gauge_replaced(gauge, ops->reunitarize(gauge->links.backend->device, gauge->links.buffer));
}
