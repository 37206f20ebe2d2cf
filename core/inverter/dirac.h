/* A Dirac operator as a task for the solvers: even-odd preconditioning, open boundaries, multigrid and deflation. */
#ifndef LQ_CORE_INVERTER_DIRAC_H
#define LQ_CORE_INVERTER_DIRAC_H

#include "core/modes/modes.h"
#include "core/multigrid/multigrid.h"
#include "core/solver/refine.h"

/* It points into itself, so it is not copied. */
typedef struct lq_dirac_task {
  lq_task task;
  lq_system whole, reduced;
  lq_cycle *cycle;
  int deflated;       /* the modes that CG was given */
  lq_field *confined; /* the source without its outer slices, where quarks vanish there */
} lq_dirac_task;

/* Read and check the options, for the operator in this form. The task gets no fields yet. */
lq_status lq_dirac_task_init(lq_dirac_task *dirac, lq_operator *op, lq_form form, const lq_solve_options *options);
void lq_dirac_task_clear(lq_dirac_task *dirac);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_dirac_task, lq_dirac_task_clear)

/* Whether the options ask for more low modes than the operator has. */
static inline bool lq_dirac_task_lacks_modes(const lq_dirac_task *dirac) {
  return dirac->task.options.deflate > lq_deflation_count(dirac->whole.op);
}

/* memory.c: lq_solve_bytes(), and what later solves need. */
lq_status lq_solve_needs(lq_operator *op, const lq_solve_options *options, int batch, lq_needs *needs);

/* choice.c: for a task with its fields, find those modes; or have the automatic method weigh a set-up. */
lq_status lq_dirac_task_choose(lq_dirac_task *dirac);

#endif
