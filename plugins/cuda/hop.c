/* Shaping and launching the hop; kernel/hop_shape.h has the terms. What is compiled follows from the case. What is
 * tuned changes no bit of the result: the threads of a block for one slice, and the width of the columns for more. */
#include "cuda/kernel/hop_shape.h"
#include "cuda/order.h"

enum {
  CACHED_BYTES = 20 << 20, /* fields that are larger together do not stay in L2 */
  WORTH_TUNING_BYTES = 50 << 20,
  MOST_BLOCK_SLICES = 16,
  CANDIDATES = 4
};

typedef struct hop_plan {
  lq_launch launch;
  cuda_kernel *kernel;
  int tile[3];
  size_t shared_bytes;
} hop_plan;

static size_t staged_bytes(const lq_launch *launch, int tile) {
  return (size_t)tile * 8 * 32 * (size_t)launch->fixed.option[HOP_STAGED] * (size_t)launch->bits / 4;
}

/* As measured on an H100. A thread wants 128 registers, 256 in 64 bits, and 80 for a bare hop in 16 bits. Staging pays
 * once each warp has a few turns. */
static void shape_batch(hop_plan *plan, const cuda_device *gpu) {
  lq_launch *launch = &plan->launch;
  int *option = launch->fixed.option;
  const lq_format *in = &launch->fixed.field[HOP_IN];
  const bool wide = launch->bits == 64 || in->colours > 3;
  const bool large = (double)in->slots * in->slices > 4e5;
  const int most_warps = wide && large ? 2 : 4;
  const int divisor = lq_divisor_up_to(in->slices, most_warps);
  const int slice_warps = divisor > 1 ? divisor : MIN(in->slices, most_warps);
  option[HOP_SLICE_WARPS] = slice_warps;
  if (large && in->spins == 4 && in->colours == 3 && in->slices >= 2 * slice_warps) {
    const int turns = (in->slices + slice_warps - 1) / slice_warps;
    const int groups = (turns * slice_warps + MOST_BLOCK_SLICES - 1) / MOST_BLOCK_SLICES;
    option[HOP_TURNS] = (turns + groups - 1) / groups;
    option[HOP_STAGED] = launch->fixed.field[HOP_LINKS].pairs == 9 ? 9 : 6;
  }
  int tile = !large ? 1 : in->precision == 16 ? 2 : 4;
  while (tile > 1 && staged_bytes(launch, tile) > gpu->shared_bytes * 2 / 3) tile /= 2;
  const bool planes = cuda_plane_blocks(launch->fixed.local) > 0;
  plan->tile[0] = planes ? 1 : tile;
  plan->tile[1] = planes && tile >= 2 ? 2 : 1;
  plan->tile[2] = planes && tile >= 4 ? 2 : 1;
  const int warps = wide ? 8 : in->precision == 16 && option[HOP_PLAIN] && in->flavours == 1 ? 24 : 16;
  launch->blocks = MAX(1, warps / (tile * slice_warps));
}

/* What is read or written once should not push the input out of the caches. */
static void hint_caches(lq_launch *launch) {
  lq_format *field = launch->fixed.field;
  const bool large = lq_format_bytes(&field[HOP_LINKS]) + 2 * lq_format_bytes(&field[HOP_IN]) > CACHED_BYTES;
  for (int i = 0; i < LQ_CALL_FIELDS; i++) {
    const bool spinor = i == HOP_OUT || i == HOP_X || i == HOP_Y;
    const bool once = spinor || field[HOP_IN].slices == 1 || (i == HOP_LINKS && launch->fixed.option[HOP_STAGED]);
    if (field[i].pairs && i != HOP_GHOST)
      field[i].streaming = large && once && i != HOP_IN ? LQ_STREAMING : spinor ? 0 : LQ_READ_ONLY;
  }
}

static void shape(hop_plan *plan, const cuda_device *gpu) {
  static const lq_tuned_kernel kernel = { .name = "hop", .file = "cuda/kernel/hop.cuh" };
  lq_launch *launch = &plan->launch;
  int *option = launch->fixed.option;
  lq_format *field = launch->fixed.field;
  const bool batch = field[HOP_IN].slices > 1;
  launch->kernel = &kernel;
  plan->tile[0] = plan->tile[1] = plan->tile[2] = option[HOP_SLICE_WARPS] = option[HOP_TURNS] = 1;
  launch->threads = 128;
  launch->blocks = field[HOP_IN].colours > 3 ? 1 : launch->bits == 64 ? 2 : 4;
  if (batch) shape_batch(plan, gpu);
  option[HOP_TILE] = plan->tile[0] * plan->tile[1] * plan->tile[2];
  option[HOP_ORDERED] = batch || option[HOP_REGION] != LQ_REGION_ALL;
  if (batch) launch->threads = 32 * option[HOP_TILE] * option[HOP_SLICE_WARPS];
  plan->shared_bytes = staged_bytes(launch, option[HOP_TILE]);
  hint_caches(launch);
}

