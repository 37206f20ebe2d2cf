/* The number type of site arithmetic. Everything in this folder is written in what C11, NVRTC's C++ and OpenCL C 1.2
 * all accept: no system headers, _Complex, compound literals, designated initialisers or variable-length arrays, and
 * none of the names `half`, `local`, `global`, `constant` and `kernel`.
 *
 * A backend may define LQ_REAL_DEFINED and the first part below before it includes any site header: a GPU has a site in
 * each thread, and SIMD code a site in each lane. The default, here, is one site in double precision on the host. */
#ifndef LQ_SITE_REAL_H
#define LQ_SITE_REAL_H

#ifndef LQ_REAL_DEFINED
#include <math.h>

typedef double lq_real;
typedef double lq_number; /* one lane of an lq_real */
typedef double lq_sum;    /* what a kernel adds its sums to */
typedef int lq_slot;      /* where the site lies in a field */

#define LQ_SITE static inline
#define LQ_UNROLL       /* before a short loop whose length is a constant */
#define LQ_UNROLL_FIXED /* before one whose length is a constant only where a backend compiles for the case */
#define LQ_ROLLED       /* before one whose copies would only crowd the registers and the instruction cache */

LQ_SITE lq_real lq_splat(lq_number a) { return a; }
LQ_SITE lq_real lq_fma(lq_real a, lq_real b, lq_real c) { return a * b + c; }
LQ_SITE lq_real lq_abs(lq_real a) { return fabs(a); }
LQ_SITE lq_real lq_sign(lq_real a) { return copysign(1, a); }
#endif

/* A real from -1 to 1 is stored in 16 bits as LQ_SHORT_ZERO + LQ_SHORT_ONE times it. */
#define LQ_SHORT_ZERO 32768
#define LQ_SHORT_ONE 32767

/* What points into a field and to a kernel's constants, and how those are defined. OpenCL has address spaces for them.
 */
#ifndef LQ_GLOBAL
#define LQ_GLOBAL
#define LQ_CONSTANT const
#define LQ_CONSTANT_DATA static const
#endif

/* In place of LQ_SITE, for a long function that many places call and few reach. */
#ifndef LQ_SELDOM
#define LQ_SELDOM LQ_SITE
#endif

#endif
