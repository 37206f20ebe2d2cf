/* Calling the driver. */
#include "cuda/gpu.h"

cuda_device *cuda_enter(lq_device *device) {
  cuda_device *gpu = (cuda_device *)device;
  if (gpu->context) gpu->api.cuCtxSetCurrent(gpu->context); /* a failure shows in the next call */
  return gpu;
}

lq_status cuda_check(const cuda_device *gpu, CUresult result, const char *call) {
  if (result == CUDA_SUCCESS) return LQ_OK;
  const char *text = NULL;
  gpu->api.cuGetErrorString(result, &text);
  const char *cure = result == CUDA_ERROR_NO_DEVICE       ? "; choose the cpu backend"
                     : result == CUDA_ERROR_OUT_OF_MEMORY ? "; free some GPU memory"
                     : result == CUDA_ERROR_NOT_INITIALIZED
                       ? "; a process that was forked after the GPU's first use cannot use it, so fork earlier"
                       : "";
  return gpu->base.host->fail(result == CUDA_ERROR_OUT_OF_MEMORY ? LQ_ERR_MEMORY : LQ_ERR_DEVICE,
                              "the GPU failed in %s: %s (CUDA error %d)%s", call, text ? text : "unknown error", result,
                              cure);
}
