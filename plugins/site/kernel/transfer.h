/* Between a buffer and doubles in the canonical order. An item is one slice of one site. */
#ifndef LQ_SITE_TRANSFER_H
#define LQ_SITE_TRANSFER_H

#include "kernels/site/link.h"
#include "site/kernel/site.h"

enum { TRANSFER_WRITE, TRANSFER_SU3 }; /* options */

/* field[0] is the buffer, pointer[0] the doubles, and word[0] the first site. */
LQ_TUNED_KERNEL(transfer) {
  const lq_format *format = &c.fixed->field[0];
  const int *option = c.fixed->option;
  const int n = option[TRANSFER_SU3] ? 9 : format->pairs;
  const int number = c.args->word[0] + item / format->slices;
  const int slice = item % format->slices;
  const int slot = lq_slot_of(c, number);
  double *values = (double *)c.args->pointer[0] + 2L * n * item;
  lq_cplx v[LQ_MAX_PAIRS];
  if (option[TRANSFER_WRITE]) {
    LQ_UNROLL
    for (long i = 0; i < n; i++) v[i] = lq_constant(values[2 * i], values[2 * i + 1]);
    if (option[TRANSFER_SU3])
      lq_link_write(v, format, c.args->field[0], slot, slice);
    else
      lq_store(v, n, c, 0, slot, slice);
    return;
  }
  if (option[TRANSFER_SU3])
    lq_link_read(v, format, c.args->field[0], slot, slice);
  else
    lq_load(v, n, c, 0, slot, slice);
  LQ_UNROLL
  for (long i = 0; i < n; i++) {
    values[2 * i] = v[i].re;
    values[2 * i + 1] = v[i].im;
  }
}

/* Slices of field[1], from word[1] on, to those of field[0], from word[0] on. A bin is one slice. */
LQ_TUNED_KERNEL(copy_slices) {
  lq_cplx v[LQ_MAX_PAIRS];
  lq_load(v, c.fixed->field[0].pairs, c, 1, item, c.args->word[1] + bin);
  lq_store(v, c.fixed->field[0].pairs, c, 0, item, c.args->word[0] + bin);
}

#endif
