/* The three multigrid kernels whose speed matters. Each backend has its own way to walk them. */
#ifndef LQ_SITE_HOST_MULTIGRID_H
#define LQ_SITE_HOST_MULTIGRID_H

#include "site/host/launch.h"

/* The launches are of the families `aggregate` and `coarse`, with a bin for each vector, and an item for each slot of
 * the fine field or the output. The restrictor adds to its result. */
lq_status lq_backend_restrict(lq_device *device, const lq_launch *launch);
lq_status lq_backend_prolong(lq_device *device, const lq_launch *launch);
lq_status lq_backend_coarse_hop(lq_device *device, const lq_launch *launch);

#endif
