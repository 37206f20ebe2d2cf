/* Shaping and launching the hop; lq_fixed_hop has the terms. What is compiled follows from the case. What is
 * tuned changes no bit of the result: the threads of a block for one slice, and the width of the columns for more. */
#include "cuda/order.h"

enum {
  CACHED_BYTES = 20 << 20, /* fields that are larger together do not stay in L2 */
  WORTH_TUNING_BYTES = 50 << 20,
  MOST_BLOCK_SLICES = 16,
  CANDIDATES = 4
};

/* As measured on an H100. A thread wants 128 registers, 256 if it is wide (64 bits or more colours), and 80 for a bare
 * hop in 16 bits, which sets how many warps fit a multiprocessor. Staging pays once each warp has a few turns. */
enum {
  RESIDENT_WARPS = 16,
  WIDE_RESIDENT_WARPS = 8,
  BARE_RESIDENT_WARPS = 24,
  LARGE_SITE_SLICES = 400000, /* a larger batch is tiled and staged */
  TILE = 4,
  TILE_IN_16_BITS = 2,
  SLICE_WARPS = 4,
  WIDE_SLICE_WARPS = 2,
  ONE_SLICE_THREADS = 128,
  FEW_WARP_SUMS = 4096, /* of a vector; the next two are the threads that add up few and many */
  FEW_SUMS_THREADS = 256,
  MANY_SUMS_THREADS = 512
};

typedef struct hop_plan {
  lq_launch launch;
  cuda_kernel *kernel;
  int tile[3];
  size_t shared_bytes;
} hop_plan;

static size_t staged_bytes(const lq_launch *launch, int tile) {
  return (size_t)tile * 8 * CUDA_WARP * (size_t)launch->fixed.hop.staged_pairs * (size_t)launch->bits / 4;
}

static void shape_batch(hop_plan *plan, const cuda_device *gpu) {
  lq_launch *launch = &plan->launch;
  lq_fixed_hop *hop = &launch->fixed.hop;
  const lq_format *in = &hop->in;
  const bool wide = launch->bits == 64 || in->colours > 3;
  const bool large = (double)in->slots * in->slices > LARGE_SITE_SLICES;
  const int most_warps = wide && large ? WIDE_SLICE_WARPS : SLICE_WARPS;
  const int divisor = lq_divisor_up_to(in->slices, most_warps);
  const int slice_warps = divisor > 1 ? divisor : MIN(in->slices, most_warps);
  hop->slice_warps = slice_warps;
  if (large && in->spins == 4 && in->colours == 3 && in->slices >= 2 * slice_warps) {
    const int turns = (in->slices + slice_warps - 1) / slice_warps;
    const int groups = (turns * slice_warps + MOST_BLOCK_SLICES - 1) / MOST_BLOCK_SLICES;
    hop->turns = (turns + groups - 1) / groups;
    hop->staged_pairs = hop->links.pairs == 9 ? 9 : 6;
  }
  int tile = !large ? 1 : in->precision == 16 ? TILE_IN_16_BITS : TILE;
  while (tile > 1 && staged_bytes(launch, tile) > gpu->shared_bytes * 2 / 3) tile /= 2;
  const bool planes = cuda_plane_blocks(launch->fixed.extent) > 0;
  plan->tile[0] = planes ? 1 : tile;
  plan->tile[1] = planes && tile >= 2 ? 2 : 1;
  plan->tile[2] = planes && tile >= 4 ? 2 : 1;
  const int *split = launch->fixed.split;
  const bool halos = split[0] || split[1] || split[2] || split[3]; /* their addresses would spill from 80 registers */
  const bool bare = in->precision == 16 && hop->plain && in->flavours == 1 && !halos;
  const int warps = wide ? WIDE_RESIDENT_WARPS : bare ? BARE_RESIDENT_WARPS : RESIDENT_WARPS;
  launch->blocks = MAX(1, warps / (tile * slice_warps));
}

/* What is read or written once should not push the input out of the caches. */
static void hint_caches(lq_fixed_hop *hop) {
  const bool large = lq_format_bytes(&hop->links) + 2 * lq_format_bytes(&hop->in) > CACHED_BYTES;
  const int read_once = large ? LQ_STREAMING : LQ_READ_ONLY;
  const int read_by_each_slice = hop->in.slices == 1 ? read_once : LQ_READ_ONLY;
  hop->in.streaming = LQ_READ_ONLY;
  hop->out.streaming = hop->x.streaming = hop->y.streaming = large ? LQ_STREAMING : 0;
  hop->links.streaming = hop->staged_pairs ? read_once : read_by_each_slice;
  hop->long_links.streaming = hop->term.clover.streaming = hop->term.then.streaming = read_by_each_slice;
  hop->x_term.clover.streaming = hop->x_term.then.streaming = read_by_each_slice;
}

