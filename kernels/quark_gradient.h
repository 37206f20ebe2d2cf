/* How the quarks' operators change with the links: the hop, and the clover term with its determinant. A gradient G is
 * defined by dS = sum Re tr(G^+ dU), so that of Re (l^+ U r) is l r^+. */
#ifndef LQ_KERNELS_QUARK_GRADIENT_H
#define LQ_KERNELS_QUARK_GRADIENT_H

#include "kernels/library.h"

/* sum + the sum over the spins of l r^+ */
LQ_SITE lq_matrix quark_outer_add(const lq_cplx *l, const lq_cplx *r, int spins, lq_matrix sum) {
  LQ_UNROLL
  for (int s = 0; s < spins; s++) {
    LQ_UNROLL
    for (int i = 0; i < 9; i++) sum.e[i] = lq_mul_add(l[3 * s + i / 3], lq_conj(r[3 * s + i % 3]), sum.e[i]);
  }
  return sum;
}

/* G += weight outer, where the neighbour at this distance has the boundary's phase if it lies beyond it. */
LQ_SITE void quark_gradient_add(lq_view gradient, lq_site site, int mu, int distance, const double *phase,
                                lq_real weight, lq_matrix outer) {
  lq_cplx factor = lq_constant(1, 0);
  LQ_UNROLL
  for (long nu = 0; nu < 4; nu++) {
    if (nu != mu) continue;
    const lq_mask inside =
      lq_where(lq_int_less(lq_coordinate(site, (int)nu), lq_lattice_extent(site, (int)nu) - distance));
    factor = lq_complex_select(inside, factor, lq_constant(phase[2 * nu], -phase[2 * nu + 1]));
  }
  factor = lq_scale(weight, factor);
  lq_matrix sum = lq_link(gradient, site, mu);
  LQ_UNROLL
  for (int i = 0; i < 9; i++) sum.e[i] = lq_mul_add(factor, outer.e[i], sum.e[i]);
  lq_link_set(gradient, site, mu, sum);
}

/* The two upper spins of (1 +- g_mu) v, whose inner products are those with 1 +- g_mu between the whole spinors. */
LQ_SITE void quark_load_upper(lq_cplx upper[6], lq_view field, lq_site site, int slice, int mu, int minus) {
  lq_cplx v[12];
  lq_load(v, 12, field, site, slice);
  lq_spin_halve(upper, v, 4, 3, mu, minus);
}

/* Add the gradient of weight Re (left^+ H right) for the Wilson hop. The index is the direction. */
LQ_KERNEL_ARGUMENTS(wilson_gradient, UPDATES(links, gradient), AROUND(fermions, left, 1), AROUND(fermions, right, 1),
                    VALUE(double, weight), VALUES(double, phase, 8))
LQ_KERNEL(wilson_gradient) {
  const lq_site next = lq_step(site, index, 1);
  lq_matrix outer = lq_matrix_diagonal(0);
  LQ_UNROLL_FIXED
  for (int mu = 0; mu < 4; mu++) { /* so that a GPU has the gamma matrices as constants */
    if (mu != index) continue;
    LQ_ROLLED
    for (int slice = 0; slice < a->left.format->slices; slice++) {
      LQ_UNROLL_FIXED
      for (int forward = 0; forward < 2; forward++) {
        lq_cplx here[6];
        lq_cplx there[6];
        quark_load_upper(here, forward ? a->left : a->right, site, slice, mu, forward);
        quark_load_upper(there, forward ? a->right : a->left, next, slice, mu, forward);
        outer = quark_outer_add(here, there, 2, outer);
      }
    }
  }
  quark_gradient_add(a->gradient, site, index, 1, a->phase, lq_splat((lq_number)a->weight), outer);
}

/* The same for the staggered hop over one distance, whose forward links have a minus sign. */
LQ_KERNEL_ARGUMENTS(staggered_gradient, UPDATES(links, gradient), AROUND(fermions, left, a->distance),
                    AROUND(fermions, right, a->distance), VALUE(int, distance), VALUE(double, weight),
                    VALUES(double, phase, 8))
