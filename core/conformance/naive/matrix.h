/* The naive oracle's colour matrices. */
#ifndef LQ_NAIVE_MATRIX_H
#define LQ_NAIVE_MATRIX_H

#include "core/conformance/naive/lattice.h"

typedef struct naive_matrix {
  double complex e[9]; /* 3 row + column */
} naive_matrix;

naive_matrix naive_product(naive_matrix a, naive_matrix b);
naive_matrix naive_dagger(naive_matrix a);
naive_matrix naive_sum(double complex x, naive_matrix a, double complex y, naive_matrix b); /* x a + y b */
double complex naive_trace(naive_matrix a);
naive_matrix naive_unit(void);
double complex naive_det(naive_matrix a);

/* (A - A^+) / 2 without its trace */
naive_matrix naive_traceless(naive_matrix a);

naive_matrix naive_exponential(naive_matrix x);

/* Gram-Schmidt on the rows; and the same with row 2 from the cross product, in SU(3). Zero stays zero. */
naive_matrix naive_orthonormal(naive_matrix u);
naive_matrix naive_special(naive_matrix u);

/* naive_special() of 1 + noise of this spread. A large spread gives any matrix of the group. */
naive_matrix naive_random_su3(GRand *random, double spread);

#endif
