/* The chain rule through smeared links. A gradient G is defined by dS = sum Re tr(G^+ dU). The index is the direction.
 */
#ifndef LQ_KERNELS_LINK_GRADIENT_H
#define LQ_KERNELS_LINK_GRADIENT_H

#include "kernels/library.h"

/* The path (sign nu, mu, -sign nu), with each link from a field of its own. */
LQ_SITE lq_matrix gradient_staple(lq_view first, lq_view second, lq_view third, lq_site site, int mu, int nu,
                                  int sign) {
  const lq_matrix out = lq_walk(first, &site, nu, sign);
  const lq_matrix along = lq_matrix_mul(out, lq_walk(second, &site, mu, 1));
  return lq_matrix_mul(along, lq_walk(third, &site, nu, -sign));
}

/* `given` is the gradient by the staples of add_staples, in the planes from `plane` to `last_plane`. Add to `out` the
 * gradient by their sides, and with `through` by their middle too, which is then `thin`; and `direct` times `given`. */
LQ_KERNEL_ARGUMENTS(staple_gradient, UPDATES(links, out), AROUND(links, thin, 1), AROUND(links, middle, 1),
                    AROUND(links, given, 1), VALUE(int, plane), VALUE(int, last_plane), VALUE(int, through),
                    VALUE(double, weight), VALUE(double, direct))
LQ_KERNEL(staple_gradient) {
  lq_matrix sum = lq_matrix_diagonal(0);
  LQ_ROLLED
  for (int side = 2 * a->plane; side < 2 * a->last_plane + 2; side++) {
    const int nu = index ^ side / 2;
    const int sign = side % 2 ? -1 : 1;
    sum = lq_matrix_add(sum, gradient_staple(a->given, a->thin, a->middle, site, index, nu, sign));
    sum = lq_matrix_add(sum, gradient_staple(a->middle, a->thin, a->given, site, index, nu, sign));
    if (a->through) sum = lq_matrix_add(sum, gradient_staple(a->thin, a->given, a->thin, site, index, nu, sign));
  }
  sum = lq_matrix_scale_add(lq_splat((lq_number)a->weight), sum, lq_link(a->out, site, index));
  lq_link_set(a->out, site, index,
              lq_matrix_scale_add(lq_splat((lq_number)a->direct), lq_link(a->given, site, index), sum));
}

/* Nested staples in one plane also have the paths that go out along a link and straight back. For unitary links those
 * are 1, but they change with a link that leaves U(3). Add `weight` times that part of the gradient. */
LQ_KERNEL_ARGUMENTS(retraced_gradient, UPDATES(links, out), AROUND(links, thin, 1), AROUND(links, given, 1),
                    VALUE(double, weight))
LQ_KERNEL(retraced_gradient) {
  const lq_matrix u = lq_link(a->thin, site, index);
  lq_matrix sum = lq_link(a->out, site, index);
  LQ_ROLLED
  for (int end = 0; end < 2; end++) {
    lq_matrix k = lq_matrix_diagonal(0);
    LQ_ROLLED
    for (int side = 2; side < 8; side++) {
      lq_site at = lq_step(site, index, end);
      lq_site too = at;
      const lq_matrix link = lq_walk(a->thin, &at, index ^ side / 2, side % 2 ? -1 : 1);
      k = lq_matrix_mul_add(link, lq_matrix_dagger(lq_walk(a->given, &too, index ^ side / 2, side % 2 ? -1 : 1)), k);
    }
    k = lq_matrix_add(k, lq_matrix_dagger(k));
    sum = lq_matrix_scale_add(lq_splat((lq_number)a->weight), lq_matrix_mul(end ? u : k, end ? k : u), sum);
  }
  lq_link_set(a->out, site, index, sum);
}

/* `given` is the gradient by naik_links, in which a link has each of the three places. */
LQ_KERNEL_ARGUMENTS(naik_gradient, UPDATES(links, out), AROUND(links, thin, 2), AROUND(links, given, 2),
                    VALUE(double, weight))
LQ_KERNEL(naik_gradient) {
  lq_matrix sum = lq_link(a->out, site, index);
  LQ_ROLLED
  for (int place = 0; place < 3; place++) {
    lq_matrix product = lq_link(a->given, lq_step(site, index, -place), index);
    LQ_ROLLED
    for (int other = 0; other < 2; other++) {
      const int before = other < place;
      const lq_site at = lq_step(site, index, before ? other - place : 2 - other);
      const lq_matrix back = lq_matrix_dagger(lq_link(a->thin, at, index));
      product = lq_matrix_mul(before ? back : product, before ? product : back);
    }
    sum = lq_matrix_scale_add(lq_splat((lq_number)a->weight), product, sum);
  }
  lq_link_set(a->out, site, index, sum);
}

/* With V = T^+ diag(s) Y, the factor W = T^+ Y changes by T^+ [(E - E^+)_ij / (s_i + s_j)] Y, where E = T dV Y^+. That
 * map is its own adjoint. Where an s^2 is below the filter f, W is V (V^+ V + f)^(-1/2): with q^2 = s^2 + f, the
 * bracket is then ((1 + f / (q_i q_j)) E - (s_i s_j / (q_i q_j)) E^+)_ij / (q_i + q_j). */