LQ_KERNEL(staggered_gradient) {
  const lq_site next = lq_step(site, index, a->distance);
  lq_matrix outer = lq_matrix_diagonal(0);
  LQ_ROLLED
  for (int slice = 0; slice < a->left.format->slices; slice++) {
    lq_cplx here[6];
    lq_cplx there[6];
    lq_load(here, 3, a->right, site, slice);
    lq_load(there, 3, a->left, next, slice);
    lq_load(here + 3, 3, a->left, site, slice);
    lq_load(there + 3, 3, a->right, next, slice);
    LQ_UNROLL
    for (int i = 3; i < 6; i++) here[i] = lq_neg(here[i]);
    outer = quark_outer_add(here, there, 2, outer);
  }
  lq_real weight = lq_splat((lq_number)a->weight);
  LQ_UNROLL
  for (int nu = 0; nu < 3; nu++)
    if (nu < index) weight *= lq_minus_one_to(lq_coordinate(site, nu));
  quark_gradient_add(a->gradient, site, index, a->distance, a->phase, weight, outer);
}

/* `blocks` has two Hermitian blocks W a site, as a clover term has, for an action that changes by tr(W dA) with
 * A = sum_(mu<nu) g_mu g_nu F_mu,nu. Add those of weight Re (left^+ A right), or with `fresh` start with them. The
 * index is the chirality. */
LQ_KERNEL_ARGUMENTS(clover_outer, UPDATES(array, blocks), READS(fermions, left), READS(fermions, right),
                    VALUE(double, weight), VALUE(int, fresh))
LQ_KERNEL(clover_outer) {
  lq_cplx l[12];
  lq_cplx r[12];
  lq_cplx block[LQ_CLOVER_PAIRS];
  lq_load(l, 12, a->left, site, 0);
  lq_load(r, 12, a->right, site, 0);
  LQ_UNROLL
  for (int i = 0; i < 6; i++) {
    l[i] = lq_scale(lq_splat((lq_number)(a->weight / 2)), index ? l[6 + i] : l[i]);
    r[i] = index ? r[6 + i] : r[i];
  }
  lq_vector_zero(block, LQ_CLOVER_PAIRS);
  if (!a->fresh) lq_load(block, LQ_CLOVER_PAIRS, a->blocks, site, index);
  LQ_UNROLL_FIXED
  for (int entry = 0; entry < 36; entry++) {
    const int i = entry / 6;
    const int j = entry % 6;
    if (j > i) continue;
    lq_clover_set(block, i, j,
                  lq_mul_add(r[i], lq_conj(l[j]), lq_mul_add(l[i], lq_conj(r[j]), lq_clover_entry(block, i, j))));
  }
  lq_store(block, LQ_CLOVER_PAIRS, a->blocks, site, index);
}

/* Entry (i, j) of (a + shift) (b + b_shift). */
LQ_SITE lq_cplx clover_product(const lq_cplx *a, double shift, const lq_cplx *b, double b_shift, int i, int j) {
  lq_cplx sum = lq_zero();
  LQ_UNROLL_FIXED
  for (int k = 0; k < 6; k++)
    sum = lq_mul_add(lq_add(lq_clover_entry(a, i, k), lq_constant(i == k ? shift : 0, 0)),
                     lq_add(lq_clover_entry(b, k, j), lq_constant(j == k ? b_shift : 0, 0)), sum);
  return sum;
}

/* On the odd sites, the blocks of weight ln |det T|, where T is `term` + diagonal + i twist g5 and `inverse` is that of
 * clover_invert; on the even ones, none. The index is the chirality. */
LQ_KERNEL_ARGUMENTS(clover_trace, UPDATES(array, blocks), READS(array, term), READS(array, inverse), CONSTANT(twisted),
                    VALUE(double, diagonal), VALUE(double, weight), VALUE(int, fresh))
LQ_KERNEL(clover_trace) {
  lq_cplx block[LQ_CLOVER_PAIRS];
  lq_vector_zero(block, LQ_CLOVER_PAIRS);
  if (!a->fresh) lq_load(block, LQ_CLOVER_PAIRS, a->blocks, site, index);
  if (lq_present(a->inverse)) {
    lq_cplx term[LQ_CLOVER_PAIRS];
    lq_cplx inverse[LQ_CLOVER_PAIRS];
    lq_load(term, LQ_CLOVER_PAIRS, a->term, site, index);
    lq_load(inverse, LQ_CLOVER_PAIRS, a->inverse, site, index);
    LQ_UNROLL_FIXED
    for (int entry = 0; entry < 36; entry++) {
      const int i = entry / 6;
      const int j = entry % 6;
      if (j > i) continue;
      const lq_cplx part =
        a->twisted ? clover_product(term, a->diagonal, inverse, 0, i, j) : lq_clover_entry(inverse, i, j);
      lq_clover_set(block, i, j, lq_scale_add(lq_splat((lq_number)a->weight), part, lq_clover_entry(block, i, j)));
    }
  }
  lq_store(block, LQ_CLOVER_PAIRS, a->blocks, site, index);
}

