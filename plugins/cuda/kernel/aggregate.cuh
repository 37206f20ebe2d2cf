/* The restrictor and the prolongator. A bin is a few vectors of the batch, so that the thread blocks that read the same
 * null vectors run together and share them in the L2 cache. */
#ifndef LQ_CUDA_AGGREGATE_CUH
#define LQ_CUDA_AGGREGATE_CUH

#include "cuda/kernel/blocks.h"
#include "site/kernel/aggregate.h"

constexpr int PAIRS = lq_constants.aggregate.fine.pairs;
constexpr int NULL_VECTORS = lq_constants.aggregate.basis.batch;
constexpr int VECTORS = lq_constants.aggregate.vectors;
constexpr int COLOURS = lq_constants.aggregate.colours;
constexpr int PARTS = lq_constants.aggregate.parts;

/* The first site of the block with this number. False if there is no such block. */
LQ_SITE bool block_corner(lq_site *corner, lq_call c, unsigned number) {
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    const int block = c.fixed->aggregate.block[mu];
    const unsigned across = c.fixed->local[mu] / block;
    corner->x[mu] = number % across * block;
    number /= across;
  }
  return number == 0;
}

/* The slot with the number k in its block, or -1 for one that does not count. */
LQ_SITE int block_slot(lq_call c, lq_site corner, unsigned k) {
  const int *block = c.fixed->aggregate.block;
  const unsigned site_slots = c.fixed->aggregate.fine.site_slots;
  const int halved = !c.fixed->whole;
  const int colour = k % site_slots;
  lq_site site = corner;
  k /= site_slots;
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    const unsigned count = mu == 0 ? (block[0] + halved) >> halved : block[mu];
    site.x[mu] += k % count << (mu == 0 ? halved : 0);
    k /= count;
  }
  if (halved) site.x[0] += lq_site_parity(site) ^ c.args->aggregate.fine.parity;
  if (site.x[0] >= corner.x[0] + block[0] || !lq_aggregate_takes(c, site)) return -1;
  return lq_coarse_number(c, site) * site_slots + colour;
}

LQ_SITE lq_real sum_over_parts(lq_real sum) {
  LQ_UNROLL
  for (int distance = 1; distance < PARTS; distance *= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  return sum;
}

/* PARTS neighbouring lanes share a block of the lattice and take its slots in turn, so a warp reads whole rows in x.
 * Neighbouring warps take other null vectors on the same blocks. Only the last few additions cross threads. */
LQ_TUNED_KERNEL(restrict_blocks, aggregate) {
  const int warp = item / CUDA_WARP;
  const int first_colour = warp % (NULL_VECTORS / COLOURS) * COLOURS;
  const int part = item % PARTS;
  lq_site corner;
  const bool exists =
    block_corner(&corner, c, (warp / (NULL_VECTORS / COLOURS) * CUDA_WARP + item % CUDA_WARP) / PARTS);
  lq_cplx sum[COLOURS * VECTORS][2];
  LQ_UNROLL
  for (int i = 0; i < COLOURS * VECTORS; i++) lq_vector_zero(sum[i], 2);
#pragma unroll 1
  for (int k = part; exists && k < lq_block_slots(c.fixed); k += PARTS) {
    const int slot = block_slot(c, corner, k);
    if (slot < 0) continue;
    lq_cplx fine[VECTORS][PAIRS];
    LQ_UNROLL
    for (int v = 0; v < VECTORS; v++) LQ_LOAD(fine[v], PAIRS, c, aggregate.fine, slot, bin * VECTORS + v);
    LQ_UNROLL
    for (int j = 0; j < COLOURS; j++) {
      lq_cplx basis[PAIRS];
      LQ_LOAD(basis, PAIRS, c, aggregate.basis, slot, first_colour + j);
      LQ_UNROLL
      for (int v = 0; v < VECTORS; v++) lq_restrict_add(sum[v * COLOURS + j], basis, fine[v], PAIRS);
    }
  }
  const lq_aggregate to = lq_aggregate_of(c, corner);
  const lq_format *format = &c.fixed->aggregate.coarse[0];
  char *base = to.part ? c.args->aggregate.coarse[1].data : c.args->aggregate.coarse[0].data;
  LQ_UNROLL
  for (int i = 0; i < COLOURS * VECTORS; i++) {
    LQ_UNROLL
    for (int s = 0; s < 2; s++) sum[i][s] = lq_complex(sum_over_parts(sum[i][s].re), sum_over_parts(sum[i][s].im));
    if (!exists || part != i % PARTS) continue;
    const int slot = to.first_slot + first_colour + i % COLOURS;
    lq_cplx total[2];
    lq_record_load(total, 2, format, base, slot, bin * VECTORS + i / COLOURS);
    lq_aggregate_orient(sum[i], PAIRS, c);
    total[0] = lq_add(total[0], sum[i][0]);
    total[1] = lq_add(total[1], sum[i][1]);
    lq_record_store(total, 2, format, base, slot, bin * VECTORS + i / COLOURS);
  }
}

/* An item is a fine slot. */
LQ_TUNED_KERNEL(prolong_blocks, aggregate) {
  const lq_site site = lq_any_site_of_slot(c, &c.fixed->aggregate.fine, c.args->aggregate.fine.parity, item);
  const lq_aggregate from = lq_aggregate_of(c, site);
  const char *base = from.part ? c.args->aggregate.coarse[1].data : c.args->aggregate.coarse[0].data;
  lq_cplx fine[VECTORS][PAIRS];
  LQ_UNROLL
  for (int v = 0; v < VECTORS; v++) lq_vector_zero(fine[v], PAIRS);
#pragma unroll 1
  for (int first = 0; first < NULL_VECTORS; first += COLOURS) {
    LQ_UNROLL
    for (int j = 0; j < COLOURS; j++) {
      lq_cplx basis[PAIRS];
      LQ_LOAD(basis, PAIRS, c, aggregate.basis, item, first + j);
      LQ_UNROLL
      for (int v = 0; v < VECTORS; v++) {
        lq_cplx coarse[2];
        lq_record_load(coarse, 2, &c.fixed->aggregate.coarse[0], base, from.first_slot + first + j, bin * VECTORS + v);
        lq_aggregate_orient(coarse, PAIRS, c);
        lq_prolong_add(fine[v], basis, coarse, PAIRS);
      }
    }
  }
  LQ_UNROLL
  for (int v = 0; v < VECTORS; v++) LQ_STORE(fine[v], PAIRS, c, aggregate.fine, item, bin * VECTORS + v);
}

#endif
