/* A field's border. The index counts slices. */
#ifndef LQ_KERNELS_BORDER_H
#define LQ_KERNELS_BORDER_H

#define LQ_UNFUSED /* a link travels alike from every processor */
#include "kernels/library.h"

enum { BORDER_MOST_PAIRS = 4 * LQ_MAX_COLOURS };

/* Between a box of the field and a face of a channel, which has `face_slots` for each slice of each parity in turn. Its
 * `pairs` differ from the field's only for links. */
LQ_KERNEL_ARGUMENTS(move_face, UPDATES(array, field), UPDATES(array, face), VALUE(int, to_face), VALUE(int, face_slots),
                    VALUE(int, first_slice), VALUE(int, parity_slices))
LQ_KERNEL(move_face) {
  const int n = a->field.format->pairs;
  const int slice = a->first_slice + index;
  const lq_slot slot = (lq_parity(site) * a->parity_slices + index) * a->face_slots + (lq_range_number(site) >> 1);
  lq_cplx v[BORDER_MOST_PAIRS];
  if (a->face.format->pairs == n && a->to_face) {
    lq_load(v, n, a->field, site, slice);
    lq_record_store(v, n, a->face.format, a->face.even, slot, 0);
  } else if (a->face.format->pairs == n) {
    lq_record_load(v, n, a->face.format, a->face.even, slot, 0);
    lq_store(v, n, a->field, site, slice);
  } else if (a->to_face) {
    const lq_matrix u = lq_link(a->field, site, slice);
    lq_link_write(u.e, a->face.format, a->face.even, slot, 0);
  } else {
    lq_matrix u;
    lq_link_read(u.e, a->face.format, a->face.even, slot, 0);
    lq_link_set(a->field, site, slice, u);
  }
}

/* One parity of a fermion field, into an array that has room for a border. */
LQ_KERNEL_ARGUMENTS(spread_fermions, WRITES(array, out), READS(array, in))
LQ_KERNEL(spread_fermions) {
  lq_cplx v[BORDER_MOST_PAIRS];
  lq_load(v, a->in.format->pairs, a->in, site, index);
  lq_store(v, a->in.format->pairs, a->out, site, index);
}

#endif