LQ_KERNEL_ARGUMENTS(polar_gradient, UPDATES(links, gradient), READS(links, gauge), VALUE(double, filter))
LQ_KERNEL(polar_gradient) {
  lq_matrix y = lq_link(a->gauge, site, index);
  lq_real singular[3];
  const lq_matrix turns = lq_singular_values(&y, singular);
  const lq_matrix e = lq_matrix_mul(lq_matrix_mul(turns, lq_link(a->gradient, site, index)), lq_matrix_dagger(y));
  const lq_real filter = lq_splat((lq_number)a->filter);
  lq_real f = lq_splat(0);
  lq_real q[3];
  LQ_UNROLL
  for (int i = 0; i < 3; i++) f = lq_select(lq_less(singular[i] * singular[i], filter), filter, f);
  LQ_UNROLL
  for (int i = 0; i < 3; i++) q[i] = lq_sqrt(singular[i] * singular[i] + f);
  lq_matrix turn;
  LQ_UNROLL
  for (int i = 0; i < 9; i++) {
    const lq_real product = q[i / 3] * q[i % 3];
    const lq_real over = 1 / (product * (q[i / 3] + q[i % 3]));
    turn.e[i] = lq_sub(lq_scale(over * (product + f), e.e[i]),
                       lq_scale(over * (singular[i / 3] * singular[i % 3]), lq_conj(e.e[3 * (i % 3) + i / 3])));
  }
  lq_link_set(a->gradient, site, index, lq_matrix_mul(lq_matrix_mul(lq_matrix_dagger(turns), turn), y));
}

/* z m + sum */
LQ_SITE lq_matrix gradient_add_multiple(lq_cplx z, lq_matrix m, lq_matrix sum) {
  LQ_UNROLL
  for (int i = 0; i < 9; i++) sum.e[i] = lq_mul_add(z, m.e[i], sum.e[i]);
  return sum;
}

/* Multiply q[0] + q[1] X + q[2] X^2 by X / n, where X^3 = t X + d, and add low + middle X. */
LQ_SITE void gradient_horner(lq_cplx q[3], lq_real t, lq_cplx d, lq_real over_n, lq_cplx low, lq_cplx middle) {
  const lq_cplx top = q[2];
  q[2] = lq_scale(over_n, q[1]);
  q[1] = lq_scale_add(over_n, lq_scale_add(t, top, q[0]), middle);
  q[0] = lq_scale_add(over_n, lq_mul(d, top), low);
}

/* Taylor's series is exact in doubles for eigenvalues up to 3, which six staples times a rho of 0.4 cannot pass. */
enum { STOUT_ORDER = 30 };

/* One stout step is U' = exp(X) U, with X = -rho TA(U C^+) for the staples C. This turns the gradient by U' into that
 * by U at fixed C, and gives the one by C. As in lq_generator_exp, exp(X) = q_0 + q_1 X + q_2 X^2, where the q depend
 * on t = tr X^2 / 2 and d = det X, which change by tr(X dX) and tr(X^2 dX). */
LQ_KERNEL_ARGUMENTS(stout_gradient, UPDATES(links, gradient), WRITES(links, by_staples), AROUND(links, gauge, 1),
                    VALUE(double, rho))
LQ_KERNEL(stout_gradient) {
  const lq_real minus_rho = lq_splat((lq_number)-a->rho);
  const lq_matrix staples = lq_staples(a->gauge, site, index, 0);
  const lq_matrix u = lq_link(a->gauge, site, index);
  const lq_matrix x =
    lq_matrix_scale(minus_rho, lq_generator_matrix(lq_generator_of(lq_matrix_mul(u, lq_matrix_dagger(staples)))));
  const lq_real t = (lq_number)-0.5 * lq_vector_norm2(x.e, 9);
  const lq_cplx d = lq_matrix_det(x);
  lq_cplx q[3];
  lq_cplx by_t[3];
  lq_cplx by_d[3];
  lq_vector_zero(q, 3);
  lq_vector_zero(by_t, 3);
  lq_vector_zero(by_d, 3);
  LQ_ROLLED
  for (int n = STOUT_ORDER + 1; n > 0; n--) {
    const lq_real over_n = lq_splat((lq_number)(1.0 / n));
    gradient_horner(by_t, t, d, over_n, lq_zero(), lq_scale(over_n, q[2]));
    gradient_horner(by_d, t, d, over_n, lq_scale(over_n, q[2]), lq_zero());
    gradient_horner(q, t, d, over_n, lq_constant(1, 0), lq_zero());
  }

  /* tr(M d exp(X)) = tr(dX change), for M = U G^+ */
  const lq_matrix given = lq_link(a->gradient, site, index);
  const lq_matrix m = lq_matrix_mul(u, lq_matrix_dagger(given));
  const lq_matrix square = lq_matrix_mul(x, x);
  const lq_cplx traces[3] = { lq_matrix_trace(m), lq_neg(lq_vector_dot(x.e, m.e, 9)), lq_vector_dot(square.e, m.e, 9) };
  lq_cplx of_x = lq_zero();
  lq_cplx of_square = lq_zero();
  LQ_UNROLL
  for (int i = 0; i < 3; i++) {
    of_x = lq_mul_add(by_t[i], traces[i], of_x);
    of_square = lq_mul_add(by_d[i], traces[i], of_square);
  }
  lq_matrix change = gradient_add_multiple(q[2], lq_matrix_mul_add(x, m, lq_matrix_mul(m, x)), lq_matrix_diagonal(0));
  change = gradient_add_multiple(q[1], m, gradient_add_multiple(of_x, x, change));
  change = gradient_add_multiple(of_square, square, change);
  const lq_matrix z = lq_matrix_scale(minus_rho, lq_generator_matrix(lq_generator_of(change)));

  lq_matrix power = gradient_add_multiple(q[0], lq_matrix_diagonal(1), lq_matrix_diagonal(0));
  power = gradient_add_multiple(q[2], square, gradient_add_multiple(q[1], x, power));
  lq_link_set(a->by_staples, site, index, lq_matrix_mul(z, u));
  lq_link_set(a->gradient, site, index,
              lq_matrix_mul_add(lq_matrix_dagger(z), staples, lq_matrix_mul(lq_matrix_dagger(power), given)));
}

#endif
