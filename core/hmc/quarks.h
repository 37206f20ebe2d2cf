/* One sea, as its terms see it: a positive matrix K on the even sites, whose determinant is that of the quarks up to
 * site-local factors. For staggered quarks K is M^+ M there. For the others it is S^+ S, where S is the Schur operator,
 * and with a fifth dimension the scaled one. */
#ifndef LQ_CORE_HMC_QUARKS_H
#define LQ_CORE_HMC_QUARKS_H

#include "core/hmc/dressing.h"

/* What solves have cost. Work is in hops on one parity, so that it does not depend on the machine or on its load. */
typedef struct lq_effort {
  int64_t iterations;
  double work;
  int longest; /* the most iterations of a solve for the lightest Wilson or clover factor */
} lq_effort;

typedef struct lq_quarks {
  lq_sea sea; /* points into itself */
  lq_operator_options action;
  double omega[2 * LQ_MAX_LS];
  lq_dressing *dressing;
  lq_operator *op;
  lq_method solver; /* see lq_hmc_plan */
  int max_iterations;
  lq_effort *effort;
} lq_quarks;

static inline bool lq_quarks_are_staggered(const lq_quarks *q) { return lq_action_is_staggered(q->action.action); }
static inline bool lq_quarks_are_5d(const lq_quarks *q) { return lq_action_is_5d(q->action.action); }

/* Whether K^-1 can be two solves for M, because g5 M g5 = M^+. */
static inline bool lq_quarks_take_solver(const lq_quarks *q) {
  return lq_action_is_wilson_type(q->action.action) && q->action.mu == 0;
}

static inline bool lq_quarks_solve_in_stages(const lq_quarks *q, double shift) {
  return shift == 0 && lq_quarks_take_solver(q) && q->solver != LQ_METHOD_CG;
}

/* Of det K in the weight. */
static inline double lq_quarks_power(const lq_quarks *q) {
  return q->sea.flavours / (lq_quarks_are_staggered(q) ? 4.0 : 2.0);
}

/* The complex numbers of a vector that K acts on. */
double lq_quarks_components(const lq_quarks *q);

/* Make the calls below those of the present links and this mass. */
lq_status lq_quarks_prepare(lq_quarks *q, double mass);

/* K, with no shift yet. */
lq_square lq_quarks_square(const lq_quarks *q);

/* out = K in; and out = S in or its adjoint, which staggered quarks do not have. */
lq_status lq_quarks_apply_square(const lq_quarks *q, lq_field *out, const lq_field *in);
lq_status lq_quarks_apply(const lq_quarks *q, lq_field *out, const lq_field *in, bool dagger);

/* Make white @p noise on all sites into a vector with the covariance K. */
lq_status lq_quarks_colour_noise(const lq_quarks *q, lq_field *out, const lq_field *noise);

/* The solutions (K + shifts[i])^-1 b for a rational function, made when they are first needed. */
typedef struct lq_solutions {
  lq_field *x[LQ_MAX_POLES];
  lq_field *stage[2]; /* of the two solves for M, on all sites */
} lq_solutions;

void lq_solutions_clear(lq_solutions *solutions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_solutions, lq_solutions_clear)

/* With @p guess, the solutions are those of the same systems on links that are nearly the same. */
lq_status lq_quarks_solve(lq_quarks *q, lq_solutions *solutions, const lq_rational *r, const lq_field *b,
                          double tolerance, bool guess);

/* out = r(K) b, from those solutions. */
lq_status lq_solutions_sum(const lq_solutions *solutions, const lq_rational *r, lq_field *out, const lq_field *b);

/* Both, from zero. */
lq_status lq_quarks_apply_rational(lq_quarks *q, lq_solutions *solutions, const lq_rational *r, lq_field *out,
                                   const lq_field *b, double tolerance);

/* Add to the dressing the gradient of weight Re (left^+ S right), and of weight Re (left^+ K right). */
lq_status lq_quarks_add_gradient(lq_quarks *q, double weight, const lq_field *left, const lq_field *right);
lq_status lq_quarks_add_square_gradient(lq_quarks *q, double weight, const lq_field *left, const lq_field *right);

/* spectrum.c: the lowest and the highest eigenvalue of K. With @p top_only the lowest is not found, and is too high. */
lq_status lq_quarks_spectrum(lq_quarks *q, bool top_only, double ends[2]);

#endif
