/* Between a field and an application's array. The layout is in values, so that one compiled kernel serves all orders.
 * lq_layout_map in core/layout/layout.h has their meaning. */
#ifndef LQ_KERNELS_LAYOUT_H
#define LQ_KERNELS_LAYOUT_H

#define LQ_UNFUSED /* an array gets the same bits on every processor */
#include "kernels/library.h"

/* The indices of a real. A block is a link's direction, a vector of the batch or a chirality. A row is also a spin, and
 * a column a colour. */
enum {
  LQ_INDEX_PARITY,
  LQ_INDEX_SITE,
  LQ_INDEX_BLOCK,
  LQ_INDEX_FLAVOUR,
  LQ_INDEX_S,
  LQ_INDEX_ROW,
  LQ_INDEX_COLUMN,
  LQ_INDEX_IMAGINARY,
  LQ_INDICES
};

enum { LAYOUT_OF_SPINORS, LAYOUT_OF_LINKS, LAYOUT_OF_CLOVER, LAYOUT_OF_MOMENTA };
enum { LAYOUT_MOMENTUM_PAIRS = 5 };

/* The bits of `site_order`. */
enum { LAYOUT_LEXICOGRAPHIC = 1, LAYOUT_PARITY_WITH_S = 2 };

LQ_KERNEL_ARGUMENTS(layout_move, UPDATES(array, field), ADDRESS(array), ADDRESS(diagonal), CONSTANT(kind),
                    CONSTANT(to_field), CONSTANT(bits), VALUE(int, first_slice), VALUE(int, site_order),
                    VALUES(long, stride, LQ_INDICES), VALUES(double, factor, 4), VALUES(int, sign_mask, 4),
                    VALUE(int, time_sign), VALUES(double, spin, 16), VALUE(int, milc_sign), VALUES(int, position, 21),
                    VALUES(int, negate, 2))

LQ_SITE lq_offset layout_site_offset(lq_site site, const long *stride, int order, int s) {
  const int parity = (lq_parity(site) + (order & LAYOUT_PARITY_WITH_S ? s : 0)) % 2;
  return parity * stride[LQ_INDEX_PARITY] +
         lq_to_offset(lq_range_number(site) >> !(order & LAYOUT_LEXICOGRAPHIC)) * stride[LQ_INDEX_SITE];
}

/* Read *value from the array or write it there, whichever way the launch goes. */
LQ_SELDOM void layout_real(lq_real *value, const layout_move_arguments *a, LQ_GLOBAL char *array, lq_offset at,
                           int negate) {
  if (a->to_field) {
    const lq_real found = a->bits == 64 ? lq_gather((LQ_GLOBAL const double *)array, at)
                                        : lq_gather_float((LQ_GLOBAL const float *)array, at);
    *value = negate ? -found : found;
  } else if (a->bits == 64) {
    lq_scatter((LQ_GLOBAL double *)array, at, negate ? -*value : *value);
  } else {
    lq_scatter_float((LQ_GLOBAL float *)array, at, negate ? -*value : *value);
  }
}

LQ_SITE void layout_matrix(lq_cplx *v, int rows, int columns, const layout_move_arguments *a, lq_offset at) {
  LQ_UNROLL_FIXED
  for (int i = 0; i < rows * columns; i++) {
    const lq_offset entry = at + i / columns * a->stride[LQ_INDEX_ROW] + i % columns * a->stride[LQ_INDEX_COLUMN];
    layout_real(&v[i].re, a, a->array, entry, 0);
    layout_real(&v[i].im, a, a->array, entry + a->stride[LQ_INDEX_IMAGINARY], 0);
  }
}

LQ_SITE void layout_clover_block(lq_cplx *v, const layout_move_arguments *a, lq_offset at) {
  LQ_UNROLL_FIXED
  for (int i = 0; i < 6; i++)
    layout_real(i % 2 ? &v[i / 2].im : &v[i / 2].re, a, a->diagonal, at + a->position[i] * a->stride[LQ_INDEX_ROW], 0);
  LQ_UNROLL_FIXED
  for (int k = 0; k < 15; k++) {
    const lq_offset entry = at + a->position[6 + k] * a->stride[LQ_INDEX_COLUMN];
    layout_real(&v[3 + k].re, a, a->array, entry, a->negate[0] >> k & 1);
    layout_real(&v[3 + k].im, a, a->array, entry + a->stride[LQ_INDEX_IMAGINARY], a->negate[1] >> k & 1);
  }
}

/* The entries above the diagonal, and the imaginary parts of those on it. */
LQ_SITE void layout_momentum(lq_cplx *v, const layout_move_arguments *a, lq_offset at) {
  const lq_real zero = lq_splat(0);
  lq_cplx kept[LAYOUT_MOMENTUM_PAIRS];
  lq_vector_zero(kept, LAYOUT_MOMENTUM_PAIRS);
  if (!a->to_field) {
    kept[0] = v[1];
    kept[1] = v[2];
    kept[2] = v[5];
    kept[3] = lq_complex(v[0].im, v[4].im);
    kept[4] = lq_complex(v[8].im, zero);
  }
  layout_matrix(kept, 1, LAYOUT_MOMENTUM_PAIRS, a, at);
  v[0] = lq_complex(zero, kept[3].re);
  v[1] = kept[0];
  v[2] = kept[1];
  v[3] = lq_neg(lq_conj(kept[0]));
  v[4] = lq_complex(zero, kept[3].im);
  v[5] = kept[2];
  v[6] = lq_neg(lq_conj(kept[1]));
  v[7] = lq_neg(lq_conj(kept[2]));
  v[8] = lq_complex(zero, kept[4].re);
}

