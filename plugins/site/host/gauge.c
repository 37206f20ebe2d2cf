/* The gauge table. */
#include "site/host/tables.h"
#include "site/kernel/clover.h"
#include "site/kernel/hop_links.h"

/* Derived fields are computed in double precision, whatever they are stored in. */
static void derive(lq_launch *launch, const lq_kernel *kernel, lq_buffer *out, const lq_buffer *in, int bins) {
  const int *local = out->desc.geometry.local;
  lq_launch_init(launch, kernel, out, bins, local[0] / 2 * local[1] * local[2] * local[3]);
  lq_launch_bind(launch, 0, out);
  lq_launch_bind(launch, 1, in);
  launch->bits = 64;
}

static lq_status run_for_largest(lq_device *device, lq_launch *launch, double *largest) {
  double of_bin[8];
  launch->fixed.maximum = true;
  LQ_TRY(lq_launch_sum(device, launch, 1, of_bin));
  *largest = 0;
  for (int bin = 0; bin < launch->args.bins; bin++) *largest = MAX(*largest, of_bin[bin]);
  return LQ_OK;
}

static lq_status copy_links(lq_device *device, lq_buffer *to, const lq_buffer *from) {
  lq_launch launch;
  derive(&launch, &gauge_copy_kernel, to, from, 8);
  return lq_launch_run(device, &launch);
}

static lq_status build_hop_links(lq_device *device, lq_buffer *out, const lq_buffer *gauge,
                                 const lq_link_recipe *recipe, double *error) {
  lq_launch launch;
  derive(&launch, &hop_links_kernel, out, gauge, 8);
  launch.fixed.option[HOP_LINKS_REPRESENT] = recipe->representation != LQ_FUNDAMENTAL;
  launch.args.word[HOP_LINKS_DISTANCE] = recipe->distance;
  launch.args.word[HOP_LINKS_STAGGERED] = recipe->staggered;
  for (long mu = 0; mu < 4; mu++) {
    launch.args.value[2 * mu] = recipe->forward[mu];
    launch.args.value[2 * mu + 1] = recipe->backward[mu];
  }
  return run_for_largest(device, &launch, error);
}

static lq_status build_clover(lq_device *device, lq_buffer *out, const lq_buffer *gauge, double csw) {
  lq_launch launch;
  derive(&launch, &clover_build_kernel, out, gauge, 1);
  launch.args.value[0] = -csw / 2;
  launch.flops = 6.0 * 12 * 216 * launch.args.items;
  return lq_launch_run(device, &launch);
}

static lq_status copy_clover(lq_device *device, lq_buffer *out, const lq_buffer *in, double factor, double shift) {
  lq_launch launch;
  derive(&launch, &clover_copy_kernel, out, in, 2);
  launch.args.value[0] = factor;
  launch.args.value[1] = shift;
  launch.flops = 144.0 * launch.args.items;
  return lq_launch_run(device, &launch);
}

static lq_status invert_clover(lq_device *device, lq_buffer *out, const lq_buffer *in, double diagonal, double twist,
                               double *largest) {
  lq_launch launch;
  derive(&launch, &clover_invert_kernel, out, in, 2);
  launch.args.value[0] = 1;
  launch.args.value[1] = diagonal;
  launch.args.value[2] = twist;
  launch.flops = 2.0 * 8 * 6 * 57 * launch.args.items;
  return run_for_largest(device, &launch, largest);
}

const lq_gauge_ops lq_site_gauge_ops = {
  LQ_TABLE_HEAD(lq_gauge_ops), .copy = copy_links,         .hop_links = build_hop_links,
  .clover = build_clover,      .clover_copy = copy_clover, .clover_invert = invert_clover,
};