/* Columns whose time slices hold about this much of the input, and are as square in y and z as can be. */
static void choose_column(const hop_plan *plan, size_t bytes, int column[2]) {
  const lq_fixed *fixed = &plan->launch.fixed;
  const lq_format *in = &fixed->field[HOP_IN];
  const int plane = cuda_plane_blocks(fixed->local);
  const int extent[2] = { plane ? plane : in->slots / 32, plane ? fixed->local[2] : 1 };
  int cuts[2] = { 1, 1 };
  for (;;) {
    for (int i = 0; i < 2; i++)
      column[i] = (extent[i] + cuts[i] * plan->tile[i] - 1) / (cuts[i] * plan->tile[i]) * plan->tile[i];
    const bool least = column[0] == plan->tile[0] && column[1] == plan->tile[1];
    if (!plane || least || in->slices == 1 ||
        (size_t)column[0] * (size_t)column[1] * (size_t)in->slices * (size_t)in->record <= bytes)
      return;
    cuts[fixed->local[1] * cuts[1] <= fixed->local[2] * cuts[0]]++;
  }
}

static lq_status enqueue(cuda_device *gpu, void *data, int candidate) {
  static const int threads_of[CANDIDATES] = { 128, 64, 96, 32 };
  static const size_t column_bytes_of[CANDIDATES] = { 5 << 19, 5 << 20, 10 << 20, 5 << 18 };
  hop_plan *plan = data;
  lq_launch *launch = &plan->launch;
  const int *option = launch->fixed.option;
  const lq_format *in = &launch->fixed.field[HOP_IN];
  launch->args.block_items = in->slots / 32;
  if (option[HOP_ORDERED]) {
    cuda_order_key key = { .region = option[HOP_REGION] };
    const cuda_order *order = NULL;
    if (key.region != LQ_REGION_ALL) {
      key.depth = lq_hop_depth((lq_call){ &launch->fixed, &launch->args });
      key.parity = launch->args.parity[HOP_OUT];
    }
    memcpy(key.tile, plan->tile, sizeof key.tile);
    choose_column(plan, column_bytes_of[candidate], key.column);
    LQ_TRY(cuda_order_for(gpu, launch, &key, &order));
    launch->args.backend[HOP_ORDER] = order->blocks.data;
    launch->args.block_items = order->count;
  }
  const int threads = in->slices == 1 ? threads_of[candidate] : launch->threads;
  const int warps = in->slices == 1 ? threads / 32 : option[HOP_TILE];
  const int group = option[HOP_SLICE_WARPS] * option[HOP_TURNS];
  const size_t blocks =
    (size_t)((launch->args.block_items + warps - 1) / warps) * (size_t)((in->slices + group - 1) / group);
  return cuda_enqueue(gpu, plan->kernel, &launch->args, blocks, threads, plan->shared_bytes);
}

static lq_status add_warp_sums(cuda_device *gpu, const lq_launch *hop, int count) {
  static const lq_tuned_kernel kernel = { .name = "hop_sums", .file = "cuda/kernel/small.cuh" };
  lq_launch launch;
  lq_launch_init(&launch, &kernel, NULL, hop->args.bins, count);
  launch.threads = count > 4096 ? 512 : 256;
  launch.fixed.sums = hop->fixed.sums;
  launch.fixed.option[0] = hop->fixed.option[HOP_NORM];
  launch.args.pointer[0] = gpu->warp_sums.data;
  launch.args.result = hop->args.result;
  memcpy(launch.args.target, hop->args.target, sizeof launch.args.target);
  return lq_backend_launch(&gpu->base, &launch);
}

lq_status lq_backend_hop(lq_device *device, const lq_launch *launch) {
  cuda_device *gpu = cuda_enter(device);
  const lq_format *out = &launch->fixed.field[HOP_OUT];
  const int warps_of_vector = out->slots / 32 * out->flavours * out->ls;
  hop_plan plan = { .launch = *launch };
  shape(&plan, gpu);
  LQ_TRY(cuda_kernel_for(gpu, &plan.launch, true, &plan.kernel));
  LQ_TRY(cuda_reserve(gpu, &gpu->warp_sums,
                      sizeof(double) * (size_t)warps_of_vector * (size_t)out->batch * (size_t)launch->fixed.sums));
  plan.launch.args.backend[HOP_PARTIAL] = gpu->warp_sums.data;

  int candidate = 0;
  if (launch->bytes > WORTH_TUNING_BYTES)
    LQ_TRY(cuda_tune(gpu, plan.kernel, CANDIDATES, launch->args.field[HOP_X] != launch->args.field[HOP_OUT], enqueue,
                     &plan, &candidate));
  LQ_TRY(enqueue(gpu, &plan, candidate));
  return launch->fixed.sums ? add_warp_sums(gpu, launch, warps_of_vector) : LQ_OK;
}

lq_status lq_backend_spinor_pack(lq_device *device, const lq_launch *launch) {
  return lq_backend_launch(device, launch);
}
