/* The optional kernel table: plain memory, and running any portable kernel. With it, all work on gauge fields, sources,
 * contractions and an application's own kernels runs on the backend. Without it the cpu plugin does that work. */
#ifndef LATTIQ_PLUGIN_KERNEL_H
#define LATTIQ_PLUGIN_KERNEL_H

#include <lattiq/plugin/call.h>
#include <lattiq/plugin/halo.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_KERNEL "kernel"

typedef struct lq_kernel_call lq_kernel_call;

/** Runs the positions from @p first to @p end, with all their bins, and combines into sums[bin][constants.sums]. */
typedef void (*lq_host_loop)(const lq_kernel_call *call, int first, int end, double *sums);

/** A portable kernel. <lattiq/kernel.h> makes these. */
typedef struct lq_kernel {
  size_t struct_size;
  const char *name;
  const char *source; /**< Defines the function NAME_item: see kernels/site/arguments.h. */
  lq_host_loop loop;
  lq_host_loop loop_avx2; /**< For a processor with AVX2 and FMA, or NULL. */
} lq_kernel;

struct lq_kernel_call {
  size_t struct_size;
  const lq_kernel *kernel;
  const char *prelude; /**< A compiler gets the backend's own definitions, this text, and the kernel's source. */
  int threads, blocks; /**< Hints for a GPU, or 0: threads in a block, and the blocks that should fit a processor. */
  double flops, bytes; /**< For the profile. */
  lq_call_constants constants;
  lq_call_values values;
  /** In the backend's memory. The first is the `order` of the fields, or NULL. */
  void *address[LQ_MAX_KERNEL_ADDRESSES];
  int addresses; /**< How many of them the kernel has. */
};

/** How the backend likes the fields that the core lays out itself: those that cover all sites and may have a border. */
typedef struct lq_memory_traits {
  size_t struct_size;
  int lanes;       /**< A power of two. */
  int chunk_bytes; /**< The widest access of one lane, or 0 for one real at a time. */
  bool on_host;    /**< Kernels can use the host's pointers. */
} lq_memory_traits;

/** Where a buffer of the field table lies. */
typedef struct lq_placement {
  size_t struct_size;
  lq_format format;
  void *memory;
  /** If the format is `ordered`: the slot of each site number of one parity, then the site number of each slot. It is
   *  the same for all buffers of one geometry. */
  const int *order;
} lq_placement;

/** The format of @p slices vectors of @p pairs complex numbers in at least @p slots slots. */
static inline lq_format lq_format_new(int lanes, int chunk_bytes, int precision, int pairs, bool normed, int slices,
                                      int slots) {
  lq_format format = { precision, pairs, slices, 1, lanes, 1, 0, 0, 1, 1, 1, 1, 1, 0, { 0, 0, 0, 0 }, 0, 0, 0 };
  if (8 * chunk_bytes > precision) format.chunk = 8 * chunk_bytes / precision;
  while (2 * pairs % format.chunk != 0) format.chunk /= 2;
  format.normed = precision == 16 && normed;
  format.record = lanes * (2 * pairs * precision / 8 + (format.normed ? 4 : 0));
  format.slots = (slots + lanes - 1) / lanes * lanes;
  return format;
}

static inline size_t lq_format_bytes(const lq_format *format) {
  const size_t blocks = (size_t)(format->slots / format->lanes) << format->both_parities;
  return blocks * (size_t)format->slices * (size_t)format->record;
}

typedef struct lq_kernel_ops {
  uint32_t abi, size;
  /** Required, all seven. The core zeroes the structs that these two fill. */
  void (*traits)(lq_device *device, lq_memory_traits *out);
  void (*locate)(lq_device *device, const lq_buffer *buffer, lq_placement *out);
  /** Memory with undefined contents. Work that was enqueued on it may still be running when it is released. */
  lq_status (*allocate)(lq_device *device, size_t bytes, void **out);
  void (*release)(lq_device *device, void *memory, size_t bytes);
  /** Copy between that memory and the host's, in order with the enqueued work. */
  lq_status (*upload)(lq_device *device, void *memory, const void *host, size_t bytes);
  lq_status (*download)(lq_device *device, void *host, const void *memory, size_t bytes);
  /** Run every item of every bin. If the call has sums, wait, and fill @p sums[bin][constants.sums] on the host. */
  lq_status (*run)(lq_device *device, const lq_kernel_call *call, double *sums);

  /** Required with the halo table. Start an exchange whose faces portable kernels fill and read: give their memory. */
  void (*open_faces)(lq_device *device, lq_channel *channel, void *send[8], void *receive[8]);
  /** The kernels that fill the faces have been enqueued. `channel_send` follows. */
  lq_status (*close_faces)(lq_device *device, lq_channel *channel);
} lq_kernel_ops;

LQ_END_DECLS
#endif
