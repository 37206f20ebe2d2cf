/* The smear table. */
#include "site/kernel/smear.h"

#include "site/host/links.h"

#include <lattiq/plugin/smear.h>

static void describe(const lq_device *device, lq_launch *launch, const lq_kernel *kernel, lq_buffer *out,
                     const lq_buffer *gauge, double products) {
  lq_links_launch(launch, kernel, out, 1);
  lq_launch_bind(launch, 1, gauge);
  launch->flops = 8 * products * LQ_MATRIX_FLOPS * launch->args.items;
  launch->args.items = (launch->args.items + SMEAR_RUN - 1) / SMEAR_RUN * SMEAR_GROUP;
  lq_links_tile(device, launch, 2 * SMEAR_RUN, 2);
}

static lq_status run_flow(lq_device *device, lq_buffer *out, const lq_buffer *gauge, const lq_flow_stage *stage) {
  const bool rectangles = stage->rectangles != 0;
  lq_launch launch;
  describe(device, &launch, &flow_stage_kernel, out, gauge, rectangles ? 89 : 17);
  lq_launch_bind(&launch, 2, stage->exponent);
  launch.fixed.option[FLOW_SPECIAL] = stage->special;
  launch.fixed.option[FLOW_RECTANGLES] = rectangles;
  launch.threads = 2 * SMEAR_GROUP;
  launch.blocks = stage->special && !rectangles ? 2 : 1;
  launch.args.word[FLOW_REMEMBER] = stage->remember;
  launch.args.word[FLOW_NORMALIZE] = stage->normalize;
  launch.args.value[FLOW_WEIGHT] = stage->staples;
  launch.args.value[FLOW_RECTANGLE_WEIGHT] = stage->rectangles;
  launch.args.value[FLOW_MEMORY] = stage->memory;
  return lq_launch_run(device, &launch);
}

static lq_status add_staples(lq_device *device, lq_buffer *out, const lq_buffer *gauge, const lq_staple_sum *sum) {
  lq_launch launch;
  describe(device, &launch, &fat_staples_kernel, out, gauge, 4);
  lq_launch_bind(&launch, 2, sum->middle);
  lq_launch_bind(&launch, 3, sum->base);
  launch.args.word[0] = sum->plane;
  launch.args.value[0] = sum->base_weight;
  launch.args.value[1] = sum->weight;
  return lq_launch_run(device, &launch);
}

static lq_status set_lepage(lq_device *device, lq_buffer *out, const lq_buffer *gauge, double link, double lepage) {
  lq_launch launch;
  describe(device, &launch, &fat_lepage_kernel, out, gauge, lepage != 0 ? 24 : 0);
  launch.args.value[0] = link;
  launch.args.value[1] = lepage;
  return lq_launch_run(device, &launch);
}

static lq_status set_naik(lq_device *device, lq_buffer *out, const lq_buffer *gauge, double weight) {
  lq_launch launch;
  describe(device, &launch, &fat_naik_kernel, out, gauge, 2);
  launch.args.value[0] = weight;
  return lq_launch_run(device, &launch);
}

static lq_status project_u3(lq_device *device, lq_buffer *links, double *condition) {
  lq_launch launch;
  describe(device, &launch, &fat_project_kernel, links, NULL, 14); /* about, for four sweeps */
  launch.bits = 64;
  launch.bytes *= 2;
  launch.fixed.maximum = true;
  return lq_launch_sum(device, &launch, 1, condition);
}

const lq_smear_ops lq_site_smear_ops = {
  LQ_TABLE_HEAD(lq_smear_ops), .flow = run_flow, .staples = add_staples,
  .lepage = set_lepage,        .naik = set_naik, .project = project_u3,
};
