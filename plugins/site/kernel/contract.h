/* The contractions of the hadron table. field[0] is one parity of a propagator, a bin is a local time slice, and an
 * item one of its sites. word[0] to word[3] are the source's place. */
#ifndef LQ_SITE_CONTRACT_H
#define LQ_SITE_CONTRACT_H

#include "site/kernel/site.h"
#include "site/math/spin.h"

enum { CONTRACT_MOMENTUM_COUNT = 4, CONTRACT_MOMENTA }; /* words */

LQ_SITE int contract_slot(lq_call c, int bin, int item) { return lq_slot_of(c, bin * c.args->items + item); }

/* The site's global coordinates, less the source's. */
LQ_SITE lq_site contract_offset(lq_call c, int bin, int item) {
  lq_site site = lq_half_site_at(c, c.args->parity[0], bin * c.args->items + item);
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++) site.x[mu] += c.args->origin[mu] - c.args->word[mu];
  return site;
}

LQ_KERNEL(slice_norms) {
  const lq_format *format = &c.fixed->field[0];
  const int slot = contract_slot(c, bin, item);
  double norm = 0;
  for (int slice = 0; slice < format->slices; slice++) {
    lq_cplx v[4 * LQ_MAX_COLOURS];
    lq_load(v, format->pairs, c, 0, slot, slice);
    norm += lq_vector_norm2(v, format->pairs);
  }
  const lq_site offset = contract_offset(c, bin, item);
  LQ_UNROLL_FIXED
  for (int p = 0; p < c.fixed->sums; p++) {
    if (p >= c.args->word[CONTRACT_MOMENTUM_COUNT]) continue;
    double turns = 0;
    LQ_UNROLL
    for (int i = 0; i < 3; i++)
      turns +=
        (double)(c.args->word[CONTRACT_MOMENTA + 3 * p + i] * offset.x[i] % c.args->global[i]) / c.args->global[i];
    sums[p] += norm * cos(6.283185307179586477 * turns);
  }
}

/* The four columns of one source colour are read once for all 16 sums. */
LQ_SITE void spin_products_add(lq_call c, int colours, int slot, int colour, int flavour, lq_sum *sums) {
  lq_cplx column[4][4 * LQ_MAX_COLOURS];
  LQ_UNROLL
  for (int j = 0; j < 4; j++)
    lq_load(column[j], 4 * colours, c, 0, slot, (j * colours + colour) * c.fixed->field[0].flavours + flavour);
  LQ_UNROLL
  for (int d = 0; d < 4; d++) {
    LQ_UNROLL
    for (int i = 0; i < 4; i++) {
      const lq_cplx *left = column[i ^ d] + (long)i * colours;
      sums[d] += lq_vector_norm2(left, colours);
      LQ_UNROLL
      for (int j = i + 1; j < 4; j++)
        sums[4 * (i ^ j) + d] += 2 * lq_vector_dot(left, column[j ^ d] + (long)j * colours, colours).re;
    }
  }
}

LQ_KERNEL(spin_products) {
  const lq_format *format = &c.fixed->field[0];
  const int slot = contract_slot(c, bin, item);
  for (int part = 0; part < format->colours * format->flavours; part++)
    spin_products_add(c, format->colours, slot, part / format->flavours, part % format->flavours, sums);
}

/* One site of a propagator: [source spin][source colour][sink spin * 3 + sink colour]. */
typedef struct nucleon_quark {
  lq_cplx s[4][3][12];
} nucleon_quark;

/* Two columns x and y joined by C g5, which in this basis swaps the spins j and j ^ 1 with a sign, and by eps_abc:
 * the sum of eps_abc (-1)^j x[j ^ 1][b] y[j][c]. */
LQ_SITE lq_cplx nucleon_pair(const lq_cplx *x, const lq_cplx *y, int a) {
  lq_cplx plus = lq_zero();
  lq_cplx minus = lq_zero();
  LQ_UNROLL
  for (int upper = 0; upper < 12; upper += 6) {
    const int b = upper + (a + 1) % 3;
    const int c = upper + (a + 2) % 3;
    plus = lq_add(plus, lq_mul_add(x[3 + b], y[c], lq_mul(x[c], y[3 + b])));
    minus = lq_add(minus, lq_mul_add(x[b], y[3 + c], lq_mul(x[3 + c], y[b])));
  }
  return lq_sub(plus, minus);
}

/* Twice tr[P S_ad] tr[Q] + tr[P S_ad Q], with the diquark Q = eps_abc eps_def R_be S_cf. Its entries are
 * Q[i][k] = (-1)^i A[i ^ 1][k] with an antisymmetric A, so only six are computed. P is half the sum of |u><u| over
 * u = 0, 1, where |u> has ones in the spins u and u + 2. */
LQ_SITE lq_cplx nucleon_term(const nucleon_quark *quark, int a, int d) {
  const int e = (d + 1) % 3;
  const int f = (d + 2) % 3;
  lq_cplx pairs[4][4];
  LQ_UNROLL
  for (int i = 0; i < 4; i++) {
    pairs[i][i] = lq_zero();
    LQ_UNROLL
    for (int k = i + 1; k < 4; k++) {
      pairs[i][k] =
        lq_sub(nucleon_pair(quark->s[i][e], quark->s[k][f], a), nucleon_pair(quark->s[i][f], quark->s[k][e], a));
      pairs[k][i] = lq_neg(pairs[i][k]);
    }
  }
  const lq_cplx trace = lq_scale(lq_splat(-2), lq_add(pairs[0][1], pairs[2][3]));
  lq_cplx term = lq_zero();
  LQ_UNROLL
  for (int u = 0; u < 2; u++) {
    LQ_UNROLL
    for (int i = 0; i < 4; i++) {
      const lq_cplx left = lq_add(quark->s[i][d][3 * u + a], quark->s[i][d][3 * (u + 2) + a]);
      const lq_cplx right = lq_turn(2 * (i & 1), lq_add(pairs[i ^ 1][u], pairs[i ^ 1][u + 2]));
      term = lq_mul_add(left, (i & 1) == u ? lq_add(right, trace) : right, term);
    }
  }
  return term;
}

/* value[2 mu] and value[2 mu + 1] are the phase of the sites before the source in that direction. */
LQ_KERNEL(nucleon) {
  const int slot = contract_slot(c, bin, item);
  nucleon_quark quark;
  for (int j = 0; j < 12; j++) lq_load(quark.s[j / 3][j % 3], 12, c, 0, slot, j);
  lq_cplx total = lq_zero();
  for (int pair = 0; pair < 9; pair++) total = lq_add(total, nucleon_term(&quark, pair / 3, pair % 3));
  const lq_site offset = contract_offset(c, bin, item);
  LQ_UNROLL
  for (long mu = 0; mu < 4; mu++)
    if (offset.x[mu] < 0) total = lq_mul(total, lq_constant(c.args->value[2 * mu], c.args->value[2 * mu + 1]));
  sums[0] += total.re / 2;
}

#endif
