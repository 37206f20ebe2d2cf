/* Complex numbers. Products spell out their fused multiply-adds, so that every kernel rounds a site alike. */
#ifndef LQ_SITE_COMPLEX_H
#define LQ_SITE_COMPLEX_H

#include "real.h"

typedef struct lq_cplx {
  lq_real re, im;
} lq_cplx;

LQ_SITE lq_cplx lq_complex(lq_real re, lq_real im) {
  const lq_cplx z = { re, im };
  return z;
}

LQ_SITE lq_cplx lq_constant(double re, double im) {
  return lq_complex(lq_splat((lq_number)re), lq_splat((lq_number)im));
}
LQ_SITE lq_cplx lq_zero(void) { return lq_constant(0, 0); }
LQ_SITE lq_cplx lq_conj(lq_cplx a) { return lq_complex(a.re, -a.im); }
LQ_SITE lq_cplx lq_neg(lq_cplx a) { return lq_complex(-a.re, -a.im); }
LQ_SITE lq_cplx lq_add(lq_cplx a, lq_cplx b) { return lq_complex(a.re + b.re, a.im + b.im); }
LQ_SITE lq_cplx lq_sub(lq_cplx a, lq_cplx b) { return lq_complex(a.re - b.re, a.im - b.im); }
LQ_SITE lq_cplx lq_scale(lq_real s, lq_cplx a) { return lq_complex(s * a.re, s * a.im); }
LQ_SITE lq_real lq_norm2(lq_cplx a) { return lq_fma(a.re, a.re, a.im * a.im); }

/* i^power a */
LQ_SITE lq_cplx lq_turn(int power, lq_cplx a) {
  const lq_cplx b = power & 1 ? lq_complex(-a.im, a.re) : a;
  return power & 2 ? lq_neg(b) : b;
}

/* s a + c */
LQ_SITE lq_cplx lq_scale_add(lq_real s, lq_cplx a, lq_cplx c) {
  return lq_complex(lq_fma(s, a.re, c.re), lq_fma(s, a.im, c.im));
}

LQ_SITE lq_cplx lq_mul(lq_cplx a, lq_cplx b) {
  return lq_complex(lq_fma(-a.im, b.im, a.re * b.re), lq_fma(a.im, b.re, a.re * b.im));
}

/* a b + c */
LQ_SITE lq_cplx lq_mul_add(lq_cplx a, lq_cplx b, lq_cplx c) {
  return lq_complex(lq_fma(-a.im, b.im, lq_fma(a.re, b.re, c.re)), lq_fma(a.im, b.re, lq_fma(a.re, b.im, c.im)));
}

LQ_SITE void lq_vector_zero(lq_cplx *v, int n) {
  LQ_UNROLL
  for (int i = 0; i < n; i++) v[i] = lq_zero();
}

LQ_SITE void lq_vector_copy(lq_cplx *to, const lq_cplx *from, int n) {
  LQ_UNROLL
  for (int i = 0; i < n; i++) to[i] = from[i];
}

LQ_SITE lq_real lq_vector_norm2(const lq_cplx *v, int n) {
  lq_cplx sum = lq_zero();
  LQ_UNROLL
  for (int i = 0; i < n; i++) sum = lq_complex(lq_fma(v[i].re, v[i].re, sum.re), lq_fma(v[i].im, v[i].im, sum.im));
  return sum.re + sum.im;
}

/* conj(a) b */
LQ_SITE lq_cplx lq_vector_dot(const lq_cplx *a, const lq_cplx *b, int n) {
  lq_cplx sum = lq_zero();
  LQ_UNROLL
  for (int i = 0; i < n; i++) sum = lq_mul_add(lq_conj(a[i]), b[i], sum);
  return sum;
}

#endif
