#ifndef LQ_CUDA_HOP_SHAPE_H
#define LQ_CUDA_HOP_SHAPE_H

#include "cuda/gpu.h"

enum { CUDA_ONE_SLICE_THREADS = 128 }; /* the most in a block of a hop that is no batch */

typedef struct cuda_hop_plan {
  lq_launch launch;
  cuda_kernel *kernel;
  int tile[3];
  size_t shared_bytes;
  bool spread; /* see hop_spread.cuh */
} cuda_hop_plan;

/* Complete a plan that has only its launch, but for the kernel. */
void cuda_shape_hop(const cuda_device *gpu, cuda_hop_plan *plan);

#endif
