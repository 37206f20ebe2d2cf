/* Momentum phases, and sums over time slices with them. A momentum's table has a complex factor for each x, then for
 * each y and each z, and a site's phase is the product of its three. */
#ifndef LQ_KERNELS_MOMENTA_H
#define LQ_KERNELS_MOMENTA_H

#include "kernels/library.h"

/* The sums live in a GPU's registers. With 8 momenta they spilled, and took most of the contractions' compiling. */
enum { CHANNELS_AT_ONCE = 4, MOMENTA_AT_ONCE = 2, PROJECTED_SUMS = 2 * CHANNELS_AT_ONCE * MOMENTA_AT_ONCE };

LQ_SITE lq_cplx phase_at(lq_site site, LQ_GLOBAL const double *tables, int momentum) {
  const long y = lq_lattice_extent(site, 0);
  const long z = y + lq_lattice_extent(site, 1);
  LQ_GLOBAL const double *table = tables + 2 * (z + lq_lattice_extent(site, 2)) * momentum;
  const lq_cplx in_plane = lq_mul(lq_gather_aligned(table, lq_to_offset(2 * lq_coordinate(site, 0))),
                                  lq_gather_aligned(table + 2 * y, lq_to_offset(2 * lq_coordinate(site, 1))));
  return lq_mul(in_plane, lq_gather_aligned(table + 2 * z, lq_to_offset(2 * lq_coordinate(site, 2))));
}

/* A channel is the sum of `parts` consecutive slices of `in`. The index runs over blocks of the momenta, and within
 * that over blocks of the channels. Its sums are [momentum][channel][re, im]. */
LQ_KERNEL_ARGUMENTS(project_momenta, READS(array, in), INPUT(tables), VALUE(int, channels), VALUE(int, parts),
                    VALUE(int, momenta), SUMS(sums, PROJECTED_SUMS))
LQ_KERNEL(project_momenta) {
  const int blocks = (a->channels + CHANNELS_AT_ONCE - 1) / CHANNELS_AT_ONCE;
  lq_cplx value[CHANNELS_AT_ONCE];
  LQ_UNROLL
  for (int c = 0; c < CHANNELS_AT_ONCE; c++) {
    const int channel = index % blocks * CHANNELS_AT_ONCE + c;
    value[c] = lq_zero();
    LQ_ROLLED
    for (int part = 0; part < a->parts && channel < a->channels; part++) {
      lq_cplx z;
      lq_load(&z, 1, a->in, site, channel * a->parts + part);
      value[c] = lq_add(value[c], z);
    }
  }
  LQ_UNROLL_FIXED
  for (int p = 0; p < MOMENTA_AT_ONCE; p++) {
    const int momentum = index / blocks * MOMENTA_AT_ONCE + p;
    if (momentum >= a->momenta) continue;
    const lq_cplx phase = phase_at(site, a->tables, momentum);
    LQ_UNROLL
    for (int c = 0; c < CHANNELS_AT_ONCE; c++) {
      const lq_cplx term = lq_mul(phase, value[c]);
      lq_sum_add(a->sums, 2 * (CHANNELS_AT_ONCE * p + c), term.re);
      lq_sum_add(a->sums, 2 * (CHANNELS_AT_ONCE * p + c) + 1, term.im);
    }
  }
}

/* Multiply the time slice `time` by the conjugate of the phase, and clear all others. The index is a slice of the
 * field.
 */
LQ_KERNEL_ARGUMENTS(give_momentum, UPDATES(fermions, field), INPUT(table), VALUE(int, time))
LQ_KERNEL(give_momentum) {
  const lq_mask there = lq_where(lq_int_equal(lq_coordinate(site, 3), a->time));
  const lq_cplx phase = lq_conj(phase_at(site, a->table, 0));
  const int pairs = a->field.format->pairs;
  lq_cplx v[4 * LQ_MAX_COLOURS];
  lq_load(v, pairs, a->field, site, index);
  LQ_UNROLL_FIXED
  for (int i = 0; i < pairs; i++) v[i] = lq_complex_select(there, lq_mul(phase, v[i]), lq_zero());
  lq_store(v, pairs, a->field, site, index);
}

/* |field|^2 over the whole batch. */
LQ_KERNEL_ARGUMENTS(slice_norms, READS(fermions, field), SUMS(norms, 1))
LQ_KERNEL(slice_norms) { lq_sum_add(a->norms, 0, lq_site_norm2(a->field, site, 0, a->field.format->slices, 1)); }

#endif
