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

/* Each sample's mean of a row that the ensemble has, as [t][sample]. The caller frees it. */
double *lq_jackknife_samples(const lq_jackknife *jackknife, const char *name);

/* Of two quantities, each given for every sample. NaN with no bins. */
double lq_jackknife_covariance(const lq_jackknife *jackknife, const double *a, const double *b);
double lq_jackknife_error(const lq_jackknife *jackknife, const double *samples);

#endif
