/* What lattiq's own backends add to their driver tables: they walk the lattice in their own ways. They see this
 * folder's structs, so this table is not installed, and serves only the library that it was built with. */
#ifndef LQ_CORE_DRIVER_TUNED_H
#define LQ_CORE_DRIVER_TUNED_H

#include "core/driver/program.h"

#define LQ_TABLE_TUNED "lattiq-tuned"

/* The start of the table, for a device of this type. It needs config.h. */
#define LQ_TUNED_HEAD(type)                                                                                            \
  .version = PACKAGE_VERSION, .shared_bytes = LQ_TUNED_SHARED_BYTES, .device_bytes = sizeof(type)
#define LQ_TUNED_SHARED_BYTES (sizeof(lq_tuned_ops) + sizeof(lq_services) + sizeof(lq_device) + sizeof(lq_launch))

/* The core does the work of each slot that is empty. */
typedef struct lq_tuned_ops {
  const char *version;
  size_t shared_bytes;
  /* The backend's device starts with the core's. The driver's `open` finds it in *out, with its own part zeroed. */
  size_t device_bytes;
  void (*finish)(lq_device *device); /* give back what it holds of the pool, before `close` */
  lq_status (*grid_init)(lq_device *device, lq_grid *grid);
  void (*grid_clear)(lq_device *device, lq_grid *grid);
  void *(*lend_staging)(lq_device *device, size_t bytes); /* see lq_driver_lend_staging() */
  int (*cuda_number)(const lq_device *device);            /* see lq_context_cuda_device() */
  lq_status (*wait_for_all)(lq_device *device);           /* see lq_context_wait_for_device() */

  lq_status (*run)(lq_device *device, const lq_kernel_call *call, double *sums);
  lq_launcher launch;
  /* Launches of the families `hop`, `fifth`, `pack`, `aggregate` and `coarse`. The last three have a bin for each
   * vector, and an item for each slot of the fine field or the output. The restrictor adds to its result. */
  lq_launcher hop, fifth, spinor_pack, restrict_to, prolong, coarse_hop;
  int sharing_threads; /* so many neighbouring threads can add up their numbers in a kernel, as a warp can */
  char *(*write_source)(lq_device *device, const lq_variant *variant);
  /* Compile without loading or logging, on any thread. The caller frees the code, and @p report for the log. */
  lq_status (*build)(const lq_device *device, const char *name, const char *source, void **binary, size_t *bytes,
                     char **report);
  const char *binary_kind; /* the extension of the cache's files */

  const lq_channel_ops *channels;
  lq_device_ops device; /* the slots for recording, and `measure_limits` */
} lq_tuned_ops;

/* A plugin links to no symbol of the core. These are the functions of the same names. */
typedef struct lq_services {
  lq_status (*memory_new)(lq_device *device, size_t bytes, lq_memory *out);
  void (*memory_free)(lq_device *device, lq_memory *memory);
  lq_status (*memory_reserve)(lq_device *device, lq_memory *memory, size_t bytes);
  lq_status (*program_for)(lq_device *device, const lq_variant *variant, lq_compiled **out);
  GBytes *(*cache_read)(const char *folder, const char *key, const char *kind);
  bool (*cache_write)(const char *folder, const char *key, const char *kind, const void *data, size_t bytes);
} lq_services;

#endif
