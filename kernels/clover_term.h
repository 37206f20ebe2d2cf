/* Building and inverting the clover term, on one parity. */
#ifndef LQ_KERNELS_CLOVER_TERM_H
#define LQ_KERNELS_CLOVER_TERM_H

#define LQ_UNFUSED /* a hop has the same term on every processor */
#include "kernels/library.h"

/* out = weight sum_(mu<nu) g_mu g_nu F_mu,nu. With `open` it is 0 on the two outer slices, and has `boundary` added on
 * the two next to them. */
LQ_KERNEL_ARGUMENTS(clover_build, WRITES(array, out), AROUND(links, gauge, 1), VALUE(double, weight), VALUE(int, open),
                    VALUE(double, boundary))
LQ_KERNEL(clover_build) {
  const lq_mask open = lq_everywhere(a->open);
  const lq_real weight =
    lq_select(open & lq_near_time_boundary(site, 0, 0), lq_splat(0), lq_splat((lq_number)a->weight));
  const lq_real shift =
    lq_select(open & lq_near_time_boundary(site, 0, 1), lq_splat((lq_number)a->boundary), lq_splat(0));
  lq_cplx block[2][LQ_CLOVER_PAIRS];
  LQ_UNROLL
  for (int i = 0; i < LQ_CLOVER_PAIRS; i++) block[0][i] = block[1][i] = i < 3 ? lq_complex(shift, shift) : lq_zero();
  for (int plane = 0; plane < 6; plane++) {
    const int nu = plane < 1 ? 1 : plane < 3 ? 2 : 3;
    const int mu = plane - nu * (nu - 1) / 2;
    const lq_matrix f = lq_field_strength(a->gauge, site, mu, nu);
    LQ_UNROLL_FIXED
    for (int row = 0; row < 4; row++) {
      const int middle = lq_gamma_column(mu, row);
      const int column = lq_gamma_column(nu, middle);
      const lq_cplx gamma =
        lq_turn(lq_gamma_power(mu, row) + lq_gamma_power(nu, middle), lq_complex(weight, lq_splat(0)));
      LQ_UNROLL_FIXED
      for (int entry = 0; entry < 18; entry++) {
        const int i = 3 * (row % 2) + entry / 6;
        const int j = entry % 6;
        if (j > i || j / 3 != column % 2) continue;
        lq_cplx *chiral = block[row / 2];
        lq_clover_set(chiral, i, j, lq_mul_add(gamma, f.e[3 * (i % 3) + j % 3], lq_clover_entry(chiral, i, j)));
      }
    }
  }
  lq_store(block[0], LQ_CLOVER_PAIRS, a->out, site, 0);
  lq_store(block[1], LQ_CLOVER_PAIRS, a->out, site, 1);
}

LQ_SITE void clover_load_shifted(lq_cplx *block, lq_view in, lq_site site, int chirality, double factor, double shift) {
  lq_load(block, LQ_CLOVER_PAIRS, in, site, chirality);
  LQ_UNROLL
  for (int i = 0; i < LQ_CLOVER_PAIRS; i++)
    block[i] = lq_scale_add(lq_splat((lq_number)factor), block[i], i < 3 ? lq_constant(shift, shift) : lq_zero());
}

/* out = factor in + shift. The index is the chirality. */
LQ_KERNEL_ARGUMENTS(clover_combine, WRITES(array, out), READS(array, in), VALUE(double, factor), VALUE(double, shift))
LQ_KERNEL(clover_combine) {
  lq_cplx block[LQ_CLOVER_PAIRS];
  clover_load_shifted(block, a->in, site, index, a->factor, a->shift);
  lq_store(block, LQ_CLOVER_PAIRS, a->out, site, index);
}

LQ_SITE void clover_exchange(lq_mask where, lq_cplx *a, lq_cplx *b) {
  const lq_cplx first = *a;
  *a = lq_complex_select(where, *b, first);
  *b = lq_complex_select(where, first, *b);
}

