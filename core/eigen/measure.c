/* The true values and residuals of a basis. */
#include "core/eigen/eigen.h"

#include <math.h>

enum { NORM = 1, PRODUCT, VALUE, REGISTERS };

lq_status lq_eigen_measure(const lq_eigenproblem *problem, const lq_subspace *basis, bool given, double *values,
                           double *residuals) {
  const int batch = problem->model.shape.batch;
  g_autoptr(lq_registers) r = NULL;
  g_autoptr(lq_field) v = NULL;
  g_autoptr(lq_field) applied = NULL;
  LQ_TRY(lq_registers_new(problem->model.backend, REGISTERS, batch, &r));
  LQ_TRY(lq_block_new(&problem->model, 64, batch, &v));
  LQ_TRY(lq_field_new_like(v, &applied));
  for (int first = 0; first < problem->count; first += batch) {
    const int count = MIN(batch, problem->count - first);
    LQ_TRY(lq_subspace_get(basis, first, count, v, 0));
    LQ_TRY(lq_map_apply(&problem->matrix, applied, v, LQ_EXACT, NULL));
    LQ_TRY(LQ_PASS(r, .dot = { LQ_DOT(NORM, v, v), LQ_DOT(PRODUCT, v, applied) }));
    LQ_TRY(lq_registers_fetch(r, NORM, PRODUCT));
    for (int j = 0, k = first; j < count; j++, k++) {
      if (!given) values[k] = creal(lq_register(r, PRODUCT)[j]) / creal(lq_register(r, NORM)[j]);
      if (k > 0 && (problem->largest ? values[k] > values[k - 1] : values[k] < values[k - 1]))
        values[k] = values[k - 1];
      lq_register(r, VALUE)[j] = values[k];
    }
    LQ_TRY(lq_registers_send(r, VALUE, VALUE));
    LQ_TRY(LQ_PASS(r, .update = { LQ_SET(applied, LQ_PLUS(applied), LQ_MINUS_TIMES(VALUE, v)) },
                   .dot = { LQ_DOT(PRODUCT, applied, applied) }));
    LQ_TRY(lq_registers_fetch(r, PRODUCT, PRODUCT));
    for (int j = 0; j < count; j++)
      residuals[first + j] = sqrt(creal(lq_register(r, PRODUCT)[j]) / creal(lq_register(r, NORM)[j]));
  }
  return LQ_OK;
}
