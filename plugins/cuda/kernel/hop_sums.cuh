/* Adding up what the warps of a hop left. They leave out sum 1 where it is the imaginary part of a norm. */
#ifndef LQ_CUDA_HOP_SUMS_CUH
#define LQ_CUDA_HOP_SUMS_CUH

#include "kernels/solver/kernel.h"

LQ_TUNED_KERNEL(hop_sums, hop_sums) {
  LQ_UNROLL
  for (int k = 0; k < LQ_SUMS; k++)
    if (k != 1 || !c.fixed->hop_sums.norm)
      sums[k] += c.args->hop_sums.warp_sums[((long)bin * LQ_SUMS + k) * c.args->items + item];
}

#endif
