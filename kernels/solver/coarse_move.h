/* Moving a coarse field to and from the host and to the neighbours. A bin is a vector. */
#ifndef LQ_SOLVER_COARSE_MOVE_H
#define LQ_SOLVER_COARSE_MOVE_H

#include "kernels/solver/coarse.h"

/* As transfer.h. An item is one colour of one site. */
LQ_TUNED_KERNEL(coarse_transfer, transfer) {
  LQ_CONSTANT lq_format *format = &c.fixed->transfer.field;
  const long n = format->colours;
  const int site = item / format->colours;
  const int colour = item % format->colours;
  const int slot = (c.args->transfer.first_site + site) * format->site_slots + colour;
  LQ_GLOBAL double *values = c.args->transfer.canonical + 2 * (((long)site * format->batch + bin) * 2 * n + colour);
  lq_cplx v[2];
  if (c.fixed->transfer.write) {
    v[0] = lq_constant(values[0], values[1]);
    v[1] = lq_constant(values[2 * n], values[2 * n + 1]);
    LQ_STORE(v, 2, c, transfer.field, slot, bin);
    return;
  }
  LQ_LOAD(v, 2, c, transfer.field, slot, bin);
  LQ_UNROLL
  for (long s = 0; s < 2; s++) {
    values[2 * n * s] = v[s].re;
    values[2 * n * s + 1] = v[s].im;
  }
}

LQ_SITE void coarse_pack_slot(lq_call c, int face, int slot, int vector) {
  LQ_CONSTANT lq_format *format = &c.fixed->pack.ghost;
  const int mu = face / 2;
  const int halved = !c.fixed->whole;
  for (int second = 0; second <= halved; second++) {
    int rest = (slot / format->site_slots << halved) + second;
    lq_site site;
    LQ_UNROLL
    for (int nu = 0; nu < 4; nu++) {
      site.x[nu] = nu != mu ? rest % c.fixed->extent[nu] : face & 1 ? 0 : c.fixed->extent[mu] - 1;
      if (nu != mu) rest /= c.fixed->extent[nu];
    }
    if (rest != 0 || (halved && lq_site_parity(site) != c.args->pack.in.parity)) continue;
    lq_cplx v[2];
    LQ_LOAD(v, 2, c, pack.in, lq_coarse_number(c, site) * c.fixed->pack.in.site_slots + slot % format->site_slots,
            vector);
    lq_record_store(v, 2, format, c.args->pack.faces[face], slot, vector);
  }
}

/* The items are the slots of one face after another. */
LQ_TUNED_KERNEL(coarse_pack, pack) {
  int slot = item;
  LQ_UNROLL
  for (int face = 0; face < 8; face++) {
    const int slots = lq_face_slots(c, face / 2);
    if (slot >= 0 && slot < slots) coarse_pack_slot(c, face, slot, bin);
    slot -= slots;
  }
}

#endif
