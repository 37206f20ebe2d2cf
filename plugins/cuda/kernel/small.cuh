/* The small kernels that only the cuda plugin has. */
#ifndef LQ_CUDA_SMALL_CUH
#define LQ_CUDA_SMALL_CUH

#include "site/kernel/kernel.h"

/* Add up what the warps of a hop left. They leave out sum 1 where it is the imaginary part of a norm. */
LQ_TUNED_KERNEL(hop_sums, hop_sums) {
  LQ_UNROLL
  for (int k = 0; k < LQ_SUMS; k++)
    if (k != 1 || !c.fixed->hop_sums.norm)
      sums[k] += c.args->hop_sums.warp_sums[((long)bin * LQ_SUMS + k) * c.args->items + item];
}

LQ_TUNED_KERNEL(read_eight, ceiling) {
  double2 *data = (double2 *)c.args->ceiling.data;
  double2 sum = make_double2(0, 0);
  LQ_UNROLL
  for (long i = 1; i <= CEILING_READS; i++) {
    const double2 value = __ldg(data + i * c.args->items + item);
    sum = make_double2(sum.x + value.x, sum.y + value.y);
  }
  data[item] = sum;
}

LQ_TUNED_KERNEL(spin, ceiling) {
  const float factor = (float)c.args->ceiling.factor;
  float chain[CEILING_CHAINS];
  LQ_UNROLL
  for (int i = 0; i < CEILING_CHAINS; i++) chain[i] = (float)(item + i);
#pragma unroll 16
  for (int turn = 0; turn < c.args->ceiling.turns; turn++) {
    LQ_UNROLL
    for (int i = 0; i < CEILING_CHAINS; i++) chain[i] = fmaf(chain[i], factor, factor);
  }
  LQ_UNROLL
  for (int i = 1; i < CEILING_CHAINS; i++) chain[0] += chain[i];
  ((float *)c.args->ceiling.data)[item] = chain[0];
}

#endif
