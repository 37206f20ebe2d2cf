/* Links of a box of sites, to and from a channel or doubles. field[0] is the gauge field. The box is in words, so that
 * one compiled kernel serves every direction, radius and parity. */
#ifndef LQ_SITE_BORDER_H
#define LQ_SITE_BORDER_H

#include "site/kernel/gauge.h"

/* words */
enum {
  BORDER_EXTENT = 0,
  BORDER_FIRST = 4, /* of the box at each of the two faces */
  BORDER_SITES = 12,
  BORDER_SLOTS, /* of one link direction and parity in a channel */
  BORDER_FIRST_MU,
  BORDER_MU_COUNT,
  BORDER_PARITY, /* the first one, in local coordinates */
  BORDER_UNPACK,
  BORDER_SKIP /* sites that were read before */
};

LQ_SITE lq_site border_site(lq_call c, int side, int number) {
  const int *word = c.args->word;
  lq_site site;
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    site.x[mu] = (side ? word[BORDER_FIRST + 4 + mu] : word[BORDER_FIRST + mu]) + number % word[BORDER_EXTENT + mu];
    number /= word[BORDER_EXTENT + mu];
  }
  return site;
}

/* field[1] is the channel's format, and pointer[0] and pointer[1] are the faces. A bin is a face, a link direction and
 * a parity. An item is two consecutive sites of the box, which differ in parity whatever its extents are. */
LQ_KERNEL(border_move) {
  const int *word = c.args->word;
  const lq_format *gauge = &c.fixed->field[0];
  const lq_format *wire = &c.fixed->field[1];
  const int side = bin % 2;
  const int mu = word[BORDER_FIRST_MU] + bin / 2 % word[BORDER_MU_COUNT];
  const int parity = word[BORDER_PARITY] + bin / 2 / word[BORDER_MU_COUNT];
  const int number = 2 * item + ((lq_site_parity(border_site(c, side, 2 * item)) + parity) & 1);
  if (number >= word[BORDER_SITES]) return;
  const int slot = lq_gauge_slot(c, 0, border_site(c, side, number));
  const int wire_slot = bin / 2 * word[BORDER_SLOTS] + item;
  char *face = (char *)(side ? c.args->pointer[1] : c.args->pointer[0]);
  if (word[BORDER_UNPACK])
    lq_link_copy(gauge, c.args->field[0], slot, mu, wire, face, wire_slot, 0);
  else
    lq_link_copy(wire, face, wire_slot, 0, gauge, c.args->field[0], slot, mu);
}

/* An item is a link, and pointer[0] the doubles. */
LQ_KERNEL(border_read) {
  lq_site site = border_site(c, 0, c.args->word[BORDER_SKIP] + item / 4);
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++)
    if (!c.fixed->split[mu]) site.x[mu] = (site.x[mu] % c.fixed->local[mu] + c.fixed->local[mu]) % c.fixed->local[mu];
  const lq_matrix u = lq_link(c, 0, site, item % 4);
  double *values = (double *)c.args->pointer[0] + 18L * item;
  LQ_UNROLL
  for (long i = 0; i < 9; i++) {
    values[2 * i] = u.e[i].re;
    values[2 * i + 1] = u.e[i].im;
  }
}

#endif
