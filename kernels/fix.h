/* Gauge fixing. The links stay as they are until the end, while the transformation g, which is stored as two rows,
 * relaxes. With `special`, every link is zero or in SU(3) to rounding. */
#ifndef LQ_KERNELS_FIX_H
#define LQ_KERNELS_FIX_H

#include "kernels/library.h"

LQ_SITE lq_matrix fix_product_add(lq_matrix a, lq_matrix b, lq_matrix sum, int special) {
  if (!special) return lq_matrix_mul_add(a, b, sum);
  lq_matrix product = lq_two_rows_mul(a, b);
  lq_su3_complete(product.e);
  return lq_matrix_add(sum, product);
}

/* The N with which the transformed links that leave the site add up to g N^+. */
LQ_SITE lq_matrix fix_pull(lq_view g, lq_view gauge, lq_site site, int directions, int special) {
  const lq_cell here = lq_cell_of(gauge, site);
  const lq_cell centre = lq_cell_of(g, site);
  lq_matrix sum = lq_matrix_diagonal(0);
  LQ_ROLLED
  for (int mu = 0; mu < directions; mu++) {
    sum = fix_product_add(lq_link_at(g, lq_moved(centre, lq_move(g, site, mu, 1)), 0, 0),
                          lq_matrix_dagger(lq_link_at(gauge, here, mu, special)), sum, special);
    sum = fix_product_add(lq_link_at(g, lq_moved(centre, lq_move(g, site, mu, -1)), 0, 0),
                          lq_link_at(gauge, lq_moved(here, lq_move(gauge, site, mu, -1)), mu, special), sum, special);
  }
  return sum;
}

/* Turn the rows p and q of g in SU(2), to the largest Re tr(g N^+). */
LQ_SITE void fix_align_rows(lq_cplx *p, lq_cplx *q, const lq_cplx *pull_p, const lq_cplx *pull_q) {
  lq_su2 v = { lq_add(lq_vector_dot(p, pull_p, 3), lq_vector_dot(pull_q, q, 3)),
               lq_sub(lq_vector_dot(q, pull_p, 3), lq_vector_dot(pull_q, p, 3)) };
  const lq_real norm2 = lq_norm2(v.a) + lq_norm2(v.b);
  const lq_mask vanishes = lq_less(norm2, lq_splat((lq_number)1e-30));
  const lq_real inverse = lq_select(vanishes, lq_splat(0), 1 / lq_sqrt(norm2));
  v.a = lq_complex_select(vanishes, lq_constant(1, 0), lq_scale(inverse, v.a));
  v.b = lq_scale(inverse, v.b);
  lq_su2_rotate(v, p, q);
}

/* All but 1/64 of the way to the site's maximum. The subgroups come in an order that is its own reverse, so that this
 * never overshoots: any omega below 2 is then stable. */
LQ_SITE lq_matrix fix_best(lq_matrix g, lq_matrix pull) {
  LQ_UNROLL
  for (int hit = -3; hit <= 3; hit++) {
    const int subgroup = (hit < 0 ? -hit : hit) % 3;
    const int p = subgroup == 1 ? 3 : 0;
    const int q = subgroup == 0 ? 3 : 6;
    fix_align_rows(g.e + p, g.e + q, pull.e + p, pull.e + q);
  }
  return g;
}

LQ_KERNEL_ARGUMENTS(fix_start, WRITES(array, g))
LQ_KERNEL(fix_start) { lq_link_set(a->g, site, 0, lq_matrix_diagonal(1)); }

/* Over one parity: go `omega` times the way to the site's maximum, unless that would lose what has been gained. */
LQ_KERNEL_ARGUMENTS(fix_relax, UPDATES(array, g), AROUND(links, gauge, 1), CONSTANT(special), VALUE(int, directions),
                    VALUE(double, omega))
LQ_KERNEL(fix_relax) {
  const lq_matrix pull =
    a->special ? fix_pull(a->g, a->gauge, site, a->directions, 1) : fix_pull(a->g, a->gauge, site, a->directions, 0);
  lq_matrix best = fix_best(lq_link(a->g, site, 0), pull);
  const lq_matrix old = lq_link(a->g, site, 0);
  const lq_real before = lq_vector_dot(pull.e, old.e, 9).re;
  lq_matrix beyond = lq_su3_project(lq_matrix_scale_add(lq_splat((lq_number)a->omega), best,
                                                        lq_matrix_scale(lq_splat((lq_number)(1 - a->omega)), old)));
  const lq_mask gains = lq_less(before - (lq_number)1e-10, lq_vector_dot(pull.e, beyond.e, 9).re);
  if (lq_any(lq_not(gains))) {
    best = lq_su3_project(best);
    LQ_UNROLL
    for (int i = 0; i < 9; i++) beyond.e[i] = lq_complex_select(gains, beyond.e[i], best.e[i]);
  }
  lq_link_set(a->g, site, 0, beyond);
}

/* Of the transformed links: Re tr of those that touch the site, and tr(Delta Delta^+). */
LQ_KERNEL_ARGUMENTS(fix_quality, READS(array, g), AROUND(links, gauge, 1), CONSTANT(special), VALUE(int, directions),
                    SUMS(sums, 2))
LQ_KERNEL(fix_quality) {
  const lq_matrix pull =
    a->special ? fix_pull(a->g, a->gauge, site, a->directions, 1) : fix_pull(a->g, a->gauge, site, a->directions, 0);
  const lq_matrix links = lq_matrix_mul(lq_link(a->g, site, 0), lq_matrix_dagger(pull));
  const lq_generator delta = lq_generator_of(links);
  lq_sum_add(a->sums, 0, lq_matrix_trace(links).re);
  lq_sum_add(a->sums, 1, lq_generator_dot(delta, delta));
}

/* The index is the direction. */
LQ_KERNEL_ARGUMENTS(fix_transform, UPDATES(links, gauge), READS(array, g))
LQ_KERNEL(fix_transform) {
  const lq_matrix left = lq_matrix_mul(lq_link(a->g, site, 0), lq_link(a->gauge, site, index));
  lq_link_set(a->gauge, site, index, lq_matrix_mul(left, lq_matrix_dagger(lq_link(a->g, lq_step(site, index, 1), 0))));
}

#endif
