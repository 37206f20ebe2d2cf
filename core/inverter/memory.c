/* The memory that a solve needs, before any work. */
#include "core/inverter/dirac.h"

#include <math.h>

static const double margin = 1.05;

/* In fields of one parity: the residual's two halves, y, true_r and the operator's scratch; x, r and the method's. */
static double krylov_bytes(const lq_operator *op, lq_method method, int precision, double reals) {
  const double inner = MAX(precision, 32) / 8.0; /* a breakdown in 16 bits is followed by 32 */
  const double scratch = op->options.ls ? 3 : 1;
  const double per_real = method == LQ_METHOD_GCR
                            ? 8 * (1 + scratch) + inner * (2 + 2 * LQ_GCR_LONG + scratch)
                            : 8 * (4 + (method == LQ_METHOD_CG) + scratch) + inner * (2 + LQ_KRYLOV_FIELDS + scratch);
  return per_real * reals + lq_operator_passing_bytes(op);
}

lq_status lq_solve_needs(lq_operator *op, const lq_solve_options *options, int batch, lq_needs *needs) {
  g_auto(lq_dirac_task) dirac = { 0 };
  lq_method method = LQ_METHOD_AUTO;
  int precision = 0;
  LQ_TRY(lq_dirac_task_init(&dirac, op, LQ_FORM_FULL, options));
  lq_first_choice(&dirac.task, op->backend, &method, &precision);
  const lq_field_shape *shape = &op->shape;
  const double reals = (double)lq_local_volume(&op->lattice->geometry) * shape->spins * shape->colours *
                       shape->flavours * shape->ls * batch;
  const double whole_field = 16 * reals;
  double beside = lq_operator_missing_bytes(op, op->thrift ? precision : MAX(precision, 32));
  if (op->confined) beside += whole_field; /* the source, without its outer slices */
  if (method == LQ_METHOD_MULTIGRID) {
    LQ_TRY(lq_multigrid_needs(op, batch, precision, needs));
    beside += whole_field;
  } else {
    needs->first = needs->later = krylov_bytes(op, method, precision, reals);
  }
  if (lq_dirac_task_lacks_modes(&dirac)) {
    double kept = 0;
    double peak = 0;
    LQ_TRY(lq_deflation_bytes(op, dirac.task.options.deflate, &kept, &peak));
    *needs = (lq_needs){ fmax(needs->first + kept, peak), needs->later + kept };
  }
  *needs = (lq_needs){ margin * (needs->first + beside), margin * (needs->later + beside) };
  return LQ_OK;
}

lq_status lq_solve_bytes(lq_operator *op, const lq_solve_options *options, int batch, size_t *bytes) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(bytes);
  lq_needs needs;
  LQ_TRY(lq_solve_needs(op, options, batch, &needs));
  *bytes = (size_t)needs.first;
  return LQ_OK;
}
