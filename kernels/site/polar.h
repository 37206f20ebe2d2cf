/* The unitary factor of a 3x3 matrix, by one-sided Jacobi rotations. They work on V itself: going through V^+ V would
 * square the condition number, and lose half the digits of a nearly singular link. */
#ifndef LQ_SITE_POLAR_H
#define LQ_SITE_POLAR_H

#include "group.h"

/* Rotate the rows at p and q of v until they are orthogonal, and those of `turns` alike. Returns whether it had to. */
LQ_SITE int lq_jacobi_rotate(lq_cplx *v, lq_cplx *turns, int p, int q) {
  const lq_real upper = lq_vector_norm2(v + p, 3);
  const lq_real lower = lq_vector_norm2(v + q, 3);
  const lq_cplx overlap = lq_vector_dot(v + q, v + p, 3);
  const lq_mask needed = lq_less((lq_number)1e-31 * upper * lower, lq_norm2(overlap));
  if (!lq_any(needed)) return 0;
  const lq_real gap = (upper - lower) / 2;
  const lq_real ratio = lq_sign(gap) / (lq_abs(gap) + lq_sqrt(lq_fma(gap, gap, lq_norm2(overlap))));
  const lq_cplx tangent = lq_complex_select(needed, lq_scale(ratio, overlap), lq_zero());
  const lq_real cosine = 1 / lq_sqrt(1 + lq_norm2(tangent));
  const lq_su2 g = { lq_complex(cosine, lq_splat(0)), lq_scale(cosine, tangent) };
  lq_su2_rotate(g, v + p, v + q);
  lq_su2_rotate(g, turns + p, turns + q);
  return 1;
}

/* Write V = T^+ diag(singular) Y with unitary T and Y. This returns T, and leaves Y in place of V. */
LQ_SITE lq_matrix lq_singular_values(lq_matrix *v, lq_real singular[3]) {
  lq_matrix turns = lq_matrix_diagonal(1);
  for (int sweep = 0, moved = 1; sweep < 16 && moved; sweep++) {
    moved = lq_jacobi_rotate(v->e, turns.e, 0, 3);
    moved |= lq_jacobi_rotate(v->e, turns.e, 0, 6);
    moved |= lq_jacobi_rotate(v->e, turns.e, 3, 6);
  }
  LQ_UNROLL
  for (long row = 0; row < 3; row++) {
    singular[row] = lq_sqrt(lq_vector_norm2(v->e + 3 * row, 3));
    LQ_UNROLL
    for (long i = 3 * row; i < 3 * row + 3; i++) v->e[i] = lq_scale(1 / singular[row], v->e[i]);
  }
  return turns;
}

/* V (V^+ V)^(-1/2). *condition gets the ratio of the extreme singular values, which is not finite for a singular V. */
LQ_SITE lq_matrix lq_polar_factor(lq_matrix v, lq_real *condition) {
  lq_real singular[3];
  const lq_matrix turns = lq_singular_values(&v, singular);
  lq_real largest = singular[0];
  lq_real smallest = singular[0];
  LQ_UNROLL
  for (int row = 1; row < 3; row++) {
    largest = lq_select(lq_less(largest, singular[row]), singular[row], largest);
    smallest = lq_select(lq_less(singular[row], smallest), singular[row], smallest);
  }
  *condition = largest / smallest + 0 * lq_vector_norm2(v.e, 9); /* with the NaN that comparisons pass over */
  return lq_matrix_mul(lq_matrix_dagger(turns), v);
}

#endif
