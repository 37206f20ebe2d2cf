/* The lattice as a hadron's source sees it: momentum and boundary phases, and sums over time slices with them. */
#ifndef LQ_CORE_HADRON_FRAME_H
#define LQ_CORE_HADRON_FRAME_H

#include "core/operator/operator.h"

typedef struct lq_frame {
  lq_lattice *lattice;
  lq_projection projection; /* with at least one momentum */
  /* A site before the source lies behind the boundary, which each of the hadron's quarks has crossed. */
  double complex behind[4];
} lq_frame;

/* Check the arguments of a contraction. Of two lines, the second is an antiquark. */
lq_status lq_frame_init(lq_frame *frame, const lq_projection *projection, const lq_line *lines, int count,
                        const char *caller);

/* The doubles of one channel's result: [momentum][t][re, im]. */
static inline size_t lq_frame_length(const lq_frame *frame) {
  return 2 * (size_t)frame->projection.momentum_count * (size_t)frame->lattice->geometry.global[3];
}

/* An array of @p slices single complex numbers at each site. */
lq_status lq_frame_new_array(const lq_frame *frame, int slices, lq_array *out);

/* Add the sums of each channel, which is @p parts slices of @p values, to its result. A NULL result is dropped. */
lq_status lq_frame_project(const lq_frame *frame, const lq_array *values, int parts, int channels,
                           double *const *results);

/* Keep only the slice @p time after the source's, and multiply it by the conjugate of the first momentum's phase. */
lq_status lq_frame_give_momentum(const lq_frame *frame, int time, lq_field *field);

/* Add the sum of |field|^2 over each time slice, counted from the source's, to @p row. */
lq_status lq_add_slice_norms(const lq_field *field, const int source_at[4], double *row);

#endif
