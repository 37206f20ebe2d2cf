/* The shape of the fifth dimension's kernel. */
#include "cuda/gpu.h"
#include "kernels/solver/local.h"

enum { LEAST_STAGED_LS = 8, MOST_WARPS = 16, RESIDENT_WARPS = 16 };

lq_status cuda_fifth(lq_device *device, const lq_launch *launch) {
  static const lq_tuned_kernel kernel = { "fifth_staged", "fifth", "cuda/kernel/fifth.cuh", NULL };
  const cuda_device *gpu = (const cuda_device *)device;
  const lq_fixed_fifth *shape = &launch->fixed.fifth;
  const size_t ls = (size_t)shape->out.ls;
  const int warps = shape->out.ls / shape->rows;
  lq_launch own = *launch;
  own.kernel = &kernel;
  own.threads = warps * CUDA_WARP;
  own.blocks = RESIDENT_WARPS / warps;
  own.shared_bytes = ls * CUDA_STAGED_BYTES(FIFTH_PAIRS, 32) + 2 * ls * ls * (shape->real ? 1 : 2) * sizeof(float);
  const bool staged = launch->bits == 32 && shape->in.ls == shape->out.ls && ls >= LEAST_STAGED_LS &&
                      warps <= MOST_WARPS && own.shared_bytes <= gpu->shared_bytes;
  return cuda_launch(device, staged ? &own : launch);
}
