/* What an OpenCL backend defines before the prelude, after LQ_BITS: the counterpart of kernels/site/real.h. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define LQ_REAL_DEFINED
#define LQ_GLOBAL __global
#define LQ_CONSTANT __constant
#define LQ_SITE static inline
#define LQ_UNROLL
#define LQ_UNROLL_FIXED
#define LQ_ROLLED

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

/* An item leaves its sums at terms[bin][item]. The constants are data, so that a kernel is compiled only once. */
#define ENTRY(name)                                                                                                    \
  __kernel void name##_entry(__constant lq_call_constants *fixed, lq_call_values values, __constant ulong *numbers,    \
                             __global double *terms) {                                                                 \
    const size_t at = get_global_id(0);                                                                                \
    __global char *address[LQ_MAX_KERNEL_ADDRESSES];                                                                   \
    lq_sum sums[LQ_MAX_KERNEL_SUMS];                                                                                   \
    for (int i = 0; i < LQ_MAX_KERNEL_ADDRESSES; i++) address[i] = (__global char *)numbers[i];                        \
    for (int k = 0; k < fixed->sums; k++) sums[k] = 0;                                                                 \
    name##_item(fixed, &values, address, (int)(at / values.items), (int)(at % values.items), sums);                    \
    for (int k = 0; k < fixed->sums; k++) terms[at * fixed->sums + k] = sums[k];                                       \
  }