/* ln |det T| of one chirality, which is the index, from the pivots of the positive T^+ T. */
LQ_KERNEL_ARGUMENTS(clover_log_det, READS(array, term), VALUE(double, diagonal), VALUE(double, twist),
                    EXACT_SUMS(sum, 1))
LQ_KERNEL(clover_log_det) {
  lq_cplx term[LQ_CLOVER_PAIRS];
  lq_cplx m[6][6];
  lq_load(term, LQ_CLOVER_PAIRS, a->term, site, index);
  LQ_ROLLED
  for (int entry = 0; entry < 36; entry++)
    m[entry / 6][entry % 6] = lq_add(clover_product(term, a->diagonal, term, a->diagonal, entry / 6, entry % 6),
                                     lq_constant(entry % 7 == 0 ? a->twist * a->twist : 0, 0));
  lq_real det = lq_splat(1);
  LQ_ROLLED
  for (int k = 0; k < 6; k++) {
    det *= m[k][k].re;
    for (int i = k + 1; i < 6; i++) {
      const lq_cplx factor = lq_scale(-1 / m[k][k].re, m[i][k]);
      for (int j = k + 1; j < 6; j++) m[i][j] = lq_mul_add(factor, m[k][j], m[i][j]);
    }
  }
  lq_exact_add(a->sum, 0, (lq_number)0.5 * lq_ln(det));
}

LQ_SITE int clover_plane(int mu, int nu) { return mu < nu ? nu * (nu - 1) / 2 + mu : mu * (mu - 1) / 2 + nu; }

/* The spin traces of W g_mu g_nu, with which tr(W dA) is the sum over the planes of tr(insertion dF). */
LQ_KERNEL_ARGUMENTS(clover_insertions, WRITES(array, insertions), READS(array, blocks))
LQ_KERNEL(clover_insertions) {
  lq_cplx block[2][LQ_CLOVER_PAIRS];
  lq_load(block[0], LQ_CLOVER_PAIRS, a->blocks, site, 0);
  lq_load(block[1], LQ_CLOVER_PAIRS, a->blocks, site, 1);
  LQ_UNROLL_FIXED
  for (int plane = 0; plane < 6; plane++) {
    const int nu = plane < 1 ? 1 : plane < 3 ? 2 : 3;
    const int mu = plane - nu * (nu - 1) / 2;
    lq_matrix sum = lq_matrix_diagonal(0);
    LQ_UNROLL_FIXED
    for (int row = 0; row < 4; row++) {
      const int middle = lq_gamma_column(mu, row);
      const int column = lq_gamma_column(nu, middle);
      const int power = lq_gamma_power(mu, row) + lq_gamma_power(nu, middle);
      LQ_UNROLL_FIXED
      for (int i = 0; i < 9; i++)
        sum.e[i] = lq_add(
          sum.e[i], lq_turn(power, lq_clover_entry(block[row / 2], 3 * (column % 2) + i / 3, 3 * (row % 2) + i % 3)));
    }
    lq_store(sum.e, 9, a->insertions, site, plane);
  }
}

/* Each plaquette is a leaf of its four corners, so a link's gradient is its staples with an insertion at each of them.
 * The index is the direction. */
LQ_KERNEL_ARGUMENTS(clover_gradient, UPDATES(links, gradient), AROUND(links, gauge, 1), AROUND(array, insertions, 1))
LQ_KERNEL(clover_gradient) {
  lq_matrix sum = lq_link(a->gradient, site, index);
  LQ_ROLLED
  for (int side = 2; side < 8; side++) {
    const int nu = index ^ side / 2;
    const int sign = side % 2 ? -1 : 1;
    const int plane = clover_plane(index, nu);
    lq_site at = site;
    lq_matrix inserted = lq_link(a->insertions, at, plane);
    lq_matrix plain = lq_matrix_diagonal(1);
    LQ_ROLLED
    for (int step = 0; step < 3; step++) {
      const lq_matrix link = lq_walk(a->gauge, &at, step == 1 ? index : nu, step == 1 ? 1 : step == 0 ? sign : -sign);
      inserted = lq_matrix_mul(inserted, link);
      plain = step == 0 ? link : lq_matrix_mul(plain, link);
      inserted = lq_matrix_mul_add(plain, lq_link(a->insertions, at, plane), inserted);
    }
    sum = lq_matrix_scale_add(lq_splat((lq_number)(index < nu ? -0.25 * sign : 0.25 * sign)), inserted, sum);
  }
  lq_link_set(a->gradient, site, index, sum);
}

#endif
