/* The restrictor and the prolongator where a thread has one site. A bin is a few vectors of the batch, so that the
 * threads that read the same null vectors run together and share them in the cache. */
#ifndef LQ_SOLVER_BLOCK_TRANSFER_H
#define LQ_SOLVER_BLOCK_TRANSFER_H

#include "kernels/solver/aggregate.h"

/* What the thread so many lanes away has. Only a backend whose threads can meet is given more than one of `parts`. */
#ifndef LQ_FROM_LANE
#define LQ_FROM_LANE(value, distance) (value)
#endif

/* The first site of the block with this number. False if there is no such block. */
LQ_SITE int block_corner(lq_site *corner, lq_call c, unsigned number) {
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    const int block = c.fixed->aggregate.block[mu];
    const unsigned across = c.fixed->extent[mu] / block;
    corner->x[mu] = number % across * block;
    number /= across;
  }
  return number == 0;
}

/* The slot with the number k in the layers of its block that count, or -1 for one beyond them. */
LQ_SITE int block_slot(lq_call c, lq_site corner, unsigned k) {
  LQ_CONSTANT int *layers = c.fixed->aggregate.layers;
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++)
    if (layers[mu] < c.fixed->aggregate.block[mu]) corner.x[mu] += c.args->aggregate.first_layer;
  const unsigned site_slots = c.fixed->aggregate.fine.site_slots;
  const int halved = !c.fixed->whole;
  const int colour = k % site_slots;
  lq_site site = corner;
  k /= site_slots;
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) {
    const unsigned count = mu == 0 ? (layers[0] + halved) >> halved : layers[mu];
    site.x[mu] += k % count << (mu == 0 ? halved : 0);
    k /= count;
  }
  if (halved) site.x[0] += lq_site_parity(site) ^ c.args->aggregate.fine.parity;
  if (site.x[0] >= corner.x[0] + layers[0]) return -1;
  return lq_coarse_number(c, site) * site_slots + colour;
}

LQ_SITE lq_real sum_over_parts(lq_real sum, int parts) {
  LQ_UNROLL
  for (int distance = 1; distance < parts; distance *= 2) sum += LQ_FROM_LANE(sum, distance);
  return sum;
}

/* `parts` neighbouring lanes share a block of the lattice and take its slots in turn, so a warp reads whole rows in x.
 * Neighbouring warps take other null vectors on the same blocks. Only the last few additions cross threads. */
LQ_TUNED_KERNEL(restrict_blocks, aggregate) {
  LQ_CONSTANT lq_fixed_aggregate *shape = &c.fixed->aggregate;
  const int pairs = shape->fine.pairs;
  const int vectors = shape->vectors;
  const int colours = shape->colours;
  const int parts = shape->parts;
  const int lanes = shape->fine.lanes;
  const int warp = item / lanes;
  const int first_colour = warp % (shape->basis.batch / colours) * colours;
  const int part = item % parts;
  lq_site corner;
  const int exists = block_corner(&corner, c, (warp / (shape->basis.batch / colours) * lanes + item % lanes) / parts);
  lq_cplx sum[AGGREGATE_TILE * AGGREGATE_TILE][2];
  LQ_UNROLL
  for (int i = 0; i < colours * vectors; i++) lq_vector_zero(sum[i], 2);
  LQ_ROLLED
  for (int k = part; exists && k < lq_block_slots(c.fixed); k += parts) {
    const int slot = block_slot(c, corner, k);
    if (slot < 0) continue;
    lq_cplx fine[AGGREGATE_TILE][AGGREGATE_MAX_PAIRS];
    LQ_UNROLL
    for (int v = 0; v < vectors; v++) LQ_LOAD(fine[v], pairs, c, aggregate.fine, slot, bin * vectors + v);
    LQ_UNROLL
    for (int j = 0; j < colours; j++) {
      lq_cplx basis[AGGREGATE_MAX_PAIRS];
      LQ_LOAD(basis, pairs, c, aggregate.basis, slot, first_colour + j);
      LQ_UNROLL
      for (int v = 0; v < vectors; v++) lq_restrict_add(sum[v * colours + j], basis, fine[v], pairs);
    }
  }
  const lq_aggregate to = lq_aggregate_of(c, corner);
  LQ_CONSTANT lq_format *format = &c.fixed->aggregate.coarse[0];
  LQ_GLOBAL char *base = to.part ? c.args->aggregate.coarse[1].data : c.args->aggregate.coarse[0].data;
  LQ_UNROLL
  for (int i = 0; i < colours * vectors; i++) {
    LQ_UNROLL
    for (int s = 0; s < 2; s++)
      sum[i][s] = lq_complex(sum_over_parts(sum[i][s].re, parts), sum_over_parts(sum[i][s].im, parts));
    if (!exists || part != i % parts) continue;
    const int slot = to.first_slot + first_colour + i % colours;
    lq_cplx total[2];
    lq_record_load(total, 2, format, base, slot, bin * vectors + i / colours);
    lq_aggregate_orient(sum[i], pairs, c);
    total[0] = lq_add(total[0], sum[i][0]);
    total[1] = lq_add(total[1], sum[i][1]);
    lq_record_store(total, 2, format, base, slot, bin * vectors + i / colours);
  }
}

/* An item is a fine slot. */
LQ_TUNED_KERNEL(prolong_blocks, aggregate) {
  LQ_CONSTANT lq_fixed_aggregate *shape = &c.fixed->aggregate;
  const int pairs = shape->fine.pairs;
  const int vectors = shape->vectors;
  const int colours = shape->colours;
  const lq_site site = lq_any_site_of_slot(c, &c.fixed->aggregate.fine, c.args->aggregate.fine.parity, item);
  const lq_aggregate from = lq_aggregate_of(c, site);
  LQ_GLOBAL const char *base = from.part ? c.args->aggregate.coarse[1].data : c.args->aggregate.coarse[0].data;
  lq_cplx fine[AGGREGATE_TILE][AGGREGATE_MAX_PAIRS];
  LQ_UNROLL
  for (int v = 0; v < vectors; v++) lq_vector_zero(fine[v], pairs);
  LQ_ROLLED
  for (int first = 0; first < shape->basis.batch; first += colours) {
    LQ_UNROLL
    for (int j = 0; j < colours; j++) {
      lq_cplx basis[AGGREGATE_MAX_PAIRS];
      LQ_LOAD(basis, pairs, c, aggregate.basis, item, first + j);
      LQ_UNROLL
      for (int v = 0; v < vectors; v++) {
        lq_cplx coarse[2];
        lq_record_load(coarse, 2, &c.fixed->aggregate.coarse[0], base, from.first_slot + first + j, bin * vectors + v);
        lq_aggregate_orient(coarse, pairs, c);
        lq_prolong_add(fine[v], basis, coarse, pairs);
      }
    }
  }
  LQ_UNROLL
  for (int v = 0; v < vectors; v++) LQ_STORE(fine[v], pairs, c, aggregate.fine, item, bin * vectors + v);
}

#endif
