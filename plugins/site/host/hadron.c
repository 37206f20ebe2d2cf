/* The hadron table. */
#include <lattiq/plugin/hadron.h>

#include "site/kernel/contract.h"
#include "site/kernel/source.h"

static lq_status make_source(lq_device *device, lq_buffer *out, const lq_source_desc *desc) {
  lq_launch launch;
  lq_launch_init(&launch, &quark_source_kernel, out, out->format.slices, (int)lq_buffer_site_count(&out->desc));
  lq_launch_bind(&launch, 0, out);
  memcpy(launch.args.word, desc->at, sizeof desc->at);
  launch.args.word[SOURCE_FIRST] = desc->first;
  launch.args.word[SOURCE_WALL] = desc->wall;
  launch.args.word[SOURCE_NOISE] = desc->noise;
  lq_words_split(launch.args.word + SOURCE_SEED, desc->seed);
  return lq_launch_run(device, &launch);
}

/* A launch over the time slices, with @p flops for each complex number read. */
static void over_slices(lq_launch *launch, const lq_kernel *kernel, const lq_buffer *in, const int *x0, double flops) {
  const int *local = in->desc.geometry.local;
  lq_launch_init(launch, kernel, in, local[3], local[0] / 2 * local[1] * local[2]);
  lq_launch_bind(launch, 0, in);
  if (x0) memcpy(launch->args.word, x0, 4 * sizeof *x0);
  launch->flops = flops * launch->bytes / (2 * sizeof(double));
}

static lq_status sum_norms(lq_device *device, const lq_buffer *in, const int x0[4], const int *momenta, int count,
                           double *out) {
  lq_launch launch;
  over_slices(&launch, &slice_norms_kernel, in, x0, 4);
  launch.args.word[CONTRACT_MOMENTUM_COUNT] = count;
  memcpy(launch.args.word + CONTRACT_MOMENTA, momenta, 3 * sizeof *momenta * count);
  /* Always the most sums, so that any count shares one compiled kernel. */
  const size_t slices = launch.args.bins;
  g_autofree double *all = NULL;
  LQ_TRY(LQ_HOST_NEW(device, all, slices * LQ_MAX_MOMENTA_AT_ONCE));
  LQ_TRY(lq_launch_sum(device, &launch, LQ_MAX_MOMENTA_AT_ONCE, all));
  for (size_t t = 0; t < slices; t++) memcpy(out + t * count, all + t * LQ_MAX_MOMENTA_AT_ONCE, count * sizeof *out);
  return LQ_OK;
}

static lq_status sum_spin_products(lq_device *device, const lq_buffer *in, double *out) {
  lq_launch launch;
  over_slices(&launch, &spin_products_kernel, in, NULL, 10);
  return lq_launch_sum(device, &launch, 16, out);
}

static lq_status sum_nucleon(lq_device *device, const lq_buffer *in, const int x0[4], const double *phase,
                             double *out) {
  lq_launch launch;
  over_slices(&launch, &nucleon_kernel, in, x0, 58);
  memcpy(launch.args.value, phase, 8 * sizeof *phase);
  return lq_launch_sum(device, &launch, 1, out);
}

const lq_hadron_ops lq_site_hadron_ops = {
  LQ_TABLE_HEAD(lq_hadron_ops),       .source = make_source,  .norms = sum_norms,
  .spin_products = sum_spin_products, .nucleon = sum_nucleon,
};
