/* A thread's tile divides the counts that it covers, so no kernel checks bounds. */
#include "core/driver/coarse_shapes.h"

#include "core/driver/memory.h"
#include "core/driver/tuned.h"

#include "kernels/solver/aggregate.h"

/* As measured on an H100. Tiles are those that suit a Wilson site in 32 bits. */
enum {
  WILSON_PAIRS = 12,
  WIDE_TILE = AGGREGATE_TILE, /* a transfer thread's vectors of the batch; its null vectors are this or the next */
  NARROW_TILE = 2,
  TRANSFER_WARPS = 4,
  FINE_PARTS = 4, /* the least threads that share a block of a spinor, and of a coarse field */
  COARSE_PARTS = 8,
  BUSY_THREADS = 16384,    /* with fewer in all, more of them share a block */
  TRANSFER_RESIDENTS = 384 /* threads on a multiprocessor, which limits their registers */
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

lq_status lq_restrict_by_site(lq_device *device, const lq_launch *launch) {
  lq_launch own = *launch;
  lq_fixed_aggregate *shape = &own.fixed.aggregate;
  int blocks = 1;
  int parts = !device->tuned->sharing_threads ? 1 : shape->fine.spins == 2 ? COARSE_PARTS : FINE_PARTS;
  shape_transfer(&own, own.args.bins == 1 ? NARROW_TILE : WIDE_TILE);
  for (int mu = 0; mu < 4; mu++) blocks *= own.fixed.extent[mu] / shape->block[mu];
  memcpy(shape->layers, shape->block, sizeof shape->layers);
  shape->layers[own.args.aggregate.direction] = own.args.aggregate.end_layer - own.args.aggregate.first_layer;
  while (parts < device->tuned->sharing_threads && blocks * parts < BUSY_THREADS &&
         2 * parts <= lq_block_slots(&own.fixed))
    parts *= 2;
  shape->parts = parts;
  const int tiles = shape->basis.batch / shape->colours;
  shape->fine.streaming = LQ_READ_ONLY;
  own.args.items = (blocks * parts + device->lanes - 1) / device->lanes * device->lanes * tiles;
  own.threads = device->lanes * lq_divisor_up_to(tiles, TRANSFER_WARPS);
  if (shape->vectors == WIDE_TILE) own.blocks = TRANSFER_RESIDENTS / own.threads;
  return lq_launch_plain(device, &own);
}

lq_status lq_prolong_by_site(lq_device *device, const lq_launch *launch) {
  lq_launch own = *launch;
  lq_fixed_aggregate *shape = &own.fixed.aggregate;
  shape_transfer(&own, own.args.bins == 1 ? WIDE_TILE : NARROW_TILE);
  shape->basis.streaming = shape->coarse[0].streaming = LQ_READ_ONLY;
  own.threads = TRANSFER_WARPS * device->lanes;
  if (shape->vectors == WIDE_TILE) own.blocks = TRANSFER_RESIDENTS / own.threads;
  return lq_launch_plain(device, &own);
}

/* Each thread reads all of a site's input, so one that is overwritten is copied first. */
static lq_status copy_input(lq_device *device, lq_launch *hop) {
  static const lq_tuned_kernel kernel = { .name = "copy_slices", .family = "copy" };
  const lq_format *format = &hop->fixed.coarse.in;
  lq_launch launch;
  LQ_TRY(lq_memory_reserve(device, &device->staging, lq_format_bytes(format)));
  lq_launch_init(&launch, &kernel, NULL, hop->args.bins, hop->args.items);
  launch.bits = hop->bits;
  launch.fixed.copy = (lq_fixed_copy){ *format, *format };
  launch.args.copy.from = hop->args.coarse.in;
  launch.args.copy.to.data = hop->args.coarse.in.data = device->staging.data;
  return lq_launch_plain(device, &launch);
}

lq_status lq_coarse_hop_by_site(lq_device *device, const lq_launch *launch) {
  static const lq_tuned_kernel kernel = { .name = "coarse_hop_rows", .family = "coarse" };
  lq_launch own = *launch;
  if (own.args.coarse.in.data == own.args.coarse.out.data) LQ_TRY(copy_input(device, &own));
  own.kernel = &kernel;
  own.fixed.coarse.vectors = lq_divisor_up_to(own.args.bins, COARSE_ROW_VECTORS);
  own.args.bins /= own.fixed.coarse.vectors;
  return lq_launch_plain(device, &own);
}
