/* Contractions of propagators, whose vectors are the [spin][colour] of the source. Each writes its value at every site
 * into `out`, an array of single complex numbers, which kernels/momenta.h then sums. */
#ifndef LQ_KERNELS_CONTRACT_H
#define LQ_KERNELS_CONTRACT_H

#include "kernels/library.h"

/* A term is its two swaps, and then the complex weights [meson][l][i]. */
enum { MESONS_IN_A_TERM = 4, TERM_WEIGHTS = 2, TERM_LENGTH = TERM_WEIGHTS + 2 * 16 * MESONS_IN_A_TERM };

LQ_SITE lq_cplx entry_of(LQ_GLOBAL const double *values, long i) {
  return lq_constant(values[2 * i], values[2 * i + 1]);
}
LQ_SITE int is_zero(LQ_GLOBAL const double *values, long i) { return values[2 * i] == 0 && values[2 * i + 1] == 0; }

/* sum += x cross y, in colour */
LQ_SITE void add_cross(lq_cplx *sum, const lq_cplx *x, const lq_cplx *y) {
  LQ_UNROLL
  for (int a = 0; a < 3; a++)
    sum[a] = lq_mul_add(x[(a + 1) % 3], y[(a + 2) % 3], lq_mul_add(lq_neg(x[(a + 2) % 3]), y[(a + 1) % 3], sum[a]));
}

/* x . y, with no conjugate */
LQ_SITE lq_cplx colour_product(const lq_cplx *x, const lq_cplx *y) {
  return lq_mul_add(x[2], y[2], lq_mul_add(x[1], y[1], lq_mul(x[0], y[0])));
}

/* With ^ the exclusive or, the entries [i][i ^ swap] of a spin matrix are one of its four parts, and a product of gamma
 * matrices has only one. The index is a term: a part at the sink, a part at the source, and four mesons that have them.
 * Each is the sum of weight[l][i] quark[i ^ sink swap][l ^ source swap] conj(antiquark[i][l]) over the spins, the
 * colours and the sink's flavours. */
LQ_KERNEL_ARGUMENTS(meson_terms, WRITES(array, out), READS(fermions, quark), READS(fermions, antiquark), INPUT(terms))
LQ_KERNEL(meson_terms) {
  LQ_GLOBAL const double *term = a->terms + (long)index * TERM_LENGTH;
  const int spins = a->quark.format->spins;
  const int colours = a->quark.format->colours;
  const int parts = colours * a->quark.format->flavours;
  lq_cplx meson[MESONS_IN_A_TERM];
  lq_vector_zero(meson, MESONS_IN_A_TERM);
  LQ_ROLLED
  for (int l = 0; l < spins; l++) {
    lq_cplx product[4];
    lq_vector_zero(product, 4);
    LQ_ROLLED
    for (int part = 0; part < parts; part++) {
      lq_cplx x[4 * LQ_MAX_COLOURS];
      lq_cplx y[4 * LQ_MAX_COLOURS];
      lq_load(x, spins * colours, a->quark, site, (l ^ (int)term[1]) * parts + part);
      lq_load(y, spins * colours, a->antiquark, site, l * parts + part);
      LQ_UNROLL_FIXED
      for (int swap = 0; swap < spins; swap++) {
        if (swap != (int)term[0]) continue; /* so that x is indexed by constants, and stays in registers */
        LQ_UNROLL_FIXED
        for (int i = 0; i < spins; i++) {
          LQ_UNROLL_FIXED
          for (int c = 0; c < colours; c++)
            product[i] = lq_mul_add(lq_conj(y[i * colours + c]), x[(i ^ swap) * colours + c], product[i]);
        }
      }
    }
    LQ_UNROLL
    for (int k = 0; k < 4 * MESONS_IN_A_TERM; k++)
      meson[k / 4] =
        lq_mul_add(entry_of(term + TERM_WEIGHTS, k / 4 * 16 + 4 * l + k % 4), product[k % 4], meson[k / 4]);
  }
  LQ_UNROLL
  for (int k = 0; k < MESONS_IN_A_TERM; k++) lq_store(meson + k, 1, a->out, site, MESONS_IN_A_TERM * index + k);
}

/* The three matrices of an lq_baryon, as the entries at which they start. A baryon is the sum of its parts. */
enum { BARYON_SINK = 0, BARYON_SOURCE = 16, BARYON_PROJECTOR = 32, BARYON_ENTRIES = 48, BARYON_PARTS = 12 };

