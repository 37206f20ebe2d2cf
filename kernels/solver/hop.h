/* The arithmetic of lq_hop and lq_epilogue. Each backend walks the lattice and fetches the neighbours in its own way.
 */
#ifndef LQ_SOLVER_HOP_H
#define LQ_SOLVER_HOP_H

#include "kernels/site/link.h"
#include "kernels/solver/local.h"
#include "kernels/solver/site.h"

/* The slot in the ghost zone of a neighbour whose coordinate x[mu] lies outside the block. */
LQ_SITE int lq_ghost_slot(lq_call c, const int x[4], int mu) {
  int number = 0;
  LQ_UNROLL
  for (int nu = 3; nu >= 0; nu--)
    if (nu != mu) number = number * c.fixed->extent[nu] + x[nu];
  const int layer = x[mu] < 0 ? x[mu] + c.fixed->depth : x[mu] - c.fixed->extent[mu];
  return layer * lq_layer_sites(c, mu) + (number >> 1);
}

/* Whether the leg through a face has 1 - g_mu. */
LQ_SITE int lq_leg_minus(int face, int dagger) { return (face & 1) == dagger; }

/* The phase of a neighbour that lies across the lattice's boundary. */
LQ_SITE lq_cplx lq_leg_phase(lq_call c, int face, int flavour) {
  const int mu = face / 2;
  const lq_cplx phase = lq_constant(c.args->hop.phase[mu][0], c.args->hop.phase[mu][1]);
  const lq_cplx directed = face & 1 ? lq_conj(phase) : phase;
  return (c.fixed->hop.gparity >> mu & 1) && flavour != (face & 1) ? lq_neg(directed) : directed;
}

LQ_SITE void lq_hop_link(lq_cplx *u, int colours, LQ_CONSTANT lq_format *format, LQ_GLOBAL const char *links, int slot,
                         int face) {
  if (colours == 3)
    lq_link_read(u, format, links, slot, face);
  else
    lq_record_load(u, format->pairs, format, links, slot, face);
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

/* The epilogue after its `term`, for the n complex numbers of the hop. `norm` and `dot` get this site's share. */
LQ_SITE void lq_hop_conclude(lq_cplx *sum, int n, lq_call c, int slot, int slice, lq_real *norm, lq_cplx *dot) {
  const lq_real scale = lq_splat((lq_number)c.args->hop.scale);
  lq_cplx v[4 * LQ_MAX_COLOURS];
  if (c.fixed->hop.x.pairs) {
    LQ_LOAD(v, n, c, hop.x, slot, slice);
    lq_term_apply(v, n, &c.fixed->hop.x_term, &c.args->hop.x_term, slot);
    LQ_UNROLL
    for (int i = 0; i < n; i++) sum[i] = lq_scale_add(scale, sum[i], v[i]);
  } else {
    LQ_UNROLL
    for (int i = 0; i < n; i++) sum[i] = lq_scale(scale, sum[i]);
  }
  if (c.fixed->hop.norm) *norm = lq_vector_norm2(sum, n);
  if (c.fixed->hop.y.pairs) {
    LQ_LOAD(v, n, c, hop.y, slot, slice);
    *dot = lq_vector_dot(v, sum, n);
  }
}

LQ_SITE void lq_hop_epilogue(lq_cplx *sum, int n, lq_call c, int slot, int slice, lq_real *norm, lq_cplx *dot) {
  lq_term_apply(sum, n, &c.fixed->hop.term, &c.args->hop.term, slot);
  lq_hop_conclude(sum, n, c, slot, slice, norm, dot);
}

#endif
