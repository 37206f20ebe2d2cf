/* The hop, a vector of sites at a time. The eight links are unpacked once, and serve every slice of the batch. */
#ifndef LQ_CPU_LANES_HOP_H
#define LQ_CPU_LANES_HOP_H

#include "cpu/lanes/record.h"

#include "cpu/grid.h"
#include "site/kernel/hop.h"

/* One vector of sites, while its slices are computed. */
typedef struct hop_site {
  const cpu_stencil *stencil;
  const cpu_neighbour *neighbours;
  const lq_cplx *link[16];
  lq_cplx unpacked[8 * LQ_MAX_PAIRS]; /* those of `link` that are not used where they lie */
  lq_cplx neighbour[4 * LQ_MAX_COLOURS];
  lq_cplx conjugate[LQ_MAX_PAIRS];
  lq_cplx phase;
} hop_site;

/* One lane of v from one slot of a field with any lanes. */
static inline void gather_lane(lq_cplx *v, int lane, const lq_format *format, const char *base, int slot, int slice) {
  const long lanes = format->lanes;
  const long reals = 2L * format->pairs;
  const size_t block = (size_t)slot >> __builtin_ctzl((unsigned long)lanes);
  const void *record = base + (block * (size_t)format->slices + (size_t)slice) * (size_t)format->record;
  const long from = slot & (lanes - 1);
  lq_real *to = &v[0].re;
  if (format->precision == 64) {
    for (long i = 0; i < reals; i++) to[i][lane] = (lq_number)((const double *)record)[i * lanes + from];
  } else if (format->precision == 32) {
    for (long i = 0; i < reals; i++) to[i][lane] = ((const float *)record)[i * lanes + from];
  } else {
    const lq_number unit = ((const float *)record)[reals / 2 * lanes + from];
    for (long i = 0; i < reals; i++)
      to[i][lane] = unit * (lq_number)(((const uint16_t *)record)[i * lanes + from] - 32768);
  }
}

/* The neighbours through a face when they cannot be used where they lie. A ghost is already projected, so it comes with
 * zeros as its lower spins. */
static __attribute__((noinline)) const lq_cplx *collect_neighbour(hop_site *site, lq_call c, int face, int slice) {
  const cpu_neighbour entry = site->neighbours[face];
  const lq_format *in = &c.fixed->field[HOP_IN];
  const int *order = (const int *)site->stencil->permutations->data + (long)CPU_MAX_LANES * entry.permutation;
  const unsigned swapped = c.fixed->option[HOP_GPARITY] >> face % 8 / 2 & 1 ? entry.crossing : 0;
  lq_cplx *v = site->neighbour;
  if (entry.permutation != CPU_LISTED && !swapped) {
    const lq_cplx *from = (const lq_cplx *)(c.args->field[HOP_IN] + record_offset(in, entry.vector * LANES, slice));
    if (in->precision != CPU_BITS) {
      load_narrow(v, in->pairs, in, from, 0);
      if (entry.permutation == CPU_IN_ORDER) return v;
      from = v;
    }
    lane_mask lanes;
    for (int lane = 0; lane < LANES; lane++) lanes[lane] = order[lane];
    for (int i = 0; i < in->pairs; i++)
      v[i] = lq_complex(lane_permute(from[i].re, lanes), lane_permute(from[i].im, lanes));
    return v;
  }
  const int other_flavour = !swapped ? slice : slice + (slice / in->ls % 2 ? -in->ls : in->ls);
  for (int i = 0; i < in->pairs; i++) v[i] = lq_zero();
  for (int lane = 0; lane < LANES; lane++) {
    const int slot = entry.permutation == CPU_LISTED ? g_array_index(site->stencil->listed, int, entry.vector + lane)
                                                     : entry.vector * LANES + order[lane];
    const int from_slice = swapped >> lane & 1 ? other_flavour : slice;
    if (slot >= 0)
      gather_lane(v, lane, in, c.args->field[HOP_IN], slot, from_slice);
    else if (slot != CPU_NO_SITE)
      gather_lane(v, lane, &c.fixed->field[HOP_GHOST], c.args->pointer[face % 8], -1 - slot, from_slice);
  }
  return v;
}

