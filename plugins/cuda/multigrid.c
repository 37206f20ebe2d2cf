/* The shapes of the multigrid kernels. A thread's tile divides the counts that it covers, so no kernel checks bounds.
 */
#include "site/host/multigrid.h"

#include "cuda/gpu.h"
#include "site/kernel/aggregate.h"

/* As measured on an H100. Tiles are those that suit a Wilson site in 32 bits. */
enum {
  WILSON_PAIRS = 12,
  WIDE_TILE = 4, /* a transfer thread's vectors of the batch; its null vectors are this or the next */
  NARROW_TILE = 2,
  TRANSFER_WARPS = 4,
  FINE_PARTS = 4, /* the least threads that share a block of a spinor, and of a coarse field */
  COARSE_PARTS = 8,
  BUSY_THREADS = 16384, /* with fewer in all, more of them share a block */
  COARSE_TILE = 12,     /* a coarse hop's vectors of the batch */
  COARSE_THREADS = 256,
  TRANSFER_RESIDENTS = 384, /* threads on a multiprocessor, which limits their registers */
  COARSE_RESIDENTS = 576
};

/* The usual tile, made smaller for wider sites. */
static int tile_of(const lq_launch *launch, int count, int usual) {
  const int words = MAX(WILSON_PAIRS, launch->fixed.aggregate.fine.pairs) * launch->bits / 32;
  return lq_divisor_up_to(count, usual * WILSON_PAIRS / words);
}

static void shape_transfer(lq_launch *launch, int colours) {
  lq_fixed_aggregate *shape = &launch->fixed.aggregate;
  shape->vectors = tile_of(launch, launch->args.bins, WIDE_TILE);
  shape->colours = tile_of(launch, shape->basis.batch, colours);
  shape->parts = 1;
  launch->args.bins /= shape->vectors;
  shape->basis.streaming = launch->args.bins == 1 ? LQ_STREAMING : LQ_READ_ONLY;
}

lq_status lq_backend_restrict(lq_device *device, const lq_launch *launch) {
  lq_launch own = *launch;
  lq_fixed_aggregate *shape = &own.fixed.aggregate;
  int blocks = 1;
  int parts = shape->fine.spins == 2 ? COARSE_PARTS : FINE_PARTS;
  shape_transfer(&own, own.args.bins == 1 ? NARROW_TILE : WIDE_TILE);
  for (int mu = 0; mu < 4; mu++) blocks *= own.fixed.local[mu] / shape->block[mu];
  while (parts < CUDA_WARP && blocks * parts < BUSY_THREADS && 2 * parts <= lq_block_slots(&own.fixed)) parts *= 2;
  shape->parts = parts;
  const int tiles = shape->basis.batch / shape->colours;
  shape->fine.streaming = LQ_READ_ONLY;
  own.args.items = cuda_whole_warps(blocks * parts) * tiles;
  own.threads = CUDA_WARP * lq_divisor_up_to(tiles, TRANSFER_WARPS);
  if (shape->vectors == WIDE_TILE) own.blocks = TRANSFER_RESIDENTS / own.threads;
  return lq_backend_launch(device, &own);
}

lq_status lq_backend_prolong(lq_device *device, const lq_launch *launch) {
  lq_launch own = *launch;
  lq_fixed_aggregate *shape = &own.fixed.aggregate;
  shape_transfer(&own, own.args.bins == 1 ? WIDE_TILE : NARROW_TILE);
  shape->basis.streaming = shape->coarse[0].streaming = LQ_READ_ONLY;
  own.threads = TRANSFER_WARPS * CUDA_WARP;
  if (shape->vectors == WIDE_TILE) own.blocks = TRANSFER_RESIDENTS / own.threads;
  return lq_backend_launch(device, &own);
}

lq_status lq_backend_coarse_hop(lq_device *device, const lq_launch *launch) {
  lq_launch own = *launch;
  lq_fixed_coarse *shape = &own.fixed.coarse;
  const int colours = shape->out.colours;
  shape->vectors = lq_divisor_up_to(own.args.bins, COARSE_TILE * 32 / own.bits);
  shape->groups = lq_divisor_up_to(MAX(1, shape->faces), COARSE_THREADS / colours);
  shape->matrices.streaming = LQ_READ_ONLY;
  own.threads = cuda_whole_warps(shape->groups * colours);
  if (own.bits == 32 && shape->groups > 1) own.blocks = COARSE_RESIDENTS / own.threads;
  own.shared_bytes = (size_t)(shape->vectors * shape->groups * (colours | 1) * own.bits / 2);
  own.args.items = own.args.items / colours * own.threads;
  own.args.bins /= shape->vectors;
  return lq_backend_launch(device, &own);
}
