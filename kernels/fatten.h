/* The parts of fat and long links. The index is the direction. */
#ifndef LQ_KERNELS_FATTEN_H
#define LQ_KERNELS_FATTEN_H

#include "kernels/library.h"

LQ_SITE lq_matrix fatten_combine(double a_weight, lq_matrix a, double b_weight, lq_matrix b) {
  return lq_matrix_scale_add(lq_splat((lq_number)b_weight), b, lq_matrix_scale(lq_splat((lq_number)a_weight), a));
}

/* out_mu(x) = base_weight base_mu(x) + weight sum_(a = +-nu) U_a(x) middle_mu(x + a) U_a(x + mu)^+, nu = mu XOR plane.
 * Nested, these give all the staples of fat links. `base` may be `out`. */
LQ_KERNEL_ARGUMENTS(add_staples, WRITES(links, out), AROUND(links, thin, 1), AROUND(links, middle, 1),
                    READS(links, base), VALUE(int, plane), VALUE(double, base_weight), VALUE(double, weight))
LQ_KERNEL(add_staples) {
  const lq_matrix staples =
    lq_staple_pair_add(a->thin, a->middle, site, index, index ^ a->plane, lq_matrix_diagonal(0), 0);
  lq_link_set(a->out, site, index, fatten_combine(a->base_weight, lq_link(a->base, site, index), a->weight, staples));
}

enum { LEPAGE_LENGTH = 5 };

/* out = link_weight U + weight (the path, for all six sides) */
LQ_KERNEL_ARGUMENTS(lepage_links, WRITES(links, out), AROUND(links, thin, a->weight != 0 ? 2 : 0),
                    VALUE(double, link_weight), VALUE(double, weight), VALUES(int, path, LEPAGE_LENGTH))
LQ_KERNEL(lepage_links) {
  lq_matrix paths = lq_matrix_diagonal(0);
  if (a->weight != 0) paths = lq_paths_add(a->thin, site, index, a->path, LEPAGE_LENGTH, paths);
  lq_link_set(a->out, site, index, fatten_combine(a->link_weight, lq_link(a->thin, site, index), a->weight, paths));
}

/* out = weight (three straight links) */
LQ_KERNEL_ARGUMENTS(naik_links, WRITES(links, out), AROUND(links, thin, 2), VALUE(double, weight))
LQ_KERNEL(naik_links) {
  lq_site at = site;
  lq_matrix line = lq_matrix_scale(lq_splat((lq_number)a->weight), lq_walk(a->thin, &at, index, 1));
  for (int i = 0; i < 2; i++) line = lq_matrix_mul(line, lq_walk(a->thin, &at, index, 1));
  lq_link_set(a->out, site, index, line);
}

/* Replace each V by V (V^+ V)^(-1/2). `condition` is the largest ratio of a V's largest and smallest singular values:
 * huge if a V is singular or not finite. */
LQ_KERNEL_ARGUMENTS(project_links, UPDATES(links, gauge), MAXIMA(condition, 1))
LQ_KERNEL(project_links) {
  lq_real condition = lq_splat(0);
  lq_link_set(a->gauge, site, index, lq_polar_factor(lq_link(a->gauge, site, index), &condition));
  lq_maximum_add(a->condition, 0, condition);
}

#endif
