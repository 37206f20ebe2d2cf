/* The border of an array that covers all sites: layers of the neighbouring blocks' sites, corners included. */
#ifndef LQ_CORE_FIELD_BORDER_H
#define LQ_CORE_FIELD_BORDER_H

#include "core/field/array.h"

#include <lattiq/kernel_run.h>

/* What one exchange carries. */
typedef struct lq_border_part {
  int first_slice, slices;
  lq_sites sites;
  int precision, link_reals; /* on the way; 0 for the array's own, with which the numbers keep their bits */
} lq_border_part;

/* Collective, but a backend's failure is left to lq_defer(). After its first call this allocates nothing. */
lq_status lq_array_fetch_border(lq_lattice *lattice, lq_array *array, const lq_border_part *part);

lq_box lq_extended_block(const lq_geometry *geometry, const int radius[4]);

/* Refuse a border with which a block has more sites than kernels can number. */
lq_status lq_border_check(const lq_geometry *geometry, const int radius[4]);

static inline double lq_box_volume(const lq_box *box) {
  return (double)box->extent[0] * box->extent[1] * box->extent[2] * box->extent[3];
}

#endif
