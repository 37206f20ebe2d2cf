/* The entry point of an LQ_TUNED_KERNEL, which is LQ_FUNCTION. */
#ifndef LQ_CUDA_ENTRY_CUH
#define LQ_CUDA_ENTRY_CUH

#include "cuda/kernel/sums.cuh"
#include "cuda/kernel/tuned.h"
#include "kernels/solver/kernel.h"

/* Each step needs the one before, so they work on a copy in shared memory. */
LQ_SITE void run_sequel(const cuda_sequel &sequel, double *scalars, int bins, int bin) {
  __shared__ double copy[CUDA_SEQUEL_REGISTERS][2];
  const int reg = threadIdx.x;
  double *home = scalars + 2 * ((long)reg * bins + bin);
  __syncthreads();
  if (reg < sequel.registers) lq_doubles_load(copy[reg], (const char *)home, 0);
  __syncthreads();
#pragma unroll 1
  for (int i = 0; reg == 0 && i < sequel.steps; i++) lq_instruction_run(sequel.step[i], copy[0], 1, 0);
  __syncthreads();
  if (reg < sequel.registers) lq_doubles_store(copy[reg][0], copy[reg][1], (char *)home, 0);
}

extern "C" __global__ void LQ_BOUNDS lq_entry(const __grid_constant__ cuda_tuned_arguments args) {
  const lq_call c = { &lq_constants, &args.values };
  lq_await_earlier();
  const bool delivered = run_items(
    args.blocks, args.values.bins, args.values.items,
    [&](int bin, int item, double *sums) { LQ_FUNCTION(c, bin, item, sums); },
    [&](int bin, int k, double total) { lq_deliver(&args.values, LQ_SUMS, bin, k, total); });
  if (delivered && args.sequel.steps)
    run_sequel(args.sequel, args.values.result, args.values.bins, blockIdx.x % args.values.bins);
}

#endif
