/* The small kernels of a multigrid set-up: see lq_multigrid_ops. Unless one says otherwise, a bin is a vector of
 * field[0] and an item a slot. */
#ifndef LQ_SITE_COARSE_SETUP_H
#define LQ_SITE_COARSE_SETUP_H

#include "kernels/site/random.h"
#include "site/kernel/aggregate.h"

/* The seed is in the first two words. */
LQ_TUNED_KERNEL(null_noise) {
  const lq_format *format = &c.fixed->field[0];
  const int colour = item % format->site_slots;
  if (colour >= format->colours) return;
  const unsigned long seed = (unsigned long)(unsigned)c.args->word[1] << 32 | (unsigned)c.args->word[0];
  const lq_random stream =
    lq_random_at((long)seed, LQ_RANDOM_NULL_VECTORS, (long)lq_site_global_number(c, lq_any_site_of_slot(c, item)), bin);
  lq_cplx v[AGGREGATE_MAX_PAIRS];
  lq_bits bits = { { 0, 0, 0, 0 } };
  LQ_UNROLL_FIXED
  for (int i = 0; i < format->pairs; i++) {
    if (i % 4 == 0) bits = lq_random_draw(stream, colour + i / 4);
    v[i] = lq_complex((lq_real)(bits.word[i % 4] >> 16) / 32768 - 1, (lq_real)(bits.word[i % 4] & 0xffff) / 32768 - 1);
  }
  lq_store(v, format->pairs, c, 0, item, bin);
}

/* An item is a site, and value[0] the diagonal. */
LQ_TUNED_KERNEL(coarse_diagonal) {
  const lq_format *format = &c.fixed->field[0];
  const int slot = item * format->site_slots + bin % format->colours;
  lq_cplx v[2];
  lq_load(v, 2, c, 0, slot, bin);
  LQ_UNROLL
  for (int s = 0; s < 2; s++) v[s].re += s == bin / format->colours ? (lq_number)c.args->value[0] : 0;
  lq_store(v, 2, c, 0, slot, bin);
}

/* One step of Gauss-Jordan inversion from field[1] to field[0], with word[0] as the pivot's column. */
LQ_TUNED_KERNEL(coarse_eliminate) {
  const lq_format *format = &c.fixed->field[0];
  const int k = c.args->word[0];
  const int colour = item % format->site_slots;
  const int pivot_slot = item - colour + k % format->colours;
  const int lower = k >= format->colours;
  if (colour >= format->colours) return;
  lq_cplx v[2];
  lq_cplx column[2];
  lq_load(v, 2, c, 1, pivot_slot, k);
  const lq_cplx pivot = lower ? v[1] : v[0];
  lq_cplx row = lq_scale(1 / lq_norm2(pivot), lq_conj(pivot));
  lq_vector_zero(v, 2);
  if (bin != k) {
    lq_load(v, 2, c, 1, pivot_slot, bin);
    row = lq_mul(row, lower ? v[1] : v[0]);
    lq_load(v, 2, c, 1, item, bin);
  }
  lq_load(column, 2, c, 1, item, k);
  LQ_UNROLL
  for (int s = 0; s < 2; s++) v[s] = item == pivot_slot && s == lower ? row : lq_mul_add(lq_neg(column[s]), row, v[s]);
  lq_store(v, 2, c, 0, item, bin);
}

/* There is one bin. */
LQ_TUNED_KERNEL(coarse_largest) {
  for (int vector = 0; vector < c.fixed->field[0].batch; vector++) {
    lq_cplx v[2];
    lq_load(v, 2, c, 0, item, vector);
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
    lq_load(sum, 2, c, 0, first + i, j);
    for (int k = 0; k < i; k++) {
      lq_load(a, 2, c, 0, first + k, i);
      lq_load(b, 2, c, 0, first + k, j);
      LQ_UNROLL
      for (int s = 0; s < 2; s++) sum[s] = lq_mul_add(lq_neg(lq_conj(a[s])), b[s], sum[s]);
    }
    lq_load(a, 2, c, 0, first + i, i);
    LQ_UNROLL
    for (int s = 0; s < 2; s++) {
      const lq_real least = (lq_number)c.args->value[0] * a[s].re;
      const int kept = sum[s].re > least && least > 0;
      if (i == j) *lost += !kept;
      sum[s] = i < j ? lq_scale(a[s].re * (1 - a[s].im), sum[s])
                     : lq_complex(1 / sqrt(kept        ? sum[s].re
                                           : least > 0 ? least
                                                       : 1),
                                  !kept);
    }
    lq_store(sum, 2, c, 0, first + i, j);
  }
}

/* Column j of U^-1, from the columns before it and that of U. */
LQ_SITE void inverse_column(lq_call c, int first, int j) {
  lq_cplx diagonal[2];
  lq_load(diagonal, 2, c, 0, first + j, j);
  for (int i = 0; i < c.fixed->field[0].colours; i++) {
    lq_cplx sum[2] = { lq_constant(i == j, 0), lq_constant(i == j, 0) };
    for (int k = i; k < j; k++) {
      lq_cplx a[2];
      lq_cplx b[2];
      lq_load(a, 2, c, 0, first + i, k);
      lq_load(b, 2, c, 0, first + k, j);
      LQ_UNROLL
      for (int s = 0; s < 2; s++) sum[s] = lq_mul_add(lq_neg(a[s]), b[s], sum[s]);
    }
    LQ_UNROLL
    for (int s = 0; s < 2; s++) sum[s] = lq_scale(diagonal[s].re, sum[s]);
    lq_store(sum, 2, c, 0, first + i, j);
  }
}

/* An item is a site, value[0] the threshold, and the sum counts lost pivots. */
LQ_TUNED_KERNEL(inverse_cholesky) {
  const lq_format *format = &c.fixed->field[0];
  for (int j = 0; j < format->colours; j++) cholesky_column(c, item * format->site_slots, j, sums);
  for (int j = 0; j < format->colours; j++) inverse_column(c, item * format->site_slots, j);
}

#endif
