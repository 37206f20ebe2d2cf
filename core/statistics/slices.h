/* Which time slices a fit may use, or why there is nothing to fit. */
#ifndef LQ_CORE_STATISTICS_SLICES_H
#define LQ_CORE_STATISTICS_SLICES_H

#include "core/statistics/channel.h"

/* Fewer configurations say too little about their own scatter to weigh slices by it. */
enum { LQ_FEWEST_CONFIGURATIONS = 5 };

typedef struct lq_slices {
  int count;
  int *t;     /* rising */
  bool exact; /* nothing scatters but for rounding: there is one configuration, or copies of it */
} lq_slices;

/* With nothing to fit, this writes fit->reason. */
lq_status lq_slices_choose(lq_slices *slices, const lq_channel *channel, lq_mass_fit *fit);

static inline void lq_slices_clear(lq_slices *slices) { g_free(slices->t); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_slices, lq_slices_clear)

static inline bool lq_range_is_given(const lq_channel *channel) { return channel->data->options.tmax > 0; }

/* Whether the range is to be chosen, and the data have errors to choose it by. */
static inline bool lq_ranges_are_averaged(const lq_channel *channel, const lq_slices *slices) {
  return !lq_range_is_given(channel) && !slices->exact;
}

/* plateau.c: the result where the data have no errors to judge a fit by. It fills @p trial, or returns false. */
bool lq_plateau_find(const lq_channel *channel, const lq_slices *slices, lq_fit_trial *trial);

#endif
