/* The kernels that measure what a device can do at best. */
#ifndef LQ_SOLVER_CEILING_H
#define LQ_SOLVER_CEILING_H

#include "kernels/site/single.h"
#include "kernels/solver/kernel.h"

LQ_TUNED_KERNEL(read_eight, ceiling) {
  lq_cplx sum = lq_zero();
  LQ_UNROLL
  for (long i = 1; i <= CEILING_READS; i++)
    sum = lq_add(sum, lq_gather_aligned(c.args->ceiling.data, 2 * (i * c.args->items + item)));
  lq_scatter_aligned(c.args->ceiling.data, 2L * item, sum);
}

LQ_TUNED_KERNEL(spin, ceiling) {
  const lq_real factor = (lq_real)c.args->ceiling.factor;
  lq_real chain[CEILING_CHAINS];
  LQ_UNROLL
  for (int i = 0; i < CEILING_CHAINS; i++) chain[i] = (lq_real)(item + i);
  for (int turn = 0; turn < c.args->ceiling.turns; turn += CEILING_CHAINS) {
    LQ_UNROLL
    for (int i = 0; i < CEILING_CHAINS * CEILING_CHAINS; i++)
      chain[i % CEILING_CHAINS] = lq_fma(chain[i % CEILING_CHAINS], factor, factor);
  }
  LQ_UNROLL
  for (int i = 1; i < CEILING_CHAINS; i++) chain[0] += chain[i];
  c.args->ceiling.data[item] = chain[0];
}

#endif
