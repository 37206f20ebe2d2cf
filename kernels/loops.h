/* Disconnected loops. The index is a vector of the batch. */
#ifndef LQ_KERNELS_LOOPS_H
#define LQ_KERNELS_LOOPS_H

#include "kernels/library.h"

/* The pieces of all noise vectors are numbered in a row, and the batch has those from `first` on that come before
 * `end`. A vector has `components` times `places` pieces, the components running fastest. A place is `place_sites`
 * consecutive sites. Each component of flavour 0 is a random power of i. */
LQ_KERNEL_ARGUMENTS(diluted_noise, WRITES(fermions, out), VALUE(long, seed), VALUE(long, first), VALUE(long, end),
                    VALUE(int, components), VALUE(int, places), VALUE(long, place_sites))
LQ_KERNEL(diluted_noise) {
  LQ_CONSTANT lq_format *format = a->out.format;
  const long piece = a->first + index;
  const int component = (int)(piece % a->components);
  const long start = piece / a->components % a->places * a->place_sites;
  const lq_offset number = lq_global_number(site);
  lq_real position = lq_splat(0);
  LQ_UNROLL
  for (int mu = 3; mu >= 0; mu--)
    position = position * (lq_number)lq_lattice_extent(site, mu) + lq_to_real(lq_coordinate(site, mu));
  const lq_mask inside = lq_everywhere(piece < a->end) & lq_at_most(lq_splat((lq_number)start), position) &
                         lq_less(position, lq_splat((lq_number)(start + a->place_sites)));
  const lq_bits bits =
    lq_random_draw(lq_random_at(a->seed, LQ_RANDOM_NOISE, number, piece / a->components / a->places), 1);
  for (int flavour = 0; flavour < format->flavours; flavour++) {
    lq_cplx v[4 * LQ_MAX_COLOURS];
    LQ_UNROLL_FIXED
    for (int i = 0; i < format->pairs; i++) {
      const lq_real sign = lq_minus_one_to(lq_word_is_odd(bits.word[0] >> i));
      const lq_cplx power = lq_complex_select(lq_where(lq_word_is_odd(bits.word[1] >> i)),
                                              lq_complex(lq_splat(0), sign), lq_complex(sign, lq_splat(0)));
      v[i] = flavour == 0 && i % a->components == component ? lq_complex_select(inside, power, lq_zero()) : lq_zero();
    }
    lq_store(v, format->pairs, a->out, site, index * format->flavours + flavour);
  }
}

enum { LOOP_SUMS = 32 };

/* products[i][j][re, im] is the sum of conj(source[i]) solution[j] over the colours of flavour 0. */
LQ_KERNEL_ARGUMENTS(loop_products, READS(fermions, source), READS(fermions, solution), SUMS(products, LOOP_SUMS))
LQ_KERNEL(loop_products) {
  LQ_CONSTANT lq_format *format = a->source.format;
  lq_cplx eta[4 * LQ_MAX_COLOURS];
  lq_cplx psi[4 * LQ_MAX_COLOURS];
  lq_load(eta, format->pairs, a->source, site, index * format->flavours);
  lq_load(psi, format->pairs, a->solution, site, index * format->flavours);
  LQ_UNROLL_FIXED
  for (int ij = 0; ij < format->spins * format->spins; ij++) {
    lq_cplx product = lq_zero();
    LQ_UNROLL_FIXED
    for (int c = 0; c < format->colours; c++)
      product = lq_mul_add(lq_conj(eta[ij / 4 * format->colours + c]), psi[ij % 4 * format->colours + c], product);
    lq_sum_add(a->products, 2 * ij, product.re);
    lq_sum_add(a->products, 2 * ij + 1, product.im);
  }
}

#endif
