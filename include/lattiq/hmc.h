/* Hybrid Monte Carlo with sea quarks. It is an lq_chain, so montecarlo.h has the calls that update, save, restore and
 * free it. docs/hmc.md has the definitions, and dynamics.h the pieces. */
#ifndef LATTIQ_HMC_H
#define LATTIQ_HMC_H

#include <lattiq/dynamics.h>
#include <lattiq/montecarlo.h>
#include <lattiq/solver.h>

LQ_BEGIN_DECLS

typedef enum lq_gauge_action {
  LQ_GAUGE_WILSON = 0,
  LQ_GAUGE_SYMANZIK = 1, /**< Tree level. */
  LQ_GAUGE_IWASAKI = 2,
  LQ_GAUGE_DBW2 = 3,
  LQ_GAUGE_ONE_LOOP = 4,  /**< MILC's Symanzik action, where beta is 10 / g^2. Takes u0. */
  LQ_GAUGE_RECTANGLES = 5 /**< Takes c1. */
} lq_gauge_action;

typedef enum lq_integrator {
  LQ_INTEGRATOR_AUTO = 0,
  LQ_LEAPFROG = 1,
  LQ_OMELYAN2 = 2,
  LQ_OMELYAN4 = 3,
  LQ_FORCE_GRADIENT = 4
} lq_integrator;

/** "auto", "leapfrog", "omelyan2", "omelyan4" or "force-gradient"; NULL for any other value. */
LQ_API const char *lq_integrator_name(lq_integrator integrator);

enum { LQ_MAX_SEAS = 8, LQ_MAX_SPLITS = 6, LQ_MAX_TIME_SCALES = 3, LQ_MAX_OWN_TERMS = 16, LQ_MAX_STEPS = 100000 };
enum { LQ_NO_SPLITTING = -1 };

/** Degenerate sea quarks. */
typedef struct lq_sea {
  size_t struct_size;
  const lq_operator_options *action; /**< Fundamental quarks, with no G-parity. */
  int flavours;                      /**< Default 2. At most 32, and even with a twisted mass. */
  int stout_steps;                   /**< Of smearing the links that these quarks see. At most 32. */
  double stout_rho;
} lq_sea;

/** How a trajectory is integrated, which changes its cost and never the ensemble. What is zero is chosen. */
typedef struct lq_hmc_plan {
  size_t struct_size;
  /** 1 has all terms. 2 has the quarks outside and the gauge action inside. 3 has each sea's lightest factors outside,
   *  the others in the middle, and the gauge action inside. Without quarks there is 1. */
  int time_scales;
  lq_integrator integrators[LQ_MAX_TIME_SCALES]; /**< From the outermost on. An inner one defaults to a given outer. */
  int steps[LQ_MAX_TIME_SCALES];                 /**< Of a trajectory; then for each move of the scale before. */
  int splits[LQ_MAX_SEAS];                       /**< Each sea's Hasenbusch masses, or LQ_NO_SPLITTING. */
  /** Rising values: for domain-wall quarks masses below 1; for the others mu, which adds mu^2 to S^+ S for the
   *  even-odd operator S, or to M^+ M for staggered quarks. */
  double splitting[LQ_MAX_SEAS][LQ_MAX_SPLITS];
  lq_method solver; /**< For the lightest factor of Wilson and clover quarks: BiCGStab, CG or multigrid. */
} lq_hmc_plan;

/** An application's own term of the action. The functions are called on all ranks together, and may call the library,
 *  but do not change the links. A failure that they return, the same on all ranks, ends the trajectory with it. */
typedef struct lq_hmc_term {
  size_t struct_size;
  const char *name;
  /** Optional: draw the term's own noise, before the trajectory of this @p number. It may be asked for that again. */
  lq_status (*refresh)(void *user, lq_gauge *gauge, uint64_t number);
  lq_status (*value)(void *user, lq_gauge *gauge, double *action);
  lq_status (*push)(void *user, lq_gauge *gauge, lq_gauge *momenta, double step); /**< P += step F */
  void *user;
  bool outermost; /**< It is costly and weak. Else it is on the time scale of the gauge action. */
} lq_hmc_term;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order in which they are explained */
typedef struct lq_hmc_options {
  size_t struct_size;
  double beta;
  lq_gauge_action gauge_action;
  double c1, u0;
  const lq_sea *const *seas;
  int sea_count;
  const lq_hmc_term *const *terms;
  int term_count;
  uint64_t seed;
  double length; /**< Of a trajectory. Default 1. */
  /** So many first trajectories thermalise and tune what `plan` leaves open. They do not sample the ensemble. */
  int warmup;
  const lq_hmc_plan *plan;
  double force_tolerance; /**< Of the solves for forces. Default 1e-10 to 1e-8, by the volume. */
  int max_iterations;     /**< Of one solve. Default 100,000. */
  /* For checks. */
  bool zero_momenta;        /**< Start each trajectory at rest. */
  bool no_metropolis;       /**< Accept each trajectory whose delta H is finite. */
  bool check_reversibility; /**< After the warm-up, integrate back too. That changes nothing in the chain. */
} lq_hmc_options;

/** Refuse bad or unsupported options by name, without needing links. Unless @p action is NULL it gets the gauge action
 *  and the seas in words, which the caller frees with free(). Local to the calling rank. */
LQ_API lq_status lq_hmc_check(const lq_hmc_options *options, char **action);

/** Make a chain that changes @p gauge, as lq_chain_new() does. The field has 64 bits and 18 reals. */
LQ_API lq_status lq_hmc_new(lq_gauge *gauge, const lq_hmc_options *options, lq_chain **out);

typedef struct lq_trajectory {
  size_t struct_size;
  double delta_h; /**< One that is not finite is never accepted. */
  bool accepted;
  int64_t iterations; /**< Of all its solves. */
  double seconds;
  /** With check_reversibility: how far from the start the way back ends, in any link's entry and in H. Else NaN. */
  double reversed_links, reversed_h;
} lq_trajectory;

/** One update. After a failure the links and the chain are as before it, and can be saved. LQ_ERR_CONVERGENCE is a
 *  failed solve, or a determinant whose sign can have changed. @p result may be NULL. */
LQ_API lq_status lq_hmc_trajectory(lq_chain *chain, lq_trajectory *result);

/** The plan of the next trajectory, with every choice filled in. After the warm-up it stays. */
LQ_API lq_status lq_hmc_get_plan(const lq_chain *chain, lq_hmc_plan *plan);

/** About how many bytes of backend memory a trajectory needs at most, beyond what is held now. */
LQ_API lq_status lq_hmc_bytes(const lq_chain *chain, size_t *bytes);

/* ---- The terms of the chain's action, at its present links. A change of plan changes them. ---- */

typedef struct lq_hmc_term_info {
  size_t struct_size;
  char name[96];
  int time_scale;
} lq_hmc_term_info;

/** The gauge action is number 0, and the application's terms are the last. */
LQ_API int lq_hmc_term_count(const lq_chain *chain);
LQ_API lq_status lq_hmc_term_describe(const lq_chain *chain, int term, lq_hmc_term_info *info);

/** Draw all terms' noise as the trajectory of this @p number would. Call it before the two below. */
LQ_API lq_status lq_hmc_refresh(lq_chain *chain, uint64_t number);
LQ_API lq_status lq_hmc_term_value(lq_chain *chain, int term, double *action);
LQ_API lq_status lq_hmc_term_push(lq_chain *chain, int term, lq_gauge *momenta, double step);

LQ_END_DECLS
#endif
