/* The shapes of the multigrid kernels. A thread's tile divides the counts that it covers, so no kernel checks bounds.
 */
#include "site/host/multigrid.h"

#include "cuda/kernel/multigrid_shape.h"

enum { WARP = 32, BUSY_THREADS = 16384, COARSE_THREADS = 256 };
enum {
  TRANSFER_RESIDENTS = 384,
  COARSE_RESIDENTS = 576
}; /* threads on a multiprocessor, which limits their registers */

/* A tile that suits the 24 reals of a Wilson site in 32 bits, made smaller for wider sites. */
static int tile_of(const lq_launch *launch, int count, int usual) {
  const int words = MAX(12, launch->fixed.field[AGGREGATE_FINE].pairs) * launch->bits / 32;
  return lq_divisor_up_to(count, usual * 12 / words);
}

static void shape_transfer(lq_launch *launch, int colours) {
  int *option = launch->fixed.option;
  lq_format *basis = &launch->fixed.field[AGGREGATE_BASIS];
  option[AGGREGATE_VECTORS] = tile_of(launch, launch->args.bins, 4);
  option[AGGREGATE_COLOURS] = tile_of(launch, basis->batch, colours);
  option[AGGREGATE_PARTS] = 1;
  launch->args.bins /= option[AGGREGATE_VECTORS];
  basis->streaming = launch->args.bins == 1 ? LQ_STREAMING : LQ_READ_ONLY;
}

lq_status lq_backend_restrict(lq_device *device, const lq_launch *launch) {
  lq_launch own = *launch;
  int *option = own.fixed.option;
  int blocks = 1;
  int parts = own.fixed.field[AGGREGATE_FINE].spins == 2 ? 8 : 4;
  shape_transfer(&own, own.args.bins == 1 ? 2 : 4);
  for (int mu = 0; mu < 4; mu++) blocks *= own.fixed.local[mu] / option[AGGREGATE_BLOCK + mu];
  while (parts < WARP && blocks * parts < BUSY_THREADS && 2 * parts <= lq_block_slots(&own.fixed)) parts *= 2;
  option[AGGREGATE_PARTS] = parts;
  const int tiles = own.fixed.field[AGGREGATE_BASIS].batch / option[AGGREGATE_COLOURS];
  own.fixed.field[AGGREGATE_FINE].streaming = LQ_READ_ONLY;
  own.args.items = (blocks * parts + WARP - 1) / WARP * WARP * tiles;
  own.threads = WARP * lq_divisor_up_to(tiles, 4);
  if (option[AGGREGATE_VECTORS] == 4) own.blocks = TRANSFER_RESIDENTS / own.threads;
  return lq_backend_launch(device, &own);
}

lq_status lq_backend_prolong(lq_device *device, const lq_launch *launch) {
  lq_launch own = *launch;
  shape_transfer(&own, own.args.bins == 1 ? 4 : 2);
  own.fixed.field[AGGREGATE_BASIS].streaming = own.fixed.field[AGGREGATE_COARSE].streaming = LQ_READ_ONLY;
  own.threads = 4 * WARP;
  if (own.fixed.option[AGGREGATE_VECTORS] == 4) own.blocks = TRANSFER_RESIDENTS / own.threads;
  return lq_backend_launch(device, &own);
}

lq_status lq_backend_coarse_hop(lq_device *device, const lq_launch *launch) {
  lq_launch own = *launch;
  const int colours = own.fixed.field[COARSE_OUT].colours;
  const int vectors = lq_divisor_up_to(own.args.bins, own.bits == 64 ? 6 : 12);
  const int groups = lq_divisor_up_to(MAX(1, own.fixed.option[COARSE_FACES]), COARSE_THREADS / colours);
  own.fixed.option[COARSE_VECTORS] = vectors;
  own.fixed.option[COARSE_GROUPS] = groups;
  own.fixed.field[COARSE_MATRICES].streaming = LQ_READ_ONLY;
  own.threads = (groups * colours + WARP - 1) / WARP * WARP;
  if (own.bits == 32 && groups > 1) own.blocks = COARSE_RESIDENTS / own.threads;
  own.shared_bytes = (size_t)(vectors * groups * (colours | 1) * own.bits / 2);
  own.args.items = own.args.items / colours * own.threads;
  own.args.bins /= vectors;
  return lq_backend_launch(device, &own);
}
