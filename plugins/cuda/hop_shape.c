/* The kernel of a hop, which follows from the case; lq_fixed_hop has the terms. */
#include "cuda/hop_shape.h"

#include "cuda/order.h"

enum {
  CACHED_BYTES = 20 << 20, /* fields that are larger together do not stay in L2 */
  MOST_BLOCK_SLICES = 16,
  MOST_BLOCK_SLICES_IN_32_BITS = 12
};

/* As measured on an H100. A thread wants 128 registers, 256 if it is wide (64 bits or more colours), and 80 for a lean
 * hop in 16 bits, which sets how many warps fit a multiprocessor. Staging pays once each warp has a few turns. It
 * goes with no tile: many small thread blocks, of which some stage while the others compute, gain more than a tile
 * saves of the traffic. In 16 bits they are smallest where shared memory holds nothing but links, and has room for
 * eight. */
enum {
  RESIDENT_WARPS = 16,
  WIDE_RESIDENT_WARPS = 8,
  LEAN_RESIDENT_WARPS = 24,
  LARGE_SITE_SLICES = 400000, /* a larger batch is tiled or staged */
  TILE = 4,
  TILE_IN_16_BITS = 2,
  SLICE_WARPS = 4,
  FEW_SLICE_WARPS = 2,
  ROOMY_SHARED_BYTES = 200 << 10,
  STAGGERED_TOGETHER = 3,
  SPREAD_SITE_SLICES = 4096 /* a hop up to this size is spread */
};

static size_t staged_bytes(const lq_launch *launch) {
  const lq_fixed_hop *hop = &launch->fixed.hop;
  const int block = hop->staged_spots * CUDA_SPOTS_BYTES + 8 * CUDA_STAGED_BYTES(hop->staged_pairs, launch->bits) +
                    2 * hop->staged_term * CUDA_STAGED_BYTES(hop->term.clover.pairs, launch->bits);
  return (size_t)block;
}

/* 16 bits are bound by instructions, so all that the slices share is unpacked once. Wider ones need the room in L1. */
static void choose_staging(lq_fixed_hop *hop) {
  const bool narrow = hop->in.precision == 16;
  const int turns = (hop->in.slices + hop->slice_warps - 1) / hop->slice_warps;
  const int most = hop->in.precision == 32 ? MOST_BLOCK_SLICES_IN_32_BITS : MOST_BLOCK_SLICES;
  const int groups = (turns * hop->slice_warps + most - 1) / most;
  hop->turns = (turns + groups - 1) / groups;
  hop->staged_pairs = narrow || hop->links.pairs == 9 ? 9 : 6;
  hop->staged_term = narrow && hop->term.clover.pairs && !hop->term.then.pairs;
  hop->staged_spots = hop->in.flavours == 1 && lq_format_bytes(&hop->in) / 4 <= UINT32_MAX;
}

/* More than this would spill from 80 registers. */
static bool is_lean(const lq_fixed *fixed) {
  const lq_fixed_hop *hop = &fixed->hop;
  const bool halos = fixed->split[0] || fixed->split[1] || fixed->split[2] || fixed->split[3];
  const bool terms = hop->term.then.pairs || hop->x_term.clover.pairs || (hop->term.clover.pairs && !hop->staged_term);
  return hop->in.precision == 16 && hop->in.flavours == 1 && !halos && !terms;
}

static bool has_clover(const lq_fixed_hop *hop) {
  return hop->term.clover.pairs || hop->term.then.pairs || hop->x_term.clover.pairs || hop->x_term.then.pairs;
}

