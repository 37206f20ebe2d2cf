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

/* The diquark Q_ad = eps_abc eps_def R_be S_cf, as far as it is needed. The parity projector is half the sum of
 * |u><u| over u = 0, 1, where |u> has ones in the spins u and u + 2. */
typedef struct nucleon_diquark {
  lq_cplx trace;
  lq_cplx on_u[2][4]; /* Q |u> */
} nucleon_diquark;

/* Add sign R_be S_cf. In this basis, C g5 swaps the spins i and i ^ 1 with a sign, so that
 * R[i][j] = (-1)^(i + j) S[j ^ 1][i ^ 1]. */
LQ_SITE void nucleon_diquark_add(nucleon_diquark *q, const nucleon_quark *quark, lq_real sign, int b, int e, int c,
                                 int f) {
  LQ_UNROLL
  for (int j = 0; j < 4; j++) {
    lq_cplx row[4];
    LQ_UNROLL
    for (int i = 0; i < 4; i++) row[i] = lq_scale(j & 1 ? -sign : sign, quark->s[i][f][3 * j + c]);
    LQ_UNROLL
    for (int i = 0; i < 4; i++) {
      const lq_cplx r = lq_turn(2 * (i & 1), quark->s[i ^ 1][e][3 * (j ^ 1) + b]);
      q->trace = lq_mul_add(r, row[i], q->trace);
      q->on_u[0][i] = lq_mul_add(r, lq_add(row[0], row[2]), q->on_u[0][i]);
      q->on_u[1][i] = lq_mul_add(r, lq_add(row[1], row[3]), q->on_u[1][i]);
    }
  }
}

/* Twice tr[P S_ad] tr[Q_ad] + tr[P S_ad Q_ad]. */
LQ_SITE lq_cplx nucleon_term(const nucleon_quark *quark, int a, int d) {
  nucleon_diquark q;
  q.trace = lq_zero();
  lq_vector_zero(q.on_u[0], 4);
  lq_vector_zero(q.on_u[1], 4);
  for (int swaps = 0; swaps < 4; swaps++) {
    const int sink = swaps & 1;
    const int source = swaps >> 1;
    nucleon_diquark_add(&q, quark, lq_splat(sink == source ? 1 : -1), (a + 1 + sink) % 3, (d + 1 + source) % 3,
                        (a + 2 - sink) % 3, (d + 2 - source) % 3);
  }
  lq_cplx term = lq_zero();
  LQ_UNROLL
  for (int u = 0; u < 2; u++) {
    LQ_UNROLL
    for (int i = 0; i < 4; i++) {
      const lq_cplx left = lq_add(quark->s[i][d][3 * u + a], quark->s[i][d][3 * (u + 2) + a]);
      term = lq_mul_add(left, (i & 1) == u ? lq_add(q.on_u[u][i], q.trace) : q.on_u[u][i], term);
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
