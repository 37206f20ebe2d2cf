/* The coarse hop where threads do not meet. An item is a slot of the output, and so two rows of each matrix, and a bin
 * is a few vectors of the batch. `in` is not `out`. */
#ifndef LQ_SOLVER_COARSE_SITE_H
#define LQ_SOLVER_COARSE_SITE_H

#include "kernels/solver/coarse.h"

LQ_SITE void add_face_rows(lq_cplx sum[][2], lq_call c, int slot, int face, int first) {
  const int colours = c.fixed->coarse.out.colours;
  const lq_coarse_source source = lq_coarse_input(c, slot / colours, face);
  for (int j = 0; j < colours; j++) {
    lq_cplx column[2][2];
    LQ_LOAD(column[0], 2, c, coarse.matrices, slot, 2 * face * colours + j);
    LQ_LOAD(column[1], 2, c, coarse.matrices, slot, (2 * face + 1) * colours + j);
    LQ_UNROLL
    for (int v = 0; v < c.fixed->coarse.vectors; v++) {
      lq_cplx in[2];
      lq_record_load(in, 2, &c.fixed->coarse.in, source.base, source.first_slot + j, first + v);
      LQ_UNROLL
      for (int k = 0; k < 4; k++) sum[v][k % 2] = lq_mul_add(column[k / 2][k % 2], in[k / 2], sum[v][k % 2]);
    }
  }
}

LQ_TUNED_KERNEL(coarse_hop_rows, coarse) {
  const int vectors = c.fixed->coarse.vectors;
  lq_cplx sum[COARSE_ROW_VECTORS][2];
  LQ_UNROLL
  for (int v = 0; v < vectors; v++) lq_vector_zero(sum[v], 2);
  LQ_ROLLED
  for (int term = 0; term == 0 || term < c.fixed->coarse.faces; term++)
    add_face_rows(sum, c, item, c.args->coarse.first_face + term, bin * vectors);
  LQ_UNROLL
  for (int v = 0; v < vectors; v++) lq_coarse_finish(sum[v], c, item, bin * vectors + v);
}

#endif
