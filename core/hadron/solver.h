/* Solving for the four-dimensional quark of any action, in batches that fit the memory. */
#ifndef LQ_CORE_HADRON_SOLVER_H
#define LQ_CORE_HADRON_SOLVER_H

#include "core/hadron/hadron.h"

typedef struct lq_quark_solver {
  lq_solve_options options;
  lq_propagator_result result; /* of all its solves so far */
  lq_job_estimate estimate;
  double spare_bytes;    /* that every rank has beyond it */
  lq_correlators *parts; /* unless NULL, domain-wall solves add the parts of the residual mass to it */
  int parts_at[4];       /* counted from here */
  lq_field *guess;       /* unless NULL, the next solve starts from this and takes it over */
  int shared_iterations; /* that went into it */
} lq_quark_solver;

/* With @p every_slice, and unless @p given has a slice tolerance, it gets one that makes every time slice accurate. */
lq_status lq_quark_solver_init(lq_quark_solver *solver, const lq_solve_options *given, bool every_slice);

/* What a job asks of the solver. */
typedef struct lq_demand {
  int columns;   /* the batch is a divisor of these, so that every solve runs the same kernels */
  int most;      /* of the batch, unless 0 */
  bool gathered; /* batches of fewer are gathered in a field of all the columns, which is yet to be made */
  double bytes;  /* all else that will be held during a solve, and is not now */
  int64_t solves;
} lq_demand;

/* Choose the batch and fill in the estimate, or refuse a job that cannot fit. */
lq_status lq_quark_solver_fit(lq_quark_solver *solver, lq_operator *op, const lq_demand *demand);

/* The bytes of one column on this rank. */
double lq_column_bytes(const lq_operator *op);

/* Replace the sources by their solutions. The field has any multiple of the batch. */
lq_status lq_quark_solve(lq_quark_solver *solver, lq_operator *op, lq_field *field);

/* Smear the sink, a batch at a time, and count that as a part of the contractions. */
lq_status lq_quark_smear_sink(lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan, lq_field *field);

/* Make M into g5 M^+ g5, and back. All that the operator derives from the links serves both, and multigrid follows. */
void lq_quark_reverse(lq_operator *op);

/* together.c: whether one multi-shift solve for these @p masses, which are doubles, is faster than one for each; and
 * making it, which puts a guess for each into the empty @p out. */
bool lq_sharing_pays(const lq_quark_solver *solver, const lq_operator *op, const lq_source_plan *plan,
                     const GArray *masses);
lq_status lq_solve_together(lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan, const GArray *masses,
                            GPtrArray *out);

/* three_point.c: add the rows of the plan's three-point function. The @p sink has the solutions as they are smeared. */
lq_status lq_add_three_point(lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan, lq_solutions local,
                             lq_solutions sink, lq_correlators *out);

#endif
