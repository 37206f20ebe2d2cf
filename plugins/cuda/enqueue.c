/* Putting a loaded kernel on the stream. */
#include "cuda/gpu.h"

enum { UNREQUESTED_SHARED_BYTES = 32 << 10 };

static CUresult start_kernel(const cuda_device *gpu, const cuda_kernel *kernel, void *args, unsigned blocks,
                             unsigned threads, unsigned shared_bytes) {
  void *parameters[] = { args };
#if CUDA_VERSION >= 12000
  CUlaunchAttribute early = { .id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                              .value.programmaticStreamSerializationAllowed = 1 };
  const CUlaunchConfig config = { blocks, 1, 1, threads, 1, 1, shared_bytes, gpu->stream, &early, 1 };
  if (gpu->launches_early) return gpu->api.cuLaunchKernelEx(&config, kernel->function, parameters, NULL);
#endif
  return gpu->api.cuLaunchKernel(kernel->function, blocks, 1, 1, threads, 1, 1, shared_bytes, gpu->stream, parameters,
                                 NULL);
}

lq_status cuda_let_go(cuda_device *gpu) {
  cuda_held *held = &gpu->held;
  cuda_kernel *kernel = g_steal_pointer(&held->kernel);
  return kernel ? cuda_enqueue(gpu, kernel, &held->args, held->blocks, held->threads, 0) : LQ_OK;
}

lq_status cuda_enqueue(cuda_device *gpu, cuda_kernel *kernel, void *args, size_t blocks, int threads,
                       size_t shared_bytes) {
  LQ_TRY(cuda_let_go(gpu));
  if (blocks == 0) return LQ_OK;
  if (blocks > INT32_MAX)
    return gpu->base.host->fail(LQ_ERR_UNSUPPORTED,
                                "a kernel needs %zu blocks of threads; use more ranks or a smaller batch", blocks);
  if (shared_bytes > MAX(kernel->shared_bytes, UNREQUESTED_SHARED_BYTES)) {
    CUDA_TRY(gpu, cuFuncSetAttribute, kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
             (int)shared_bytes);
    kernel->shared_bytes = shared_bytes;
  }
  if (gpu->base.rehearsal) return LQ_OK;
  return cuda_check(gpu, start_kernel(gpu, kernel, args, (unsigned)blocks, (unsigned)threads, (unsigned)shared_bytes),
                    kernel->name);
}
