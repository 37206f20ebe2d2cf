/* The hop. The extents, the formats and the epilogue are all constants here. */
#ifndef LQ_CUDA_HOP_CUH
#define LQ_CUDA_HOP_CUH

#include "cuda/kernel/hop_warp.cuh"
#include "cuda/kernel/sides.cuh"

constexpr int tile = lq_constants.hop.tile;
constexpr int slice_warps = lq_constants.hop.slice_warps;
constexpr int turns = lq_constants.hop.turns;
constexpr int staged_pairs = lq_constants.hop.staged_pairs;
constexpr int together = lq_constants.hop.together;
constexpr int group_slices = slice_warps * turns * together;
constexpr int slice_groups = (slices + group_slices - 1) / group_slices;
static_assert(tile == 1 || !staged_pairs, "a thread block stages one block of sites");

LQ_SITE lq_format links_format() { return staged_format(staged_pairs, 8); }
LQ_SITE lq_format term_format() { return staged_format(LQ_CLOVER_PAIRS, 2); }
LQ_SITE lq_spot *staged_spots() { return (lq_spot *)lq_shared; }
LQ_SITE char *staged_links() { return lq_shared + lq_constants.hop.staged_spots * CUDA_SPOTS_BYTES; }
LQ_SITE char *staged_term() { return staged_links() + 8 * links_format().record; }

LQ_SITE lq_spot spot_of(lq_call c, lq_site site) {
  const unsigned slot = (unsigned)lq_site_number(c, site) / 2;
  const unsigned chunks = slot / CUDA_WARP * (slices * c.fixed->hop.in.record / 16);
  return { chunks + slot % CUDA_WARP, 4 * chunks + slot % CUDA_WARP };
}

/* The warps of a site share its eight links, its neighbours' spots and two clover blocks among them. */
LQ_SITE void stage(lq_call c, lq_site site, int slot, int slice_warp) {
  const lq_format links = links_format();
  const lq_format term = term_format();
  LQ_UNROLL
  for (int face = 0; face < 8 * c.fixed->hop.staged_spots; face++)
    if (face * slice_warps / 8 == slice_warp)
      staged_spots()[face * CUDA_WARP + threadIdx.x % CUDA_WARP] = spot_of(c, lq_across(c, site, face, 1));
  LQ_UNROLL
  for (int i = 0; i < (8 + slice_warps - 1) / slice_warps; i++) {
    const int face = i * slice_warps + slice_warp;
    lq_cplx u[10] = {};
    if (8 % slice_warps && face >= 8) continue; /* with no branch, the loads go together */
    lq_hop_link(u, 3, &c.fixed->hop.links, c.args->hop.links.data, slot, face);
    lq_record_store(u, links.record / CUDA_WARP / sizeof *u, &links, staged_links(), threadIdx.x % CUDA_WARP, face);
  }
  for (int half = slice_warps - 1 - slice_warp; c.fixed->hop.staged_term && half < 2; half += slice_warps) {
    lq_cplx entries[LQ_CLOVER_PAIRS];
    LQ_LOAD(entries, LQ_CLOVER_PAIRS, c, hop.term.clover, slot, half);
    lq_record_store(entries, LQ_CLOVER_PAIRS, &term, staged_term(), threadIdx.x % CUDA_WARP, half);
  }
}

LQ_SITE void apply_term(lq_cplx *sum, lq_call c, int slot) {
  lq_fixed_term fixed = c.fixed->hop.term;
  lq_varying_term term = c.args->hop.term;
  if (c.fixed->hop.staged_term) {
    fixed.clover = term_format();
    term.clover.data = staged_term();
  }
  lq_term_apply(sum, pairs, &fixed, &term, c.fixed->hop.staged_term ? threadIdx.x % CUDA_WARP : slot);
}

LQ_SITE void hop_slices(lq_call c, lq_site site, bool active, int slot, int first) {
  const lq_format staged = links_format();
  const int lane = threadIdx.x % CUDA_WARP;
  const char *input = c.args->hop.in.data + lq_wide_offset(&c.fixed->hop.in, 0, first);
#ifdef __CUDA_ARCH__
  asm("" : "+l"(input)); /* or each address would be added up anew from its three parts */
#endif
  lq_cplx sum[together][HOP_PAIRS];
  lq_real norm[together] = {};
  lq_cplx dot[together] = {};
  if (active) {
    lq_hop_slices(sum, together, c, site, slot, first,
                  staged_pairs ? lq_site_links{ &staged, staged_links(), lane, c.fixed->hop.staged_spots,
                                                staged_spots() + lane, input }
                               : lq_links_in(&c.fixed->hop.links, c.args->hop.links.data, slot));
    LQ_UNROLL
    for (int k = 0; k < together; k++) {
      if (!c.fixed->hop.plain) {
        apply_term(sum[k], c, slot);
        lq_hop_conclude(sum[k], pairs, c, slot, first + k, &norm[k], &dot[k]);
      }
      LQ_STORE(sum[k], pairs, c, hop.out, slot, first + k);
    }
  }
  LQ_UNROLL
  for (int k = 0; k < together; k++) leave_sums(c, norm[k], dot[k], slot, first + k);
}

extern "C" __global__ void LQ_BOUNDS lq_entry(const __grid_constant__ lq_varying args) {
  const lq_call c = { &lq_constants, &args };
  lq_await_earlier();
  const int warp = threadIdx.x / CUDA_WARP;
  const int lane = threadIdx.x % CUDA_WARP;
  const unsigned job = c.fixed->hop.sided ? take_job(args.hop.sides) : blockIdx.x;
  const int place = slices == 1 ? job * (blockDim.x / CUDA_WARP) + warp : job / slice_groups * tile + warp % tile;
  const int block = block_at(c, place);
  const int slot = CUDA_WARP * block + lane;
  const lq_site site = lq_half_site_at(c, args.hop.out.parity, slot);
  const bool active = block >= 0 && is_active(c, site, slot);
  const int slice_warp = slices == 1 ? 0 : warp / tile;

  if (staged_pairs && active) stage(c, site, slot, slice_warp);
  if (staged_pairs) __syncthreads();
#pragma unroll 1
  for (int turn = 0; turn < turns; turn++) {
    const int slice = ((job % slice_groups * turns + turn) * slice_warps + slice_warp) * together;
    if (block >= 0 && (slices % group_slices == 0 || slice < slices)) hop_slices(c, site, active, slot, slice);
    asm volatile("" ::: "memory"); /* or the links would be kept in registers, which are too few */
  }
}

#endif
