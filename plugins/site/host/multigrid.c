/* The multigrid table. */
#include "site/host/multigrid.h"

#include <lattiq/plugin/multigrid.h>

#include "site/kernel/coarse_move.h"
#include "site/kernel/coarse_setup.h"

/* A bin for each vector of @p buffer, which is field[0], and an item for each slot. */
static void over_slots(lq_launch *launch, const lq_tuned_kernel *kernel, const lq_buffer *buffer) {
  lq_launch_init(launch, kernel, buffer, buffer->desc.batch, lq_buffer_slots(buffer));
  lq_launch_bind(launch, 0, buffer);
  launch->fixed.option[COARSE_WHOLE] = buffer->desc.sites == LQ_SITES_ALL;
}

static void describe_aggregation(lq_launch *launch, const lq_tuned_kernel *kernel, const lq_aggregation *a) {
  const lq_buffer_desc *fine = &a->fine->desc;
  over_slots(launch, kernel, a->fine);
  lq_launch_bind(launch, AGGREGATE_BASIS, a->basis);
  lq_launch_bind(launch, AGGREGATE_COARSE, a->coarse[0]);
  lq_launch_bind(launch, AGGREGATE_COARSE + 1, a->coarse[1]);
  memcpy(launch->fixed.option + AGGREGATE_BLOCK, a->block, sizeof a->block);
  launch->args.word[AGGREGATE_SPIN] = fine->sites == LQ_SITES_ODD;
  launch->flops = 4.0 * a->basis->desc.batch * (double)(lq_buffer_site_count(fine) * lq_buffer_site_length(fine));
}

static lq_status restrict_to(lq_device *device, const lq_aggregation *a) {
  static const lq_tuned_kernel kernel = { .name = "restrict_blocks", .file = "cuda/kernel/aggregate.cuh" };
  const int extent = a->block[a->face / 2];
  const int depth = a->depth ? a->depth : extent;
  lq_launch launch;
  describe_aggregation(&launch, &kernel, a);
  launch.args.word[AGGREGATE_DIRECTION] = a->face / 2;
  launch.args.word[AGGREGATE_FIRST_LAYER] = a->face % 2 ? 0 : extent - depth;
  launch.args.word[AGGREGATE_END_LAYER] = a->face % 2 ? depth : extent;
  launch.flops *= (double)depth / extent;
  launch.bytes *= (double)depth / extent;
  for (int part = 0; part < 2 && !a->accumulate && a->coarse[part]; part++)
    LQ_TRY(lq_backend_zero(device, a->coarse[part]->memory.data, a->coarse[part]->memory.bytes));
  return lq_launch_through(device, &launch, lq_backend_restrict);
}

static lq_status prolong(lq_device *device, const lq_aggregation *a) {
  static const lq_tuned_kernel kernel = { .name = "prolong_blocks", .file = "cuda/kernel/aggregate.cuh" };
  lq_launch launch;
  describe_aggregation(&launch, &kernel, a);
  return lq_launch_through(device, &launch, lq_backend_prolong);
}

static lq_status coarse_hop(lq_device *device, const lq_coarse_hop *hop) {
  static const lq_tuned_kernel kernel = { .name = "coarse_hop", .file = "cuda/kernel/coarse_hop.cuh" };
  const lq_buffer_desc *out = &hop->out->desc;
  lq_launch launch;
  over_slots(&launch, &kernel, hop->out);
  lq_launch_bind(&launch, COARSE_IN, hop->in);
  lq_launch_bind(&launch, COARSE_X, hop->x);
  lq_launch_bind(&launch, COARSE_MATRICES, hop->matrices);
  launch.fixed.option[COARSE_FACES] = hop->faces;
  launch.args.word[COARSE_FIRST_FACE] = hop->first_face;
  launch.args.value[0] = hop->scale;
  for (int face = 0; face < 8 && hop->ghosts; face++) launch.args.pointer[face] = hop->ghosts->receive[face];
  if (hop->faces) launch.bytes -= (double)hop->matrices->memory.bytes * (8 - hop->faces) / 8;
  launch.flops =
    8.0 * MAX(1, hop->faces) * out->colours * (double)(lq_buffer_site_count(out) * lq_buffer_site_length(out));
  return lq_launch_through(device, &launch, lq_backend_coarse_hop);
}

