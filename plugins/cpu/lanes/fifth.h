/* The fifth dimension's matrix as a recurrence in s: see lq_fifth. The fields have the precision of the arithmetic. */
#ifndef LQ_CPU_LANES_FIFTH_H
#define LQ_CPU_LANES_FIFTH_H

#include "cpu/lanes/hop.h"

/* v times one of a slice's coefficients, plus sum. */
LQ_SITE lq_cplx weigh_add(bool real, const double *slice, long which, lq_cplx v, lq_cplx sum) {
  const lq_cplx weight = lq_constant(slice[2 * which], slice[2 * which + 1]);
  return real ? lq_scale_add(weight.re, v, sum) : lq_mul_add(weight, v, sum);
}

/* One spin's state fits the registers. The four spins of a vector of sites ask for the next one's memory in order. */
LQ_SITE void recur_spin(bool real, lq_call c, int slot, int vector, long spin) {
  const lq_varying_fifth *args = &c.args->fifth;
  const long ls = c.fixed->fifth.out.ls;
  const size_t start = record_offset(&c.fixed->fifth.out, slot, vector * (int)ls);
  const lq_cplx *in = (const lq_cplx *)(args->in.data + start);
  const lq_cplx *x = c.fixed->fifth.x.pairs ? (const lq_cplx *)(args->x.data + start) : NULL;
  lq_cplx *out = (lq_cplx *)(args->out.data + start);
  const double *coefficients = args->recurrence + spin / 2 * ls * 2 * LQ_RECURRENCE_COEFFICIENTS;
  const lq_real x_scale = lq_splat((lq_number)args->x_scale);
  lq_cplx state[3];
  lq_vector_zero(state, 3);
  for (long s = 0; s < ls; s++) {
    const double *slice = coefficients + s * 2 * LQ_RECURRENCE_COEFFICIENTS;
    prefetch((const char *)(in + FIFTH_PAIRS * ls + 3 * (spin * ls + s)), sizeof state);
    LQ_UNROLL
    for (long a = 0; a < 3; a++)
      state[a] = weigh_add(real, slice, LQ_RECURRENCE_START, in[FIFTH_PAIRS * s + 3 * spin + a], state[a]);
  }
  const bool rising = spin / 2 == args->reversed;
  for (long k = 0; k < ls; k++) {
    const long s = rising ? k : ls - 1 - k;
    const double *slice = coefficients + s * 2 * LQ_RECURRENCE_COEFFICIENTS;
    const long ahead = FIFTH_PAIRS * ls + 3 * (spin * ls + k);
    prefetch_to_write((const char *)(out + ahead), sizeof state);
    if (x) prefetch((const char *)(x + ahead), sizeof state);
    lq_cplx v[3];
    lq_cplx result[3];
    LQ_UNROLL
    for (long a = 0, i = FIFTH_PAIRS * s + 3 * spin; a < 3; a++, i++) {
      v[a] = in[i];
      result[a] = weigh_add(real, slice, LQ_RECURRENCE_DIRECT, v[a], x ? lq_scale(x_scale, x[i]) : lq_zero());
      result[a] = weigh_add(real, slice, LQ_RECURRENCE_READ, state[a], result[a]);
      state[a] = weigh_add(real, slice, LQ_RECURRENCE_KEEP, state[a],
                           weigh_add(real, slice, LQ_RECURRENCE_WRITE, v[a], lq_zero()));
    }
    lq_vector_copy(out + FIFTH_PAIRS * s + 3 * spin, result, 3);
  }
}

/* A bin is a vector and flavour, and an item a slot. */
LQ_TUNED_KERNEL(fifth_recurrence, fifth) {
  for (long spin = 0; spin < 4; spin++)
    if (c.fixed->fifth.real)
      recur_spin(true, c, item, bin, spin);
    else
      recur_spin(false, c, item, bin, spin);
}

#endif
