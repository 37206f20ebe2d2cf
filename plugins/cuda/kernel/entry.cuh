/* The entry point of an LQ_TUNED_KERNEL, which is LQ_FUNCTION. */
#ifndef LQ_CUDA_ENTRY_CUH
#define LQ_CUDA_ENTRY_CUH

#include "cuda/kernel/sums.cuh"
#include "site/kernel/kernel.h"

extern "C" __global__ void LQ_BOUNDS lq_entry(const __grid_constant__ lq_varying args) {
  const lq_call c = { &lq_constants, &args };
  const cuda_blocks blocks = { (double *)args.backend[0], (unsigned *)args.backend[1], args.block_items };
  run_items(
    blocks, args.bins, args.items, [&](int bin, int item, double *sums) { LQ_FUNCTION(c, bin, item, sums); },
    [&](int bin, int k, double total) { lq_deliver(&args, LQ_SUMS, bin, k, total); });
}

#endif
