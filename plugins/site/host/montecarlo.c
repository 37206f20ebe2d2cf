/* The montecarlo table. */
#include "site/kernel/montecarlo.h"

#include "site/host/links.h"
#include "site/kernel/transfer.h"

#include <lattiq/plugin/montecarlo.h>

static lq_status randomize(lq_device *device, lq_buffer *gauge, uint64_t seed) {
  lq_launch launch;
  lq_links_launch(&launch, &hot_start_kernel, gauge, 8);
  launch.bits = 64;
  lq_words_split(launch.args.word + UPDATE_SEED, seed);
  return lq_launch_run(device, &launch);
}

static lq_status update_links(lq_device *device, const lq_kernel *kernel, lq_buffer *gauge,
                              const lq_link_update *update) {
  lq_launch launch;
  lq_links_launch(&launch, kernel, gauge, 1);
  launch.threads = 128;
  launch.blocks = 4; /* the most that spill no registers */
  lq_links_tile(device, &launch, launch.threads / 2, 2);
  launch.args.word[UPDATE_DIRECTION] = update->direction;
  launch.args.word[UPDATE_PARITY] = lq_local_parity(&gauge->desc.geometry, update->parity);
  launch.args.value[0] = update->beta;
  lq_words_split(launch.args.word + UPDATE_SEED, update->seed);
  lq_words_split(launch.args.word + UPDATE_NUMBER, update->update);
  launch.flops = (12.0 * LQ_MATRIX_FLOPS + 108 + 3 * 220 + 130) * launch.args.items;
  /* At most two rows of every link are read, and an eighth of the links is written. */
  launch.bytes *= (gauge->desc.link_reals == 18 ? 2.0 / 3 : 1) + 1.0 / 8;
  return lq_launch_run(device, &launch);
}

static lq_status run_heatbath(lq_device *device, lq_buffer *gauge, const lq_link_update *update) {
  return update_links(device, &heatbath_kernel, gauge, update);
}

static lq_status run_overrelax(lq_device *device, lq_buffer *gauge, const lq_link_update *update) {
  return update_links(device, &overrelax_kernel, gauge, update);
}

static lq_status move_stored(lq_device *device, const lq_buffer *gauge, size_t first, size_t count, double *values,
                             bool write) {
  const size_t bytes = 4 * count * (size_t)gauge->desc.link_reals * sizeof *values;
  LQ_TRY(lq_memory_reserve(device, &device->staging, bytes));
  lq_launch launch;
  lq_links_launch(&launch, &transfer_kernel, gauge, 1);
  launch.bits = 64;
  launch.bytes = 2 * (double)bytes;
  launch.fixed.option[TRANSFER_WRITE] = write;
  launch.fixed.option[TRANSFER_GAUGE] = true;
  launch.args.items = 4 * (int)count;
  launch.args.word[0] = (int)first;
  launch.args.pointer[0] = device->staging.data;
  if (write) LQ_TRY(lq_backend_upload(device, device->staging.data, values, bytes));
  LQ_TRY(lq_launch_run(device, &launch));
  return write ? LQ_OK : lq_backend_download(device, values, device->staging.data, bytes);
}

static lq_status write_stored(lq_device *device, lq_buffer *gauge, size_t first, size_t count, const double *values) {
  return move_stored(device, gauge, first, count, (double *)values, true);
}

static lq_status read_stored(lq_device *device, const lq_buffer *gauge, size_t first, size_t count, double *values) {
  return move_stored(device, gauge, first, count, values, false);
}

const lq_montecarlo_ops lq_site_montecarlo_ops = {
  LQ_TABLE_HEAD(lq_montecarlo_ops), .randomize = randomize,       .heatbath = run_heatbath,
  .overrelax = run_overrelax,       .write_stored = write_stored, .read_stored = read_stored,
};
