/* SU(3) links in 12 or 8 reals. Twelve are rows 0 and 1.
 *
 * Eight are two points on spheres. Row 0 lies on S^5, and row 1 on the S^3 orthogonal to it. Each is kept as the
 * stereographic image of whichever of +v and -v has a positive first real, with that sign folded into the first stored
 * number. Every denominator below is then at least 1: unlike the phases and square roots of arXiv:0911.3191 there is
 * no singular link and no loss of digits near one, and all eight numbers lie in [-1, 1] for 16-bit storage. */
#ifndef LQ_SITE_COMPRESS_H
#define LQ_SITE_COMPRESS_H

#include "su3.h"

/* The first stored number is +-(1/2 + LQ_HEAD_SCALE x) for an x in [-1, 1]. It stays clear of 0, so its sign survives
 * rounding. */
#define LQ_HEAD_SCALE 0.4375

/* The unit vector v of n complex numbers becomes `head` and tail[0 .. n-2]. Returns the sign. */
LQ_SITE lq_real lq_sphere_flatten(lq_real *head, lq_cplx *tail, const lq_cplx *v, int n) {
  const lq_real sign = lq_sign(v[0].re);
  const lq_real factor = sign / (lq_abs(v[0].re) + 1);
  *head = sign * lq_fma(factor * v[0].im, lq_constant(LQ_HEAD_SCALE, 0).re, lq_constant(0.5, 0).re);
  LQ_UNROLL
  for (int i = 1; i < n; i++) tail[i - 1] = lq_scale(factor, v[i]);
  return sign;
}

LQ_SITE lq_real lq_sphere_restore(lq_cplx *v, lq_real head, const lq_cplx *tail, int n) {
  const lq_real sign = lq_sign(head);
  const lq_real first = (lq_abs(head) - (lq_number)0.5) * (lq_number)(1 / LQ_HEAD_SCALE);
  const lq_real factor = (sign + sign) / (lq_fma(first, first, lq_vector_norm2(tail, n - 1)) + 1);
  v[0] = lq_complex(factor - sign, factor * first);
  LQ_UNROLL
  for (int i = 1; i < n; i++) v[i] = lq_scale(factor, tail[i - 1]);
  return sign;
}

/* With a = row 0 and its sign s, the vectors e_k - s conj(a_k) (a + s e_0) / (s + conj(a_0)), k = 1, 2, are an
 * orthonormal basis of the rows orthogonal to a. Row 1 = b has the coordinates b_k - a_k b_0 / (s + a_0) in it. */
LQ_SITE lq_cplx lq_pole_inverse(lq_cplx a0, lq_real sign) {
  const lq_cplx pole = lq_complex(a0.re + sign, a0.im);
  return lq_scale(1 / lq_norm2(pole), lq_conj(pole));
}

LQ_SITE void lq_su3_to_8(lq_cplx stored[4], const lq_cplx u[9]) {
  const lq_real sign = lq_sphere_flatten(&stored[0].re, stored + 1, u, 3);
  const lq_cplx w = lq_neg(lq_mul(u[3], lq_pole_inverse(u[0], sign)));
  const lq_cplx beta[2] = { lq_mul_add(w, u[1], u[4]), lq_mul_add(w, u[2], u[5]) };
  lq_sphere_flatten(&stored[0].im, stored + 3, beta, 2);
}

LQ_SITE void lq_su3_from_8(lq_cplx u[9], const lq_cplx stored[4]) {
  lq_cplx beta[2];
  const lq_real sign = lq_sphere_restore(u, stored[0].re, stored + 1, 3);
  lq_sphere_restore(beta, stored[0].im, stored + 3, 2);
  const lq_cplx overlap = lq_mul_add(beta[1], lq_conj(u[2]), lq_mul(beta[0], lq_conj(u[1])));
  const lq_cplx w = lq_scale(-sign, lq_mul(overlap, lq_conj(lq_pole_inverse(u[0], sign))));
  u[3] = lq_mul(w, lq_complex(u[0].re + sign, u[0].im));
  u[4] = lq_mul_add(w, u[1], beta[0]);
  u[5] = lq_mul_add(w, u[2], beta[1]);
  lq_su3_complete(u);
}

#endif
