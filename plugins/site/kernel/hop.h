/* The arithmetic of lq_hop and lq_epilogue. Each backend walks the lattice and fetches the neighbours in its own way.
 */
#ifndef LQ_SITE_HOP_H
#define LQ_SITE_HOP_H

#include "kernels/site/link.h"
#include "site/kernel/local.h"

/* Fields. HOP_GHOST has a format only: pointer[face] is its memory. The two terms are as in kernel/local.h. */
enum { HOP_OUT, HOP_IN, HOP_LINKS, HOP_LONG_LINKS, HOP_GHOST, HOP_X, HOP_Y, HOP_TERM, HOP_X_TERM = HOP_TERM + 2 };
/* Options. HOP_PHASE + mu is 0 for a phase of 1, 1 for a real one and 2 for a complex one. */
enum {
  HOP_DAGGER,
  HOP_GPARITY,
  HOP_REGION,
  HOP_PLAIN,
  HOP_NORM,
  HOP_PHASE = HOP_X_TERM + 2,
  HOP_BACKEND = HOP_PHASE + 4
};
/* Values: the scale, and phase[mu] from HOP_PHASE + 2 mu on. */
enum { HOP_SCALE };
/* The sums are |out|^2 and 0 if HOP_NORM, then conj(y) out if there is a y. */

LQ_SITE int lq_hop_depth(lq_call c) { return c.fixed->field[HOP_LONG_LINKS].pairs ? 3 : 1; }

/* A face holds one parity of each of its layers, in the order of the other three coordinates. */
LQ_SITE int lq_layer_slots(lq_call c, int mu) {
  const int *extent = c.fixed->local;
  return (extent[0] * extent[1] * extent[2] * extent[3] / extent[mu] + 1) / 2;
}

/* The slot in the ghost zone of a neighbour whose coordinate x[mu] lies outside the block. */
LQ_SITE int lq_ghost_slot(lq_call c, const int x[4], int mu) {
  int number = 0;
  LQ_UNROLL
  for (int nu = 3; nu >= 0; nu--)
    if (nu != mu) number = number * c.fixed->local[nu] + x[nu];
  const int layer = x[mu] < 0 ? x[mu] + lq_hop_depth(c) : x[mu] - c.fixed->local[mu];
  return layer * lq_layer_slots(c, mu) + (number >> 1);
}

/* Whether the leg through a face has 1 - g_mu. */
LQ_SITE int lq_leg_minus(int face, int dagger) { return (face & 1) == dagger; }

/* The phase of a neighbour that lies across the lattice's boundary. */
LQ_SITE lq_cplx lq_leg_phase(lq_call c, int face, int flavour) {
  const int mu = face / 2;
  const lq_cplx phase = lq_constant(c.args->value[HOP_PHASE + 2 * mu], c.args->value[HOP_PHASE + 2 * mu + 1]);
  const lq_cplx directed = face & 1 ? lq_conj(phase) : phase;
  return (c.fixed->option[HOP_GPARITY] >> mu & 1) && flavour != (face & 1) ? lq_neg(directed) : directed;
}

LQ_SITE void lq_hop_link(lq_cplx *u, int colours, lq_call c, int field, int slot, int face) {
  if (colours == 3)
    lq_link_read(u, &c.fixed->field[field], c.args->field[field], slot, face);
  else
    lq_load(u, c.fixed->field[field].pairs, c, field, slot, face);
}

/* w = u v is this for b = 0, 1 and so on, with the component b of v. With 8 colours the link is real. */
LQ_SITE void lq_column_add(lq_cplx *w, const lq_cplx *u, int b, lq_cplx v, int colours) {
  LQ_UNROLL
  for (int a = 0; a < colours; a++) {
    const lq_cplx entry = u[colours == 8 ? 4 * a + b / 2 : a * colours + b];
    if (colours == 8)
      w[a] = b ? lq_scale_add(b % 2 ? entry.im : entry.re, v, w[a]) : lq_scale(entry.re, v);
    else
      w[a] = b ? lq_mul_add(entry, v, w[a]) : lq_mul(entry, v);
  }
}

/* Apply the epilogue to the n complex numbers of the hop. `norm` and `dot` get this site's share. */
LQ_SITE void lq_hop_epilogue(lq_cplx *sum, int n, lq_call c, int slot, int slice, lq_real *norm, lq_cplx *dot) {
  const lq_real scale = lq_splat((lq_number)c.args->value[HOP_SCALE]);
  lq_cplx v[4 * LQ_MAX_COLOURS];
  lq_term_apply(sum, n, c, HOP_TERM, slot);
  if (c.fixed->field[HOP_X].pairs) {
    lq_load(v, n, c, HOP_X, slot, slice);
    lq_term_apply(v, n, c, HOP_X_TERM, slot);
    LQ_UNROLL
    for (int i = 0; i < n; i++) sum[i] = lq_scale_add(scale, sum[i], v[i]);
  } else {
    LQ_UNROLL
    for (int i = 0; i < n; i++) sum[i] = lq_scale(scale, sum[i]);
  }
  if (c.fixed->option[HOP_NORM]) *norm = lq_vector_norm2(sum, n);
  if (c.fixed->field[HOP_Y].pairs) {
    lq_load(v, n, c, HOP_Y, slot, slice);
    *dot = lq_vector_dot(v, sum, n);
  }
}

#endif
