/* Reading and writing 3x3 links of 18, 12 or 8 reals. */
#ifndef LQ_SITE_LINK_H
#define LQ_SITE_LINK_H

#include "compress.h"
#include "record.h"

LQ_SELDOM void lq_link_read(lq_cplx u[9], LQ_CONSTANT lq_format *format, LQ_GLOBAL const char *base, lq_slot slot,
                            int slice) {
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

LQ_SELDOM void lq_link_write(const lq_cplx u[9], LQ_CONSTANT lq_format *format, LQ_GLOBAL char *base, lq_slot slot,
                             int slice) {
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

#endif
