/* Choosing a thread block's work by the side of the cache that it runs on: see sides.c. */
#ifndef LQ_CUDA_SIDES_CUH
#define LQ_CUDA_SIDES_CUH

#include "cuda/kernel/blocks.h"
#include "kernels/solver/call.h"

LQ_SITE unsigned multiprocessor() {
  unsigned number = blockIdx.x * 5 / 3;
#ifdef __CUDA_ARCH__
  asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
#endif
  return number % CUDA_MOST_MULTIPROCESSORS;
}

/* The number of the thread block whose work this one does. A run has as many takers as jobs, so its two ends meet. */
LQ_SITE unsigned take_job(const lq_sides &sides) {
  __shared__ unsigned job;
  if (!sides.run) return blockIdx.x;
  if (threadIdx.x == 0) {
    const unsigned run = blockIdx.x / sides.run;
    const unsigned last = min(sides.run, gridDim.x - run * sides.run) - 1;
    const unsigned number = multiprocessor();
    const bool far = sides.far[number / 32] >> number % 32 & 1;
    const unsigned before = atomicAdd(sides.taken + run, far ? 0x10000U : 1U);
    if ((before >> 16) + (before & 0xffff) == last) sides.taken[run] = 0;
    job = run * sides.run + (far ? last - (before >> 16) : before & 0xffff);
  }
  __syncthreads();
  return job;
}

#endif
