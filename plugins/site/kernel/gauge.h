/* Links of a gauge field. Its slots are one parity after the other of the block with its border, and its slices the
 * four directions. */
#ifndef LQ_SITE_GAUGE_H
#define LQ_SITE_GAUGE_H

#include "site/kernel/link.h"
#include "site/kernel/site.h"

LQ_SITE int lq_gauge_slot(lq_call c, int field, lq_site site) {
  const lq_format *format = &c.fixed->field[field];
  int number = 0;
  LQ_UNROLL
  for (int mu = 3; mu >= 0; mu--)
    number = number * (c.fixed->local[mu] + 2 * format->border[mu]) + site.x[mu] + format->border[mu];
  return lq_site_parity(site) * format->half + (number >> 1);
}

LQ_SITE lq_matrix lq_link(lq_call c, int field, lq_site site, int mu) {
  lq_matrix u;
  lq_link_read(u.e, &c.fixed->field[field], c.args->field[field], lq_gauge_slot(c, field, site), mu);
  return u;
}

LQ_SITE void lq_link_set(lq_call c, int field, lq_site site, int mu, lq_matrix u) {
  lq_link_write(u.e, &c.fixed->field[field], c.args->field[field], lq_gauge_slot(c, field, site), mu);
}

/* The link that leads from *site one step along +mu or -mu, to where *site then is. */
LQ_SITE lq_matrix lq_walk(lq_call c, int field, lq_site *site, int mu, int sign) {
  const lq_site from = *site;
  *site = sign > 0 ? lq_step(c, from, mu, 1) : lq_step(c, from, mu, -1);
  const lq_matrix u = lq_link(c, field, sign > 0 ? from : *site, mu);
  return sign > 0 ? u : lq_matrix_dagger(u);
}

/* F = (L - L^+) / 8, where L is the sum of the four plaquettes around the site that turn from mu to nu. */
LQ_SITE lq_matrix lq_field_strength(lq_call c, int field, lq_site site, int mu, int nu) {
  lq_matrix leaves = lq_matrix_diagonal(0);
  for (int leaf = 0; leaf < 4; leaf++) {
    const int first = leaf & 1 ? nu : mu;
    const int second = leaf & 1 ? mu : nu;
    const int first_sign = leaf < 2 ? 1 : -1;
    const int second_sign = leaf == 0 || leaf == 3 ? 1 : -1;
    lq_site at = site;
    lq_matrix path = lq_walk(c, field, &at, first, first_sign);
    path = lq_matrix_mul(path, lq_walk(c, field, &at, second, second_sign));
    path = lq_matrix_mul(path, lq_walk(c, field, &at, first, -first_sign));
    leaves = lq_matrix_mul_add(path, lq_walk(c, field, &at, second, -second_sign), leaves);
  }
  const lq_matrix twice = lq_matrix_scale_add(-1, lq_matrix_dagger(leaves), leaves);
  return lq_matrix_scale_add((lq_number)0.125, twice, lq_matrix_diagonal(0));
}

#endif
