/* The GPU's ceilings, for the benchmark. */
#include "cuda/gpu.h"

enum { ITEMS = 1 << 24, SPIN_ITEMS = 1 << 20, TURNS = 2048 };

static lq_status run_launch(cuda_device *gpu, void *launch, G_GNUC_UNUSED int candidate) {
  return lq_backend_launch(&gpu->base, launch);
}

static lq_status measure(cuda_device *gpu, const lq_memory *memory, double *bandwidth, double *flops) {
  static const lq_tuned_kernel read_eight = { .name = "read_eight", .file = "cuda/kernel/small.cuh" };
  static const lq_tuned_kernel spin = { .name = "spin", .file = "cuda/kernel/small.cuh" };
  lq_launch launch;
  double seconds = 0;
  LQ_TRY(lq_backend_zero(&gpu->base, memory->data, memory->bytes));
  lq_launch_init(&launch, &read_eight, NULL, 1, ITEMS);
  launch.args.ceiling.data = memory->data;
  LQ_TRY(cuda_time(gpu, run_launch, &launch, 0, &seconds));
  *bandwidth = (double)memory->bytes / seconds;

  launch.kernel = &spin;
  launch.args.items = SPIN_ITEMS;
  launch.args.ceiling.turns = TURNS;
  launch.args.ceiling.factor = 0.5;
  LQ_TRY(cuda_time(gpu, run_launch, &launch, 0, &seconds));
  *flops = 2.0 * CEILING_CHAINS * TURNS * SPIN_ITEMS / seconds;
  return LQ_OK;
}

lq_status cuda_measure_limits(lq_device *device, double *bandwidth, double *flops) {
  lq_memory memory;
  LQ_TRY(lq_memory_new(device, (CEILING_READS + 1) * sizeof(double[2]) * ITEMS, &memory));
  const lq_status status = measure(cuda_enter(device), &memory, bandwidth, flops);
  lq_memory_free(device, &memory);
  return status;
}
