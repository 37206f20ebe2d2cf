/* The error of a mean over Markov chains: Wolff, "Monte Carlo errors with less errors", hep-lat/0306017. */
#ifndef LQ_CORE_STATISTICS_GAMMA_H
#define LQ_CORE_STATISTICS_GAMMA_H

#include <stddef.h>

typedef struct lq_series {
  const double *values; /* [width][count] */
  size_t count;
  size_t width;      /* several observables of like size share one autocorrelation function */
  double mean;       /* of each of them */
  const int *stream; /* of each value, or NULL for one */
} lq_series;

/* The integrated autocorrelation time, at least 0.5. */
double lq_gamma_tau(const lq_series *series);

/* The error of the mean, given that time. NaN for one value. */
double lq_gamma_error(const lq_series *series, double tau_int);

#endif
