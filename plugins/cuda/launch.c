/* Launching a kernel that has no entry point of its own. Its shape is never tuned, because that fixes the order of the
 * sums. */
#include "cuda/gpu.h"
#include "cuda/kernel/tuned.h"

enum { DEFAULT_THREADS = 128, MOST_SUMMING_BLOCKS = 4096, UNREQUESTED_SHARED_BYTES = 32 << 10 };

lq_status cuda_enqueue(cuda_device *gpu, cuda_kernel *kernel, void *args, size_t blocks, int threads,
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
  const CUresult result = gpu->base.rehearsal
                            ? CUDA_SUCCESS
                            : gpu->api.cuLaunchKernel(kernel->function, (unsigned)blocks, 1, 1, (unsigned)threads, 1, 1,
                                                      (unsigned)shared_bytes, gpu->stream, parameters, NULL);
  return cuda_check(gpu, result, kernel->name);
}

/* Whole warps, and a thread for each sum. */
static int threads_for(int wanted, int sums) { return cuda_whole_warps(MAX(wanted ? wanted : DEFAULT_THREADS, sums)); }

/* @p count gets the number of blocks. */
static lq_status plan_blocks(cuda_device *gpu, size_t bins, size_t items, int sums, int threads, cuda_blocks *blocks,
                             size_t *count) {
  size_t parts = (items + (size_t)threads - 1) / (size_t)threads;
  if (sums) {
    const size_t turns = CLAMP((parts * bins + MOST_SUMMING_BLOCKS - 1) / MOST_SUMMING_BLOCKS, 1, MAX(1, parts));
    parts = MAX(1, (parts + turns - 1) / turns);
    LQ_TRY(cuda_reserve(gpu, &gpu->partial, sizeof(double) * parts * bins * (size_t)sums));
    LQ_TRY(cuda_reserve(gpu, &gpu->counters, sizeof(unsigned) * bins));
    *blocks = (cuda_blocks){ (double *)gpu->partial.data, (unsigned *)gpu->counters.data, (int)turns * threads };
  }
  *count = parts * bins;
  return LQ_OK;
}

lq_status cuda_launch(lq_device *device, const lq_launch *launch) {
  CUDA_ENTER(gpu, device);
  lq_launch own = *launch;
  cuda_tuned_arguments args = { .values = launch->args };
  cuda_kernel *kernel = NULL;
  size_t count = 0;
  own.threads = threads_for(own.threads, own.fixed.sums);
  LQ_TRY(cuda_kernel_for(gpu, &own, false, &kernel));
  LQ_TRY(
    plan_blocks(gpu, (size_t)own.args.bins, (size_t)own.args.items, own.fixed.sums, own.threads, &args.blocks, &count));
  return cuda_enqueue(gpu, kernel, &args, count, own.threads, own.shared_bytes);
}

lq_status cuda_run(lq_device *device, const lq_kernel_call *call, double *sums) {
  CUDA_ENTER(gpu, device);
  const int threads = threads_for(call->threads, call->constants.sums);
  const size_t bins = (size_t)call->values.bins;
  const size_t bytes = sizeof *sums * bins * (size_t)call->constants.sums;
  cuda_portable_arguments args = { .values = call->values };
  cuda_kernel *kernel = NULL;
  size_t count = 0;
  memcpy((void *)args.address, (const void *)call->address, sizeof args.address);
  LQ_TRY(cuda_portable_kernel_for(gpu, call, threads, &kernel));
  LQ_TRY(plan_blocks(gpu, bins, (size_t)call->values.items, call->constants.sums, threads, &args.blocks, &count));
  if (bytes) LQ_TRY(device->core->memory_reserve(device, &device->results, bytes));
  args.sums = (double *)device->results.data;
  LQ_TRY(cuda_enqueue(gpu, kernel, &args, count, threads, 0));
  return bytes ? cuda_download(device, sums, args.sums, bytes) : LQ_OK;
}
