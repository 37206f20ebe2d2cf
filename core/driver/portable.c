/* The kernel table. */
#include "core/driver/memory.h"
#include "core/driver/profile.h"
#include "core/driver/tables.h"
#include "core/driver/threads.h"
#include "core/driver/tuned.h"

static void give_traits(lq_device *device, lq_memory_traits *out) {
  out->lanes = device->site_lanes;
  out->chunk_bytes = device->info.chunk_bytes;
  out->on_host = device->on_host;
}

static void locate(G_GNUC_UNUSED lq_device *device, const lq_buffer *buffer, lq_placement *out) {
  lq_buffer_place(buffer, out);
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
  LQ_TRY((device->tuned->run ? device->tuned->run : lq_threads_run)(device, call, sums));
  return lq_timing_end(device, &timing);
}

static void open_faces(lq_device *device, lq_channel *channel, void *send[8], void *receive[8]) {
  device->channels->pack_begin(device, channel);
  memcpy((void *)send, (const void *)channel->send, sizeof channel->send);
  memcpy((void *)receive, (const void *)channel->receive, sizeof channel->receive);
}

static lq_status close_faces(lq_device *device, lq_channel *channel) {
  return device->channels->pack_end(device, channel);
}

void *lq_driver_lend_staging(lq_device *device, size_t bytes) {
  return device->tuned->lend_staging ? device->tuned->lend_staging(device, bytes) : NULL;
}

int lq_driver_cuda_number(const lq_device *device) {
  return device->tuned->cuda_number ? device->tuned->cuda_number(device) : -1;
}

lq_status lq_driver_wait_for_others(lq_device *device) {
  return device->tuned->wait_for_all ? device->tuned->wait_for_all(device) : LQ_OK;
}

const lq_kernel_ops lq_driver_kernel_ops = {
  LQ_TABLE_HEAD(lq_kernel_ops),
  .traits = give_traits,
  .locate = locate,
  .allocate = allocate,
  .release = release,
  .upload = lq_device_upload,
  .download = lq_device_download,
  .run = run,
  .open_faces = open_faces,
  .close_faces = close_faces,
};
