/* The entry point and the device table. */
#include "example.h"

#include <stdio.h>
#include <stdlib.h>

/* A backend for real hardware looks for it here, and fails with LQ_ERR_DEVICE and the reason if there is none. */
static lq_status open_device(const lq_host *host, const lq_device_options *options, lq_device_info *info,
                             lq_device **out) {
  lq_device *device = malloc(sizeof *device);
  if (!device) return host->fail(LQ_ERR_MEMORY, "out of memory: %zu bytes are needed for the device", sizeof *device);
  device->host = host;
  if (options->threads > 1) host->log(host, LQ_LOG_INFO, "the example backend uses one thread");
  (void)snprintf(info->name, sizeof info->name, "one host thread, in plain C");
  info->capabilities = 0; /* each LQ_CAN_ bit lets the core ask for more */
  *out = device;
  return LQ_OK;
}

static void close_device(lq_device *device) { free(device); }

/* Every slot finishes its work before it returns, so there is no need for `synchronize`. */
static const lq_device_ops device_ops = { LQ_TABLE_HEAD(lq_device_ops), .open = open_device, .close = close_device };

const lq_plugin *lq_plugin_entry(void) {
  /* With priority 0 this backend runs only when it is asked for by name. With no `table`, gauge fields live on the cpu
   * plugin, which also builds the links and the clover term that `write` then hands to us. */
  static const lq_plugin plugin = {
    LQ_TABLE_HEAD(lq_plugin), .name = "example",           .priority = 0,
    .device = &device_ops,    .field = &example_field_ops, .stencil = &example_stencil_ops,
  };
  return &plugin;
}
