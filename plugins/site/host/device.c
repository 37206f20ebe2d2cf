/* The shared part of a device, and the list of optional tables. */
#include "site/host/profile.h"

void lq_device_init(lq_device *device, const lq_host *host, const lq_device_options *options) {
  const char *failure = g_getenv("LATTIQ_FAIL_ALLOCATION");
  device->host = host;
  device->options = *options;
  device->allocations_to_failure = failure ? g_ascii_strtoll(failure, NULL, 10) : -1;
}

void lq_device_clear(lq_device *device) {
  lq_profile_finish(device);
  lq_memory_free(device, &device->staging);
  lq_memory_free(device, &device->results);
  lq_memory_release_pool(device);
}

const void *lq_site_table(const char *name) {
  if (strcmp(name, LQ_TABLE_HALO) == 0) return &lq_site_halo_ops;
  if (strcmp(name, LQ_TABLE_KERNEL) == 0) return &lq_site_kernel_ops;
  return strcmp(name, LQ_TABLE_MULTIGRID) == 0 ? &lq_site_multigrid_ops : NULL;
}
