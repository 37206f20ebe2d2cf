/* One pass of lq_algebra. A bin is a vector of the batch, and an item a slot. Each operand is read at most once, when
 * it is first needed, and all results are written at the end. */
#ifndef LQ_SOLVER_ALGEBRA_H
#define LQ_SOLVER_ALGEBRA_H

#include "kernels/solver/kernel.h"

enum { ALGEBRA_MAX_PAIRS = 32 };

typedef struct algebra_site {
  lq_cplx v[ALGEBRA_OPERANDS][ALGEBRA_MAX_PAIRS];
  unsigned held, changed; /* a bit for each operand */
} algebra_site;

LQ_SITE void algebra_fetch(algebra_site *site, int n, lq_call c, int operand, int slot, int slice) {
  if (!(site->held >> operand & 1)) LQ_LOAD(site->v[operand], n, c, algebra.operand[operand], slot, slice);
  site->held |= 1U << operand;
}

LQ_SITE lq_cplx algebra_factor(lq_call c, long update, int term, int bin) {
  const lq_varying_algebra *args = &c.args->algebra;
  double re = args->factor[update][term][0];
  double im = args->factor[update][term][1];
  if (args->reg[update][term]) {
    LQ_GLOBAL const double *s = args->scalars + 2 * ((long)args->reg[update][term] * c.args->bins + bin);
    const double product = re * s[0] - im * s[1];
    im = re * s[1] + im * s[0];
    re = product;
  }
  return lq_constant(re, im);
}

LQ_SITE void algebra_slice(int n, lq_call c, int bin, int slot, int slice, lq_sum *sums) {
  LQ_CONSTANT lq_fixed_algebra *pass = &c.fixed->algebra;
  algebra_site site;
  site.held = site.changed = 0;
  LQ_UNROLL_FIXED
  for (long u = 0; u < pass->updates; u++) {
    LQ_CONSTANT lq_fixed_update *update = &pass->update[u];
    lq_cplx sum[ALGEBRA_MAX_PAIRS];
    lq_vector_zero(sum, n);
    LQ_UNROLL_FIXED
    for (int t = 0; t < update->terms; t++) {
      algebra_fetch(&site, n, c, update->x[t], slot, slice);
      const lq_cplx factor = algebra_factor(c, u, t, bin);
      LQ_UNROLL
      for (int i = 0; i < n; i++) sum[i] = lq_mul_add(factor, site.v[update->x[t]][i], sum[i]);
    }
    lq_vector_copy(site.v[update->out], sum, n);
    site.held |= 1U << update->out;
    site.changed |= 1U << update->out;
  }
  LQ_UNROLL_FIXED
  for (long d = 0; d < pass->dots; d++) {
    const int left = pass->dot[d].left;
    const int right = pass->dot[d].right;
    algebra_fetch(&site, n, c, left, slot, slice);
    algebra_fetch(&site, n, c, right, slot, slice);
    if (left == right) {
      sums[2 * d] += lq_vector_norm2(site.v[left], n);
    } else {
      const lq_cplx dot = lq_vector_dot(site.v[left], site.v[right], n);
      sums[2 * d] += dot.re;
      sums[2 * d + 1] += dot.im;
    }
  }
  LQ_UNROLL_FIXED
  for (int operand = 0; operand < pass->operands; operand++)
    if (site.changed >> operand & 1) LQ_STORE(site.v[operand], n, c, algebra.operand[operand], slot, slice);
}

LQ_TUNED_KERNEL(algebra, algebra) {
  LQ_CONSTANT lq_format *format = &c.fixed->algebra.operand[0];
  const int count = format->flavours * format->ls;
  for (int slice = bin * count; slice < (bin + 1) * count; slice++) {
    if (format->pairs == 12)
      algebra_slice(12, c, bin, item, slice, sums);
    else if (format->pairs == 2)
      algebra_slice(2, c, bin, item,
                    slice + (c.fixed->algebra.any_batch ? item / format->lanes * (c.args->bins - 1) : 0), sums);
    else
      algebra_slice(format->pairs, c, bin, item, slice, sums);
  }
}

#endif
