/* Between a buffer and doubles in the canonical order. An item is one slice of one site. */
#ifndef LQ_SOLVER_TRANSFER_H
#define LQ_SOLVER_TRANSFER_H

#include "kernels/site/link.h"
#include "kernels/solver/site.h"

LQ_TUNED_KERNEL(transfer, transfer) {
  LQ_CONSTANT lq_format *format = &c.fixed->transfer.field;
  const int n = c.fixed->transfer.su3 ? 9 : format->pairs;
  const int number = c.args->transfer.first_site + item / format->slices;
  const int slice = item % format->slices;
  const int slot = lq_slot_of(c, number);
  LQ_GLOBAL double *values = c.args->transfer.canonical + 2L * n * item;
  lq_cplx v[LQ_MAX_PAIRS];
  if (c.fixed->transfer.write) {
    LQ_UNROLL
    for (long i = 0; i < n; i++) v[i] = lq_constant(values[2 * i], values[2 * i + 1]);
    if (c.fixed->transfer.su3)
      lq_link_write(v, format, c.args->transfer.field.data, slot, slice);
    else
      LQ_STORE(v, n, c, transfer.field, slot, slice);
    return;
  }
  if (c.fixed->transfer.su3)
    lq_link_read(v, format, c.args->transfer.field.data, slot, slice);
  else
    LQ_LOAD(v, n, c, transfer.field, slot, slice);
  LQ_UNROLL
  for (long i = 0; i < n; i++) {
    values[2 * i] = v[i].re;
    values[2 * i + 1] = v[i].im;
  }
}

/* A bin is one slice, and an item a slot. */
LQ_TUNED_KERNEL(copy_slices, copy) {
  lq_cplx v[LQ_MAX_PAIRS];
  LQ_LOAD(v, c.fixed->copy.to.pairs, c, copy.from, item, c.args->copy.first_from + bin);
  LQ_STORE(v, c.fixed->copy.to.pairs, c, copy.to, item, c.args->copy.first_to + bin);
}

#endif
