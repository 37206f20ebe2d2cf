/* The outermost loop of every solve: measure the true residual, solve for a correction, add it, and again until the
 * tolerance holds. It also chooses the method and its precision, and changes them after a breakdown. */
#ifndef LQ_CORE_REFINE_H
#define LQ_CORE_REFINE_H

#include "core/solver/krylov.h"

/* A correction aims at this share of the squared residual that is wanted. */
#define LQ_GOAL_MARGIN 0.95

/* The residual that rounding leaves on a slice, over the solution there and beside it. */
#define LQ_ROUNDING_OF_A_HOP 4e-14
#define LQ_ROUNDING_OF_TWO_HOPS 4e-13

/* A smaller or better conditioned system, whose solution gives a correction. */
typedef struct lq_reduced {
  lq_map matrix;
  lq_field c;   /* its right-hand side, which borrows its memory */
  double scale; /* the squared residual to aim for in it, over that which is wanted of the whole system */
  lq_deflator deflator;
} lq_reduced;

/* What the owner of a matrix can do beyond applying it. Each gets the task's `owner`, and any may be NULL. */
typedef struct lq_aids {
  /* Overwrite r with what a reduced system for @p method needs, or leave both r and @p out alone. `expand` then
   * overwrites r with the correction, from that system's solution. */
  lq_status (*reduce)(void *owner, lq_method method, lq_field *r, lq_reduced *out);
  lq_status (*expand)(void *owner, lq_field *r, const lq_field *solution);
  /* Clear the part of x that is no unknown. */
  lq_status (*confine)(void *owner, lq_field *x);
  /* For LQ_METHOD_MULTIGRID: have the set-up, if it may be @p optional only where the memory holds it; and then give
   * the preconditioner for fields like @p model, which lasts until the next call of any aid. */
  lq_status (*set_up)(void *owner, int batch, int precision, bool optional);
  lq_status (*precondition)(void *owner, const lq_field *model, int precision, lq_map *out);
} lq_aids;

typedef struct lq_task {
  lq_map matrix; /* of the true residual */
  lq_field *x;
  const lq_field *b;
  lq_solve_options options; /* from lq_solve_read_options() */
  int iterations_before;
  lq_method krylov;          /* the method that suits the matrix best, without a set-up */
  bool has_set_up;           /* so that the automatic choice starts with multigrid */
  int patience;              /* unless 0, it changes to multigrid if more iterations than this seem to be left */
  lq_map preconditioner;     /* for LQ_METHOD_GCR; `apply` is NULL for none */
  double diagonal, rounding; /* these three are those of lq_tails */
  bool periodic;
  lq_aids aids;
  void *owner;
} lq_task;

/* Read and check the caller's options for a backend, and fill in the tolerance and the iterations. */
lq_status lq_solve_read_options(const lq_backend *backend, const lq_solve_options *given, lq_solve_options *options);

/* An application's matrix. @p map must outlive it. */
lq_map lq_application_map(lq_linear_map *map);

/* Refuse fields that cannot be a solution and its source. */
lq_status lq_solve_check_fields(const lq_field *x, const lq_field *b, const char *caller);

/* Fills all of @p result but the times, also on LQ_ERR_CONVERGENCE, and adds the time of multigrid's set-up. */
lq_status lq_refine(const lq_task *task, lq_solve_result *result);

/* The method and the inner precision that a task starts with. */
void lq_first_choice(const lq_task *task, const lq_backend *backend, lq_method *method, int *precision);

/* (A + shifts[i]) x[i] = b, where A is Hermitian and not negative. */
typedef struct lq_shifted_systems {
  double *shift; /* the task's matrix is A plus this, which the solver sets */
  int count;
  lq_field *const *x;
  const double *shifts;
  const double *tolerances; /* NULL for the task's; see lq_solve_staggered_shifted() */
  double *residuals;        /* may be NULL */
  bool apart;               /* they share no Krylov space */
} lq_shifted_systems;

/* Multi-shift CG. With a guess, or one shift, it is CG for each. Of the task it takes the matrix, the source, the
 * options and what concerns the tails and the boundary, with the diagonal of the root of A. */
lq_status lq_refine_shifted(const lq_task *task, const lq_shifted_systems *systems, lq_solve_result *result);

#endif