/* Bring the row with the largest entry in column k up to row k, and note which rows were exchanged with that. */
LQ_SITE void clover_pivot(lq_cplx m[6][6], int k, lq_mask exchanged[6]) {
  LQ_UNROLL_FIXED
  for (int i = 0; i < 6; i++) {
    if (i <= k) continue;
    exchanged[i] = lq_less(lq_norm2(m[k][k]), lq_norm2(m[i][k]));
    if (!lq_any(exchanged[i])) continue;
    LQ_UNROLL_FIXED
    for (int j = 0; j < 6; j++) clover_exchange(exchanged[i], &m[k][j], &m[i][j]);
  }
}

/* Clear column k but for its pivot. The column then holds what has become of that of the unit matrix. */
LQ_SITE void clover_eliminate(lq_cplx m[6][6], int k) {
  const lq_cplx inverse = lq_scale(1 / lq_norm2(m[k][k]), lq_conj(m[k][k]));
  LQ_UNROLL_FIXED
  for (int j = 0; j < 6; j++) m[k][j] = j == k ? inverse : lq_mul(inverse, m[k][j]);
  LQ_UNROLL_FIXED
  for (int i = 0; i < 6; i++) {
    if (i == k) continue;
    const lq_cplx factor = lq_neg(m[i][k]);
    m[i][k] = lq_zero();
    LQ_UNROLL_FIXED
    for (int j = 0; j < 6; j++) m[i][j] = lq_mul_add(factor, m[k][j], m[i][j]);
  }
}

/* Gauss-Jordan elimination, in place so that a GPU's registers hold it. A rough field's blocks can be indefinite, so
 * rows are exchanged, which exchanges the same columns of the inverse. */
LQ_SITE void clover_block_invert(lq_cplx m[6][6]) {
  lq_mask exchanged[6][6];
  LQ_UNROLL_FIXED
  for (int k = 0; k < 6; k++) {
    clover_pivot(m, k, exchanged[k]);
    clover_eliminate(m, k);
  }
  LQ_UNROLL_FIXED
  for (int pair = 35; pair > 0; pair--) {
    const int k = pair / 6;
    const int j = pair % 6;
    if (j <= k || !lq_any(exchanged[k][j])) continue;
    LQ_UNROLL_FIXED
    for (int i = 0; i < 6; i++) clover_exchange(exchanged[k][j], &m[i][k], &m[i][j]);
  }
}

/* With A = in + diagonal: out = A^-1 if twist is 0, else (A^2 + twist^2)^-1. The index is the chirality. `largest` is
 * the largest entry's modulus, which is huge if a block is singular. */
LQ_KERNEL_ARGUMENTS(clover_invert, WRITES(array, out), READS(array, in), VALUE(double, diagonal), VALUE(double, twist),
                    MAXIMA(largest, 1))
LQ_KERNEL(clover_invert) {
  lq_cplx block[LQ_CLOVER_PAIRS];
  lq_cplx m[6][6];
  clover_load_shifted(block, a->in, site, index, 1, a->diagonal);
  LQ_UNROLL_FIXED
  for (int entry = 0; entry < 36; entry++) {
    const int i = entry / 6;
    const int j = entry % 6;
    m[i][j] = a->twist == 0 ? lq_clover_entry(block, i, j) : lq_constant(i == j ? a->twist * a->twist : 0, 0);
    if (a->twist == 0) continue;
    LQ_UNROLL_FIXED
    for (int k = 0; k < 6; k++)
      m[i][j] = lq_mul_add(lq_clover_entry(block, i, k), lq_clover_entry(block, k, j), m[i][j]);
  }
  clover_block_invert(m);
  LQ_UNROLL_FIXED
  for (int entry = 0; entry < 36; entry++) {
    const int i = entry / 6;
    const int j = entry % 6;
    if (j > i) continue;
    lq_clover_set(block, i, j, m[i][j]);
    lq_maximum_add(a->largest, 0, lq_sqrt(lq_norm2(m[i][j])));
  }
  lq_store(block, LQ_CLOVER_PAIRS, a->out, site, index);
}

#endif
