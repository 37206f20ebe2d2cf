/* Adding up the LQ_SUMS sums of a bin's threads, of which the first LQ_MAXIMA are maxima. Each block leaves its own
 * totals in `partial`, and the one that finishes last combines them in order. */
#ifndef LQ_CUDA_SUMS_CUH
#define LQ_CUDA_SUMS_CUH

#include "cuda/kernel/blocks.h"

LQ_SITE double combine(int k, double a, double b) { return k < LQ_MAXIMA ? fmax(a, b) : a + b; }

/* The thread k < LQ_SUMS gets the block's total of sums[k]. */
LQ_SITE double block_total(const double *sums) {
  __shared__ double of_warp[LQ_SUMS ? LQ_SUMS : 1][LQ_THREADS / CUDA_WARP];
  LQ_UNROLL
  for (int k = 0; k < LQ_SUMS; k++) {
    double sum = sums[k];
    LQ_UNROLL
    for (int distance = CUDA_WARP / 2; distance > 0; distance /= 2)
      sum = combine(k, sum, __shfl_xor_sync(~0U, sum, distance));
    if (threadIdx.x % CUDA_WARP == 0) of_warp[k][threadIdx.x / CUDA_WARP] = sum;
  }
  __syncthreads();
  double total = 0;
  for (int warp = 0; warp < LQ_THREADS / CUDA_WARP && (int)threadIdx.x < LQ_SUMS; warp++)
    total = combine(threadIdx.x, total, of_warp[threadIdx.x][warp]);
  return total;
}

/* Whether this block is the bin's last. Its thread k < LQ_SUMS then gets the bin's total of sums[k]. */
LQ_SITE bool finish_sums(const cuda_blocks &blocks, double *sums, int bin, int part, int parts, double *total) {
  __shared__ bool last;
  double *partial = blocks.partial + (long)bin * LQ_SUMS * parts;
  const bool holder = (int)threadIdx.x < LQ_SUMS;
  *total = block_total(sums);
  if (parts == 1) return true;
  if (holder) {
    partial[threadIdx.x * parts + part] = *total;
    __threadfence();
  }
  __syncthreads();
  if (threadIdx.x == 0) last = atomicInc(blocks.finished + bin, parts - 1) == parts - 1U;
  __syncthreads();
  if (!last) return false;
  __threadfence();
  LQ_UNROLL
  for (int k = 0; k < LQ_SUMS; k++) sums[k] = 0;
#pragma unroll 4
  for (int i = threadIdx.x; i < parts; i += LQ_THREADS) {
    LQ_UNROLL
    for (int k = 0; k < LQ_SUMS; k++) sums[k] = combine(k, sums[k], __ldcg(partial + k * parts + i));
  }
  *total = block_total(sums);
  return true;
}

/* Call work(bin, item, sums) for this thread's items, and then deliver(bin, k, total) once for each sum of each bin.
 * Consecutive blocks take the same items of consecutive bins. True in the blocks that have delivered. */
template <typename Work, typename Deliver>
LQ_SITE bool run_items(const cuda_blocks &blocks, int bins, int items, Work work, Deliver deliver) {
  const int bin = blockIdx.x % bins;
  const int part = blockIdx.x / bins;
  double sums[LQ_SUMS ? LQ_SUMS : 1] = { 0 };
  if (!LQ_SUMS) {
    const int item = part * LQ_THREADS + threadIdx.x;
    if (item < items) work(bin, item, sums);
    return false;
  }
  const int end = min(items, (part + 1) * blocks.items);
#pragma unroll 1
  for (int item = part * blocks.items + threadIdx.x; item < end; item += LQ_THREADS) work(bin, item, sums);
  double total = 0;
  if (!finish_sums(blocks, sums, bin, part, gridDim.x / bins, &total)) return false;
  if ((int)threadIdx.x < LQ_SUMS) deliver(bin, threadIdx.x, total);
  return true;
}

#endif
