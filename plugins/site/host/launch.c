#include "site/host/launch.h"

#include "site/host/profile.h"
#include "site/kernel/site.h"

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
  launch->stored_bits = model->desc.precision;
  launch->fixed.depth = 1;
  launch->args.slot_of_site = model->grid->slot_of_site;
  launch->args.site_of_slot = model->grid->site_of_slot;
  for (int mu = 0; mu < 4; mu++) {
    launch->fixed.local[mu] = geometry->local[mu];
    launch->fixed.split[mu] = geometry->split[mu];
    launch->args.global[mu] = geometry->global[mu];
    launch->args.origin[mu] = geometry->origin[mu];
  }
}

void lq_launch_bind(lq_launch *launch, lq_format *format, lq_bound_field *field, const lq_buffer *buffer) {
  if (!buffer) return;
  *format = buffer->format;
  field->data = buffer->memory.data;
  field->parity = lq_local_parity(&buffer->desc.geometry, buffer->desc.sites);
  launch->bits = MAX(launch->bits, buffer->desc.precision);
  launch->bytes += (double)buffer->memory.bytes;
}

lq_status lq_launch_through(lq_device *device, const lq_launch *launch, lq_launcher run) {
  const int stored = launch->stored_bits;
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

void lq_pack_bytes(const lq_launch *launch, size_t bytes[8]) {
  lq_format format = launch->fixed.pack.ghost;
  for (int face = 0; face < 8; face++) {
    format.slots = lq_face_slots(lq_call_of(launch), face / 2) + format.lanes - 1;
    bytes[face] = lq_format_bytes(&format);
  }
}

lq_status lq_pack_through(lq_device *device, lq_launch *launch, lq_channel *channel, lq_launcher run) {
  const lq_fixed_pack *pack = &launch->fixed.pack;
  const double slot_bytes = (double)pack->in.record / pack->in.lanes + (double)pack->ghost.record / pack->ghost.lanes;
  lq_backend_pack_begin(device, channel);
  launch->args.bins = pack->in.slices;
  launch->args.items = 0;
  for (int face = 0; face < 8; face++) {
    launch->args.items += lq_face_slots(lq_call_of(launch), face / 2);
    launch->args.pack.faces[face] = channel->send[face];
  }
  launch->bytes = slot_bytes * launch->args.items * launch->args.bins;
  LQ_TRY(lq_launch_through(device, launch, run));
  return lq_backend_pack_end(device, channel);
}
