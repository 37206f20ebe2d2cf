/* The number type of site arithmetic. Everything under math/ and kernel/ is written in what both C11 and NVRTC's C++
 * accept: no system headers, _Complex, compound literals, designated initialisers or variable-length arrays.
 *
 * A backend may define LQ_REAL_DEFINED and all that follows before it includes any site header: CUDA has a site per
 * thread, and the SIMD code a site per lane. The default, here, is one site in double precision on the host. */
#ifndef LQ_SITE_REAL_H
#define LQ_SITE_REAL_H

#ifndef LQ_REAL_DEFINED
#include <math.h>

typedef double lq_real;
typedef double lq_number; /* one lane of an lq_real */
typedef double lq_sum;    /* what a kernel adds its sums to */

#define LQ_SITE static inline
#define LQ_UNROLL       /* before a short loop whose length is a constant */
#define LQ_UNROLL_FIXED /* before one whose length is in lq_fixed, and so a constant on a GPU only */
#define LQ_ROLLED       /* before one that is not worth the compile time of unrolling */

LQ_SITE lq_real lq_splat(lq_number a) { return a; }
LQ_SITE lq_real lq_fma(lq_real a, lq_real b, lq_real c) { return a * b + c; }
LQ_SITE lq_real lq_abs(lq_real a) { return fabs(a); }
LQ_SITE lq_real lq_sign(lq_real a) { return copysign(1, a); }
#endif

#endif
