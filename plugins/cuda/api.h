/* The CUDA driver and NVRTC, opened at run time so that the plugin loads, and can say what is missing, anywhere. */
#ifndef LQ_CUDA_API_H
#define LQ_CUDA_API_H

#include "core/driver/device.h"

#include <cuda.h>
#include <nvrtc.h>

/* clang-format off */
#if CUDA_VERSION >= 12000
#define CUDA_12_FUNCTIONS(X) X(cuLaunchKernelEx)
#else
#define CUDA_12_FUNCTIONS(X)
#endif

#define CUDA_DRIVER_FUNCTIONS(X) \
  CUDA_12_FUNCTIONS(X) X(cuDriverGetVersion) \
  X(cuInit) X(cuGetErrorString) X(cuDeviceGet) X(cuDeviceGetCount) X(cuDeviceGetName) X(cuDeviceGetAttribute) \
  X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuDevicePrimaryCtxGetState) \
  X(cuCtxGetCurrent) X(cuCtxGetDevice) X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuCtxSynchronize) \
  X(cuMemAlloc) X(cuMemFree) X(cuMemGetInfo) X(cuMemHostAlloc) X(cuMemFreeHost) \
  X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuMemsetD8Async) \
  X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamWaitEvent) \
  X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize) X(cuEventElapsedTime) \
  X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuFuncSetAttribute) X(cuLaunchKernel) \
  X(cuStreamBeginCapture) X(cuStreamEndCapture) X(cuGraphInstantiateWithFlags) X(cuGraphLaunch) \
  X(cuGraphDestroy) X(cuGraphExecDestroy) X(cuIpcGetMemHandle) X(cuIpcOpenMemHandle) X(cuIpcCloseMemHandle)

#define CUDA_NVRTC_FUNCTIONS(X) \
  X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) \
  X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) \
  X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs)
/* clang-format on */

typedef struct cuda_api {
#define X(name) __typeof__(name) *(name);
  CUDA_DRIVER_FUNCTIONS(X)
  CUDA_NVRTC_FUNCTIONS(X)
#undef X
} cuda_api;

lq_status cuda_open_driver(const lq_host *host, cuda_api *api);
lq_status cuda_open_nvrtc(const lq_host *host, cuda_api *api);

#endif
