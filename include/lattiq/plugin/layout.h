/* The optional layout table: moving fields to and from an application's arrays in the backend's memory. All its slots
 * are required. For a backend without it the cpu plugin reorders, and arrays must be on the host. */
#ifndef LATTIQ_PLUGIN_LAYOUT_H
#define LATTIQ_PLUGIN_LAYOUT_H

#include <lattiq/plugin/field.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_LAYOUT "layout"

/** The indices of a real. A block is a link's direction, a vector of the batch or a chirality, counted from
 *  `first_block`. A row is also a spin, and a column a colour. The parity is global. */
typedef enum lq_index {
  LQ_INDEX_PARITY,
  LQ_INDEX_SITE,
  LQ_INDEX_BLOCK,
  LQ_INDEX_FLAVOUR,
  LQ_INDEX_S,
  LQ_INDEX_ROW,
  LQ_INDEX_COLUMN,
  LQ_INDEX_IMAGINARY,
  LQ_INDICES
} lq_index;

/** Where some blocks of a gauge, spinor or clover buffer lie in an array, and what their values are multiplied by on
 *  their way: a real lies at the sum of each index times its stride. */
typedef struct lq_layout_map {
  size_t struct_size;
  bool to_buffer;
  int precision; /**< Of the array: 64 or 32. */
  void *array;
  int first_block, blocks;
  int64_t stride[LQ_INDICES];
  bool lexicographic; /**< The site's index is its number among all sites, not within its parity. */
  double factor[4];   /**< For each link direction. The other kinds use the first. */

  /** Links of direction mu change sign with each global coordinate nu that has its bit in sign_mask[mu], and those in
   *  t on the last global time slice with `time_sign`. */
  unsigned sign_mask[4];
  bool time_sign;

  double spin[4][4]; /**< Four spins are multiplied by this matrix. */
  bool milc_sign;    /**< Spinors are multiplied by (-1)^(t (x + y + z)). */

  /** Clover: diagonal entry i is in `diagonal`, in the row position[i]. Entry k of the canonical 15 below it is in
   *  `array`, in the column position[6 + k]; bit k of negate[0] or negate[1] negates its real or imaginary part. */
  void *diagonal;
  int position[21];
  unsigned negate[2];
} lq_layout_map;

typedef struct lq_layout_ops {
  uint32_t abi, size;
  /** This only enqueues. It writes to no other part of an array than the values' own. */
  lq_status (*move)(lq_device *device, lq_buffer *buffer, const lq_layout_map *map);
  /** Plain memory of the kind that `move` works on. */
  lq_status (*allocate)(lq_device *device, size_t bytes, void **out);
  void (*release)(lq_device *device, void *memory, size_t bytes);
  /** Copy between that memory and the host's, in order with the enqueued work. */
  lq_status (*upload)(lq_device *device, void *memory, const void *host, size_t bytes);
  lq_status (*download)(lq_device *device, void *host, const void *memory, size_t bytes);
} lq_layout_ops;

LQ_END_DECLS
#endif
