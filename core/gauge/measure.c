/* Observables of a gauge field. */
#include "core/gauge/measure.h"

#include "core/gauge/run.h"

#include "kernels/energy.h"
#include "kernels/measure.h"

#include <math.h>

static void give(double *out, const double *sums, int count, double divisor) {
  for (int i = 0; out && i < count; i++) out[i] = sums[i] / divisor;
}

static double volume(const lq_gauge *gauge) { return lq_global_volume(&gauge->lattice->geometry); }

static lq_status not_finite(const char *purpose) {
  return lq_fail(LQ_ERR_INPUT, "a link is not finite, or huge, and %s cannot start from it; check the field's source",
                 purpose);
}

static lq_status check_finite(const double *sums, int count) {
  for (int i = 0; i < count; i++)
    if (!isfinite(sums[i])) return not_finite("a measurement");
  return LQ_OK;
}

lq_status lq_gauge_plaquette(lq_gauge *gauge, double *all, double *spatial, double *temporal) {
  LQ_REQUIRE(gauge);
  double traces[2];
  LQ_TRY(LQ_ENQUEUE(plaquette, .gauge = gauge, .traces = traces, .over.flops = 6 * (2 * LQ_MATRIX_FLOPS + 36)));
  LQ_TRY(check_finite(traces, 2));
  give(spatial, &traces[0], 1, 9 * volume(gauge));
  give(temporal, &traces[1], 1, 9 * volume(gauge));
  if (all) *all = (traces[0] + traces[1]) / (18 * volume(gauge));
  return LQ_OK;
}

lq_status lq_gauge_det_trace(const lq_gauge *gauge, double det[2], double trace[2]) {
  LQ_REQUIRE(gauge);
  double sums[4];
  LQ_TRY(LQ_ENQUEUE(det_trace, .gauge = gauge, .det = sums, .trace = sums + 2,
                    .over = { .threads = 128, .blocks = 4, .flops = 4 * 72 }));
  LQ_TRY(check_finite(sums, 4));
  give(det, sums, 2, 4 * volume(gauge));
  give(trace, sums + 2, 2, 12 * volume(gauge));
  return LQ_OK;
}

/* The lines pass from rank to rank in t, so that their links are multiplied in the same order as on one rank. This
 * leaves each rank with the product of all links before its own, in the first half of @p lines. */
static lq_status relay_lines(const lq_gauge *gauge, const lq_box *slice, double *lines, size_t length) {
  const lq_lattice *lattice = gauge->lattice;
  const lq_geometry *geometry = &lattice->geometry;
  double *onward = lines + length;
  for (size_t i = 0; i < length; i++) lines[i] = i % 18 % 8 == 0;
  for (int turn = 0; turn < geometry->ranks[3] - 1; turn++) {
    if (turn == geometry->origin[3] / geometry->local[3])
      LQ_TRY(lq_defer(lattice->context,
                      LQ_LAUNCH(polyakov, .gauge = &gauge->links, .before = { lines, length },
                                .after = { onward, length }, .slices = geometry->local[3], .over.box = slice)));
    LQ_TRY(lq_swap(&lattice->context->host, lattice->neighbour[6], onward, lattice->neighbour[7], lines,
                   length * sizeof *lines));
  }
  return LQ_OK;
}

lq_status lq_gauge_polyakov(const lq_gauge *gauge, double loop[2]) {
  LQ_REQUIRE(gauge);
  LQ_TRY(lq_gauge_check_whole(gauge));
  const lq_geometry *geometry = &gauge->lattice->geometry;
  const int *local = geometry->local;
  const lq_box slice = { .extent = { local[0], local[1], local[2], 1 } };
  const size_t length = 18 * lq_local_volume(geometry) / (size_t)local[3];
  g_autofree double *lines = NULL;
  if (geometry->ranks[3] > 1) {
    LQ_TRY(LQ_NEW(gauge->lattice->context, lines, 2 * length));
    LQ_TRY(relay_lines(gauge, &slice, lines, length));
  }
  double trace[2];
  LQ_TRY(LQ_ENQUEUE(polyakov, .gauge = &gauge->links, .before = { lines, length }, .slices = local[3],
                    .last = geometry->origin[3] + local[3] == geometry->global[3], .trace = trace,
                    .over = { .box = &slice, .flops = local[3] * LQ_MATRIX_FLOPS }));
  LQ_TRY(check_finite(trace, 2));
  give(loop, trace, 2, 3 * volume(gauge) / geometry->global[3]);
  return LQ_OK;
}

