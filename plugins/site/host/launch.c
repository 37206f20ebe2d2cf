#include "site/host/launch.h"

void lq_launch_init(lq_launch *launch, const lq_kernel *kernel, const lq_buffer *model, int bins, int items) {
  memset(launch, 0, sizeof *launch);
  launch->kernel = kernel;
  launch->bits = 32;
  launch->args.bins = bins;
  launch->args.items = items;
  if (!model) return;
  const lq_geometry *geometry = &model->desc.geometry;
  launch->grid = model->grid;
  launch->args.slot_of_site = model->grid->slot_of_site;
  launch->args.site_of_slot = model->grid->site_of_slot;
  for (int mu = 0; mu < 4; mu++) {
    launch->fixed.local[mu] = geometry->local[mu];
    launch->fixed.split[mu] = geometry->split[mu];
    launch->args.global[mu] = geometry->global[mu];
    launch->args.origin[mu] = geometry->origin[mu];
  }
}

void lq_launch_bind(lq_launch *launch, int index, const lq_buffer *buffer) {
  if (!buffer) return;
  launch->fixed.field[index] = buffer->format;
  launch->args.field[index] = buffer->memory.data;
  launch->args.parity[index] = lq_local_parity(&buffer->desc.geometry, buffer->desc.sites);
  launch->bits = MAX(launch->bits, buffer->desc.precision);
  launch->bytes += (double)buffer->memory.bytes;
}

typedef struct totals {
  const char *name;
  long calls;
  double seconds, flops, bytes;
} totals;

static void account(lq_device *device, const lq_launch *launch, double seconds) {
  const int stored = launch->fixed.field[0].precision;
  char *name = g_strdup_printf("%s/%d", launch->kernel->name, stored ? stored : launch->bits);
  totals *total = g_hash_table_lookup(device->profile, name);
  if (total) {
    g_free(name);
  } else {
    total = g_new0(totals, 1);
    total->name = name;
    g_hash_table_insert(device->profile, name, total);
  }
  total->calls++;
  total->seconds += seconds;
  total->flops += launch->flops;
  total->bytes += launch->bytes;
}

lq_status lq_launch_through(lq_device *device, const lq_launch *launch,
                            lq_status (*run)(lq_device *, const lq_launch *)) {
  if (!device->profile) return run(device, launch);
  LQ_TRY(lq_backend_synchronize(device));
  const double preparing = device->preparing_seconds;
  const gint64 start = g_get_monotonic_time();
  LQ_TRY(run(device, launch));
  LQ_TRY(lq_backend_synchronize(device));
  account(device, launch, 1e-6 * (double)(g_get_monotonic_time() - start) - (device->preparing_seconds - preparing));
  return LQ_OK;
}

lq_status lq_launch_run(lq_device *device, const lq_launch *launch) {
  return lq_launch_through(device, launch, lq_backend_launch);
}

lq_status lq_launch_sum(lq_device *device, lq_launch *launch, int count, double *out) {
  const size_t bytes = sizeof(double) * (size_t)count * (size_t)launch->args.bins;
  LQ_TRY(lq_memory_reserve(device, &device->results, bytes));
  launch->fixed.sums = count;
  launch->args.result = (double *)device->results.data;
  LQ_TRY(lq_launch_run(device, launch));
  return lq_backend_download(device, out, device->results.data, bytes);
}

static gint by_time(gconstpointer a, gconstpointer b) {
  const double difference = ((const totals *)b)->seconds - ((const totals *)a)->seconds;
  return (difference > 0) - (difference < 0);
}

void lq_profile_report(const lq_device *device) {
  if (!device->profile) return;
  g_autoptr(GList) all = g_list_sort(g_hash_table_get_values(device->profile), by_time);
  for (const GList *link = all; link; link = link->next) {
    const totals *total = link->data;
    const double seconds = MAX(total->seconds, 1e-9);
    device->host->log(device->host, LQ_LOG_VERBOSE, "kernel %-24s %8ld calls %10.6f s %9.1f GFLOP/s %8.1f GB/s",
                      total->name, total->calls, total->seconds, 1e-9 * total->flops / seconds,
                      1e-9 * total->bytes / seconds);
  }
  if (device->preparing_seconds > 0)
    device->host->log(device->host, LQ_LOG_VERBOSE, "compiling, loading and tuning kernels took %.3f s",
                      device->preparing_seconds);
}
