/* The site-local terms: lq_site_term, and the matrix in the fifth dimension. */
#ifndef LQ_SOLVER_LOCAL_H
#define LQ_SOLVER_LOCAL_H

#include "kernels/site/clover.h"
#include "kernels/site/spin.h"
#include "kernels/solver/kernel.h"

/* v = term v, for n complex numbers. */
LQ_SITE void lq_term_apply(lq_cplx *v, int n, LQ_CONSTANT lq_fixed_term *fixed, const lq_varying_term *term, int slot) {
  const lq_real diagonal = lq_splat((lq_number)term->diagonal);
  const lq_real twist = lq_splat((lq_number)term->twist);
  if (n != 12 || !(fixed->clover.pairs || fixed->then.pairs)) {
    LQ_UNROLL
    for (int i = 0; i < n; i++)
      v[i] =
        fixed->has_twist ? lq_mul(lq_complex(diagonal, 2 * i < n ? twist : -twist), v[i]) : lq_scale(diagonal, v[i]);
    return;
  }
  LQ_UNROLL
  for (int chirality = 0; chirality < 2; chirality++) {
    lq_cplx *part = v + 6L * chirality;
    lq_cplx block[LQ_CLOVER_PAIRS];
    lq_cplx w[6];
    LQ_UNROLL
    for (int i = 0; i < 6; i++) {
      w[i] = fixed->has_diagonal ? lq_scale(diagonal, part[i]) : lq_zero();
      if (fixed->has_twist) w[i] = lq_scale_add(chirality ? -twist : twist, lq_turn(1, part[i]), w[i]);
    }
    if (fixed->clover.pairs) {
      lq_record_load(block, LQ_CLOVER_PAIRS, &fixed->clover, term->clover.data, slot, chirality);
      lq_clover_mul_add(w, block, part);
    }
    if (fixed->then.pairs) {
      lq_record_load(block, LQ_CLOVER_PAIRS, &fixed->then, term->then.data, slot, chirality);
      lq_vector_zero(part, 6);
      lq_clover_mul_add(part, block, w);
    } else {
      lq_vector_copy(part, w, 6);
    }
  }
}

LQ_SITE void local_slice(int n, lq_call c, int slot, int slice) {
  lq_cplx v[4 * LQ_MAX_COLOURS];
  LQ_LOAD(v, n, c, on_site.in, slot, slice);
  lq_term_apply(v, n, &c.fixed->on_site.term, &c.args->on_site.term, slot);
  LQ_STORE(v, n, c, on_site.out, slot, slice);
}

/* A bin is a slice and an item a slot. */
LQ_TUNED_KERNEL(local_term, on_site) {
  if (c.fixed->on_site.out.pairs == 12)
    local_slice(12, c, item, bin);
  else
    local_slice(c.fixed->on_site.out.pairs, c, item, bin);
}

enum { FIFTH_MOST_ROWS = 4, FIFTH_PAIRS = 12 }; /* only three colours have a fifth dimension */

LQ_SITE void lq_fifth_begin(lq_cplx *sum, lq_call c, int slot, int slice) {
  lq_vector_zero(sum, FIFTH_PAIRS);
  if (!c.fixed->fifth.x.pairs) return;
  LQ_LOAD(sum, FIFTH_PAIRS, c, fifth.x, slot, slice);
  LQ_UNROLL
  for (int i = 0; i < FIFTH_PAIRS; i++) sum[i] = lq_scale(lq_splat((lq_number)c.args->fifth.x_scale), sum[i]);
}

/* Add v times the matrix's entry for each chirality. */
LQ_SITE void lq_fifth_add(lq_cplx *sum, lq_call c, lq_cplx upper, lq_cplx lower, const lq_cplx *v) {
  if (c.fixed->fifth.real) {
    LQ_UNROLL
    for (int i = 0; i < FIFTH_PAIRS; i++)
      sum[i] = lq_scale_add(2 * i < FIFTH_PAIRS ? upper.re : lower.re, v[i], sum[i]);
  } else {
    LQ_UNROLL
    for (int i = 0; i < FIFTH_PAIRS; i++) sum[i] = lq_mul_add(2 * i < FIFTH_PAIRS ? upper : lower, v[i], sum[i]);
  }
}

/* Each item starts at a column of its own, so that neighbouring items fetch the input together. */
LQ_SITE void fifth_slices(int count, lq_call c, int slot, int vector, int first) {
  const int n = FIFTH_PAIRS;
  const int rows = c.fixed->fifth.out.ls;
  const int columns = c.fixed->fifth.in.ls;
  lq_cplx sum[FIFTH_MOST_ROWS][FIFTH_PAIRS];
  lq_cplx v[FIFTH_PAIRS];
  LQ_UNROLL
  for (int r = 0; r < count; r++) lq_fifth_begin(sum[r], c, slot, vector * rows + first + r);
  int column = first % columns;
#ifdef __CUDA_ARCH__
#pragma unroll 2
#endif
  for (int k = 0; k < columns; k++) {
    LQ_LOAD(v, n, c, fifth.in, slot, vector * columns + column);
    LQ_UNROLL
    for (int r = 0; r < count; r++) {
      LQ_GLOBAL const double *upper = c.args->fifth.matrix + 2L * ((first + r) * columns + column);
      LQ_GLOBAL const double *lower = upper + 2L * rows * columns;
      lq_fifth_add(sum[r], c, lq_constant(upper[0], upper[1]), lq_constant(lower[0], lower[1]), v);
    }
    column = column + 1 < columns ? column + 1 : 0;
  }
  LQ_UNROLL
  for (int r = 0; r < count; r++) LQ_STORE(sum[r], n, c, fifth.out, slot, vector * rows + first + r);
}

/* A bin is a vector and flavour. Items run over the lanes of a block, then s, then the blocks, so that those that read
 * the same input are neighbours. */
LQ_TUNED_KERNEL(fifth_term, fifth) {
  LQ_CONSTANT lq_format *out = &c.fixed->fifth.out;
  const int count = sizeof(lq_real) > sizeof(lq_number) ? 1 : c.fixed->fifth.rows; /* SIMD registers are few */
  const int slot = item / (out->lanes * out->ls / count) * out->lanes + item % out->lanes;
  const int first = item / out->lanes * count % out->ls;
  fifth_slices(count, c, slot, bin, first);
}

#endif
