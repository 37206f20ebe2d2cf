/* The inside of a multigrid set-up. Every level works on its scaled even-odd system, and corrects it through the whole
 * coarse operator: the inverse of the even-odd operator is the even block of M^-1. */
#ifndef LQ_CORE_MULTIGRID_H
#define LQ_CORE_MULTIGRID_H

#include "core/multigrid/coarse.h"
#include "core/solver/gcr.h"

enum { LQ_MAX_SMOOTHING_STEPS = 24 };

typedef struct lq_level {
  lq_system system;           /* on level 0 */
  lq_coarse_operator *matrix; /* on the others */
  lq_transfer *transfer;      /* to the next, if there is one */
  lq_field *weights;          /* on the next: P takes them to the null vectors as they were before the blocks */
  double twist;               /* the mu that its matrix has */
  long solves, steps;         /* for the log */
  double seconds;
} lq_level;

typedef struct lq_multigrid {
  lq_multigrid_options plan; /* with every choice made */
  lq_level level[LQ_MAX_LEVELS];
  uint64_t version, given_version; /* of the links, and of what the application gave */
  double mass;
  double polynomial[LQ_MAX_SMOOTHING_STEPS];
  lq_setup_progress progress;
} lq_multigrid;

/* The operator's set-up, or NULL. */
static inline lq_multigrid *lq_multigrid_of(const lq_operator *op) { return op->attachment; }

/* ---- plan.c ---- */

/* Refuse an operator that multigrid cannot solve for, and bad options, which may be NULL. Make all the choices. */
lq_status lq_multigrid_plan(const lq_operator *op, const lq_multigrid_options *options, lq_multigrid_options *plan);

/* Whether the automatic choice should think of multigrid; and how many iterations of a Krylov method it costs for each
 * of so many sources, which share the set-up. */
bool lq_multigrid_may_pay(const lq_operator *op);
static inline int lq_multigrid_break_even(int solves) { return 100 + 1800 / MAX(solves, 4); }

/* The restart length of a coarse level's GCR. */
static inline int lq_level_restart(const lq_multigrid_options *plan, int level) {
  return level + 1 == plan->levels || plan->coarse_iterations > LQ_GCR_SHORT ? LQ_GCR_LONG : LQ_GCR_SHORT;
}

void lq_multigrid_log_plan(const lq_operator *op, const lq_multigrid_options *plan);

/* ---- memory.c ---- */

/* The most bytes that will be held beyond the present ones: in a solve that may make a set-up, and in those after it.
 */
typedef struct lq_needs {
  double first, later;
} lq_needs;

/* For the set-up, unless the operator holds it, and for the outer GCR and its cycle in this precision. */
lq_status lq_multigrid_needs(const lq_operator *op, int batch, int precision, lq_needs *needs);

/* Take the operator's next step toward less memory and more time, if one is left. It may lower the usual count. */
bool lq_multigrid_economise(lq_operator *op);
int lq_multigrid_usual_vectors(const lq_operator *op);

/* Refuse to start on @p what if some rank does not have the bytes. */
lq_status lq_multigrid_need_memory(const lq_operator *op, double bytes, const char *what);

/* ---- setup.c ---- */

/* Have a set-up for the operator's present links, mass and twist. */
lq_status lq_multigrid_prepare(lq_operator *op);

/* Whether there is one for the present links. */
bool lq_multigrid_is_current(const lq_operator *op);

/* Replace the set-up by one from these null vectors of level 0, which it frees, after so many rounds of improvement. */
lq_status lq_multigrid_adopt(lq_operator *op, const lq_multigrid_options *plan, lq_field *vectors, int rounds);

/* The null vectors of level 0, in a new field. @p caller is named if there is no set-up. */
lq_status lq_multigrid_vectors(const lq_operator *op, const char *caller, lq_field **out);

/* Fill vectors with noise; and bring their norms back to the middle of the range of 32 bits. */
lq_status lq_null_noise(lq_field *field, int seed);
lq_status lq_null_normalise(lq_field *vectors);

/* ---- polynomial.c ---- */

/* Fit the smoother of level 0 to the operator as it is now. */
lq_status lq_polynomial_fit(lq_multigrid *multigrid);

/* z += about factor A^-1 s, for the scaled even-odd operator A. */
lq_status lq_polynomial_apply(const lq_multigrid *multigrid, lq_field *z, double factor, const lq_field *s,
                              lq_field *work);

/* ---- cycle.c ---- */

typedef struct lq_cycle lq_cycle;

/* The work space for cycles from one level down, with the batch of @p model, which is any field of that level. */
lq_status lq_cycle_new(lq_multigrid *multigrid, int level, const lq_field *model, int precision, lq_cycle **out);
void lq_cycle_free(lq_cycle *cycle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_cycle, lq_cycle_free)

/* One cycle, as a preconditioner for the level's system. */
lq_map lq_cycle_map(lq_cycle *cycle);

/* For a field on all sites of the level: damp all but its low modes with the smoother; or replace it by one cycle's
 * approximation of M^-1 times it. */
lq_status lq_level_relax(lq_multigrid *multigrid, int level, lq_field *field);
lq_status lq_level_invert(lq_multigrid *multigrid, int level, lq_field *field);

/* Log each level's work since the last call. */
void lq_multigrid_report(lq_multigrid *multigrid, const char *task);

#endif
