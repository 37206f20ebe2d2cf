#include "core/driver/launch.h"

#include "core/driver/memory.h"
#include "core/driver/profile.h"
#include "core/driver/threads.h"
#include "core/driver/tuned.h"
#include "kernels/solver/site.h"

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

lq_status lq_launch_plain(lq_device *device, const lq_launch *launch) {
  return (device->tuned->launch ? device->tuned->launch : lq_threads_launch)(device, launch);
}

lq_status lq_launch_run(lq_device *device, const lq_launch *launch) {
  return lq_launch_through(device, launch, lq_launch_plain);
}

lq_status lq_launch_sum(lq_device *device, lq_launch *launch, int count, double *out) {
  const size_t bytes = sizeof(double) * (size_t)count * (size_t)launch->args.bins;
  LQ_TRY(lq_memory_reserve(device, &device->results, bytes));
  launch->fixed.sums = count;
  launch->args.result = (double *)device->results.data;
  LQ_TRY(lq_launch_run(device, launch));
  return lq_device_download(device, out, device->results.data, bytes);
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
  device->channels->pack_begin(device, channel);
  channel->ghost = pack->ghost;
  launch->args.bins = pack->in.slices;
  launch->args.items = 0;
  for (int face = 0; face < 8; face++) {
    launch->args.items += lq_face_slots(lq_call_of(launch), face / 2);
    launch->args.pack.faces[face] = channel->send[face];
  }
  launch->bytes = slot_bytes * launch->args.items * launch->args.bins;
  LQ_TRY(lq_launch_through(device, launch, run));
  return device->channels->pack_end(device, channel);
}
