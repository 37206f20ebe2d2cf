/* How a hop is spread over the GPU: options of its launch, after those of site/kernel/hop.h.
 *
 * A warp has the 32 sites of one block of the fields. With one slice, that is all. With more, a thread block takes a
 * tile of HOP_TILE neighbouring blocks, so that they find each other's spinors in L1, and HOP_TURNS times
 * HOP_SLICE_WARPS of the slices. With HOP_STAGED, it first unpacks that many complex numbers of each link into shared
 * memory. */
#ifndef LQ_CUDA_HOP_SHAPE_H
#define LQ_CUDA_HOP_SHAPE_H

#include "site/kernel/hop.h"

enum { HOP_TILE = HOP_BACKEND, HOP_SLICE_WARPS, HOP_TURNS, HOP_STAGED, HOP_ORDERED };

/* args.backend: each warp's sums as [vector][sum][slice of the vector][block]; then with HOP_ORDERED, the blocks in the
 * order of the launch, where -1 is none. args.block_items is how many warps' worth there are. */
enum { HOP_PARTIAL, HOP_ORDER };

#endif
