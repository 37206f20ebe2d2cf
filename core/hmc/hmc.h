/* The inside of a Hybrid Monte Carlo chain. The action is a sum of terms, and the integrator sees only those and their
 * time scales. */
#ifndef LQ_CORE_HMC_H
#define LQ_CORE_HMC_H

#include "core/gauge/chain.h"
#include "core/hmc/quarks.h"

typedef struct lq_hmc lq_hmc;
typedef struct lq_summand lq_summand;

/* The two forces of a force-gradient step are a pair. The first only shifts the links a little, so it may be rough, and
 * its solutions are a guess for the second. Both depend on the step's links alone, which keeps it reversible. */
typedef enum lq_force_kind { LQ_FORCE_PLAIN, LQ_FORCE_ROUGH, LQ_FORCE_AFTER_ROUGH } lq_force_kind;

enum { LQ_NOISES = 3 };

/* The random numbers of trajectories from this one on are for the warm-up's own use. */
#define LQ_SPARE_NUMBERS ((uint64_t)1 << 47)

typedef struct lq_summand_kind {
  lq_status (*refresh)(lq_summand *term, uint64_t number); /* may be NULL */
  lq_status (*value)(lq_summand *term, double *action);
  /* P += step F. A term of quarks adds to its dressing instead. */
  lq_status (*push)(lq_summand *term, lq_gauge *momenta, double step, lq_force_kind kind);

  /* A pseudofermion has the action phi^+ R phi. `draw` makes a phi with the covariance R^-1 from white noise on all
   * sites, and `apply` gives R in. Both take a batch. */
  int noises;
  lq_status (*draw)(lq_summand *term, lq_field *phi, lq_field *const *noise);
  lq_status (*apply)(lq_summand *term, lq_field *out, const lq_field *in);
} lq_summand_kind;

/* The rational functions of a pseudofermion: see determinant.c and wall.c. */
enum { LQ_FOR_ACTION, LQ_FOR_FORCE, LQ_FOR_NOISE, LQ_USES };

struct lq_summand {
  const lq_summand_kind *kind;
  lq_hmc *hmc;
  lq_hmc_term_info info;
  const lq_hmc_term *own;
  lq_quarks *quarks;

  /* A pseudofermion gives the weight this power of the ratio of two determinants. */
  double power;
  double light, heavy; /* the shifts of K, where a `heavy` of 0 is no denominator; for domain-wall quarks, masses */
  lq_rational rational[2][LQ_USES]; /* the second are for a domain wall's heavy operator */
  double approximated[2][2];        /* the ranges that they are for */
  lq_field *phi;
  lq_solutions solutions;
  uint64_t solved; /* the version of the links for which those are the action's own, or 0 */
  uint64_t drawn;  /* the same for the links on which `phi` was drawn, if its action there is known */
  double drawn_action;
};

extern const lq_summand_kind lq_determinant_kind, lq_wall_kind, lq_wall_root_kind;

/* What the warm-up may choose, but for the steps. */
typedef struct lq_choice {
  int time_scales, more_splits;
  lq_integrator integrator;
} lq_choice;

/* What it has found of one choice. */
typedef struct lq_trial {
  lq_choice choice;
  int steps, least_steps;
  double error, work, weight; /* sums of the variance of delta H at one step, of the work of a step, and of 1 */
} lq_trial;

/* All that a trajectory hands on to the next, beside the links. A checkpoint holds it. */
typedef struct lq_hmc_state {
  lq_hmc_plan plan;
  double range[LQ_MAX_SEAS][2][2]; /* of rational functions: at the sea's mass and, for a domain wall, at 1 */
  /* The root of a sea's lowest eigenvalue, the sum of its squared changes, and their number. */
  double gap[LQ_MAX_SEAS], gap_changes[LQ_MAX_SEAS], gap_count[LQ_MAX_SEAS];

  /* The warm-up's. */
  int quenched;         /* 1 if the first update has no quarks, else 0 */
  int stage, stage_end; /* see tune.c */
  lq_trial now, best;
  double singular[LQ_MAX_SEAS][2];  /* the roots of the ends of each spectrum */
  double force[LQ_MAX_TIME_SCALES]; /* of the lightest factors, the other quark terms, and the rest */
} lq_hmc_state;

struct lq_hmc {
  lq_chain *chain; /* which owns it */
  lq_gauge *gauge;
  lq_context *context;
  lq_hmc_options options; /* without the caller's pointers */
  lq_hmc_plan given;
  double weights[3]; /* see lq_action_loops() */
  lq_quarks quarks[LQ_MAX_SEAS];
  lq_dressing dressings[LQ_MAX_SEAS];
  int dressing_count;
  lq_hmc_term own[LQ_MAX_OWN_TERMS];
  char own_names[LQ_MAX_OWN_TERMS][64];