/* The column (spin, colour) of sink d source. */
LQ_SITE void diquark_column(lq_cplx *x, lq_view d, lq_site site, LQ_GLOBAL const double *matrices, int spin,
                            int colour) {
  lq_vector_zero(x, 12);
  LQ_ROLLED
  for (int l = 0; l < 4; l++) {
    if (is_zero(matrices, BARYON_SOURCE + 4 * l + spin)) continue;
    lq_cplx column[12];
    lq_load(column, 12, d, site, 3 * l + colour);
    LQ_UNROLL_FIXED
    for (int jk = 0; jk < 16; jk++) {
      if (is_zero(matrices, BARYON_SINK + jk)) continue;
      const lq_cplx factor =
        lq_mul(entry_of(matrices, BARYON_SINK + jk), entry_of(matrices, BARYON_SOURCE + 4 * l + spin));
      LQ_UNROLL
      for (int b = 0; b < 3; b++) x[jk / 4 * 3 + b] = lq_mul_add(factor, column[jk % 4 * 3 + b], x[jk / 4 * 3 + b]);
    }
  }
}

/* The index is 3 i + d. Its part of the baryon is that with u's source colour d, and the row i of the diquark
 * D[i][k] = eps_abc eps_def (R_be v_cf)[i][k]. Zero entries of the matrices cost nothing. */
LQ_KERNEL_ARGUMENTS(baryon_parts, WRITES(array, out), READS(fermions, u), READS(fermions, d), READS(fermions, v),
                    INPUT(matrices), VALUE(double, exchange))
LQ_KERNEL(baryon_parts) {
  const int i = index / 3;
  const int colour = index % 3;
  lq_cplx diquark[12]; /* [k][a] */
  lq_cplx column[12];
  lq_vector_zero(diquark, 12);
  LQ_ROLLED
  for (int odd = 1; odd >= 0; odd--) {
    lq_cplx x[12];
    diquark_column(x, a->d, site, a->matrices, i, (colour + 1 + odd) % 3);
    LQ_UNROLL_FIXED
    for (long k = 0; k < 4; k++) {
      lq_load(column, 12, a->v, site, 3 * (int)k + (colour + 2 - odd) % 3);
      LQ_UNROLL
      for (int j = 0; j < 12; j += 3) add_cross(diquark + 3 * k, x + j, column + j);
    }
    LQ_UNROLL
    for (int k = 0; k < 12; k++) diquark[k] = odd ? lq_neg(diquark[k]) : diquark[k];
  }
  lq_cplx direct = lq_zero();
  lq_cplx exchanged = lq_zero();
  LQ_ROLLED
  for (int l = 0; l < 4; l++) {
    lq_load(column, 12, a->u, site, 3 * l + colour);
    LQ_UNROLL_FIXED
    for (long km = 0; km < 16; km++) {
      const long lm = BARYON_PROJECTOR + 4L * l + km % 4;
      const int in_trace = km / 4 == i && !is_zero(a->matrices, lm);
      const int in_chain = l == i && !is_zero(a->matrices, BARYON_PROJECTOR + km);
      if (!in_trace && !in_chain) continue;
      const lq_cplx product = colour_product(column + km % 4 * 3, diquark + km / 4 * 3);
      if (in_trace) direct = lq_mul_add(entry_of(a->matrices, lm), product, direct);
      if (in_chain) exchanged = lq_mul_add(entry_of(a->matrices, BARYON_PROJECTOR + km), product, exchanged);
    }
  }
  direct = lq_scale_add(lq_splat((lq_number)a->exchange), exchanged, direct);
  lq_store(&direct, 1, a->out, site, index);
}

/* eps_abc eps_def u_ad d_be v_cf / 6 where x, y and z are even, with those and the staggered signs counted from `at`.
 */
LQ_KERNEL_ARGUMENTS(staggered_baryon, WRITES(array, out), READS(fermions, u), READS(fermions, d), READS(fermions, v),
                    VALUES(int, at, 4))
