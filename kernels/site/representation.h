/* Links in higher representations: R_ab = tr(e_a^+ U e_b V), with V = U^+ for the adjoint and U^T for the two-index
 * ones. docs/conventions.md lists the orthonormal bases e_a. The adjoint's is Hermitian, which makes its links real. */
#ifndef LQ_SITE_REPRESENTATION_H
#define LQ_SITE_REPRESENTATION_H

#include "su3.h"

/* A representation is named by its dimension: 8, 6, or 3 for the antisymmetric one. */
LQ_SITE lq_matrix lq_basis_matrix(int dimension, int a) {
  const double root_half = 0.70710678118654752440;
  const double root_sixth = 0.40824829046386301637;
  const int i = a % 3 / 2;
  const int j = a % 3 == 0 ? 1 : 2;
  lq_matrix e = lq_matrix_diagonal(0);
  if (a < 3) {
    e.e[3 * i + j] = lq_constant(root_half, 0);
    e.e[3 * j + i] = lq_constant(dimension == 3 ? -root_half : root_half, 0);
  } else if (dimension == 6) {
    e.e[4L * (a - 3)] = lq_constant(1, 0);
  } else if (a < 6) {
    e.e[3 * i + j] = lq_constant(0, -root_half);
    e.e[3 * j + i] = lq_constant(0, root_half);
  } else {
    e.e[0] = lq_constant(a == 6 ? root_half : root_sixth, 0);
    e.e[4] = lq_constant(a == 6 ? -root_half : root_sixth, 0);
    e.e[8] = lq_constant(a == 6 ? 0 : -2 * root_sixth, 0);
  }
  return e;
}

/* The adjoint's real entries are packed two to a complex number. */
LQ_SITE void lq_represent(lq_cplx *r, int dimension, lq_matrix u) {
  lq_matrix v = lq_matrix_dagger(u);
  for (int i = 0; i < 9 && dimension != 8; i++) v.e[i] = lq_conj(v.e[i]);
  for (int b = 0; b < dimension; b++) {
    const lq_matrix image = lq_matrix_mul(lq_matrix_mul(u, lq_basis_matrix(dimension, b)), v);
    for (int a = 0; a < dimension; a++) {
      const lq_matrix e = lq_basis_matrix(dimension, a);
      const lq_cplx entry = lq_vector_dot(e.e, image.e, 9);
      if (dimension != 8)
        r[a * dimension + b] = entry;
      else if (b % 2)
        r[(8 * a + b) / 2].im = entry.re;
      else
        r[(8 * a + b) / 2].re = entry.re;
    }
  }
}

#endif
