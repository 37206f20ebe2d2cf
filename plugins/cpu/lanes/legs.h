/* What the eight or sixteen legs of a hop need, for a vector of sites: their links, and their neighbours in each slice.
 * Most neighbours are used where they lie. The others are first collected here. */
#ifndef LQ_CPU_LANES_LEGS_H
#define LQ_CPU_LANES_LEGS_H

#include "cpu/lanes/record.h"

#include "cpu/grid.h"
#include "kernels/solver/hop.h"

/* With three colours the last row lies apart, so that the two rows of a compressed link need not be copied. */
typedef struct hop_link {
  const lq_cplx *rows, *last_row;
} hop_link;

LQ_SITE lq_cplx link_entry(hop_link u, int i) {
  const lq_cplx *entry = i < 6 ? u.rows + i : u.last_row + (i - 6);
  return lq_complex(entry->re, entry->im);
}

typedef struct hop_legs {
  const cpu_stencil *stencil;
  const cpu_neighbour *neighbours;
  unsigned collected;          /* a bit for each face whose neighbours cannot be used where they lie */
  const char *first_slice[16]; /* where they lie, if that is in one vector */
  hop_link stored_link[8];
  hop_link link[16]; /* this and the next are for the current slice */
  const lq_cplx *spinor[16];
  lq_cplx link_copies[2][8 * LQ_MAX_PAIRS]; /* unpacked, and conjugated */
  lq_cplx spinor_copies[8 * 4 * LQ_MAX_COLOURS];
} hop_legs;

/* One lane of v from one slot of a field with any lanes. */
static inline void gather_lane(lq_cplx *v, int lane, const lq_format *format, const char *base, int slot, int slice) {
  const long lanes = format->lanes;
  const long reals = 2L * format->pairs;
  const size_t block = (size_t)slot >> __builtin_ctzl((unsigned long)lanes);
  const void *record = base + (block * (size_t)format->slices + (size_t)slice) * (size_t)format->record;
  const long from = slot & (lanes - 1);
  lq_real *to = &v[0].re;
  if (format->precision == CPU_BITS && lanes == 1 && reals == 12) { /* the usual ghost */
    LQ_UNROLL
    for (long i = 0; i < 12; i++) ((lq_number *)to)[i * LANES + lane] = ((const lq_number *)record)[i];
  } else if (format->precision == 64) {
    for (long i = 0; i < reals; i++) to[i][lane] = (lq_number)((const double *)record)[i * lanes + from];
  } else if (format->precision == 32) {
    for (long i = 0; i < reals; i++) to[i][lane] = ((const float *)record)[i * lanes + from];
  } else {
    const lq_number unit = ((const float *)record)[reals / 2 * lanes + from];
    for (long i = 0; i < reals; i++)
      to[i][lane] = unit * (lq_number)(((const uint16_t *)record)[i * lanes + from] - LQ_SHORT_ZERO);
  }
}

LQ_SITE void permute_neighbours(lq_cplx *v, int pairs, const lq_cplx *from, const int *order, lq_real sign) {
  const lane_mask lanes = __builtin_convertvector(*(const lane_order *)order, lane_mask);
#pragma GCC unroll 3
  for (int i = 0; i < pairs; i++)
    v[i] = lq_scale(sign, lq_complex(lane_permute(from[i].re, lanes), lane_permute(from[i].im, lanes)));
}

/* The usual staggered ghosts in 16 bits, where every lane has one. Each is four words: three colours, and the unit.
 * Returns false for any other neighbours. */
LQ_SITE bool gather_short_ghosts(lq_cplx *v, const hop_legs *legs, lq_call c, int face, int slice) {
  typedef uint32_t lane_words __attribute__((vector_size(4 * LANES)));
  const lq_format *ghost = &c.fixed->hop.ghost;
  const cpu_neighbour entry = legs->neighbours[face];
  const bool usual = entry.permutation == CPU_LISTED && ghost->precision == 16 && ghost->lanes == 1;
  if (!usual || c.fixed->hop.in.spins != 1 || CPU_BITS != 32 || G_BYTE_ORDER != G_LITTLE_ENDIAN) return false;
  const int *listed = legs->stencil->listed + entry.vector;
  lane_words word[4] = { { 0 } };
  LQ_UNROLL
  for (int lane = 0; lane < LANES; lane++) {
    if (listed[lane] >= 0 || listed[lane] == CPU_NO_SITE) return false;
    uint32_t record[4];
    memcpy(record, c.args->hop.ghosts[face % 8] + ((-1L - listed[lane]) * ghost->slices + slice) * ghost->record,
           sizeof record);
    LQ_UNROLL
    for (int i = 0; i < 4; i++) word[i][lane] = record[i];
  }
  const lq_real unit = __builtin_convertvector((lane_floats)word[3], lq_real);
  LQ_UNROLL
  for (int i = 0; i < 3; i++)
    v[i] = lq_complex(widen_ints((lane_ints)(word[i] & 0xffff), unit), widen_ints((lane_ints)(word[i] >> 16), unit));
  return true;
}

