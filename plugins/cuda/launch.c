/* Launching a kernel that has no entry point of its own. Its shape is never tuned, because that fixes the order of the
 * sums. */
#include "cuda/gpu.h"

enum { DEFAULT_THREADS = 128, MOST_SUMMING_BLOCKS = 4096 };

/* Whether the launch is a program on the scalars of the one that is held, and has become its sequel. */
static bool join_held(cuda_held *held, const lq_launch *launch) {
  const lq_varying_program *program = &launch->args.program;
  cuda_sequel *sequel = &held->args.sequel;
  if (!held->kernel || sequel->steps || strcmp(launch->kernel->family, "program") != 0 ||
      program->scalars != held->args.values.result)
    return false;
  int last = 0;
  for (const lq_instruction *step = program->step; step < program->step + program->steps; step++)
    last = MAX(MAX(last, step->out), MAX(step->a, step->b));
  if (last >= CUDA_SEQUEL_REGISTERS) return false;
  sequel->registers = last + 1;
  sequel->steps = program->steps;
  memcpy(sequel->step, program->step, sizeof sequel->step);
  return true;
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
  if (join_held(&gpu->held, launch)) return LQ_OK;
  lq_launch own = *launch;
  cuda_tuned_arguments args = { .values = launch->args };
  cuda_kernel *kernel = NULL;
  size_t count = 0;
  own.threads = threads_for(own.threads, own.fixed.sums);
  LQ_TRY(cuda_kernel_for(gpu, &own, false, &kernel));
  LQ_TRY(
    plan_blocks(gpu, (size_t)own.args.bins, (size_t)own.args.items, own.fixed.sums, own.threads, &args.blocks, &count));
  if (!gpu->recording || !own.args.target[0] || own.shared_bytes)
    return cuda_enqueue(gpu, kernel, &args, count, own.threads, own.shared_bytes);
  LQ_TRY(cuda_let_go(gpu));
  gpu->held = (cuda_held){ kernel, args, count, own.threads };
  return LQ_OK;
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
