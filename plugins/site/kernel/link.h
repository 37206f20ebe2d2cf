/* Reading and writing 3x3 links of 18, 12 or 8 reals. */
#ifndef LQ_SITE_LINK_H
#define LQ_SITE_LINK_H

#include "site/kernel/kernel.h"
#include "site/math/compress.h"

LQ_SITE void lq_link_read(lq_cplx u[9], const lq_format *format, const char *base, int slot, int slice) {
  if (format->pairs == 9) {
    lq_record_load(u, 9, format, base, slot, slice);
  } else if (format->pairs == 6) {
    lq_record_load(u, 6, format, base, slot, slice);
    lq_su3_complete(u);
  } else {
    lq_cplx stored[4];
    lq_record_load(stored, 4, format, base, slot, slice);
    lq_su3_from_8(u, stored);
  }
}

LQ_SITE void lq_link_write(const lq_cplx u[9], const lq_format *format, char *base, int slot, int slice) {
  if (format->pairs == 9) {
    lq_record_store(u, 9, format, base, slot, slice);
  } else if (format->pairs == 6) {
    lq_record_store(u, 6, format, base, slot, slice);
  } else {
    lq_cplx stored[4];
    lq_su3_to_8(stored, u);
    lq_record_store(stored, 4, format, base, slot, slice);
  }
}

LQ_SITE void lq_link_copy(const lq_format *to, char *to_base, int to_slot, int to_slice, const lq_format *from,
                          const char *from_base, int from_slot, int from_slice) {
  lq_cplx u[9];
  if (from->pairs == to->pairs) { /* as stored: compressing again would round again */
    lq_record_load(u, to->pairs, from, from_base, from_slot, from_slice);
    lq_record_store(u, to->pairs, to, to_base, to_slot, to_slice);
  } else {
    lq_link_read(u, from, from_base, from_slot, from_slice);
    lq_link_write(u, to, to_base, to_slot, to_slice);
  }
}

#endif
