/* Spin algebra in the DeGrand-Rossi basis, where g5 = g_x g_y g_z g_t = diag(1, 1, -1, -1). A spinor is [spin][colour].
 * Each row of a g_mu has one entry, a power of i. */
#ifndef LQ_SITE_SPIN_H
#define LQ_SITE_SPIN_H

#include "complex.h"

enum { LQ_MAX_COLOURS = 8 };

/* g_mu[row][lq_gamma_column(mu, row)] = i^lq_gamma_power(mu, row) */
LQ_SITE int lq_gamma_column(int mu, int row) { return mu < 2 ? 3 - row : row ^ 2; }

#define LQ_ROW_POWERS(row0, row1, row2, row3) ((row0) | (row1) << 4 | (row2) << 8 | (row3) << 12)

LQ_SITE int lq_gamma_power(int mu, int row) {
  const int powers = mu == 0   ? LQ_ROW_POWERS(1, 1, 3, 3)
                     : mu == 1 ? LQ_ROW_POWERS(2, 0, 0, 2)
                     : mu == 2 ? LQ_ROW_POWERS(1, 3, 3, 1)
                               : LQ_ROW_POWERS(0, 0, 0, 0);
  return powers >> 4 * row & 3;
}

/* Colour a of the upper spin s of (1 + g_mu) v, or with `minus` of (1 - g_mu) v. The upper two determine the lower two.
 */
LQ_SITE lq_cplx lq_spin_project(const lq_cplx *v, int colours, int s, int a, int mu, int minus) {
  return lq_add(v[s * colours + a],
                lq_turn(lq_gamma_power(mu, s) + 2 * minus, v[lq_gamma_column(mu, s) * colours + a]));
}

/* Both upper spins; or for a staggered v, itself. */
LQ_SITE void lq_spin_halve(lq_cplx *upper, const lq_cplx *v, int spins, int colours, int mu, int minus) {
  LQ_UNROLL
  for (int i = 0; i < (spins + 1) / 2 * colours; i++)
    upper[i] = spins == 1 ? v[i] : lq_spin_project(v, colours, i / colours, i % colours, mu, minus);
}

/* Add `unit` times one component of a projected spinor, in the upper spin s, and the lower one that it determines. */
LQ_SITE void lq_spin_expand_add(lq_cplx *sum, lq_real unit, lq_cplx value, int colours, int s, int a, int mu,
                                int minus) {
  const int row = lq_gamma_column(mu, s);
  sum[s * colours + a] = lq_scale_add(unit, value, sum[s * colours + a]);
  sum[row * colours + a] =
    lq_scale_add(unit, lq_turn(lq_gamma_power(mu, row) + 2 * minus, value), sum[row * colours + a]);
}

#endif
