/* The order in which a hop visits its vectors. Columns that are narrow in y and z run along t, so that the three time
 * slices of the input that a column needs stay in the cache. */
#include "site/kernel/hop.h"
#include "cpu/grid.h"

enum {
  COLUMN_SLICE_BYTES = 1400 << 10, /* of the input, in one time slice of a column */
  STREAMING_BYTES = 12 << 20       /* an output this large would leave the cache before it is read */
};

/* The largest equal-ish share of `extent` that is at most `most`. */
static int share(int extent, int most) {
  const int parts = (extent + MAX(most, 1) - 1) / MAX(most, 1);
  return (extent + parts - 1) / parts;
}

static void append_region(GArray *order, const cpu_stencil *stencil, lq_region region, int first, int count) {
  for (int vector = first; vector < first + count; vector++)
    if (region == LQ_REGION_ALL || stencil->boundary[vector] == (region == LQ_REGION_BOUNDARY))
      g_array_append_val(order, vector);
}

static GArray *order_in_columns(const cpu_stencil *stencil, const int tile[4], lq_region region, int rows) {
  GArray *order = g_array_new(FALSE, FALSE, sizeof(int));
  const int row = stencil->vectors / (tile[1] * tile[2] * tile[3]);
  const int side = (int)sqrt(rows);
  const int height = tile[1] <= 3 * side / 2 && tile[1] <= rows ? tile[1] : share(tile[1], side + 1);
  const int depth = share(tile[2], rows / height);
  for (int z0 = 0; z0 < tile[2]; z0 += depth)
    for (int y0 = 0; y0 < tile[1]; y0 += height)
      for (int t = 0; t < tile[3]; t++)
        for (int z = z0; z < MIN(z0 + depth, tile[2]); z++)
          append_region(order, stencil, region, ((t * tile[2] + z) * tile[1] + y0) * row,
                        MIN(height, tile[1] - y0) * row);
  return order;
}

static const GArray *find_order(const lq_launch *launch, cpu_stencil *stencil, lq_region region) {
  const int *tile = ((const cpu_grid *)launch->grid->backend)->tile;
  const bool tiled = launch->grid->slot_of_site != NULL;
  const size_t row_bytes = lq_format_bytes(&launch->fixed.field[HOP_IN]) / (size_t)(tile[1] * tile[2] * tile[3]);
  const int rows = tiled ? (int)MAX(1, COLUMN_SLICE_BYTES / row_bytes) : 0;
  void *key = GINT_TO_POINTER(3 * rows + (int)region); // NOLINT(performance-no-int-to-ptr)
  GArray *order = g_hash_table_lookup(stencil->orders, key);
  if (order) return order;
  if (tiled) {
    order = order_in_columns(stencil, tile, region, rows);
  } else {
    order = g_array_new(FALSE, FALSE, sizeof(int));
    append_region(order, stencil, region, 0, stencil->vectors);
  }
  g_hash_table_insert(stencil->orders, key, order);
  return order;
}

/* The vectors of one region, for the parity and format of one of the launch's fields. The grid keeps the tables. */
static lq_status walk_for(const lq_device *device, const lq_launch *launch, int field, lq_region region,
                          cpu_walk *out) {
  const lq_format *format = &launch->fixed.field[field];
  const int parity = launch->args.parity[field];
  const bool deep = lq_hop_depth((lq_call){ &launch->fixed, &launch->args }) == 3;
  cpu_stencil **stencil = &((cpu_grid *)launch->grid->backend)->stencil[format->precision == 64][deep][parity];
  if (!*stencil) *stencil = cpu_stencil_new(launch, format->lanes, parity);
  if (!*stencil)
    return device->host->fail(LQ_ERR_MEMORY, "out of memory: the table of neighbours needs %zu bytes",
                              (size_t)(format->half / format->lanes) * (deep ? 16 : 8) * sizeof(cpu_neighbour));
  const GArray *order = find_order(launch, *stencil, region);
  *out = (cpu_walk){ *stencil, (const int *)order->data, (int)order->len };
  return LQ_OK;
}

lq_status lq_backend_hop(lq_device *device, const lq_launch *launch) {
  cpu_device *cpu = (cpu_device *)device;
  const lq_format *out = &launch->fixed.field[HOP_OUT];
  cpu_walk walk = { NULL, NULL, 0 };
  LQ_TRY(walk_for(device, launch, HOP_OUT, (lq_region)launch->fixed.option[HOP_REGION], &walk));
  lq_launch own = *launch;
  own.fixed.field[HOP_OUT].streaming =
    lq_format_bytes(out) > STREAMING_BYTES && launch->args.field[HOP_X] != launch->args.field[HOP_OUT];
  return cpu_run_parts(cpu, &own, cpu_lanes_for(cpu, launch)->hop, &walk, walk.count, MAX(1, 16 / out->slices));
}

lq_status lq_backend_spinor_pack(lq_device *device, const lq_launch *launch) {
  cpu_device *cpu = (cpu_device *)device;
  static const lq_kernel in_lanes = { .name = "spinor_pack" }; /* which rounds as the hop does */
  lq_launch own = *launch;
  own.kernel = &in_lanes;
  cpu_walk walk = { NULL, NULL, 0 };
  LQ_TRY(walk_for(device, launch, HOP_IN, LQ_REGION_BOUNDARY, &walk));
  return cpu_run_parts(cpu, &own, cpu_lanes_for(cpu, launch)->pack, &walk, walk.count, MAX(1, 64 / launch->args.bins));
}
