/* A device's ceilings, for the benchmark. */
#include "core/driver/launch.h"
#include "core/driver/memory.h"
#include "core/driver/tables.h"

/* On an accelerator. A processor gets a share of the items. */
enum { ITEMS = 1 << 24, SPIN_ITEMS = 1 << 20, TURNS = 2048 };
enum { PROCESSOR_SHARE = 16, PROCESSOR_SPIN_SHARE = 512, SAMPLES = 4, ACCELERATOR_LAUNCHES = 16 };

static lq_status least_time(lq_device *device, const lq_launch *launch, double *seconds) {
  const int launches = device->info.accelerator ? ACCELERATOR_LAUNCHES : 1;
  *seconds = G_MAXDOUBLE;
  for (int sample = 0; sample < SAMPLES; sample++) {
    const double start = lq_seconds();
    for (int i = 0; i < launches; i++) LQ_TRY(lq_launch_plain(device, launch));
    LQ_TRY(lq_device_synchronize(device));
    *seconds = MIN(*seconds, (lq_seconds() - start) / launches);
  }
  return LQ_OK;
}

static lq_status measure(lq_device *device, const lq_memory *memory, int items, double *bandwidth, double *flops) {
  static const lq_tuned_kernel read_eight = { "read_eight", "ceiling", "kernels/solver/ceiling.h", NULL };
  static const lq_tuned_kernel spin = { "spin", "ceiling", "kernels/solver/ceiling.h", NULL };
  lq_launch launch;
  double seconds = 0;
  LQ_TRY(lq_device_zero(device, memory->data, memory->bytes));
  lq_launch_init(&launch, &read_eight, NULL, 1, items);
  launch.bits = 64;
  launch.args.ceiling.data = (double *)memory->data;
  LQ_TRY(least_time(device, &launch, &seconds));
  *bandwidth = (double)memory->bytes / seconds;

  launch.kernel = &spin;
  launch.bits = 32;
  launch.args.items = SPIN_ITEMS / (device->info.accelerator ? 1 : PROCESSOR_SPIN_SHARE);
  launch.args.ceiling.turns = TURNS;
  launch.args.ceiling.factor = 0.5;
  LQ_TRY(least_time(device, &launch, &seconds));
  *flops = 2.0 * CEILING_CHAINS * TURNS * launch.args.items / seconds;
  return LQ_OK;
}

lq_status lq_driver_measure_limits(lq_device *device, double *bandwidth, double *flops) {
  const size_t item_bytes = (CEILING_READS + 1) * sizeof(double[2]);
  const lq_exactness exactness = device->exactness;
  int items = ITEMS / (device->info.accelerator ? 1 : PROCESSOR_SHARE);
  while (items > SPIN_ITEMS && (size_t)items * item_bytes > device->driver->available(device->own) / 8) items /= 2;
  lq_memory memory;
  LQ_TRY(lq_memory_new(device, (size_t)items * item_bytes, &memory));
  device->exactness = LQ_EXACT_ALWAYS;
  const lq_status status = measure(device, &memory, items, bandwidth, flops);
  device->exactness = exactness;
  lq_memory_free(device, &memory);
  return status;
}