LQ_SITE void layout_access(lq_cplx *v, const layout_move_arguments *a, lq_offset at) {
  if (a->kind == LAYOUT_OF_CLOVER)
    layout_clover_block(v, a, at);
  else if (a->kind == LAYOUT_OF_MOMENTA)
    layout_momentum(v, a, at);
  else
    layout_matrix(v, a->kind == LAYOUT_OF_LINKS ? 3 : a->field.format->spins, a->field.format->colours, a, at);
}

/* The factor of a site's link in direction mu, or with mu = 0 of its spinor or clover block. */
LQ_SITE lq_real layout_factor(const layout_move_arguments *a, lq_site site, int mu) {
  const lq_int t = lq_coordinate(site, 3);
  lq_int flips = a->milc_sign * t * (lq_coordinate(site, 0) + lq_coordinate(site, 1) + lq_coordinate(site, 2));
  LQ_UNROLL
  for (int nu = 0; nu < 4; nu++) flips += lq_coordinate(site, nu) & (a->sign_mask[mu] >> nu & 1);
  if (a->time_sign && mu == 3) flips += lq_int_equal(t, lq_lattice_extent(site, 3) - 1);
  return (lq_number)a->factor[mu] * lq_minus_one_to(flips);
}

LQ_SITE void layout_rotate(lq_cplx *v, int colours, const double *spin) {
  LQ_UNROLL_FIXED
  for (int colour = 0; colour < colours; colour++) {
    const lq_cplx old[4] = { v[colour], v[colours + colour], v[2 * colours + colour], v[3 * colours + colour] };
    LQ_UNROLL
    for (int row = 0; row < 4; row++) {
      lq_cplx sum = lq_zero();
      LQ_UNROLL
      for (int s = 0; s < 4; s++) sum = lq_scale_add(lq_splat((lq_number)spin[4 * row + s]), old[s], sum);
      v[row * colours + colour] = sum;
    }
  }
}

/* The index counts the field's slices from `first_slice` on. */
LQ_KERNEL(layout_move) {
  LQ_CONSTANT lq_format *format = a->field.format;
  const int links = a->kind == LAYOUT_OF_LINKS || a->kind == LAYOUT_OF_MOMENTA;
  const int n = links ? 9 : format->pairs;
  const int slice = a->first_slice + index;
  const int s = index % format->ls;
  const lq_offset at = layout_site_offset(site, a->stride, a->site_order, s) + s * a->stride[LQ_INDEX_S] +
                       index / format->ls % format->flavours * a->stride[LQ_INDEX_FLAVOUR] +
                       index / format->ls / format->flavours * a->stride[LQ_INDEX_BLOCK];
  lq_cplx v[4 * LQ_MAX_COLOURS];
  if (a->to_field)
    layout_access(v, a, at);
  else if (links)
    lq_link_read(v, format, a->field.even, lq_slot_in(a->field, site), slice);
  else
    lq_load(v, n, a->field, site, slice);

  const lq_real factor = layout_factor(a, site, links ? slice : 0);
  LQ_UNROLL_FIXED
  for (int i = 0; i < n; i++) v[i] = lq_scale(factor, v[i]);
  if (format->spins == 4) layout_rotate(v, format->colours, a->spin);

  if (!a->to_field)
    layout_access(v, a, at);
  else if (links)
    lq_link_write(v, format, a->field.even, lq_slot_in(a->field, site), slice);
  else
    lq_store(v, n, a->field, site, slice);
}

/* The same for a clover array whose sites are 72 consecutive reals in the canonical order. A GPU's thread with a whole
 * block would touch half a sector at a time, 576 bytes from its neighbour's. So `pieces` shows the field as slices of
 * one access each, and the indices take turns at them: a warp then covers whole sectors on both sides. */
enum { LAYOUT_TURNS = 9 };

LQ_KERNEL_ARGUMENTS(layout_packed, UPDATES(array, pieces), ADDRESS(array), CONSTANT(to_field), CONSTANT(bits),
                    VALUE(int, site_order), VALUES(long, stride, LQ_INDICES))
LQ_KERNEL(layout_packed) {
  LQ_GLOBAL double *doubles = (LQ_GLOBAL double *)a->array;
  LQ_GLOBAL float *floats = (LQ_GLOBAL float *)a->array;
  const int n = a->pieces.format->pairs; /* 1 or 2 */
  const int sharers = a->pieces.format->slices / LAYOUT_TURNS;
  const lq_offset first = layout_site_offset(site, a->stride, a->site_order, 0) + 2 * n * index;
  lq_cplx v[LAYOUT_TURNS][2];
  LQ_UNROLL_FIXED
  for (int turn = 0; turn < LAYOUT_TURNS; turn++) {
    if (!a->to_field) lq_load(v[turn], n, a->pieces, site, index + sharers * turn);
    LQ_UNROLL_FIXED
    for (int i = 0; i < n && a->to_field; i++) {
      const lq_offset at = first + 2L * (n * sharers * turn + i);
      v[turn][i] = a->bits == 64 ? lq_gather_aligned(doubles, at)
                                 : lq_complex(lq_gather_float(floats, at), lq_gather_float(floats + 1, at));
    }
  }
  LQ_UNROLL_FIXED
  for (int turn = 0; turn < LAYOUT_TURNS; turn++) {
    if (a->to_field) lq_store(v[turn], n, a->pieces, site, index + sharers * turn);
    LQ_UNROLL_FIXED
    for (int i = 0; i < n && !a->to_field; i++) {
      const lq_offset at = first + 2L * (n * sharers * turn + i);
      if (a->bits == 64) lq_scatter_aligned(doubles, at, v[turn][i]);
      if (a->bits == 32) lq_scatter_float(floats, at, v[turn][i].re);
      if (a->bits == 32) lq_scatter_float(floats + 1, at, v[turn][i].im);
    }
  }
}

#endif
