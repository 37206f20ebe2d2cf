/* The group SU(3) and its algebra. */
#ifndef LQ_SITE_GROUP_H
#define LQ_SITE_GROUP_H

#include "single.h"
#include "su3.h"

LQ_SITE lq_cplx lq_matrix_det(lq_matrix u) {
  lq_matrix cross = u;
  lq_su3_complete(cross.e);
  return lq_vector_dot(cross.e + 6, u.e + 6, 3);
}

LQ_SITE lq_matrix lq_matrix_scale(lq_real s, lq_matrix a) {
  LQ_UNROLL
  for (int i = 0; i < 9; i++) a.e[i] = lq_scale(s, a.e[i]);
  return a;
}

/* Rows 0 and 1 of a b, and row 2 of a. */
LQ_SITE lq_matrix lq_two_rows_mul(lq_matrix a, lq_matrix b) {
  lq_matrix m = a;
  LQ_UNROLL
  for (int i = 0; i < 6; i++) {
    const int row = i < 3 ? 0 : 3;
    const int column = i - row;
    m.e[i] = lq_mul_add(a.e[row + 2], b.e[6 + column],
                        lq_mul_add(a.e[row + 1], b.e[3 + column], lq_mul(a.e[row], b.e[column])));
  }
  return m;
}

/* Gram-Schmidt for one row: make it orthogonal to those before, and of length 1 unless it is zero. */
LQ_SITE void lq_orthonormalize_row(lq_cplx u[9], long row) {
  lq_cplx *v = u + 3 * row;
  LQ_UNROLL
  for (long before = 0; before < row; before++) {
    const lq_cplx overlap = lq_neg(lq_vector_dot(u + 3 * before, v, 3));
    LQ_UNROLL
    for (int i = 0; i < 3; i++) v[i] = lq_mul_add(overlap, u[3 * before + i], v[i]);
  }
  const lq_real norm2 = lq_vector_norm2(v, 3);
  const lq_real factor = lq_select(lq_equal(norm2, lq_splat(0)), lq_splat(0), 1 / lq_sqrt(norm2));
  LQ_UNROLL
  for (int i = 0; i < 3; i++) v[i] = lq_scale(factor, v[i]);
}

/* The SU(3) matrix that rows 0 and 1 span. Zero stays zero. */
LQ_SITE lq_matrix lq_su3_project(lq_matrix u) {
  lq_orthonormalize_row(u.e, 0);
  lq_orthonormalize_row(u.e, 1);
  lq_su3_complete(u.e);
  return u;
}

/* The matrix (a b; -b* a*), a multiple of one in SU(2). */
typedef struct lq_su2 {
  lq_cplx a, b;
} lq_su2;

LQ_SITE lq_su2 lq_su2_mul(lq_su2 g, lq_su2 h) {
  const lq_su2 product = { lq_mul_add(lq_neg(g.b), lq_conj(h.b), lq_mul(g.a, h.a)),
                           lq_mul_add(g.b, lq_conj(h.a), lq_mul(g.a, h.b)) };
  return product;
}

/* Multiply two rows of a 3x3 matrix by g. */
LQ_SITE void lq_su2_rotate(lq_su2 g, lq_cplx *p, lq_cplx *q) {
  LQ_UNROLL
  for (int i = 0; i < 3; i++) {
    const lq_cplx upper = lq_mul_add(g.b, q[i], lq_mul(g.a, p[i]));
    q[i] = lq_mul_add(lq_neg(lq_conj(g.b)), p[i], lq_mul(lq_conj(g.a), q[i]));
    p[i] = upper;
  }
}

/* A traceless anti-Hermitian matrix: the entries 01, 02 and 12, then Im of 00 and of 11 as a pair. */
typedef struct lq_generator {
  lq_cplx e[4];
} lq_generator;

/* (A - A^+) / 2 without its trace */
LQ_SITE lq_generator lq_generator_of(lq_matrix a) {
  const lq_real one_half = lq_splat((lq_number)0.5);
  const lq_real trace = lq_matrix_trace(a).im;
  const lq_real third = lq_splat((lq_number)(-1.0 / 3));
  const lq_generator x = { { lq_scale(one_half, lq_sub(a.e[1], lq_conj(a.e[3]))),
                             lq_scale(one_half, lq_sub(a.e[2], lq_conj(a.e[6]))),
                             lq_scale(one_half, lq_sub(a.e[5], lq_conj(a.e[7]))),
                             lq_complex(lq_fma(third, trace, a.e[0].im), lq_fma(third, trace, a.e[4].im)) } };
  return x;
}

