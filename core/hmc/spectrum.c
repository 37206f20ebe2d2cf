/* The two ends of a spectrum, from the coefficients of CG, which are those of Lanczos's tridiagonal matrix (Saad,
 * Iterative Methods for Sparse Linear Systems, 2nd ed., section 6.7.3).
 *
 * White noise has each eigenvector with a weight near 1. The residual keeps the product of 1 - eigenvalue / (Ritz
 * value) of it, so once the whole residual is far below 1, no eigenvalue is far outside the Ritz values. That costs one
 * solve, and gives the ends to a few percent, which is all that a rational function's range needs. */
#include "core/hmc/quarks.h"

#include <lapacke.h>
#include <math.h>

enum { ROUND = 16, TOP_STEPS = 3 * ROUND };
enum { PQ = 1, RR, ALPHA = RR + ROUND + 1, BETA = ALPHA + ROUND, REGISTERS = BETA + ROUND };
enum { R, P, Q, FIELDS };

static const double last_residual = 1e-6; /* squared */

typedef struct lanczos {
  lq_registers *registers;
  lq_field *field[FIELDS];
  GArray *diagonal, *beside;
  double carry; /* the last beta over the last alpha */
} lanczos;

static void lanczos_clear(lanczos *s) {
  lq_registers_free(s->registers);
  for (int i = 0; i < FIELDS; i++) lq_field_free(s->field[i]);
  g_array_unref(s->diagonal);
  g_array_unref(s->beside);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lanczos, lanczos_clear)

/* Each step of a round has its own registers, so that the host waits once for all. */
static lq_status run_round(const lanczos *s, const lq_map *k) {
  lq_field *r = s->field[R];
  lq_field *p = s->field[P];
  LQ_TRY(LQ_PASS(s->registers, .dot = { LQ_DOT(RR, r, r) }));
  for (int i = 0; i < ROUND; i++) {
    LQ_TRY(lq_map_apply(k, s->field[Q], p, 0, &(lq_products){ s->registers, .dot = PQ, .y = p }));
    LQ_TRY(LQ_COMPUTE(s->registers, LQ_LET(ALPHA + i, RR + i, /, PQ)));
    LQ_TRY(LQ_PASS(s->registers, .update = { LQ_SET(r, LQ_PLUS(r), LQ_MINUS_TIMES(ALPHA + i, s->field[Q])) },
                   .dot = { LQ_DOT(RR + i + 1, r, r) }));
    LQ_TRY(LQ_COMPUTE(s->registers, LQ_LET(BETA + i, RR + i + 1, /, RR + i)));
    LQ_TRY(LQ_PASS(s->registers, .update = { LQ_SET(p, LQ_PLUS(r), LQ_TIMES(BETA + i, p)) }));
  }
  return lq_registers_fetch(s->registers, RR, REGISTERS - 1);
}

/* Returns the squared residual. */
static double take_round(lanczos *s) {
  double residual = INFINITY;
  for (int i = 0; i < ROUND && residual > last_residual; i++) {
    const double alpha = creal(*lq_register(s->registers, ALPHA + i));
    const double beta = creal(*lq_register(s->registers, BETA + i));
    const double entries[2] = { 1 / alpha + s->carry, sqrt(beta) / alpha };
    g_array_append_vals(s->diagonal, &entries[0], 1);
    g_array_append_vals(s->beside, &entries[1], 1);
    s->carry = beta / alpha;
    residual = alpha > 0 ? creal(*lq_register(s->registers, RR + i + 1)) : NAN;
  }
  return residual;
}

static lq_status ritz_ends(const lanczos *s, double ends[2]) {
  const lapack_int n = (lapack_int)s->diagonal->len;
  g_autofree double *values = NULL;
  g_autofree lapack_int *indices = NULL;
  LQ_TRY(LQ_NEW_LOCAL(values, 5 * (size_t)n));
  LQ_TRY(LQ_NEW_LOCAL(indices, 5 * (size_t)n));
  for (int end = 0; end < 2; end++) {
    lapack_int found = 0;
    lapack_int blocks = 0;
    const lapack_int info =
      LAPACKE_dstebz_work('I', 'E', n, 0, 0, end ? n : 1, end ? n : 1, 0, (const double *)(void *)s->diagonal->data,
                          (const double *)(void *)s->beside->data, &found, &blocks, values, indices, indices + n,
                          values + n, indices + 2L * n);
    ends[end] = info == 0 && found > 0 ? values[0] : NAN;
  }
  return LQ_OK;
}

lq_status lq_quarks_spectrum(lq_quarks *q, bool top_only, double ends[2]) {
  lq_backend *backend = q->op->backend;
  g_auto(lanczos) s = { .diagonal = g_array_new(FALSE, FALSE, sizeof(double)),
                        .beside = g_array_new(FALSE, FALSE, sizeof(double)) };
  g_auto(lq_square) square = lq_quarks_square(q);
  const lq_map k = lq_square_map(&square);
  LQ_TRY(lq_registers_new(backend, REGISTERS, 1, &s.registers));
  for (int i = 0; i < FIELDS; i++)
    LQ_TRY(lq_operator_new_field(q->op, LQ_SITES_EVEN, backend->info.capabilities & LQ_CAN_32_BITS ? 32 : 64, 1,
                                 &s.field[i]));
  LQ_TRY(lq_noise_draw(s.field[R], 0, 0, 0)); /* always the same, so that the result follows from the links alone */
  LQ_TRY(lq_field_copy(s.field[P], s.field[R]));
  double residual = INFINITY;
  while (residual > last_residual && (int)s.diagonal->len < (top_only ? TOP_STEPS : q->max_iterations)) {
    LQ_TRY(run_round(&s, &k));
    residual = take_round(&s);
  }
  q->effort->iterations += s.diagonal->len;
  ends[0] = ends[1] = NAN;
  if (residual <= last_residual || (top_only && isfinite(residual)))
    LQ_TRY(lq_agree(backend->context, ritz_ends(&s, ends)));
  LQ_TRY(lq_broadcast(backend->context, ends, 2 * sizeof *ends, 0));
  if (ends[0] > 0 && ends[1] >= ends[0]) return LQ_OK;
  return lq_fail(LQ_ERR_CONVERGENCE,
                 "not converged: the lowest eigenvalue of the sea quarks is not found after %u iterations; allow more "
                 "iterations, or if the operator is singular, raise the mass",
                 s.diagonal->len);
}
