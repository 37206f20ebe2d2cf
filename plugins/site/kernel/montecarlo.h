/* Heatbath and overrelaxation of the gauge field in field[0], in three SU(2) subgroups (Cabibbo and Marinari). */
#ifndef LQ_SITE_MONTECARLO_H
#define LQ_SITE_MONTECARLO_H

#include "site/kernel/staple.h"
#include "site/math/random.h"

enum { UPDATE_SEED = 0, UPDATE_NUMBER = 2, UPDATE_PARITY = 4, UPDATE_DIRECTION }; /* words; value[0] is beta */

/* Each trial succeeds with a probability of at least 0.4, so only NaN uses them all. */
enum { HEATBATH_TRIALS = 255 };

LQ_SITE lq_random lq_update_stream(lq_call c, int use, lq_site site) {
  return lq_random_at(lq_words_join(c.args->word + UPDATE_SEED), use, lq_site_global_number(c, site),
                      lq_words_join(c.args->word + UPDATE_NUMBER));
}

/* A bin is a direction and a parity. Orthonormalised Gaussian rows have the Haar measure. */
LQ_KERNEL(hot_start) {
  const lq_site site = lq_half_site_at(c, bin / 4, item);
  const lq_random stream = lq_update_stream(c, LQ_RANDOM_HOT_START, site);
  lq_matrix u = lq_matrix_diagonal(0);
  LQ_UNROLL
  for (int i = 0; i < 3; i++) {
    const lq_bits bits = lq_random_draw(stream, 3 * (bin % 4) + i);
    u.e[i] = lq_gaussian(bits.word[0], bits.word[1]);
    u.e[3 + i] = lq_gaussian(bits.word[2], bits.word[3]);
  }
  lq_link_set(c, 0, site, bin % 4, lq_su3_project(lq_su3_project(u))); /* twice, as the rows may be nearly parallel */
}

/* Draw d = 1 - x from the density sqrt(1 - x^2) exp(alpha x). Working with d keeps the digits at large alpha. */
LQ_SITE lq_real lq_su2_draw_distance(lq_real alpha, lq_random stream, int first) {
  for (int trial = 0; trial < HEATBATH_TRIALS; trial++) {
    const lq_bits bits = lq_random_draw(stream, first + trial);
    const lq_real r = lq_uniform(bits.word[0]);
    const lq_real s = lq_uniform(bits.word[1]);
    if (alpha > (lq_number)0.75) { /* Kennedy and Pendleton, whose acceptance vanishes with alpha */
      const lq_real cosine = lq_uniform_phase(bits.word[2]).re;
      const lq_real d = -lq_fma(cosine * cosine, log(lq_uniform(bits.word[3])), log(s)) / alpha;
      if (r * r <= lq_fma((lq_number)-0.5, d, 1)) return d;
    } else {
      const lq_real d = s + s;
      if (r * r <= d * (2 - d) * exp(-2 * alpha * d)) return d;
    }
  }
  return 0;
}

/* Draw h with the weight exp(alpha tr h / 2), from the numbers first .. first + HEATBATH_TRIALS. */
LQ_SITE lq_su2 lq_su2_draw(lq_real alpha, lq_random stream, int first) {
  const lq_real d = lq_su2_draw_distance(alpha, stream, first + 1);
  const lq_bits bits = lq_random_draw(stream, first);
  const lq_real radius2 = d * (2 - d);
  const lq_real height = lq_fma(2, lq_uniform(bits.word[0]), -1);
  const lq_su2 h = { lq_complex(1 - d, height * sqrt(radius2)),
                     lq_scale(sqrt(radius2 * lq_fma(-height, height, 1)), lq_uniform_phase(bits.word[1])) };
  return h;
}

/* Change the rows p and q of a link, whose part of the action is -(beta / 3) Re tr(u staples^+). */
LQ_SITE void lq_subgroup_update(lq_cplx *p, lq_cplx *q, const lq_cplx *staple_p, const lq_cplx *staple_q, int heat,
                                lq_real beta, lq_random stream, int first) {
  /* Multiplying by g from the left makes the trace tr(g v^+) / 2 plus a constant. */
  lq_su2 v = { lq_add(lq_vector_dot(p, staple_p, 3), lq_vector_dot(staple_q, q, 3)),
               lq_sub(lq_vector_dot(q, staple_p, 3), lq_vector_dot(staple_q, p, 3)) };
  const lq_real norm2 = lq_norm2(v.a) + lq_norm2(v.b);
  const int vanishes = norm2 < (lq_number)1e-30;
  const lq_real inverse = vanishes ? 0 : 1 / sqrt(norm2);
  v.a = vanishes ? lq_constant(1, 0) : lq_scale(inverse, v.a);
  v.b = lq_scale(inverse, v.b);
  const lq_su2 g = lq_su2_mul(heat ? lq_su2_draw(beta * (lq_number)(1.0 / 3) * norm2 * inverse, stream, first) : v, v);
  lq_su2_rotate(g, p, q);
}

LQ_SITE void lq_link_update_at(lq_call c, int item, int heat) {
  const int mu = c.args->word[UPDATE_DIRECTION];
  const lq_site site = lq_half_site_at(c, c.args->word[UPDATE_PARITY], lq_tiled_number(c, item));
  const lq_matrix staples = lq_staples(c, 0, site, mu, 1);
  const lq_random stream = lq_update_stream(c, LQ_RANDOM_HEATBATH, site);
  lq_matrix u = lq_link_at(c, 0, lq_place_of(c, 0, site), mu, 1);
  LQ_UNROLL
  for (int subgroup = 0; subgroup < 3; subgroup++) {
    const int p = subgroup == 1 ? 3 : 0;
    const int q = subgroup == 0 ? 3 : 6;
    lq_subgroup_update(u.e + p, u.e + q, staples.e + p, staples.e + q, heat, (lq_number)c.args->value[0], stream,
                       (3 * mu + subgroup) * (HEATBATH_TRIALS + 1));
  }
  lq_link_set(c, 0, site, mu, lq_su3_project(u));
}

LQ_KERNEL(heatbath) { lq_link_update_at(c, item, 1); }

LQ_KERNEL(overrelax) { lq_link_update_at(c, item, 0); }

#endif
