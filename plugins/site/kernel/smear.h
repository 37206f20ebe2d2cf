/* The kernels of the smear table. field[0] is the result and field[1] the gauge field. An item is a link. */
#ifndef LQ_SITE_SMEAR_H
#define LQ_SITE_SMEAR_H

#include "site/kernel/staple.h"
#include "site/math/polar.h"

/* Items come in runs of sites of one parity, two parities to a direction and four directions to a group, so that links
 * with common staples are worked on together, and a GPU's warp has one direction. The last group may not be full. */
enum { SMEAR_RUN = 16, SMEAR_GROUP = 8 * SMEAR_RUN };

LQ_SITE int lq_link_of_item(lq_call c, int item, lq_site *site, int *mu) {
  const unsigned at = (unsigned)item;
  const int position = (int)(at / SMEAR_GROUP * SMEAR_RUN + at % SMEAR_RUN);
  *mu = (int)(at / (2 * SMEAR_RUN) % 4);
  *site = lq_half_site_at(c, (int)(at / SMEAR_RUN % 2), lq_tiled_number(c, position));
  return position < lq_half_volume(c);
}

/* Paths of five links from x to x + mu, with the first step in the lowest digit: 1 is a step to the side, 2 one along
 * mu, and 5 and 6 are the same backward. */
enum { PATH_TALL = 055211, PATH_AHEAD = 065221, PATH_BEHIND = 052216 };

/* Add the path for all six sides. */
LQ_SITE lq_matrix lq_paths_add(lq_call c, lq_site site, int mu, int path, lq_matrix sum) {
  LQ_NO_UNROLL
  for (int side = 2; side < 8; side++) {
    lq_site at = site;
    lq_matrix product = lq_matrix_diagonal(1);
    LQ_NO_UNROLL
    for (int steps = path; steps; steps >>= 3) {
      const int backward = (steps >> 2 ^ (steps & side)) & 1;
      const lq_matrix link = lq_walk(c, 1, &at, steps & 1 ? mu ^ side / 2 : mu, backward ? -1 : 1);
      product = steps == path ? link : lq_matrix_mul(product, link);
    }
    sum = lq_matrix_scale_add(1, product, sum);
  }
  return sum;
}

enum { FLOW_SPECIAL = TILE_OPTIONS, FLOW_RECTANGLES };    /* options */
enum { FLOW_REMEMBER, FLOW_NORMALIZE };                   /* words */
enum { FLOW_WEIGHT, FLOW_RECTANGLE_WEIGHT, FLOW_MEMORY }; /* values */

/* field[2] is the exponent. */
LQ_KERNEL(flow_stage) {
  lq_site site;
  int mu = 0;
  if (!lq_link_of_item(c, item, &site, &mu)) return;
  const int special = c.fixed->option[FLOW_SPECIAL];
  const double *value = c.args->value;
  lq_real weight = (lq_number)-value[FLOW_WEIGHT];
  lq_matrix paths = lq_staples(c, 1, site, mu, special);
  if (c.fixed->option[FLOW_RECTANGLES]) {
    weight = (lq_number)-value[FLOW_RECTANGLE_WEIGHT];
    paths = lq_matrix_scale((lq_number)(value[FLOW_WEIGHT] / value[FLOW_RECTANGLE_WEIGHT]), paths);
    LQ_NO_UNROLL
    for (int shape = 0; shape < 3; shape++)
      paths = lq_paths_add(c, site, mu, shape == 0 ? PATH_TALL : shape == 1 ? PATH_AHEAD : PATH_BEHIND, paths);
  }
  lq_matrix u = lq_link_at(c, 1, lq_place_of(c, 1, site), mu, special);
  lq_generator x = lq_generator_of(lq_matrix_mul(u, lq_matrix_dagger(paths)));
  LQ_UNROLL
  for (int i = 0; i < 4; i++) x.e[i] = lq_scale(weight, x.e[i]);

  if (c.fixed->field[2].pairs) {
    const int slot = lq_gauge_slot(c, 2, site);
    if (value[FLOW_MEMORY] != 0) {
      lq_generator before;
      lq_load(before.e, 4, c, 2, slot, mu);
      LQ_UNROLL
      for (int i = 0; i < 4; i++) x.e[i] = lq_scale_add((lq_number)value[FLOW_MEMORY], before.e[i], x.e[i]);
    }
    if (c.args->word[FLOW_REMEMBER]) lq_store(x.e, 4, c, 2, slot, mu);
  }

  const lq_matrix rotation = lq_generator_exp(x);
  if (special) {
    u = lq_su3_project(lq_two_rows_mul(rotation, u));
  } else {
    u = lq_matrix_mul(rotation, u);
    LQ_UNROLL
    for (int row = 0; row < 3; row++)
      if (c.args->word[FLOW_NORMALIZE]) lq_orthonormalize_row(u.e, row);
  }
  lq_link_set(c, 0, site, mu, u);
}

/* out = value[0] base + value[1] paths */
LQ_SITE void lq_weighted_set(lq_call c, int base, lq_site site, int mu, lq_matrix paths) {
  const lq_matrix start = lq_matrix_scale((lq_number)c.args->value[0], lq_link(c, base, site, mu));
  lq_link_set(c, 0, site, mu, lq_matrix_scale_add((lq_number)c.args->value[1], paths, start));
}

/* field[2] has the middle links, field[3] is the base and word[0] the plane. */
LQ_KERNEL(fat_staples) {
  lq_site site;
  int mu = 0;
  if (!lq_link_of_item(c, item, &site, &mu)) return;
  lq_weighted_set(c, 3, site, mu,
                  lq_staple_pair_add(c, 1, 2, site, mu, mu ^ c.args->word[0], lq_matrix_diagonal(0), 0));
}

LQ_KERNEL(fat_lepage) {
  lq_site site;
  int mu = 0;
  if (!lq_link_of_item(c, item, &site, &mu)) return;
  lq_matrix paths = lq_matrix_diagonal(0);
  if (c.args->value[1] != 0) paths = lq_paths_add(c, site, mu, PATH_TALL, paths);
  lq_weighted_set(c, 1, site, mu, paths);
}

LQ_KERNEL(fat_naik) {
  lq_site site;
  int mu = 0;
  if (!lq_link_of_item(c, item, &site, &mu)) return;
  lq_site at = site;
  lq_matrix line = lq_matrix_scale((lq_number)c.args->value[0], lq_walk(c, 1, &at, mu, 1));
  for (int i = 0; i < 2; i++) line = lq_matrix_mul(line, lq_walk(c, 1, &at, mu, 1));
  lq_link_set(c, 0, site, mu, line);
}

/* In place. The sum is the largest condition number. */
LQ_KERNEL(fat_project) {
  lq_site site;
  int mu = 0;
  if (!lq_link_of_item(c, item, &site, &mu)) return;
  lq_real condition = 0;
  lq_link_set(c, 0, site, mu, lq_polar_factor(lq_link(c, 0, site, mu), &condition));
  lq_keep_largest(&sums[0], condition);
}

#endif
