/* Running the library's portable kernels on whole fields, with their borders fetched and their sums combined. */
#ifndef LQ_CORE_RUN_H
#define LQ_CORE_RUN_H

#include "core/field/launch.h"

/* As LQ_RUN, but the ranks need not meet unless the kernel has sums: a backend's failure is left to lq_defer(). Links
 * that it writes get a new version, and the caller ends its work on them with lq_gauge_settle(). */
#define LQ_ENQUEUE(name, ...) LQ_RUN_WITH(lq_kernel_enqueue, name, __VA_ARGS__)
lq_status lq_kernel_enqueue(const lq_kernel *kernel, const lq_argument *arguments, size_t count, const lq_range *range);

#endif
