/* The site-local terms: lq_site_term, and the matrix in the fifth dimension. */
#ifndef LQ_SITE_LOCAL_H
#define LQ_SITE_LOCAL_H

#include "kernels/site/clover.h"
#include "kernels/site/spin.h"
#include "site/kernel/kernel.h"

/* A term at the index i has its `clover` and `then` in field[i] and field[i + 1], its diagonal and twist in value[i]
 * and value[i + 1], and whether those are not 0 in option[i] and option[i + 1].
 * v = term v, for n complex numbers. */
LQ_SITE void lq_term_apply(lq_cplx *v, int n, lq_call c, int term, int slot) {
  const lq_real diagonal = lq_splat((lq_number)c.args->value[term]);
  const lq_real twist = lq_splat((lq_number)c.args->value[term + 1]);
  if (n != 12 || !(c.fixed->field[term].pairs || c.fixed->field[term + 1].pairs)) {
    LQ_UNROLL
    for (int i = 0; i < n; i++)
      v[i] = c.fixed->option[term + 1] ? lq_mul(lq_complex(diagonal, 2 * i < n ? twist : -twist), v[i])
                                       : lq_scale(diagonal, v[i]);
    return;
  }
  LQ_UNROLL
  for (int chirality = 0; chirality < 2; chirality++) {
    lq_cplx *part = v + 6L * chirality;
    lq_cplx block[LQ_CLOVER_PAIRS];
    lq_cplx w[6];
    LQ_UNROLL
    for (int i = 0; i < 6; i++) {
      w[i] = c.fixed->option[term] ? lq_scale(diagonal, part[i]) : lq_zero();
      if (c.fixed->option[term + 1]) w[i] = lq_scale_add(chirality ? -twist : twist, lq_turn(1, part[i]), w[i]);
    }
    if (c.fixed->field[term].pairs) {
      lq_load(block, LQ_CLOVER_PAIRS, c, term, slot, chirality);
      lq_clover_mul_add(w, block, part);
    }
    if (c.fixed->field[term + 1].pairs) {
      lq_load(block, LQ_CLOVER_PAIRS, c, term + 1, slot, chirality);
      lq_vector_zero(part, 6);
      lq_clover_mul_add(part, block, w);
    } else {
      lq_vector_copy(part, w, 6);
    }
  }
}

enum { LOCAL_OUT, LOCAL_IN, LOCAL_TERM };

LQ_SITE void local_slice(int n, lq_call c, int slot, int slice) {
  lq_cplx v[4 * LQ_MAX_COLOURS];
  lq_load(v, n, c, LOCAL_IN, slot, slice);
  lq_term_apply(v, n, c, LOCAL_TERM, slot);
  lq_store(v, n, c, LOCAL_OUT, slot, slice);
}

/* A bin is a slice and an item a slot. */
LQ_TUNED_KERNEL(local_term) {
  if (c.fixed->field[LOCAL_OUT].pairs == 12)
    local_slice(12, c, item, bin);
  else
    local_slice(c.fixed->field[LOCAL_OUT].pairs, c, item, bin);
}

enum { FIFTH_OUT, FIFTH_IN, FIFTH_X }; /* fields; value[0] scales x, and pointer[0] is the matrix */
enum { FIFTH_REAL, FIFTH_ROWS };       /* options: the matrix is real; the values of s that one item computes */
enum { FIFTH_MOST_ROWS = 4 };

/* Each item starts at a column of its own, so that neighbouring items fetch the input together. */
LQ_SITE void fifth_slices(int count, lq_call c, int slot, int vector, int first) {
  const int n = 12; /* only three colours have a fifth dimension */
  const int rows = c.fixed->field[FIFTH_OUT].ls;
  const int columns = c.fixed->field[FIFTH_IN].ls;
  lq_cplx sum[FIFTH_MOST_ROWS][12];
  lq_cplx v[12];
  LQ_UNROLL
  for (int r = 0; r < count; r++) {
    lq_vector_zero(sum[r], n);
    if (!c.fixed->field[FIFTH_X].pairs) continue;
    lq_load(v, n, c, FIFTH_X, slot, vector * rows + first + r);
    LQ_UNROLL
    for (int i = 0; i < n; i++) sum[r][i] = lq_scale(lq_splat((lq_number)c.args->value[0]), v[i]);
  }
  int column = first % columns;
#ifdef __CUDA_ARCH__
#pragma unroll 2
#endif
  for (int k = 0; k < columns; k++) {
    lq_load(v, n, c, FIFTH_IN, slot, vector * columns + column);
    LQ_UNROLL
    for (int r = 0; r < count; r++) {
      const double *upper = (const double *)c.args->pointer[0] + 2L * ((first + r) * columns + column);
      const double *lower = upper + 2L * rows * columns;
      const lq_cplx entry[2] = { lq_constant(upper[0], upper[1]), lq_constant(lower[0], lower[1]) };
      if (c.fixed->option[FIFTH_REAL]) {
        LQ_UNROLL
        for (int i = 0; i < n; i++) sum[r][i] = lq_scale_add(entry[2 * i / n].re, v[i], sum[r][i]);
      } else {
        LQ_UNROLL
        for (int i = 0; i < n; i++) sum[r][i] = lq_mul_add(entry[2 * i / n], v[i], sum[r][i]);
      }
    }
    column = column + 1 < columns ? column + 1 : 0;
  }
  LQ_UNROLL
  for (int r = 0; r < count; r++) lq_store(sum[r], n, c, FIFTH_OUT, slot, vector * rows + first + r);
}

/* A bin is a vector and flavour. Items run over the lanes of a block, then s, then the blocks, so that those that read
 * the same input are neighbours. */
LQ_TUNED_KERNEL(fifth_term) {
  const lq_format *out = &c.fixed->field[FIFTH_OUT];
  const int count = sizeof(lq_real) > sizeof(lq_number) ? 1 : c.fixed->option[FIFTH_ROWS]; /* SIMD registers are few */
  const int slot = item / (out->lanes * out->ls / count) * out->lanes + item % out->lanes;
  const int first = item / out->lanes * count % out->ls;
  fifth_slices(count, c, slot, bin, first);
}

#endif
