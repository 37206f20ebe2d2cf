/* Correlators: named rows of one number per time slice, and their statistics over an ensemble. These calls are plain
 * arithmetic on the host, local to the calling rank. docs/hadrons.md has the definitions. */
#ifndef LATTIQ_CORRELATORS_H
#define LATTIQ_CORRELATORS_H

#include <lattiq/base.h>

LQ_BEGIN_DECLS

/** The library's rows, each where the action and the source have it, are "pion", "effective_mass", "nucleon",
 *  "mesons/g5" and so on, "pion_momenta/1,0,0" and so on, and "residual_mass", which is "residual_mass_parts/midpoint"
 *  over "residual_mass_parts/pion". NaN stands where there is no value. */
typedef struct lq_correlators lq_correlators;

/** Make a set with no rows yet, for @p length time slices. */
LQ_API lq_status lq_correlators_new(int length, lq_correlators **out);
LQ_API void lq_correlators_free(lq_correlators *correlators);

/** Add a row, or replace the one of this name. */
LQ_API lq_status lq_correlators_set(lq_correlators *correlators, const char *name, const double *values);

LQ_API int lq_correlators_length(const lq_correlators *correlators);

/** The name of the row number @p index, or NULL after the last. */
LQ_API const char *lq_correlators_name(const lq_correlators *correlators, int index);

/** The row of this name, or NULL. The set owns it. */
LQ_API const double *lq_correlators_get(const lq_correlators *correlators, const char *name);

/** What the shape of the rows in time depends on. lq_propagator_measure() states it, and a new set has all zeros. */
typedef struct lq_correlator_traits {
  size_t struct_size;
  bool staggered; /**< A row may also hold a state that alternates in time. */
  bool twisted;   /**< The mesons are in the twisted basis, where the rho is the mean of gxgt, gygt and gzgt. */
  bool open_time; /**< Quarks vanish on the lattice's first and last slice, or at least cannot cross between them. */
  /** The lattice's slice of entry 0. With `open_time`, the last slice is the entry length - 1 - source_time. */
  int source_time;
} lq_correlator_traits;

/** Setting them computes "effective_mass" anew: with `open_time` it is ln(C(t) / C(t + 1)). */
LQ_API lq_status lq_correlators_set_traits(lq_correlators *correlators, const lq_correlator_traits *traits);
LQ_API const lq_correlator_traits *lq_correlators_get_traits(const lq_correlators *correlators);

/* ---- An ensemble is an array of sets with the same rows, in the order of the Markov chain. Errors come from a
 * jackknife over bins of consecutive configurations. Those that do not fill a bin are spread over the bins, so none is
 * dropped. With fewer than two bins every error is NaN. ---- */

typedef struct lq_ensemble_options {
  size_t struct_size;
  int bin;           /**< Configurations in a bin. Default 1. */
  int tmin, tmax;    /**< The first and last time slice of a fit. With both zero, a quarter to half of the length. */
  bool uncorrelated; /**< Fit with the errors alone, even if there are enough bins to estimate the covariance. */
  /** Each configuration's stream, or NULL for one. A stream is a Markov chain of its own: its configurations are
   *  consecutive and in its order, and autocorrelation is measured within it. */
  const int *stream;
  const char *const *names; /**< Each configuration's file, to name it in a reason; or NULL. */
} lq_ensemble_options;

/** Refuse options that do not suit @p count configurations of @p length time slices, before they are measured. */
LQ_API lq_status lq_ensemble_check(int count, int length, const lq_ensemble_options *options);

/** The mean of each row, and its error. "effective_mass" and "residual_mass" are derived from the means. */
LQ_API lq_status lq_ensemble_average(const lq_correlators *const *ensemble, int count,
                                     const lq_ensemble_options *options, lq_correlators **mean, lq_correlators **error);

typedef enum lq_hadron { LQ_PION = 0, LQ_RHO = 1, LQ_NUCLEON = 2 } lq_hadron;

/** "pion", "rho" or "nucleon"; NULL for any other value. */
LQ_API const char *lq_hadron_name(lq_hadron hadron);

typedef struct lq_mass_fit {
  size_t struct_size;
  double mass; /**< NaN if the ensemble lacks this hadron, or no mass fits. */
  double error;
  double chi2_per_dof; /**< NaN with no errors, or with no degree of freedom. */
  int tmin, tmax;      /**< The time slices used: the nucleon's end at half the length. */
  bool correlated;     /**< The fit used the covariance between time slices. */
} lq_mass_fit;

/** Fit one state: a cosh for a meson, an exponential for the nucleon. */
LQ_API lq_status lq_ensemble_fit(const lq_correlators *const *ensemble, int count, const lq_ensemble_options *options,
                                 lq_hadron hadron, lq_mass_fit *fit);

/** The effective mass between t and t + 1, and its error, for each t below half the length. */
LQ_API lq_status lq_ensemble_effective_mass(const lq_correlators *const *ensemble, int count,
                                            const lq_ensemble_options *options, lq_hadron hadron, double *mass,
                                            double *error);

LQ_END_DECLS
#endif