  lq_hmc_state state;
  GPtrArray *terms; /* of lq_summand, for the plan `built` */
  lq_hmc_plan built;
  uint64_t ranged; /* the version of the links that the ranges are known to hold for */
  bool refreshed;

  lq_gauge *momenta, *start, *force, *spare;
  lq_effort effort;
};

static inline lq_summand *lq_hmc_term_at(const lq_hmc *hmc, guint index) {
  return g_ptr_array_index(hmc->terms, index);
}
static inline double lq_hmc_volume(const lq_hmc *hmc) { return lq_global_volume(&hmc->gauge->lattice->geometry); }
static inline int lq_plan_splits(const lq_hmc_plan *plan, int sea) { return MAX(0, plan->splits[sea]); }

/* ---- options.c ---- */

/* Check the options, and copy them into a zeroed chain. */
lq_status lq_hmc_read_options(lq_hmc *hmc, const lq_hmc_options *options);

/* The rectangles' coefficient, for any gauge action but the one-loop one. */
double lq_hmc_c1(const lq_hmc_options *options);

/* With @p whole, nothing may be left to choose. */
lq_status lq_hmc_check_plan(const lq_hmc *hmc, const lq_hmc_plan *plan, bool whole);

/* ---- terms.c ---- */

/* Have the terms of state.plan. */
void lq_hmc_build_terms(lq_hmc *hmc);

/* Forget all noise and solutions, and what multigrid has learnt; and also draw the noise of a trajectory. */
void lq_hmc_forget(lq_hmc *hmc);
lq_status lq_hmc_refresh_terms(lq_hmc *hmc, uint64_t number, bool quenched);

/* After the terms have pushed: add the quarks' share to the momenta. */
lq_status lq_hmc_push_dressings(lq_hmc *hmc, lq_gauge *momenta);

/* ---- pseudofermion.c ---- */

/* The parts of a kind of pseudofermion that follow from `draw` and `apply`. */
lq_status lq_pseudofermion_refresh(lq_summand *term, uint64_t number);
lq_status lq_pseudofermion_value(lq_summand *term, double *action);

/* The tolerances of solves. */
double lq_action_tolerance(const lq_summand *term);
double lq_force_tolerance(const lq_summand *term, lq_force_kind kind);

/* Have term->rational[which] for the sea's present range: these powers of lq_rational_ratio()'s function. */
lq_status lq_pseudofermion_approximate(lq_summand *term, int which, const double powers[LQ_USES], double light,
                                       double heavy);

/* ---- range.c ---- */

/* Have ranges that hold for the present links. */
lq_status lq_hmc_need_ranges(lq_hmc *hmc);

/* Measure the spectra of the seas that have rational functions. *held says whether the ranges did; if not they are
 * widened. With @p narrow they may also shrink. @p gaps gets the root of each lowest eigenvalue, or 0. */
lq_status lq_hmc_watch_ranges(lq_hmc *hmc, bool narrow, bool *held, double gaps[LQ_MAX_SEAS]);

/* Take the gaps of an accepted field, and with @p refuse fail if a determinant's sign can have changed. */
lq_status lq_hmc_watch_signs(lq_hmc *hmc, const double gaps[LQ_MAX_SEAS], bool refuse);

/* ---- integrator.c ---- */

/* delta H falls as this power of the step; and the longest move of a step is this share of it. */
int lq_integrator_order(lq_integrator integrator);
double lq_integrator_longest_move(lq_integrator integrator);

/* Move the links and hmc->momenta over @p time, which may be negative, and give the change of H. With @p quenched the
 * terms of quarks are left out. */
lq_status lq_hmc_integrate(lq_hmc *hmc, const lq_hmc_plan *plan, bool quenched, double time, double *delta_h);

/* ---- trajectory.c ---- */

lq_status lq_hmc_update(lq_hmc *hmc, lq_trajectory *result);

/* ---- plan.c ---- */

/* Set state.plan from what is given and from the state; and build its terms. */
void lq_hmc_make_plan(lq_hmc *hmc);

/* The first choice and its steps, before anything is measured. */
lq_trial lq_hmc_first_trial(const lq_hmc *hmc);

/* The plan of a trajectory of length 1 without quarks. */
lq_hmc_plan lq_hmc_quenched_plan(const lq_hmc *hmc);

/* ---- tune.c ---- */

/* Before and after each trajectory of the warm-up. */
lq_status lq_hmc_tune_before(lq_hmc *hmc);
void lq_hmc_tune_after(lq_hmc *hmc, double delta_h);

/* Whether the next trajectory only thermalises, and is accepted unless the integrator has blown up. */
bool lq_hmc_is_lenient(const lq_hmc *hmc);

/* ---- state.c ---- */

/* The caller frees the text. The command's default seeds follow from it, so its spelling must never change. */
char *lq_hmc_describe_action(const lq_hmc *hmc);

/* See lq_chain_method. */
char *lq_hmc_describe(const void *self);
lq_status lq_hmc_take(void *self, const char *text, bool adopt);

#endif
