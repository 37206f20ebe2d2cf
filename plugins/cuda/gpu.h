/* The cuda plugin: plain C on the driver API, with kernels that NVRTC compiles for the exact case. */
#ifndef LQ_CUDA_GPU_H
#define LQ_CUDA_GPU_H

#include "core/driver/tuned.h"
#include "cuda/api.h"
#include "cuda/kernel/tuned.h"

/* Pinned memory: small results come through the first, and small uploads take their turns in the second. */
enum { CUDA_BOUNCE_BYTES = 1 << 16, CUDA_RING_BYTES = 1 << 20 };

/* A launch with sums that is being recorded. It waits for the next, which it takes as its sequel if that is a program.
 */
typedef struct cuda_held {
  struct lq_program *kernel; /* NULL if there is none */
  cuda_tuned_arguments args;
  size_t blocks;
  int threads;
} cuda_held;

typedef struct cuda_device {
  lq_device base;
  cuda_api api;
  int architecture;    /* 90 for sm_90 */
  size_t shared_bytes; /* the most that a block can have */
  char name[96];
  CUdevice handle;
  CUcontext context; /* the caller's, or the primary one */
  bool retains_primary;
  CUstream stream, copy_stream[2];
  CUevent timer[2];
  char *bounce; /* and the ring after it */
  void *lent;   /* pinned, for files on their way to or from the GPU */
  size_t lent_bytes;
  size_t ring_used;
  bool recording;
  bool launches_early; /* see lq_await_earlier() */
  bool knows_sides;
  cuda_held held;
  char *compiler_key; /* a digest of the sources, the compiler and the architecture */
  double tuning_seconds;
  lq_sides sides; /* only `far` */
  lq_memory partial, counters, warp_sums;
  lq_memory outgrown[3 * 64]; /* earlier ones of those three, which a recording may still use; each time they double */
  int outgrown_count;
  struct cuda_export *retired;
} cuda_device;

static inline int cuda_whole_warps(int threads) { return (threads + CUDA_WARP - 1) / CUDA_WARP * CUDA_WARP; }

static inline CUdeviceptr cuda_address(const void *data) { return (CUdeviceptr)data; }
static inline void *cuda_pointer(CUdeviceptr address) { return (void *)address; } // NOLINT(performance-no-int-to-ptr)

/* The device's context is current from cuda_enter() to cuda_leave(), and then the caller's is again. */
typedef struct cuda_visit {
  const cuda_device *gpu; /* NULL if nothing was changed */
} cuda_visit;

cuda_visit cuda_enter(const cuda_device *gpu);
void cuda_leave(cuda_visit *visit);

/* The same to the end of the block, which gets the variable @p gpu. Every slot that calls the driver starts so. */
#define CUDA_ENTER(gpu, device)                                                                                        \
  cuda_device *const gpu = (cuda_device *)(device); /* NOLINT(bugprone-macro-parentheses): a name */                   \
  __attribute__((cleanup(cuda_leave), unused)) cuda_visit cuda_this_visit = cuda_enter(gpu)

/* choose.c: find the GPU, or for options.compile_for only its architecture; and then keep a context on it alive. */
lq_status cuda_choose(cuda_device *gpu);
lq_status cuda_hold_context(cuda_device *gpu);

