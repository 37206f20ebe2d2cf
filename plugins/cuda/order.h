/* The order in which a hop visits the blocks of 32 sites. A plane is the blocks of one z and t. */
#ifndef LQ_CUDA_ORDER_H
#define LQ_CUDA_ORDER_H

#include "cuda/gpu.h"

/* Tiles are listed whole, padded with -1, and fill columns that run along t. Both count blocks within a plane, planes,
 * and for tiles time slices. Only the blocks that have a site in the region are listed, unless the columns are
 * `padded`, which makes all their time slices equally long. */
typedef struct cuda_order_key {
  int tile[3];
  int column[2];
  int padded;
  int region, depth, parity;
} cuda_order_key;

typedef struct cuda_order {
  struct cuda_order *next; /* the grid's `backend` is the first */
  cuda_order_key key;
  lq_memory blocks;
  int count;
} cuda_order;

/* Blocks in a plane, or 0 if that is no whole number. */
int cuda_plane_blocks(const int local[4]);

/* The order, which the launch's grid keeps. */
lq_status cuda_order_for(cuda_device *gpu, const lq_launch *launch, const cuda_order_key *key, const cuda_order **out);

#endif
