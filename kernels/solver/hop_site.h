/* The hop where a thread has one site. */
#ifndef LQ_SOLVER_HOP_SITE_H
#define LQ_SOLVER_HOP_SITE_H

#include "kernels/solver/hop.h"

/* The neighbour, projected if it has spin. */
LQ_SITE void fetch_neighbour(lq_cplx *upper, lq_call c, lq_site there, int face, int minus, int slice) {
  const int mu = face / 2;
  const int spins = c.fixed->hop.in.spins;
  const int colours = c.fixed->hop.in.colours;
  if (c.fixed->hop.region == HOP_BOUNDARY && c.fixed->split[mu] &&
      (face & 1 ? there.x[mu] < 0 : there.x[mu] >= c.fixed->extent[mu])) {
    lq_record_load(upper, (spins + 1) / 2 * colours, &c.fixed->hop.ghost, c.args->hop.ghosts[face],
                   lq_ghost_slot(c, there.x, mu), slice);
    return;
  }
  lq_cplx v[4 * LQ_MAX_COLOURS];
  LQ_LOAD(v, spins * colours, c, hop.in, (int)((unsigned)lq_site_number(c, there) / 2), slice);
  lq_spin_halve(upper, v, spins, colours, mu, minus);
}

LQ_SITE void add_leg(lq_cplx *sum, lq_call c, lq_site site, int slice, int face, int distance,
                     LQ_CONSTANT lq_format *format, LQ_GLOBAL const char *links, int slot) {
  LQ_CONSTANT lq_format *in = &c.fixed->hop.in;
  const int colours = in->colours;
  const int upper_spins = (in->spins + 1) / 2;
  const int mu = face / 2;
  const int minus = lq_leg_minus(face, c.fixed->hop.dagger);
  const int x = c.args->origin[mu] + site.x[mu];
  const int crossing = c.fixed->hop.phase[mu] && (face & 1 ? x < distance : x + distance >= c.args->size[mu]);
  const int flavour = in->flavours == 2 ? slice / in->ls % 2 : 0;
  const int swapped = (c.fixed->hop.gparity >> mu & 1) && crossing;

  lq_cplx upper[2 * LQ_MAX_COLOURS];
  fetch_neighbour(upper, c, lq_step(c, site, mu, face & 1 ? -distance : distance), face, minus,
                  swapped ? slice + (flavour ? -in->ls : in->ls) : slice);
  if (c.fixed->hop.phase[mu]) {
    const lq_cplx phase = crossing ? lq_leg_phase(c, face, flavour) : lq_constant(1, 0);
    LQ_UNROLL
    for (int i = 0; i < upper_spins * colours; i++)
      upper[i] = c.fixed->hop.phase[mu] == HOP_COMPLEX_PHASE ? lq_mul(phase, upper[i]) : lq_scale(phase.re, upper[i]);
  }

  lq_cplx u[LQ_MAX_PAIRS];
  lq_hop_link(u, colours, format, links, slot, face);
  if (in->flavours == 2 && flavour != (swapped && face & 1)) {
    LQ_UNROLL
    for (int i = 0; i < colours * colours; i++) u[i] = lq_conj(u[i]);
  }
  LQ_UNROLL
  for (int s = 0; s < upper_spins; s++) {
    lq_cplx w[LQ_MAX_COLOURS];
    LQ_UNROLL
    for (int b = 0; b < colours; b++) lq_column_add(w, u, b, upper[s * colours + b], colours);
    LQ_UNROLL
    for (int a = 0; a < colours; a++) {
      if (in->spins == 1)
        sum[a] = lq_add(sum[a], w[a]);
      else
        lq_spin_expand_add(sum, w[a], colours, s, a, mu, minus);
    }
  }
}

/* One slice of one site. Its links at distance 1 are in the slot @p links_slot of @p links, which may be a copy. */
LQ_SITE void lq_hop_slice(lq_call c, lq_site site, int slot, int slice, LQ_CONSTANT lq_format *format,
                          LQ_GLOBAL const char *links, int links_slot, lq_real *norm, lq_cplx *dot) {
  const int n = c.fixed->hop.in.pairs;
  lq_cplx sum[4 * LQ_MAX_COLOURS];
  lq_vector_zero(sum, n);
  /* With a plain 8, LLVM finds the loop too large to unroll before it has the constants that shrink it. */
  LQ_UNROLL_FIXED
  for (int face = 0; face < c.fixed->hop.links.slices; face++) {
    add_leg(sum, c, site, slice, face, 1, format, links, links_slot);
    if (c.fixed->depth == 3)
      add_leg(sum, c, site, slice, face, 3, &c.fixed->hop.long_links, c.args->hop.long_links.data, slot);
  }
  if (!c.fixed->hop.plain) lq_hop_epilogue(sum, n, c, slot, slice, norm, dot);
  LQ_STORE(sum, n, c, hop.out, slot, slice);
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
  lq_hop_slice(c, site, slot, slice, &c.fixed->hop.links, c.args->hop.links.data, slot, &norm, &dot);
  if (c.fixed->hop.norm) sums[0] += norm;
  if (!c.fixed->hop.y.pairs) return;
  sums[c.fixed->sums - 2] += dot.re;
  sums[c.fixed->sums - 1] += dot.im;
}

#endif
