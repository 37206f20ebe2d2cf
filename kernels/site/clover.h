/* One chirality of the clover term: a Hermitian 6x6 matrix in 18 complex numbers. The first three hold the diagonal,
 * and the rest the entries below it, column by column. */
#ifndef LQ_SITE_CLOVER_H
#define LQ_SITE_CLOVER_H

#include "complex.h"

enum { LQ_CLOVER_PAIRS = 18 };

LQ_SITE int lq_clover_index(int row, int column) { return 3 + column * (11 - column) / 2 + row - column - 1; }

LQ_SITE lq_real lq_clover_diagonal(const lq_cplx *block, int i) { return i % 2 ? block[i / 2].im : block[i / 2].re; }

LQ_SITE lq_cplx lq_clover_entry(const lq_cplx *block, int i, int j) {
  if (i == j) return lq_complex(lq_clover_diagonal(block, i), lq_splat(0));
  return i > j ? block[lq_clover_index(i, j)] : lq_conj(block[lq_clover_index(j, i)]);
}

/* For j <= i. */
LQ_SITE void lq_clover_set(lq_cplx *block, int i, int j, lq_cplx value) {
  if (i != j)
    block[lq_clover_index(i, j)] = value;
  else if (i % 2)
    block[i / 2].im = value.re;
  else
    block[i / 2].re = value.re;
}

/* w += block v */
LQ_SITE void lq_clover_mul_add(lq_cplx w[6], const lq_cplx *block, const lq_cplx v[6]) {
  LQ_UNROLL
  for (int i = 0; i < 6; i++) {
    lq_cplx sum = lq_scale_add(lq_clover_diagonal(block, i), v[i], w[i]);
    LQ_UNROLL
    for (int j = 0; j < 6; j++)
      if (j != i) sum = lq_mul_add(lq_clover_entry(block, i, j), v[j], sum);
    w[i] = sum;
  }
}

#endif
