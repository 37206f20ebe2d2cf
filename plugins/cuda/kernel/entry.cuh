/* The entry point of an LQ_TUNED_KERNEL, which is LQ_FUNCTION. */
#ifndef LQ_CUDA_ENTRY_CUH
#define LQ_CUDA_ENTRY_CUH

#include "cuda/kernel/sums.cuh"
#include "cuda/kernel/tuned.h"
#include "kernels/solver/kernel.h"

extern "C" __global__ void LQ_BOUNDS lq_entry(const __grid_constant__ cuda_tuned_arguments args) {
  const lq_call c = { &lq_constants, &args.values };
  run_items(
    args.blocks, args.values.bins, args.values.items,
    [&](int bin, int item, double *sums) { LQ_FUNCTION(c, bin, item, sums); },
    [&](int bin, int k, double total) { lq_deliver(&args.values, LQ_SUMS, bin, k, total); });
}

#endif
