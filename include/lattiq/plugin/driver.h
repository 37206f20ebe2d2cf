/* The driver table: the short way to a backend, for a device that has a compiler. The plugin finds the device,
 * allocates and copies, compiles a source and launches it. The core then fills every other table: it lays out the
 * fields, pools the memory, adds up the sums, caches the kernels and stages the halos. Such a plugin leaves `device`,
 * `field` and `stencil` of its lq_plugin NULL. docs/plugins.md is a guide, and plugins/opencl an example.
 *
 * An address is any number but 0 that `allocate` gives, plus an offset within that block. The core never follows one.
 *
 * A source is in what C11, C++ and OpenCL C 1.2 all accept. It is the macros below, the driver's `definitions`, the
 * kernel, and the driver's `entry`.
 *
 *   LQ_BITS            64 or 32: the size of lq_real
 *   LQ_EXACT           1 if extents and formats are constants, so that unrolling and inlining pay. 0 if they are data.
 *   LQ_GROUP           the threads in a group
 *   LQ_ARGUMENT_WORDS  the size of the type lq_arguments, in words of 8 bytes
 *   LQ_ADDRESSES(X)    X(n) for each word n of it that is an address or NULL
 *
 * In each thread the entry calls
 *
 *   lq_thread(const lq_arguments *arguments, LQ_CONSTANT int *constants, long group, int thread)
 *
 * Threads never meet: there are no barriers, atomics or shared memory. */
#ifndef LATTIQ_PLUGIN_DRIVER_H
#define LATTIQ_PLUGIN_DRIVER_H

#include <lattiq/plugin/kernel.h>
#include <lattiq/plugin/multigrid.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_DRIVER "driver"

typedef struct lq_program lq_program; /* the plugin defines this */

/** The core zeroes this, and `open` fills it. The texts last as long as the device. */
typedef struct lq_driver_info {
  size_t struct_size;
  char name[128];
  bool accelerator;
  int lanes; /**< The sites that lie side by side in a field, a power of two: the threads that read memory together. */
  int group; /**< The threads in a group, a multiple of `lanes`. */
  /** 0, or 16 if `definitions` has the accesses that kernels/site/wide_record.h lists. */
  int chunk_bytes;
  const char *definitions; /**< What kernels/site/real.h leaves to a backend. */
  const char *entry;
  const char *compiler; /**< Names all else that a binary depends on: the device, the versions and the options. */
} lq_driver_info;

typedef struct lq_driver_launch {
  size_t struct_size;
  const char *name;
  size_t groups;
  const uint64_t *arguments; /**< The lq_arguments, on the host. */
  int words;
  const int *address_words; /**< Those of LQ_ADDRESSES, in its order. */
  int addresses;
  const void *constants; /**< The start of a block on the device, or NULL with LQ_EXACT. */
} lq_driver_launch;

/** How a driver's own kernels find what the core has laid out. */
typedef struct lq_locator {
  size_t struct_size;
  void (*buffer)(const lq_buffer *buffer, lq_buffer_desc *desc, lq_placement *placement);
  double *(*scalars)(const lq_scalars *scalars);
  /** What has arrived through each face. A face has its layers one after another, each in the order of the other three
   *  coordinates and with the parity of the input. Wilson spinors are projected to their upper two spins. */
  void (*ghosts)(const lq_channel *channel, lq_format *format, void *faces[8]);
} lq_locator;

typedef struct lq_driver_ops {
  uint32_t abi, size;
  /** As in the device table. The device must have 64-bit arithmetic and addresses. */
  lq_status (*open)(const lq_host *host, const lq_device_options *options, lq_driver_info *info, lq_device **out);
  void (*close)(lq_device *device);
  /** Optional where every slot finishes its work before it returns. */
  lq_status (*synchronize)(lq_device *device);

  /** A block that is aligned to 16 bytes at least, or NULL if there is not enough. That needs no message. */
  void *(*allocate)(lq_device *device, size_t bytes);
  /** Work that was enqueued on the block may still be running, and must finish unharmed. */
  void (*release)(lq_device *device, void *block, size_t bytes);
  /** About how many more bytes `allocate` could give. */
  size_t (*available)(lq_device *device);
  lq_status (*zero)(lq_device *device, void *address, size_t bytes);
  lq_status (*upload)(lq_device *device, void *address, const void *host, size_t bytes);
  lq_status (*download)(lq_device *device, void *host, const void *address, size_t bytes);

  /** Fail with the compiler's log. For the cache, point @p binary at what `load` takes, from malloc(), or leave it. */
  lq_status (*compile)(lq_device *device, const char *name, const char *source, lq_program **out, void **binary,
                       size_t *bytes);
  /** After a failure the core compiles the source again. */
  lq_status (*load)(lq_device *device, const void *binary, size_t bytes, lq_program **out);
  void (*unload)(lq_device *device, lq_program *program);
  lq_status (*launch)(lq_device *device, lq_program *program, const lq_driver_launch *launch);

  /** Optional, each: the driver's own kernel for a slot of the stencil or the multigrid table. One that does the work
   *  sets @p done. For a case that it does not know it only returns LQ_OK, and the core's kernel runs. A plain hop has
   *  no epilogue. */
  lq_status (*hop)(lq_device *device, const lq_locator *find, const lq_hop *hop, const lq_epilogue *epilogue,
                   bool *done);
  lq_status (*restrict_to)(lq_device *device, const lq_locator *find, const lq_aggregation *aggregation, bool *done);
  lq_status (*prolong)(lq_device *device, const lq_locator *find, const lq_aggregation *aggregation, bool *done);
  lq_status (*coarse_hop)(lq_device *device, const lq_locator *find, const lq_coarse_hop *hop, bool *done);
} lq_driver_ops;

LQ_END_DECLS
#endif
