/* The device table: starting and stopping a backend. */
#ifndef LATTIQ_PLUGIN_DEVICE_H
#define LATTIQ_PLUGIN_DEVICE_H

#include <lattiq/plugin/host.h>

LQ_BEGIN_DECLS

typedef struct lq_device lq_device; /* the plugin defines these */
typedef struct lq_recording lq_recording;

/** What a backend can do beyond Wilson and clover quarks in 64 bits, with links of 18 reals and real phases. */
enum {
  LQ_CAN_32_BITS = 1 << 0,
  LQ_CAN_16_BITS = 1 << 1,
  LQ_CAN_12_REALS = 1 << 2,
  LQ_CAN_8_REALS = 1 << 3,
  LQ_CAN_COMPLEX_PHASES = 1 << 4,
  LQ_CAN_TWIST = 1 << 5,           /**< `twist` and `then` in a site term. */
  LQ_CAN_REPRESENTATIONS = 1 << 6, /**< 6 or 8 colours. */
  LQ_CAN_GPARITY = 1 << 7,
  LQ_CAN_STAGGERED = 1 << 8,      /**< One spin, with or without long links. */
  LQ_CAN_FIFTH_DIMENSION = 1 << 9 /**< ls above 1. Needs the stencil table's `fifth`. */
};

typedef struct lq_device_options {
  size_t struct_size;
  int rank;
  int node_rank, node_size; /**< Among the ranks that share this machine. */
  int threads;              /**< 0 leaves it to the backend. */
  bool tune;
  bool profile;            /**< Time each kernel, and log the totals at `close`. */
  size_t memory_limit;     /**< 0 for none. */
  const char *compile_for; /**< See lq_context_options. Valid during `open` only. */
  bool by_default;         /**< No backend was named: fail with LQ_ERR_DEVICE if cpu would serve better here. */
  bool device_given;       /**< The user chose `device`, from 0. Fail with LQ_ERR_ARGUMENT if there is no such one. */
  int device;
} lq_device_options;

/** The core zeroes this, and `open` fills it. */
typedef struct lq_device_info {
  size_t struct_size;
  char name[128];
  uint64_t capabilities;
  int fastest_precision; /**< For a solver's inner loop. 0 means 64. */
  bool accelerator;      /**< Wants large lattices to be busy. */
  bool rehearsal;        /**< Honours `compile_for`: slots only prepare their kernels, and every read gives zeros. */
} lq_device_info;

typedef struct lq_device_ops {
  uint32_t abi, size;
  /** Required. Fail with LQ_ERR_DEVICE and the reason where the hardware or its driver is absent. */
  lq_status (*open)(const lq_host *host, const lq_device_options *options, lq_device_info *info, lq_device **out);
  /** Required. Wait for enqueued work, and free the device. The core has destroyed all that it made on it. */
  void (*close)(lq_device *device);
  /** Optional where every slot finishes its work before it returns. Wait for all enqueued work. */
  lq_status (*synchronize)(lq_device *device);
  /** Optional. Fill @p usage, after giving pooled memory back if @p release. */
  lq_status (*memory)(lq_device *device, bool release, lq_memory_usage *usage);
  /** Optional, all four or none. Between begin and end, calls that only enqueue are recorded and not run. The core has
   *  made the same calls once before, and always calls `record_end` after a `record_begin` that succeeded. */
  lq_status (*record_begin)(lq_device *device);
  lq_status (*record_end)(lq_device *device, lq_recording **out);
  lq_status (*replay)(lq_device *device, lq_recording *recording);
  void (*recording_destroy)(lq_device *device, lq_recording *recording);
  /** Optional. Measure the memory bandwidth in bytes/s and the peak of 32-bit arithmetic in flop/s. */
  lq_status (*measure_limits)(lq_device *device, double *bandwidth, double *flops);
} lq_device_ops;

LQ_END_DECLS
#endif
