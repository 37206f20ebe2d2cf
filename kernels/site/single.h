/* Masks, whole numbers and arrays where a thread has a single site. lanes.h has the same for SIMD lanes, and says what
 * each is for. */
#ifndef LQ_SITE_SINGLE_H
#define LQ_SITE_SINGLE_H

#include "complex.h"

#ifndef LQ_LANES
typedef int lq_mask;
typedef int lq_int;
typedef long lq_offset;
typedef unsigned lq_word;

LQ_SITE lq_mask lq_less(lq_real a, lq_real b) { return a < b; }
LQ_SITE lq_mask lq_at_most(lq_real a, lq_real b) { return a <= b; }
LQ_SITE lq_mask lq_equal(lq_real a, lq_real b) { return a == b; }
LQ_SITE lq_mask lq_everywhere(int holds) { return holds != 0; }
LQ_SITE lq_mask lq_where(lq_int a) { return a != 0; }
LQ_SITE lq_mask lq_not(lq_mask a) { return !a; }
LQ_SITE int lq_any(lq_mask a) { return a; }
LQ_SITE lq_real lq_select(lq_mask mask, lq_real a, lq_real b) { return mask ? a : b; }

LQ_SITE lq_real lq_sqrt(lq_real a) { return sqrt(a); }
LQ_SITE lq_real lq_ln(lq_real a) { return log(a); }
LQ_SITE lq_real lq_exp(lq_real a) { return exp(a); }
LQ_SITE lq_real lq_cos(lq_real a) { return cos(a); }
LQ_SITE lq_real lq_sin(lq_real a) { return sin(a); }
LQ_SITE lq_sum lq_larger(lq_sum largest, lq_sum a) { return a <= largest ? largest : a <= 1.7e308 ? a : 1.7e308; }

LQ_SITE lq_int lq_int_splat(int a) { return a; }
LQ_SITE lq_int lq_int_less(lq_int a, int b) { return a < b; }
LQ_SITE lq_int lq_int_equal(lq_int a, int b) { return a == b; }
LQ_SITE lq_real lq_to_real(lq_int a) { return (lq_real)a; }
LQ_SITE lq_offset lq_to_offset(lq_int a) { return a; }

LQ_SITE lq_word lq_word_splat(unsigned a) { return a; }
LQ_SITE lq_word lq_low_word(lq_offset a) { return (unsigned)a; }
LQ_SITE lq_real lq_word_to_real(lq_word a) { return (lq_real)a; }
LQ_SITE lq_int lq_word_is_odd(lq_word a) { return (int)(a & 1); }
LQ_SITE lq_word lq_multiply_wide(unsigned a, lq_word b, lq_word *high) {
  const unsigned long product = (unsigned long)a * b;
  *high = (unsigned)(product >> 32);
  return (unsigned)product;
}

LQ_SITE lq_int lq_gather_int(LQ_GLOBAL const int *array, lq_int at) { return array[at]; }
LQ_SITE lq_real lq_gather(LQ_GLOBAL const double *array, lq_offset at) { return (lq_real)array[at]; }
LQ_SITE lq_real lq_gather_float(LQ_GLOBAL const float *array, lq_offset at) { return array[at]; }
LQ_SITE void lq_scatter(LQ_GLOBAL double *array, lq_offset at, lq_real a) { array[at] = a; }
LQ_SITE void lq_scatter_float(LQ_GLOBAL float *array, lq_offset at, lq_real a) { array[at] = (float)a; }

typedef struct __attribute__((aligned(16))) lq_aligned_pair {
  double re, im;
} lq_aligned_pair;

LQ_SITE lq_cplx lq_gather_aligned(LQ_GLOBAL const double *array, lq_offset at) {
  const lq_aligned_pair z = *(LQ_GLOBAL const lq_aligned_pair *)(array + at);
  return lq_complex((lq_real)z.re, (lq_real)z.im);
}

LQ_SITE void lq_scatter_aligned(LQ_GLOBAL double *array, lq_offset at, lq_cplx a) {
  const lq_aligned_pair z = { a.re, a.im };
  *(LQ_GLOBAL lq_aligned_pair *)(array + at) = z;
}
#endif

LQ_SITE lq_cplx lq_complex_select(lq_mask mask, lq_cplx a, lq_cplx b) {
  return lq_complex(lq_select(mask, a.re, b.re), lq_select(mask, a.im, b.im));
}

/* (-1)^n */
LQ_SITE lq_real lq_minus_one_to(lq_int n) { return lq_to_real(1 - 2 * (n & 1)); }

#endif
