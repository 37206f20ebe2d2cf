/* Quark sources, and the smearing of staggered ones. The index is a slice of the field. */
#ifndef LQ_KERNELS_SOURCE_H
#define LQ_KERNELS_SOURCE_H

#include "kernels/library.h"

/* What a wall is multiplied by, so that it is 1 everywhere as seen from the source. Boundary phases then lie just
 * behind the source, and the staggered signs count from it. */
LQ_SITE lq_cplx source_seen_from(lq_site site, const int *at, const double *phase, int staggered) {
  const lq_int y = lq_coordinate(site, 1) - at[1];
  const lq_int z = lq_coordinate(site, 2) - at[2];
  lq_cplx value = lq_complex(lq_minus_one_to(staggered * (at[0] * (y + z) + at[1] * z)), lq_splat(0));
  LQ_UNROLL
  for (long mu = 0; mu < 3; mu++)
    value = lq_complex_select(lq_where(lq_int_less(lq_coordinate(site, (int)mu), at[mu])),
                              lq_mul(value, lq_constant(phase[2 * mu], -phase[2 * mu + 1])), value);
  return value;
}

/* Vector v gets a value in the component `first` + v of flavour 0, at the site `at` or, with `wall`, on all its time
 * slice, of which `corner` keeps the sites with even x, y and z. With `noise` the value is the random sign that
 * docs/hadrons.md defines. */
LQ_KERNEL_ARGUMENTS(quark_source, WRITES(fermions, out), VALUES(int, at, 4), VALUE(int, first), VALUE(int, wall),
                    VALUE(int, corner), VALUE(int, noise), VALUE(long, seed), VALUES(double, phase, 6))
LQ_KERNEL(quark_source) {
  LQ_CONSTANT lq_format *format = a->out.format;
  lq_int there = lq_int_splat(index % format->flavours == 0);
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    if (mu == 3 || !a->wall) there &= lq_int_equal(lq_coordinate(site, mu), a->at[mu]);
    if (a->corner) there &= 1 - ((lq_coordinate(site, mu) - a->at[mu]) & 1);
  }
  lq_cplx value = lq_zero();
  if (lq_any(lq_where(there)) && a->noise) {
    const lq_bits bits = lq_random_draw(lq_random_at(a->seed, LQ_RANDOM_NOISE, lq_global_number(site), 0), 0);
    value.re = lq_minus_one_to(lq_word_is_odd(bits.word[0]));
  } else if (lq_any(lq_where(there))) {
    value = source_seen_from(site, a->at, a->phase, format->spins == 1);
  }
  value = lq_complex_select(lq_where(there), value, lq_zero());
  const int component = a->first + index / format->flavours;
  lq_cplx v[4 * LQ_MAX_COLOURS];
  LQ_UNROLL_FIXED
  for (int i = 0; i < format->pairs; i++) v[i] = i == component ? value : lq_zero();
  lq_store(v, format->pairs, a->out, site, index);
}

/* out = (in + alpha (the covariant sum of the six sites two steps away in space)) / (1 + 6 alpha). A single step would
 * mix the tastes of staggered quarks. */
LQ_KERNEL_ARGUMENTS(smear_two_links, WRITES(fermions, out), AROUND(fermions, in, 2), AROUND(links, gauge, 2),
                    VALUE(double, alpha), VALUES(double, phase, 6))
LQ_KERNEL(smear_two_links) {
  lq_cplx sum[3];
  lq_cplx v[3];
  lq_vector_zero(sum, 3);
  LQ_UNROLL_FIXED
  for (int face = 0; face < 6; face++) {
    const long mu = face / 2;
    const int sign = face % 2 ? -1 : 1;
    const lq_int x = lq_coordinate(site, (int)mu);
    const lq_int crosses = sign > 0 ? 1 - lq_int_less(x, lq_lattice_extent(site, (int)mu) - 2) : lq_int_less(x, 2);
    const lq_cplx phase = lq_complex_select(
      lq_where(crosses), lq_constant(a->phase[2 * mu], sign * a->phase[2 * mu + 1]), lq_constant(1, 0));
    lq_site at = site;
    const lq_matrix first = lq_walk(a->gauge, &at, (int)mu, sign);
    const lq_matrix second = lq_walk(a->gauge, &at, (int)mu, sign);
    lq_cplx far[3];
    lq_load(far, 3, a->in, at, index);
    lq_matrix_apply(v, second, far);
    lq_matrix_apply(far, first, v);
    LQ_UNROLL
    for (int i = 0; i < 3; i++) sum[i] = lq_mul_add(phase, far[i], sum[i]);
  }
  const lq_real norm = lq_splat((lq_number)(1 / (1 + 6 * a->alpha)));
  lq_load(v, 3, a->in, site, index);
  LQ_UNROLL
  for (int i = 0; i < 3; i++) v[i] = lq_scale(norm, lq_scale_add(lq_splat((lq_number)a->alpha), sum[i], v[i]));
  lq_store(v, 3, a->out, site, index);
}

#endif
