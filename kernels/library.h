/* What each file of the library's kernels starts with. Host code includes such a file for its arguments. The build also
 * compiles it alone, with its text as lq_kernel_source, once for each LQ_LOOP_ below. */
#ifndef LQ_KERNELS_LIBRARY_H
#define LQ_KERNELS_LIBRARY_H

#ifdef __x86_64__
#define LQ_AVX2_LOOP(name) lq_##name##_avx2
#else
#define LQ_AVX2_LOOP(name) NULL
#endif

#if defined(LQ_LOOP_AVX2)
#define LQ_KERNEL(name) LQ_HOST_LOOP(lq_##name##_avx2, name) LQ_SITE_FUNCTION(name)
#elif defined(LQ_LOOP_GENERIC)
#define LQ_KERNEL(name)                                                                                                \
  void lq_##name##_avx2(const lq_kernel_call *call, int first, int end, double *sums);                                 \
  static LQ_HOST_LOOP(name##_loop, name)                                                                               \
    const lq_kernel lq_kernel_##name = { sizeof(lq_kernel), #name, lq_kernel_source, name##_loop,                      \
                                         LQ_AVX2_LOOP(name) };                                                         \
  LQ_SITE_FUNCTION(name)
#else
#define LQ_KERNEL(name)                                                                                                \
  extern const lq_kernel lq_kernel_##name;                                                                             \
  LQ_SITE_FUNCTION(name)
#endif

#include <lattiq/kernel.h>

/* A third kind of field: one parity of any buffer, or an array that the core has laid out. */
#define LQ_TYPE_array struct lq_array
#define LQ_FORM_array LQ_OF_ARRAY
struct lq_array;

#endif
