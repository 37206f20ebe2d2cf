/* Fermion fields, one time slice at a time. The index is a vector of the batch. */
#ifndef LQ_KERNELS_SLICES_H
#define LQ_KERNELS_SLICES_H

#include "kernels/library.h"

LQ_SITE lq_real vector_norm2(lq_view field, lq_site site, int vector, double scale) {
  const int slices = field.format->flavours * field.format->ls;
  return lq_site_norm2(field, site, vector * slices, slices, scale);
}

LQ_SITE void vector_scale(lq_view field, lq_site site, int vector, lq_real factor) {
  const int slices = field.format->flavours * field.format->ls;
  for (int slice = vector * slices; slice < (vector + 1) * slices; slice++) {
    lq_cplx v[4 * LQ_MAX_COLOURS];
    lq_load(v, field.format->pairs, field, site, slice);
    LQ_UNROLL_FIXED
    for (int i = 0; i < field.format->pairs; i++)
      v[i] = lq_complex_select(lq_equal(factor, lq_splat(0)), lq_zero(), lq_scale(factor, v[i]));
    lq_store(v, field.format->pairs, field, site, slice);
  }
}

enum { SLICE_RESIDUAL, SLICE_SOLUTION, SLICE_RATIO, SLICE_SUMS };

/* The sums of |r|^2, of |scale x|^2 and of their ratio at each site, which is 1 where only x is 0. */
LQ_KERNEL_ARGUMENTS(slice_residuals, READS(fermions, r), READS(fermions, x), INPUT(scale), SUMS(sums, SLICE_SUMS))
LQ_KERNEL(slice_residuals) {
  const lq_real zero = lq_splat(0);
  const lq_real r = vector_norm2(a->r, site, index, 1);
  const lq_real x = vector_norm2(a->x, site, index, a->scale[index]);
  lq_sum_add(a->sums, SLICE_RESIDUAL, r);
  lq_sum_add(a->sums, SLICE_SOLUTION, x);
  lq_sum_add(a->sums, SLICE_RATIO,
             lq_select(lq_equal(x, zero), lq_select(lq_equal(r, zero), zero, lq_splat(1)), r / x));
}

/* r is multiplied by weight[vector][t], and becomes 0 at the sites where |r|^2 is at most `ratio` times |scale x|^2. */
LQ_KERNEL_ARGUMENTS(weigh_residual, UPDATES(fermions, r), READS(fermions, x), INPUT(scale), INPUT(weight),
                    VALUE(double, ratio))
LQ_KERNEL(weigh_residual) {
  lq_real weight =
    lq_gather(a->weight + (long)index * lq_lattice_extent(site, 3), lq_to_offset(lq_coordinate(site, 3)));
  if (a->ratio > 0) {
    const lq_real enough = (lq_number)a->ratio * vector_norm2(a->x, site, index, a->scale[index]);
    weight = lq_select(lq_at_most(vector_norm2(a->r, site, index, 1), enough), lq_splat(0), weight);
  }
  vector_scale(a->r, site, index, weight);
}

LQ_KERNEL_ARGUMENTS(clear_outer_slices, UPDATES(fermions, field))
LQ_KERNEL(clear_outer_slices) {
  const lq_mask outer = lq_near_time_boundary(site, 0, 0);
  if (lq_any(outer)) vector_scale(a->field, site, index, lq_select(outer, lq_splat(0), lq_splat(1)));
}

#endif
