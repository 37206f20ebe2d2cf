/* Running a kernel through a driver's `launch`, with a thread for each item, and adding up its sums. */
#ifndef LQ_CORE_DRIVER_THREADS_H
#define LQ_CORE_DRIVER_THREADS_H

#include "core/driver/launch.h"

lq_status lq_threads_launch(lq_device *device, const lq_launch *launch);

/* The kernel table's `run`. */
lq_status lq_threads_run(lq_device *device, const lq_kernel_call *call, double *sums);

#endif
