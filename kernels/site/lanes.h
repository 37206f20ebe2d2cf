/* Portable kernels on the host, with a site in each SIMD lane: the counterpart of real.h and single.h. The compiler's
 * flags choose the lanes. Arithmetic is in 64 bits, whatever the fields store.
 *
 * Only lq_fma() fuses. A file that defines LQ_UNFUSED first gets the same bits on every processor. */
#ifndef LQ_SITE_LANES_H
#define LQ_SITE_LANES_H

#include <math.h>
#ifdef __aarch64__
#include <arm_neon.h>
#endif

#if defined(__AVX2__) && defined(__FMA__)
#define LQ_LANES 4
#else
#define LQ_LANES 2
#endif

#define LQ_REAL_DEFINED
#define LQ_SITE static inline __attribute__((always_inline, unused))
#define LQ_SELDOM static __attribute__((noinline, unused))
#define LQ_UNROLL _Pragma("GCC unroll 19")
#define LQ_UNROLL_FIXED
#define LQ_ROLLED
#define LQ_EACH_LANE _Pragma("GCC unroll 4") for (int lane = 0; lane < LQ_LANES; lane++)

typedef double lq_number;
typedef double lq_real __attribute__((vector_size(8 * LQ_LANES)));
typedef lq_real lq_sum;
typedef long lq_mask __attribute__((vector_size(8 * LQ_LANES)));          /* yes or no; combine with & and | */
typedef int lq_int __attribute__((vector_size(4 * LQ_LANES)));            /* a coordinate or a site's number */
typedef long lq_offset __attribute__((vector_size(8 * LQ_LANES)));        /* a place in an array */
typedef unsigned long lq_word __attribute__((vector_size(8 * LQ_LANES))); /* 32 random bits */
typedef lq_int lq_slot;

LQ_SITE lq_real lq_splat(lq_number a) { return a - (lq_real){ 0 }; }

LQ_SITE lq_real lq_fma(lq_real a, lq_real b, lq_real c) {
#if LQ_LANES == 4 && !defined(LQ_UNFUSED)
  return __builtin_ia32_vfmaddpd256(a, b, c);
#elif defined(__aarch64__) && !defined(LQ_UNFUSED)
  return vfmaq_f64(c, a, b);
#else
  return a * b + c;
#endif
}

/* Comparisons are false for NaN. */
LQ_SITE lq_mask lq_less(lq_real a, lq_real b) { return (lq_mask)(a < b); }
LQ_SITE lq_mask lq_at_most(lq_real a, lq_real b) { return (lq_mask)(a <= b); }
LQ_SITE lq_mask lq_equal(lq_real a, lq_real b) { return (lq_mask)(a == b); }
LQ_SITE lq_mask lq_everywhere(int holds) { return (lq_mask){ 0 } - (holds != 0); }
LQ_SITE lq_mask lq_where(lq_int a) { return __builtin_convertvector(a != 0, lq_mask); }
LQ_SITE lq_mask lq_not(lq_mask a) { return ~a; }
LQ_SITE lq_real lq_select(lq_mask mask, lq_real a, lq_real b) {
  return (lq_real)((mask & (lq_mask)a) | (~mask & (lq_mask)b));
}

/* Whether it holds in any lane: the only way from a site's data to an `if` or a loop. */
LQ_SITE int lq_any(lq_mask a) {
#if LQ_LANES == 4
  return __builtin_ia32_movmskpd256((lq_real)a) != 0;
#else
  return (a[0] | a[1]) != 0;
#endif
}

LQ_SITE lq_real lq_abs(lq_real a) { return lq_select((lq_mask)lq_splat(-0.0), lq_splat(0), a); }
LQ_SITE lq_real lq_sign(lq_real a) { return lq_select((lq_mask)lq_splat(-0.0), a, lq_splat(1)); }

