/* The polynomial that brings the wanted end of the spectrum to the top:
 *
 *   p(A) = T_d(x), with x = (cutoff + far - 2 A) / (far - cutoff), and T_(k+1) = 2 x T_k - T_(k-1). */
#include "core/eigen/eigen.h"

#include <math.h>

/* p at the near end. For 64 HISQ modes, 8 took 13% fewer uses of the matrix and twice the orthogonalisations, and 200
 * took 24% more uses. */
static const double gain = 30;

lq_status lq_eigen_work_init(lq_eigen_work *work, const lq_eigenproblem *problem) {
  work->problem = problem;
  LQ_TRY(lq_field_new_like(&problem->model, &work->block));
  LQ_TRY(lq_field_new_like(&problem->model, &work->other));
  return lq_field_new_like(&problem->model, &work->applied);
}

void lq_eigen_work_clear(lq_eigen_work *work) {
  g_clear_pointer(&work->block, lq_field_free);
  g_clear_pointer(&work->other, lq_field_free);
  g_clear_pointer(&work->applied, lq_field_free);
}

lq_status lq_eigen_noise(lq_eigen_work *work, lq_field *block) {
  const lq_eigenproblem *problem = work->problem;
  LQ_TRY(lq_block_noise(block, ++work->seed));
  return problem->confine ? problem->confine(problem->matrix.self, block) : LQ_OK;
}

static double argument(const lq_filter *filter, double value) {
  return (filter->cutoff + filter->far - 2 * value) / (filter->far - filter->cutoff);
}

/* The degree is odd, so that a value beyond `far` goes to the bottom. Where most of the spectrum is wanted, the filter
 * is a straight line that lifts all of it above 1. */
void lq_filter_set_cutoff(lq_filter *filter, double cutoff) {
  const double width = filter->far - filter->near;
  const bool most = cutoff > filter->near + 0.6 * width;
  filter->cutoff = most ? filter->far + width : cutoff;
  if (most) filter->far += 2 * width;
  filter->degree = most ? 1 : (int)(acosh(gain) / acosh(argument(filter, filter->near))) | 1;
}

double lq_filter_invert(const lq_filter *filter, double value) {
  const double x = cosh(acosh(value) / filter->degree);
  return (filter->cutoff + filter->far - x * (filter->far - filter->cutoff)) / 2;
}

lq_status lq_filter_apply(const lq_filter *filter, lq_eigen_work *work) {
  const double constant = argument(filter, 0);
  const double slope = (work->problem->largest ? 2 : -2) / (filter->far - filter->cutoff);
  for (int k = 0; k < filter->degree; k++) {
    lq_field *next = work->other;
    const double twice = k ? 2 : 1;
    LQ_TRY(lq_map_apply(&work->problem->matrix, work->applied, work->block, 0, NULL));
    LQ_TRY(LQ_PASS(NULL, .update = { LQ_SET(next, LQ_SCALED(twice * slope, work->applied),
                                            LQ_SCALED(twice * constant, work->block), LQ_MINUS(k ? next : NULL)) }));
    work->other = work->block;
    work->block = next;
  }
  work->iterations += filter->degree;
  return LQ_OK;
}
