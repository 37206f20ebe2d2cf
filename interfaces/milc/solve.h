/* What the staggered and the clover solves share. */
#ifndef LQ_MILC_SOLVE_H
#define LQ_MILC_SOLVE_H

#include "arrays.h"

/* The nearest one that lattiq takes. 0 stays 0. */
double milc_tolerance(double tolerance);

lq_solve_options milc_solve_options(int solver_precision, const QudaInvertArgs_t *args, double tolerance,
                                    double heavy_tolerance);

/* As milc_must(), but a solve that has stopped short with finite numbers is only a warning. */
void milc_solved(lq_status status, const lq_solve_result *result);

/* Free the operators that staggered.c and clover.c keep. */
void milc_staggered_clear(void);
void milc_clover_clear(void);

#endif
