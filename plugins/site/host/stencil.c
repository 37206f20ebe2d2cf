/* The stencil and halo tables. */
#include "site/kernel/spinor_pack.h"

static double site_slices(const lq_buffer *spinor) {
  return (double)lq_buffer_site_count(&spinor->desc) * spinor->format.slices;
}

static void bind_term(lq_launch *launch, int index, const lq_site_term *term, const lq_buffer *spinor) {
  lq_launch_bind(launch, index, term->clover);
  lq_launch_bind(launch, index + 1, term->then);
  launch->args.value[index] = term->diagonal;
  launch->args.value[index + 1] = term->twist;
  launch->fixed.option[index] = term->diagonal != 0;
  launch->fixed.option[index + 1] = term->twist != 0;
  launch->flops += 504 * site_slices(spinor) * ((term->clover != NULL) + (term->then != NULL));
}

static lq_format ghost_format(const lq_device *device, const lq_hop *hop) {
  const lq_format *in = &hop->in->format;
  return lq_format_new(device->site_lanes, device->chunk_bytes, hop->ghost_precision, (in->spins + 1) / 2 * in->colours,
                       true, in->slices, 0);
}

/* What packing and hopping have in common. */
static void describe_input(lq_launch *launch, const lq_device *device, const lq_tuned_kernel *kernel,
                           const lq_hop *hop) {
  lq_launch_init(launch, kernel, hop->in, hop->in->desc.batch, (int)lq_buffer_site_count(&hop->in->desc));
  lq_launch_bind(launch, HOP_IN, hop->in);
  lq_launch_bind(launch, HOP_LONG_LINKS, hop->long_links);
  launch->fixed.option[HOP_DAGGER] = hop->dagger;
  if (hop->ghost_precision) launch->fixed.field[HOP_GHOST] = ghost_format(device, hop);
}

static void describe_hop(lq_launch *launch, const lq_device *device, const lq_hop *hop) {
  static const lq_tuned_kernel of_region[] = { { .name = "hop" },
                                               { .name = "hop_interior" },
                                               { .name = "hop_boundary" } };
  describe_input(launch, device, &of_region[hop->region], hop);
  lq_launch_bind(launch, HOP_OUT, hop->out);
  lq_launch_bind(launch, HOP_LINKS, hop->links);
  launch->fixed.option[HOP_GPARITY] = (int)hop->gparity;
  launch->fixed.option[HOP_REGION] = hop->region;
  for (long mu = 0; mu < 4; mu++) {
    const double *phase = hop->phase[mu];
    launch->fixed.option[HOP_PHASE + mu] = phase[1] != 0 ? 2 : phase[0] != 1 || (hop->gparity >> mu & 1);
    launch->args.value[HOP_PHASE + 2 * mu] = phase[0];
    launch->args.value[HOP_PHASE + 2 * mu + 1] = phase[1];
  }
  for (int face = 0; face < 8 && hop->ghosts; face++) launch->args.pointer[face] = hop->ghosts->receive[face];

  const double n = hop->in->desc.colours;
  const double wilson = 128 * n * n / (n == 8 ? 2 : 1) + 56 * n; /* 1,320 for three colours */
  launch->flops = site_slices(hop->out) * (hop->in->desc.spins == 4 ? wilson : hop->long_links ? 1146 : 570);
}

static lq_status run_hop(lq_device *device, lq_launch *launch, lq_region region) {
  if (region == LQ_REGION_BOUNDARY) launch->flops = launch->bytes = 0; /* the interior's call has counted them */
  return lq_launch_through(device, launch, lq_backend_hop);
}

static lq_status hop_plain(lq_device *device, const lq_hop *hop) {
  lq_launch launch;
  describe_hop(&launch, device, hop);
  launch.fixed.option[HOP_PLAIN] = true;
  return run_hop(device, &launch, hop->region);
}

static lq_status hop_fused(lq_device *device, const lq_hop *hop, const lq_epilogue *epilogue) {
  lq_launch launch;
  describe_hop(&launch, device, hop);
  launch.args.value[HOP_SCALE] = epilogue->scale;
  bind_term(&launch, HOP_TERM, &epilogue->term, hop->out);
  if (epilogue->x) {
    lq_launch_bind(&launch, HOP_X, epilogue->x);
    bind_term(&launch, HOP_X_TERM, &epilogue->x_term, hop->out);
  }
  int targets = 0;
  if (epilogue->norm_reg) {
    launch.fixed.option[HOP_NORM] = true;
    launch.args.target[targets++] = epilogue->norm_reg;
  }
  if (epilogue->dot_reg) {
    lq_launch_bind(&launch, HOP_Y, epilogue->y);
    launch.args.target[targets++] = epilogue->dot_reg;
  }
  launch.fixed.sums = 2 * targets;
  if (targets) launch.args.result = (double *)epilogue->scalars->memory.data;
  return run_hop(device, &launch, hop->region);
}

