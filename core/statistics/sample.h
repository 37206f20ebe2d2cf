/* One correlator over an ensemble: its mean, and how each configuration deviates from that. */
#ifndef LQ_CORE_STATISTICS_SAMPLE_H
#define LQ_CORE_STATISTICS_SAMPLE_H

#include "core/statistics/correlators.h"

/* The arguments of a public call, once they are checked. */
typedef struct lq_data {
  const lq_correlators *const *sets;
  int count, length;
  lq_correlator_traits traits;
  lq_ensemble_options options;
} lq_data;

lq_status lq_data_init(lq_data *data, const lq_correlators *const *sets, int count, const lq_ensemble_options *options);

enum { LQ_MOST_ROWS = 3 };

/* The mean of some rows. */
typedef struct lq_recipe {
  const char *rows[LQ_MOST_ROWS]; /* up to the first NULL */
  const char *needs[2];           /* further rows that a configuration must have, or NULL */
  lq_decay fold;                  /* with a mirror, C(t) stands for (C(t) + mirror C(length - t)) / 2 */
} lq_recipe;

typedef struct lq_sample {
  int count; /* of the configurations that have the rows; may be 0 */
  int length;
  int bin;
  int *index;   /* [count]: their places in the ensemble */
  int *stream;  /* [count] */
  double *mean; /* [length], NaN where there is none */
  /* [length]: powers of two. Dividing by them is exact, and keeps the squares of a heavy hadron from becoming zero. */
  double *unit;
  double *deviation; /* [length][count], in those units */
  double *scratch;   /* [count], for jackknife.c */
} lq_sample;

lq_status lq_sample_init(lq_sample *sample, const lq_data *data, const lq_recipe *recipe);
void lq_sample_clear(lq_sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_sample, lq_sample_clear)

/* A sample of the same configurations. Fill each slice of its deviations with their values, and then centre it. */
lq_status lq_sample_like(lq_sample *sample, const lq_sample *model);
void lq_sample_centre(lq_sample *sample, int t);

/* Divide by a sample of the same configurations. The deviations become those of the ratio, to first order. */
void lq_sample_divide(lq_sample *sample, const lq_sample *divisor);

static inline double *lq_sample_at(const lq_sample *sample, int t) {
  return sample->deviation + (size_t)t * (size_t)sample->count;
}

#endif
