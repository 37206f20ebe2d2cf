/* The pieces of molecular dynamics, for a program that has its own integrator or its own term. hmc.h has the whole
 * chain, and docs/hmc.md the definitions.
 *
 * Momenta, forces and gradients are fields of 3x3 matrices, which an lq_gauge of 18 reals holds. Momenta P and forces F
 * are traceless and anti-Hermitian, with dU/dt = P U and dP/dt = F. The gradient G of a function S of any matrices U is
 * defined by dS = sum Re tr(G^+ dU). All the fields of one call are distinct, and of one size and context. */
#ifndef LATTIQ_DYNAMICS_H
#define LATTIQ_DYNAMICS_H

#include <lattiq/operator.h>

LQ_BEGIN_DECLS

/* ---- Momenta ---- */

/** Make every matrix zero, as a sum of forces or gradients starts. */
LQ_API lq_status lq_gauge_zero(lq_gauge *field);

/** Draw momenta with the weight exp(tr P^2). They depend on @p seed, @p number (below 2^48) and the site alone. */
LQ_API lq_status lq_momenta_draw(lq_gauge *momenta, uint64_t seed, uint64_t number);

/** -sum tr P^2, which is 4 a link on average. */
LQ_API lq_status lq_momenta_energy(const lq_gauge *momenta, double *energy);

/** P += step F, for the force F = TA(U G^+) / 2 of the action that has this @p gradient at the links @p gauge. TA takes
 *  the traceless anti-Hermitian part. */
LQ_API lq_status lq_momenta_push(lq_gauge *momenta, double step, const lq_gauge *gauge, const lq_gauge *gradient);

/** U = exp(step P) U, to double precision. */
LQ_API lq_status lq_gauge_move(lq_gauge *gauge, double step, const lq_gauge *momenta);

/* ---- Gauge actions: S = the sum over sites and loops of weight Re tr(loop) ---- */

enum { LQ_MAX_LOOP_LENGTH = 15, LQ_MAX_ACTION_LOOPS = 34 };

typedef struct lq_loop {
  double weight;
  int length;
  int steps[LQ_MAX_LOOP_LENGTH]; /**< 1 to 4 go forward in x to t, and -1 to -4 backward. They close, on any lattice. */
} lq_loop;

/** Fill @p loops with a site's 6 plaquettes, 12 rectangles and 16 loops (mu, nu, rho, -mu, -nu, -rho), for the action
 *  sum weights[kind] (1 - Re tr loop / 3), and return their number. A kind whose weight is 0 is left out. */
LQ_API int lq_action_loops(const double weights[3], lq_loop loops[LQ_MAX_ACTION_LOOPS]);

/** Each loop's trace without its weight, summed over the sites, as pairs of re, im. */
LQ_API lq_status lq_loops_trace(lq_gauge *gauge, const lq_loop *loops, int count, double *traces);

/** P += step F, for the force of these loops. */
LQ_API lq_status lq_loops_push(lq_gauge *momenta, double step, lq_gauge *gauge, const lq_loop *loops, int count);

/* ---- Smeared links, and the chain rule through them ---- */

/** The weights of the paths in docs/conventions.md, each for one path. */
typedef struct lq_fat_weights {
  size_t struct_size;
  double link, staple3, staple5, staple7, lepage; /**< Of the fat link. */
  double naik;                                    /**< Of the long link, which is three straight ones. */
} lq_fat_weights;

/** Make fat links, and long ones unless @p naik is NULL. They have no staggered signs but those of @p thin. */
LQ_API lq_status lq_fat_links(lq_gauge *fat, lq_gauge *naik, lq_gauge *thin, const lq_fat_weights *weights);

/** Add to @p gradient, which is by the unitary links @p thin, what follows from the gradients by their fat links and by
 *  their long links. The latter may be NULL. */
LQ_API lq_status lq_fat_links_gradient(lq_gauge *gradient, lq_gauge *thin, const lq_fat_weights *weights,
                                       lq_gauge *by_fat, lq_gauge *by_naik);

/** Replace each V by W = V (V^+ V)^(-1/2), which is in U(3). A singular V is refused. */
LQ_API lq_status lq_unitary_links(lq_gauge *links);

/** Turn a @p gradient by W into the one by V, which @p links holds. */
LQ_API lq_status lq_unitary_links_gradient(lq_gauge *gradient, const lq_gauge *links);

/** The same with MILC's force filter, which bounds the force of a nearly singular V: where the least eigenvalue of
 *  V^+ V is below @p filter, it takes W to be V (V^+ V + filter)^(-1/2). */
LQ_API lq_status lq_unitary_links_filtered_gradient(lq_gauge *gradient, const lq_gauge *links, double filter);

/** Turn a @p gradient by the links after one step of lq_gauge_stout() into the one by the links before it, which are
 *  @p gauge. @p rho is at most 0.4. */
LQ_API lq_status lq_gauge_stout_gradient(lq_gauge *gradient, lq_gauge *gauge, double rho);

/* ---- Quarks ---- */

/** Add the gradient of weight Re (left^+ H right), summed over the batch, where H is that of lq_operator_hop() with its
 *  boundary phases and staggered signs. It is by the links that H multiplies with: for asqtad and HISQ @p gradient is
 *  by the fat links and @p by_naik by the long ones; else that is NULL. The two fields cover all sites. */
LQ_API lq_status lq_operator_hop_gradient(lq_operator *op, lq_gauge *gradient, lq_gauge *by_naik, double weight,
                                          const lq_field *left, const lq_field *right);

enum { LQ_MAX_POLES = 48 };

/** r(x) = constant + sum_i residues[i] / (x + shifts[i]), with rising positive shifts. */
typedef struct lq_rational {
  size_t struct_size;
  int poles;
  double constant;
  double residues[LQ_MAX_POLES], shifts[LQ_MAX_POLES];
  double error; /**< The largest relative one in the range. */
} lq_rational;

/** Approximate x^power from @p low to @p high within the relative @p error, which is at least 1e-14, with nearly the
 *  fewest poles that can. The power is between -1 and 1, and not 0. Local to the calling rank. */
LQ_API lq_status lq_rational_power(double power, double low, double high, double error, lq_rational *out);

LQ_END_DECLS
#endif
