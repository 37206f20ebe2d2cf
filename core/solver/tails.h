/* The stopping rules for the far tails of a solution. A heavy quark falls by many more orders of magnitude than the
 * tolerance has, and a global residual says nothing about where it is small. But rounding is local: a hop's error is
 * relative to the neighbours that it reads. So the residual is cleared wherever it is small beside the solution, and a
 * solve for what is left gains the tolerance's digits again, further out. */
#ifndef LQ_CORE_TAILS_H
#define LQ_CORE_TAILS_H

#include "core/field/field.h"

typedef struct lq_tails {
  /* Given. The two tolerances are those of lq_solve_options. */
  double slice_tolerance, heavy_quark_tolerance;
  double diagonal; /* about the least by which the matrix multiplies, if that is above 1; else 1 */
  double rounding; /* of the residual, relative to the solution on the slices next to it */
  bool periodic;   /* the first and the last slice are next to each other */
  /* Found by lq_tails_measure(). */
  double slice_residual, heavy_quark_residual; /* the worst vector's */
  bool met;
  /* Its own. */
  int batch, length;
  double sites;
  const double *scale, *source;
  double *sums, *weight;
} lq_tails;

/* For residuals that are multiplied by @p scale, which makes the squared norms of their sources @p source. Both arrays
 * have an entry for each vector of @p model, and must last. */
lq_status lq_tails_init(lq_tails *tails, const lq_field *model, const double *scale, const double *source);
void lq_tails_clear(lq_tails *tails);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_tails, lq_tails_clear)

lq_status lq_tails_measure(lq_tails *tails, const lq_field *r, const lq_field *x);

/* After a measurement that was not `met`: clear @p r where it is small enough, and give the factor by which each
 * vector's norm should then fall. */
lq_status lq_tails_focus(lq_tails *tails, lq_field *r, const lq_field *x, double *aim);

#endif
