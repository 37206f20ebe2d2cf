/* The fits of one correlator, and their weighted average: Jay and Neil, arXiv:2008.01069. */
#ifndef LQ_CORE_STATISTICS_TRIALS_H
#define LQ_CORE_STATISTICS_TRIALS_H

#include "core/statistics/slices.h"

typedef struct lq_tried_fit {
  lq_fit_trial trial; /* until the average, its weight is the logarithm of one that is not normalised */
  double remainder;   /* its model's */
} lq_tried_fit;

struct lq_fit_trials {
  int count;
  lq_tried_fit fits[];
};

/* Of at least one fit to @p slices. It writes the mass into @p fit, or the reason why there is none. */
void lq_trials_average(lq_fit_trials *trials, const lq_channel *channel, const lq_slices *slices, lq_mass_fit *fit);

#endif