lq_status cuda_check(const cuda_device *gpu, CUresult result, const char *call);
#define CUDA_CALL(gpu, function, ...)                                                                                  \
  ((gpu)->base.rehearsal ? LQ_OK : cuda_check(gpu, (gpu)->api.function(__VA_ARGS__), #function))
#define CUDA_TRY(gpu, function, ...) LQ_TRY(CUDA_CALL(gpu, function, __VA_ARGS__))

/* memory.c: make scratch memory at least this large, zeroed whenever it grows. */
lq_status cuda_reserve(cuda_device *gpu, lq_memory *memory, size_t bytes);

/* Pinned host memory, for cuMemFreeHost(). */
lq_status cuda_pin(const cuda_device *gpu, size_t bytes, void **out);

/* jit.c */
typedef struct lq_program {
  const char *name;
  CUmodule module;
  CUfunction function;
  const char *key;     /* a digest of all that went into it */
  size_t shared_bytes; /* what it has been allowed */
  int tuned;           /* 1 + the chosen candidate, or 0 before the choice */
} cuda_kernel;

lq_status cuda_jit_init(cuda_device *gpu);

/* The kernel of a launch whose `threads` is set. With @p own_entry its file defines lq_entry itself. */
lq_status cuda_kernel_for(cuda_device *gpu, const lq_launch *launch, bool own_entry, cuda_kernel **out);
lq_status cuda_portable_kernel_for(cuda_device *gpu, const lq_kernel_call *call, int threads, cuda_kernel **out);

/* enqueue.c */
lq_status cuda_enqueue(cuda_device *gpu, cuda_kernel *kernel, void *args, size_t blocks, int threads,
                       size_t shared_bytes);

/* Enqueue the launch that is held, if any. All else that a recording may enqueue starts with this. */
lq_status cuda_let_go(cuda_device *gpu);

/* sides.c: for a launch of so many thread blocks, in which each @p run of them is one region of the lattice. */
lq_status cuda_share_by_sides(cuda_device *gpu, size_t blocks, size_t run, lq_sides *sides);

/* tune.c: the candidate, from 0 to count - 1, with which @p run is fastest; 0 is the default. All must give the same
 * bits. Only if @p repeatable is @p run called to find out. */
typedef lq_status (*cuda_trial)(cuda_device *gpu, void *data, int candidate);
lq_status cuda_tune(cuda_device *gpu, cuda_kernel *kernel, int count, bool repeatable, cuda_trial run, void *data,
                    int *chosen);

/* The slots of the driver table, and of lq_tuned_ops. */
void *cuda_allocate(lq_device *device, size_t bytes);
void cuda_free(lq_device *device, void *data, size_t bytes);
size_t cuda_available(lq_device *device);
lq_status cuda_zero(lq_device *device, void *data, size_t bytes);
void *cuda_lend_staging(lq_device *device, size_t bytes);
int cuda_number(const lq_device *device);
lq_status cuda_wait_for_all(lq_device *device);
lq_status cuda_upload(lq_device *device, void *data, const void *host, size_t bytes);
lq_status cuda_download(lq_device *device, void *host, const void *data, size_t bytes);
lq_status cuda_synchronize(lq_device *device);
char *cuda_write_source(lq_device *device, const lq_variant *v);
lq_status cuda_build(const lq_device *device, const char *name, const char *source, void **binary, size_t *bytes,
                     char **report);
lq_status cuda_compile(lq_device *device, const char *name, const char *source, lq_program **out, void **binary,
                       size_t *bytes);
lq_status cuda_load(lq_device *device, const void *binary, size_t bytes, lq_program **out);
void cuda_unload(lq_device *device, lq_program *program);
void cuda_grid_clear(lq_device *device, lq_grid *grid);
lq_status cuda_run(lq_device *device, const lq_kernel_call *call, double *sums);
lq_status cuda_launch(lq_device *device, const lq_launch *launch);
lq_status cuda_hop(lq_device *device, const lq_launch *launch);
lq_status cuda_fifth(lq_device *device, const lq_launch *launch);
lq_status cuda_coarse_hop(lq_device *device, const lq_launch *launch);
extern const lq_channel_ops cuda_channel_ops;
lq_status cuda_record_begin(lq_device *device);
lq_status cuda_record_end(lq_device *device, lq_recording **out);
lq_status cuda_replay(lq_device *device, lq_recording *recording);
void cuda_recording_destroy(lq_device *device, lq_recording *recording);

/* Generated by embed.sh: pairs of a name and a text. */
extern const char *const cuda_source_names[];
extern const char *const cuda_source_texts[];
extern const int cuda_source_count;

#endif
