/* The multigrid table. */
#include "core/driver/coarse_shapes.h"
#include "core/driver/tables.h"
#include "core/driver/tuned.h"

#include "kernels/solver/coarse_move.h"
#include "kernels/solver/coarse_setup.h"

/* A bin for each vector of @p buffer, and an item for each slot. */
static void over_slots(lq_launch *launch, const lq_tuned_kernel *kernel, const lq_buffer *buffer) {
  lq_launch_init(launch, kernel, buffer, buffer->desc.batch, lq_buffer_slots(buffer));
  launch->fixed.whole = buffer->desc.sites == LQ_SITES_ALL;
}

static void describe_setup(lq_launch *launch, const lq_tuned_kernel *kernel, const lq_buffer *field) {
  over_slots(launch, kernel, field);
  LQ_BIND(launch, setup.field, field);
}

static void describe_aggregation(lq_launch *launch, const lq_tuned_kernel *kernel, const lq_aggregation *a) {
  const lq_buffer_desc *fine = &a->fine->desc;
  over_slots(launch, kernel, a->fine);
  LQ_BIND(launch, aggregate.fine, a->fine);
  LQ_BIND(launch, aggregate.basis, a->basis);
  LQ_BIND(launch, aggregate.coarse[0], a->coarse[0]);
  LQ_BIND(launch, aggregate.coarse[1], a->coarse[1]);
  memcpy(launch->fixed.aggregate.block, a->block, sizeof a->block);
  launch->args.aggregate.spin = fine->sites == LQ_SITES_ODD;
  launch->flops = 4.0 * a->basis->desc.batch * (double)(lq_buffer_site_count(fine) * lq_buffer_site_length(fine));
}

static lq_status restrict_to(lq_device *device, const lq_aggregation *a) {
  static const lq_tuned_kernel kernel = { .name = "restrict_blocks",
                                          .family = "aggregate",
                                          .file = "kernels/solver/block_transfer.h" };
  bool done = false;
  if (device->driver->restrict_to) LQ_TRY(device->driver->restrict_to(device->own, &lq_driver_locator, a, &done));
  if (done) return LQ_OK;
  const int extent = a->block[a->face / 2];
  const int depth = a->depth ? a->depth : extent;
  lq_launch launch;
  describe_aggregation(&launch, &kernel, a);
  launch.args.aggregate.direction = a->face / 2;
  launch.args.aggregate.first_layer = a->face % 2 ? 0 : extent - depth;
  launch.args.aggregate.end_layer = a->face % 2 ? depth : extent;
  launch.flops *= (double)depth / extent;
  launch.bytes *= (double)depth / extent;
  for (int part = 0; part < 2 && !a->accumulate && a->coarse[part]; part++)
    LQ_TRY(lq_device_zero(device, a->coarse[part]->memory.data, a->coarse[part]->memory.bytes));
  return lq_launch_through(device, &launch,
                           device->tuned->restrict_to ? device->tuned->restrict_to : lq_restrict_by_site);
}

static lq_status prolong(lq_device *device, const lq_aggregation *a) {
  static const lq_tuned_kernel kernel = { .name = "prolong_blocks",
                                          .family = "aggregate",
                                          .file = "kernels/solver/block_transfer.h" };
  bool done = false;
  if (device->driver->prolong) LQ_TRY(device->driver->prolong(device->own, &lq_driver_locator, a, &done));
  if (done) return LQ_OK;
  lq_launch launch;
  describe_aggregation(&launch, &kernel, a);
  return lq_launch_through(device, &launch, device->tuned->prolong ? device->tuned->prolong : lq_prolong_by_site);
}

