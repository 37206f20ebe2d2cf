/* Running the library's portable kernels. */
#ifndef LQ_CORE_LAUNCH_H
#define LQ_CORE_LAUNCH_H

#include "core/array.h"

#include <lattiq/kernel_run.h>

/* As LQ_RUN, but the ranks need not meet unless the kernel has sums: a backend's failure is left to lq_defer(). Links
 * that it writes get a new version, and the caller ends its work on them with lq_gauge_settle(). */
#define LQ_ENQUEUE(name, ...) LQ_RUN_WITH(lq_kernel_enqueue, name, __VA_ARGS__)
lq_status lq_kernel_enqueue(const lq_kernel *kernel, const lq_argument *arguments, size_t count, const lq_range *range);

/* Local to the rank, for a kernel whose fields are all arrays of one backend. Its sums are dropped. */
#define LQ_LAUNCH(name, ...) LQ_RUN_WITH(lq_kernel_launch, name, __VA_ARGS__)
lq_status lq_kernel_launch(const lq_kernel *kernel, const lq_argument *arguments, size_t count, const lq_range *range);

static inline bool lq_argument_is_field(const lq_argument *argument) { return argument->role <= LQ_ROLE_UPDATES; }

/* A launch whose fields are resolved to arrays. */
typedef struct lq_bound_launch {
  const lq_kernel *kernel;
  const lq_argument *arguments;
  size_t count;
  lq_range range; /* with a count of at least 1 */
  int fields;
  const lq_array *part[LQ_MAX_KERNEL_FIELDS][2]; /* by parity; NULL where a field has none */
} lq_bound_launch;

/* The doubles that each item of the kernel adds to: all of them, and how many of the first are maxima. */
void lq_launch_count_sums(const lq_bound_launch *launch, int *sums, int *maxima);

/* Local to the rank. Unless the kernel has no sums, *sums gets [local slice][index][sum], which the caller frees. */
lq_status lq_launch_bound(const lq_bound_launch *launch, double **sums);

/* Make @p array a launch's next field. It may be NULL. */
void lq_launch_add_array(lq_bound_launch *launch, const lq_array *array);

#endif