/* Lane by lane, because the vector forms of the C library round otherwise. */
#define LQ_BY_LANE(name, function)                                                                                     \
  LQ_SELDOM lq_real name(lq_real a) {                                                                                  \
    LQ_EACH_LANE a[lane] = function(a[lane]);                                                                          \
    return a;                                                                                                          \
  }
LQ_BY_LANE(lq_ln, log)
LQ_BY_LANE(lq_exp, exp)
LQ_BY_LANE(lq_cos, cos)
LQ_BY_LANE(lq_sin, sin)
#if LQ_LANES == 4
LQ_SITE lq_real lq_sqrt(lq_real a) { return __builtin_ia32_sqrtpd256(a); }
#else
LQ_SITE lq_real lq_sqrt(lq_real a) { return (lq_real){ sqrt(a[0]), sqrt(a[1]) }; }
#endif

/* NaN counts as the largest finite double. */
LQ_SITE lq_sum lq_larger(lq_sum largest, lq_sum a) {
  const lq_real huge = lq_splat(1.7e308);
  return lq_select(lq_at_most(a, largest), largest, lq_select(lq_at_most(a, huge), a, huge));
}

/* Whole numbers take C's operators, but for comparisons, which give 1 or 0 here. */
LQ_SITE lq_int lq_int_splat(int a) { return a + (lq_int){ 0 }; }
LQ_SITE lq_int lq_int_less(lq_int a, int b) { return -(a < b); }
LQ_SITE lq_int lq_int_equal(lq_int a, int b) { return -(a == b); }
LQ_SITE lq_real lq_to_real(lq_int a) { return __builtin_convertvector(a, lq_real); }
LQ_SITE lq_offset lq_to_offset(lq_int a) { return __builtin_convertvector(a, lq_offset); }

LQ_SITE lq_word lq_word_splat(unsigned a) { return a + (lq_word){ 0 }; }
LQ_SITE lq_word lq_low_word(lq_offset a) { return (lq_word)a & 0xffffffffU; }
LQ_SITE lq_real lq_word_to_real(lq_word a) { return (lq_real)(a | (lq_word)lq_splat(0x1p52)) - 0x1p52; }
LQ_SITE lq_int lq_word_is_odd(lq_word a) { return __builtin_convertvector(a & 1, lq_int); }

/* The low word of the product. */
LQ_SITE lq_word lq_multiply_wide(unsigned a, lq_word b, lq_word *high) {
#if LQ_LANES == 4
  typedef int halves __attribute__((vector_size(32)));
  const lq_word product = (lq_word)__builtin_ia32_pmuludq256((halves)lq_word_splat(a), (halves)b);
#else
  const lq_word product = a * b;
#endif
  *high = product >> 32;
  return product & 0xffffffffU;
}

/* array[at], for each lane's own place. */
#define LQ_GATHER(name, result, type, place)                                                                           \
  LQ_SITE result name(const type *array, place at) {                                                                   \
    result found = { 0 };                                                                                              \
    LQ_EACH_LANE found[lane] = array[at[lane]];                                                                        \
    return found;                                                                                                      \
  }
LQ_GATHER(lq_gather_int, lq_int, int, lq_int)
LQ_GATHER(lq_gather, lq_real, double, lq_offset)
LQ_GATHER(lq_gather_float, lq_real, float, lq_offset)
LQ_SITE void lq_scatter(double *array, lq_offset at, lq_real a) { LQ_EACH_LANE array[at[lane]] = a[lane]; }
LQ_SITE void lq_scatter_float(float *array, lq_offset at, lq_real a) { LQ_EACH_LANE array[at[lane]] = (float)a[lane]; }

#include "complex.h"

/* Two doubles at an address that is a multiple of 16, which a GPU moves as one. */
LQ_SITE lq_cplx lq_gather_aligned(const double *array, lq_offset at) {
  return lq_complex(lq_gather(array, at), lq_gather(array + 1, at));
}

LQ_SITE void lq_scatter_aligned(double *array, lq_offset at, lq_cplx a) {
  lq_scatter(array, at, a.re);
  lq_scatter(array + 1, at, a.im);
}

#endif
