/* Each kernel's time, flops and bytes, for the verbose log. */
#ifndef LQ_CORE_DRIVER_PROFILE_H
#define LQ_CORE_DRIVER_PROFILE_H

#include "core/driver/launch.h"

typedef struct lq_timing {
  const char *name;
  int bits;
  double flops, bytes;
  double start;
} lq_timing;

/* These enclose a launch, and do nothing unless the device profiles. */
lq_status lq_timing_start(lq_device *device, lq_timing *timing);
lq_status lq_timing_end(lq_device *device, const lq_timing *timing);

/* Log the totals, the longest first, and forget them. */
void lq_profile_finish(lq_device *device);

#endif