static lq_status apply_local(lq_device *device, lq_buffer *out, const lq_site_term *term, const lq_buffer *in) {
  static const lq_tuned_kernel kernel = { .name = "local_term", .file = "site/kernel/local.h" };
  lq_launch launch;
  lq_launch_init(&launch, &kernel, out, out->format.slices, (int)lq_buffer_site_count(&out->desc));
  lq_launch_bind(&launch, LOCAL_OUT, out);
  lq_launch_bind(&launch, LOCAL_IN, in);
  bind_term(&launch, LOCAL_TERM, term, out);
  return lq_launch_run(device, &launch);
}

static lq_status apply_fifth(lq_device *device, const lq_fifth *fifth) {
  static const lq_tuned_kernel kernel = { .name = "fifth_term", .file = "site/kernel/local.h" };
  const lq_format *out = &fifth->out->format;
  const int rows = device->on_host ? 1 : lq_divisor_up_to(out->ls, FIFTH_MOST_ROWS / (out->precision == 64 ? 2 : 1));
  lq_launch launch;
  lq_launch_init(&launch, &kernel, fifth->out, out->batch * out->flavours, out->slots * (out->ls / rows));
  lq_launch_bind(&launch, FIFTH_OUT, fifth->out);
  lq_launch_bind(&launch, FIFTH_IN, fifth->in);
  lq_launch_bind(&launch, FIFTH_X, fifth->x);
  launch.threads = out->ls > 4 * rows ? 256 : 128;
  launch.fixed.option[FIFTH_REAL] = fifth->real;
  launch.fixed.option[FIFTH_ROWS] = rows;
  launch.args.value[0] = fifth->x_scale;
  launch.args.pointer[0] = fifth->matrix->memory.data;
  launch.flops = site_slices(fifth->out) * fifth->in->desc.ls * out->pairs * (fifth->real ? 4 : 8);
  return lq_launch_run(device, &launch);
}

const lq_stencil_ops lq_site_stencil_ops = {
  LQ_TABLE_HEAD(lq_stencil_ops), .hop = hop_plain, .local = apply_local, .hop_fused = hop_fused, .fifth = apply_fifth,
};

static void spinor_bytes(lq_device *device, const lq_hop *hop, size_t bytes[8]) {
  lq_launch launch;
  describe_input(&launch, device, &spinor_pack_kernel, hop);
  lq_format format = launch.fixed.field[HOP_GHOST];
  for (int face = 0; face < 8; face++) {
    format.slots = lq_face_slots((lq_call){ &launch.fixed, &launch.args }, face / 2) + format.lanes - 1;
    bytes[face] = lq_format_bytes(&format);
  }
}

static lq_status pack_faces(lq_device *device, const lq_hop *hop) {
  lq_launch launch;
  describe_input(&launch, device, &spinor_pack_kernel, hop);
  lq_backend_pack_begin(device, hop->ghosts);
  launch.args.bins = hop->in->format.slices;
  launch.args.items = 0;
  for (int face = 0; face < 8; face++) {
    launch.args.items += lq_face_slots((lq_call){ &launch.fixed, &launch.args }, face / 2);
    launch.args.pointer[face] = hop->ghosts->send[face];
  }
  launch.bytes = 1.5 * launch.args.items * launch.args.bins * hop->in->format.record / hop->in->format.lanes;
  LQ_TRY(lq_launch_through(device, &launch, lq_backend_spinor_pack));
  return lq_backend_pack_end(device, hop->ghosts);
}

const lq_halo_ops lq_site_halo_ops = {
  LQ_TABLE_HEAD(lq_halo_ops),
  .channel_create = lq_backend_channel_create,
  .channel_connect = lq_backend_channel_connect,
  .channel_destroy = lq_backend_channel_destroy,
  .channel_send = lq_backend_channel_send,
  .channel_receive = lq_backend_channel_receive,
  .spinor_bytes = spinor_bytes,
  .spinor_pack = pack_faces,
};
