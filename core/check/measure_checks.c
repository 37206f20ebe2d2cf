/* Conformance of the measure table. */
#include "core/check/checker.h"
#include "core/check/naive/observables.h"

#include <math.h>

static const lq_measure_ops *measure_ops(const lq_checker *c) { return lq_backend_table(c->backend, LQ_TABLE_MEASURE); }

/* The links are out of the group, so that no term is a constant. */
static lq_status spoiled_gauge(lq_checker *c, naive_gauge **links, lq_gauge **gauge) {
  *links = lq_check_links(c, NAIVE_SMOOTH, 1);
  naive_gauge_spoil(*links, 0.05);
  return lq_check_gauge(c, *links, 64, 18, 1, gauge);
}

static lq_status sums_are(const lq_exact_sum *sums, const void *want, size_t count) {
  static const int exponent[LQ_LIMBS] = { 10, 31, 52 };
  double got[4] = { 0 };
  for (size_t i = 0; i < count; i++)
    for (int k = 0; k < LQ_LIMBS; k++) {
      const double steps = ldexp(sums[i].limb[k], exponent[k]);
      LQ_TRY(lq_check_that(steps == rint(steps), "a limb of a sum is no multiple of its unit"));
      got[i] += sums[i].limb[k];
    }
  return lq_check_values(got, want, count, 64, "a sum");
}

static lq_status check_sums(lq_checker *c, lq_status (*slot)(lq_device *, const lq_buffer *, lq_exact_sum *),
                            size_t offset, size_t count) {
  naive_gauge *links = NULL;
  lq_gauge *gauge = NULL;
  lq_exact_sum sums[4] = { { { 0 } } };
  LQ_TRY(spoiled_gauge(c, &links, &gauge));
  LQ_TRY(slot(c->device, gauge->links.buffer, sums));
  const naive_observables want = naive_measure(links);
  return sums_are(sums, (const char *)&want + offset, count);
}

static lq_status check_plaquette(lq_checker *c) {
  return check_sums(c, measure_ops(c)->plaquette, offsetof(naive_observables, plaquette), 2);
}

static lq_status check_det_trace(lq_checker *c) {
  return check_sums(c, measure_ops(c)->det_trace, offsetof(naive_observables, det_trace), 4);
}

static lq_status check_energy_charge(lq_checker *c) {
  return check_sums(c, measure_ops(c)->energy_charge, offsetof(naive_observables, energy_charge), 2);
}

static lq_status check_polyakov(lq_checker *c) {
  naive_gauge *links = NULL;
  lq_gauge *gauge = NULL;
  lq_exact_sum sums[2] = { { { 0 } } };
  LQ_TRY(spoiled_gauge(c, &links, &gauge));
  const size_t count = naive_volume(lq_check_size) / (size_t)lq_check_size[3];
  naive_matrix *lines = lq_check_links(c, NAIVE_SMOOTH, 2)->links;
  naive_matrix *want = lq_check_keep(c, g_new(naive_matrix, count));
  double complex traces[2] = { 0, 0 };
  for (size_t i = 0; i < count; i++) {
    const naive_matrix line = naive_time_line(links, naive_point_of(lq_check_size, i));
    want[i] = naive_product(lines[i], line);
    traces[0] += naive_trace(line);
    traces[1] += naive_trace(want[i]);
  }
  LQ_TRY(measure_ops(c)->polyakov(c->device, gauge->links.buffer, NULL, sums));
  LQ_TRY(sums_are(sums, &traces[0], 2));
  LQ_TRY(measure_ops(c)->polyakov(c->device, gauge->links.buffer, (double *)lines, sums));
  LQ_TRY(sums_are(sums, &traces[1], 2));
  return lq_check_values(lines, want, 18 * count, 64, "a line");
}

/* Unit links, one of them times @p factor. */
static lq_status check_one_defect(lq_checker *c, double complex factor, lq_link_defects want) {
  lq_check_case(c, "one link times %g%+gi", creal(factor), cimag(factor));
  naive_gauge *links = lq_check_links(c, NAIVE_UNIT, 0);
  links->links[4321] = naive_sum(factor, naive_unit(), 0, naive_unit());
  lq_gauge *gauge = NULL;
  lq_link_defects got = { NAN, NAN, NAN };
  LQ_TRY(lq_check_gauge(c, links, 64, 18, 1, &gauge));
  LQ_TRY(measure_ops(c)->defects(c->device, gauge->links.buffer, &got));
  if (isnan(creal(factor))) return lq_check_that(got.unitarity > 1e30 && got.special > 1e30, "a defect is not huge");
  return lq_check_values(&got, &want, 3, 64, "a defect");
}

static lq_status check_defects(lq_checker *c) {
  LQ_TRY(check_one_defect(c, 2, (lq_link_defects){ 3, 7, 0 }));
  LQ_TRY(check_one_defect(c, I, (lq_link_defects){ 0, M_SQRT2, 0 }));
  LQ_TRY(check_one_defect(c, 0, (lq_link_defects){ 1, 0, 1 }));
  return check_one_defect(c, NAN, (lq_link_defects){ 0, 0, 0 });
}

static lq_status check_reunitarize(lq_checker *c) {
  naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
  naive_gauge_spoil(links, 0.05);
  naive_gauge_open(links);
  lq_gauge *gauge = NULL;
  LQ_TRY(lq_check_gauge(c, links, 64, 18, 1, &gauge));
  LQ_TRY(measure_ops(c)->reunitarize(c->device, gauge->links.buffer));
  for (size_t i = 0; i < lq_check_link_count(); i++) links->links[i] = naive_special(links->links[i]);
  return lq_check_gauge_is(c, gauge, links, 64);
}

const lq_check lq_measure_checks[] = {
  { "measure.plaquette", LQ_NEEDS_GAUGE, check_plaquette },
  { "measure.det_trace", LQ_NEEDS_GAUGE, check_det_trace },
  { "measure.polyakov", LQ_NEEDS_GAUGE, check_polyakov },
  { "measure.defects", LQ_NEEDS_GAUGE, check_defects },
  { "measure.energy_charge", LQ_NEEDS_GAUGE, check_energy_charge },
  { "measure.reunitarize", LQ_NEEDS_GAUGE, check_reunitarize },
  { NULL, NULL, NULL },
};
