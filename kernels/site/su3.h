/* 3x3 complex matrices, row after row. */
#ifndef LQ_SITE_SU3_H
#define LQ_SITE_SU3_H

#include "complex.h"

typedef struct lq_matrix {
  lq_cplx e[9];
} lq_matrix;

LQ_SITE lq_matrix lq_matrix_diagonal(double value) {
  lq_matrix m;
  LQ_UNROLL
  for (int i = 0; i < 9; i++) m.e[i] = lq_constant(i % 4 == 0 ? value : 0, 0);
  return m;
}

LQ_SITE lq_matrix lq_matrix_dagger(lq_matrix a) {
  lq_matrix m;
  LQ_UNROLL
  for (int i = 0; i < 9; i++) m.e[i] = lq_conj(a.e[3 * (i % 3) + i / 3]);
  return m;
}

LQ_SITE lq_matrix lq_matrix_add(lq_matrix a, lq_matrix b) {
  LQ_UNROLL
  for (int i = 0; i < 9; i++) a.e[i] = lq_add(a.e[i], b.e[i]);
  return a;
}

/* s a + c */
LQ_SITE lq_matrix lq_matrix_scale_add(lq_real s, lq_matrix a, lq_matrix c) {
  LQ_UNROLL
  for (int i = 0; i < 9; i++) c.e[i] = lq_scale_add(s, a.e[i], c.e[i]);
  return c;
}

/* a b + c */
LQ_SITE lq_matrix lq_matrix_mul_add(lq_matrix a, lq_matrix b, lq_matrix c) {
  LQ_UNROLL
  for (int i = 0; i < 9; i++) {
    LQ_UNROLL
    for (int k = 0; k < 3; k++) c.e[i] = lq_mul_add(a.e[i - i % 3 + k], b.e[3 * k + i % 3], c.e[i]);
  }
  return c;
}

LQ_SITE lq_matrix lq_matrix_mul(lq_matrix a, lq_matrix b) { return lq_matrix_mul_add(a, b, lq_matrix_diagonal(0)); }

/* w = a v, where w is not v */
LQ_SITE void lq_matrix_apply(lq_cplx w[3], lq_matrix a, const lq_cplx v[3]) {
  LQ_UNROLL
  for (long i = 0; i < 3; i++)
    w[i] = lq_mul_add(a.e[3 * i + 2], v[2], lq_mul_add(a.e[3 * i + 1], v[1], lq_mul(a.e[3 * i], v[0])));
}

LQ_SITE lq_cplx lq_matrix_trace(lq_matrix a) { return lq_add(lq_add(a.e[0], a.e[4]), a.e[8]); }

/* Set row 2 to conj(row 0 x row 1), which it is in SU(3). */
LQ_SITE void lq_su3_complete(lq_cplx u[9]) {
  LQ_UNROLL
  for (int i = 0; i < 3; i++) {
    const lq_cplx a = u[(i + 1) % 3];
    const lq_cplx b = u[3 + (i + 2) % 3];
    const lq_cplx c = u[(i + 2) % 3];
    const lq_cplx d = u[3 + (i + 1) % 3];
    /* conj(a b - c d), with each part starting from a positive product so that no negation is left over */
    u[6 + i] = lq_complex(lq_fma(c.im, d.im, lq_fma(-c.re, d.re, lq_fma(-a.im, b.im, a.re * b.re))),
                          lq_fma(-a.im, b.re, lq_fma(-a.re, b.im, lq_fma(c.im, d.re, c.re * d.im))));
  }
}

#endif
