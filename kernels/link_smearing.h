/* One level of APE, HYP or spatial stout smearing. The index is the direction. */
#ifndef LQ_KERNELS_LINK_SMEARING_H
#define LQ_KERNELS_LINK_SMEARING_H

#include "kernels/library.h"

enum { SMEAR_SUM, SMEAR_PROJECT, SMEAR_STOUT };

/* exp(i phi / 3) of exp(i phi), with -pi < phi <= pi. The first guess is within pi / 12, and each step cubes the error.
 */
LQ_SITE lq_cplx smear_cube_root(lq_cplx phase) {
  lq_cplx root =
    lq_complex_select(lq_less(phase.re, lq_splat(0)), lq_constant(0.7071, 0.7071), lq_constant(0.9659, 0.2588));
  root = lq_complex_select(lq_less(phase.im, lq_splat(0)), lq_conj(root), root);
  LQ_ROLLED
  for (int step = 0; step < 4; step++) {
    const lq_real miss = lq_mul(phase, lq_conj(lq_mul(root, lq_mul(root, root)))).im;
    root = lq_mul(root, lq_complex(lq_splat(3), miss));
    root = lq_scale(1 / lq_sqrt(lq_norm2(root)), root);
  }
  return root;
}

/* The unitary factor, without the phase of its determinant. Zero stays zero, and any other singular matrix gives NaN.
 */
LQ_SITE lq_matrix smear_projection(lq_matrix x) {
  const lq_mask zero = lq_equal(lq_vector_norm2(x.e, 9), lq_splat(0));
  lq_real condition = lq_splat(0);
  x = lq_polar_factor(x, &condition);
  const lq_cplx turn = lq_conj(smear_cube_root(lq_matrix_det(x)));
  LQ_UNROLL
  for (int i = 0; i < 9; i++) x.e[i] = lq_complex_select(zero, lq_zero(), lq_mul(turn, x.e[i]));
  return x;
}

/* With C the staples in the planes of mu and mu XOR p, for p from `first_plane` to `last_plane`, whose links along mu
 * are from `middle`: out is base_weight base + weight C, or its projection, or exp(-weight TA(base C^+)) base.
 * With `spatial`, time links stay those of `base` and enter no staple. `base` may be `out`. */
LQ_KERNEL_ARGUMENTS(smear_level, WRITES(links, out), READS(links, base), AROUND(links, sides, 1),
                    AROUND(links, middle, 1), CONSTANT(ending), VALUE(int, spatial), VALUE(int, first_plane),
                    VALUE(int, last_plane), VALUE(double, base_weight), VALUE(double, weight))
LQ_KERNEL(smear_level) {
  const int mu = index;
  if (a->spatial && mu == 3) {
    lq_link_set(a->out, site, mu, lq_link(a->base, site, mu));
    return;
  }
  lq_matrix sum = lq_matrix_diagonal(0);
  LQ_ROLLED
  for (int plane = a->first_plane; plane <= a->last_plane; plane++)
    if (!a->spatial || (mu ^ plane) != 3) sum = lq_staple_pair_add(a->sides, a->middle, site, mu, mu ^ plane, sum, 0);
  sum = lq_matrix_scale(lq_splat((lq_number)a->weight), sum);
  const lq_matrix u = lq_link(a->base, site, mu);
  if (a->ending == SMEAR_STOUT)
    sum = lq_matrix_mul(lq_generator_exp(lq_generator_of(lq_matrix_mul(sum, lq_matrix_dagger(u)))), u);
  else
    sum = lq_matrix_scale_add(lq_splat((lq_number)a->base_weight), u, sum);
  if (a->ending == SMEAR_PROJECT) sum = smear_projection(sum);
  lq_link_set(a->out, site, mu, sum);
}

#endif
