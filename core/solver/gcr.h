/* Flexible, restarted GCR for a batch: Eisenstat, Elman and Schultz, SIAM J. Numer. Anal. 20 (1983) 345. It serves as a
 * solver of its own and on every level of multigrid. */
#ifndef LQ_CORE_GCR_H
#define LQ_CORE_GCR_H

#include "core/solver/krylov.h"

/* Restart lengths. With a good preconditioner a short one loses little, and its fields are most of a solve's memory. */
enum { LQ_GCR_SHORT = 6, LQ_GCR_LONG = 16 };

typedef struct lq_gcr {
  lq_map matrix;
  lq_map preconditioner; /* `apply` is NULL for none */
  int length, held;      /* directions: the most, and those since the last restart */
  bool outer;            /* that of lq_gcr_run() */
  lq_registers *registers;
  lq_field *z[LQ_GCR_LONG], *q[LQ_GCR_LONG];
} lq_gcr;

/* For residuals like @p model, with one of the two restart lengths. */
lq_status lq_gcr_init(lq_gcr *gcr, lq_map matrix, lq_map preconditioner, int length, const lq_field *model);
void lq_gcr_clear(lq_gcr *gcr);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_gcr, lq_gcr_clear)

/* An inner solve: y approximates A^-1 r, and @p r becomes the residual. It ends at the relative @p tolerance or after
 * @p most steps, which are added to @p steps. */
lq_status lq_gcr_solve(lq_gcr *gcr, lq_field *y, lq_field *r, double tolerance, int most, long *steps);

/* As lq_krylov_run(), but it stops early where the problem's precision has given what it can. y has any precision. */
lq_status lq_gcr_run(const lq_problem *problem, lq_map preconditioner, const char **trouble);

#endif
