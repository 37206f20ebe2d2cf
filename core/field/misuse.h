/* Checking what an application gives to a kernel. */
#ifndef LQ_CORE_MISUSE_H
#define LQ_CORE_MISUSE_H

#include "core/field/launch.h"

/* Local to the rank, and changes nothing. The fields have this @p geometry, and have confined the range already. */
lq_status lq_launch_refuse_misuse(const lq_bound_launch *launch, const lq_geometry *geometry);

#endif
