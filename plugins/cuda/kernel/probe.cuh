/* The probe of sides.c, with one thread in a block. An atomic operation goes to the side that is its word's home. */
#ifndef LQ_CUDA_PROBE_CUH
#define LQ_CUDA_PROBE_CUH

#include "cuda/kernel/sides.cuh"

enum { PROBE_TRIES = 4 };

extern "C" __global__ void LQ_BOUNDS lq_entry(const __grid_constant__ cuda_probe probe) {
  __shared__ volatile unsigned arrived; /* storing it makes the clock wait */
  lq_await_earlier();
#pragma unroll 1
  for (unsigned i = 0; i < CUDA_PROBED_WORDS; i++) {
    const unsigned word = (i + blockIdx.x) % CUDA_PROBED_WORDS;
    unsigned least = ~0U;
#pragma unroll 1
    for (int attempt = 0; attempt < PROBE_TRIES; attempt++) {
      const long long start = clock64();
      arrived = atomicAdd(probe.words + word * CUDA_PROBED_STRIDE, 1U);
      least = min(least, (unsigned)(clock64() - start));
    }
    probe.cycles[multiprocessor() * CUDA_PROBED_WORDS + word] = least;
  }
}

#endif
