/* The outermost loop of every solve: measure the true residual, solve for a correction, add it, and again until the
 * tolerance holds. It also chooses the method and its precision, and changes them after a breakdown. */
#ifndef LQ_CORE_REFINE_H
#define LQ_CORE_REFINE_H

#include "core/solver/krylov.h"

#define LQ_DEFAULT_TOLERANCE 1e-10

typedef struct lq_task {
  lq_system system; /* the matrix of the true residual */
  bool squared;     /* as in lq_problem */
  double shift;
  lq_field *x;
  const lq_field *b;
  lq_solve_options options; /* checked, with its tolerance and iterations filled in */
  int iterations_before;
} lq_task;

/* Read and check the caller's options, and the fields of a solve. */
lq_status lq_solve_prepare(lq_operator *op, const lq_field *x, const lq_field *b, const lq_solve_options *given,
                           lq_solve_options *options, const char *caller);

/* Fills all of @p result but the times, also on LQ_ERR_CONVERGENCE, and adds the time of multigrid's set-up. */
lq_status lq_refine(const lq_task *task, lq_solve_result *result);

/* The method and the inner precision that a task starts with. */
void lq_first_choice(const lq_operator *op, const lq_solve_options *options, lq_method *method, int *precision);

#endif
