/* Packing the faces of a hop's input, with the arguments of kernel/hop.h. Wilson spinors travel projected. */
#ifndef LQ_SITE_SPINOR_PACK_H
#define LQ_SITE_SPINOR_PACK_H

#include "site/kernel/hop.h"
#include "site/kernel/site.h"

LQ_SITE int lq_face_slots(lq_call c, int mu) { return c.fixed->split[mu] * lq_hop_depth(c) * lq_layer_slots(c, mu); }

/* The site of the input's parity at a face's slot. A layer with an odd number of sites may have none at its last. */
LQ_SITE int face_site(lq_site *site, lq_call c, int face, int slot) {
  const int mu = face / 2;
  const int layer = slot / lq_layer_slots(c, mu);
  for (int second = 0; second < 2; second++) {
    int rest = 2 * (slot - layer * lq_layer_slots(c, mu)) + second;
    LQ_UNROLL
    for (int nu = 0; nu < 4; nu++) {
      site->x[nu] = nu != mu   ? rest % c.fixed->local[nu]
                    : face & 1 ? layer
                               : c.fixed->local[mu] - lq_hop_depth(c) + layer;
      if (nu != mu) rest /= c.fixed->local[nu];
    }
    if (lq_site_parity(*site) == c.args->parity[HOP_IN]) return rest == 0;
  }
  return 0;
}

LQ_SITE void pack_site(lq_call c, int spins, int colours, int face, int slot, int slice) {
  lq_site site;
  if (!face_site(&site, c, face, slot)) return;
  lq_cplx v[4 * LQ_MAX_COLOURS];
  lq_cplx half[2 * LQ_MAX_COLOURS];
  lq_load(v, spins * colours, c, HOP_IN, lq_slot_of(c, lq_site_number(c, site) / 2), slice);
  lq_spin_halve(half, v, spins, colours, face / 2, lq_leg_minus(face ^ 1, c.fixed->option[HOP_DAGGER]));
  lq_record_store(half, (spins + 1) / 2 * colours, &c.fixed->field[HOP_GHOST], (char *)c.args->pointer[face], slot,
                  slice);
}

/* A bin is a slice, and the items are the slots of one face after another. */
LQ_TUNED_KERNEL(spinor_pack) {
  const lq_format *in = &c.fixed->field[HOP_IN];
  int slot = item;
  LQ_UNROLL_FIXED
  for (int face = 0; face < 8; face++) {
    const int slots = lq_face_slots(c, face / 2);
    if (slot >= 0 && slot < slots) pack_site(c, in->spins, in->colours, face, slot, bin);
    slot -= slots;
  }
}

#endif
