/* The stencil and halo tables. */
#include "core/driver/tables.h"
#include "core/driver/tuned.h"

#include "kernels/solver/spinor_pack.h"

G_STATIC_ASSERT((int)HOP_ALL == LQ_REGION_ALL && (int)HOP_INTERIOR == LQ_REGION_INTERIOR &&
                (int)HOP_BOUNDARY == LQ_REGION_BOUNDARY);

/* The customary counts for one slice of one site. */
enum { CLOVER_FLOPS = 504, STAGGERED_FLOPS = 570, IMPROVED_STAGGERED_FLOPS = 1146 };

/* On a GPU, a block of the fifth dimension's kernel is larger once a site's values of s take more than a few warps. */
enum { FIFTH_FEW_WARPS = 4, FIFTH_SMALL_BLOCK = 128, FIFTH_LARGE_BLOCK = 256 };

static double site_slices(const lq_buffer *spinor) {
  return (double)lq_buffer_site_count(&spinor->desc) * spinor->format.slices;
}

static void bind_term(lq_launch *launch, lq_fixed_term *fixed, lq_varying_term *args, const lq_site_term *term,
                      const lq_buffer *spinor) {
  lq_launch_bind(launch, &fixed->clover, &args->clover, term->clover);
  lq_launch_bind(launch, &fixed->then, &args->then, term->then);
  args->diagonal = term->diagonal;
  args->twist = term->twist;
  fixed->has_diagonal = term->diagonal != 0;
  fixed->has_twist = term->twist != 0;
  launch->flops += CLOVER_FLOPS * site_slices(spinor) * ((term->clover != NULL) + (term->then != NULL));
}

static lq_format ghost_format(const lq_device *device, const lq_hop *hop) {
  const lq_format *in = &hop->in->format;
  return lq_format_new(device->site_lanes, device->info.chunk_bytes, hop->ghost_precision,
                       (in->spins + 1) / 2 * in->colours, true, in->slices, 0);
}

/* What packing and hopping have in common. */
static void over_input(lq_launch *launch, const lq_tuned_kernel *kernel, const lq_hop *hop) {
  lq_launch_init(launch, kernel, hop->in, hop->in->desc.batch, (int)lq_buffer_site_count(&hop->in->desc));
  launch->fixed.depth = hop->long_links ? 3 : 1;
}

static void describe_hop(lq_launch *launch, const lq_device *device, const lq_hop *hop) {
  static const lq_tuned_kernel of_region[] = { { .name = "hop" },
                                               { .name = "hop_interior" },
                                               { .name = "hop_boundary" } };
  over_input(launch, &of_region[hop->region], hop);
  LQ_BIND(launch, hop.in, hop->in);
  LQ_BIND(launch, hop.out, hop->out);
  LQ_BIND(launch, hop.links, hop->links);
  LQ_BIND(launch, hop.long_links, hop->long_links);
  if (hop->ghost_precision) launch->fixed.hop.ghost = ghost_format(device, hop);
  launch->fixed.hop.dagger = hop->dagger;
  launch->fixed.hop.gparity = (int)hop->gparity;
  launch->fixed.hop.region = hop->region;
  for (int mu = 0; mu < 4; mu++) {
    const double *phase = hop->phase[mu];
    const bool is_one = phase[0] == 1 && !(hop->gparity >> mu & 1);
    launch->fixed.hop.phase[mu] = phase[1] != 0 ? HOP_COMPLEX_PHASE : is_one ? HOP_NO_PHASE : HOP_REAL_PHASE;
  }
  memcpy(launch->args.hop.phase, hop->phase, sizeof hop->phase);
  for (int face = 0; face < 8 && hop->ghosts; face++) launch->args.hop.ghosts[face] = hop->ghosts->receive[face];

  const double n = hop->in->desc.colours;
  const double wilson = 128 * n * n / (n == 8 ? 2 : 1) + 56 * n; /* 1,320 for three colours */
  launch->flops = site_slices(hop->out) * (hop->in->desc.spins == 4 ? wilson
                                           : hop->long_links        ? IMPROVED_STAGGERED_FLOPS
                                                                    : STAGGERED_FLOPS);
}

static lq_status hop_by_site(lq_device *device, const lq_launch *launch) {
  static const lq_tuned_kernel kernel = { .name = "hop_sites", .family = "hop" };
  const lq_format *out = &launch->fixed.hop.out;
  lq_launch own = *launch;
  own.kernel = &kernel;
  own.args.items = out->slots * out->flavours * out->ls;
  return lq_launch_plain(device, &own);
}

static lq_status run_hop(lq_device *device, lq_launch *launch, const lq_hop *hop, const lq_epilogue *epilogue) {
  bool done = false;
  if (device->driver->hop) LQ_TRY(device->driver->hop(device->own, &lq_driver_locator, hop, epilogue, &done));
  if (done) return LQ_OK;
  if (hop->region == LQ_REGION_BOUNDARY) launch->flops = launch->bytes = 0; /* the interior's call has counted them */
  return lq_launch_through(device, launch, device->tuned->hop ? device->tuned->hop : hop_by_site);
}

static lq_status hop_plain(lq_device *device, const lq_hop *hop) {
  lq_launch launch;
  describe_hop(&launch, device, hop);
  launch.fixed.hop.plain = true;
  return run_hop(device, &launch, hop, NULL);
}

