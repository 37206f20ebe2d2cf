/* Launching a portable kernel on this rank's arrays. core/gauge/run.h builds on it. */
#ifndef LQ_CORE_LAUNCH_H
#define LQ_CORE_LAUNCH_H

#include "core/field/array.h"

#include <lattiq/kernel_run.h>

/* The text of kernels/site/, which the build embeds. */
extern const char lq_kernel_prelude[];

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
  bool keeps_outputs; /* the kernel may write only part of an OUTPUT, so a device needs the rest */
} lq_bound_launch;

/* The doubles that each item of the kernel adds to: all of them, and how many of the first are maxima. */
void lq_launch_count_sums(const lq_bound_launch *launch, int *sums, int *maxima);

/* Refuse more numbers or arrays than an lq_kernel_call holds, as lq_launch_bound() would, but before any work. */
lq_status lq_launch_check_room(const lq_bound_launch *launch);

/* Local to the rank. Unless the kernel has no sums, *sums gets [local slice][index][sum], which the caller frees. */
lq_status lq_launch_bound(const lq_bound_launch *launch, double **sums);

/* Make @p array a launch's next field. It may be NULL. */
void lq_launch_add_array(lq_bound_launch *launch, const lq_array *array);

#endif
