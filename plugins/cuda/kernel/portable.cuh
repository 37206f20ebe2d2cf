/* The entry point of a portable kernel, whose NAME_item is LQ_FUNCTION. */
#ifndef LQ_CUDA_PORTABLE_CUH
#define LQ_CUDA_PORTABLE_CUH

#include "cuda/kernel/sums.cuh"

extern "C" __global__ void LQ_BOUNDS lq_entry(const __grid_constant__ cuda_portable_arguments args) {
  lq_await_earlier();
  run_items(
    args.blocks, args.values.bins, args.values.items,
    [&](int bin, int item, double *sums) { LQ_FUNCTION(&lq_constants, &args.values, args.address, bin, item, sums); },
    [&](int bin, int k, double total) { args.sums[(long)bin * LQ_SUMS + k] = total; });
}

#endif
