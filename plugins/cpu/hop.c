/* The order in which a hop visits its vectors. Columns that are narrow in y and z run along t, so that the three time
 * slices of the input that a column needs stay in the cache. */
#include "kernels/solver/hop.h"
#include "cpu/grid.h"

enum {
  COLUMN_SLICE_BYTES = 1400 << 10, /* of the input, in one time slice of a column */
  HOP_GRAIN = 16,                  /* slices of vectors that are worth handing to a thread */
  STREAMING_BYTES = 12 << 20       /* an output this large would leave the cache before it is read */
};

/* The largest equal-ish share of `extent` that is at most `most`. */
static int share(int extent, int most) {
  const int parts = (extent + MAX(most, 1) - 1) / MAX(most, 1);
  return (extent + parts - 1) / parts;
}

static void append_region(cpu_order *order, const cpu_stencil *stencil, int first, int count) {
  for (int vector = first; vector < first + count; vector++)
    if (order->region == LQ_REGION_ALL || stencil->boundary[vector] == (order->region == LQ_REGION_BOUNDARY))
      order->vectors[order->count++] = vector;
}

static void append_columns(cpu_order *order, const cpu_stencil *stencil, const int tile[4]) {
  const int rows = order->rows;
  const int row = stencil->vectors / (tile[1] * tile[2] * tile[3]);
  const int side = (int)sqrt(rows);
  const int height = tile[1] <= 3 * side / 2 && tile[1] <= rows ? tile[1] : share(tile[1], side + 1);
  const int depth = share(tile[2], rows / height);
  for (int z0 = 0; z0 < tile[2]; z0 += depth)
    for (int y0 = 0; y0 < tile[1]; y0 += height)
      for (int t = 0; t < tile[3]; t++)
        for (int z = z0; z < MIN(z0 + depth, tile[2]); z++)
          append_region(order, stencil, ((t * tile[2] + z) * tile[1] + y0) * row, MIN(height, tile[1] - y0) * row);
}

static lq_status find_order(const lq_device *device, const lq_launch *launch, const lq_format *in, cpu_stencil *stencil,
                            lq_region region, const cpu_order **out) {
  const int *tile = ((const cpu_grid *)launch->grid->backend)->tile;
  const bool tiled = launch->grid->slot_of_site != NULL;
  const size_t row_bytes = lq_format_bytes(in) / (size_t)(tile[1] * tile[2] * tile[3]);
  const int rows = tiled ? (int)MAX(1, COLUMN_SLICE_BYTES / row_bytes) : 0;
  for (*out = stencil->orders; *out; *out = (*out)->next)
    if ((*out)->rows == rows && (*out)->region == region) return LQ_OK;
  g_autofree cpu_order *order = NULL;
  LQ_TRY(LQ_HOST_NEW(device, order, 1));
  *order = (cpu_order){ .next = stencil->orders, .region = region, .rows = rows };
  LQ_TRY(LQ_HOST_NEW(device, order->vectors, (size_t)stencil->vectors));
  if (tiled)
    append_columns(order, stencil, tile);
  else
    append_region(order, stencil, 0, stencil->vectors);
  *out = stencil->orders = g_steal_pointer(&order);
  return LQ_OK;
}

/* The vectors of one region and parity, for an input of this format. The grid keeps the tables. */
static lq_status walk_for(const lq_device *device, const lq_launch *launch, const lq_format *format, int parity,
                          lq_region region, cpu_walk *out) {
  const bool deep = launch->fixed.depth == 3;
  cpu_stencil **stencil = &((cpu_grid *)launch->grid->backend)->stencil[format->precision == 64][deep][parity];
  if (!*stencil) LQ_TRY(cpu_stencil_new(device, launch, format->lanes, parity, stencil));
  const cpu_order *order = NULL;
  LQ_TRY(find_order(device, launch, format, *stencil, region, &order));
  *out = (cpu_walk){ *stencil, order->vectors, order->count };
  return LQ_OK;
}

lq_status cpu_hop(lq_device *device, const lq_launch *launch) {
  cpu_device *cpu = (cpu_device *)device;
  const lq_format *out = &launch->fixed.hop.out;
  cpu_walk walk = { NULL, NULL, 0 };
  LQ_TRY(walk_for(device, launch, &launch->fixed.hop.in, launch->args.hop.out.parity,
                  (lq_region)launch->fixed.hop.region, &walk));
  lq_launch own = *launch;
  own.fixed.hop.out.streaming =
    lq_format_bytes(out) > STREAMING_BYTES && launch->args.hop.x.data != launch->args.hop.out.data;
  return cpu_run_parts(cpu, &own, cpu_lanes_for(cpu, launch)->hop, &walk, walk.count, MAX(1, HOP_GRAIN / out->slices));
}

lq_status cpu_spinor_pack(lq_device *device, const lq_launch *launch) {
  cpu_device *cpu = (cpu_device *)device;
  static const lq_tuned_kernel in_lanes = { .name = "spinor_pack" }; /* which rounds as the hop does */
  lq_launch own = *launch;
  own.kernel = &in_lanes;
  cpu_walk walk = { NULL, NULL, 0 };
  LQ_TRY(walk_for(device, launch, &launch->fixed.pack.in, launch->args.pack.in.parity, LQ_REGION_BOUNDARY, &walk));
  return cpu_run_parts(cpu, &own, cpu_lanes_for(cpu, launch)->pack, &walk, walk.count,
                       MAX(1, CPU_LANE_GRAIN / launch->args.bins));
}
