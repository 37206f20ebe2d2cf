/* Contractions of a propagator, whose vectors are the [spin][colour] of the source at `at`. They run by time slice. */
#ifndef LQ_KERNELS_CONTRACT_H
#define LQ_KERNELS_CONTRACT_H

#include "kernels/library.h"

enum { MOMENTA_AT_ONCE = 8 };

/* sum cos(p.x) |quark(x)|^2 over the whole batch, for `count` triples n with 0 <= n_i < the lattice's extent. */
LQ_KERNEL_ARGUMENTS(slice_norms, READS(fermions, quark), VALUES(int, at, 4), VALUE(int, count),
                    VALUES(int, momenta, 3 * MOMENTA_AT_ONCE), SUMS(norms, MOMENTA_AT_ONCE))
LQ_KERNEL(slice_norms) {
  const lq_real norm = lq_site_norm2(a->quark, site, 0, a->quark.format->slices, 1);
  LQ_UNROLL
  for (int p = 0; p < MOMENTA_AT_ONCE; p++) {
    if (p >= a->count) continue;
    lq_real turns = lq_splat(0);
    LQ_UNROLL
    for (int i = 0; i < 3; i++) {
      const int extent = lq_lattice_extent(site, i);
      turns += lq_to_real(a->momenta[3 * p + i] * (lq_coordinate(site, i) - a->at[i]) % extent) / (lq_number)extent;
    }
    lq_sum_add(a->norms, p, norm * lq_cos((lq_number)6.283185307179586477 * turns));
  }
}

/* With the spin blocks S, and ^ the exclusive or: products[k][d] = sum Re S[i ^ k][i ^ d ^ k] conj(S[i][i ^ d]), over
 * the spins i, the sink's flavours, and the colours of sink and source. Each local meson is a signed sum of four of
 * these. The four columns of one source colour are read once for all 16. */
LQ_KERNEL_ARGUMENTS(spin_products, READS(fermions, quark), SUMS(products, 16))
LQ_KERNEL(spin_products) {
  const int colours = a->quark.format->colours;
  const int flavours = a->quark.format->flavours;
  for (int part = 0; part < colours * flavours; part++) {
    lq_cplx column[4][4 * LQ_MAX_COLOURS];
    LQ_UNROLL
    for (int j = 0; j < 4; j++) lq_load(column[j], 4 * colours, a->quark, site, j * colours * flavours + part);
    LQ_UNROLL_FIXED
    for (int d = 0; d < 4; d++) {
      LQ_UNROLL_FIXED
      for (int i = 0; i < 4; i++) {
        const lq_cplx *left = column[i ^ d] + (long)i * colours;
        lq_sum_add(a->products, d, lq_vector_norm2(left, colours));
        LQ_UNROLL_FIXED
        for (int j = i + 1; j < 4; j++)
          lq_sum_add(a->products, 4 * (i ^ j) + d,
                     2 * lq_vector_dot(left, column[j ^ d] + (long)j * colours, colours).re);
      }
    }
  }
}

/* One site of a propagator: [source spin][source colour][sink spin * 3 + sink colour]. */
typedef struct nucleon_quark {
  lq_cplx s[4][3][12];
} nucleon_quark;

/* T S T with T = (1 + i twist g5) / sqrt 2, for a twist of 1 or -1; or S, for 0. */
LQ_SITE void nucleon_load(nucleon_quark *quark, lq_view field, lq_site site, int twist) {
  for (int j = 0; j < 12; j++) {
    lq_cplx *column = quark->s[j / 3][j % 3];
    lq_load(column, 12, field, site, j);
    for (int i = j / 6 * 6; i < j / 6 * 6 + 6 && twist; i++) column[i] = lq_turn(j < 6 ? twist : -twist, column[i]);
  }
}

/* Two columns x and y joined by C g5, which in this basis swaps the spins j and j ^ 1 with a sign, and by eps_abc:
 * the sum of eps_abc (-1)^j x[j ^ 1][b] y[j][c]. */
LQ_SELDOM lq_cplx nucleon_pair(const lq_cplx *x, const lq_cplx *y, int a) {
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

/* Twice tr[P u_ad] tr[Q] + tr[P u_ad Q], with the diquark Q = eps_abc eps_def R_be u_cf, whose R is made of `down`. Its
 * entries are Q[i][k] = (-1)^i A[i ^ 1][k]. Where the two quarks are `alike`, A is antisymmetric and only six entries
 * are computed. P is half the sum of |p><p| over p = 0, 1, where |p> has ones in the spins p and p + 2. */
LQ_SITE lq_cplx nucleon_term(const nucleon_quark *up, const nucleon_quark *down, int alike, int a, int d) {
  const int e = (d + 1) % 3;
  const int f = (d + 2) % 3;
  lq_cplx pairs[4][4];
  LQ_UNROLL
  for (int i = 0; i < 4; i++) {
    LQ_UNROLL
    for (int k = 0; k < 4; k++)
      pairs[i][k] = alike && k == i  ? lq_zero()
                    : alike && k < i ? lq_neg(pairs[k][i])
                                     : lq_sub(nucleon_pair(down->s[i][e], up->s[k][f], a),
                                              nucleon_pair(down->s[i][f], up->s[k][e], a));
  }
  const lq_cplx trace = lq_add(lq_sub(pairs[1][0], pairs[0][1]), lq_sub(pairs[3][2], pairs[2][3]));
  lq_cplx term = lq_zero();
  LQ_UNROLL
  for (int p = 0; p < 2; p++) {
    LQ_UNROLL
    for (int i = 0; i < 4; i++) {
      const lq_cplx left = lq_add(up->s[i][d][3 * p + a], up->s[i][d][3 * (p + 2) + a]);
      const lq_cplx right = lq_turn(2 * (i & 1), lq_add(pairs[i ^ 1][p], pairs[i ^ 1][p + 2]));
      term = lq_mul_add(left, (i & 1) == p ? lq_add(right, trace) : right, term);
    }
  }
  return term;
}

/* The proton of docs/hadrons.md. With no `down` all three quarks are `up`. Else they are rotated to the physical basis,
 * for a twisted mass with the sign `twist`. A site before the source in the direction mu is multiplied by phase[mu]. */
LQ_KERNEL_ARGUMENTS(nucleon, READS(fermions, up), READS(fermions, down), VALUE(int, twist), VALUES(int, at, 4),
                    VALUES(double, phase, 8), SUMS(correlator, 1))
LQ_KERNEL(nucleon) {
  const int alike = !lq_present(a->down);
  nucleon_quark up;
  nucleon_quark down;
  nucleon_load(&up, a->up, site, alike ? 0 : a->twist);
  if (!alike) nucleon_load(&down, a->down, site, -a->twist);
  lq_cplx total = lq_zero();
  for (int pair = 0; pair < 9; pair++)
    total = lq_add(total, nucleon_term(&up, alike ? &up : &down, alike, pair / 3, pair % 3));
  LQ_UNROLL
  for (long mu = 0; mu < 4; mu++)
    total = lq_complex_select(lq_where(lq_int_less(lq_coordinate(site, (int)mu), a->at[mu])),
                              lq_mul(total, lq_constant(a->phase[2 * mu], a->phase[2 * mu + 1])), total);
  lq_sum_add(a->correlator, 0, total.re / 2);
}

#endif
