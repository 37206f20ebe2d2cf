/* The small kernels of a multigrid set-up: see lq_multigrid_ops. Unless one says otherwise, a bin is a vector of
 * the field and an item a slot. */
#ifndef LQ_SOLVER_COARSE_SETUP_H
#define LQ_SOLVER_COARSE_SETUP_H

#include "kernels/site/random.h"
#include "kernels/solver/aggregate.h"

/* 16 random bits as a number from -1 to 1. */
LQ_SITE lq_real centred(unsigned bits) { return (lq_real)bits / (1 << 15) - 1; }

LQ_TUNED_KERNEL(null_noise, setup) {
  LQ_CONSTANT lq_format *format = &c.fixed->setup.field;
  const int colour = item % format->site_slots;
  if (colour >= format->colours) return;
  const lq_site site = lq_any_site_of_slot(c, format, c.args->setup.field.parity, item);
  const lq_random stream =
    lq_random_at((long)c.args->setup.seed, LQ_RANDOM_NULL_VECTORS, (long)lq_site_global_number(c, site), bin);
  lq_cplx v[AGGREGATE_MAX_PAIRS];
  lq_bits bits = { { 0, 0, 0, 0 } };
  LQ_UNROLL_FIXED
  for (int i = 0; i < format->pairs; i++) {
    if (i % 4 == 0) bits = lq_random_draw(stream, colour + i / 4);
    v[i] = lq_complex(centred(bits.word[i % 4] >> 16), centred(bits.word[i % 4] % (1U << 16)));
  }
  LQ_STORE(v, format->pairs, c, setup.field, item, bin);
}

/* An item is a site. */
LQ_TUNED_KERNEL(coarse_diagonal, setup) {
  LQ_CONSTANT lq_format *format = &c.fixed->setup.field;
  const int slot = item * format->site_slots + bin % format->colours;
  lq_cplx v[2];
  LQ_LOAD(v, 2, c, setup.field, slot, bin);
  LQ_UNROLL
  for (int s = 0; s < 2; s++) v[s].re += s == bin / format->colours ? (lq_number)c.args->setup.diagonal : 0;
  LQ_STORE(v, 2, c, setup.field, slot, bin);
}

/* One step of Gauss-Jordan inversion from `before` to `field`. */
LQ_TUNED_KERNEL(coarse_eliminate, setup) {
  LQ_CONSTANT lq_format *format = &c.fixed->setup.field;
  const int k = c.args->setup.pivot_column;
  const int colour = item % format->site_slots;
  const int pivot_slot = item - colour + k % format->colours;
  const int lower = k >= format->colours;
  if (colour >= format->colours) return;
  lq_cplx v[2];
  lq_cplx column[2];
  LQ_LOAD(v, 2, c, setup.before, pivot_slot, k);
  const lq_cplx pivot = lower ? v[1] : v[0];
  lq_cplx row = lq_scale(1 / lq_norm2(pivot), lq_conj(pivot));
  lq_vector_zero(v, 2);
  if (bin != k) {
    LQ_LOAD(v, 2, c, setup.before, pivot_slot, bin);
    row = lq_mul(row, lower ? v[1] : v[0]);
    LQ_LOAD(v, 2, c, setup.before, item, bin);
  }
  LQ_LOAD(column, 2, c, setup.before, item, k);
  LQ_UNROLL
  for (int s = 0; s < 2; s++) v[s] = item == pivot_slot && s == lower ? row : lq_mul_add(lq_neg(column[s]), row, v[s]);
  LQ_STORE(v, 2, c, setup.field, item, bin);
}

/* There is one bin. */
LQ_TUNED_KERNEL(coarse_largest, setup) {
  for (int vector = 0; vector < c.fixed->setup.field.batch; vector++) {
    lq_cplx v[2];
    LQ_LOAD(v, 2, c, setup.field, item, vector);
    LQ_UNROLL
    for (int s = 0; s < 2; s++) {
      lq_keep_largest(&sums[0], lq_abs(v[s].re));
      lq_keep_largest(&sums[0], lq_abs(v[s].im));
    }
  }
}

/* Column j of U, for both spins. A diagonal entry is kept as 1 / U_jj, with an imaginary part of 1 if it was lost. */
LQ_SITE void cholesky_column(lq_call c, int first, int j, lq_sum *lost) {
  lq_cplx sum[2];
  lq_cplx a[2];
  lq_cplx b[2];
  for (int i = 0; i <= j; i++) {
    LQ_LOAD(sum, 2, c, setup.field, first + i, j);
    for (int k = 0; k < i; k++) {
      LQ_LOAD(a, 2, c, setup.field, first + k, i);
      LQ_LOAD(b, 2, c, setup.field, first + k, j);
      LQ_UNROLL
      for (int s = 0; s < 2; s++) sum[s] = lq_mul_add(lq_neg(lq_conj(a[s])), b[s], sum[s]);
    }
    LQ_LOAD(a, 2, c, setup.field, first + i, i);
    LQ_UNROLL
    for (int s = 0; s < 2; s++) {
      const lq_real least = (lq_number)c.args->setup.threshold * a[s].re;
      const int kept = sum[s].re > least && least > 0;
      if (i == j) *lost += !kept;
      sum[s] = i < j ? lq_scale(a[s].re * (1 - a[s].im), sum[s])
                     : lq_complex(1 / sqrt(kept        ? sum[s].re
                                           : least > 0 ? least
                                                       : 1),
                                  !kept);
    }
    LQ_STORE(sum, 2, c, setup.field, first + i, j);
  }
}

/* Column j of U^-1, from the columns before it and that of U. */
LQ_SITE void inverse_column(lq_call c, int first, int j) {
  lq_cplx diagonal[2];
  LQ_LOAD(diagonal, 2, c, setup.field, first + j, j);
  for (int i = 0; i < c.fixed->setup.field.colours; i++) {
    lq_cplx sum[2] = { lq_constant(i == j, 0), lq_constant(i == j, 0) };
    for (int k = i; k < j; k++) {
      lq_cplx a[2];
      lq_cplx b[2];
      LQ_LOAD(a, 2, c, setup.field, first + i, k);
      LQ_LOAD(b, 2, c, setup.field, first + k, j);
      LQ_UNROLL
      for (int s = 0; s < 2; s++) sum[s] = lq_mul_add(lq_neg(a[s]), b[s], sum[s]);
    }
    LQ_UNROLL
    for (int s = 0; s < 2; s++) sum[s] = lq_scale(diagonal[s].re, sum[s]);
    LQ_STORE(sum, 2, c, setup.field, first + i, j);
  }
}

/* An item is a site, and the sum counts lost pivots. */
LQ_TUNED_KERNEL(inverse_cholesky, setup) {
  LQ_CONSTANT lq_format *format = &c.fixed->setup.field;
  for (int j = 0; j < format->colours; j++) cholesky_column(c, item * format->site_slots, j, sums);
  for (int j = 0; j < format->colours; j++) inverse_column(c, item * format->site_slots, j);
}

#endif
