/* Choosing the GPU, and a context on it. */
#include "cuda/gpu.h"

enum { OLDEST_ARCHITECTURE = 70 };

/* The caller's own context serves where it is on that GPU, so that its arrays are ours too. */
static lq_status find_gpu(cuda_device *gpu, int count) {
  const lq_device_options *options = &gpu->base.options;
  CUcontext callers = NULL;
  CUdevice its_gpu = 0;
  CUDA_TRY(gpu, cuCtxGetCurrent, &callers);
  if (callers && gpu->api.cuCtxGetDevice(&its_gpu) != CUDA_SUCCESS) callers = NULL; /* it has been destroyed */
  if (options->device_given && options->device >= count)
    return gpu->base.host->fail(LQ_ERR_ARGUMENT, "there is no GPU %d, as CUDA shows %d; give 0 to %d", options->device,
                                count, count - 1);
  gpu->handle = its_gpu;
  if (options->device_given || !callers)
    CUDA_TRY(gpu, cuDeviceGet, &gpu->handle, options->device_given ? options->device : options->node_rank % count);
  if (callers && gpu->handle == its_gpu) gpu->context = callers;
  return LQ_OK;
}

static lq_status choose_gpu(cuda_device *gpu) {
  int count = 0;
  int major = 0;
  int minor = 0;
  int shared = 0;
  LQ_TRY(cuda_open_driver(gpu->base.host, &gpu->api));
  CUDA_TRY(gpu, cuInit, 0);
  CUDA_TRY(gpu, cuDeviceGetCount, &count);
  if (count == 0) return cuda_check(gpu, CUDA_ERROR_NO_DEVICE, "cuDeviceGetCount");
  LQ_TRY(find_gpu(gpu, count));
  CUDA_TRY(gpu, cuDeviceGetName, gpu->name, sizeof gpu->name - 1, gpu->handle);
  CUDA_TRY(gpu, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu->handle);
  CUDA_TRY(gpu, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu->handle);
  CUDA_TRY(gpu, cuDeviceGetAttribute, &shared, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, gpu->handle);
  gpu->architecture = 10 * major + minor;
  gpu->shared_bytes = (size_t)shared;
  if (gpu->architecture >= OLDEST_ARCHITECTURE) return LQ_OK;
  return gpu->base.host->fail(LQ_ERR_DEVICE, "the %s is sm_%d, and lattiq needs sm_%d or newer; choose another backend",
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

lq_status cuda_choose(cuda_device *gpu) {
  const char *target = gpu->base.options.compile_for;
  gpu->base.rehearsal = target != NULL;
  return target ? choose_architecture(gpu, target) : choose_gpu(gpu);
}

int cuda_number(const lq_device *device) {
  const cuda_device *gpu = (const cuda_device *)device;
  CUdevice handle = 0;
  for (int number = 0; !device->rehearsal && gpu->api.cuDeviceGet(&handle, number) == CUDA_SUCCESS; number++)
    if (handle == gpu->handle) return number;
  return -1;
}

/* Retaining the primary context would start it, which a caller with another context has no use for. */
lq_status cuda_hold_context(cuda_device *gpu) {
  CUcontext primary = NULL;
  unsigned flags = 0;
  int active = 1;
  if (gpu->context) CUDA_TRY(gpu, cuDevicePrimaryCtxGetState, gpu->handle, &flags, &active);
  if (!active || gpu->base.rehearsal) return LQ_OK;
  CUDA_TRY(gpu, cuDevicePrimaryCtxRetain, &primary, gpu->handle);
  gpu->retains_primary = true;
  if (!gpu->context) gpu->context = primary;
  return LQ_OK;
}
