/* Coarse fields. A slot is one colour of one site and holds its two spins, so lanes and threads run over colours, and a
 * matrix is read a column at a time. Sites lie in the order of their numbers, `site_slots` apart. */
#ifndef LQ_SOLVER_COARSE_H
#define LQ_SOLVER_COARSE_H

#include "kernels/solver/site.h"

/* The site with this number in a field, and back. */
LQ_SITE lq_site lq_coarse_site(lq_call c, int parity, int number) {
  return c.fixed->whole ? lq_site_at(c, number) : lq_half_site_at(c, parity, number);
}

LQ_SITE int lq_coarse_number(lq_call c, lq_site site) { return lq_site_number(c, site) >> !c.fixed->whole; }

/* The site of a slot of a coarse field or a spinor. */
LQ_SITE lq_site lq_any_site_of_slot(lq_call c, LQ_CONSTANT lq_format *format, int parity, int slot) {
  return format->spins == 2 ? lq_coarse_site(c, parity, slot / format->site_slots) : lq_site_of_slot(c, parity, slot);
}

/* ---- lq_coarse_hop ---- */

typedef struct lq_coarse_source {
  LQ_GLOBAL const char *base;
  int first_slot;
  int ghost; /* it lies in a ghost zone */
} lq_coarse_source;

/* Where the input of one term lies, for the output's site with this number. */
LQ_SITE lq_coarse_source lq_coarse_input(lq_call c, int number, int face) {
  const int slots = c.fixed->coarse.in.site_slots;
  lq_coarse_source source = { c.args->coarse.in.data, number * slots, 0 };
  if (!c.fixed->coarse.faces) return source;
  lq_site site = lq_coarse_site(c, c.args->coarse.out.parity, number);
  int in_face = 0;
  int ghost = 0;
  LQ_UNROLL
  for (int mu = 3; mu >= 0; mu--) {
    const int extent = c.fixed->extent[mu];
    const int x = site.x[mu] + (face & 1 ? -1 : 1);
    if (mu == face / 2) {
      ghost = c.fixed->split[mu] && (x < 0 || x == extent);
      site.x[mu] = x < 0 ? extent - 1 : x == extent ? 0 : x;
    } else {
      in_face = in_face * extent + site.x[mu];
    }
  }
  if (ghost) source.base = c.args->coarse.ghosts[face];
  source.first_slot =
    ghost ? c.fixed->coarse.in.colours * (in_face >> !c.fixed->whole) : slots * lq_coarse_number(c, site);
  source.ghost = ghost;
  return source;
}

/* Store scale sum + x. */
LQ_SITE void lq_coarse_finish(const lq_cplx sum[2], lq_call c, int slot, int vector) {
  const lq_real scale = lq_splat((lq_number)c.args->coarse.scale);
  lq_cplx v[2];
  lq_vector_zero(v, 2);
  if (c.fixed->coarse.x.pairs) LQ_LOAD(v, 2, c, coarse.x, slot, vector);
  v[0] = lq_scale_add(scale, sum[0], v[0]);
  v[1] = lq_scale_add(scale, sum[1], v[1]);
  LQ_STORE(v, 2, c, coarse.out, slot, vector);
}

#endif
