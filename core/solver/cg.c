/* Conjugate gradient: Saad, Iterative Methods for Sparse Linear Systems, 2nd ed., section 6.7. A matrix that is not
 * Hermitian gets A A^+ u = c with y = A^+ u (section 8.3.2), whose residual is that of A y = c itself. */
#include "core/solver/krylov.h"

enum { PQ = LQ_METHOD_REGISTER, ALPHA, BETA, NEW_RR, QR };
enum { P, Q, FIELDS, BETWEEN = FIELDS };

static lq_status start(lq_krylov *k) {
  return LQ_PASS(NULL, .update = { LQ_SET(k->r, LQ_PLUS(k->true_r)), LQ_SET(k->work[P], LQ_PLUS(k->true_r)) });
}

/* p = r + beta p_old takes the new r, and then the multiple of it that restores (r, p) = (r, r). */
static lq_status resume(lq_krylov *k) {
  lq_field *p = k->work[P];
  LQ_TRY(
    LQ_PASS(k->registers,
            .update = { LQ_SET(p, LQ_PLUS(p), LQ_PLUS(k->true_r), LQ_MINUS(k->r)), LQ_SET(k->r, LQ_PLUS(k->true_r)) },
            .dot = { LQ_DOT(QR, k->r, p) }));
  LQ_TRY(LQ_COMPUTE(k->registers, LQ_LET(QR, LQ_RR, -, QR), LQ_LET(QR, QR, /, LQ_RR)));
  return LQ_PASS(k->registers, .update = { LQ_SET(p, LQ_PLUS(p), LQ_TIMES(QR, k->r)) });
}

/* q = A p, and ALPHA. That comes straight after its sum, so that a GPU needs no launch for it. */
static lq_status multiply(lq_krylov *k) {
  const lq_map *a = &k->problem->matrix;
  lq_field *const *w = k->work;
  LQ_TRY(a->positive ? lq_map_apply(a, w[Q], w[P], 0, &(lq_products){ k->registers, .dot = PQ, .y = w[P] })
                     : lq_map_apply(a, w[BETWEEN], w[P], LQ_DAGGER, &(lq_products){ k->registers, .norm = PQ }));
  LQ_TRY(LQ_COMPUTE(k->registers, LQ_WHILE_ACTIVE(ALPHA, LQ_RR, /, PQ)));
  return a->positive ? LQ_OK : lq_map_apply(a, w[Q], w[BETWEEN], 0, NULL);
}

/* BETA is (q, r_new) / (p, q), which makes the next p conjugate to this one even after rounding. It equals
 * -(r_new, r_new) / (r, r) in exact arithmetic. */
static lq_status step(lq_krylov *k) {
  lq_registers *s = k->registers;
  lq_field *p = k->work[P];
  const lq_field *q = k->work[Q];
  LQ_TRY(multiply(k));
  LQ_TRY(LQ_PASS(s, .update = { LQ_SET(k->r, LQ_PLUS(k->r), LQ_MINUS_TIMES(ALPHA, q)) },
                 .dot = { LQ_DOT(NEW_RR, k->r, k->r), LQ_DOT(QR, q, k->r) }));
  LQ_TRY(LQ_COMPUTE(s, LQ_WHILE_ACTIVE(BETA, QR, /, PQ), LQ_LET_COPY(LQ_RR, NEW_RR), LQ_COUNT_STEP));
  return LQ_PASS(s, .update = { LQ_SET(k->x, LQ_PLUS(k->x), LQ_TIMES(ALPHA, p)),
                                LQ_SET(p, LQ_PLUS(k->r), LQ_MINUS_TIMES(BETA, p)) });
}

const lq_krylov_method lq_cg = {
  .fields = FIELDS, .finite = true, .needs_positive = true, .start = start, .resume = resume, .step = step
};
