/* Shaping and launching the hop; lq_fixed_hop has the terms. What is compiled follows from the case. What is
 * tuned changes no bit of the result: the threads of a block for one slice, and the width of the columns for more. */
#include "cuda/order.h"

enum {
  CACHED_BYTES = 20 << 20, /* fields that are larger together do not stay in L2 */
  WORTH_TUNING_BYTES = 50 << 20,
  MOST_BLOCK_SLICES = 16,
  CANDIDATES = 4
};

/* As measured on an H100. A thread wants 128 registers, 256 if it is wide (64 bits or more colours), and 80 for a lean
 * hop in 16 bits, which sets how many warps fit a multiprocessor. Staging pays once each warp has a few turns. It
 * goes with no tile: many small thread blocks, of which some stage while the others compute, gain more than a tile
 * saves of the traffic. */
enum {
  RESIDENT_WARPS = 16,
  WIDE_RESIDENT_WARPS = 8,
  LEAN_RESIDENT_WARPS = 24,
  LARGE_SITE_SLICES = 400000, /* a larger batch is tiled or staged */
  TILE = 4,
  TILE_IN_16_BITS = 2,
  SLICE_WARPS = 4,
  WIDE_SLICE_WARPS = 2,
  STAGGERED_TOGETHER = 3,
  ONE_SLICE_THREADS = 128,
  SPREAD_SITE_SLICES = 8192, /* a hop up to this size is spread */
  FEW_WARP_SUMS = 4096,      /* of a vector; the next two are the threads that add up few and many */
  FEW_SUMS_THREADS = 256,
  MANY_SUMS_THREADS = 512
};

typedef struct hop_plan {
  lq_launch launch;
  cuda_kernel *kernel;
  int tile[3];
  size_t shared_bytes;
  bool spread; /* see hop_spread.cuh */
} hop_plan;

static size_t staged_bytes(const lq_launch *launch) {
  const lq_fixed_hop *hop = &launch->fixed.hop;
  const int block = 8 * CUDA_STAGED_BYTES(hop->staged_pairs, launch->bits) +
                    2 * hop->staged_term * CUDA_STAGED_BYTES(hop->term.clover.pairs, launch->bits);
  return (size_t)block;
}

/* 16 bits are bound by instructions, so all that the slices share is unpacked once. Wider ones need the room in L1. */
static void choose_staging(lq_fixed_hop *hop) {
  const bool narrow = hop->in.precision == 16;
  const int turns = (hop->in.slices + hop->slice_warps - 1) / hop->slice_warps;
  const int groups = (turns * hop->slice_warps + MOST_BLOCK_SLICES - 1) / MOST_BLOCK_SLICES;
  hop->turns = (turns + groups - 1) / groups;
  hop->staged_pairs = narrow || hop->links.pairs == 9 ? 9 : 6;
  hop->staged_term = narrow && hop->term.clover.pairs && !hop->term.then.pairs;
}

/* More than this would spill from 80 registers. */
static bool is_lean(const lq_fixed *fixed) {
  const lq_fixed_hop *hop = &fixed->hop;
  const bool halos = fixed->split[0] || fixed->split[1] || fixed->split[2] || fixed->split[3];
  const bool terms = hop->term.then.pairs || hop->x_term.clover.pairs || (hop->term.clover.pairs && !hop->staged_term);
  return hop->in.precision == 16 && hop->in.flavours == 1 && !halos && !terms;
}