/* The neighbours of a leg that crosses the lattice's boundary in some lanes, with their phase. */
static __attribute__((noinline)) const lq_cplx *collect_crossing(hop_site *site, lq_call c, int face, int slice) {
  const lq_format *in = &c.fixed->field[HOP_IN];
  const lane_mask crossing = lane_mask_of(site->neighbours[face].crossing);
  const lq_cplx phase = lq_leg_phase(c, face % 8, in->flavours == 2 ? slice / in->ls % 2 : 0);
  const lq_cplx *v = collect_neighbour(site, c, face, slice);
  site->phase = lq_complex(lane_select(crossing, phase.re, lq_splat(1)), lane_select(crossing, phase.im, lq_splat(0)));
  return v;
}

/* Flavour 1 sees conjugate links, and a backward leg across a G-parity boundary the other flavour's. */
static __attribute__((noinline)) const lq_cplx *flavoured_link(hop_site *site, lq_call c, int face, int slice) {
  const lq_format *in = &c.fixed->field[HOP_IN];
  unsigned conjugated = slice / in->ls % 2 ? 0xffff : 0;
  if (face & 1 && c.fixed->option[HOP_GPARITY] >> face / 2 & 1) conjugated ^= site->neighbours[face].crossing;
  if (!conjugated || in->colours == 8) return site->link[face];
  const lq_real sign = lane_select(lane_mask_of(conjugated), lq_splat(-1), lq_splat(1));
  for (int i = 0; i < in->colours * in->colours; i++)
    site->conjugate[i] = lq_complex(site->link[face][i].re, sign * site->link[face][i].im);
  return site->conjugate;
}

/* Hide a pointer's origin, or the compiler would keep what it points to in registers that it does not have. */
LQ_SITE const lq_cplx *reloaded(const lq_cplx *p) {
  __asm__ volatile("" : "+r"(p));
  return p;
}

LQ_SITE void add_leg(lq_cplx *sum, hop_site *site, lq_call c, int spins, int colours, int face, int minus, int slice) {
  const lq_format *in = &c.fixed->field[HOP_IN];
  const cpu_neighbour entry = site->neighbours[face];
  const int mu = face % 8 / 2;
  const bool phased = entry.crossing && c.fixed->option[HOP_PHASE + mu];
  const lq_cplx *v =
    (const lq_cplx *)(c.args->field[HOP_IN] +
                      ((size_t)entry.vector * (size_t)in->slices + (size_t)slice) * (size_t)in->record);
  if (__builtin_expect(phased, 0))
    v = collect_crossing(site, c, face, slice);
  else if (__builtin_expect(entry.permutation != CPU_IN_ORDER || in->precision != CPU_BITS, 0))
    v = collect_neighbour(site, c, face, slice);
  const lq_cplx *u = __builtin_expect(in->flavours == 2, 0) ? flavoured_link(site, c, face, slice) : site->link[face];
  LQ_UNROLL
  for (int s = 0; s < (spins + 1) / 2; s++) {
    lq_cplx half[LQ_MAX_COLOURS];
    if (spins == 1)
      lq_vector_copy(half, v, colours);
    else
      lq_spin_project(half, v, colours, s, mu, minus);
    if (__builtin_expect(phased, 0)) {
      LQ_UNROLL
      for (int a = 0; a < colours; a++) half[a] = lq_mul(site->phase, half[a]);
    }
    lq_leg_add(sum, reloaded(u), half, spins, colours, s, mu, minus);
  }
}

LQ_SITE void wilson_legs(lq_cplx *out, hop_site *site, lq_call c, int dagger, int slice) {
  lq_cplx sum[12];
  lq_vector_zero(sum, 12);
  LQ_UNROLL
  for (int face = 0; face < 8; face++) add_leg(sum, site, c, 4, 3, face, lq_leg_minus(face, dagger), slice);
  LQ_UNROLL
  for (int i = 0; i < 12; i++) out[i] = lq_complex(sum[i].re, sum[i].im);
}