/* -tr(x y) */
LQ_SITE lq_real lq_generator_dot(lq_generator x, lq_generator y) {
  const lq_real diagonal = lq_fma(x.e[3].re + x.e[3].im, y.e[3].re + y.e[3].im, lq_vector_dot(x.e + 3, y.e + 3, 1).re);
  return lq_fma(lq_splat(2), lq_vector_dot(x.e, y.e, 3).re, diagonal);
}

LQ_SITE lq_matrix lq_generator_matrix(lq_generator x) {
  const lq_matrix m = { { lq_complex(lq_splat(0), x.e[3].re), x.e[0], x.e[1], lq_neg(lq_conj(x.e[0])),
                          lq_complex(lq_splat(0), x.e[3].im), x.e[2], lq_neg(lq_conj(x.e[1])), lq_neg(lq_conj(x.e[2])),
                          lq_complex(lq_splat(0), -x.e[3].re - x.e[3].im) } };
  return m;
}

/* By Cayley and Hamilton X^3 = (tr X^2 / 2) X + det X, so Horner's rule for Taylor's series needs only the three
 * coefficients of 1, X and X^2. Unlike the closed form it has no special cases and no transcendental functions. */
LQ_SITE lq_matrix lq_generator_exp(lq_generator x) {
  lq_real norm2 = lq_generator_dot(x, x);
  lq_real scale = lq_splat(1);
  for (int halvings = 0; halvings < 64; halvings++) { /* until no eigenvalue's modulus exceeds 1 */
    const lq_mask large = lq_less(lq_splat((lq_number)1.5), norm2);
    if (!lq_any(large)) break;
    norm2 = lq_select(large, (lq_number)0.25 * norm2, norm2);
    scale = lq_select(large, (lq_number)0.5 * scale, scale);
  }
  LQ_UNROLL
  for (int i = 0; i < 4; i++) x.e[i] = lq_scale(scale, x.e[i]);
  const lq_matrix m = lq_generator_matrix(x);
  const lq_real half_trace = (lq_number)-0.5 * norm2;
  const lq_real det = lq_matrix_det(m).im;

  lq_cplx q[3] = { lq_zero(), lq_zero(), lq_zero() };
  double coefficient = 1 / 6402373705728000.0; /* 1 / 18! */
  LQ_UNROLL
  for (int n = 18; n >= 0; n--) {
    const lq_cplx top = q[2];
    q[2] = q[1];
    q[1] = lq_scale_add(half_trace, top, q[0]);
    q[0] = lq_complex(lq_fma(-det, top.im, lq_splat((lq_number)(n < 2 ? 1 : coefficient))), det * top.re);
    coefficient *= n;
  }

  lq_matrix power;
  LQ_UNROLL
  for (long i = 0; i < 9; i++) {
    const long row = i / 3;
    const long column = i % 3;
    if (column < row) continue; /* X^2 = -X X^+ is Hermitian */
    const lq_cplx square = lq_neg(lq_vector_dot(m.e + 3 * column, m.e + 3 * row, 3));
    if (column == row) {
      power.e[i] = lq_scale_add(square.re, q[2], lq_scale_add(m.e[i].im, lq_turn(1, q[1]), q[0]));
    } else {
      power.e[i] = lq_mul_add(q[2], square, lq_mul(q[1], m.e[i]));
      power.e[3 * column + row] = lq_mul_add(q[2], lq_conj(square), lq_mul(q[1], m.e[3 * column + row]));
    }
  }
  while (lq_any(lq_less(scale, lq_splat(1)))) {
    const lq_matrix square = lq_matrix_mul(power, power);
    LQ_UNROLL
    for (int i = 0; i < 9; i++) power.e[i] = lq_complex_select(lq_less(scale, lq_splat(1)), square.e[i], power.e[i]);
    scale += scale;
  }
  return power;
}

#endif
