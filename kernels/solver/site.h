/* Coordinates within one rank's block, and where a site lies in a field. */
#ifndef LQ_SOLVER_SITE_H
#define LQ_SOLVER_SITE_H

#include "kernels/solver/kernel.h"

typedef struct lq_site {
  int x[4];
} lq_site;

LQ_SITE int lq_half_volume(lq_call c) {
  return c.fixed->extent[0] / 2 * c.fixed->extent[1] * c.fixed->extent[2] * c.fixed->extent[3];
}

/* The site with this lexicographic number. */
LQ_SITE lq_site lq_site_at(lq_call c, int number) {
  lq_site site;
  unsigned rest = (unsigned)number;
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    site.x[mu] = (int)(mu < 3 ? rest % (unsigned)c.fixed->extent[mu] : rest);
    rest /= (unsigned)c.fixed->extent[mu];
  }
  return site;
}

LQ_SITE int lq_site_parity(lq_site site) { return (site.x[0] + site.x[1] + site.x[2] + site.x[3]) & 1; }

/* The site with this number among those of one local parity. */
LQ_SITE lq_site lq_half_site_at(lq_call c, int parity, int number) {
  lq_site site = lq_site_at(c, 2 * number);
  site.x[0] += (parity + site.x[1] + site.x[2] + site.x[3]) & 1;
  return site;
}

/* The lexicographic number. Half of it is the number within the site's parity. */
LQ_SITE int lq_site_number(lq_call c, lq_site site) {
  LQ_CONSTANT int *extent = c.fixed->extent;
  return site.x[0] + extent[0] * (site.x[1] + extent[1] * (site.x[2] + extent[2] * site.x[3]));
}

LQ_SITE unsigned long lq_site_global_number(lq_call c, lq_site site) {
  unsigned long number = 0;
  LQ_UNROLL
  for (int mu = 3; mu >= 0; mu--)
    number = number * (unsigned)c.args->size[mu] + (unsigned)(c.args->origin[mu] + site.x[mu]);
  return number;
}

/* Go some steps along mu: around the block if that direction is not split, else into the border. */
LQ_SITE lq_site lq_step(lq_call c, lq_site site, int mu, int steps) {
  LQ_UNROLL
  for (int nu = 0; nu < 4; nu++) {
    if (nu != mu) continue;
    const int extent = c.fixed->extent[nu];
    int x = site.x[nu] + steps;
    if (!c.fixed->split[nu]) {
      if (steps > 2 || steps < -2) x %= extent;
      if (steps < 0 && x < 0) x += extent;
      if (steps > 0 && x >= extent) x -= extent;
    }
    site.x[nu] = x;
  }
  return site;
}

/* Whether a stencil this deep reaches from the site into another rank's block. */
LQ_SITE int lq_site_near_face(lq_call c, lq_site site, int depth) {
  int near = 0;
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++)
    near |= c.fixed->split[mu] && (site.x[mu] < depth || site.x[mu] >= c.fixed->extent[mu] - depth);
  return near;
}

/* A face holds each of its layers in the order of the other three coordinates, with one parity unless it is whole. */
LQ_SITE int lq_layer_sites(lq_call c, int mu) {
  LQ_CONSTANT int *extent = c.fixed->extent;
  const int sites = extent[0] * extent[1] * extent[2] * extent[3] / extent[mu];
  return c.fixed->whole ? sites : (sites + 1) / 2;
}

/* The slots of each of the two faces that a kernel of the family `pack` fills along mu. */
LQ_SITE int lq_face_slots(lq_call c, int mu) {
  return c.fixed->split[mu] * c.fixed->depth * lq_layer_sites(c, mu) * c.fixed->pack.ghost.site_slots;
}

/* The slot of a site number in a one-parity field, and back. Items that are slots run through memory in order. */
LQ_SITE int lq_slot_of(lq_call c, int number) {
#ifdef LQ_SITES_IN_ORDER
  return (void)c, number;
#else
  return c.args->slot_of_site ? c.args->slot_of_site[number] : number;
#endif
}

LQ_SITE lq_site lq_site_of_slot(lq_call c, int parity, int slot) {
#ifndef LQ_SITES_IN_ORDER
  if (c.args->site_of_slot) slot = c.args->site_of_slot[slot];
#endif
  return lq_half_site_at(c, parity, slot);
}

#endif
