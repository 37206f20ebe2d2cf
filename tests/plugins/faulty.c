/* The example backend with a fault. A copy of this plugin has the fault that its file name, lattiq-FAULT.so, gives. */
#include "examples/vendor-plugin/example.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

/* The build renames the example's own entry to this. */
#undef lq_plugin_entry
LQ_API const lq_plugin *lq_plugin_entry(void);

static char name[64];
static lq_plugin plugin;
static lq_device_ops device;
static lq_field_ops field;
static lq_stencil_ops stencil;

static bool has(const char *fault) { return strcmp(name, fault) == 0; }

static lq_status open_nothing(const lq_host *host, const lq_device_options *options, lq_device_info *info,
                              lq_device **out) {
  (void)options, (void)info, (void)out;
  return host->fail(LQ_ERR_DEVICE, "no such accelerator is present");
}

static lq_status open_starved(const lq_host *host, const lq_device_options *options, lq_device_info *info,
                              lq_device **out) {
  (void)options, (void)info, (void)out;
  return host->fail(LQ_ERR_MEMORY, "another job holds the accelerator's memory");
}

static lq_status open_boasting(const lq_host *host, const lq_device_options *options, lq_device_info *info,
                               lq_device **out) {
  const lq_status status = example_entry()->device->open(host, options, info, out);
  info->capabilities = LQ_CAN_FIFTH_DIMENSION;
  return status;
}

static lq_status hop_without_dagger(lq_device *self, const lq_hop *hop) {
  lq_hop plain = *hop;
  plain.dagger = false;
  return example_stencil_ops.hop(self, &plain);
}

static const void *short_table(const char *table) {
  static const uint32_t head[2] = { LQ_PLUGIN_ABI, sizeof head };
  return strcmp(table, LQ_TABLE_KERNEL) == 0 ? head : NULL;
}

const lq_plugin *lq_plugin_entry(void) {
  Dl_info file;
  if (!dladdr(name, &file) || sscanf(strrchr(file.dli_fname, '/'), "/lattiq-%63[^.]", name) != 1) return NULL;
  plugin = *example_entry();
  device = *plugin.device;
  field = *plugin.field;
  stencil = *plugin.stencil;
  plugin.name = name;
  plugin.device = &device;
  plugin.field = &field;
  plugin.stencil = &stencil;
  plugin.priority = has("eager") ? 1000 : has("absent") || has("full") ? 2000 : 0;

  if (has("grasping")) (void)signal(SIGHUP, SIG_IGN);
  if (has("abi")) plugin.abi++;
  if (has("table-abi")) stencil.abi++;
  if (has("short")) field.size -= sizeof field.copy_vectors;
  if (has("long")) stencil.size += sizeof stencil.hop;
  if (has("short-optional")) plugin.table = short_table;
  if (has("empty")) field.algebra = NULL;
  if (has("no-table")) plugin.stencil = NULL;
  if (has("absent")) device.open = open_nothing;
  if (has("full")) device.open = open_starved;
  if (has("boasting")) device.open = open_boasting;
  if (has("wrong-hop")) stencil.hop = hop_without_dagger;
  return has("null") ? NULL : &plugin;
}
