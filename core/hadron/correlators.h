/* What the files about correlators share. All of it is local to the rank. */
#ifndef LQ_CORE_HADRON_CORRELATORS_H
#define LQ_CORE_HADRON_CORRELATORS_H

#include "core/memory.h"

#include <math.h>

#define LQ_ROW_MIDPOINT "residual_mass_parts/midpoint"
#define LQ_ROW_LOCAL_PION "residual_mass_parts/pion"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_correlators, lq_correlators_free)

/* The row of this name, which is added as zeros if it is new. */
lq_status lq_correlators_row(lq_correlators *correlators, const char *name, double **values);

/* Compute "effective_mass" and "residual_mass" from the rows that they derive from, where those are there. */
lq_status lq_correlators_derive(lq_correlators *correlators);

/* A ratio with a zero in it has no value. */
static inline double lq_finite_or_nan(double value) { return isfinite(value) ? value : NAN; }

/* The m with C(t) / C(t + 1) = cosh(m (t - length / 2)) / cosh(m (t + 1 - length / 2)), or NaN. */
double lq_cosh_mass(const double *c, int t, int length);

#endif
