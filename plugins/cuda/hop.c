/* Launching the hop. What is tuned changes no bit of the result: the threads of a block for one slice, and for more the
 * width of the columns, and whether the sides of the cache share them. */
#include "cuda/hop_shape.h"
#include "cuda/order.h"

#include <math.h>

enum {
  WORTH_TUNING_BYTES = 50 << 20,
  FEW_WARP_SUMS = 4096, /* of a vector; the next two are the threads that add up few and many */
  FEW_SUMS_THREADS = 256,
  MANY_SUMS_THREADS = 512
};

/* The first is the default. The last is only for a launch that is `sided`, on a GPU where that gains nothing. */
static const struct {
  int threads, column_kilobytes;
  bool sided;
} candidates[] = { { CUDA_ONE_SLICE_THREADS, 5120, true },
                   { 64, 7168, true },
                   { 96, 10240, true },
                   { 32, 3584, true },
                   { 0, 5120, false } };

/* What a column reads of its neighbours along a direction that is cut so often. */
static double halo_share(int cuts, int extent) { return cuts > 1 ? 2.0 * cuts / extent : 0; }

/* Of the columns whose time slices hold at most this much of the input, that with the least halo. */
static void choose_column(const cuda_hop_plan *plan, size_t bytes, int column[2]) {
  const lq_fixed *fixed = &plan->launch.fixed;
  const lq_format *in = &fixed->hop.in;
  const int plane = cuda_plane_blocks(fixed->extent);
  const int tiles[2] = { ((plane ? plane : in->slots / CUDA_WARP) + plan->tile[0] - 1) / plan->tile[0],
                         ((plane ? fixed->extent[2] : 1) + plan->tile[1] - 1) / plan->tile[1] };
  const size_t tile_bytes = (size_t)plan->tile[0] * (size_t)plan->tile[1] * (size_t)in->slices * (size_t)in->record;
  const int room = !plane || in->slices == 1 ? tiles[0] * tiles[1] : (int)MAX(1, bytes / tile_bytes);
  double least = INFINITY;
  for (int cuts = (tiles[0] + room - 1) / room; cuts <= tiles[0] && halo_share(cuts, fixed->extent[1]) < least;
       cuts++) {
    const int width = MAX(1, (tiles[0] + cuts - 1) / cuts);
    const int depth = MAX(1, room / width);
    const int z_cuts = MAX(1, (tiles[1] + depth - 1) / depth);
    const double halo = halo_share(cuts, fixed->extent[1]) + halo_share(z_cuts, fixed->extent[2]);
    if (halo > least) continue;
    least = halo;
    column[0] = width * plan->tile[0];
    column[1] = (tiles[1] + z_cuts - 1) / z_cuts * plan->tile[1];
  }
}

/* Give the launch its order. @p layer gets the number of tiles in a column's time slice. */
static lq_status put_in_order(cuda_device *gpu, cuda_hop_plan *plan, size_t column_bytes, size_t *layer) {
  lq_launch *launch = &plan->launch;
  cuda_order_key key = { .padded = launch->fixed.hop.sided, .region = launch->fixed.hop.region };
  const cuda_order *order = NULL;
  if (key.region != LQ_REGION_ALL) {
    key.depth = launch->fixed.depth;
    key.parity = launch->args.hop.out.parity;
  }
  memcpy(key.tile, plan->tile, sizeof key.tile);
  choose_column(plan, column_bytes, key.column);
  LQ_TRY(cuda_order_for(gpu, launch, &key, &order));
  launch->args.hop.order = (const int *)order->blocks.data;
  launch->args.hop.blocks = order->count;
  *layer = (size_t)(key.column[0] / plan->tile[0]) * (size_t)(key.column[1] / plan->tile[1]);
  return LQ_OK;
}

static lq_status enqueue(cuda_device *gpu, void *data, int candidate) {
  cuda_hop_plan *plan = data;
  lq_launch *launch = &plan->launch;
  const lq_fixed_hop *hop = &launch->fixed.hop;
  const lq_format *in = &hop->in;
  size_t layer = 0;
  launch->args.hop.blocks = in->slots / CUDA_WARP;
  if (hop->ordered) LQ_TRY(put_in_order(gpu, plan, (size_t)candidates[candidate].column_kilobytes << 10, &layer));
  const bool alone = in->slices == 1 && !plan->spread;
  const int threads = alone ? candidates[candidate].threads : launch->threads;
  const int warps = alone ? threads / CUDA_WARP : hop->tile;
  const int group = hop->slice_warps * hop->turns * hop->together;
  const size_t groups = (size_t)((in->slices + group - 1) / group);
  const size_t blocks = (size_t)((launch->args.hop.blocks + warps - 1) / warps) * groups;
  launch->args.hop.sides.run = 0;
  if (hop->sided && candidates[candidate].sided)
    LQ_TRY(cuda_share_by_sides(gpu, blocks, layer * groups, &launch->args.hop.sides));
  return cuda_enqueue(gpu, plan->kernel, &launch->args, blocks, threads, plan->shared_bytes);
}

static lq_status add_warp_sums(cuda_device *gpu, const lq_launch *hop, int count) {
  static const lq_tuned_kernel kernel = { .name = "hop_sums",
                                          .family = "hop_sums",
                                          .file = "cuda/kernel/hop_sums.cuh" };
  lq_launch launch;
  lq_launch_init(&launch, &kernel, NULL, hop->args.bins, count);
  launch.threads = count > FEW_WARP_SUMS ? MANY_SUMS_THREADS : FEW_SUMS_THREADS;
  launch.fixed.sums = hop->fixed.sums;
  launch.fixed.hop_sums.norm = hop->fixed.hop.norm;
  launch.args.hop_sums.warp_sums = (const double *)gpu->warp_sums.data;
  launch.args.result = hop->args.result;
  memcpy(launch.args.target, hop->args.target, sizeof launch.args.target);
  return cuda_launch(&gpu->base, &launch);
}

lq_status cuda_hop(lq_device *device, const lq_launch *launch) {
  CUDA_ENTER(gpu, device);
  const lq_format *out = &launch->fixed.hop.out;
  const int warps_of_vector = out->slots / CUDA_WARP * out->flavours * out->ls;
  cuda_hop_plan plan = { .launch = *launch };
  cuda_shape_hop(gpu, &plan);
  LQ_TRY(cuda_kernel_for(gpu, &plan.launch, true, &plan.kernel));
  LQ_TRY(cuda_reserve(gpu, &gpu->warp_sums,
                      sizeof(double) * (size_t)warps_of_vector * (size_t)out->batch * (size_t)launch->fixed.sums));
  plan.launch.args.hop.warp_sums = (double *)gpu->warp_sums.data;

  int candidate = 0;
  if (launch->bytes > WORTH_TUNING_BYTES)
    LQ_TRY(cuda_tune(gpu, plan.kernel, (int)G_N_ELEMENTS(candidates) - !plan.launch.fixed.hop.sided,
                     launch->args.hop.x.data != launch->args.hop.out.data, enqueue, &plan, &candidate));
  LQ_TRY(enqueue(gpu, &plan, candidate));
  return launch->fixed.sums ? add_warp_sums(gpu, launch, warps_of_vector) : LQ_OK;
}
