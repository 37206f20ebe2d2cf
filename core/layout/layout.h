/* Moving arrays to and from an application's layouts. */
#ifndef LQ_CORE_LAYOUT_H
#define LQ_CORE_LAYOUT_H

#include "core/array.h"

/* The reals of one of the application's arrays that a layout reaches. */
typedef struct lq_stretch {
  int64_t first, end;
  int64_t values; /* fewer than end - first if there are gaps */
} lq_stretch;

/* A checked layout with no defaults left, for one field. */
typedef struct lq_layout_plan {
  lq_layout layout;
  lq_layout_map map; /* without its arrays, and for all blocks */
  int arrays;
  lq_stretch stretch, diagonal_stretch; /* the second is for a clover field's diagonal */
} lq_layout_plan;

/* plan.c: for a field that covers @p sites with buffers like @p desc. Local to the rank. */
lq_status lq_layout_plan_init(lq_layout_plan *plan, const lq_layout *layout, const lq_buffer_desc *desc, lq_sites sites,
                              bool to_buffer);

/* move.c: between the application's @p data and a field's @p count arrays, one or one for each parity. Collective. */
lq_status lq_layout_move(const lq_array *parts, int count, const lq_layout *layout, void *data, bool to_buffer);

/* device_memory.c: the layout table of the context's backend, which device memory needs. */
lq_status lq_device_memory_table(const lq_context *context, const lq_layout_ops **out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_device_memory, lq_device_memory_free)

#endif
