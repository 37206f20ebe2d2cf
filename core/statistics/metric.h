/* The weights of a fit: a map W that makes the errors of the time slices independent and about 1.
 *
 * Slices stand in falling order and W is lower triangular. So a range that ends on the last slice is a leading block,
 * and one W serves every first slice. */
#ifndef LQ_CORE_STATISTICS_METRIC_H
#define LQ_CORE_STATISTICS_METRIC_H

#include "core/statistics/slices.h"

typedef struct lq_metric {
  const lq_channel *channel;
  int count;
  int *t;           /* [count], falling */
  double *log_unit; /* [count]: of the sample's units, in which W takes its argument */
  double *skewness; /* [count]: of the configurations' values */
  double *w;        /* [count][count] */
  double *data;     /* [count]: W mean */
  /* [count][configurations]: W deviation, scaled so that the sum of z z^T is the covariance of `data` */
  double *z;
  double *covariance; /* [count][count]: that sum */
  double tau_int;     /* of z */
  double slice_tau;   /* the same before W acts, where the slow modes count for more */
  double trust;       /* the part that the measured covariance has in W, from 0 to 1 */
  bool exact, correlated;
} lq_metric;

/* For the first @p count of the slices. */
lq_status lq_metric_init(lq_metric *metric, const lq_channel *channel, const lq_slices *slices, int count);
void lq_metric_clear(lq_metric *metric);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_metric, lq_metric_clear)

/* v <- W v, for the first @p count slices. */
void lq_metric_apply(const lq_metric *metric, int count, double *v);

#endif
