/* The small kernels that only the cuda plugin has. */
#ifndef LQ_CUDA_SMALL_CUH
#define LQ_CUDA_SMALL_CUH

#include "site/kernel/kernel.h"

/* Add up what the warps of a hop left at pointer[0]. With option[0], sum 1 is the imaginary part of a norm. */
LQ_TUNED_KERNEL(hop_sums) {
  LQ_UNROLL
  for (int k = 0; k < LQ_SUMS; k++)
    if (k != 1 || !c.fixed->option[0])
      sums[k] += ((const double *)c.args->pointer[0])[((long)bin * LQ_SUMS + k) * c.args->items + item];
}

/* Eight reads for each write, as in a hop. */
LQ_TUNED_KERNEL(read_eight) {
  double2 *data = (double2 *)c.args->pointer[0];
  double2 sum = make_double2(0, 0);
  LQ_UNROLL
  for (long i = 1; i <= 8; i++) {
    const double2 value = __ldg(data + i * c.args->items + item);
    sum = make_double2(sum.x + value.x, sum.y + value.y);
  }
  data[item] = sum;
}

/* 16 word[0] independent multiply-adds. */
LQ_TUNED_KERNEL(spin) {
  const float factor = (float)c.args->value[0];
  float chain[16];
  LQ_UNROLL
  for (int i = 0; i < 16; i++) chain[i] = (float)(item + i);
#pragma unroll 16
  for (int turn = 0; turn < c.args->word[0]; turn++) {
    LQ_UNROLL
    for (int i = 0; i < 16; i++) chain[i] = fmaf(chain[i], factor, factor);
  }
  LQ_UNROLL
  for (int i = 1; i < 16; i++) chain[0] += chain[i];
  ((float *)c.args->pointer[0])[item] = chain[0];
}

#endif
