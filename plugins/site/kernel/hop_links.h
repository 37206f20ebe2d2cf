/* Copies of a gauge field: as another gauge field, and as the eight links that the hop needs at each site.
 * field[0] is the result and field[1] the gauge field. */
#ifndef LQ_SITE_HOP_LINKS_H
#define LQ_SITE_HOP_LINKS_H

#include "site/kernel/gauge.h"
#include "site/math/representation.h"

/* A bin is a direction and a parity. With no field[1], unit links. */
LQ_KERNEL(gauge_copy) {
  const lq_format *to = &c.fixed->field[0];
  const lq_format *from = &c.fixed->field[1];
  const lq_site site = lq_half_site_at(c, bin / 4, item);
  if (from->pairs)
    lq_link_copy(to, c.args->field[0], lq_gauge_slot(c, 0, site), bin % 4, from, c.args->field[1],
                 lq_gauge_slot(c, 1, site), bin % 4);
  else
    lq_link_set(c, 0, site, bin % 4, lq_matrix_diagonal(1));
}

enum { HOP_LINKS_REPRESENT };                     /* option */
enum { HOP_LINKS_DISTANCE, HOP_LINKS_STAGGERED }; /* words */

/* A bin is a face, with its weight in value[bin], and an item a slot. The sum is the largest change from storing. */
LQ_KERNEL(hop_links) {
  const lq_format *format = &c.fixed->field[0];
  const int mu = bin / 2;
  const lq_site site = lq_site_of_slot(c, c.args->parity[0], item);
  lq_matrix u = lq_link(c, 1, bin % 2 ? lq_step(c, site, mu, -c.args->word[HOP_LINKS_DISTANCE]) : site, mu);
  if (bin % 2) u = lq_matrix_dagger(u);

  lq_real weight = (lq_number)c.args->value[bin];
  LQ_UNROLL
  for (int nu = 0; nu < 3; nu++)
    if (c.args->word[HOP_LINKS_STAGGERED] && nu < mu && (c.args->origin[nu] + site.x[nu]) % 2) weight = -weight;

  const int n = format->colours == 3 ? 9 : format->pairs;
  lq_cplx link[LQ_MAX_PAIRS];
  lq_cplx stored[LQ_MAX_PAIRS];
  if (c.fixed->option[HOP_LINKS_REPRESENT])
    lq_represent(link, format->colours, u);
  else
    lq_vector_copy(link, u.e, 9);
  LQ_UNROLL
  for (int i = 0; i < n; i++) link[i] = lq_scale(weight, link[i]);

  if (format->colours == 3) {
    lq_link_write(link, format, c.args->field[0], item, bin);
    lq_link_read(stored, format, c.args->field[0], item, bin);
  } else {
    lq_store(link, n, c, 0, item, bin);
    lq_load(stored, n, c, 0, item, bin);
  }
  LQ_UNROLL
  for (int i = 0; i < n; i++) {
    lq_keep_largest(&sums[0], lq_abs(stored[i].re - link[i].re));
    lq_keep_largest(&sums[0], lq_abs(stored[i].im - link[i].im));
  }
}

#endif
