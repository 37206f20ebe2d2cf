/* What the files about correlators share. All of it is local to the rank. */
#ifndef LQ_CORE_STATISTICS_CORRELATORS_H
#define LQ_CORE_STATISTICS_CORRELATORS_H

#include "core/runtime/memory.h"

#include <math.h>

#define LQ_ROW_MIDPOINT "residual_mass_parts/midpoint"
#define LQ_ROW_LOCAL_PION "residual_mass_parts/pion"

/* The row of this name, which is added as zeros if it is new. */
lq_status lq_correlators_row(lq_correlators *correlators, const char *name, double **values);

/* Compute "effective_mass" and "residual_mass" from the rows that they derive from, where those are there. */
lq_status lq_correlators_derive(lq_correlators *correlators);

/* A ratio with a zero in it has no value. */
static inline double lq_finite_or_nan(double value) { return isfinite(value) ? value : NAN; }

/* How a state of mass m depends on time: exp(-m t) + mirror exp(-m (length - t)), where mirror is 1, -1 or 0. */
typedef struct lq_decay {
  int length;
  int mirror;
} lq_decay;

/* The m that gives C(from) / C(to) this @p ratio, or NaN. Both slices lie on one side of the middle. */
double lq_decay_mass(lq_decay decay, int from, int to, double ratio);

/* The entry of the row "effective_mass" at @p t, from the pion there and on the next slice. */
double lq_effective_mass_entry(const lq_correlators *correlators, int t, double here, double next);

#endif