static lq_status coarse_hop(lq_device *device, const lq_coarse_hop *hop) {
  static const lq_tuned_kernel kernel = { .name = "coarse_hop", .family = "coarse" };
  bool done = false;
  if (device->driver->coarse_hop) LQ_TRY(device->driver->coarse_hop(device->own, &lq_driver_locator, hop, &done));
  if (done) return LQ_OK;
  const lq_buffer_desc *out = &hop->out->desc;
  lq_launch launch;
  over_slots(&launch, &kernel, hop->out);
  LQ_BIND(&launch, coarse.out, hop->out);
  LQ_BIND(&launch, coarse.in, hop->in);
  LQ_BIND(&launch, coarse.x, hop->x);
  LQ_BIND(&launch, coarse.matrices, hop->matrices);
  if (hop->ghosts) launch.fixed.coarse.ghost = hop->ghosts->ghost;
  launch.fixed.coarse.faces = hop->faces;
  launch.args.coarse.first_face = hop->first_face;
  launch.args.coarse.scale = hop->scale;
  for (int face = 0; face < 8 && hop->ghosts; face++) launch.args.coarse.ghosts[face] = hop->ghosts->receive[face];
  if (hop->faces) launch.bytes -= (double)hop->matrices->memory.bytes * (8 - hop->faces) / 8;
  launch.flops =
    8.0 * MAX(1, hop->faces) * out->colours * (double)(lq_buffer_site_count(out) * lq_buffer_site_length(out));
  return lq_launch_through(device, &launch,
                           device->tuned->coarse_hop ? device->tuned->coarse_hop : lq_coarse_hop_by_site);
}

/* A ghost zone does not depend on the width of a processor's vectors, which may differ from rank to rank. */
static void describe_pack(lq_launch *launch, const lq_device *device, const lq_buffer *in) {
  over_slots(launch, &coarse_pack_kernel, in);
  LQ_BIND(launch, pack.in, in);
  launch->fixed.pack.ghost =
    lq_format_new(device->site_lanes, device->info.chunk_bytes, in->desc.precision, 2, false, in->desc.batch, 0);
  launch->fixed.pack.ghost.site_slots = in->desc.colours;
}

static void coarse_bytes(lq_device *device, const lq_buffer *in, size_t bytes[8]) {
  lq_launch launch;
  describe_pack(&launch, device, in);
  lq_pack_bytes(&launch, bytes);
}

static lq_status pack_faces(lq_device *device, const lq_buffer *in, lq_channel *ghosts) {
  lq_launch launch;
  describe_pack(&launch, device, in);
  return lq_pack_through(device, &launch, ghosts, lq_launch_plain);
}

static lq_status randomize(lq_device *device, lq_buffer *out, uint64_t seed) {
  lq_launch launch;
  describe_setup(&launch, &null_noise_kernel, out);
  launch.args.setup.seed = seed;
  return lq_launch_run(device, &launch);
}

static lq_status add_diagonal(lq_device *device, lq_buffer *matrices, double diagonal) {
  lq_launch launch;
  describe_setup(&launch, &coarse_diagonal_kernel, matrices);
  launch.args.items = (int)lq_buffer_site_count(&matrices->desc);
  launch.args.setup.diagonal = diagonal;
  launch.bytes /= matrices->desc.colours;
  return lq_launch_run(device, &launch);
}

/* The number of columns is even, so the last step ends in @p matrices. */
static lq_status invert(lq_device *device, lq_buffer *matrices, lq_buffer *scratch) {
  for (int k = 0; k < matrices->desc.batch; k++) {
    lq_launch launch;
    describe_setup(&launch, &coarse_eliminate_kernel, k % 2 ? matrices : scratch);
    LQ_BIND(&launch, setup.before, k % 2 ? scratch : matrices);
    launch.args.setup.pivot_column = k;
    LQ_TRY(lq_launch_run(device, &launch));
  }
  return LQ_OK;
}

static lq_status largest(lq_device *device, const lq_buffer *buffer, double *out) {
  lq_launch launch;
  describe_setup(&launch, &coarse_largest_kernel, buffer);
  launch.args.bins = 1;
  launch.fixed.maximum = true;
  return lq_launch_sum(device, &launch, 1, out);
}

static lq_status factorise(lq_device *device, lq_buffer *gram, double threshold, double *lost) {
  lq_launch launch;
  describe_setup(&launch, &inverse_cholesky_kernel, gram);
  launch.bits = 64;
  launch.threads = LQ_FEW_THREADS;
  launch.args.bins = 1;
  launch.args.items = (int)lq_buffer_site_count(&gram->desc);
  launch.args.setup.threshold = threshold;
  return lq_launch_sum(device, &launch, 1, lost);
}

const lq_multigrid_ops lq_driver_multigrid_ops = {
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
