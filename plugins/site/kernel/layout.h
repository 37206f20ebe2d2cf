/* Between a buffer, field[0], and an application's array, pointer[0]. The layout is in words and values, so that one
 * compiled kernel serves all orders. lattiq/plugin/layout.h has their meaning. */
#ifndef LQ_SITE_LAYOUT_H
#define LQ_SITE_LAYOUT_H

#include "site/kernel/gauge.h"

enum { LAYOUT_TO_BUFFER, LAYOUT_BITS, LAYOUT_LINKS, LAYOUT_CLOVER }; /* options */

/* values: the strides, which a double holds exactly, then the factors and the spin matrix */
enum {
  STRIDE_PARITY,
  STRIDE_SITE,
  STRIDE_BLOCK,
  STRIDE_FLAVOUR,
  STRIDE_S,
  STRIDE_ROW,
  STRIDE_COLUMN,
  STRIDE_IMAGINARY,
  LAYOUT_FACTOR,
  LAYOUT_SPIN = LAYOUT_FACTOR + 4
};

/* words */
enum {
  LAYOUT_FIRST_SLICE,
  LAYOUT_LEXICOGRAPHIC,
  LAYOUT_SIGN_MASKS, /* four bits for each direction */
  LAYOUT_TIME_SIGN,
  LAYOUT_MILC_SIGN,
  LAYOUT_NEGATE,
  LAYOUT_POSITION = LAYOUT_NEGATE + 2
};

LQ_SITE long long layout_stride(lq_call c, int index) { return (long long)c.args->value[index]; }

LQ_SITE long long layout_site_offset(lq_call c, lq_site site) {
  const int *origin = c.args->origin;
  const int parity = (lq_site_parity(site) + origin[0] + origin[1] + origin[2] + origin[3]) & 1;
  const int number = lq_site_number(c, site);
  return parity * layout_stride(c, STRIDE_PARITY) +
         (c.args->word[LAYOUT_LEXICOGRAPHIC] ? number : number / 2) * layout_stride(c, STRIDE_SITE);
}

/* Read *value from the array or write it there, whichever way the launch goes. */
LQ_SITE void layout_real(lq_real *value, lq_call c, void *array, long long at, int negate) {
  const int wide = c.fixed->option[LAYOUT_BITS] == 64;
  if (c.fixed->option[LAYOUT_TO_BUFFER]) {
    const lq_real found = wide ? ((const double *)array)[at] : ((const float *)array)[at];
    *value = negate ? -found : found;
  } else if (wide) {
    ((double *)array)[at] = negate ? -*value : *value;
  } else {
    ((float *)array)[at] = (float)(negate ? -*value : *value);
  }
}

LQ_SITE void layout_matrix(lq_cplx *v, int rows, int columns, lq_call c, long long at) {
  LQ_UNROLL
  for (int i = 0; i < rows * columns; i++) {
    const long long entry =
      at + i / columns * layout_stride(c, STRIDE_ROW) + i % columns * layout_stride(c, STRIDE_COLUMN);
    layout_real(&v[i].re, c, c.args->pointer[0], entry, 0);
    layout_real(&v[i].im, c, c.args->pointer[0], entry + layout_stride(c, STRIDE_IMAGINARY), 0);
  }
}

/* The diagonal is in pointer[1]. */
LQ_SITE void layout_clover_block(lq_cplx *v, lq_call c, long long at) {
  const int *word = c.args->word;
  LQ_UNROLL
  for (int i = 0; i < 6; i++)
    layout_real(i % 2 ? &v[i / 2].im : &v[i / 2].re, c, c.args->pointer[1],
                at + word[LAYOUT_POSITION + i] * layout_stride(c, STRIDE_ROW), 0);
  LQ_UNROLL
  for (int k = 0; k < 15; k++) {
    const long long entry = at + word[LAYOUT_POSITION + 6 + k] * layout_stride(c, STRIDE_COLUMN);
    layout_real(&v[3 + k].re, c, c.args->pointer[0], entry, word[LAYOUT_NEGATE] >> k & 1);
    layout_real(&v[3 + k].im, c, c.args->pointer[0], entry + layout_stride(c, STRIDE_IMAGINARY),
                word[LAYOUT_NEGATE + 1] >> k & 1);
  }
}

LQ_SITE void layout_access(lq_cplx *v, lq_call c, long long at) {
  if (c.fixed->option[LAYOUT_CLOVER])
    layout_clover_block(v, c, at);
  else
    layout_matrix(v, c.fixed->option[LAYOUT_LINKS] ? 3 : c.fixed->field[0].spins, c.fixed->field[0].colours, c, at);
}

