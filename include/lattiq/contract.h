/* General contractions of quark propagators, and sequential sources. They run on the backend, and only the sums over
 * time slices reach the host. docs/contractions.md is the guide. */
#ifndef LATTIQ_CONTRACT_H
#define LATTIQ_CONTRACT_H

#include <lattiq/operator.h>

LQ_BEGIN_DECLS

/** [row][column][re, im], in the DeGrand-Rossi basis. */
typedef struct lq_spin_matrix {
  double e[4][4][2];
} lq_spin_matrix;

/** The product that @p name spells, in that order, of the factors 1, -, i, gx, gy, gz, gt, g5, C and P: "gxg5", "Cg5",
 *  "P i g5 gz". C is the charge conjugation gy gt, and P is (1 + gt) / 2. Local to the calling rank. */
LQ_API lq_status lq_spin_parse(const char *name, lq_spin_matrix *out);

LQ_API lq_spin_matrix lq_spin_product(lq_spin_matrix a, lq_spin_matrix b);
LQ_API lq_spin_matrix lq_spin_adjoint(lq_spin_matrix a);

enum { LQ_GAMMAS = 16 };

/** "1", "g5", "gx" and so on to "gzgt"; NULL from LQ_GAMMAS on. */
LQ_API const char *lq_gamma_name(int index);

/** All the columns of a propagator, and the operator that they were solved with, which gives their boundary phases. */
typedef struct lq_line {
  const lq_operator *op;
  const lq_field *propagator;
} lq_line;

/** A contraction is summed over each time slice with exp(-i p.x), where p.x = 2 pi (nx x / Lx + ny y / Ly + nz z / Lz).
 *  Times, positions, boundary phases and staggered signs all count from `source_at`. */
typedef struct lq_projection {
  size_t struct_size;
  int source_at[4];
  const int *momenta; /**< `momentum_count` triples nx, ny, nz. With none, the one momentum is zero. */
  int momentum_count;
} lq_projection;

/** tr[ sink S source g5 S'^+ g5 ], with the quark S and the antiquark S'. The meson G has sink = G and source = G^+. */
typedef struct lq_meson {
  lq_spin_matrix sink, source;
} lq_meson;

/** @p out is [meson][momentum][t][re, im]. Staggered quarks have tr[S S'^+] alone, and take NULL for @p mesons. */
LQ_API lq_status lq_contract_mesons(lq_line quark, lq_line antiquark, const lq_meson *mesons, int count,
                                    const lq_projection *projection, double *out);

/** With the spin blocks of three lines u, d and v, and R_be = (sink d_be source)^T:
 *
 *    eps_abc eps_def ( tr[projector u_ad] tr[R_be v_cf] + exchange tr[projector u_ad R_be v_cf] )
 *
 *  The proton has v = u, sink = C g5, source = its inverse, projector = P and exchange = 1. */
typedef struct lq_baryon {
  lq_spin_matrix sink, source, projector;
  double exchange;
} lq_baryon;

/** @p out is [baryon][momentum][t][re, im]. Staggered quarks have eps_abc eps_def u_ad d_be v_cf / 6 alone, on the
 *  sites whose x, y and z are all even, and take NULL for @p baryons. */
LQ_API lq_status lq_contract_baryons(const lq_line lines[3], const lq_baryon *baryons, int count,
                                     const lq_projection *projection, double *out);

/* ---- Three-point functions, for all but staggered quarks. These two calls fill @p out, a field for a whole
 * propagator, with the source for a hadron on the slice @p sink_time from the source's. The projection has one momentum
 * at most. Smear the source as the sink's lines were smeared, and give it to lq_propagator_solve() with `reversed`.
 *
 * With that solution as the antiquark, the line S that has the current as the quark, and the meson { G, 1 },
 * lq_contract_mesons() then gives the hadron's correlator with S(y) replaced by the sum over a slice of
 * exp(-i p.x) S(y, x) G S(x). ---- */

/** The current is in the @p quark, whose propagator is not read. */
LQ_API lq_status lq_sequential_meson(lq_line quark, lq_line antiquark, const lq_meson *meson,
                                     const lq_projection *projection, int sink_time, lq_field *out);

/** The current is in each line whose bit is set in @p with_current, in turn: 5 for the proton's up quarks, 2 for its
 *  down quark. */
LQ_API lq_status lq_sequential_baryon(const lq_line lines[3], unsigned with_current, const lq_baryon *baryon,
                                      const lq_projection *projection, int sink_time, lq_field *out);

LQ_END_DECLS
#endif
