/* The binned jackknife. Sample b, for b below `bins`, leaves out that bin; the last sample is the whole ensemble. */
#ifndef LQ_CORE_HADRON_JACKKNIFE_H
#define LQ_CORE_HADRON_JACKKNIFE_H

#include "core/hadron/correlators.h"

typedef struct lq_jackknife {
  const lq_correlators *const *ensemble;
  int count;
  int length;
  int bins;                    /* 0 where there would be only one */
  lq_ensemble_options options; /* with no defaults left */
} lq_jackknife;

lq_status lq_jackknife_init(lq_jackknife *jackknife, const lq_correlators *const *ensemble, int count,
                            const lq_ensemble_options *options);

/* Each sample's mean of a row that the ensemble has, as [t][sample]. */
void lq_jackknife_samples(const lq_jackknife *jackknife, const char *name, double *samples);

/* How many numbers that is. */
static inline size_t lq_jackknife_size(const lq_jackknife *jackknife) {
  return (size_t)jackknife->length * ((size_t)jackknife->bins + 1);
}

/* Of two quantities, each given for every sample. NaN with no bins. */
double lq_jackknife_covariance(const lq_jackknife *jackknife, const double *a, const double *b);
double lq_jackknife_error(const lq_jackknife *jackknife, const double *samples);

/* A power of two near |value|, or 1. Dividing by it is exact, and keeps the squares of a heavy hadron's correlator from
 * becoming zero. */
double lq_unit_of(double value);

#endif
