/* What comes before every kernel: the counterpart of kernels/site/real.h, and the accesses of wide_record.h. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define LQ_GLOBAL __global
#define LQ_CONSTANT __constant const /* without `const`, older compilers do not fold the data into the code */
#define LQ_CONSTANT_DATA LQ_CONSTANT
#define LQ_ROLLED _Pragma("unroll 1")

#if LQ_EXACT
#define LQ_SITE static inline __attribute__((always_inline))
#define LQ_UNROLL _Pragma("unroll")
#define LQ_UNROLL_FIXED _Pragma("unroll")
#else
#define LQ_SITE static
#define LQ_UNROLL LQ_ROLLED
#define LQ_UNROLL_FIXED LQ_ROLLED
#endif

#if LQ_BITS == 64
typedef double lq_real;
#else
typedef float lq_real;
#endif
typedef lq_real lq_number;
typedef double lq_sum;
typedef int lq_slot;

LQ_SITE lq_real lq_splat(lq_number a) { return a; }
LQ_SITE lq_real lq_fma(lq_real a, lq_real b, lq_real c) { return fma(a, b, c); }
LQ_SITE lq_real lq_abs(lq_real a) { return fabs(a); }
LQ_SITE lq_real lq_sign(lq_real a) { return copysign((lq_real)1, a); }

#define fmaf fma
#define fminf fmin
#define fmaxf fmax
#define fabsf fabs
#define lq_float_of as_float
#define lq_bits_of as_uint

LQ_SITE void lq_words_load(unsigned *words, int count, __global const char *from, int streaming) {
  if (count == 4) {
    const uint4 v = *(__global const uint4 *)from;
    words[0] = v.x, words[1] = v.y, words[2] = v.z, words[3] = v.w;
  } else if (count == 2) {
    const uint2 v = *(__global const uint2 *)from;
    words[0] = v.x, words[1] = v.y;
  } else {
    words[0] = *(__global const uint *)from;
  }
}

LQ_SITE void lq_words_store(const unsigned *words, int count, __global char *to, int streaming) {
  if (count == 4)
    *(__global uint4 *)to = (uint4)(words[0], words[1], words[2], words[3]);
  else if (count == 2)
    *(__global uint2 *)to = (uint2)(words[0], words[1]);
  else
    *(__global uint *)to = words[0];
}

LQ_SITE void lq_doubles_load(double *pair, __global const char *from, int streaming) {
  const double2 v = *(__global const double2 *)from;
  pair[0] = v.x, pair[1] = v.y;
}

LQ_SITE void lq_doubles_store(double first, double second, __global char *to, int streaming) {
  *(__global double2 *)to = (double2)(first, second);
}
