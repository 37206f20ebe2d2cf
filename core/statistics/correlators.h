/* What the files about correlators share. All of it is local to the rank. */
#ifndef LQ_CORE_STATISTICS_CORRELATORS_H
#define LQ_CORE_STATISTICS_CORRELATORS_H

#include "core/runtime/memory.h"

#include <math.h>
#include <string.h>

#define LQ_ROW_MIDPOINT "residual_mass_parts/midpoint"
#define LQ_ROW_LOCAL_PION "residual_mass_parts/pion"

/* How the names of some rows start. */
#define LQ_ROWS_POINT_SINK "point_sink/"
#define LQ_ROWS_THREE_POINT "three_point/"

static inline bool lq_row_is_baryon(const char *name) { return strstr(name, "nucleon") || strstr(name, "delta"); }

/* Whether the rows of the unsmeared sink stand apart. */
static inline bool lq_has_point_sink(const lq_correlators *set) {
  return lq_correlators_get(set, LQ_ROWS_POINT_SINK "pion");
}

/* The row of this name, which is added as zeros if it is new. */
lq_status lq_correlators_row(lq_correlators *correlators, const char *name, double **values);

/* Compute the effective, PCAC and residual masses from the rows that they derive from, where those are there. */
lq_status lq_correlators_derive(lq_correlators *correlators);

/* A ratio with a zero in it has no value. */
static inline double lq_finite_or_nan(double value) { return isfinite(value) ? value : NAN; }

/* From the pion on the slice before, the slice itself and the one after, and the axial correlator on the outer two. */
static inline double lq_pcac_mass(double ca, const double pion[3], double axial_before, double axial_after) {
  return lq_finite_or_nan(((axial_before - axial_after) / 2 + ca * (pion[2] - 2 * pion[1] + pion[0])) / (2 * pion[1]));
}

/* How a state of mass m depends on time: exp(-m t) + mirror exp(-m (length - t)), where mirror is 1, -1 or 0. */
typedef struct lq_decay {
  int length;
  int mirror;
  bool alternates; /* the mirror has a further (-1)^t, as for a staggered baryon */
} lq_decay;

static inline int lq_mirror_at(lq_decay decay, int t) {
  return decay.alternates && t % 2 ? -decay.mirror : decay.mirror;
}

/* The m that gives C(from) / C(to) this @p ratio, or NaN. Both slices lie on one side of the middle. */
double lq_decay_mass(lq_decay decay, int from, int to, double ratio);

/* The entry of the row "effective_mass" at @p t, from the pion there and on the next slice. */
double lq_effective_mass_entry(const lq_correlators *correlators, int t, double here, double next);

#endif
