/* What the host gives the entry point of a tuned kernel. Portable kernels do not see this, nor the names that it
 * brings, which an application's kernel might use too. */
#ifndef LQ_CUDA_TUNED_H
#define LQ_CUDA_TUNED_H

#include "cuda/kernel/blocks.h"
#include "kernels/solver/call.h"

typedef struct cuda_tuned_arguments {
  lq_varying values;
  cuda_blocks blocks;
} cuda_tuned_arguments;

#endif
