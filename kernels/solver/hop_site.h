/* The hop where a thread has one site. */
#ifndef LQ_SOLVER_HOP_SITE_H
#define LQ_SOLVER_HOP_SITE_H

#include "kernels/solver/hop.h"

enum { HOP_PAIRS = 4 * LQ_MAX_COLOURS };

/* How far a slot of the input lies from the first: its numbers in chunks of 16 bytes, and in 16 bits its unit in words.
 * A thread that takes many slices may keep these for its neighbours, as they cost a seventh of a hop's instructions. */
typedef struct __attribute__((aligned(8))) lq_spot {
  unsigned chunks, words;
} lq_spot;

/* A site's links at one distance, which may be a copy. */
typedef struct lq_site_links {
  LQ_CONSTANT lq_format *format;
  LQ_GLOBAL const char *data;
  int slot;
  int has_spots;
  const lq_spot *spots;        /* of the neighbours, a block of sites apart */
  LQ_GLOBAL const char *input; /* what they count from: the first record of the slice */
} lq_site_links;

LQ_SITE lq_site_links lq_links_in(LQ_CONSTANT lq_format *format, LQ_GLOBAL const char *data, int slot) {
  const lq_site_links links = { format, data, slot, 0, 0, 0 };
  return links;
}

LQ_SITE lq_site lq_across(lq_call c, lq_site site, int face, int distance) {
  return lq_step(c, site, face / 2, face & 1 ? -distance : distance);
}

/* The neighbour, projected if it has spin. Gives the unit that it is in: a spinor in 16 bits is projected and
 * multiplied as whole numbers, and gets its scale for nothing as it is added. */
LQ_SITE lq_real fetch_neighbour(lq_cplx *upper, lq_call c, lq_site there, int face, int slice, lq_site_links links) {
  const int minus = lq_leg_minus(face, c.fixed->hop.dagger);
  const int mu = face / 2;
  const int spins = c.fixed->hop.in.spins;
  const int colours = c.fixed->hop.in.colours;
  if (c.fixed->hop.region == HOP_BOUNDARY && c.fixed->split[mu] &&
      (face & 1 ? there.x[mu] < 0 : there.x[mu] >= c.fixed->extent[mu])) {
    lq_record_load(upper, (spins + 1) / 2 * colours, &c.fixed->hop.ghost, c.args->hop.ghosts[face],
                   lq_ghost_slot(c, there.x, mu), slice);
    return 1;
  }
  int slot = (int)((unsigned)lq_site_number(c, there) / 2);
  LQ_GLOBAL const char *input = c.args->hop.in.data;
  lq_spot spot = { 0, 0 };
  if (links.has_spots) {
    spot = links.spots[(long)face * c.fixed->hop.in.lanes];
    input = links.input;
    slot = slice = 0;
  }
  LQ_GLOBAL const char *base = input + 16UL * spot.chunks;
  LQ_CONSTANT lq_format *in = face == 7 && c.fixed->hop.last_in.pairs ? &c.fixed->hop.last_in : &c.fixed->hop.in;
  lq_cplx v[HOP_PAIRS];
#ifdef LQ_WIDE_RECORDS
  if (c.fixed->hop.in.precision == 16 && spins == 4) {
    const lq_real unit = lq_record_load_counts(v, 4 * colours, in, base, input + 4UL * spot.words, slot, slice);
    LQ_UNROLL
    for (int i = 0; i < 2 * colours; i++) { /* the two offsets cancel, or must go before their sum loses a bit */
      const int power = (lq_gamma_power(mu, i / colours) + 2 * minus) & 3;
      if (power == 0 || power == 3) v[i].re -= 2 * LQ_MANTISSA_ZERO;
      if (power == 0 || power == 1) v[i].im -= 2 * LQ_MANTISSA_ZERO;
    }
    lq_spin_halve(upper, v, spins, colours, mu, minus);
    return unit;
  }
#endif
  lq_record_load(v, spins * colours, in, base, slot, slice);
  lq_spin_halve(upper, v, spins, colours, mu, minus);
  return 1;
}

/* A leg has three parts. This fetches its neighbour, and @p with_link its link, and gives the neighbour's unit. */
LQ_SITE lq_real lq_leg_fetch(lq_cplx *upper, lq_cplx *u, int with_link, lq_call c, lq_site site, int slice, int face,
                             int distance, lq_site_links links) {
  LQ_CONSTANT lq_format *in = &c.fixed->hop.in;
  const int colours = in->colours;
  const int mu = face / 2;
  const int x = c.args->origin[mu] + site.x[mu];
  const int crossing = c.fixed->hop.phase[mu] && (face & 1 ? x < distance : x + distance >= c.args->size[mu]);
  const int flavour = in->flavours == 2 ? slice / in->ls % 2 : 0;
  const int swapped = (c.fixed->hop.gparity >> mu & 1) && crossing;
  const lq_site there = lq_across(c, site, face, distance);
  const lq_cplx phase = crossing ? lq_leg_phase(c, face, flavour) : lq_constant(1, 0);
  lq_real unit = fetch_neighbour(upper, c, there, face, slice + (swapped ? (flavour ? -in->ls : in->ls) : 0), links);
  if (c.fixed->hop.phase[mu] == HOP_REAL_PHASE) unit *= phase.re;
  if (c.fixed->hop.phase[mu] == HOP_COMPLEX_PHASE) {
    LQ_UNROLL
    for (int i = 0; i < (in->spins + 1) / 2 * colours; i++) upper[i] = lq_mul(phase, upper[i]);
  }
  if (with_link) lq_hop_link(u, colours, links.format, links.data, links.slot, face);
  if (with_link && in->flavours == 2 && flavour != (swapped && face & 1)) {
    LQ_UNROLL
    for (int i = 0; i < colours * colours; i++) u[i] = lq_conj(u[i]);
  }
  return unit;
}

