/* Averages of any observables over an ensemble, and what follows from those of gauge fields. Members come in the order
 * of their Markov chains, as an lq_roster has them. Of the options, `bin` and `stream` count. These calls are plain
 * arithmetic on the host, local to the calling rank. docs/observables.md has the definitions. */
#ifndef LATTIQ_AVERAGES_H
#define LATTIQ_AVERAGES_H

#include <lattiq/correlators.h>

LQ_BEGIN_DECLS

/** Each of @p count members has @p width numbers. Give the @p mean of each and its @p error, which includes the
 *  autocorrelation, and is NaN for one member or one bin. */
LQ_API lq_status lq_table_average(const double *const *members, int count, size_t width,
                                  const lq_ensemble_options *options, double *mean, double *error);

/** Compute @p results from the @p means of a table. NaN stands for one that does not exist. */
typedef void (*lq_derive_fn)(void *user, const double *means, double *results);

/** The same for @p results quantities that follow from the means. @p derive is called for the whole ensemble and for
 *  each jackknife sample. An error is NaN if any sample's result is. */
LQ_API lq_status lq_table_derive(const double *const *members, int count, size_t width,
                                 const lq_ensemble_options *options, lq_derive_fn derive, void *user, size_t results,
                                 double *value, double *error);

/** From the @p loops of lq_gauge_wilson_loops(), or their means: potential[R - 1] = ln(W(R, t_max - 1) / W(R, t_max)),
 *  and the Sommer scale @p r0, where R^2 times the force is 1.65. NaN stands for what the loops do not give: nothing is
 *  extrapolated. */
LQ_API lq_status lq_static_potential(const double *loops, int r_max, int t_max, double *potential, double *r0);

typedef struct lq_topology {
  size_t struct_size;
  double susceptibility; /**< The mean of Q^2 over the volume; NaN if the charge is frozen, and `reason` says so. */
  double error;
  double tau_int;   /**< Of the charge, in members: 0.5 for none. NaN where the susceptibility is. */
  char reason[256]; /**< Empty if there is a susceptibility. */
} lq_topology;

/** From the topological @p charges of periodic fields with so many @p sites. */
LQ_API lq_status lq_topology_summarize(const double *charges, int count, double sites,
                                       const lq_ensemble_options *options, lq_topology *topology);

LQ_END_DECLS
#endif
