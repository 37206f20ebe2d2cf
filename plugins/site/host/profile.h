/* Each kernel's time, flops and bytes, for the verbose log. */
#ifndef LQ_SITE_PROFILE_H
#define LQ_SITE_PROFILE_H

#include "site/host/launch.h"

lq_status lq_profile_add(lq_device *device, const lq_launch *launch, double seconds);

/* Log the totals, the longest first, and forget them. */
void lq_profile_finish(lq_device *device);

#endif
