/* Moving arrays to and from an application's layouts. */
#ifndef LQ_CORE_LAYOUT_H
#define LQ_CORE_LAYOUT_H

#include "core/field/array.h"

#include "kernels/layout.h"

/* Where the blocks of a gauge, spinor or clover field lie in an array, and what their values are multiplied by on their
 * way: a real lies at the sum of each index times its stride. The parity is global. */
typedef struct lq_layout_map {
  bool to_buffer;
  int precision; /* of the array: 64 or 32 */
  int blocks;
  int64_t stride[LQ_INDICES];
  int site_order;   /* the bits in kernels/layout.h */
  double factor[4]; /* for each link direction; the other kinds use the first */

  /* Links of direction mu change sign with each global coordinate nu that has its bit in sign_mask[mu], and those in t
   * on the last global time slice with `time_sign`. */
  int sign_mask[4];
  bool time_sign;
  bool anti_hermitian;

  double spin[4][4]; /* four spins are multiplied by this matrix */
  bool milc_sign;    /* spinors are multiplied by (-1)^(t (x + y + z)) */

  /* Clover: diagonal entry i is in the row position[i] of the diagonal's array. Entry k of the canonical 15 below it is
   * in the column position[6 + k]; bit k of negate[0] or negate[1] negates its real or imaginary part. */
  int position[21];
  int negate[2];
} lq_layout_map;

/* The reals of one of the application's arrays that a layout reaches. */
typedef struct lq_stretch {
  int64_t first, end;
  int64_t values; /* fewer than end - first if there are gaps */
} lq_stretch;

/* A checked layout with no defaults left, for one field. */
typedef struct lq_layout_plan {
  lq_layout layout;
  lq_layout_map map;
  int arrays;
  lq_stretch stretch, diagonal_stretch; /* the second is for a clover field's diagonal */
} lq_layout_plan;

/* plan.c: for a field that covers @p sites with buffers like @p desc. Local to the rank. */
lq_status lq_layout_plan_init(lq_layout_plan *plan, const lq_layout *layout, const lq_buffer_desc *desc, lq_sites sites,
                              bool to_buffer);

/* move.c: between the application's @p data and a field's @p count arrays, one or one for each parity. Collective. */
lq_status lq_layout_move(const lq_array *parts, int count, const lq_layout *layout, void *data, bool to_buffer);

/* reorder.c: move @p blocks of an array from @p first_block on, between it and memory of its backend. This is local to
 * the rank, and only enqueues. It writes to no other part of the memory than the values' own. */
lq_status lq_layout_reorder(const lq_array *part, const lq_layout_map *map, int first_block, int blocks, char *array,
                            char *diagonal);

/* device_memory.c: the kernel table of the context's backend, which device memory needs. */
lq_status lq_device_memory_table(const lq_context *context, const lq_kernel_ops **out);

#endif
