/* Records that a thread block has unpacked into its shared memory. */
#ifndef LQ_CUDA_STAGED_CUH
#define LQ_CUDA_STAGED_CUH

#include "cuda/kernel/blocks.h"

LQ_SITE lq_format staged_format(int pairs, int slices) {
  lq_format format = {};
  format.precision = LQ_BITS;
  format.pairs = pairs;
  format.slices = slices;
  format.lanes = CUDA_WARP;
  format.chunk = 128 / LQ_BITS;
  format.record = CUDA_STAGED_BYTES(pairs, LQ_BITS);
  return format;
}

#endif
