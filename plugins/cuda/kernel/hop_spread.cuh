/* The hop of a field too small to fill the GPU, whose time is that of one warp's instructions. So a thread block takes
 * one slice of one block of sites, with a warp for each face. The first then adds their products in the usual order,
 * which keeps the bits of hop.cuh. */
#ifndef LQ_CUDA_HOP_SPREAD_CUH
#define LQ_CUDA_HOP_SPREAD_CUH

#include "cuda/kernel/hop_warp.cuh"

constexpr int upper_spins = (lq_constants.hop.in.spins + 1) / 2;
constexpr int face_legs = (lq_constants.depth + 1) / 2;
constexpr int leg_pairs = 4 * upper_spins; /* the product, its unit, and what fills 16 bytes */
static_assert(lq_constants.hop.in.colours == 3 && 8 * face_legs * leg_pairs <= CUDA_SPREAD_PAIRS, "the legs fit");

LQ_SITE lq_format legs_format() { return staged_format(leg_pairs, 8 * face_legs); }

LQ_SITE void leave_products(lq_call c, lq_site site, int slot, int slice, int face) {
  const lq_format legs = legs_format();
  LQ_UNROLL
  for (int far = 0; far < face_legs; far++) {
    lq_cplx u[9];
    lq_cplx upper[6];
    lq_cplx w[leg_pairs] = {};
    const lq_site_links links = far ? lq_links_in(&c.fixed->hop.long_links, c.args->hop.long_links.data, slot)
                                    : lq_links_in(&c.fixed->hop.links, c.args->hop.links.data, slot);
    w[3 * upper_spins].re = lq_leg_fetch(upper, u, true, c, site, slice, face, far ? 3 : 1, links);
    LQ_UNROLL
    for (int s = 0; s < upper_spins; s++) lq_leg_multiply(w + 3 * s, c, u, upper, s);
    lq_record_store(w, leg_pairs, &legs, lq_shared, threadIdx.x % CUDA_WARP, face * face_legs + far);
  }
}

LQ_SITE void add_products(lq_cplx *sum, lq_call c) {
  const lq_format legs = legs_format();
  lq_vector_zero(sum, pairs);
  LQ_UNROLL
  for (int leg = 0; leg < 8 * face_legs; leg++) {
    lq_cplx w[leg_pairs];
    lq_record_load(w, leg_pairs, &legs, lq_shared, threadIdx.x, leg);
    LQ_UNROLL
    for (int s = 0; s < upper_spins; s++) lq_leg_add(sum, c, w + 3 * s, w[3 * upper_spins].re, s, leg / face_legs);
  }
}

extern "C" __global__ void LQ_BOUNDS lq_entry(const __grid_constant__ lq_varying args) {
  const lq_call c = { &lq_constants, &args };
  const int warp = threadIdx.x / CUDA_WARP;
  const int slice = blockIdx.x % slices;
  const int block = block_at(c, blockIdx.x / slices);
  const int slot = CUDA_WARP * block + threadIdx.x % CUDA_WARP;
  const lq_site site = lq_half_site_at(c, args.hop.out.parity, slot);
  const bool active = is_active(c, site, slot);
  LQ_UNROLL
  for (int face = 0; face < 8; face++) {
    if (warp != face) continue;
    lq_await_earlier(); /* no sooner, since each jump on the way here waits for its instructions */
    if (active) leave_products(c, site, slot, slice, face);
  }
  __syncthreads();
  if (warp > 0) return;

  lq_real norm = 0;
  lq_cplx dot = lq_zero();
  if (active) {
    lq_cplx sum[pairs];
    add_products(sum, c);
    if (!c.fixed->hop.plain) lq_hop_epilogue(sum, pairs, c, slot, slice, &norm, &dot);
    LQ_STORE(sum, pairs, c, hop.out, slot, slice);
  }
  leave_sums(c, norm, dot, slot, slice);
}

#endif
