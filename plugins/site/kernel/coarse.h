/* Coarse fields. A slot is one colour of one site and holds its two spins, so lanes and threads run over colours, and a
 * matrix is read a column at a time. Sites lie in the order of their numbers, `site_slots` apart. */
#ifndef LQ_SITE_COARSE_H
#define LQ_SITE_COARSE_H

#include "site/kernel/site.h"

/* Every launch over coarse fields has this option: field[0] covers all sites, and not one parity. */
enum { COARSE_WHOLE, COARSE_OPTION };

/* The site with this number in field[index], and back. */
LQ_SITE lq_site lq_coarse_site(lq_call c, int index, int number) {
  return c.fixed->option[COARSE_WHOLE] ? lq_site_at(c, number) : lq_half_site_at(c, c.args->parity[index], number);
}

LQ_SITE int lq_coarse_number(lq_call c, lq_site site) {
  return lq_site_number(c, site) >> !c.fixed->option[COARSE_WHOLE];
}

/* The site of a slot of field[0], which may also be a spinor. */
LQ_SITE lq_site lq_any_site_of_slot(lq_call c, int slot) {
  const lq_format *format = &c.fixed->field[0];
  return format->spins == 2 ? lq_coarse_site(c, 0, slot / format->site_slots)
                            : lq_site_of_slot(c, c.args->parity[0], slot);
}

/* ---- lq_coarse_hop. pointer[face] is a ghost zone in the format of the input, and value[0] the scale. ---- */

enum { COARSE_OUT, COARSE_IN, COARSE_X, COARSE_MATRICES }; /* fields */
enum { COARSE_FACES = COARSE_OPTION, COARSE_BACKEND };     /* options */
enum { COARSE_FIRST_FACE };                                /* word */

/* The sites of a ghost zone. Like a field, it has one parity unless the fields are whole. */
LQ_SITE int lq_coarse_face_sites(lq_call c, int mu) {
  const int *extent = c.fixed->local;
  const int sites = extent[0] * extent[1] * extent[2] * extent[3] / extent[mu];
  return c.fixed->split[mu] * (c.fixed->option[COARSE_WHOLE] ? sites : (sites + 1) / 2);
}

typedef struct lq_coarse_source {
  const char *base;
  int first_slot;
} lq_coarse_source;

/* Where the input of one term lies, for the output's site with this number. */
LQ_SITE lq_coarse_source lq_coarse_input(lq_call c, int number, int face) {
  const int slots = c.fixed->field[COARSE_IN].site_slots;
  lq_coarse_source source = { c.args->field[COARSE_IN], number * slots };
  if (!c.fixed->option[COARSE_FACES]) return source;
  lq_site site = lq_coarse_site(c, COARSE_OUT, number);
  int in_face = 0;
  int ghost = 0;
  LQ_UNROLL
  for (int mu = 3; mu >= 0; mu--) {
    const int extent = c.fixed->local[mu];
    const int x = site.x[mu] + (face & 1 ? -1 : 1);
    if (mu == face / 2) {
      ghost = c.fixed->split[mu] && (x < 0 || x == extent);
      site.x[mu] = x < 0 ? extent - 1 : x == extent ? 0 : x;
    } else {
      in_face = in_face * extent + site.x[mu];
    }
  }
  if (ghost) source.base = (const char *)c.args->pointer[face];
  source.first_slot = slots * (ghost ? in_face >> !c.fixed->option[COARSE_WHOLE] : lq_coarse_number(c, site));
  return source;
}

/* Store scale sum + x. */
LQ_SITE void lq_coarse_finish(const lq_cplx sum[2], lq_call c, int slot, int vector) {
  const lq_real scale = lq_splat((lq_number)c.args->value[0]);
  lq_cplx v[2];
  lq_vector_zero(v, 2);
  if (c.fixed->field[COARSE_X].pairs) lq_load(v, 2, c, COARSE_X, slot, vector);
  v[0] = lq_scale_add(scale, sum[0], v[0]);
  v[1] = lq_scale_add(scale, sum[1], v[1]);
  lq_store(v, 2, c, COARSE_OUT, slot, vector);
}

#endif
