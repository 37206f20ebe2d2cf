/* What a driver's entry point calls: see <lattiq/plugin/driver.h>. It follows the kernel LQ_FUNCTION, which has at most
 * LQ_SUMS sums. That is a portable kernel if it has LQ_PORTABLE_ADDRESSES. */
#ifndef LQ_SOLVER_THREAD_H
#define LQ_SOLVER_THREAD_H

#include "kernels/site/real.h"

/* How the threads share a bin. */
typedef struct lq_share {
  LQ_GLOBAL double *partial; /* [bin][sum][thread] */
  int threads;
} lq_share;

#ifdef LQ_FUNCTION
#if LQ_PORTABLE_ADDRESSES
typedef lq_call_constants lq_constants;
typedef struct lq_arguments {
  lq_share share;
  lq_call_values values;
  LQ_GLOBAL char *address[LQ_PORTABLE_ADDRESSES];
} lq_arguments;

LQ_SITE void lq_item(const lq_arguments *a, LQ_CONSTANT lq_constants *fixed, int bin, int item, lq_sum *sums) {
  LQ_FUNCTION(fixed, &a->values, a->address, bin, item, sums);
}
#else
typedef lq_fixed lq_constants;
typedef struct lq_arguments {
  lq_share share;
  lq_varying values;
} lq_arguments;

LQ_SITE void lq_item(const lq_arguments *a, LQ_CONSTANT lq_constants *fixed, int bin, int item, lq_sum *sums) {
  const lq_call c = { fixed, &a->values };
  LQ_FUNCTION(c, bin, item, sums);
}
#endif

/* Consecutive groups take the same items of consecutive bins, and so find each other's links in the cache. */
LQ_SITE void lq_thread(const lq_arguments *a, LQ_CONSTANT int *constants, long group, int thread) {
#if LQ_EXACT
  constants = lq_numbers;
#endif
  LQ_CONSTANT lq_constants *fixed = (LQ_CONSTANT lq_constants *)constants;
  const int bin = (int)((unsigned)group % (unsigned)a->values.bins);
  const int first = (int)((unsigned)group / (unsigned)a->values.bins) * LQ_GROUP + thread;
  lq_sum sums[LQ_SUMS + 1];
  if (first >= a->share.threads) return;
#if LQ_SUMS
  const int count = LQ_EXACT ? LQ_SUMS : fixed->sums;
  LQ_UNROLL_FIXED
  for (int k = 0; k < count; k++) sums[k] = 0;
  LQ_ROLLED
  for (long item = first; item < a->values.items; item += a->share.threads) lq_item(a, fixed, bin, (int)item, sums);
  LQ_UNROLL_FIXED
  for (int k = 0; k < count; k++) a->share.partial[((long)bin * count + k) * a->share.threads + first] = sums[k];
#else
  lq_item(a, fixed, bin, first, sums);
#endif
}
#endif

#endif
