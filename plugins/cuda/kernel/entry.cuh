/* The entry point of an LQ_KERNEL, which is LQ_FUNCTION. Consecutive blocks take the same items of consecutive bins.
 * For sums, each block leaves its own in args.backend[0], and the one that finishes last adds them up in order. */
#ifndef LQ_CUDA_ENTRY_CUH
#define LQ_CUDA_ENTRY_CUH

#include "site/kernel/kernel.h"

LQ_SITE double combine(double a, double b) { return lq_constants.maximum ? fmax(a, b) : a + b; }

/* The thread k < LQ_SUMS gets the block's total of sums[k]. */
LQ_SITE double block_total(const double *sums) {
  __shared__ double of_warp[LQ_SUMS ? LQ_SUMS : 1][LQ_THREADS / 32];
  LQ_UNROLL
  for (int k = 0; k < LQ_SUMS; k++) {
    double sum = sums[k];
    LQ_UNROLL
    for (int distance = 16; distance > 0; distance /= 2) sum = combine(sum, __shfl_xor_sync(~0U, sum, distance));
    if (threadIdx.x % 32 == 0) of_warp[k][threadIdx.x / 32] = sum;
  }
  __syncthreads();
  double total = 0;
  for (int warp = 0; warp < LQ_THREADS / 32 && (int)threadIdx.x < LQ_SUMS; warp++)
    total = combine(total, of_warp[threadIdx.x][warp]);
  return total;
}

LQ_SITE void finish_sums(const lq_varying &args, double *sums, int bin, int part, int parts) {
  __shared__ bool last;
  double *partial = (double *)args.backend[0] + (long)bin * LQ_SUMS * parts;
  const bool holder = (int)threadIdx.x < LQ_SUMS;
  double total = block_total(sums);
  if (parts > 1) {
    if (holder) {
      partial[threadIdx.x * parts + part] = total;
      __threadfence();
    }
    __syncthreads();
    if (threadIdx.x == 0) last = atomicInc((unsigned *)args.backend[1] + bin, parts - 1) == parts - 1U;
    __syncthreads();
    if (!last) return;
    __threadfence();
    LQ_UNROLL
    for (int k = 0; k < LQ_SUMS; k++) sums[k] = 0;
#pragma unroll 4
    for (int i = threadIdx.x; i < parts; i += LQ_THREADS) {
      LQ_UNROLL
      for (int k = 0; k < LQ_SUMS; k++) sums[k] = combine(sums[k], __ldcg(partial + k * parts + i));
    }
    total = block_total(sums);
  }
  if (holder) lq_deliver(&args, LQ_SUMS, bin, threadIdx.x, total);
}

extern "C" __global__ void LQ_BOUNDS lq_entry(const __grid_constant__ lq_varying args) {
  const lq_call c = { &lq_constants, &args };
  const int bin = blockIdx.x % args.bins;
  const int part = blockIdx.x / args.bins;
  double sums[LQ_SUMS ? LQ_SUMS : 1] = { 0 };
  if (!LQ_SUMS) {
    const int item = part * LQ_THREADS + threadIdx.x;
    if (item < args.items) LQ_FUNCTION(c, bin, item, sums);
    return;
  }
  const int end = min(args.items, (part + 1) * args.block_items);
#pragma unroll 1
  for (int item = part * args.block_items + threadIdx.x; item < end; item += LQ_THREADS)
    LQ_FUNCTION(c, bin, item, sums);
  finish_sums(args, sums, bin, part, gridDim.x / args.bins);
}

#endif