static void shape(hop_plan *plan, const cuda_device *gpu) {
  static const lq_tuned_kernel kernel = { .name = "hop", .family = "hop", .file = "cuda/kernel/hop.cuh" };
  lq_launch *launch = &plan->launch;
  lq_fixed_hop *hop = &launch->fixed.hop;
  const bool batch = hop->in.slices > 1;
  launch->kernel = &kernel;
  plan->tile[0] = plan->tile[1] = plan->tile[2] = hop->slice_warps = hop->turns = 1;
  launch->threads = ONE_SLICE_THREADS;
  const int warps = launch->bits == 64 ? WIDE_RESIDENT_WARPS : RESIDENT_WARPS;
  launch->blocks = hop->in.colours > 3 ? 1 : warps * CUDA_WARP / ONE_SLICE_THREADS;
  if (batch) shape_batch(plan, gpu);
  hop->tile = plan->tile[0] * plan->tile[1] * plan->tile[2];
  hop->ordered = batch || hop->region != LQ_REGION_ALL;
  if (batch) launch->threads = CUDA_WARP * hop->tile * hop->slice_warps;
  plan->shared_bytes = staged_bytes(launch, hop->tile);
  hint_caches(hop);
}

/* Columns whose time slices hold about this much of the input, and are as square in y and z as can be. */
static void choose_column(const hop_plan *plan, size_t bytes, int column[2]) {
  const lq_fixed *fixed = &plan->launch.fixed;
  const lq_format *in = &fixed->hop.in;
  const int plane = cuda_plane_blocks(fixed->extent);
  const int extent[2] = { plane ? plane : in->slots / CUDA_WARP, plane ? fixed->extent[2] : 1 };
  int cuts[2] = { 1, 1 };
  for (;;) {
    for (int i = 0; i < 2; i++)
      column[i] = (extent[i] + cuts[i] * plan->tile[i] - 1) / (cuts[i] * plan->tile[i]) * plan->tile[i];
    const bool least = column[0] == plan->tile[0] && column[1] == plan->tile[1];
    if (!plane || least || in->slices == 1 ||
        (size_t)column[0] * (size_t)column[1] * (size_t)in->slices * (size_t)in->record <= bytes)
      return;
    cuts[fixed->extent[1] * cuts[1] <= fixed->extent[2] * cuts[0]]++;
  }
}

static lq_status enqueue(cuda_device *gpu, void *data, int candidate) {
  static const int threads_of[CANDIDATES] = { ONE_SLICE_THREADS, 64, 96, 32 };
  static const size_t column_bytes_of[CANDIDATES] = { 2560 << 10, 5120 << 10, 10240 << 10, 1280 << 10 };
  hop_plan *plan = data;
  lq_launch *launch = &plan->launch;
  const lq_fixed_hop *hop = &launch->fixed.hop;
  const lq_format *in = &hop->in;
  launch->args.hop.blocks = in->slots / CUDA_WARP;
  if (hop->ordered) {
    cuda_order_key key = { .region = hop->region };
    const cuda_order *order = NULL;
    if (key.region != LQ_REGION_ALL) {
      key.depth = launch->fixed.depth;
      key.parity = launch->args.hop.out.parity;
    }
    memcpy(key.tile, plan->tile, sizeof key.tile);
    choose_column(plan, column_bytes_of[candidate], key.column);
    LQ_TRY(cuda_order_for(gpu, launch, &key, &order));
    launch->args.hop.order = (const int *)order->blocks.data;
    launch->args.hop.blocks = order->count;
  }
  const int threads = in->slices == 1 ? threads_of[candidate] : launch->threads;
  const int warps = in->slices == 1 ? threads / CUDA_WARP : hop->tile;
  const int group = hop->slice_warps * hop->turns;
  const size_t blocks =
    (size_t)((launch->args.hop.blocks + warps - 1) / warps) * (size_t)((in->slices + group - 1) / group);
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
  hop_plan plan = { .launch = *launch };
  shape(&plan, gpu);
  LQ_TRY(cuda_kernel_for(gpu, &plan.launch, true, &plan.kernel));
  LQ_TRY(cuda_reserve(gpu, &gpu->warp_sums,
                      sizeof(double) * (size_t)warps_of_vector * (size_t)out->batch * (size_t)launch->fixed.sums));
  plan.launch.args.hop.warp_sums = (double *)gpu->warp_sums.data;

  int candidate = 0;
  if (launch->bytes > WORTH_TUNING_BYTES)
    LQ_TRY(cuda_tune(gpu, plan.kernel, CANDIDATES, launch->args.hop.x.data != launch->args.hop.out.data, enqueue, &plan,
                     &candidate));
  LQ_TRY(enqueue(gpu, &plan, candidate));
  return launch->fixed.sums ? add_warp_sums(gpu, launch, warps_of_vector) : LQ_OK;
}