/* w = u times the upper spin s. */
LQ_SITE void lq_leg_multiply(lq_cplx *w, lq_call c, const lq_cplx *u, const lq_cplx *upper, int s) {
  const int colours = c.fixed->hop.in.colours;
  LQ_UNROLL
  for (int b = 0; b < colours; b++) lq_column_add(w, u, b, upper[s * colours + b], colours);
}

LQ_SITE void lq_leg_add(lq_cplx *sum, lq_call c, const lq_cplx *w, lq_real unit, int s, int face) {
  const int colours = c.fixed->hop.in.colours;
  LQ_UNROLL
  for (int a = 0; a < colours; a++) {
    if (c.fixed->hop.in.spins == 1)
      sum[a] = lq_scale_add(unit, w[a], sum[a]);
    else
      lq_spin_expand_add(sum, unit, w[a], colours, s, a, face / 2, lq_leg_minus(face, c.fixed->hop.dagger));
  }
}

/* For @p count slices from @p first on, which have one flavour. */
LQ_SITE void add_leg(lq_cplx sum[][HOP_PAIRS], int count, lq_call c, lq_site site, int first, int face, int distance,
                     lq_site_links links) {
  lq_cplx u[LQ_MAX_PAIRS];
  LQ_UNROLL
  for (int k = 0; k < count; k++) {
    lq_cplx upper[2 * LQ_MAX_COLOURS];
    const lq_real unit = lq_leg_fetch(upper, u, k == 0, c, site, first + k, face, distance, links);
    LQ_UNROLL
    for (int s = 0; s < (c.fixed->hop.in.spins + 1) / 2; s++) {
      lq_cplx w[LQ_MAX_COLOURS];
      lq_leg_multiply(w, c, u, upper, s);
      lq_leg_add(sum[k], c, w, unit, s, face);
    }
  }
}

/* The bare hop of one site, with these links at distance 1. */
LQ_SITE void lq_hop_slices(lq_cplx sum[][HOP_PAIRS], int count, lq_call c, lq_site site, int slot, int first,
                           lq_site_links links) {
  LQ_UNROLL
  for (int k = 0; k < count; k++) lq_vector_zero(sum[k], c.fixed->hop.in.pairs);
  /* With a plain 8, LLVM finds the loop too large to unroll before it has the constants that shrink it. */
  LQ_UNROLL_FIXED
  for (int face = 0; face < c.fixed->hop.links.slices; face++) {
    add_leg(sum, count, c, site, first, face, 1, links);
    if (c.fixed->depth == 3)
      add_leg(sum, count, c, site, first, face, 3,
              lq_links_in(&c.fixed->hop.long_links, c.args->hop.long_links.data, slot));
  }
}

LQ_SITE int lq_hop_covers(lq_call c, lq_site site) {
  const int region = c.fixed->hop.region;
  return region == HOP_ALL || lq_site_near_face(c, site, c.fixed->depth) == (region == HOP_BOUNDARY);
}

/* A bin is a vector. Items run over the lanes of a block, then the vector's slices, then the blocks. */
LQ_TUNED_KERNEL(hop_sites, hop) {
  const unsigned lanes = (unsigned)c.fixed->hop.in.lanes;
  const unsigned slices = (unsigned)(c.fixed->hop.in.flavours * c.fixed->hop.in.ls);
  const int slot = (int)((unsigned)item / (lanes * slices) * lanes + (unsigned)item % lanes);
  const int slice = (int)((unsigned)bin * slices + (unsigned)item / lanes % slices);
  const lq_site site = lq_half_site_at(c, c.args->hop.out.parity, slot);
  if (slot >= lq_half_volume(c) || !lq_hop_covers(c, site)) return;
  lq_real norm = 0;
  lq_cplx dot = lq_zero();
  lq_cplx sum[1][HOP_PAIRS];
  lq_hop_slices(sum, 1, c, site, slot, slice, lq_links_in(&c.fixed->hop.links, c.args->hop.links.data, slot));
  if (!c.fixed->hop.plain) lq_hop_epilogue(sum[0], c.fixed->hop.in.pairs, c, slot, slice, &norm, &dot);
  LQ_STORE(sum[0], c.fixed->hop.in.pairs, c, hop.out, slot, slice);
  if (c.fixed->hop.norm) sums[0] += norm;
  if (!c.fixed->hop.y.pairs) return;
  sums[c.fixed->sums - 2] += dot.re;
  sums[c.fixed->sums - 1] += dot.im;
}

#endif