/* The factor of a site's link in direction mu, or with mu = 0 of its spinor or clover block. */
LQ_SITE lq_real layout_factor(lq_call c, lq_site site, int mu) {
  const int *word = c.args->word;
  int x[4];
  int flips = 0;
  double factor = 0;
  LQ_UNROLL
  for (int nu = 0; nu < 4; nu++) {
    x[nu] = c.args->origin[nu] + site.x[nu];
    flips += x[nu] & word[LAYOUT_SIGN_MASKS] >> (4 * mu + nu) & 1;
    if (nu == mu) factor = c.args->value[LAYOUT_FACTOR + nu];
  }
  flips += word[LAYOUT_TIME_SIGN] && mu == 3 && x[3] == c.args->global[3] - 1;
  flips += word[LAYOUT_MILC_SIGN] * x[3] * (x[0] + x[1] + x[2]);
  return (lq_number)(flips % 2 ? -factor : factor);
}

LQ_SITE void layout_rotate(lq_cplx *v, int colours, lq_call c) {
  LQ_UNROLL
  for (int colour = 0; colour < colours; colour++) {
    const lq_cplx old[4] = { v[colour], v[colours + colour], v[2 * colours + colour], v[3 * colours + colour] };
    LQ_UNROLL
    for (int row = 0; row < 4; row++) {
      lq_cplx sum = lq_zero();
      LQ_UNROLL
      for (int s = 0; s < 4; s++) sum = lq_scale_add((lq_number)c.args->value[LAYOUT_SPIN + 4 * row + s], old[s], sum);
      v[row * colours + colour] = sum;
    }
  }
}

/* An item is a site of one parity. A bin is a slice, and for links also a parity. */
LQ_KERNEL(layout_move) {
  const lq_format *format = &c.fixed->field[0];
  const int links = c.fixed->option[LAYOUT_LINKS];
  const int to_buffer = c.fixed->option[LAYOUT_TO_BUFFER];
  const int n = links ? 9 : format->pairs;
  const int index = links ? bin / 2 : bin;
  const int slice = c.args->word[LAYOUT_FIRST_SLICE] + index;
  const lq_site site = links ? lq_half_site_at(c, bin % 2, item) : lq_site_of_slot(c, c.args->parity[0], item);
  const long long at = layout_site_offset(c, site) + index % format->ls * layout_stride(c, STRIDE_S) +
                       index / format->ls % format->flavours * layout_stride(c, STRIDE_FLAVOUR) +
                       index / format->ls / format->flavours * layout_stride(c, STRIDE_BLOCK);
  lq_cplx v[LQ_MAX_PAIRS];
  if (to_buffer)
    layout_access(v, c, at);
  else if (links)
    lq_link_read(v, format, c.args->field[0], lq_gauge_slot(c, 0, site), slice);
  else
    lq_load(v, n, c, 0, item, slice);

  const lq_real factor = layout_factor(c, site, links ? slice : 0);
  LQ_UNROLL
  for (int i = 0; i < n; i++) v[i] = lq_scale(factor, v[i]);
  if (format->spins == 4) layout_rotate(v, format->colours, c);

  if (!to_buffer)
    layout_access(v, c, at);
  else if (links)
    lq_link_write(v, format, c.args->field[0], lq_gauge_slot(c, 0, site), slice);
  else
    lq_store(v, n, c, 0, item, slice);
}

/* The same for a clover array whose sites are 72 consecutive reals in the canonical order. A thread with a whole block
 * would touch half a sector at a time, 576 bytes from its neighbour's. So here a site is cut into pieces of one access
 * each, which field[0] describes in the buffer and field[1] in the array, and neighbouring items take turns at them: a
 * warp then covers whole sectors on both sides. */
enum { LAYOUT_TURNS = 9 };

LQ_KERNEL(layout_packed) {
  const lq_format *theirs = &c.fixed->field[1];
  const int n = theirs->pairs; /* 1 or 2 */
  const int sharers = 4 / n;
  const int slot = (int)((unsigned)item / (unsigned)sharers);
  const int first = item - slot * sharers;
  const int to_buffer = c.fixed->option[LAYOUT_TO_BUFFER];
  char *site = (char *)c.args->pointer[0] +
               layout_site_offset(c, lq_site_of_slot(c, c.args->parity[0], slot)) * (theirs->precision / 8);
  lq_cplx v[LAYOUT_TURNS][2];
  LQ_UNROLL
  for (int turn = 0; turn < LAYOUT_TURNS; turn++) {
    if (to_buffer)
      lq_record_load(v[turn], n, theirs, site, 0, first + turn * sharers);
    else
      lq_load(v[turn], n, c, 0, slot, first + turn * sharers);
  }
  LQ_UNROLL
  for (int turn = 0; turn < LAYOUT_TURNS; turn++) {
    if (to_buffer)
      lq_store(v[turn], n, c, 0, slot, first + turn * sharers);
    else
      lq_record_store(v[turn], n, theirs, site, 0, first + turn * sharers);
  }
}

#endif
