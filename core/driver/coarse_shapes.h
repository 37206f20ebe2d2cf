/* The three multigrid kernels whose speed matters, where a thread has one site. lq_tuned_ops describes the launches. */
#ifndef LQ_CORE_DRIVER_COARSE_SHAPES_H
#define LQ_CORE_DRIVER_COARSE_SHAPES_H

#include "core/driver/launch.h"

lq_status lq_restrict_by_site(lq_device *device, const lq_launch *launch);
lq_status lq_prolong_by_site(lq_device *device, const lq_launch *launch);
lq_status lq_coarse_hop_by_site(lq_device *device, const lq_launch *launch);

#endif
