/* Site arithmetic with a site in each SIMD lane: the counterpart of kernels/site/real.h. The build gives
 * CPU_VECTOR_BYTES and the instruction set, and the including file CPU_BITS. */
#ifndef LQ_CPU_LANES_REAL_H
#define LQ_CPU_LANES_REAL_H

#include <stdint.h>
#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define LQ_REAL_DEFINED
#define LQ_RECORDS_DEFINED
#define LQ_SITE static inline __attribute__((always_inline))
#define LQ_UNROLL _Pragma("GCC unroll 18")
#define LQ_UNROLL_FIXED _Pragma("GCC unroll 1")

#if CPU_BITS == 64
typedef double lq_number;
typedef int64_t lane_integer;
#define CPU_INTRINSIC_SUFFIX pd
#else
typedef float lq_number;
typedef int32_t lane_integer;
#define CPU_INTRINSIC_SUFFIX ps
#endif

enum { LANES = CPU_VECTOR_BYTES * 8 / CPU_BITS };
typedef lq_number lq_real __attribute__((vector_size(CPU_VECTOR_BYTES)));
typedef lq_real lq_sum;
typedef int lq_slot; /* the first lane's */
typedef lane_integer lane_mask __attribute__((vector_size(CPU_VECTOR_BYTES)));

#define CPU_JOIN(a, b, c) CPU_JOIN_NOW(a, b, c)
#define CPU_JOIN_NOW(a, b, c) a##b##c
#if CPU_VECTOR_BYTES == 64
#define CPU_INTRINSIC(name) CPU_JOIN(_mm512_, name, CPU_INTRINSIC_SUFFIX)
#elif CPU_VECTOR_BYTES == 32
#define CPU_INTRINSIC(name) CPU_JOIN(_mm256_, name, CPU_INTRINSIC_SUFFIX)
#elif defined(__x86_64__)
#define CPU_INTRINSIC(name) CPU_JOIN(_mm_, name, CPU_INTRINSIC_SUFFIX)
#endif

LQ_SITE lq_real lq_splat(lq_number a) { return a - (lq_real){ 0 }; }

/* These files are compiled without contraction, so only this one fuses, and it always does. */
LQ_SITE lq_real lq_fma(lq_real a, lq_real b, lq_real c) {
#if CPU_VECTOR_BYTES > 16
  return CPU_INTRINSIC(fmadd_)(a, b, c);
#elif defined(__aarch64__) && CPU_BITS == 64
  return vfmaq_f64(c, a, b);
#elif defined(__aarch64__)
  return vfmaq_f32(c, a, b);
#else
  return a * b + c;
#endif
}

LQ_SITE lq_real lane_select(lane_mask mask, lq_real a, lq_real b) {
  return (lq_real)((mask & (lane_mask)a) | (~mask & (lane_mask)b));
}
LQ_SITE lq_real lq_abs(lq_real a) { return (lq_real)((lane_mask)a & ~(lane_mask)lq_splat((lq_number)-0.0)); }
LQ_SITE lq_real lq_sign(lq_real a) { return lane_select((lane_mask)lq_splat((lq_number)-0.0), a, lq_splat(1)); }

/* The lanes whose bit is set. */
LQ_SITE lane_mask lane_mask_of(unsigned bits) {
  lane_mask each;
  for (int lane = 0; lane < LANES; lane++) each[lane] = (lane_integer)1 << lane;
  return (each & (lane_integer)bits) != 0;
}

LQ_SITE lq_real lane_permute(lq_real a, lane_mask order) {
#ifdef __clang__
  lq_real b;
  for (int lane = 0; lane < LANES; lane++) b[lane] = a[order[lane]];
  return b;
#else
  return __builtin_shuffle(a, order);
#endif
}

LQ_SITE double lane_total(lq_real a) {
  double total = 0;
  for (int lane = 0; lane < LANES; lane++) total += a[lane];
  return total;
}

LQ_SITE void lane_stream(lq_real *to, lq_real a) {
#ifdef CPU_INTRINSIC
  CPU_INTRINSIC(stream_)((lq_number *)to, a);
#else
  *to = a;
#endif
}

#endif
