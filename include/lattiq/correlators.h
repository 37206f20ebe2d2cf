/* Correlators: named rows of one number per time slice, and their statistics over an ensemble. These calls are plain
 * arithmetic on the host, local to the calling rank. docs/hadrons.md defines the rows, and docs/fits.md the statistics.
 */
#ifndef LATTIQ_CORRELATORS_H
#define LATTIQ_CORRELATORS_H

#include <lattiq/base.h>

LQ_BEGIN_DECLS

/** The library's rows have the names of docs/hadrons.md, such as "pion", "nucleon", "mesons/g5", "pion_momenta/1,0,0",
 *  "partners/0/pion" and "point_sink/pion". A complex one is two, such as "three_point/up/gt/0,0,0/re" and ".../im".
 *  "effective_mass", "pcac_mass" and "residual_mass" derive from others. NaN stands where there is no value. */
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
  double ca; /**< The axial current's improvement coefficient in "pcac_mass". */

  /* These three give the pion's decay constant. */
  double protected_mass; /**< The twisted mass, or the mass of staggered quarks. */
  /** 1 for a point source, and the sites of a time slice for Z2 noise. With 0 there is no decay constant. */
  double source_sites;
  bool smeared_alike; /**< Source and sink have one smearing. Else the source has none. */

  bool periodic_time; /**< The quarks' boundary, which gives the sign of a staggered baryon's way back. */
} lq_correlator_traits;

/** Setting them computes the derived rows anew: with `open_time`, "effective_mass" is ln(C(t) / C(t + 1)). */
LQ_API lq_status lq_correlators_set_traits(lq_correlators *correlators, const lq_correlator_traits *traits);
LQ_API const lq_correlator_traits *lq_correlators_get_traits(const lq_correlators *correlators);

/* ---- An ensemble is an array of sets of one length and the same traits, in the order of the Markov chain. Errors
 * include the autocorrelation, and are NaN for one configuration. A configuration that lacks a row, or has only NaN in
 * it, is left out of that row's mean and fits. A time slice that is NaN on any other has no mean, and enters no fit:
 * what is missing there is usually what was smallest, so the mean of the rest would be wrong. ---- */

typedef struct lq_ensemble_options {
  size_t struct_size;
  /** Unless 0, errors come from the plain jackknife over bins of this many configurations. Those that do not fill a bin
   *  are spread over the bins. With fewer than two bins every error is NaN. */
  int bin;
  int tmin, tmax;    /**< The first and last time slice of a fit. With both zero, ranges are chosen and averaged. */
  bool uncorrelated; /**< Weigh the time slices by their errors alone, without the covariance between them. */
  /** Each configuration's stream, or NULL for one. A stream is a Markov chain of its own: its configurations are
   *  consecutive and in its order, and autocorrelation is measured within it. */
  const int *stream;
  const char *const *names; /**< Each configuration's file, to name it in a reason; or NULL. */
  int states;               /**< 1 or 2. By default one in a given range, and else both are tried. */
} lq_ensemble_options;

/** Refuse options that do not suit @p count configurations of @p length time slices, before they are measured. */
LQ_API lq_status lq_ensemble_check(int count, int length, const lq_ensemble_options *options);

/** The mean of each row, and its error. The derived rows come from the means. */
LQ_API lq_status lq_ensemble_average(const lq_correlators *const *ensemble, int count,
                                     const lq_ensemble_options *options, lq_correlators **mean, lq_correlators **error);

/* ---- A fit takes the name of a row; or "rho", "partners/0/rho" and so on, each the mean of three; or
 * "pion_decay_constant". That, "pcac_mass" and "residual_mass" are fitted by a constant. Rows named after the nucleon
 * or the delta are baryons, those named after "axial_pion" are odd in time, and any other is a meson. A three-point
 * function, and a name that no configuration has, are an LQ_ERR_ARGUMENT. ---- */

/** Whether any configuration has what a fit of this name needs. */
LQ_API bool lq_ensemble_has(const lq_correlators *const *ensemble, int count, const char *name);

/** A weighted average of fits. All members but `mass`, `error` and `reason` describe the fit of the greatest weight. */
typedef struct lq_mass_fit {
  size_t struct_size;
  double mass;         /**< NaN if the data do not give one, and then `reason` says why. */
  double error;        /**< It includes the choice of range and model. */
  double chi2_per_dof; /**< Scaled so that 1 is expected. NaN with no errors, or with no degree of freedom. */
  int tmin, tmax;      /**< The time slices used. */
  bool correlated;     /**< The fit used the covariance between time slices. */
  double p_value;      /**< The chance of a chi-squared this large if the model is right. NaN where that is NaN. */
  double tau_int;      /**< The mass's integrated autocorrelation time, in configurations: 0.5 for none. */
  int states;
  char reason[1024]; /**< Empty if there is a mass. */
} lq_mass_fit;

/** One of the fits in an average. */
typedef struct lq_fit_trial {
  double mass, error, chi2_per_dof, p_value, tau_int;
  double weight; /**< They add up to 1. */
  int tmin, tmax;
  int states;
  bool oscillating; /**< The model also has the partner of staggered quarks, which alternates in time. */
  bool backward;    /**< The model also has a baryon's partner, which comes from the other side of the lattice. */
} lq_fit_trial;

typedef struct lq_fit_trials lq_fit_trials;

/** The fit number @p index, or NULL after the last. The list owns it. */
LQ_API const lq_fit_trial *lq_fit_trials_get(const lq_fit_trials *trials, int index);
LQ_API void lq_fit_trials_free(lq_fit_trials *trials);

/** Fit the correlator of this name. Unless @p trials is NULL it gets the fits that were tried, even with no mass. */
LQ_API lq_status lq_ensemble_fit_named(const lq_correlators *const *ensemble, int count,
                                       const lq_ensemble_options *options, const char *name, lq_mass_fit *fit,
                                       lq_fit_trials **trials);

/** The effective mass between t and t + 1, and its error, for every t: NaN from half the length on, or with open
 *  boundaries from there on. For a constant it is the value at t. */
LQ_API lq_status lq_ensemble_effective_mass_named(const lq_correlators *const *ensemble, int count,
                                                  const lq_ensemble_options *options, const char *name, double *mass,
                                                  double *error);

typedef enum lq_hadron { LQ_PION = 0, LQ_RHO = 1, LQ_NUCLEON = 2 } lq_hadron;

/** "pion", "rho" or "nucleon"; NULL for any other value. */
LQ_API const char *lq_hadron_name(lq_hadron hadron);

/** lq_ensemble_fit_named() for one of these. */
LQ_API lq_status lq_ensemble_fit(const lq_correlators *const *ensemble, int count, const lq_ensemble_options *options,
                                 lq_hadron hadron, lq_mass_fit *fit);

/** The effective mass between t and t + 1, and its error, for each t below half the length. */
LQ_API lq_status lq_ensemble_effective_mass(const lq_correlators *const *ensemble, int count,
                                            const lq_ensemble_options *options, lq_hadron hadron, double *mass,
                                            double *error);

LQ_END_DECLS
#endif
