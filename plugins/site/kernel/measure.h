/* Observables of the gauge field in field[0]. Unless a kernel says otherwise, a bin is a parity and an item a site. */
#ifndef LQ_SITE_MEASURE_H
#define LQ_SITE_MEASURE_H

#include "site/kernel/staple.h"

enum { MEASURE_LIMBS = 3 };

/* Add to the lq_exact_sum with this index. Adding 1.5 2^52 units rounds to whole units. */
LQ_SITE void lq_exact_add(lq_sum *sums, int index, double value) {
  double shift = 6597069766656.0; /* for units of 2^-10 */
  LQ_UNROLL
  for (int k = 0; k < MEASURE_LIMBS; k++) {
    const double limb = (value + shift) - shift;
    sums[MEASURE_LIMBS * index + k] += limb;
    value -= limb;
    shift /= 1 << 21;
  }
}

LQ_KERNEL(plaquette) {
  const lq_site site = lq_half_site_at(c, bin, item);
  const lq_place here = lq_place_of(c, 0, site);
  lq_real spatial = 0;
  lq_real temporal = 0;
  for (int nu = 1; nu < 4; nu++)
    for (int mu = 0; mu < nu; mu++) {
      const lq_matrix one_way = lq_matrix_mul(lq_link_at(c, 0, here, mu, 0),
                                              lq_link_at(c, 0, lq_moved(here, lq_move(c, 0, site, mu, 1)), nu, 0));
      const lq_matrix other_way = lq_matrix_mul(lq_link_at(c, 0, here, nu, 0),
                                                lq_link_at(c, 0, lq_moved(here, lq_move(c, 0, site, nu, 1)), mu, 0));
      const lq_real trace = lq_vector_dot(other_way.e, one_way.e, 9).re;
      spatial += nu < 3 ? trace : 0;
      temporal += nu < 3 ? 0 : trace;
    }
  lq_exact_add(sums, 0, spatial);
  lq_exact_add(sums, 1, temporal);
}

LQ_KERNEL(det_trace) {
  const lq_site site = lq_half_site_at(c, bin, item);
  lq_cplx det = lq_zero();
  lq_cplx trace = lq_zero();
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    const lq_matrix u = lq_link(c, 0, site, mu);
    det = lq_add(det, lq_matrix_det(u));
    trace = lq_add(trace, lq_matrix_trace(u));
  }
  lq_exact_add(sums, 0, det.re);
  lq_exact_add(sums, 1, det.im);
  lq_exact_add(sums, 2, trace.re);
  lq_exact_add(sums, 3, trace.im);
}

/* An item is a site of the first time slice. pointer[0] holds the lines so far, or is NULL. */
LQ_KERNEL(polyakov) {
  double *lines = (double *)c.args->pointer[0];
  const long first = 18L * item;
  lq_matrix line = lq_matrix_diagonal(1);
  LQ_UNROLL
  for (long i = 0; i < 9; i++)
    if (lines) line.e[i] = lq_constant(lines[first + 2 * i], lines[first + 2 * i + 1]);
  for (lq_site site = lq_site_at(c, item); site.x[3] < c.fixed->local[3]; site.x[3]++)
    line = lq_matrix_mul(line, lq_link(c, 0, site, 3));
  LQ_UNROLL
  for (long i = 0; i < 9; i++)
    if (lines) {
      lines[first + 2 * i] = line.e[i].re;
      lines[first + 2 * i + 1] = line.e[i].im;
    }
  lq_exact_add(sums, 0, lq_matrix_trace(line).re);
  lq_exact_add(sums, 1, lq_matrix_trace(line).im);
}

/* The maxima are the squares of lq_link_defects. */
LQ_KERNEL(link_defects) {
  const lq_site site = lq_half_site_at(c, bin, item);
  for (int mu = 0; mu < 4; mu++) {
    const lq_matrix u = lq_link(c, 0, site, mu);
    const lq_matrix defect = lq_matrix_mul_add(u, lq_matrix_dagger(u), lq_matrix_diagonal(-1));
    double largest = 0;
    LQ_UNROLL
    for (int i = 0; i < 9; i++) lq_keep_largest(&largest, lq_norm2(defect.e[i]));
    lq_keep_largest(&sums[0], largest);
    lq_keep_largest(&largest, lq_norm2(lq_sub(lq_matrix_det(u), lq_constant(1, 0))));
    const int zero = lq_vector_norm2(u.e, 9) == 0;
    lq_keep_largest(&sums[1], zero ? 0 : largest);
    lq_keep_largest(&sums[2], zero);
  }
}

LQ_KERNEL(energy_charge) {
  const lq_site site = lq_half_site_at(c, bin, item);
  lq_real energy = 0;
  lq_real charge = 0;
  lq_generator last = lq_generator_of(lq_matrix_diagonal(0));
  /* Each plane with x, then its dual. The cyclic order of y, z and t takes care of the signs. */
  for (int plane = 0; plane < 6; plane++) {
    const int nu = plane / 2 + 1;
    const lq_generator f =
      lq_generator_of(lq_field_strength(c, 0, site, plane % 2 ? nu % 3 + 1 : 0, plane % 2 ? (nu + 1) % 3 + 1 : nu));
    energy += lq_generator_dot(f, f);
    if (plane % 2) charge += lq_generator_dot(last, f);
    last = f;
  }
  lq_exact_add(sums, 0, energy);
  lq_exact_add(sums, 1, charge);
}

LQ_KERNEL(reunitarize) {
  const lq_site site = lq_half_site_at(c, bin, item);
  for (int mu = 0; mu < 4; mu++) lq_link_set(c, 0, site, mu, lq_su3_project(lq_link(c, 0, site, mu)));
}

#endif
