/* Calling the driver. */
#include "cuda/gpu.h"

/* A failure shows in the next call. */
cuda_visit cuda_enter(const cuda_device *gpu) {
  cuda_visit visit = { NULL };
  CUcontext callers = NULL;
  if (!gpu->context || gpu->api.cuCtxGetCurrent(&callers) != CUDA_SUCCESS || callers == gpu->context) return visit;
  if (gpu->api.cuCtxPushCurrent(gpu->context) == CUDA_SUCCESS) visit.gpu = gpu;
  return visit;
}

void cuda_leave(cuda_visit *visit) {
  CUcontext ours = NULL;
  if (visit->gpu) visit->gpu->api.cuCtxPopCurrent(&ours);
  visit->gpu = NULL;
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