/* A ghost is already projected, so it comes with zeros as its lower spins. */
static __attribute__((noinline)) void gather_neighbours(lq_cplx *v, const hop_legs *legs, lq_call c, int face,
                                                        int slice, const int *order, unsigned swapped) {
  const cpu_neighbour entry = legs->neighbours[face];
  const lq_format *in = &c.fixed->hop.in;
  const int other_flavour = !swapped ? slice : slice + (slice / in->ls % 2 ? -in->ls : in->ls);
  if (!swapped && gather_short_ghosts(v, legs, c, face, slice)) return;
  for (int i = 0; i < in->pairs; i++) v[i] = lq_zero();
  for (int lane = 0; lane < LANES; lane++) {
    const int slot =
      entry.permutation == CPU_LISTED ? legs->stencil->listed[entry.vector + lane] : entry.vector * LANES + order[lane];
    const int from_slice = swapped >> lane & 1 ? other_flavour : slice;
    if (slot >= 0)
      gather_lane(v, lane, in, c.args->hop.in.data, slot, from_slice);
    else if (slot != CPU_NO_SITE)
      gather_lane(v, lane, &c.fixed->hop.ghost, c.args->hop.ghosts[face % 8], -1 - slot, from_slice);
  }
}

/* 1 in the lanes that do not cross the lattice's boundary. */
LQ_SITE lq_cplx phase_of(lq_call c, int face, int slice, unsigned crossing) {
  const lq_format *in = &c.fixed->hop.in;
  const lane_mask lanes = lane_mask_of(crossing);
  const lq_cplx across = lq_leg_phase(c, face, in->flavours == 2 ? slice / in->ls % 2 : 0);
  return lq_complex(lane_select(lanes, across.re, lq_splat(1)), lane_select(lanes, across.im, lq_splat(0)));
}

/* The phase multiplies the projected spinor, because that is all that there is of a ghost. A sign may come before. */
static __attribute__((noinline)) void apply_phase(lq_cplx *v, lq_call c, int face, int slice, unsigned crossing) {
  const lq_format *in = &c.fixed->hop.in;
  const lq_cplx phase = phase_of(c, face, slice, crossing);
  const int minus = lq_leg_minus(face, c.fixed->hop.dagger);
  for (int i = 0; i < in->pairs; i++) {
    if (in->spins == 1)
      v[i] = lq_mul(phase, v[i]);
    else
      v[i] = 2 * i < in->pairs
               ? lq_mul(phase, lq_spin_project(v, in->colours, i / in->colours, i % in->colours, face / 2, minus))
               : lq_zero();
  }
}

static __attribute__((noinline)) void collect(hop_legs *legs, lq_call c, int face, int slice) {
  const cpu_neighbour entry = legs->neighbours[face];
  const lq_format *in = &c.fixed->hop.in;
  const int mu = face % 8 / 2;
  const unsigned swapped = c.fixed->hop.gparity >> mu & 1 ? entry.crossing : 0;
  const int phase = entry.crossing ? c.fixed->hop.phase[mu] : HOP_NO_PHASE;
  const bool listed = entry.permutation == CPU_LISTED;
  const int *order = legs->stencil->permutations[listed ? CPU_IN_ORDER : entry.permutation];
  const lq_real sign = phase == HOP_REAL_PHASE ? phase_of(c, face % 8, slice, entry.crossing).re : lq_splat(1);
  const lq_cplx *from = legs->spinor[face];
  lq_cplx *v = legs->spinor_copies + (long)face * in->pairs;
  legs->spinor[face] = v;
  if (listed || swapped) {
    gather_neighbours(v, legs, c, face, slice, order, swapped);
    for (int i = 0; i < in->pairs && phase == HOP_REAL_PHASE; i++) v[i] = lq_scale(sign, v[i]);
  } else {
    if (in->precision != CPU_BITS) load_narrow(v, in->pairs, in, from, 0);
    if (entry.permutation != CPU_IN_ORDER || phase)
      permute_neighbours(v, in->pairs, in->precision == CPU_BITS ? from : v, order, sign);
  }
  if (phase == HOP_COMPLEX_PHASE) apply_phase(v, c, face % 8, slice, entry.crossing);
}

