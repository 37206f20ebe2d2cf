/* Launching an LQ_KERNEL. Its shape is never tuned, because it fixes the order of the sums. */
#include "cuda/gpu.h"

enum { DEFAULT_THREADS = 128, MOST_SUMMING_BLOCKS = 4096, UNREQUESTED_SHARED_BYTES = 32 << 10 };

lq_status cuda_enqueue(cuda_device *gpu, cuda_kernel *kernel, lq_varying *args, size_t blocks, int threads,
                       size_t shared_bytes) {
  if (blocks == 0) return LQ_OK;
  if (blocks > INT32_MAX)
    return gpu->base.host->fail(LQ_ERR_UNSUPPORTED,
                                "a kernel needs %zu blocks of threads; use more ranks or a smaller batch", blocks);
  if (shared_bytes > MAX(kernel->shared_bytes, UNREQUESTED_SHARED_BYTES)) {
    CUDA_TRY(gpu, cuFuncSetAttribute, kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
             (int)shared_bytes);
    kernel->shared_bytes = shared_bytes;
  }
  void *parameters[] = { args };
  const CUresult result = gpu->rehearsal
                            ? CUDA_SUCCESS
                            : gpu->api.cuLaunchKernel(kernel->function, (unsigned)blocks, 1, 1, (unsigned)threads, 1, 1,
                                                      (unsigned)shared_bytes, gpu->stream, parameters, NULL);
  return cuda_check(gpu, result, kernel->name);
}

lq_status lq_backend_launch(lq_device *device, const lq_launch *launch) {
  cuda_device *gpu = cuda_enter(device);
  lq_launch own = *launch;
  lq_varying *args = &own.args;
  if (!own.threads) own.threads = DEFAULT_THREADS;
  own.threads = MAX(own.threads, (own.fixed.sums + 31) / 32 * 32);
  cuda_kernel *kernel = NULL;
  LQ_TRY(cuda_kernel_for(gpu, &own, false, &kernel));

  const size_t bins = (size_t)args->bins;
  size_t parts = ((size_t)args->items + (size_t)own.threads - 1) / (size_t)own.threads;
  if (own.fixed.sums) {
    const size_t turns = MAX(1, (parts * bins + MOST_SUMMING_BLOCKS - 1) / MOST_SUMMING_BLOCKS);
    parts = MAX(1, (parts + turns - 1) / turns);
    LQ_TRY(cuda_reserve(gpu, &gpu->partial, sizeof(double) * parts * bins * (size_t)own.fixed.sums));
    LQ_TRY(cuda_reserve(gpu, &gpu->counters, sizeof(unsigned) * bins));
    args->block_items = (int)turns * own.threads;
    args->backend[0] = gpu->partial.data;
    args->backend[1] = gpu->counters.data;
  }
  return cuda_enqueue(gpu, kernel, args, parts * bins, own.threads, own.shared_bytes);
}
