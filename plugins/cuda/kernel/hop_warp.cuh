/* What both forms of the hop do with a warp, which has one block of sites. */
#ifndef LQ_CUDA_HOP_WARP_CUH
#define LQ_CUDA_HOP_WARP_CUH

#include "cuda/kernel/staged.cuh"
#include "kernels/solver/hop_site.h"

constexpr int slices = lq_constants.hop.in.slices;
constexpr int vector_slices = slices / lq_constants.hop.in.batch;
constexpr int pairs = lq_constants.hop.in.pairs;

/* The block at this place in the launch's order, or -1. */
LQ_SITE int block_at(lq_call c, int place) {
  return place >= c.args->hop.blocks ? -1 : c.fixed->hop.ordered ? __ldg(c.args->hop.order + place) : place;
}

LQ_SITE bool is_active(lq_call c, lq_site site, int slot) {
  return (lq_half_volume(c) % CUDA_WARP == 0 || slot < lq_half_volume(c)) && lq_hop_covers(c, site);
}

LQ_SITE void leave_sum(lq_call c, lq_real value, int k, int block, int slice) {
  LQ_UNROLL
  for (int distance = CUDA_WARP / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  const long row = ((long)(slice / vector_slices) * LQ_SUMS + k) * vector_slices + slice % vector_slices;
  if (threadIdx.x % CUDA_WARP == 0) c.args->hop.warp_sums[row * (c.fixed->hop.out.slots / CUDA_WARP) + block] = value;
}

/* For all lanes, whether active or not. */
LQ_SITE void leave_sums(lq_call c, lq_real norm, lq_cplx dot, int slot, int slice) {
  if (c.fixed->hop.norm) leave_sum(c, norm, 0, slot / CUDA_WARP, slice);
  if (!c.fixed->hop.y.pairs) return;
  leave_sum(c, dot.re, LQ_SUMS - 2, slot / CUDA_WARP, slice);
  leave_sum(c, dot.im, LQ_SUMS - 1, slot / CUDA_WARP, slice);
}

#endif