/* Flavour 1 sees conjugate links, and a backward leg across a G-parity boundary the other flavour's. */
static __attribute__((noinline)) void flavour_links(hop_legs *legs, lq_call c, int flavour) {
  for (long face = 0; face < 8; face++) {
    const unsigned other = face & 1 && c.fixed->hop.gparity >> face / 2 & 1 ? legs->neighbours[face].crossing : 0;
    const lq_real sign = lane_select(lane_mask_of(flavour ? ~other : other), lq_splat(-1), lq_splat(1));
    lq_cplx *u = legs->link_copies[1] + 9 * face;
    for (int i = 0; i < 9; i++) {
      u[i] = link_entry(legs->stored_link[face], i);
      u[i].im *= sign;
    }
    legs->link[face] = (hop_link){ u, u + 6 };
  }
}

LQ_SITE void legs_at_slice(hop_legs *legs, lq_call c, int faces, int slice) {
  const lq_format *in = &c.fixed->hop.in;
  const size_t offset = (size_t)slice * (size_t)in->record;
  LQ_UNROLL
  for (int face = 0; face < faces; face++) legs->spinor[face] = (const lq_cplx *)(legs->first_slice[face] + offset);
  for (unsigned left = legs->collected; left; left &= left - 1) collect(legs, c, __builtin_ctz(left), slice);
  if (in->flavours == 2 && slice % in->ls == 0) flavour_links(legs, c, slice / in->ls % 2);
}

LQ_SITE const char *first_slice_of(lq_call c, cpu_neighbour entry) {
  const lq_format *in = &c.fixed->hop.in;
  return c.args->hop.in.data +
         (entry.permutation == CPU_LISTED ? 0 : (size_t)entry.vector * (size_t)in->slices * (size_t)in->record);
}

/* Whether neighbours are of no use where they lie, whatever their precision. */
LQ_SITE bool needs_collecting(lq_call c, cpu_neighbour entry, int face) {
  const bool phased = (entry.crossing != 0) & (c.fixed->hop.phase[face % 8 / 2] != HOP_NO_PHASE);
  return (entry.permutation != CPU_IN_ORDER) | phased;
}

LQ_SITE void find_links(hop_link *link, lq_cplx *copies, lq_call c, bool far, int vector) {
  const lq_format *format = far ? &c.fixed->hop.long_links : &c.fixed->hop.links;
  const char *links = far ? c.args->hop.long_links.data : c.args->hop.links.data;
  const lq_cplx *stored = (const lq_cplx *)(links + record_offset(format, vector * LANES, 0));
  const long colours = c.fixed->hop.in.colours;
  if (format->precision == CPU_BITS && format->pairs == 6) {
#pragma GCC unroll 1
    for (long face = 0; face < 8; face++) {
      lq_cplx u[9];
      LQ_UNROLL
      for (int i = 0; i < 6; i++) u[i] = lq_complex(stored[6 * face + i].re, stored[6 * face + i].im);
      lq_su3_complete(u);
      LQ_UNROLL
      for (int i = 0; i < 3; i++) copies[3 * face + i] = lq_complex(u[6 + i].re, u[6 + i].im);
      link[face] = (hop_link){ stored + 6 * face, copies + 3 * face };
    }
    return;
  }
  for (long face = 0; face < 8; face++) {
    const lq_cplx *u = stored + face * format->pairs;
    if (format->precision != CPU_BITS || format->pairs < 9) {
      u = copies + face * colours * colours;
      lq_hop_link(copies + face * colours * colours, (int)colours, format, links, vector * LANES, (int)face);
    }
    link[face] = (hop_link){ u, u + 6 };
  }
}

static __attribute__((noinline)) void legs_at_vector(hop_legs *legs, lq_call c, int vector) {
  const int faces = legs->stencil->faces;
  const cpu_neighbour *neighbours = legs->stencil->neighbours + (long)vector * faces;
  unsigned collected = c.fixed->hop.in.precision == CPU_BITS ? 0 : (1U << faces) - 1;
  for (int first = 0; first < faces; first += 8) {
    LQ_UNROLL
    for (int face = 0; face < 8; face++) {
      const cpu_neighbour entry = neighbours[first + face];
      collected |= (unsigned)needs_collecting(c, entry, face) << (first + face);
      legs->first_slice[first + face] = first_slice_of(c, entry);
    }
    find_links(legs->link + first, legs->link_copies[0] + 9L * first, c, first > 0, vector);
  }
  if (c.fixed->hop.in.flavours == 2) memcpy(legs->stored_link, legs->link, sizeof legs->stored_link);
  legs->neighbours = neighbours;
  legs->collected = collected;
}

#endif
