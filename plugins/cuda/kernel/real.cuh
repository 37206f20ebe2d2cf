/* Site arithmetic with a site in each thread: the counterpart of kernels/site/real.h. Every module starts with this,
 * after LQ_BITS. Modules are compiled without contraction, so that only lq_fma fuses and every variant rounds alike. */
#ifndef LQ_CUDA_REAL_CUH
#define LQ_CUDA_REAL_CUH

#define LQ_REAL_DEFINED
#define LQ_FAMILIES_APART
#define LQ_SITES_IN_ORDER
#define LQ_SITE static __device__ __forceinline__
#define LQ_INSTRUCTION_FUNCTION LQ_SITE
#define LQ_FROM_LANE(value, distance) __shfl_xor_sync(~0U, value, distance)
#define LQ_UNROLL _Pragma("unroll")
#define LQ_ROLLED _Pragma("unroll 1")
#define LQ_UNROLL_FIXED _Pragma("unroll")

#if LQ_BITS == 64
typedef double lq_real;
LQ_SITE double lq_fma(double a, double b, double c) { return fma(a, b, c); }
LQ_SITE double lq_abs(double a) { return fabs(a); }
LQ_SITE double lq_sign(double a) { return copysign(1.0, a); }
#else
typedef float lq_real;
LQ_SITE float lq_fma(float a, float b, float c) { return fmaf(a, b, c); }
LQ_SITE float lq_abs(float a) { return fabsf(a); }
LQ_SITE float lq_sign(float a) { return copysignf(1.0f, a); }
#endif

typedef lq_real lq_number;
typedef double lq_sum;
typedef int lq_slot;

LQ_SITE lq_real lq_splat(lq_number a) { return a; }

/* The start of every kernel. From sm_90 on it is launched while the one before still runs, which hides the latency of
 * a launch. It waits for that one's results, and then lets the next be launched. */
LQ_SITE void lq_await_earlier() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;" ::: "memory");
#endif
}

extern __shared__ __align__(16) char lq_shared[];

#endif
