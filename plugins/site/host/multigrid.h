/* The three multigrid kernels whose speed matters. Each backend has its own way to walk them. */
#ifndef LQ_SITE_HOST_MULTIGRID_H
#define LQ_SITE_HOST_MULTIGRID_H

#include "site/host/launch.h"

/* The launches are described as in kernel/aggregate.h and kernel/coarse.h, with a bin for each vector, and an item for
 * each slot of field[0]. The restrictor adds to its result. */
lq_status lq_backend_restrict(lq_device *device, const lq_launch *launch);
lq_status lq_backend_prolong(lq_device *device, const lq_launch *launch);
lq_status lq_backend_coarse_hop(lq_device *device, const lq_launch *launch);

#endif
