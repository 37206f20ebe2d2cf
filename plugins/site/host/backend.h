/* The cpu and cuda plugins share the code in this folder, which fills the tables by launching the kernels of kernel/.
 * This is what each of them supplies: a device that starts with `struct lq_device`, and the lq_backend_ functions. */
#ifndef LQ_SITE_BACKEND_H
#define LQ_SITE_BACKEND_H

#include <glib.h>
#include <lattiq/plugin.h>

#define LQ_TRY(call)                                                                                                   \
  do {                                                                                                                 \
    const lq_status lq_tried = (call);                                                                                 \
    if (lq_tried != LQ_OK) return lq_tried;                                                                            \
  } while (0)

/* Point @p pointer at @p count zeroed elements of host memory, or at NULL, and give the status. GLib's allocators would
 * abort instead. g_free() frees them. */
#define LQ_HOST_NEW(device, pointer, count)                                                                            \
  (((pointer) = (__typeof__(pointer))(device)->host->allocate(count, sizeof *(pointer))) ? LQ_OK : LQ_ERR_MEMORY)

/* The start of a small file of the system, or "" if it cannot be read. */
const char *lq_system_file(const char *path, char *text, size_t size);

static inline double lq_seconds(void) { return 1e-6 * (double)g_get_monotonic_time(); }

/* All that the shared code can do. */
#define LQ_SITE_CAPABILITIES                                                                                           \
  (LQ_CAN_32_BITS | LQ_CAN_16_BITS | LQ_CAN_12_REALS | LQ_CAN_8_REALS | LQ_CAN_COMPLEX_PHASES | LQ_CAN_TWIST |         \
   LQ_CAN_REPRESENTATIONS | LQ_CAN_GPARITY | LQ_CAN_STAGGERED | LQ_CAN_FIFTH_DIMENSION)

typedef struct lq_launch lq_launch;

/* An allocation of the backend's memory. */
typedef struct lq_memory {
  char *data;
  size_t bytes;
} lq_memory;

/* Solvers ask for the same few sizes again and again. Beyond this many blocks the oldest go back to the system. */
enum { LQ_POOL_BLOCKS = 256 };

struct lq_device {
  const lq_host *host;
  lq_device_options options;
  int lanes;                      /* sites in a block of a one-parity field, in 32 or 16 bits */
  int lanes64;                    /* the same in 64 bits */
  int site_lanes;                 /* and in a gauge field or a halo */
  int chunk_bytes;                /* the widest access of one lane, or 0 for one real at a time */
  bool on_host;                   /* kernels can use host pointers */
  lq_memory pool[LQ_POOL_BLOCKS]; /* the oldest first */
  int pool_blocks;
  size_t used, pooled, peak;
  long allocations_to_failure; /* LATTIQ_FAIL_ALLOCATION; negative for never */
  struct lq_grid *grids;       /* the live ones */
  struct lq_totals *profile;   /* with options.profile: those of each kernel that has run */
  lq_memory staging, results;  /* scratch for transfers and for sums */
  double preparing_seconds;    /* spent compiling and tuning, which the profile leaves out */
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
};

void lq_device_init(lq_device *device, const lq_host *host, const lq_device_options *options);
void lq_device_clear(lq_device *device);
const void *lq_site_table(const char *name); /* for lq_plugin.table */
extern const lq_field_ops lq_site_field_ops;
extern const lq_stencil_ops lq_site_stencil_ops;
extern const lq_halo_ops lq_site_halo_ops;
extern const lq_kernel_ops lq_site_kernel_ops;
extern const lq_multigrid_ops lq_site_multigrid_ops;

/* NULL if there is not enough. */
void *lq_backend_allocate(lq_device *device, size_t bytes);
void lq_backend_free(lq_device *device, void *data, size_t bytes);
size_t lq_backend_available(lq_device *device);
lq_status lq_backend_zero(lq_device *device, void *data, size_t bytes);
lq_status lq_backend_upload(lq_device *device, void *data, const void *host, size_t bytes);
lq_status lq_backend_download(lq_device *device, void *host, const void *data, size_t bytes);
lq_status lq_backend_synchronize(lq_device *device);

lq_status lq_backend_grid_init(lq_device *device, lq_grid *grid);
void lq_backend_grid_clear(lq_device *device, lq_grid *grid);

/* The kernel table's `run`. */
lq_status lq_backend_run(lq_device *device, const lq_kernel_call *call, double *sums);
lq_status lq_backend_launch(lq_device *device, const lq_launch *launch);
/* The hop, a launch of the family `hop`. Each backend has its own way to walk the lattice. */
lq_status lq_backend_hop(lq_device *device, const lq_launch *launch);
/* The kernel spinor_pack, or what it does in an order that suits the backend. */
lq_status lq_backend_spinor_pack(lq_device *device, const lq_launch *launch);

/* The slots of the halo table, and two calls that enclose the kernels that fill a channel. */
lq_status lq_backend_channel_create(lq_device *device, const lq_channel_desc *desc, lq_channel **out);
lq_status lq_backend_channel_connect(lq_device *device, lq_channel *channel, lq_face_message message[8]);
void lq_backend_channel_destroy(lq_device *device, lq_channel *channel);
lq_status lq_backend_channel_send(lq_device *device, lq_channel *channel);
lq_status lq_backend_channel_receive(lq_device *device, lq_channel *channel);
void lq_backend_pack_begin(lq_device *device, lq_channel *channel);
lq_status lq_backend_pack_end(lq_device *device, lq_channel *channel);

#endif
