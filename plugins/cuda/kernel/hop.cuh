/* The hop. The extents, the formats and the epilogue are all constants here. */
#ifndef LQ_CUDA_HOP_CUH
#define LQ_CUDA_HOP_CUH

#include "cuda/kernel/blocks.h"
#include "kernels/solver/hop_site.h"

constexpr int slices = lq_constants.hop.in.slices;
constexpr int vector_slices = slices / lq_constants.hop.in.batch;
constexpr int tile = lq_constants.hop.tile;
constexpr int slice_warps = lq_constants.hop.slice_warps;
constexpr int turns = lq_constants.hop.turns;
constexpr int staged_pairs = lq_constants.hop.staged_pairs;
constexpr int slice_groups = (slices + slice_warps * turns - 1) / (slice_warps * turns);

LQ_SITE lq_format staged_format() {
  lq_format format = {};
  format.precision = LQ_BITS;
  format.pairs = staged_pairs;
  format.slices = 8;
  format.lanes = CUDA_WARP;
  format.chunk = LQ_BITS == 32 && staged_pairs % 2 == 0 ? 4 : 2;
  format.record = CUDA_WARP * staged_pairs * sizeof(lq_cplx);
  return format;
}

LQ_SITE void leave_sum(lq_call c, lq_real value, int k, int block, int slice) {
  LQ_UNROLL
  for (int distance = CUDA_WARP / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  const long row = ((long)(slice / vector_slices) * LQ_SUMS + k) * vector_slices + slice % vector_slices;
  if (threadIdx.x % CUDA_WARP == 0) c.args->hop.warp_sums[row * (c.fixed->hop.out.slots / CUDA_WARP) + block] = value;
}

LQ_SITE void hop_slice(lq_call c, lq_site site, bool active, int slot, int staged_slot, int slice) {
  lq_real norm = 0;
  lq_cplx dot = lq_zero();
  const lq_format staged = staged_format();
  if (active && staged_pairs)
    lq_hop_slice(c, site, slot, slice, &staged, lq_shared, staged_slot, &norm, &dot);
  else if (active)
    lq_hop_slice(c, site, slot, slice, &c.fixed->hop.links, c.args->hop.links.data, slot, &norm, &dot);
  if (c.fixed->hop.norm) leave_sum(c, norm, 0, slot / CUDA_WARP, slice);
  if (c.fixed->hop.y.pairs) {
    leave_sum(c, dot.re, LQ_SUMS - 2, slot / CUDA_WARP, slice);
    leave_sum(c, dot.im, LQ_SUMS - 1, slot / CUDA_WARP, slice);
  }
}

extern "C" __global__ void LQ_BOUNDS lq_entry(const __grid_constant__ lq_varying args) {
  const lq_call c = { &lq_constants, &args };
  const int warp = threadIdx.x / CUDA_WARP;
  const int lane = threadIdx.x % CUDA_WARP;
  const int place =
    slices == 1 ? blockIdx.x * (blockDim.x / CUDA_WARP) + warp : blockIdx.x / slice_groups * tile + warp % tile;
  const int block = place >= args.hop.blocks ? -1 : c.fixed->hop.ordered ? __ldg(args.hop.order + place) : place;
  const int slot = CUDA_WARP * block + lane;
  const int staged_slot = CUDA_WARP * (warp % tile) + lane;
  const lq_site site = lq_half_site_at(c, args.hop.out.parity, slot);
  const bool present = block >= 0 && (lq_half_volume(c) % CUDA_WARP == 0 || slot < lq_half_volume(c));
  const bool active = present && lq_hop_covers(c, site);
  const int slice_warp = slices == 1 ? 0 : warp / tile;

  if (staged_pairs) {
    const lq_format staged = staged_format();
    LQ_UNROLL
    for (int i = 0; i < (8 + slice_warps - 1) / slice_warps; i++) {
      const int face = i * slice_warps + slice_warp;
      lq_cplx u[9];
      if (!active || face >= 8) continue;
      lq_hop_link(u, 3, &c.fixed->hop.links, args.hop.links.data, slot, face);
      lq_link_write(u, &staged, lq_shared, staged_slot, face);
    }
    __syncthreads();
  }
#pragma unroll 1
  for (int turn = 0; turn < turns; turn++) {
    const int slice = (blockIdx.x % slice_groups * turns + turn) * slice_warps + slice_warp;
    if (block >= 0 && (slices % (turns * slice_warps) == 0 || slice < slices))
      hop_slice(c, site, active, slot, staged_slot, slice);
    asm volatile("" ::: "memory"); /* or the links would be kept in registers, which are too few */
  }
}

#endif
