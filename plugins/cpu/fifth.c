/* The choice of the fifth dimension's kernel. */
#include "cpu/cpu.h"

/* The two chiralities run opposite ways, so a recurrence cannot write 16 bits, where they share a slice's scale. */
lq_status cpu_fifth(lq_device *device, const lq_launch *launch) {
  static const lq_tuned_kernel kernel = { .name = "fifth_recurrence" };
  const lq_fixed_fifth *shape = &launch->fixed.fifth;
  const int bits = launch->bits;
  if (!launch->args.fifth.recurrence || shape->out.precision != bits || shape->in.precision != bits ||
      (shape->x.pairs && shape->x.precision != bits))
    return cpu_launch(device, launch);
  lq_launch own = *launch;
  own.kernel = &kernel;
  return cpu_run_lanes((cpu_device *)device, &own, NULL, shape->out.slots / shape->out.lanes,
                       MAX(1, CPU_LANE_GRAIN / shape->out.slices));
}