static void shape_batch(const cuda_device *gpu, cuda_hop_plan *plan) {
  lq_launch *launch = &plan->launch;
  lq_fixed_hop *hop = &launch->fixed.hop;
  const lq_format *in = &hop->in;
  const bool wide = launch->bits == 64 || in->colours > 3;
  const bool large = (double)in->slots * in->slices > LARGE_SITE_SLICES;
  if (large && in->spins == 1 && in->colours == 3) hop->together = lq_divisor_up_to(in->slices, STAGGERED_TOGETHER);
  const int shares = in->slices / hop->together;
  const bool bare = in->precision == 16 && in->spins == 4 && in->slices >= 2 * SLICE_WARPS && !has_clover(hop);
  const bool few = large && (wide || (bare && gpu->shared_bytes >= ROOMY_SHARED_BYTES));
  const int most_warps = few ? FEW_SLICE_WARPS : SLICE_WARPS;
  const int divisor = lq_divisor_up_to(shares, most_warps);
  hop->slice_warps = divisor > 1 ? divisor : MIN(shares, most_warps);
  if (large && in->spins == 4 && in->colours == 3 && in->slices >= 2 * hop->slice_warps) choose_staging(hop);
  const int tile = !large || hop->staged_pairs ? 1 : in->precision == 16 && shares > 1 ? TILE_IN_16_BITS : TILE;
  const bool planes = cuda_plane_blocks(launch->fixed.extent) > 0;
  hop->sided = large && planes && hop->region != LQ_REGION_BOUNDARY;
  plan->tile[0] = planes ? 1 : tile;
  plan->tile[1] = planes && tile >= 2 ? 2 : 1;
  plan->tile[2] = planes && tile >= 4 ? 2 : 1;
  const int warps = wide ? WIDE_RESIDENT_WARPS : !few && is_lean(&launch->fixed) ? LEAN_RESIDENT_WARPS : RESIDENT_WARPS;
  launch->blocks = MAX(1, warps / (tile * hop->slice_warps));
}

/* What is read or written once should not push the input out of the caches. */
static void hint_caches(lq_fixed_hop *hop) {
  const bool large = lq_format_bytes(&hop->links) + 2 * lq_format_bytes(&hop->in) > CACHED_BYTES;
  const int read_once = large ? LQ_STREAMING : LQ_READ_ONLY;
  const int read_by_each_slice = hop->in.slices == hop->together ? read_once : LQ_READ_ONLY;
  hop->in.streaming = LQ_READ_ONLY;
  if (hop->staged_pairs) {
    hop->last_in = hop->in;
    hop->last_in.streaming = read_once;
  }
  hop->out.streaming = hop->x.streaming = hop->y.streaming = large ? LQ_STREAMING : 0;
  hop->links.streaming = hop->staged_pairs ? read_once : read_by_each_slice;
  hop->long_links.streaming = hop->term.clover.streaming = hop->term.then.streaming = read_by_each_slice;
  hop->x_term.clover.streaming = hop->x_term.then.streaming = read_by_each_slice;
  if (hop->staged_term) hop->term.clover.streaming = read_once;
}

static void shape_spread(cuda_hop_plan *plan) {
  static const lq_tuned_kernel kernel = { .name = "hop", .family = "hop", .file = "cuda/kernel/hop_spread.cuh" };
  lq_launch *launch = &plan->launch;
  plan->spread = true;
  plan->shared_bytes = (size_t)CUDA_STAGED_BYTES(CUDA_SPREAD_PAIRS, launch->bits);
  launch->kernel = &kernel;
  launch->threads = 8 * CUDA_WARP;
  launch->blocks = launch->bits == 64 ? 1 : 2;
}

void cuda_shape_hop(const cuda_device *gpu, cuda_hop_plan *plan) {
  static const lq_tuned_kernel kernel = { .name = "hop", .family = "hop", .file = "cuda/kernel/hop.cuh" };
  lq_launch *launch = &plan->launch;
  lq_fixed_hop *hop = &launch->fixed.hop;
  const bool spread = hop->in.colours == 3 && (double)hop->in.slots * hop->in.slices <= SPREAD_SITE_SLICES;
  const bool batch = hop->in.slices > 1 && !spread;
  launch->kernel = &kernel;
  plan->tile[0] = plan->tile[1] = plan->tile[2] = hop->slice_warps = hop->turns = hop->together = 1;
  launch->threads = CUDA_ONE_SLICE_THREADS;
  const int warps = launch->bits == 64 ? WIDE_RESIDENT_WARPS : RESIDENT_WARPS;
  launch->blocks = hop->in.colours > 3 ? 1 : warps * CUDA_WARP / CUDA_ONE_SLICE_THREADS;
  if (batch) shape_batch(gpu, plan);
  hop->tile = plan->tile[0] * plan->tile[1] * plan->tile[2];
  hop->ordered = batch || hop->region != LQ_REGION_ALL;
  if (batch) launch->threads = CUDA_WARP * hop->tile * hop->slice_warps;
  plan->shared_bytes = staged_bytes(launch);
  if (spread) shape_spread(plan);
  hint_caches(hop);
}
