/* One step of adding up the totals that threads have left. An item makes one of the `left` totals of one sum. */
#ifndef LQ_SOLVER_FOLD_H
#define LQ_SOLVER_FOLD_H

#include "kernels/solver/kernel.h"

LQ_TUNED_KERNEL(fold_sums, fold) {
  const lq_varying_fold *args = &c.args->fold;
  const int k = item / args->left;
  LQ_GLOBAL const double *in = args->in + ((long)bin * args->sums + k) * args->count;
  double total = 0;
  for (int i = item % args->left; i < args->count; i += args->left)
    total = k < args->maxima ? fmax(total, in[i]) : total + in[i];
  if (args->left == 1)
    lq_deliver(c.args, args->sums, bin, k, total);
  else
    args->out[(long)bin * c.args->items + item] = total;
}

#endif