LQ_KERNEL(staggered_baryon) {
  lq_cplx total = lq_zero();
  LQ_ROLLED
  for (int order = 0; order < 6; order++) {
    const int odd = order % 2;
    lq_cplx x[3];
    lq_cplx y[3];
    lq_cplx diquark[3];
    lq_load(x, 3, a->d, site, (order / 2 + 1 + odd) % 3);
    lq_load(y, 3, a->v, site, (order / 2 + 2 - odd) % 3);
    lq_vector_zero(diquark, 3);
    add_cross(diquark, x, y);
    lq_load(x, 3, a->u, site, order / 2);
    total = lq_scale_add(lq_splat((lq_number)(odd ? -1 : 1) / 6), colour_product(x, diquark), total);
  }
  lq_int uneven = lq_int_splat(0);
  LQ_UNROLL
  for (int mu = 0; mu < 3; mu++) uneven |= (lq_coordinate(site, mu) - a->at[mu]) & 1;
  const lq_real sign = lq_minus_one_to((a->at[0] + a->at[1] + a->at[2]) * (lq_coordinate(site, 3) - a->at[3]));
  total = lq_complex_select(lq_where(uneven), lq_zero(), lq_scale(sign, total));
  lq_store(&total, 1, a->out, site, 0);
}

/* ---- Sequential sources. The index is a slice of `out`, and only the time slice `time` is sure to be written. ---- */

/* out = left in right, with the two spin matrices one after the other in `matrices`. */
LQ_KERNEL_ARGUMENTS(between_spin_matrices, WRITES(fermions, out), READS(fermions, in), INPUT(matrices),
                    VALUE(int, time))
LQ_KERNEL(between_spin_matrices) {
  if (!lq_any(lq_where(lq_int_equal(lq_coordinate(site, 3), a->time)))) return;
  const int colours = a->in.format->colours;
  const int parts = colours * a->in.format->flavours;
  lq_cplx sum[4 * LQ_MAX_COLOURS];
  LQ_UNROLL_FIXED
  for (int i = 0; i < 4 * LQ_MAX_COLOURS; i++) sum[i] = lq_zero();
  LQ_ROLLED
  for (int l = 0; l < 4; l++) {
    lq_cplx column[4 * LQ_MAX_COLOURS];
    lq_load(column, 4 * colours, a->in, site, l * parts + index % parts);
    LQ_UNROLL_FIXED
    for (int jk = 0; jk < 16; jk++) {
      const lq_cplx factor = lq_mul(entry_of(a->matrices, jk), entry_of(a->matrices, 16 + 4 * l + index / parts));
      LQ_UNROLL_FIXED
      for (int c = 0; c < colours; c++)
        sum[jk / 4 * colours + c] = lq_mul_add(factor, column[jk % 4 * colours + c], sum[jk / 4 * colours + c]);
    }
  }
  lq_store(sum, 4 * colours, a->out, site, index);
}

enum { TENSOR_ENTRIES = 4096 };

/* With the sink spins r and the source spins s, out[r a][s d] gains the conjugate of
 * eps_abc eps_def tensor[s][sx][sy][rx][ry][r] x[rx b][sx e] y[ry c][sy f]. */
LQ_KERNEL_ARGUMENTS(add_open_baryon, UPDATES(fermions, out), READS(fermions, x), READS(fermions, y), INPUT(tensor),
                    VALUE(int, time))
LQ_KERNEL(add_open_baryon) {
  if (!lq_any(lq_where(lq_int_equal(lq_coordinate(site, 3), a->time)))) return;
  lq_cplx sum[12];
  lq_load(sum, 12, a->out, site, index);
  LQ_ROLLED
  for (int pair = 0; pair < 32; pair++) {
    const int odd = pair % 2;
    LQ_GLOBAL const double *tensor = a->tensor + 2L * 64 * (index / 3 * 16 + pair / 2);
    lq_cplx x[12];
    lq_cplx y[12];
    lq_load(x, 12, a->x, site, pair / 8 * 3 + (index + 1 + odd) % 3);
    lq_load(y, 12, a->y, site, pair / 2 % 4 * 3 + (index + 2 - odd) % 3);
    LQ_ROLLED
    for (long spins = 0; spins < 16; spins++) {
      lq_cplx diquark[3];
      lq_vector_zero(diquark, 3);
      add_cross(diquark, x + spins / 4 * 3, y + spins % 4 * 3);
      LQ_UNROLL
      for (int i = 0; i < 12; i++) {
        const lq_cplx term = lq_conj(lq_mul(entry_of(tensor, 4 * spins + i / 3), diquark[i % 3]));
        sum[i] = odd ? lq_sub(sum[i], term) : lq_add(sum[i], term);
      }
    }
  }
  lq_store(sum, 12, a->out, site, index);
}

#endif