static int face_slots(const lq_launch *launch, int face) {
  return lq_coarse_face_sites((lq_call){ &launch->fixed, &launch->args }, face / 2) * launch->fixed.field[0].site_slots;
}

static void coarse_bytes(G_GNUC_UNUSED lq_device *device, const lq_buffer *in, size_t bytes[8]) {
  lq_launch launch;
  over_slots(&launch, &coarse_pack_kernel, in);
  lq_format format = in->format;
  for (int face = 0; face < 8; face++) {
    format.slots = face_slots(&launch, face) + format.lanes - 1;
    bytes[face] = lq_format_bytes(&format);
  }
}

static lq_status pack_faces(lq_device *device, const lq_buffer *in, lq_channel *ghosts) {
  lq_launch launch;
  over_slots(&launch, &coarse_pack_kernel, in);
  lq_backend_pack_begin(device, ghosts);
  launch.args.items = 0;
  for (int face = 0; face < 8; face++) {
    launch.args.items += face_slots(&launch, face);
    launch.args.pointer[face] = ghosts->send[face];
  }
  launch.bytes *= 2.0 * launch.args.items / lq_buffer_slots(in);
  LQ_TRY(lq_launch_run(device, &launch));
  return lq_backend_pack_end(device, ghosts);
}

static lq_status randomize(lq_device *device, lq_buffer *out, uint64_t seed) {
  lq_launch launch;
  over_slots(&launch, &null_noise_kernel, out);
  launch.args.word[0] = (int)(uint32_t)seed;
  launch.args.word[1] = (int)(uint32_t)(seed >> 32);
  return lq_launch_run(device, &launch);
}

static lq_status add_diagonal(lq_device *device, lq_buffer *matrices, double diagonal) {
  lq_launch launch;
  over_slots(&launch, &coarse_diagonal_kernel, matrices);
  launch.args.items = (int)lq_buffer_site_count(&matrices->desc);
  launch.args.value[0] = diagonal;
  launch.bytes /= matrices->desc.colours;
  return lq_launch_run(device, &launch);
}

/* The number of columns is even, so the last step ends in @p matrices. */
static lq_status invert(lq_device *device, lq_buffer *matrices, lq_buffer *scratch) {
  for (int k = 0; k < matrices->desc.batch; k++) {
    lq_launch launch;
    over_slots(&launch, &coarse_eliminate_kernel, k % 2 ? matrices : scratch);
    lq_launch_bind(&launch, 1, k % 2 ? scratch : matrices);
    launch.args.word[0] = k;
    LQ_TRY(lq_launch_run(device, &launch));
  }
  return LQ_OK;
}

static lq_status largest(lq_device *device, const lq_buffer *buffer, double *out) {
  lq_launch launch;
  over_slots(&launch, &coarse_largest_kernel, buffer);
  launch.args.bins = 1;
  launch.fixed.maximum = true;
  return lq_launch_sum(device, &launch, 1, out);
}

static lq_status factorise(lq_device *device, lq_buffer *gram, double threshold, double *lost) {
  lq_launch launch;
  over_slots(&launch, &inverse_cholesky_kernel, gram);
  launch.bits = 64;
  launch.threads = 32;
  launch.args.bins = 1;
  launch.args.items = (int)lq_buffer_site_count(&gram->desc);
  launch.args.value[0] = threshold;
  return lq_launch_sum(device, &launch, 1, lost);
}

const lq_multigrid_ops lq_site_multigrid_ops = {
  LQ_TABLE_HEAD(lq_multigrid_ops),
  .restrict_to = restrict_to,
  .prolong = prolong,
  .coarse_hop = coarse_hop,
  .coarse_bytes = coarse_bytes,
  .coarse_pack = pack_faces,
  .randomize = randomize,
  .add_diagonal = add_diagonal,
  .invert = invert,
  .largest = largest,
  .inverse_cholesky = factorise,
};
