/* Moving a coarse field, which is field[0], to and from the host and to the neighbours. A bin is a vector. */
#ifndef LQ_SITE_COARSE_MOVE_H
#define LQ_SITE_COARSE_MOVE_H

#include "site/kernel/coarse.h"

/* As kernel/transfer.h, with word[1] for writing. An item is one colour of one site. */
LQ_TUNED_KERNEL(coarse_transfer) {
  const lq_format *format = &c.fixed->field[0];
  const long n = format->colours;
  const int site = item / format->colours;
  const int colour = item % format->colours;
  const int slot = (c.args->word[0] + site) * format->site_slots + colour;
  double *values = (double *)c.args->pointer[0] + 2 * (((long)site * format->batch + bin) * 2 * n + colour);
  lq_cplx v[2];
  if (c.args->word[1]) {
    v[0] = lq_constant(values[0], values[1]);
    v[1] = lq_constant(values[2 * n], values[2 * n + 1]);
    lq_store(v, 2, c, 0, slot, bin);
    return;
  }
  lq_load(v, 2, c, 0, slot, bin);
  LQ_UNROLL
  for (long s = 0; s < 2; s++) {
    values[2 * n * s] = v[s].re;
    values[2 * n * s + 1] = v[s].im;
  }
}

LQ_SITE void coarse_pack_slot(lq_call c, int face, int slot, int vector) {
  const lq_format *format = &c.fixed->field[0];
  const int mu = face / 2;
  const int halved = !c.fixed->option[COARSE_WHOLE];
  for (int second = 0; second <= halved; second++) {
    int rest = (slot / format->site_slots << halved) + second;
    lq_site site;
    LQ_UNROLL
    for (int nu = 0; nu < 4; nu++) {
      site.x[nu] = nu != mu ? rest % c.fixed->local[nu] : face & 1 ? 0 : c.fixed->local[mu] - 1;
      if (nu != mu) rest /= c.fixed->local[nu];
    }
    if (rest != 0 || (halved && lq_site_parity(site) != c.args->parity[0])) continue;
    lq_cplx v[2];
    lq_load(v, 2, c, 0, lq_coarse_number(c, site) * format->site_slots + slot % format->site_slots, vector);
    lq_record_store(v, 2, format, (char *)c.args->pointer[face], slot, vector);
  }
}

/* The items are the slots of one face after another. */
LQ_TUNED_KERNEL(coarse_pack) {
  int slot = item;
  LQ_UNROLL
  for (int face = 0; face < 8; face++) {
    const int slots = lq_coarse_face_sites(c, face / 2) * c.fixed->field[0].site_slots;
    if (slot >= 0 && slot < slots) coarse_pack_slot(c, face, slot, bin);
    slot -= slots;
  }
}

#endif
