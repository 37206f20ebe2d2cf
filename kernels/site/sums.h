/* What a portable kernel adds up. Each kind has its own type, so that the compiler tells them apart. The k of these
 * functions should be a constant, which keeps the sums in a GPU's registers. */
#ifndef LQ_SITE_SUMS_H
#define LQ_SITE_SUMS_H

#include "single.h"

typedef struct lq_sums {
  lq_sum *at;
} lq_sums;

typedef struct lq_exact_sums {
  lq_sum *at;
} lq_exact_sums;

typedef struct lq_maxima {
  lq_sum *at;
} lq_maxima;

LQ_SITE void lq_sum_add(lq_sums sums, int k, lq_real value) { sums.at[k] += value; }

/* A sum that does not depend on its order. Each term is split into the nearest multiple of 2^-10, that of 2^-31 of the
 * rest, and that of 2^-52 of the rest. Up to 2^33 terms of a size near 1 then add without rounding. */
enum { LQ_LIMBS = 3 };

LQ_SITE void lq_exact_add(lq_exact_sums sums, int k, lq_real value) {
  double shift = 0x1.8p52 * 0x1p-10; /* adding 1.5 2^52 units rounds to whole units */
  lq_sum rest = value;
  LQ_UNROLL
  for (int i = 0; i < LQ_LIMBS; i++) {
    const lq_sum limb = (rest + shift) - shift;
    sums.at[LQ_LIMBS * k + i] += limb;
    rest -= limb;
    shift /= 1 << 21;
  }
}

/* Maxima start from 0, and NaN counts as the largest finite double. */
LQ_SITE void lq_maximum_add(lq_maxima maxima, int k, lq_real value) { maxima.at[k] = lq_larger(maxima.at[k], value); }

#endif
