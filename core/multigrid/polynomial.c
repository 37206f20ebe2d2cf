/* The smoother of level 0: a fixed polynomial in K, where the scaled even-odd operator is 1 - K. Horner's rule makes
 * each degree two hops with their epilogues, so that unlike a Krylov method it has no other pass and no global sum. */
#include "core/multigrid/multigrid.h"

#include <lapacke.h>
#include <math.h>

enum { POWERS = LQ_MAX_SMOOTHING_STEPS + 1 };

/* out = x + factor K in, where @p x may be NULL and @p in may be @p out. */
static lq_status add_k(lq_operator *op, lq_field *out, const lq_field *x, double factor, const lq_field *in) {
  lq_field *odd = NULL;
  LQ_TRY(lq_setup_go_on(&lq_multigrid_of(op)->progress));
  LQ_TRY(lq_operator_scratch(op, in, LQ_SITES_ODD, 0, &odd));
  LQ_TRY(LQ_HOP(op, .out = odd, .in = in, .term = LQ_INVERSE));
  return LQ_HOP(op, .out = out, .in = odd, .scale = factor / 4, .term = LQ_INVERSE, .x = x);
}

lq_status lq_polynomial_apply(const lq_multigrid *multigrid, lq_field *z, double factor, const lq_field *s,
                              lq_field *work) {
  const double *a = multigrid->polynomial;
  const lq_field *sum = s;
  for (int k = multigrid->plan.smoothing_steps - 1; k > 0; k--) {
    LQ_TRY(add_k(multigrid->level[0].system.op, work, s, a[k] / a[k - 1], sum));
    sum = work;
  }
  return LQ_PASS(NULL, .update = { LQ_SET(z, LQ_PLUS(z), LQ_SCALED(factor * a[0], sum)) });
}

typedef struct powers {
  lq_field *of_noise[POWERS];
} powers;

static void powers_clear(powers *k) {
  for (int i = 0; i < POWERS; i++) lq_field_free(k->of_noise[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(powers, powers_clear)

/* gram[i][j] = Re (K^i noise, K^j noise) */
static lq_status measure_powers(lq_operator *op, int precision, int count, double gram[POWERS][POWERS]) {
  g_auto(powers) k = { 0 };
  g_autoptr(lq_registers) dots = NULL;
  LQ_TRY(lq_registers_new(op->backend, 1 + count * count, 1, &dots));
  for (int i = 0; i < count; i++) {
    LQ_TRY(lq_operator_new_field(op, LQ_SITES_EVEN, precision, 1, &k.of_noise[i]));
    LQ_TRY(i ? add_k(op, k.of_noise[i], NULL, 1, k.of_noise[i - 1]) : lq_null_noise(k.of_noise[i], 0));
    for (int j = 0; j <= i; j++)
      LQ_TRY(LQ_PASS(dots, .dot = { LQ_DOT(1 + i * count + j, k.of_noise[i], k.of_noise[j]) }));
  }
  LQ_TRY(lq_registers_fetch(dots, 1, count * count));
  for (int i = 0; i < count; i++)
    for (int j = 0; j <= i; j++) gram[i][j] = gram[j][i] = creal(*lq_register(dots, 1 + i * count + j));
  return LQ_OK;
}

/* Minimise |noise - (1 - K) sum a_k K^k noise| through the normal equations. The ridge keeps the coefficients small
 * enough for 16 bits where the powers are nearly dependent. */
lq_status lq_polynomial_fit(lq_multigrid *multigrid) {
  const int n = multigrid->plan.smoothing_steps;
  double g[POWERS][POWERS] = { { 0 } };
  double m[POWERS][POWERS] = { { 0 } };
  double *a = multigrid->polynomial;
  LQ_TRY(measure_powers(multigrid->level[0].system.op, multigrid->plan.precision, n + 1, g));
  for (int i = 0; i < n; i++) {
    a[i] = g[0][i] - g[0][i + 1];
    for (int j = 0; j < n; j++) m[i][j] = g[i][j] - g[i + 1][j] - g[i][j + 1] + g[i + 1][j + 1];
    m[i][i] *= 1 + 1e-8;
  }
  lapack_int pivots[POWERS];
  bool usable = LAPACKE_dgesv_work(LAPACK_COL_MAJOR, n, 1, (double *)m, POWERS, pivots, a, n) == 0;
  for (int k = 0; k < n; k++) usable &= isnormal(a[k]);
  for (int k = 0; k < n && !usable; k++) a[k] = 1; /* the Neumann series, as where K is zero */
  return LQ_OK;
}
