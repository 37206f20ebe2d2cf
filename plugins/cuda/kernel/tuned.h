/* What the host gives the entry point of a tuned kernel. Portable kernels do not see this, nor the names that it
 * brings, which an application's kernel might use too. */
#ifndef LQ_CUDA_TUNED_H
#define LQ_CUDA_TUNED_H

#include "cuda/kernel/blocks.h"
#include "kernels/solver/call.h"

enum { CUDA_SEQUEL_REGISTERS = 32 };

/* A program on the first `registers` of the scalars that get a kernel's sums. It runs once those are there. */
typedef struct cuda_sequel {
  int registers, steps;
  lq_instruction step[PROGRAM_STEPS];
} cuda_sequel;

typedef struct cuda_tuned_arguments {
  lq_varying values;
  cuda_blocks blocks;
  cuda_sequel sequel;
} cuda_tuned_arguments;

#endif
