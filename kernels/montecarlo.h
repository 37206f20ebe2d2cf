/* Heatbath and overrelaxation for the Wilson gauge action, in three SU(2) subgroups (Cabibbo and Marinari). A link's
 * random numbers depend on the seed, the update, its direction and its site in the whole lattice, and on nothing else.
 */
#ifndef LQ_KERNELS_MONTECARLO_H
#define LQ_KERNELS_MONTECARLO_H

#define LQ_UNFUSED /* a seed gives the same chain on every processor */
#include "kernels/library.h"

/* Each trial succeeds with a probability of at least 0.4, so only NaN uses them all. */
enum { HEATBATH_TRIALS = 255 };

/* The index is the direction. Orthonormalised Gaussian rows have the Haar measure. */
LQ_KERNEL_ARGUMENTS(hot_start, WRITES(links, gauge), VALUE(long, seed))
LQ_KERNEL(hot_start) {
  const lq_random stream = lq_random_at(a->seed, LQ_RANDOM_HOT_START, lq_global_number(site), 0);
  lq_matrix u = lq_matrix_diagonal(0);
  LQ_UNROLL_FIXED
  for (int i = 0; i < 3; i++) {
    const lq_bits bits = lq_random_draw(stream, 3 * index + i);
    u.e[i] = lq_gaussian(bits.word[0], bits.word[1]);
    u.e[3 + i] = lq_gaussian(bits.word[2], bits.word[3]);
  }
  lq_link_set(a->gauge, site, index, lq_su3_project(lq_su3_project(u))); /* twice, as the rows may be nearly parallel */
}

/* Draw d = 1 - x from the density sqrt(1 - x^2) exp(alpha x). Working with d keeps the digits at large alpha. */
LQ_SITE lq_real su2_draw_distance(lq_real alpha, lq_random stream, int first) {
  /* Kennedy and Pendleton's method, whose acceptance vanishes with alpha; and below that, plain rejection. */
  const lq_mask strong = lq_less(lq_splat((lq_number)0.75), alpha);
  lq_real d = lq_splat(0);
  lq_mask waiting = strong;
  for (int trial = 0; trial < HEATBATH_TRIALS && lq_any(waiting); trial++) {
    const lq_bits bits = lq_random_draw(stream, first + trial);
    const lq_real r = lq_uniform(bits.word[0]);
    const lq_real cosine = lq_uniform_phase(bits.word[2]).re;
    const lq_real logs = lq_fma(cosine * cosine, lq_ln(lq_uniform(bits.word[3])), lq_ln(lq_uniform(bits.word[1])));
    d = lq_select(waiting, -logs / alpha, d);
    waiting &= lq_not(lq_at_most(r * r, lq_fma(lq_splat((lq_number)-0.5), d, lq_splat(1))));
  }
  waiting = lq_not(strong);
  for (int trial = 0; trial < HEATBATH_TRIALS && lq_any(waiting); trial++) {
    const lq_bits bits = lq_random_draw(stream, first + trial);
    const lq_real r = lq_uniform(bits.word[0]);
    d = lq_select(waiting, 2 * lq_uniform(bits.word[1]), d);
    waiting &= lq_not(lq_at_most(r * r, d * (2 - d) * lq_exp(-2 * alpha * d)));
  }
  return d;
}

/* Draw h with the weight exp(alpha tr h / 2), from the numbers first .. first + HEATBATH_TRIALS. */
LQ_SELDOM lq_su2 su2_draw(lq_real alpha, lq_random stream, int first) {
  const lq_real d = su2_draw_distance(alpha, stream, first + 1);
  const lq_bits bits = lq_random_draw(stream, first);
  const lq_real radius2 = d * (2 - d);
  const lq_real height = lq_fma(lq_splat(2), lq_uniform(bits.word[0]), lq_splat(-1));
  const lq_su2 h = { lq_complex(1 - d, height * lq_sqrt(radius2)),
                     lq_scale(lq_sqrt(radius2 * lq_fma(-height, height, lq_splat(1))),
                              lq_uniform_phase(bits.word[1])) };
  return h;
}

/* Change the rows p and q of a link, whose part of the action is -(beta / 3) Re tr(u staples^+). */
LQ_SITE void subgroup_update(lq_cplx *p, lq_cplx *q, const lq_cplx *staple_p, const lq_cplx *staple_q, int heat,
                             lq_number beta, lq_random stream, int first) {
  /* Multiplying by g from the left makes the trace tr(g v^+) / 2 plus a constant. */
  lq_su2 v = { lq_add(lq_vector_dot(p, staple_p, 3), lq_vector_dot(staple_q, q, 3)),
               lq_sub(lq_vector_dot(q, staple_p, 3), lq_vector_dot(staple_q, p, 3)) };
  const lq_real norm2 = lq_norm2(v.a) + lq_norm2(v.b);
  const lq_mask vanishes = lq_less(norm2, lq_splat((lq_number)1e-30));
  const lq_real inverse = lq_select(vanishes, lq_splat(0), 1 / lq_sqrt(norm2));
  v.a = lq_complex_select(vanishes, lq_constant(1, 0), lq_scale(inverse, v.a));
  v.b = lq_scale(inverse, v.b);
  const lq_su2 g = lq_su2_mul(heat ? su2_draw(beta * (lq_number)(1.0 / 3) * norm2 * inverse, stream, first) : v, v);
  lq_su2_rotate(g, p, q);
}

/* The links are in SU(3) to rounding, and stay so: rounding errors must not add up over the sweeps. */
LQ_SITE lq_matrix updated_link(lq_view gauge, lq_site site, int mu, int heat, double beta, lq_random stream) {
  const lq_matrix staples = lq_staples(gauge, site, mu, 1);
  lq_matrix u = lq_link_at(gauge, lq_cell_of(gauge, site), mu, 1);
  LQ_UNROLL
  for (int subgroup = 0; subgroup < 3; subgroup++) {
    const int p = subgroup == 1 ? 3 : 0;
    const int q = subgroup == 0 ? 3 : 6;
    subgroup_update(u.e + p, u.e + q, staples.e + p, staples.e + q, heat, (lq_number)beta, stream,
                    (3 * mu + subgroup) * (HEATBATH_TRIALS + 1));
  }
  return lq_su3_project(u);
}

/* These run over one parity, whose links of the direction mu share no plaquette. So `out` can be `gauge`. */
LQ_KERNEL_ARGUMENTS(heatbath, WRITES(links, out), AROUND(links, gauge, 1), VALUE(int, mu), VALUE(double, beta),
                    VALUE(long, seed), VALUE(long, update))
LQ_KERNEL(heatbath) {
  const lq_random stream = lq_random_at(a->seed, LQ_RANDOM_HEATBATH, lq_global_number(site), a->update);
  lq_link_set(a->out, site, a->mu, updated_link(a->gauge, site, a->mu, 1, a->beta, stream));
}

LQ_KERNEL_ARGUMENTS(overrelax, WRITES(links, out), AROUND(links, gauge, 1), VALUE(int, mu))
LQ_KERNEL(overrelax) {
  const lq_random unused = lq_random_at(0, LQ_RANDOM_HEATBATH, lq_global_number(site), 0);
  lq_link_set(a->out, site, a->mu, updated_link(a->gauge, site, a->mu, 0, 0, unused));
}

#endif
