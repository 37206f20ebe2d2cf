/* Packing the faces of a hop's input. Wilson spinors travel projected. */
#ifndef LQ_SOLVER_SPINOR_PACK_H
#define LQ_SOLVER_SPINOR_PACK_H

#include "kernels/solver/hop.h"

/* The site of the input's parity at a face's slot. A layer with an odd number of sites may have none at its last. */
LQ_SITE int face_site(lq_site *site, lq_call c, int face, int slot) {
  const int mu = face / 2;
  const int layer = slot / lq_layer_sites(c, mu);
  for (int second = 0; second < 2; second++) {
    int rest = 2 * (slot - layer * lq_layer_sites(c, mu)) + second;
    LQ_UNROLL
    for (int nu = 0; nu < 4; nu++) {
      site->x[nu] = nu != mu   ? rest % c.fixed->extent[nu]
                    : face & 1 ? layer
                               : c.fixed->extent[mu] - c.fixed->depth + layer;
      if (nu != mu) rest /= c.fixed->extent[nu];
    }
    if (lq_site_parity(*site) == c.args->pack.in.parity) return rest == 0;
  }
  return 0;
}

LQ_SITE void pack_site(lq_call c, int spins, int colours, int face, int slot, int slice) {
  lq_site site;
  if (!face_site(&site, c, face, slot)) return;
  lq_cplx v[4 * LQ_MAX_COLOURS];
  lq_cplx upper[2 * LQ_MAX_COLOURS];
  LQ_LOAD(v, spins * colours, c, pack.in, lq_slot_of(c, lq_site_number(c, site) / 2), slice);
  lq_spin_halve(upper, v, spins, colours, face / 2, lq_leg_minus(face ^ 1, c.fixed->pack.dagger));
  lq_record_store(upper, (spins + 1) / 2 * colours, &c.fixed->pack.ghost, c.args->pack.faces[face], slot, slice);
}

/* A bin is a slice, and the items are the slots of one face after another. */
LQ_TUNED_KERNEL(spinor_pack, pack) {
  LQ_CONSTANT lq_format *in = &c.fixed->pack.in;
  int slot = item;
  LQ_UNROLL_FIXED
  for (int face = 0; face < 8; face++) {
    const int slots = lq_face_slots(c, face / 2);
    if (slot >= 0 && slot < slots) pack_site(c, in->spins, in->colours, face, slot, bin);
    slot -= slots;
  }
}

#endif
