/* BiCGStab: van der Vorst, SIAM J. Sci. Stat. Comput. 13 (1992) 631. The intermediate residual s lives in r. */
#include "core/solver/krylov.h"

enum { RHO = LQ_METHOD_REGISTER, R0V, ST, TT, ALPHA, OMEGA, BETA, BETA_OMEGA, NEW_RHO };
enum { R0, P, V, T, FIELDS };

static lq_status start(lq_krylov *k) {
  const lq_field *r = k->true_r;
  return LQ_PASS(
    k->registers,
    .update = { LQ_SET(k->r, LQ_PLUS(r)), LQ_SET(k->work[R0], LQ_PLUS(r)), LQ_SET(k->work[P], LQ_PLUS(r)) },
    .dot = { LQ_DOT(RHO, r, r) });
}

static lq_status resume(lq_krylov *k) {
  lq_field *p = k->work[P];
  return LQ_PASS(
    k->registers,
    .update = { LQ_SET(p, LQ_PLUS(p), LQ_PLUS(k->true_r), LQ_MINUS(k->r)), LQ_SET(k->r, LQ_PLUS(k->true_r)) },
    .dot = { LQ_DOT(RHO, k->work[R0], k->r) });
}

static lq_status step(lq_krylov *k) {
  const lq_map *a = &k->problem->matrix;
  lq_registers *s = k->registers;
  lq_field *r = k->r;
  lq_field *const *w = k->work;
  LQ_TRY(lq_map_apply(a, w[V], w[P], 0, &(lq_products){ s, .dot = R0V, .y = w[R0] }));
  LQ_TRY(LQ_COMPUTE(s, LQ_WHILE_ACTIVE(ALPHA, RHO, /, R0V)));
  LQ_TRY(LQ_PASS(s, .update = { LQ_SET(r, LQ_PLUS(r), LQ_MINUS_TIMES(ALPHA, w[V])) }));
  LQ_TRY(lq_map_apply(a, w[T], r, 0, &(lq_products){ s, .norm = TT, .dot = ST, .y = r }));
  LQ_TRY(LQ_COMPUTE(s, LQ_LET_CONJUGATE(ST, ST), LQ_WHILE_ACTIVE(OMEGA, ST, /, TT)));
  LQ_TRY(LQ_PASS(s,
                 .update = { LQ_SET(k->x, LQ_PLUS(k->x), LQ_TIMES(ALPHA, w[P]), LQ_TIMES(OMEGA, r)),
                             LQ_SET(r, LQ_PLUS(r), LQ_MINUS_TIMES(OMEGA, w[T])) },
                 .dot = { LQ_DOT(NEW_RHO, w[R0], r), LQ_DOT(LQ_RR, r, r) }));
  /* beta = (rho_new / rho) (alpha / omega), and alpha / rho = 1 / (r0, v) */
  LQ_TRY(LQ_COMPUTE(s, LQ_WHILE_ACTIVE(BETA_OMEGA, NEW_RHO, /, R0V), LQ_LET(BETA, BETA_OMEGA, /, OMEGA),
                    LQ_LET_COPY(RHO, NEW_RHO), LQ_COUNT_STEP));
  return LQ_PASS(s, .update = { LQ_SET(w[P], LQ_PLUS(r), LQ_TIMES(BETA, w[P]), LQ_MINUS_TIMES(BETA_OMEGA, w[V])) });
}

const lq_krylov_method lq_bicgstab = { .fields = FIELDS, .start = start, .resume = resume, .step = step };
