/* The shared part of a device, and the list of optional tables. */
#include "site/host/launch.h"
#include "site/host/tables.h"

void lq_device_init(lq_device *device, const lq_host *host, const lq_device_options *options) {
  const char *failure = g_getenv("LATTIQ_FAIL_ALLOCATION");
  device->host = host;
  device->options = *options;
  device->allocations_to_failure = failure ? g_ascii_strtoll(failure, NULL, 10) : -1;
  device->pool = g_array_new(FALSE, FALSE, sizeof(lq_memory));
  device->grids = g_ptr_array_new();
  if (options->profile) device->profile = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void lq_device_clear(lq_device *device) {
  lq_profile_report(device);
  lq_memory_free(device, &device->staging);
  lq_memory_free(device, &device->results);
  lq_memory_release_pool(device);
  g_clear_pointer(&device->pool, g_array_unref);
  g_clear_pointer(&device->grids, g_ptr_array_unref);
  g_clear_pointer(&device->profile, g_hash_table_unref);
}

const void *lq_site_table(const char *name) {
#define X(table_name, type, table)                                                                                     \
  if (strcmp(name, table_name) == 0) return &(table);
  LQ_SITE_TABLES(X)
#undef X
  return NULL;
}
