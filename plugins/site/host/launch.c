#include "site/host/launch.h"

#include "site/host/profile.h"

int lq_divisor_up_to(int number, long limit) {
  int divisor = (int)CLAMP(limit, 1, number);
  while (number % divisor != 0) divisor--;
  return divisor;
}

void lq_launch_init(lq_launch *launch, const lq_tuned_kernel *kernel, const lq_buffer *model, int bins, int items) {
  memset(launch, 0, sizeof *launch);
  launch->kernel = kernel;
  launch->bits = 32;
  launch->args.bins = bins;
  launch->args.items = items;
  if (!model) return;
  const lq_geometry *geometry = &model->desc.geometry;
  launch->grid = model->grid;
  launch->args.slot_of_site = model->grid->slot_of_site;
  launch->args.site_of_slot = model->grid->site_of_slot;
  for (int mu = 0; mu < 4; mu++) {
    launch->fixed.local[mu] = geometry->local[mu];
    launch->fixed.split[mu] = geometry->split[mu];
    launch->args.global[mu] = geometry->global[mu];
    launch->args.origin[mu] = geometry->origin[mu];
  }
}

void lq_launch_bind(lq_launch *launch, int index, const lq_buffer *buffer) {
  if (!buffer) return;
  launch->fixed.field[index] = buffer->format;
  launch->args.field[index] = buffer->memory.data;
  launch->args.parity[index] = lq_local_parity(&buffer->desc.geometry, buffer->desc.sites);
  launch->bits = MAX(launch->bits, buffer->desc.precision);
  launch->bytes += (double)buffer->memory.bytes;
}

lq_status lq_launch_through(lq_device *device, const lq_launch *launch,
                            lq_status (*run)(lq_device *, const lq_launch *)) {
  const int stored = launch->fixed.field[0].precision;
  lq_timing timing = { launch->kernel->name, stored ? stored : launch->bits, launch->flops, launch->bytes, 0 };
  LQ_TRY(lq_timing_start(device, &timing));
  LQ_TRY(run(device, launch));
  return lq_timing_end(device, &timing);
}

lq_status lq_launch_run(lq_device *device, const lq_launch *launch) {
  return lq_launch_through(device, launch, lq_backend_launch);
}

lq_status lq_launch_sum(lq_device *device, lq_launch *launch, int count, double *out) {
  const size_t bytes = sizeof(double) * (size_t)count * (size_t)launch->args.bins;
  LQ_TRY(lq_memory_reserve(device, &device->results, bytes));
  launch->fixed.sums = count;
  launch->args.result = (double *)device->results.data;
  LQ_TRY(lq_launch_run(device, launch));
  return lq_backend_download(device, out, device->results.data, bytes);
}
