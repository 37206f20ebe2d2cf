/* Packing a hop's faces, a vector at a time. A site goes through a face exactly if its own farthest neighbour through
 * that face is a ghost, and to the slot that this ghost has here, so the tables of the input's parity list them all. */
#ifndef LQ_CPU_LANES_PACK_H
#define LQ_CPU_LANES_PACK_H

#include "cpu/lanes/hop.h"

/* The lanes of a narrow record, as store_narrow() leaves it, or of a plain one go to their own records in a face. */
LQ_SITE void scatter_lanes(char *face, const lq_format *ghost, const int *listed, const char *record, long lanes,
                           long width, long reals) {
  for (long lane = 0; lane < LANES; lane++) {
    if (listed[lane] >= 0 || listed[lane] == CPU_NO_SITE) continue;
    char *to = face + (-1L - listed[lane]) * ghost->slices * ghost->record;
#pragma GCC unroll 12
    for (long i = 0; i < reals; i++) memcpy(to + i * width, record + (i * lanes + lane) * width, (size_t)width);
    if (width == 2) memcpy(to + reals * width, record + reals * lanes * width + 4 * lane, 4);
  }
}

LQ_SITE void pack_slice(lq_call c, const int *listed, int slot, int slice, int face, int spins, int colours) {
  const lq_format *ghost = &c.fixed->pack.ghost;
  const int pairs = (spins + 1) / 2 * colours;
  char *to = c.args->pack.faces[face] + (long)slice * ghost->record;
  lq_cplx v[4 * LQ_MAX_COLOURS];
  lq_cplx half[2 * LQ_MAX_COLOURS];
  LQ_LOAD(v, spins * colours, c, pack.in, slot, slice);
  lq_spin_halve(half, v, spins, colours, face / 2, lq_leg_minus(face ^ 1, c.fixed->pack.dagger));
  if (ghost->precision == CPU_BITS) {
    scatter_lanes(to, ghost, listed, (const char *)half, LANES, sizeof(lq_number), 2L * pairs);
  } else {
    store_narrow(half, pairs, ghost, v, 0);
    scatter_lanes(to, ghost, listed, (const char *)v, NARROW_LANES, sizeof(lq_number) / 2, 2L * pairs);
  }
}

static void run_pack(const lq_launch *launch, const void *data, int first, int end, G_GNUC_UNUSED double *sums) {
  const cpu_walk *walk = data;
  const cpu_stencil *stencil = walk->stencil;
  const lq_call c = lq_call_of(launch);
  const lq_format *in = &c.fixed->pack.in;
  for (int i = first; i < end; i++) {
    const int vector = walk->order[i];
    prefetch(c.args->pack.in.data +
               record_offset(in, walk->order[MIN(i + PREFETCH_VECTORS, walk->count - 1)] * LANES, 0),
             12 * sizeof(lq_cplx));
    for (int face = 0; face < 8; face++) {
      const cpu_neighbour entry = stencil->neighbours[(vector + 1L) * stencil->faces - 8 + face];
      if (entry.permutation != CPU_LISTED || !c.fixed->split[face / 2]) continue;
      const int *listed = stencil->listed + entry.vector;
      for (int slice = 0; slice < in->slices; slice++) {
        if (in->pairs == 12)
          pack_slice(c, listed, vector * LANES, slice, face, 4, 3);
        else if (in->pairs == 3)
          pack_slice(c, listed, vector * LANES, slice, face, 1, 3);
        else
          pack_slice(c, listed, vector * LANES, slice, face, in->spins, in->colours);
      }
    }
  }
}

#endif