static void shape_batch(hop_plan *plan) {
  lq_launch *launch = &plan->launch;
  lq_fixed_hop *hop = &launch->fixed.hop;
  const lq_format *in = &hop->in;
  const bool wide = launch->bits == 64 || in->colours > 3;
  const bool large = (double)in->slots * in->slices > LARGE_SITE_SLICES;
  if (large && in->spins == 1 && in->colours == 3) hop->together = lq_divisor_up_to(in->slices, STAGGERED_TOGETHER);
  const int shares = in->slices / hop->together;
  const int most_warps = wide && large ? WIDE_SLICE_WARPS : SLICE_WARPS;
  const int divisor = lq_divisor_up_to(shares, most_warps);
  hop->slice_warps = divisor > 1 ? divisor : MIN(shares, most_warps);
  if (large && in->spins == 4 && in->colours == 3 && in->slices >= 2 * hop->slice_warps) choose_staging(hop);
  const int tile = !large || hop->staged_pairs ? 1 : in->precision == 16 && shares > 1 ? TILE_IN_16_BITS : TILE;
  const bool planes = cuda_plane_blocks(launch->fixed.extent) > 0;
  plan->tile[0] = planes ? 1 : tile;
  plan->tile[1] = planes && tile >= 2 ? 2 : 1;
  plan->tile[2] = planes && tile >= 4 ? 2 : 1;
  const int warps = wide ? WIDE_RESIDENT_WARPS : is_lean(&launch->fixed) ? LEAN_RESIDENT_WARPS : RESIDENT_WARPS;
  launch->blocks = MAX(1, warps / (tile * hop->slice_warps));
}

/* What is read or written once should not push the input out of the caches. */
static void hint_caches(lq_fixed_hop *hop) {
  const bool large = lq_format_bytes(&hop->links) + 2 * lq_format_bytes(&hop->in) > CACHED_BYTES;
  const int read_once = large ? LQ_STREAMING : LQ_READ_ONLY;
  const int read_by_each_slice = hop->in.slices == hop->together ? read_once : LQ_READ_ONLY;
  hop->in.streaming = LQ_READ_ONLY;
  hop->out.streaming = hop->x.streaming = hop->y.streaming = large ? LQ_STREAMING : 0;
  hop->links.streaming = hop->staged_pairs ? read_once : read_by_each_slice;
  hop->long_links.streaming = hop->term.clover.streaming = hop->term.then.streaming = read_by_each_slice;
  hop->x_term.clover.streaming = hop->x_term.then.streaming = read_by_each_slice;
  if (hop->staged_term) hop->term.clover.streaming = read_once;
}

static void shape_spread(hop_plan *plan) {
  static const lq_tuned_kernel kernel = { .name = "hop", .family = "hop", .file = "cuda/kernel/hop_spread.cuh" };
  lq_launch *launch = &plan->launch;
  plan->spread = true;
  plan->shared_bytes = (size_t)CUDA_STAGED_BYTES(CUDA_SPREAD_PAIRS, launch->bits);
  launch->kernel = &kernel;
  launch->threads = 8 * CUDA_WARP;
  launch->blocks = launch->bits == 64 ? 1 : 2;
}

static void shape(hop_plan *plan) {
  static const lq_tuned_kernel kernel = { .name = "hop", .family = "hop", .file = "cuda/kernel/hop.cuh" };
  lq_launch *launch = &plan->launch;
  lq_fixed_hop *hop = &launch->fixed.hop;
  const bool spread = hop->in.colours == 3 && (double)hop->in.slots * hop->in.slices <= SPREAD_SITE_SLICES;
  const bool batch = hop->in.slices > 1 && !spread;
  launch->kernel = &kernel;
  plan->tile[0] = plan->tile[1] = plan->tile[2] = hop->slice_warps = hop->turns = hop->together = 1;
  launch->threads = ONE_SLICE_THREADS;
  const int warps = launch->bits == 64 ? WIDE_RESIDENT_WARPS : RESIDENT_WARPS;
  launch->blocks = hop->in.colours > 3 ? 1 : warps * CUDA_WARP / ONE_SLICE_THREADS;
  if (batch) shape_batch(plan);
  hop->tile = plan->tile[0] * plan->tile[1] * plan->tile[2];
  hop->ordered = batch || hop->region != LQ_REGION_ALL;
  if (batch) launch->threads = CUDA_WARP * hop->tile * hop->slice_warps;
  plan->shared_bytes = staged_bytes(launch);
  if (spread) shape_spread(plan);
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
  static const size_t column_bytes_of[CANDIDATES] = { 5120 << 10, 2560 << 10, 10240 << 10, 1280 << 10 };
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
  const bool alone = in->slices == 1 && !plan->spread;
  const int threads = alone ? threads_of[candidate] : launch->threads;
  const int warps = alone ? threads / CUDA_WARP : hop->tile;
  const int group = hop->slice_warps * hop->turns * hop->together;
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
  shape(&plan);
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
