/* The options with which multigrid.c shapes its kernels. */
#ifndef LQ_CUDA_MULTIGRID_SHAPE_H
#define LQ_CUDA_MULTIGRID_SHAPE_H

#include "site/kernel/aggregate.h"

/* A thread's vectors of the batch and its null vectors; and the threads that share a block of the lattice. */
enum { AGGREGATE_VECTORS = AGGREGATE_BACKEND, AGGREGATE_COLOURS, AGGREGATE_PARTS };

/* A thread's vectors of the batch, and the faces that are worked on at once. */
enum { COARSE_VECTORS = COARSE_BACKEND, COARSE_GROUPS };

/* How many slots of a block of the lattice the restrictor looks at. With an odd extent in x, some lie beyond it. */
LQ_SITE int lq_block_slots(const lq_fixed *fixed) {
  const int *block = fixed->option + AGGREGATE_BLOCK;
  const int row = fixed->option[COARSE_WHOLE] ? block[0] : (block[0] + 1) / 2;
  return fixed->field[AGGREGATE_FINE].site_slots * row * block[1] * block[2] * block[3];
}

#endif
