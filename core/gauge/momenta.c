/* Momenta and noise, and moving the links. */
#include "core/field/field.h"
#include "core/gauge/dynamics.h"
#include "core/gauge/run.h"

#include "kernels/dynamics.h"

#include <math.h>

lq_status lq_matrices_check(const char *caller, int general, const lq_gauge *const *fields, int count) {
  for (int i = 0; i < count; i++) {
    if (!fields[i]) return lq_fail(LQ_ERR_ARGUMENT, "%s: a field is NULL", caller);
    if (fields[i]->lattice != fields[0]->lattice)
      return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields differ in size or context; make them alike", caller);
    if (i < general && fields[i]->links.desc.link_reals != 18)
      return lq_fail(LQ_ERR_ARGUMENT, "%s: a field of %d reals holds only SU(3) matrices; give one of 18", caller,
                     fields[i]->links.desc.link_reals);
    for (int j = 0; j < i; j++)
      if (fields[i] == fields[j])
        return lq_fail(LQ_ERR_ARGUMENT, "%s: one field is given twice; give distinct ones", caller);
  }
  return LQ_OK;
}

lq_status lq_gauge_zero(lq_gauge *field) {
  LQ_TRY(LQ_CHECK_MATRICES(1, field));
  return LQ_RUN(md_zero, .field = field, .over.count = 4);
}

lq_status lq_momenta_draw(lq_gauge *momenta, uint64_t seed, uint64_t number) {
  LQ_TRY(LQ_CHECK_MATRICES(1, momenta));
  if (number >> 48)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the number is %g; give one below 2^48", __func__, (double)number);
  return LQ_RUN(md_draw_momenta, .momenta = momenta, .seed = (long)seed, .number = (long)number, .over.count = 4);
}

lq_status lq_noise_draw(lq_field *field, uint64_t seed, uint64_t number, int use) {
  return LQ_ENQUEUE(md_draw_noise, .out = field, .seed = (long)seed, .number = (long)number,
                    .use = MD_RANDOM_QUARKS + use, .over.count = field->shape.batch * field->shape.ls);
}

lq_status lq_momenta_energy(const lq_gauge *momenta, double *energy) {
  LQ_TRY(LQ_CHECK_MATRICES(1, momenta));
  LQ_REQUIRE(energy);
  return LQ_ENQUEUE(md_energy, .momenta = momenta, .energy = energy);
}

lq_status lq_gauge_distance(const lq_gauge *one, const lq_gauge *other, double *distance) {
  LQ_TRY(LQ_ENQUEUE(md_distance, .one = one, .other = other, .square = distance));
  *distance = sqrt(*distance);
  return LQ_OK;
}

lq_status lq_momenta_push(lq_gauge *momenta, double step, const lq_gauge *gauge, const lq_gauge *gradient) {
  LQ_TRY(LQ_CHECK_MATRICES(2, momenta, gradient, gauge));
  return LQ_RUN(md_push_gradient, .momenta = momenta, .gauge = gauge, .gradient = gradient, .step = step,
                .over = { .count = 4, .flops = LQ_MATRIX_FLOPS });
}

static lq_status move(lq_gauge *gauge, double step, const lq_gauge *momenta, bool special) {
  return LQ_RUN(md_move, .gauge = gauge, .momenta = momenta, .step = step, .special = special,
                .over = { .count = 4, .flops = 4 * LQ_MATRIX_FLOPS });
}

lq_status lq_gauge_move(lq_gauge *gauge, double step, const lq_gauge *momenta) {
  LQ_TRY(LQ_CHECK_MATRICES(1, momenta, gauge));
  if (!isfinite(step)) return lq_fail(LQ_ERR_ARGUMENT, "%s: the step is not a finite number; give one", __func__);
  return move(gauge, step, momenta, false);
}

lq_status lq_gauge_move_special(lq_gauge *gauge, double step, const lq_gauge *momenta) {
  return move(gauge, step, momenta, true);
}
