/* Starting and stopping the cuda plugin. */
#include "config.h"
#include "cuda/export.h"

static lq_status make_streams(lq_device *device) {
  CUDA_ENTER(gpu, device);
  CUDA_TRY(gpu, cuStreamCreate, &gpu->stream, CU_STREAM_NON_BLOCKING);
  for (int i = 0; i < 2; i++) {
    CUDA_TRY(gpu, cuStreamCreate, &gpu->copy_stream[i], CU_STREAM_NON_BLOCKING);
    CUDA_TRY(gpu, cuEventCreate, &gpu->timer[i], CU_EVENT_DEFAULT);
  }
  return cuda_pin(gpu, CUDA_BOUNCE_BYTES + CUDA_RING_BYTES, (void **)&gpu->bounce);
}

static lq_status start(cuda_device *gpu) {
  enum { FIRST_WITH_EARLY_LAUNCHES_IN_GRAPHS = 12030 };
  int driver = 0;
  LQ_TRY(cuda_choose(gpu));
  CUDA_TRY(gpu, cuDriverGetVersion, &driver);
  gpu->launches_early = gpu->architecture >= 90 && driver >= FIRST_WITH_EARLY_LAUNCHES_IN_GRAPHS;
  LQ_TRY(cuda_jit_init(gpu));
  LQ_TRY(cuda_hold_context(gpu));
  return make_streams(&gpu->base);
}

static void finish(lq_device *device) {
  CUDA_ENTER(gpu, device);
  if (!cuda_exports_finish(gpu)) gpu->retains_primary = false; /* releasing it could free what a neighbour has open */
  device->core->memory_free(device, &gpu->partial);
  device->core->memory_free(device, &gpu->counters);
  device->core->memory_free(device, &gpu->warp_sums);
  for (int i = 0; i < gpu->outgrown_count; i++) device->core->memory_free(device, &gpu->outgrown[i]);
}

static void destroy_streams(lq_device *device) {
  CUDA_ENTER(gpu, device);
  for (int i = 0; i < 2; i++) {
    if (gpu->copy_stream[i]) gpu->api.cuStreamDestroy(gpu->copy_stream[i]);
    if (gpu->timer[i]) gpu->api.cuEventDestroy(gpu->timer[i]);
  }
  if (gpu->bounce) gpu->api.cuMemFreeHost(gpu->bounce);
  if (gpu->lent) gpu->api.cuMemFreeHost(gpu->lent);
  if (gpu->stream) gpu->api.cuStreamDestroy(gpu->stream);
}

static void close_device(lq_device *device) {
  const cuda_device *gpu = (const cuda_device *)device;
  destroy_streams(device);
  if (gpu->retains_primary) gpu->api.cuDevicePrimaryCtxRelease(gpu->handle);
  g_free(gpu->compiler_key);
}

static lq_status open_device(G_GNUC_UNUSED const lq_host *host, G_GNUC_UNUSED const lq_device_options *options,
                             lq_driver_info *info, lq_device **out) {
  cuda_device *gpu = (cuda_device *)*out;
  const lq_status status = start(gpu);
  if (status != LQ_OK) {
    close_device(&gpu->base);
    return status;
  }
  g_strlcpy(info->name, gpu->name, sizeof info->name);
  info->accelerator = true;
  info->lanes = CUDA_WARP;
  info->chunk_bytes = 16;
  info->compiler = gpu->compiler_key;
  return LQ_OK;
}

static const lq_driver_ops driver_ops = {
  LQ_TABLE_HEAD(lq_driver_ops), .open = open_device,       .close = close_device,       .synchronize = cuda_synchronize,
  .allocate = cuda_allocate,    .release = cuda_free,      .available = cuda_available, .zero = cuda_zero,
  .upload = cuda_upload,        .download = cuda_download, .compile = cuda_compile,     .load = cuda_load,
  .unload = cuda_unload,
};

static const lq_tuned_ops tuned_ops = {
  LQ_TUNED_HEAD(cuda_device),
  .finish = finish,
  .grid_clear = cuda_grid_clear,
  .lend_staging = cuda_lend_staging,
  .cuda_number = cuda_number,
  .wait_for_all = cuda_wait_for_all,
  .run = cuda_run,
  .launch = cuda_launch,
  .hop = cuda_hop,
  .fifth = cuda_fifth,
  .coarse_hop = cuda_coarse_hop,
  .sharing_threads = CUDA_WARP,
  .write_source = cuda_write_source,
  .build = cuda_build,
  .binary_kind = "cubin",
  .channels = &cuda_channel_ops,
  .device = { .record_begin = cuda_record_begin,
              .record_end = cuda_record_end,
              .replay = cuda_replay,
              .recording_destroy = cuda_recording_destroy },
};

static const void *table(const char *name) {
  if (strcmp(name, LQ_TABLE_DRIVER) == 0) return &driver_ops;
  return strcmp(name, LQ_TABLE_TUNED) == 0 ? &tuned_ops : NULL;
}

const lq_plugin *lq_plugin_entry(void) {
  static const lq_plugin plugin = { LQ_TABLE_HEAD(lq_plugin), .name = "cuda", .priority = 100, .table = table };
  return &plugin;
}
