/* Observables of a gauge field, and what is wrong with its links. */
#ifndef LQ_KERNELS_MEASURE_H
#define LQ_KERNELS_MEASURE_H

#define LQ_UNFUSED /* a chain has the same history on every processor */
#include "kernels/library.h"

/* Re tr of the spatial plaquettes, and of the temporal ones. */
LQ_KERNEL_ARGUMENTS(plaquette, AROUND(links, gauge, 1), EXACT_SUMS(traces, 2))
LQ_KERNEL(plaquette) {
  const lq_view gauge = a->gauge;
  const lq_cell here = lq_cell_of(gauge, site);
  lq_real spatial = lq_splat(0);
  lq_real temporal = lq_splat(0);
  for (int nu = 1; nu < 4; nu++)
    for (int mu = 0; mu < nu; mu++) {
      const lq_matrix one_way = lq_matrix_mul(lq_link_at(gauge, here, mu, 0),
                                              lq_link_at(gauge, lq_moved(here, lq_move(gauge, site, mu, 1)), nu, 0));
      const lq_matrix other_way = lq_matrix_mul(lq_link_at(gauge, here, nu, 0),
                                                lq_link_at(gauge, lq_moved(here, lq_move(gauge, site, nu, 1)), mu, 0));
      const lq_real trace = lq_vector_dot(other_way.e, one_way.e, 9).re;
      spatial += nu < 3 ? trace : lq_splat(0);
      temporal += nu < 3 ? lq_splat(0) : trace;
    }
  lq_exact_add(a->traces, 0, spatial);
  lq_exact_add(a->traces, 1, temporal);
}

LQ_SITE void measure_add_complex(lq_exact_sums sums, lq_cplx value) {
  lq_exact_add(sums, 0, value.re);
  lq_exact_add(sums, 1, value.im);
}

LQ_KERNEL_ARGUMENTS(det_trace, READS(links, gauge), EXACT_SUMS(det, 2), EXACT_SUMS(trace, 2))
LQ_KERNEL(det_trace) {
  lq_cplx det = lq_zero();
  lq_cplx trace = lq_zero();
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    const lq_matrix u = lq_link(a->gauge, site, mu);
    det = lq_add(det, lq_matrix_det(u));
    trace = lq_add(trace, lq_matrix_trace(u));
  }
  measure_add_complex(a->det, det);
  measure_add_complex(a->trace, trace);
}

/* Over the block's first time slice: multiply the matrices `before`, or unit ones, by the block's time links from the
 * right. The products go to `after` if that is given, and their traces are summed if the rank is the `last` in t. */
LQ_KERNEL_ARGUMENTS(polyakov, READS(array, gauge), INPUT(before), OUTPUT(after), VALUE(int, slices), VALUE(int, last),
                    EXACT_SUMS(trace, 2))
LQ_KERNEL(polyakov) {
  const lq_offset first = 18 * lq_to_offset(lq_range_number(site));
  lq_matrix line = lq_matrix_diagonal(1);
  LQ_UNROLL
  for (long i = 0; i < 9; i++)
    if (a->before) line.e[i] = lq_complex(lq_gather(a->before + 2 * i, first), lq_gather(a->before + 2 * i + 1, first));
  for (int t = 0; t < a->slices; t++) line = lq_matrix_mul(line, lq_walk(a->gauge, &site, 3, 1));
  LQ_UNROLL
  for (long i = 0; i < 9; i++) {
    if (!a->after) continue;
    lq_scatter(a->after + 2 * i, first, line.e[i].re);
    lq_scatter(a->after + 2 * i + 1, first, line.e[i].im);
  }
  if (a->last) measure_add_complex(a->trace, lq_matrix_trace(line));
}

LQ_SITE lq_mask measure_is_zero(lq_matrix u) { return lq_equal(lq_vector_norm2(u.e, 9), lq_splat(0)); }

/* `unitarity` is the largest |entry|^2 of U U^+ - 1. `special` is the same and |det U - 1|^2, leaving out zero links.
 * The three of `zeros` are 1 if a time link of the last slice is zero, if one of them is not, and if any other link is.
 */
LQ_KERNEL_ARGUMENTS(link_defects, READS(links, gauge), MAXIMA(unitarity, 1), MAXIMA(special, 1), MAXIMA(zeros, 3))
LQ_KERNEL(link_defects) {
  const lq_real one = lq_splat(1);
  const lq_real none = lq_splat(0);
  const lq_mask last_slice = lq_where(lq_int_equal(lq_coordinate(site, 3), lq_lattice_extent(site, 3) - 1));
  for (int mu = 0; mu < 4; mu++) {
    const lq_matrix u = lq_link(a->gauge, site, mu);
    const lq_matrix defect = lq_matrix_mul_add(u, lq_matrix_dagger(u), lq_matrix_diagonal(-1));
    const lq_mask zero = measure_is_zero(u);
    const lq_mask closing = last_slice & lq_everywhere(mu == 3);
    LQ_UNROLL
    for (int i = 0; i < 9; i++) {
      lq_maximum_add(a->unitarity, 0, lq_norm2(defect.e[i]));
      lq_maximum_add(a->special, 0, lq_select(zero, none, lq_norm2(defect.e[i])));
    }
    lq_maximum_add(a->special, 0, lq_select(zero, none, lq_norm2(lq_sub(lq_matrix_det(u), lq_constant(1, 0)))));
    lq_maximum_add(a->zeros, 0, lq_select(closing & zero, one, none));
    lq_maximum_add(a->zeros, 1, lq_select(closing & lq_not(zero), one, none));
    lq_maximum_add(a->zeros, 2, lq_select(lq_not(closing) & zero, one, none));
  }
}

/* The index is the direction. */
LQ_KERNEL_ARGUMENTS(reunitarize, UPDATES(links, gauge))
LQ_KERNEL(reunitarize) { lq_link_set(a->gauge, site, index, lq_su3_project(lq_link(a->gauge, site, index))); }

#endif
