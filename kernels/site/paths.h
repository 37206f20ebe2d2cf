/* Products of links along paths: any path, the clover leaves, and the staples that most gauge kernels spend their time
 * on. */
#ifndef LQ_SITE_PATHS_H
#define LQ_SITE_PATHS_H

#include "group.h"
#include "site.h"

/* The link that leads from *site one step along +mu or -mu, to where *site then is. */
LQ_SITE lq_matrix lq_walk(lq_view gauge, lq_site *site, int mu, int sign) {
  const lq_site from = *site;
  *site = sign > 0 ? lq_step(from, mu, 1) : lq_step(from, mu, -1);
  const lq_matrix u = lq_link(gauge, sign > 0 ? from : *site, mu);
  return sign > 0 ? u : lq_matrix_dagger(u);
}

/* The steps of a path in the plane of two directions. A minus sign goes backward. */
enum { LQ_MU = 1, LQ_SIDE = 2 };

/* The product of the links on a path from the site, where +LQ_SIDE is a step along side_sign times `side`. */
LQ_SITE lq_matrix lq_path(lq_view gauge, lq_site site, int mu, int side, int side_sign, const int *steps, int length) {
  lq_matrix product = lq_matrix_diagonal(1);
  LQ_ROLLED
  for (int i = 0; i < length; i++) {
    const int along = steps[i] == LQ_MU || steps[i] == -LQ_MU;
    const lq_matrix link = lq_walk(gauge, &site, along ? mu : side, along ? steps[i] : side_sign * steps[i]);
    product = i == 0 ? link : lq_matrix_mul(product, link);
  }
  return product;
}

/* Add a path for all six sides of mu. */
LQ_SITE lq_matrix lq_paths_add(lq_view gauge, lq_site site, int mu, const int *steps, int length, lq_matrix sum) {
  LQ_ROLLED
  for (int side = 2; side < 8; side++)
    sum = lq_matrix_add(lq_path(gauge, site, mu, mu ^ side / 2, side % 2 ? -1 : 1, steps, length), sum);
  return sum;
}

/* F = (L - L^+) / 8, where L is the sum of the four plaquettes around the site that turn from mu to nu. */
LQ_SITE lq_matrix lq_field_strength(lq_view gauge, lq_site site, int mu, int nu) {
  lq_matrix leaves = lq_matrix_diagonal(0);
  for (int leaf = 0; leaf < 4; leaf++) {
    const int first = leaf & 1 ? nu : mu;
    const int second = leaf & 1 ? mu : nu;
    const int first_sign = leaf < 2 ? 1 : -1;
    const int second_sign = leaf == 0 || leaf == 3 ? 1 : -1;
    lq_site at = site;
    lq_matrix path = lq_walk(gauge, &at, first, first_sign);
    path = lq_matrix_mul(path, lq_walk(gauge, &at, second, second_sign));
    path = lq_matrix_mul(path, lq_walk(gauge, &at, first, -first_sign));
    leaves = lq_matrix_mul_add(path, lq_walk(gauge, &at, second, -second_sign), leaves);
  }
  const lq_matrix twice = lq_matrix_scale_add(lq_splat(-1), lq_matrix_dagger(leaves), leaves);
  return lq_matrix_scale_add(lq_splat((lq_number)0.125), twice, lq_matrix_diagonal(0));
}

/* One step from the site along +mu or -mu. It takes fewer of a GPU's registers than lq_step() does. */
LQ_SITE lq_cell lq_move(lq_view gauge, lq_site site, int mu, int sign) {
  LQ_CONSTANT lq_call_constants *fixed = site.block->fixed;
  lq_int edges = lq_int_splat(0); /* one register in place of the four coordinates */
  int stride = sign;
  int forward = 0;
  int around = 0;
  LQ_UNROLL
  for (int nu = 0; nu < 4; nu++) {
    const int extent = fixed->extent[nu];
    forward = nu == mu ? stride : forward;
    around = nu == mu ? stride * extent : around;
    if (!fixed->split[nu]) edges |= lq_int_equal(site.x[nu], sign > 0 ? extent - 1 : 0) << nu;
    stride *= extent + 2 * gauge.format->border[nu];
  }
  const lq_cell move = { forward - (-(edges >> mu & 1) & around), 1 };
  return move;
}

LQ_SITE lq_cell lq_moved(lq_cell cell, lq_cell move) {
  cell.number += move.number;
  cell.parity ^= move.parity;
  return cell;
}

/* With `special` the links are known to be in SU(3), or zero. Row 2 then costs less to compute than to fetch. */
LQ_SITE lq_matrix lq_link_at(lq_view gauge, lq_cell cell, int mu, int special) {
  const lq_slot slot = cell.parity * gauge.format->slots + (cell.number >> 1);
  lq_matrix u;
  if (special && gauge.format->pairs == 9) {
    lq_record_load(u.e, 6, gauge.format, gauge.even, slot, mu);
    lq_su3_complete(u.e);
  } else {
    lq_link_read(u.e, gauge.format, gauge.even, slot, mu);
  }
  return u;
}

/* a b d + sum */
LQ_SITE lq_matrix lq_triple_add(lq_matrix a, lq_matrix b, lq_matrix d, lq_matrix sum, int special) {
  if (!special) return lq_matrix_mul_add(lq_matrix_mul(a, b), d, sum);
  lq_matrix product = lq_two_rows_mul(lq_two_rows_mul(a, b), d);
  lq_su3_complete(product.e);
  return lq_matrix_add(sum, product);
}

/* Add the two paths from x to x + mu that go along +-nu, mu and back. The link along mu is from the field `middle`. */
LQ_SITE lq_matrix lq_staple_pair_add(lq_view gauge, lq_view middle, lq_site site, int mu, int nu, lq_matrix sum,
                                     int special) {
  const lq_cell here = lq_cell_of(gauge, site);
  const lq_cell along = lq_move(gauge, site, mu, 1);
  const lq_cell below = lq_moved(here, lq_move(gauge, site, nu, -1));
  const lq_cell centre = lq_cell_of(middle, site);
  sum = lq_triple_add(lq_link_at(gauge, here, nu, special),
                      lq_link_at(middle, lq_moved(centre, lq_move(middle, site, nu, 1)), mu, special),
                      lq_matrix_dagger(lq_link_at(gauge, lq_moved(here, along), nu, special)), sum, special);
  return lq_triple_add(lq_matrix_dagger(lq_link_at(gauge, below, nu, special)),
                       lq_link_at(middle, lq_moved(centre, lq_move(middle, site, nu, -1)), mu, special),
                       lq_link_at(gauge, lq_moved(below, along), nu, special), sum, special);
}

/* The six staples, as paths from x to x + mu. In this order of planes, the threads that hold a site's four directions
 * work in pairs on one plane at a time, and so share its links while they are in the nearest cache. */
LQ_SITE lq_matrix lq_staples(lq_view gauge, lq_site site, int mu, int special) {
  lq_matrix sum = lq_matrix_diagonal(0);
  LQ_ROLLED
  for (int plane = 1; plane < 4; plane++) sum = lq_staple_pair_add(gauge, gauge, site, mu, mu ^ plane, sum, special);
  return sum;
}

#endif
