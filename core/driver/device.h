/* This folder makes a whole backend of a driver: it fills the tables by launching the kernels of kernels/solver/. */
#ifndef LQ_CORE_DRIVER_DEVICE_H
#define LQ_CORE_DRIVER_DEVICE_H

#include "core/runtime/try.h"

#include <glib.h>
#include <lattiq/plugin.h>
#include <string.h>

/* Point @p pointer at @p count zeroed elements of host memory, or at NULL, and give the status. GLib's allocators would
 * abort instead. g_free() frees them. */
#define LQ_HOST_NEW(device, pointer, count)                                                                            \
  (((pointer) = (__typeof__(pointer))(device)->host->allocate(count, sizeof *(pointer))) ? LQ_OK : LQ_ERR_MEMORY)

static inline double lq_seconds(void) { return 1e-6 * (double)g_get_monotonic_time(); }

typedef struct lq_launch lq_launch;

/* An allocation of the backend's memory. */
typedef struct lq_memory {
  char *data;
  size_t bytes;
} lq_memory;

/* Solvers ask for the same few sizes again and again. Beyond this many blocks the oldest go back to the system. */
enum { LQ_POOL_BLOCKS = 256 };

/* When a kernel is compiled with its extents and formats as constants. */
typedef enum lq_exactness { LQ_EXACT_WHEN_BUSY, LQ_EXACT_ALWAYS, LQ_EXACT_NEVER } lq_exactness;

struct lq_device {
  const lq_host *host;
  lq_device_options options;
  const lq_driver_ops *driver;
  lq_device *own;                        /* what the driver's slots get */
  lq_driver_info info;                   /* as the driver gave it */
  const struct lq_tuned_ops *tuned;      /* all empty, but for lattiq's own backends */
  const struct lq_services *core;        /* what those call */
  const struct lq_channel_ops *channels; /* theirs, or the core's */
  int lanes;                             /* sites in a block of a one-parity field, in 32 or 16 bits */
  int lanes64;                           /* the same in 64 bits */
  int site_lanes;                        /* and in a gauge field or a halo */
  bool on_host;                          /* kernels can use host pointers */
  bool rehearsal;                        /* there is no device: kernels are compiled into the cache, and that is all */
  lq_memory pool[LQ_POOL_BLOCKS];        /* the oldest first */
  int pool_blocks;
  size_t used, pooled, peak;
  long allocations_to_failure;            /* LATTIQ_FAIL_ALLOCATION; negative for never */
  struct lq_grid *grids;                  /* the live ones */
  struct lq_totals *profile;              /* with options.profile: those of each kernel that has run */
  lq_memory staging, results, partial[2]; /* scratch for transfers and for sums */
  GHashTable *programs;                   /* each lq_compiled by its lq_variant */
  char *cache_folder;                     /* NULL if there is none that can be trusted */
  char target[16];                        /* with tuned->build: the `compile_for` that gets this device's kernels */
  struct lq_backlog *backlog;             /* its own, or that of the device which it stands in for */
  lq_exactness exactness;
  double preparing_seconds; /* spent compiling and tuning, which the profile leaves out */
};

/* What is kept for each geometry while a buffer has it. */
typedef struct lq_grid {
  struct lq_grid *next;
  int references;
  lq_geometry geometry;
  int *slot_of_site, *site_of_slot; /* see lq_varying */
  void *backend;
} lq_grid;

/* The faces' memory as the kernels of the current exchange see it. A backend's channel starts with this. */
struct lq_channel {
  void *send[8], *receive[8];
  lq_format ghost; /* of the spinors or coarse vectors that were packed last */
};

/* The slots of the halo table, and two calls that enclose the kernels that fill a channel. */
typedef struct lq_channel_ops {
  lq_status (*create)(lq_device *device, const lq_channel_desc *desc, lq_channel **out);
  lq_status (*connect)(lq_device *device, lq_channel *channel, lq_face_message message[8]);
  void (*destroy)(lq_device *device, lq_channel *channel);
  lq_status (*send)(lq_device *device, lq_channel *channel);
  lq_status (*receive)(lq_device *device, lq_channel *channel);
  void (*pack_begin)(lq_device *device, lq_channel *channel);
  lq_status (*pack_end)(lq_device *device, lq_channel *channel);
} lq_channel_ops;

enum { LQ_MEMORY_ALIGNMENT = 256 };

/* The `bytes` of the lq_memory that a request for this many gets. */
static inline size_t lq_memory_rounded(size_t bytes) {
  return (MAX(bytes, 1) + LQ_MEMORY_ALIGNMENT - 1) / LQ_MEMORY_ALIGNMENT * LQ_MEMORY_ALIGNMENT;
}

static inline lq_status lq_device_zero(lq_device *device, void *data, size_t bytes) {
  return device->driver->zero(device->own, data, bytes);
}

static inline lq_status lq_device_upload(lq_device *device, void *data, const void *host, size_t bytes) {
  return device->driver->upload(device->own, data, host, bytes);
}

static inline lq_status lq_device_download(lq_device *device, void *host, const void *data, size_t bytes) {
  return device->driver->download(device->own, host, data, bytes);
}

static inline lq_status lq_device_synchronize(lq_device *device) {
  return device->driver->synchronize ? device->driver->synchronize(device->own) : LQ_OK;
}

#endif
