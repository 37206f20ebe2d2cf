/* The measure table. */
#include "site/kernel/measure.h"

#include "site/host/links.h"

#include <lattiq/plugin/measure.h>

G_STATIC_ASSERT((int)MEASURE_LIMBS == (int)LQ_LIMBS);

static void describe(lq_launch *launch, const lq_kernel *kernel, const lq_buffer *gauge, double site_flops) {
  lq_links_launch(launch, kernel, gauge, 2);
  launch->bits = 64;
  launch->flops = 2 * site_flops * launch->args.items;
}

static lq_status run_exact(lq_device *device, lq_launch *launch, int count, lq_exact_sum *sums) {
  double of_bin[2 * 4 * LQ_LIMBS] = { 0 };
  LQ_TRY(lq_launch_sum(device, launch, count * LQ_LIMBS, of_bin));
  for (int i = 0; i < count * LQ_LIMBS; i++)
    sums[i / LQ_LIMBS].limb[i % LQ_LIMBS] = of_bin[i] + of_bin[count * LQ_LIMBS + i];
  return LQ_OK;
}

static lq_status sum_plaquettes(lq_device *device, const lq_buffer *gauge, lq_exact_sum sums[2]) {
  lq_launch launch;
  describe(&launch, &plaquette_kernel, gauge, 6 * (2 * LQ_MATRIX_FLOPS + 36));
  return run_exact(device, &launch, 2, sums);
}

static lq_status sum_det_trace(lq_device *device, const lq_buffer *gauge, lq_exact_sum sums[4]) {
  lq_launch launch;
  describe(&launch, &det_trace_kernel, gauge, 4 * 72);
  launch.threads = 128;
  launch.blocks = 4;
  return run_exact(device, &launch, 4, sums);
}

static lq_status sum_polyakov(lq_device *device, const lq_buffer *gauge, double *lines, lq_exact_sum sums[2]) {
  const int *local = gauge->desc.geometry.local;
  lq_launch launch;
  describe(&launch, &polyakov_kernel, gauge, LQ_MATRIX_FLOPS);
  launch.bytes /= 4;
  launch.args.bins = 1;
  launch.args.items = local[0] * local[1] * local[2];
  if (!lines) return run_exact(device, &launch, 2, sums);
  const size_t bytes = 18 * sizeof *lines * (size_t)launch.args.items;
  LQ_TRY(lq_memory_reserve(device, &device->staging, bytes));
  launch.args.pointer[0] = device->staging.data;
  LQ_TRY(lq_backend_upload(device, device->staging.data, lines, bytes));
  LQ_TRY(run_exact(device, &launch, 2, sums));
  return lq_backend_download(device, lines, device->staging.data, bytes);
}

static lq_status find_defects(lq_device *device, const lq_buffer *gauge, lq_link_defects *defects) {
  lq_launch launch;
  describe(&launch, &link_defects_kernel, gauge, 4 * (LQ_MATRIX_FLOPS + 130));
  launch.fixed.maximum = true;
  double of_bin[6];
  LQ_TRY(lq_launch_sum(device, &launch, 3, of_bin));
  *defects = (lq_link_defects){ .unitarity = sqrt(MAX(of_bin[0], of_bin[3])),
                                .special = sqrt(MAX(of_bin[1], of_bin[4])),
                                .zero = MAX(of_bin[2], of_bin[5]) };
  return LQ_OK;
}

static lq_status sum_energy_charge(lq_device *device, const lq_buffer *gauge, lq_exact_sum sums[2]) {
  lq_launch launch;
  describe(&launch, &energy_charge_kernel, gauge, 6 * 12 * LQ_MATRIX_FLOPS);
  return run_exact(device, &launch, 2, sums);
}

static lq_status project_links(lq_device *device, lq_buffer *gauge) {
  lq_launch launch;
  describe(&launch, &reunitarize_kernel, gauge, 4 * 130);
  launch.bytes *= 2;
  return lq_launch_run(device, &launch);
}

const lq_measure_ops lq_site_measure_ops = {
  LQ_TABLE_HEAD(lq_measure_ops), .plaquette = sum_plaquettes, .det_trace = sum_det_trace,
  .polyakov = sum_polyakov,      .defects = find_defects,     .energy_charge = sum_energy_charge,
  .reunitarize = project_links,
};
