/* Errors of what is computed from means. A resample leaves out one bin. Without bins it leaves out one configuration,
 * and the resamples, which are then a Markov chain of their own, go to the Gamma method. */
#ifndef LQ_CORE_STATISTICS_JACKKNIFE_H
#define LQ_CORE_STATISTICS_JACKKNIFE_H

#include "core/statistics/sample.h"

/* 0 where there would be only one. */
int lq_jackknife_count(const lq_sample *sample);

/* How far a mean moves in the resample @p b, given each configuration's deviation from it. */
double lq_jackknife_shift(const lq_sample *sample, const double *deviations, int b);

/* The mean at the slice @p t in that resample. */
double lq_jackknife_mean(const lq_sample *sample, int t, int b);

/* The error of a quantity that moves by these @p shifts in the resamples, and of a mean with these @p deviations. */
double lq_jackknife_error(const lq_sample *sample, const double *shifts);
double lq_jackknife_mean_error(const lq_sample *sample, const double *deviations);

/* A function of two means: that of @p a at the slice @p t, and of @p b, a sample of the same configurations, at @p u.
 */
typedef double lq_pair_function(const void *user, int t, double first, double second);
double lq_jackknife_pair_error(const lq_sample *a, int t, const lq_sample *b, int u, lq_pair_function *function,
                               const void *user);

#endif
