/* The kernels behind the field, stencil, halo and multigrid tables, which each backend may walk in its own way. All
 * others are portable: see <lattiq/kernel.h>. One of these is a function of one item (usually a slot) of one bin:
 *
 *   LQ_TUNED_KERNEL(example, family) { ... c.fixed->family, c.args->family, bin, item ... sums[0] += ...; }
 *
 * Items are independent, and each bin has its own sums. Host code includes the same header, which then also defines the
 * lq_tuned_kernel `example_kernel` for lq_launch_run(). Index small arrays with constants, in loops under LQ_UNROLL, so
 * that they stay in a GPU's registers. */
#ifndef LQ_SOLVER_KERNEL_H
#define LQ_SOLVER_KERNEL_H

#include "kernels/site/record.h"
#include "kernels/solver/call.h"

#define LQ_TUNED_KERNEL_PARAMETERS                                                                                     \
  lq_call c, int bin __attribute__((unused)), int item __attribute__((unused)), lq_sum *sums __attribute__((unused))

#ifdef LQ_REAL_DEFINED
#define LQ_TUNED_KERNEL(name, family) LQ_SITE void name(LQ_TUNED_KERNEL_PARAMETERS)
#else
#include "kernels/solver/descriptor.h"

#define LQ_TUNED_KERNEL(function, its_family)                                                                          \
  static inline void function(LQ_TUNED_KERNEL_PARAMETERS);                                                             \
  static void function##_loop(lq_call c, int bin, int first, int end, double *sums) {                                  \
    for (int item = first; item < end; item++) function(c, bin, item, sums);                                           \
  }                                                                                                                    \
  static const lq_tuned_kernel function##_kernel                                                                       \
    __attribute__((unused)) = { .name = #function, .family = #its_family, .file = __FILE__, .loop = function##_loop }; \
  static inline void function(LQ_TUNED_KERNEL_PARAMETERS)
#endif

LQ_SITE void lq_deliver(const lq_varying *args, int sum_count, int bin, int k, double total) {
  const long at =
    args->target[0] ? 2 * ((long)args->target[k / 2] * args->bins + bin) + k % 2 : (long)bin * sum_count + k;
  args->result[at] = args->accumulate ? args->result[at] + total : total;
}

/* For a launch whose sums are maxima. NaN counts as a number near the largest double. */
LQ_SITE void lq_keep_largest(double *largest, double value) {
  const double huge = 1.7e308;
  if (!(value <= *largest)) *largest = value <= huge ? value : huge;
}

/* Read or write the n complex numbers of one slice at a slot of a field, which is named with its family, as in hop.in.
 * n is the format's `pairs`, as a constant if possible. */
#define LQ_LOAD(v, n, c, field, slot, slice) lq_record_load(v, n, &(c).fixed->field, (c).args->field.data, slot, slice)
#define LQ_STORE(v, n, c, field, slot, slice)                                                                          \
  lq_record_store(v, n, &(c).fixed->field, (c).args->field.data, slot, slice)

#endif
