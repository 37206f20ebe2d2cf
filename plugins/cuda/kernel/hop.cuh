/* The hop. The extents, the formats and the epilogue are all constants here. */
#ifndef LQ_CUDA_HOP_CUH
#define LQ_CUDA_HOP_CUH

#include "cuda/kernel/blocks.h"
#include "site/kernel/hop.h"

constexpr int spins = lq_constants.hop.in.spins;
constexpr int colours = lq_constants.hop.in.colours;
constexpr int slices = lq_constants.hop.in.slices;
constexpr int vector_slices = slices / lq_constants.hop.in.batch;
constexpr int half_spins = (spins + 1) / 2;
constexpr int region = lq_constants.hop.region;
constexpr int tile = lq_constants.hop.tile;
constexpr int slice_warps = lq_constants.hop.slice_warps;
constexpr int turns = lq_constants.hop.turns;
constexpr int staged_pairs = lq_constants.hop.staged_pairs;
constexpr int slice_groups = (slices + slice_warps * turns - 1) / (slice_warps * turns);
enum { ALL, INTERIOR, BOUNDARY };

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

/* The neighbour, projected if it has spin. */
LQ_SITE void fetch_neighbour(lq_cplx *half, lq_call c, lq_site there, int face, int minus, int slice) {
  const int mu = face / 2;
  if (region == BOUNDARY && c.fixed->split[mu] && (face & 1 ? there.x[mu] < 0 : there.x[mu] >= c.fixed->local[mu])) {
    lq_record_load(half, half_spins * colours, &c.fixed->hop.ghost, c.args->hop.ghosts[face],
                   lq_ghost_slot(c, there.x, mu), slice);
    return;
  }
  lq_cplx v[spins * colours];
  LQ_LOAD(v, spins * colours, c, hop.in, (unsigned)lq_site_number(c, there) / 2, slice);
  lq_spin_halve(half, v, spins, colours, mu, minus);
}

LQ_SITE void add_leg(lq_cplx *sum, lq_call c, lq_site site, int slot, int staged_slot, int slice, int face,
                     int distance) {
  const lq_format *in = &c.fixed->hop.in;
  const int mu = face / 2;
  const int minus = lq_leg_minus(face, c.fixed->hop.dagger);
  const int global = c.args->origin[mu] + site.x[mu];
  const bool crossing =
    c.fixed->hop.phase[mu] && (face & 1 ? global < distance : global + distance >= c.args->global[mu]);
  const int flavour = in->flavours == 2 ? slice / in->ls % 2 : 0;
  const bool swapped = (c.fixed->hop.gparity >> mu & 1) && crossing;

  lq_cplx half[half_spins * colours];
  fetch_neighbour(half, c, lq_step(c, site, mu, face & 1 ? -distance : distance), face, minus,
                  swapped ? slice + (flavour ? -in->ls : in->ls) : slice);
  if (c.fixed->hop.phase[mu]) {
    const lq_cplx phase = crossing ? lq_leg_phase(c, face, flavour) : lq_constant(1, 0);
    LQ_UNROLL
    for (int i = 0; i < half_spins * colours; i++)
      half[i] = c.fixed->hop.phase[mu] == HOP_COMPLEX_PHASE ? lq_mul(phase, half[i]) : lq_scale(phase.re, half[i]);
  }

  lq_cplx u[colours * colours];
  const lq_format staged = staged_format();
  if (staged_pairs)
    lq_link_read(u, &staged, lq_shared, staged_slot, face);
  else if (distance == 1)
    lq_hop_link(u, colours, &c.fixed->hop.links, c.args->hop.links.data, slot, face);
  else
    lq_hop_link(u, colours, &c.fixed->hop.long_links, c.args->hop.long_links.data, slot, face);
  if (in->flavours == 2 && flavour != (swapped && face & 1)) {
    LQ_UNROLL
    for (int i = 0; i < colours * colours; i++) u[i] = lq_conj(u[i]);
  }
  LQ_UNROLL
  for (int s = 0; s < half_spins; s++) {
    lq_cplx w[colours];
    LQ_UNROLL
    for (int b = 0; b < colours; b++) lq_column_add(w, u, b, half[s * colours + b], colours);
    LQ_UNROLL
    for (int a = 0; a < colours; a++) {
      if (spins == 1)
        sum[a] = lq_add(sum[a], w[a]);
      else
        lq_spin_expand_add(sum, w[a], colours, s, a, mu, minus);
    }
  }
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
  if (active) {
    lq_cplx sum[spins * colours];
    lq_vector_zero(sum, spins * colours);
    LQ_UNROLL
    for (int face = 0; face < 8; face++) {
      add_leg(sum, c, site, slot, staged_slot, slice, face, 1);
      if (c.fixed->depth == 3) add_leg(sum, c, site, slot, staged_slot, slice, face, 3);
    }
    if (!c.fixed->hop.plain) lq_hop_epilogue(sum, spins * colours, c, slot, slice, &norm, &dot);
    LQ_STORE(sum, spins * colours, c, hop.out, slot, slice);
  }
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
  const bool active = present && (region == ALL || lq_site_near_face(c, site, c.fixed->depth) == (region == BOUNDARY));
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
