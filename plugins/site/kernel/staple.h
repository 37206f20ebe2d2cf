/* Staples, for the kernels that spend their time on them. */
#ifndef LQ_SITE_STAPLE_H
#define LQ_SITE_STAPLE_H

#include "site/math/real.h"

/* On the host too these kernels are bound by arithmetic, and faster with its short loops unrolled. */
#ifndef LQ_REAL_DEFINED
#undef LQ_UNROLL
#define LQ_UNROLL _Pragma("GCC unroll 19")
#endif

#include "site/kernel/gauge.h"
#include "site/math/group.h"

/* Before a loop with a long body, whose copies would only crowd a GPU's registers and instruction cache. */
#ifdef __CUDA_ARCH__
#define LQ_NO_UNROLL _Pragma("unroll 1")
#else
#define LQ_NO_UNROLL
#endif

/* A site of one gauge field, or a move between two: moves along different axes just add. */
typedef struct lq_place {
  int number; /* lexicographic, with the border */
  int parity;
} lq_place;

LQ_SITE lq_place lq_place_of(lq_call c, int field, lq_site site) {
  const int *border = c.fixed->field[field].border;
  lq_place place = { 0, lq_site_parity(site) };
  LQ_UNROLL
  for (int mu = 3; mu >= 0; mu--)
    place.number = place.number * (c.fixed->local[mu] + 2 * border[mu]) + site.x[mu] + border[mu];
  return place;
}

/* One step from the site along +mu or -mu. */
LQ_SITE lq_place lq_move(lq_call c, int field, lq_site site, int mu, int sign) {
  lq_place move = { 0, 1 };
  int edges = 0; /* one register in place of the four coordinates */
  int stride = sign;
  int around = 0;
  LQ_UNROLL
  for (int nu = 0; nu < 4; nu++) {
    const int extent = c.fixed->local[nu];
    move.number = nu == mu ? stride : move.number;
    around = nu == mu ? stride * extent : around;
    edges |= (!c.fixed->split[nu] && site.x[nu] == (sign > 0 ? extent - 1 : 0)) << nu;
    stride *= extent + 2 * c.fixed->field[field].border[nu];
  }
  if (edges >> mu & 1) move.number -= around;
  return move;
}

LQ_SITE lq_place lq_moved(lq_place place, lq_place move) {
  place.number += move.number;
  place.parity ^= move.parity;
  return place;
}

/* With `special` the links are known to be in SU(3), or zero. Row 2 then costs less to compute than to fetch. */
LQ_SITE lq_matrix lq_link_at(lq_call c, int field, lq_place place, int mu, int special) {
  const lq_format *format = &c.fixed->field[field];
  const int slot = place.parity * format->half + (place.number >> 1);
  lq_matrix u;
  if (special && format->pairs == 9) {
    lq_load(u.e, 6, c, field, slot, mu);
    lq_su3_complete(u.e);
  } else {
    lq_link_read(u.e, format, c.args->field[field], slot, mu);
  }
  return u;
}

/* a b d + sum */
LQ_SITE lq_matrix lq_triple_add(lq_matrix a, lq_matrix b, lq_matrix d, lq_matrix sum, int special) {
  if (!special) return lq_matrix_mul_add(lq_matrix_mul(a, b), d, sum);
  lq_matrix product = lq_two_rows_mul(lq_two_rows_mul(a, b), d);
  lq_su3_complete(product.e);
  LQ_UNROLL
  for (int i = 0; i < 9; i++) sum.e[i] = lq_add(sum.e[i], product.e[i]);
  return sum;
}

/* Add the two paths from x to x + mu that go along +-nu, mu and back. The link along mu is from the field `middle`. */
LQ_SITE lq_matrix lq_staple_pair_add(lq_call c, int field, int middle, lq_site site, int mu, int nu, lq_matrix sum,
                                     int special) {
  const lq_place here = lq_place_of(c, field, site);
  const lq_place along = lq_move(c, field, site, mu, 1);
  const lq_place below = lq_moved(here, lq_move(c, field, site, nu, -1));
  const lq_place centre = lq_place_of(c, middle, site);
  sum = lq_triple_add(lq_link_at(c, field, here, nu, special),
                      lq_link_at(c, middle, lq_moved(centre, lq_move(c, middle, site, nu, 1)), mu, special),
                      lq_matrix_dagger(lq_link_at(c, field, lq_moved(here, along), nu, special)), sum, special);
  return lq_triple_add(lq_matrix_dagger(lq_link_at(c, field, below, nu, special)),
                       lq_link_at(c, middle, lq_moved(centre, lq_move(c, middle, site, nu, -1)), mu, special),
                       lq_link_at(c, field, lq_moved(below, along), nu, special), sum, special);
}

/* The six staples, as paths from x to x + mu. In this order of planes, the threads that hold a site's four directions
 * work in pairs on one plane at a time, and so share its links while they are in the nearest cache. */
LQ_SITE lq_matrix lq_staples(lq_call c, int field, lq_site site, int mu, int special) {
  lq_matrix sum = lq_matrix_diagonal(0);
  LQ_NO_UNROLL
  for (int plane = 1; plane < 4; plane++) sum = lq_staple_pair_add(c, field, field, site, mu, mu ^ plane, sum, special);
  return sum;
}

/* The first options of a kernel that orders its items by lq_tiled_number(). All are 0 for the plain order. */
enum { TILE_Y, TILE_Z, TILE_COLUMN, TILE_OPTIONS };

/* The number within a parity of the site that comes at this place in the order. A tile is whole rows, TILE_Y by TILE_Z,
 * and shares links in a GPU's first cache. Tiles fill a column of TILE_COLUMN planes in z, for all t, before the next
 * column starts, so that the second cache still holds a time slice when the next one needs it. */
LQ_SITE int lq_tiled_number(lq_call c, int position) {
  const int *option = c.fixed->option;
  if (!option[TILE_COLUMN]) return position;
  const int *local = c.fixed->local;
  const unsigned plane = (unsigned)(local[0] / 2 * local[1]);
  const unsigned piece = (unsigned)(local[0] / 2 * option[TILE_Y]);
  const unsigned depth = (unsigned)option[TILE_Z];
  const unsigned width = (unsigned)option[TILE_COLUMN];
  const unsigned at = (unsigned)position;
  const unsigned in_plane = at % piece + at % (plane * depth) / (piece * depth) * piece;
  const unsigned in_column = at / piece % depth + at % (plane * width) / (plane * depth) * depth;
  const unsigned t = at / (plane * width) % (unsigned)local[3];
  const unsigned z = at / (plane * width * (unsigned)local[3]) * width + in_column;
  return (int)(in_plane + plane * (z + (unsigned)local[2] * t));
}

#endif
