/* The kernel table. */
#include "site/host/profile.h"

static void give_traits(lq_device *device, lq_memory_traits *out) {
  out->lanes = device->site_lanes;
  out->chunk_bytes = device->chunk_bytes;
  out->on_host = device->on_host;
}

static void locate(G_GNUC_UNUSED lq_device *device, const lq_buffer *buffer, lq_placement *out) {
  out->format = buffer->format;
  out->format.ordered = buffer->grid->slot_of_site != NULL;
  out->memory = buffer->memory.data;
  out->order = buffer->grid->slot_of_site;
}

static lq_status allocate(lq_device *device, size_t bytes, void **out) {
  lq_memory memory;
  LQ_TRY(lq_memory_new(device, bytes, &memory));
  *out = memory.data;
  return LQ_OK;
}

static void release(lq_device *device, void *data, size_t bytes) {
  lq_memory_free(device, &(lq_memory){ data, lq_memory_rounded(bytes) });
}

static lq_status run(lq_device *device, const lq_kernel_call *call, double *sums) {
  lq_timing timing = { call->kernel->name, call->constants.format[0].precision, call->flops, call->bytes, 0 };
  LQ_TRY(lq_timing_start(device, &timing));
  LQ_TRY(lq_backend_run(device, call, sums));
  return lq_timing_end(device, &timing);
}

static void open_faces(lq_device *device, lq_channel *channel, void *send[8], void *receive[8]) {
  lq_backend_pack_begin(device, channel);
  memcpy((void *)send, (const void *)channel->send, sizeof channel->send);
  memcpy((void *)receive, (const void *)channel->receive, sizeof channel->receive);
}

const lq_kernel_ops lq_site_kernel_ops = {
  LQ_TABLE_HEAD(lq_kernel_ops),
  .traits = give_traits,
  .locate = locate,
  .allocate = allocate,
  .release = release,
  .upload = lq_backend_upload,
  .download = lq_backend_download,
  .run = run,
  .open_faces = open_faces,
  .close_faces = lq_backend_pack_end,
};
