/* The device table, and putting a driver's tables together. */
#include "core/driver/cache.h"
#include "core/driver/memory.h"
#include "core/driver/profile.h"
#include "core/driver/tables.h"
#include "core/driver/tuned.h"
#include "core/runtime/memory.h"

enum {
  CAPABILITIES = LQ_CAN_32_BITS | LQ_CAN_16_BITS | LQ_CAN_12_REALS | LQ_CAN_8_REALS | LQ_CAN_COMPLEX_PHASES |
                 LQ_CAN_TWIST | LQ_CAN_REPRESENTATIONS | LQ_CAN_GPARITY | LQ_CAN_STAGGERED | LQ_CAN_FIFTH_DIMENSION
};

static const lq_services services = { lq_memory_new,  lq_memory_free, lq_memory_reserve,
                                      lq_program_for, lq_cache_read,  lq_cache_write };

static const lq_tuned_ops *tuned_table(const lq_plugin *plugin) {
  static const lq_tuned_ops none = { LQ_TUNED_HEAD(lq_device) };
  const lq_tuned_ops *tuned = plugin->table(LQ_TABLE_TUNED);
  return tuned ? tuned : &none;
}

static void close_device(lq_device *device) {
  (void)lq_device_synchronize(device);
  if (device->tuned->finish) device->tuned->finish(device);
  lq_programs_clear(device);
  lq_profile_finish(device);
  lq_memory_free(device, &device->staging);
  lq_memory_free(device, &device->results);
  for (int i = 0; i < 2; i++) lq_memory_free(device, &device->partial[i]);
  lq_memory_release_pool(device);
  device->driver->close(device->own);
  g_free(device->cache_folder);
  g_free(device);
}

static lq_status check_info(const lq_driver_info *info) {
  if (!info->definitions || !info->entry || !info->compiler)
    return lq_fail(LQ_ERR_PLUGIN, "its `open` leaves `definitions`, `entry` or `compiler` NULL");
  if (info->lanes < 1 || (info->lanes & (info->lanes - 1)) || info->group < 1 || info->group % info->lanes)
    return lq_fail(LQ_ERR_PLUGIN, "it has %d lanes and groups of %d; give a power of two, and a multiple of that",
                   info->lanes, info->group);
  if (info->chunk_bytes != 0 && (info->chunk_bytes != 16 || info->lanes < 4))
    return lq_fail(LQ_ERR_PLUGIN, "its `chunk_bytes` is %d; give 0, or 16 with at least 4 lanes", info->chunk_bytes);
  return LQ_OK;
}

static lq_status read_exactness(lq_exactness *out) {
  const char *name = g_getenv("LATTIQ_EXACT_KERNELS");
  if (!name || !*name) return LQ_OK;
  if (strcmp(name, "0") != 0 && strcmp(name, "1") != 0)
    return lq_fail(LQ_ERR_ARGUMENT, "LATTIQ_EXACT_KERNELS is '%s'; give 0 or 1, or unset it", name);
  *out = *name == '1' ? LQ_EXACT_ALWAYS : LQ_EXACT_NEVER;
  return LQ_OK;
}

static lq_status open_device(const lq_host *host, const lq_device_options *options, lq_device_info *info,
                             lq_device **out) {
  const lq_plugin *plugin = ((const lq_open_request *)options)->plugin;
  const lq_tuned_ops *tuned = tuned_table(plugin);
  const char *failure = g_getenv("LATTIQ_FAIL_ALLOCATION");
  g_autofree lq_device *device = lq_allocate(1, tuned->device_bytes);
  if (!device) return LQ_ERR_MEMORY;
  *device = (lq_device){ .host = host,
                         .options = *options,
                         .driver = plugin->table(LQ_TABLE_DRIVER),
                         .own = tuned->launch ? device : NULL,
                         .info = LQ_INIT(lq_driver_info),
                         .tuned = tuned,
                         .core = &services,
                         .channels = tuned->channels ? tuned->channels : &lq_driver_channel_ops,
                         .allocations_to_failure = failure ? g_ascii_strtoll(failure, NULL, 10) : -1 };
  LQ_TRY(read_exactness(&device->exactness));
  LQ_TRY(device->driver->open(host, options, &device->info, &device->own));
  const lq_status status = tuned->launch ? LQ_OK : check_info(&device->info);
  if (status != LQ_OK) {
    close_device(g_steal_pointer(&device));
    return status;
  }
  if (!device->on_host) device->lanes = device->lanes64 = device->site_lanes = device->info.lanes;
  if (device->driver->compile) device->cache_folder = lq_cache_folder(host);
  memcpy(info->name, device->info.name, sizeof info->name);
  info->capabilities = CAPABILITIES;
  info->accelerator = device->info.accelerator;
  info->fastest_precision = info->accelerator ? 16 : 32;
  info->rehearsal = device->rehearsal;
  *out = g_steal_pointer(&device);
  return LQ_OK;
}

typedef struct completed {
  lq_plugin plugin;
  lq_device_ops device;
} completed;

static completed *complete(const lq_plugin *plugin, const lq_driver_ops *driver, const lq_tuned_ops *tuned) {
  completed *whole = g_new(completed, 1);
  *whole = (completed){ *plugin, tuned->device };
  whole->plugin.device = &whole->device;
  whole->plugin.field = &lq_driver_field_ops;
  whole->plugin.stencil = &lq_driver_stencil_ops;
  whole->device.abi = LQ_PLUGIN_ABI;
  whole->device.size = sizeof whole->device;
  whole->device.open = open_device;
  whole->device.close = close_device;
  whole->device.synchronize = driver->synchronize ? lq_device_synchronize : NULL;
  whole->device.memory = lq_memory_report;
  if (!whole->device.measure_limits) whole->device.measure_limits = lq_driver_measure_limits;
  return whole;
}

lq_status lq_driver_complete(const lq_plugin *plugin, const lq_plugin **out) {
  static GMutex lock;
  static GHashTable *known;
  const lq_driver_ops *driver = plugin->table(LQ_TABLE_DRIVER);
  const lq_tuned_ops *tuned = tuned_table(plugin);
  if (strcmp(tuned->version, PACKAGE_VERSION) != 0 || tuned->shared_bytes != LQ_TUNED_SHARED_BYTES)
    return lq_fail(LQ_ERR_PLUGIN, "it belongs to another build of lattiq, of version %s; install this library's own",
                   tuned->version);
  if (!tuned->launch && !(driver->compile && driver->load && driver->unload && driver->launch))
    return lq_fail(LQ_ERR_PLUGIN, "one of the required slots driver.compile, load, unload and launch is empty");
  g_mutex_lock(&lock);
  if (!known) known = g_hash_table_new(NULL, NULL);
  if (!g_hash_table_contains(known, plugin))
    g_hash_table_insert(known, (void *)plugin, complete(plugin, driver, tuned));
  *out = g_hash_table_lookup(known, plugin);
  g_mutex_unlock(&lock);
  return LQ_OK;
}

const void *lq_driver_table(const char *name) {
  if (strcmp(name, LQ_TABLE_HALO) == 0) return &lq_driver_halo_ops;
  if (strcmp(name, LQ_TABLE_KERNEL) == 0) return &lq_driver_kernel_ops;
  return strcmp(name, LQ_TABLE_MULTIGRID) == 0 ? &lq_driver_multigrid_ops : NULL;
}