static lq_status find_defects(const lq_gauge *gauge, const lq_box *box, lq_link_defects *defects) {
  double squares[2];
  double zeros[3];
  LQ_TRY(LQ_ENQUEUE(link_defects, .gauge = gauge, .unitarity = &squares[0], .special = &squares[1], .zeros = zeros,
                    .over = { .box = box, .flops = 4 * (LQ_MATRIX_FLOPS + 130) }));
  *defects = (lq_link_defects){ .unitarity = sqrt(squares[0]),
                                .special = sqrt(squares[1]),
                                .zero = zeros[0] > 0 || zeros[2] > 0,
                                .open = zeros[0] > 0 && zeros[1] == 0 && zeros[2] == 0 };
  return LQ_OK;
}

lq_status lq_gauge_defects(const lq_gauge *gauge, const char *purpose, lq_link_defects *defects) {
  LQ_TRY(find_defects(gauge, NULL, defects));
  return defects->unitarity < 1e30 ? LQ_OK : not_finite(purpose);
}

lq_status lq_gauge_is_open(lq_gauge *gauge, bool *open) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(open);
  if (gauge->surveyed_version != gauge->version) {
    const int *local = gauge->lattice->geometry.local;
    /* One site of each block's last slice settles it for a periodic field. */
    const lq_box corner = { .first[3] = local[3] - 1, .extent = { 1, 1, 1, 1 } };
    lq_link_defects defects;
    LQ_TRY(find_defects(gauge, &corner, &defects));
    if (defects.open) LQ_TRY(find_defects(gauge, NULL, &defects));
    gauge->open = defects.open;
    gauge->surveyed_version = gauge->version;
  }
  *open = gauge->open;
  return LQ_OK;
}

lq_status lq_gauge_check_reals(const lq_gauge *gauge, int reals) {
  if (reals >= gauge->links.desc.link_reals) return LQ_OK;
  lq_link_defects defects;
  LQ_TRY(lq_gauge_defects(gauge, "compression", &defects));
  if (defects.special > LQ_SPECIAL_IN_32_BITS)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "a link is %.1e away from SU(3), and %d reals would make it another matrix; keep 18 reals, take "
                   "out any signs and factors, or re-unitarise the links",
                   defects.special, reals);
  if (defects.zero && reals == 8)
    return lq_fail(LQ_ERR_ARGUMENT, "8 reals cannot hold the zero links of open boundaries; keep 12 or 18");
  return LQ_OK;
}

lq_status lq_gauge_unitarity(const lq_gauge *gauge, double *error) {
  LQ_REQUIRE(gauge);
  lq_link_defects defects;
  LQ_TRY(find_defects(gauge, NULL, &defects));
  if (error) *error = defects.unitarity;
  return LQ_OK;
}

lq_status lq_gauge_su3_error(const lq_gauge *gauge, double *error) {
  LQ_REQUIRE(gauge);
  lq_link_defects defects;
  LQ_TRY(find_defects(gauge, NULL, &defects));
  if (error) *error = defects.open ? defects.special : fmax(defects.special, defects.unitarity);
  return LQ_OK;
}

lq_status lq_gauge_energy_charge_slices(lq_gauge *gauge, double *energy, double *charge, double *energy_slices,
                                        double *charge_slices) {
  LQ_REQUIRE(gauge);
  bool open = false;
  LQ_TRY(lq_gauge_is_open(gauge, &open));
  /* Near an open boundary the field is not that of the vacuum. */
  const int length = gauge->lattice->geometry.global[3];
  const int skipped = open ? length / 4 : 0;
  double sums[2 * LQ_MAX_EXTENT];
  LQ_TRY(LQ_ENQUEUE(energy_charge, .gauge = gauge, .sums = sums,
                    .over = { .by_slice = true, .flops = 6 * 12 * LQ_MATRIX_FLOPS }));
  LQ_TRY(check_finite(sums, 2 * length));
  double total[2] = { 0, 0 };
  for (long t = 0; t < length; t++) {
    if (energy_slices) energy_slices[t] = sums[2 * t] / (volume(gauge) / length);
    if (charge_slices) charge_slices[t] = sums[2 * t + 1] / (4 * M_PI * M_PI);
    if (t >= skipped && t < length - skipped) total[0] += sums[2 * t];
    total[1] += sums[2 * t + 1];
  }
  give(energy, &total[0], 1, volume(gauge) / length * (length - 2 * skipped));
  give(charge, &total[1], 1, 4 * M_PI * M_PI);
  return LQ_OK;
}

lq_status lq_gauge_energy_charge(lq_gauge *gauge, double *energy, double *charge) {
  LQ_REQUIRE(gauge);
  return lq_gauge_energy_charge_slices(gauge, energy, charge, NULL, NULL);
}

lq_status lq_gauge_reunitarize(lq_gauge *gauge) {
  LQ_REQUIRE(gauge);
  return LQ_RUN(reunitarize, .gauge = gauge, .over = { .count = 4, .flops = 130 });
}
