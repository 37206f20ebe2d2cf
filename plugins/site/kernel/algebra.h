/* One pass of lq_algebra. A bin is a vector of the batch, and an item a slot. Each operand is read at most once, when
 * it is first needed, and all results are written at the end. */
#ifndef LQ_SITE_ALGEBRA_H
#define LQ_SITE_ALGEBRA_H

#include "site/kernel/kernel.h"

/* The options: three counts, then (out, terms, 6 operands) for each update, then (left, right) for each inner product.
 * Term t of update u has its register in word[6 u + t] and its factor in value[2 (6 u + t)]. pointer[0] is the scalars.
 */
enum { ALGEBRA_UPDATES, ALGEBRA_DOTS, ALGEBRA_OPERANDS, ALGEBRA_UPDATE, ALGEBRA_DOT = ALGEBRA_UPDATE + 3 * 8 };
/* With this option the formats say 1 for their slices, of which there is one for each bin. */
enum { ALGEBRA_ANY_BATCH = ALGEBRA_DOT + 2 * 8 };
enum { ALGEBRA_MAX_PAIRS = 32 };

typedef struct algebra_site {
  lq_cplx v[LQ_CALL_FIELDS][ALGEBRA_MAX_PAIRS];
  unsigned held, changed;
} algebra_site;

LQ_SITE void algebra_fetch(algebra_site *site, int n, lq_call c, int operand, int slot, int slice) {
  if (!(site->held >> operand & 1)) lq_load(site->v[operand], n, c, operand, slot, slice);
  site->held |= 1U << operand;
}

LQ_SITE lq_cplx algebra_factor(lq_call c, long term, int bin) {
  double re = c.args->value[2 * term];
  double im = c.args->value[2 * term + 1];
  if (c.args->word[term]) {
    const double *s = (const double *)c.args->pointer[0] + 2 * ((long)c.args->word[term] * c.args->bins + bin);
    const double product = re * s[0] - im * s[1];
    im = re * s[1] + im * s[0];
    re = product;
  }
  return lq_constant(re, im);
}

LQ_SITE void algebra_slice(int n, lq_call c, int bin, int slot, int slice, lq_sum *sums) {
  const int *option = c.fixed->option;
  algebra_site site;
  site.held = site.changed = 0;
  LQ_UNROLL_FIXED
  for (long u = 0; u < option[ALGEBRA_UPDATES]; u++) {
    const int *update = option + ALGEBRA_UPDATE + 8 * u;
    lq_cplx sum[ALGEBRA_MAX_PAIRS];
    lq_vector_zero(sum, n);
    LQ_UNROLL_FIXED
    for (int t = 0; t < update[1]; t++) {
      algebra_fetch(&site, n, c, update[2 + t], slot, slice);
      const lq_cplx factor = algebra_factor(c, 6 * u + t, bin);
      LQ_UNROLL
      for (int i = 0; i < n; i++) sum[i] = lq_mul_add(factor, site.v[update[2 + t]][i], sum[i]);
    }
    lq_vector_copy(site.v[update[0]], sum, n);
    site.held |= 1U << update[0];
    site.changed |= 1U << update[0];
  }
  LQ_UNROLL_FIXED
  for (long d = 0; d < option[ALGEBRA_DOTS]; d++) {
    const int left = option[ALGEBRA_DOT + 2 * d];
    const int right = option[ALGEBRA_DOT + 2 * d + 1];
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
  for (int operand = 0; operand < option[ALGEBRA_OPERANDS]; operand++)
    if (site.changed >> operand & 1) lq_store(site.v[operand], n, c, operand, slot, slice);
}

LQ_TUNED_KERNEL(algebra) {
  const lq_format *format = &c.fixed->field[0];
  const int count = format->flavours * format->ls;
  for (int slice = bin * count; slice < (bin + 1) * count; slice++) {
    if (format->pairs == 12)
      algebra_slice(12, c, bin, item, slice, sums);
    else if (format->pairs == 2)
      algebra_slice(2, c, bin, item,
                    slice + (c.fixed->option[ALGEBRA_ANY_BATCH] ? item / format->lanes * (c.args->bins - 1) : 0), sums);
    else
      algebra_slice(format->pairs, c, bin, item, slice, sums);
  }
}

#endif
