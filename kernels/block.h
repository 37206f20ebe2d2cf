/* Many fermion vectors at once: all the inner products of two batches, and linear combinations of a batch. A call keeps
 * a tile of `width` vectors in its registers, and the calls of one site share what they read through the caches. */
#ifndef LQ_KERNELS_BLOCK_H
#define LQ_KERNELS_BLOCK_H

#include "kernels/library.h"

enum { BLOCK_TILE = 4, BLOCK_SUMS = 2 * BLOCK_TILE * BLOCK_TILE };

LQ_SITE int block_at_most(int a, int b) { return a < b ? a : b; }

/* sums[i][j] = (left_i, right_j) for a tile of BLOCK_TILE by `width`, out of `rows` vectors of `left` from `first` on
 * and all of `right`. The index counts the tiles row by row. One that juts out repeats the last vector. */
LQ_KERNEL_ARGUMENTS(block_products, READS(fermions, left), READS(fermions, right), VALUE(int, first), VALUE(int, rows),
                    CONSTANT(width), SUMS(sums, BLOCK_SUMS))
LQ_KERNEL(block_products) {
  LQ_CONSTANT lq_format *format = a->right.format;
  const int slices = format->flavours * format->ls;
  const int tiles = (format->batch + a->width - 1) / a->width;
  LQ_ROLLED
  for (int slice = 0; slice < slices; slice++) {
    lq_cplx right[BLOCK_TILE][4 * LQ_MAX_COLOURS];
    LQ_UNROLL_FIXED
    for (int j = 0; j < a->width; j++) {
      const int column = block_at_most(index % tiles * a->width + j, format->batch - 1);
      lq_load(right[j], format->pairs, a->right, site, column * slices + slice);
    }
    LQ_UNROLL_FIXED
    for (int i = 0; i < BLOCK_TILE; i++) {
      const int row = a->first + block_at_most(index / tiles * BLOCK_TILE + i, a->rows - 1);
      lq_cplx left[4 * LQ_MAX_COLOURS];
      lq_load(left, format->pairs, a->left, site, row * slices + slice);
      LQ_UNROLL_FIXED
      for (int j = 0; j < a->width; j++) {
        const lq_cplx product = lq_vector_dot(left, right[j], format->pairs);
        lq_sum_add(a->sums, 2 * (BLOCK_TILE * i + j), product.re);
        lq_sum_add(a->sums, 2 * (BLOCK_TILE * i + j) + 1, product.im);
      }
    }
  }
}

/* out_j = sum_i in_(first + i) weights[i][j], and with `adds` what out_j held. A row of the weights has whole tiles.
 * The index is a slice of a vector, and within that a tile of `out`. */
LQ_KERNEL_ARGUMENTS(block_combine, UPDATES(fermions, out), READS(fermions, in), INPUT(weights), VALUE(int, first),
                    VALUE(int, rows), VALUE(int, adds), CONSTANT(width))
LQ_KERNEL(block_combine) {
  LQ_CONSTANT lq_format *format = a->out.format;
  const int slices = format->flavours * format->ls;
  const int tiles = (format->batch + a->width - 1) / a->width;
  const int slice = index / tiles;
  const int column = index % tiles * a->width;
  lq_cplx sum[BLOCK_TILE][4 * LQ_MAX_COLOURS];
  LQ_UNROLL_FIXED
  for (int j = 0; j < a->width; j++) {
    lq_vector_zero(sum[j], format->pairs);
    if (a->adds && column + j < format->batch)
      lq_load(sum[j], format->pairs, a->out, site, (column + j) * slices + slice);
  }
  for (int i = 0; i < a->rows; i++) {
    LQ_GLOBAL const double *weights = a->weights + 2 * ((long)i * tiles * a->width + column);
    lq_cplx in[4 * LQ_MAX_COLOURS];
    lq_load(in, format->pairs, a->in, site, (a->first + i) * slices + slice);
    LQ_UNROLL_FIXED
    for (long j = 0; j < a->width; j++) {
      const lq_cplx weight = lq_constant(weights[2 * j], weights[2 * j + 1]);
      LQ_UNROLL_FIXED
      for (int k = 0; k < format->pairs; k++) sum[j][k] = lq_mul_add(weight, in[k], sum[j][k]);
    }
  }
  LQ_UNROLL_FIXED
  for (int j = 0; j < a->width; j++)
    if (column + j < format->batch) lq_store(sum[j], format->pairs, a->out, site, (column + j) * slices + slice);
}

/* A complex number with parts from -1/2 to 1/2, from one half of 128 random bits. */
LQ_SITE lq_cplx block_uniform(lq_bits bits, int second) {
  return lq_complex(lq_uniform(second ? bits.word[2] : bits.word[0]) - (lq_number)0.5,
                    lq_uniform(second ? bits.word[3] : bits.word[1]) - (lq_number)0.5);
}

/* Such numbers, which depend on the seed, the global site and the slice alone. The index is the slice. */
LQ_KERNEL_ARGUMENTS(block_noise, WRITES(fermions, out), VALUE(long, seed))
LQ_KERNEL(block_noise) {
  const lq_random stream = lq_random_at(a->seed, LQ_RANDOM_NULL_VECTORS, lq_global_number(site), index);
  lq_cplx v[4 * LQ_MAX_COLOURS];
  LQ_UNROLL_FIXED
  for (int i = 0; i < a->out.format->pairs; i += 2) {
    const lq_bits bits = lq_random_draw(stream, i);
    v[i] = block_uniform(bits, 0);
    v[i + 1] = block_uniform(bits, 1);
  }
  lq_store(v, a->out.format->pairs, a->out, site, index);
}

/* The product of the links with such numbers. The index is their direction. */
LQ_KERNEL_ARGUMENTS(links_times_noise, READS(links, gauge), SUMS(sum, 1))
LQ_KERNEL(links_times_noise) {
  const lq_random stream = lq_random_at(0, LQ_RANDOM_NULL_VECTORS, lq_global_number(site), index);
  const lq_matrix u = lq_link(a->gauge, site, index);
  lq_cplx noise[10];
  LQ_UNROLL_FIXED
  for (int i = 0; i < 9; i += 2) {
    const lq_bits bits = lq_random_draw(stream, i);
    noise[i] = block_uniform(bits, 0);
    noise[i + 1] = block_uniform(bits, 1);
  }
  lq_sum_add(a->sum, 0, lq_vector_dot(noise, u.e, 9).re);
}

#endif
