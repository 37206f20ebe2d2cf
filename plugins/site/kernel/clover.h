/* Building and inverting the clover term. field[0] is the result and field[1] the input; an item is a slot. */
#ifndef LQ_SITE_CLOVER_KERNELS_H
#define LQ_SITE_CLOVER_KERNELS_H

#include "site/kernel/gauge.h"
#include "site/math/clover.h"
#include "site/math/spin.h"

/* value[0] times the sum over planes of g_mu g_nu F_mu,nu */
LQ_KERNEL(clover_build) {
  const lq_site site = lq_site_of_slot(c, c.args->parity[0], item);
  lq_cplx block[2][LQ_CLOVER_PAIRS];
  lq_vector_zero(block[0], LQ_CLOVER_PAIRS);
  lq_vector_zero(block[1], LQ_CLOVER_PAIRS);
  for (int plane = 0; plane < 6; plane++) {
    const int nu = plane < 1 ? 1 : plane < 3 ? 2 : 3;
    const int mu = plane - nu * (nu - 1) / 2;
    const lq_matrix f = lq_field_strength(c, 1, site, mu, nu);
    LQ_UNROLL
    for (int row = 0; row < 4; row++) {
      const int middle = lq_gamma_column(mu, row);
      const int column = lq_gamma_column(nu, middle);
      const lq_cplx gamma =
        lq_turn(lq_gamma_power(mu, row) + lq_gamma_power(nu, middle), lq_constant(c.args->value[0], 0));
      LQ_UNROLL
      for (int entry = 0; entry < 18; entry++) {
        const int i = 3 * (row % 2) + entry / 6;
        const int j = entry % 6;
        if (j > i || j / 3 != column % 2) continue;
        lq_cplx *chiral = block[row / 2];
        lq_clover_set(chiral, i, j, lq_mul_add(gamma, f.e[3 * (i % 3) + j % 3], lq_clover_entry(chiral, i, j)));
      }
    }
  }
  lq_store(block[0], LQ_CLOVER_PAIRS, c, 0, item, 0);
  lq_store(block[1], LQ_CLOVER_PAIRS, c, 0, item, 1);
}

/* value[0] times the block `bin` of field[1], plus value[1] */
LQ_SITE void clover_load_shifted(lq_cplx *block, lq_call c, int slot, int bin) {
  lq_load(block, LQ_CLOVER_PAIRS, c, 1, slot, bin);
  LQ_UNROLL
  for (int i = 0; i < LQ_CLOVER_PAIRS; i++) {
    const double shift = i < 3 ? c.args->value[1] : 0;
    block[i] = lq_scale_add((lq_number)c.args->value[0], block[i], lq_constant(shift, shift));
  }
}

LQ_KERNEL(clover_copy) {
  lq_cplx block[LQ_CLOVER_PAIRS];
  clover_load_shifted(block, c, item, bin);
  lq_store(block, LQ_CLOVER_PAIRS, c, 0, item, bin);
}

/* Gauss-Jordan elimination with row exchanges, on [matrix, unit matrix]: a rough field's blocks can be indefinite. */
LQ_SITE void clover_eliminate(lq_cplx m[6][12]) {
  LQ_ROLLED
  for (int k = 0; k < 6; k++) {
    int pivot = k;
    for (int i = k + 1; i < 6; i++)
      if (lq_norm2(m[i][k]) > lq_norm2(m[pivot][k])) pivot = i;
    const lq_cplx inverse = lq_scale(1 / lq_norm2(m[pivot][k]), lq_conj(m[pivot][k]));
    for (int j = k; j < 12; j++) {
      const lq_cplx entry = lq_mul(inverse, m[pivot][j]);
      m[pivot][j] = m[k][j];
      m[k][j] = entry;
    }
    LQ_ROLLED
    for (int i = 0; i < 6; i++) {
      const lq_cplx factor = lq_neg(m[i][k]);
      for (int j = k; j < 12 && i != k; j++) m[i][j] = lq_mul_add(factor, m[k][j], m[i][j]);
    }
  }
}

/* The inverse of that block, or with a twist in value[2] of its square plus the twist's. The sum is the largest entry.
 */
LQ_KERNEL(clover_invert) {
  const double twist = c.args->value[2];
  lq_cplx block[LQ_CLOVER_PAIRS];
  lq_cplx m[6][12];
  clover_load_shifted(block, c, item, bin);
  LQ_ROLLED
  for (int entry = 0; entry < 36; entry++) {
    const int i = entry / 6;
    const int j = entry % 6;
    m[i][j] = twist == 0 ? lq_clover_entry(block, i, j) : lq_constant(i == j ? twist * twist : 0, 0);
    for (int k = 0; k < 6 && twist != 0; k++)
      m[i][j] = lq_mul_add(lq_clover_entry(block, i, k), lq_clover_entry(block, k, j), m[i][j]);
    m[i][6 + j] = lq_constant(i == j, 0);
  }
  clover_eliminate(m);
  for (int i = 0; i < 6; i++)
    for (int j = 0; j <= i; j++) {
      lq_clover_set(block, i, j, m[i][6 + j]);
      lq_keep_largest(&sums[0], sqrt(lq_norm2(m[i][6 + j])));
    }
  lq_store(block, LQ_CLOVER_PAIRS, c, 0, item, bin);
}

#endif
