/* Starting and stopping the cuda plugin. */
#include "cuda/gpu.h"

#include <lattiq/plugin.h>

enum { OLDEST_ARCHITECTURE = 70 };

static lq_status choose_gpu(cuda_device *gpu) {
  int count = 0;
  int major = 0;
  int minor = 0;
  int shared = 0;
  LQ_TRY(cuda_open_driver(gpu->base.host, &gpu->api));
  CUDA_TRY(gpu, cuInit, 0);
  CUDA_TRY(gpu, cuDeviceGetCount, &count);
  if (count == 0) return cuda_check(gpu, CUDA_ERROR_NO_DEVICE, "cuDeviceGetCount");
  CUDA_TRY(gpu, cuDeviceGet, &gpu->handle, gpu->base.options.node_rank % count);
  CUDA_TRY(gpu, cuDeviceGetName, gpu->name, sizeof gpu->name - 1, gpu->handle);
  CUDA_TRY(gpu, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu->handle);
  CUDA_TRY(gpu, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu->handle);
  CUDA_TRY(gpu, cuDeviceGetAttribute, &shared, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, gpu->handle);
  gpu->architecture = 10 * major + minor;
  gpu->shared_bytes = (size_t)shared;
  if (gpu->architecture >= OLDEST_ARCHITECTURE) return LQ_OK;
  return gpu->base.host->fail(LQ_ERR_DEVICE, "the %s is sm_%d, and lattiq needs sm_%d or newer; choose the cpu backend",
                              gpu->name, gpu->architecture, OLDEST_ARCHITECTURE);
}

static lq_status choose_architecture(cuda_device *gpu, const char *name) {
  char *end = NULL;
  const guint64 number = g_str_has_prefix(name, "sm_") ? g_ascii_strtoull(name + 3, &end, 10) : 0;
  if (number < OLDEST_ARCHITECTURE || number > 999 || *end)
    return gpu->base.host->fail(LQ_ERR_ARGUMENT, "the architecture is '%s'; give sm_%d or newer, such as sm_90", name,
                                OLDEST_ARCHITECTURE);
  gpu->architecture = (int)number;
  gpu->shared_bytes = (size_t)(number == 90 || number / 10 == 10 ? 227
                               : number == 80 || number == 87    ? 163
                               : number == 75                    ? 64
                               : number < 80                     ? 96
                                                                 : 99)
                      << 10;
  g_snprintf(gpu->name, sizeof gpu->name, "no device, compiling for %s", name);
  return LQ_OK;
}

static lq_status start(cuda_device *gpu) {
  const char *target = gpu->base.options.compile_for;
  gpu->rehearsal = target != NULL;
  LQ_TRY(target ? choose_architecture(gpu, target) : choose_gpu(gpu));
  LQ_TRY(cuda_jit_init(gpu));
  CUDA_TRY(gpu, cuDevicePrimaryCtxRetain, &gpu->context, gpu->handle);
  CUDA_TRY(gpu, cuCtxSetCurrent, gpu->context);
  CUDA_TRY(gpu, cuStreamCreate, &gpu->stream, CU_STREAM_NON_BLOCKING);
  for (int i = 0; i < 2; i++) {
    CUDA_TRY(gpu, cuStreamCreate, &gpu->copy_stream[i], CU_STREAM_NON_BLOCKING);
    CUDA_TRY(gpu, cuEventCreate, &gpu->timer[i], CU_EVENT_DEFAULT);
  }
  return cuda_pin(gpu, CUDA_BOUNCE_BYTES, &gpu->bounce);
}

static void close_device(lq_device *device) {
  cuda_device *gpu = cuda_enter(device);
  if (gpu->stream) gpu->api.cuStreamSynchronize(gpu->stream);
  cuda_jit_clear(gpu);
  lq_memory_free(device, &gpu->partial);
  lq_memory_free(device, &gpu->counters);
  lq_memory_free(device, &gpu->warp_sums);
  for (int i = 0; i < gpu->outgrown_count; i++) lq_memory_free(device, &gpu->outgrown[i]);
  lq_device_clear(device);
  for (int i = 0; i < 2; i++) {
    if (gpu->copy_stream[i]) gpu->api.cuStreamDestroy(gpu->copy_stream[i]);
    if (gpu->timer[i]) gpu->api.cuEventDestroy(gpu->timer[i]);
  }
  if (gpu->bounce) gpu->api.cuMemFreeHost(gpu->bounce);
  if (gpu->stream) gpu->api.cuStreamDestroy(gpu->stream);
  if (gpu->context) gpu->api.cuDevicePrimaryCtxRelease(gpu->handle);
  g_free(gpu);
}

static lq_status open_device(const lq_host *host, const lq_device_options *options, lq_device_info *info,
                             lq_device **out) {
  cuda_device *gpu = host->allocate(1, sizeof *gpu);
  if (!gpu) return LQ_ERR_MEMORY;
  lq_device_init(&gpu->base, host, options);
  gpu->base.lanes = gpu->base.lanes64 = gpu->base.site_lanes = CUDA_WARP;
  gpu->base.chunk_bytes = 16;
  const lq_status status = start(gpu);
  if (status != LQ_OK) {
    close_device(&gpu->base);
    return status;
  }
  g_strlcpy(info->name, gpu->name, sizeof info->name);
  info->capabilities = LQ_SITE_CAPABILITIES;
  info->fastest_precision = 16;
  info->accelerator = true;
  info->rehearsal = gpu->rehearsal;
  *out = &gpu->base;
  return LQ_OK;
}

static const lq_device_ops device_ops = {
  LQ_TABLE_HEAD(lq_device_ops),          .open = open_device,        .close = close_device,
  .synchronize = lq_backend_synchronize, .memory = lq_memory_report, .record_begin = cuda_record_begin,
  .record_end = cuda_record_end,         .replay = cuda_replay,      .recording_destroy = cuda_recording_destroy,
  .measure_limits = cuda_measure_limits,
};

const lq_plugin *lq_plugin_entry(void) {
  static const lq_plugin plugin = {
    LQ_TABLE_HEAD(lq_plugin),
    .name = "cuda",
    .priority = 100,
    .device = &device_ops,
    .field = &lq_site_field_ops,
    .stencil = &lq_site_stencil_ops,
    .table = lq_site_table,
  };
  return &plugin;
}