static __attribute__((noinline)) void wilson_slice(lq_cplx *sum, hop_site *site, lq_call c, int slice) {
  if (c.fixed->option[HOP_DAGGER])
    wilson_legs(sum, site, c, 1, slice);
  else
    wilson_legs(sum, site, c, 0, slice);
}

static __attribute__((noinline)) void staggered_slice(lq_cplx *out, hop_site *site, lq_call c, int slice) {
  lq_cplx sum[3];
  lq_vector_zero(sum, 3);
  for (int face = 0; face < site->stencil->faces; face++) add_leg(sum, site, c, 1, 3, face, 0, slice);
  lq_vector_copy(out, sum, 3);
}

LQ_SITE void coloured_legs(lq_cplx *sum, hop_site *site, lq_call c, int colours, int slice) {
  for (int i = 0; i < 4 * colours; i++) sum[i] = lq_zero();
  for (int face = 0; face < 8; face++)
    add_leg(sum, site, c, 4, colours, face, lq_leg_minus(face, c.fixed->option[HOP_DAGGER]), slice);
}

static __attribute__((noinline)) void coloured_slice(lq_cplx *sum, hop_site *site, lq_call c, int slice) {
  if (c.fixed->field[HOP_IN].colours == 8)
    coloured_legs(sum, site, c, 8, slice);
  else
    coloured_legs(sum, site, c, 6, slice);
}

static __attribute__((noinline)) void finish_slice(lq_cplx *sum, lq_call c, int slot, int slice, double *sums) {
  const lq_format *out = &c.fixed->field[HOP_OUT];
  lq_real norm = lq_splat(0);
  lq_cplx dot = lq_zero();
  if (out->pairs == 12)
    lq_hop_finish(sum, 12, c, slot, slice, &norm, &dot);
  else
    lq_hop_finish(sum, out->pairs, c, slot, slice, &norm, &dot);
  if (!c.fixed->sums) return;
  sums += (long)(slice / (out->flavours * out->ls)) * c.fixed->sums;
  if (c.fixed->option[HOP_NORM]) sums[0] += lane_total(norm);
  if (c.fixed->field[HOP_Y].pairs) {
    sums[c.fixed->sums - 2] += lane_total(dot.re);
    sums[c.fixed->sums - 1] += lane_total(dot.im);
  }
}

static void unpack_links(hop_site *site, lq_call c, int slot) {
  const int colours = c.fixed->field[HOP_IN].colours;
  for (int face = 0; face < site->stencil->faces; face++) {
    const int field = face < 8 ? HOP_LINKS : HOP_LONG_LINKS;
    const lq_format *format = &c.fixed->field[field];
    if (format->precision == CPU_BITS && format->pairs >= 9) {
      site->link[face] = (const lq_cplx *)(c.args->field[field] + record_offset(format, slot, face % 8));
    } else {
      lq_cplx *u = site->unpacked + (long)face * colours * colours;
      lq_hop_link(u, colours, c, field, slot, face % 8);
      site->link[face] = u;
    }
  }
}

static void run_hop(const lq_launch *launch, const void *data, int first, int end, double *sums) {
  const cpu_walk *walk = data;
  const lq_call c = { &launch->fixed, &launch->args };
  const lq_format *in = &c.fixed->field[HOP_IN];
  hop_site site;
  site.stencil = walk->stencil;
  for (int i = first; i < end; i++) {
    const int vector = walk->order[i];
    site.neighbours = walk->stencil->neighbours + (long)vector * walk->stencil->faces;
    unpack_links(&site, c, vector * LANES);
    for (int slice = 0; slice < in->slices; slice++) {
      lq_cplx sum[4 * LQ_MAX_COLOURS];
      if (in->spins == 1)
        staggered_slice(sum, &site, c, slice);
      else if (in->colours == 3)
        wilson_slice(sum, &site, c, slice);
      else
        coloured_slice(sum, &site, c, slice);
      finish_slice(sum, c, vector * LANES, slice, sums);
    }
  }
}

#endif