static lq_status hop_fused(lq_device *device, const lq_hop *hop, const lq_epilogue *epilogue) {
  lq_launch launch;
  describe_hop(&launch, device, hop);
  launch.args.hop.scale = epilogue->scale;
  bind_term(&launch, &launch.fixed.hop.term, &launch.args.hop.term, &epilogue->term, hop->out);
  if (epilogue->x) {
    LQ_BIND(&launch, hop.x, epilogue->x);
    bind_term(&launch, &launch.fixed.hop.x_term, &launch.args.hop.x_term, &epilogue->x_term, hop->out);
  }
  int targets = 0;
  if (epilogue->norm_reg) {
    launch.fixed.hop.norm = true;
    launch.args.target[targets++] = epilogue->norm_reg;
  }
  if (epilogue->dot_reg) {
    LQ_BIND(&launch, hop.y, epilogue->y);
    launch.args.target[targets++] = epilogue->dot_reg;
  }
  launch.fixed.sums = 2 * targets;
  if (targets) launch.args.result = (double *)epilogue->scalars->memory.data;
  return run_hop(device, &launch, hop, epilogue);
}

static lq_status apply_local(lq_device *device, lq_buffer *out, const lq_site_term *term, const lq_buffer *in) {
  static const lq_tuned_kernel kernel = { .name = "local_term", .family = "on_site", .file = "kernels/solver/local.h" };
  lq_launch launch;
  lq_launch_init(&launch, &kernel, out, out->format.slices, (int)lq_buffer_site_count(&out->desc));
  LQ_BIND(&launch, on_site.out, out);
  LQ_BIND(&launch, on_site.in, in);
  bind_term(&launch, &launch.fixed.on_site.term, &launch.args.on_site.term, term, out);
  return lq_launch_run(device, &launch);
}

static lq_status apply_fifth(lq_device *device, const lq_fifth *fifth) {
  static const lq_tuned_kernel kernel = { .name = "fifth_term", .family = "fifth", .file = "kernels/solver/local.h" };
  const lq_format *out = &fifth->out->format;
  const int rows = device->on_host ? 1 : lq_divisor_up_to(out->ls, FIFTH_MOST_ROWS / (out->precision == 64 ? 2 : 1));
  lq_launch launch;
  lq_launch_init(&launch, &kernel, fifth->out, out->batch * out->flavours, out->slots * (out->ls / rows));
  LQ_BIND(&launch, fifth.out, fifth->out);
  LQ_BIND(&launch, fifth.in, fifth->in);
  LQ_BIND(&launch, fifth.x, fifth->x);
  launch.threads = out->ls > FIFTH_FEW_WARPS * rows ? FIFTH_LARGE_BLOCK : FIFTH_SMALL_BLOCK;
  launch.fixed.fifth.real = fifth->real;
  launch.fixed.fifth.rows = rows;
  launch.args.fifth.x_scale = fifth->x_scale;
  launch.args.fifth.matrix = (const double *)fifth->matrix->memory.data;
  launch.args.fifth.recurrence = fifth->recurrence ? (const double *)fifth->recurrence->memory.data : NULL;
  launch.args.fifth.reversed = fifth->reversed;
  const bool recurs = fifth->recurrence && device->on_host && out->precision > 16; /* the others are dense */
  const int terms = MIN(fifth->in->desc.ls, recurs ? LQ_RECURRENCE_COEFFICIENTS : LQ_MAX_LS);
  launch.flops = site_slices(fifth->out) * terms * out->pairs * (fifth->real ? 4 : 8);
  return lq_launch_through(device, &launch, device->tuned->fifth ? device->tuned->fifth : lq_launch_plain);
}

const lq_stencil_ops lq_driver_stencil_ops = {
  LQ_TABLE_HEAD(lq_stencil_ops), .hop = hop_plain, .local = apply_local, .hop_fused = hop_fused, .fifth = apply_fifth,
};

static void describe_pack(lq_launch *launch, const lq_device *device, const lq_hop *hop) {
  over_input(launch, &spinor_pack_kernel, hop);
  LQ_BIND(launch, pack.in, hop->in);
  launch->fixed.pack.ghost = ghost_format(device, hop);
  launch->fixed.pack.dagger = hop->dagger;
}

static void spinor_bytes(lq_device *device, const lq_hop *hop, size_t bytes[8]) {
  lq_launch launch;
  describe_pack(&launch, device, hop);
  lq_pack_bytes(&launch, bytes);
}

static lq_status pack_faces(lq_device *device, const lq_hop *hop) {
  lq_launch launch;
  describe_pack(&launch, device, hop);
  return lq_pack_through(device, &launch, hop->ghosts,
                         device->tuned->spinor_pack ? device->tuned->spinor_pack : lq_launch_plain);
}

static lq_status channel_create(lq_device *device, const lq_channel_desc *desc, lq_channel **out) {
  return device->channels->create(device, desc, out);
}

static lq_status channel_connect(lq_device *device, lq_channel *channel, lq_face_message message[8]) {
  return device->channels->connect(device, channel, message);
}

static void channel_destroy(lq_device *device, lq_channel *channel) { device->channels->destroy(device, channel); }
static lq_status channel_send(lq_device *device, lq_channel *channel) {
  return device->channels->send(device, channel);
}
static lq_status channel_receive(lq_device *device, lq_channel *channel) {
  return device->channels->receive(device, channel);
}

const lq_halo_ops lq_driver_halo_ops = {
  LQ_TABLE_HEAD(lq_halo_ops),         .channel_create = channel_create, .channel_connect = channel_connect,
  .channel_destroy = channel_destroy, .channel_send = channel_send,     .channel_receive = channel_receive,
  .spinor_bytes = spinor_bytes,       .spinor_pack = pack_faces,
};
