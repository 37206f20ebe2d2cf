/* What a name stands for in a fit: its data, and how they depend on time. */
#ifndef LQ_CORE_STATISTICS_CHANNEL_H
#define LQ_CORE_STATISTICS_CHANNEL_H

#include "core/statistics/sample.h"

typedef struct lq_channel {
  const lq_data *data;
  lq_sample sample;
  lq_decay decay;
  bool constant; /* the result is the level that the data tend to, and no mass */
  bool any_sign; /* and zero is a result like any other */
  bool backward; /* a state of another mass may come from the other side */
  int last;      /* the last slice of the forward part: the middle, or the one before an open boundary */
} lq_channel;

/* Mesons and staggered baryons on a closed lattice are folded, unless @p whole. */
lq_status lq_channel_init(lq_channel *channel, const lq_data *data, const char *name, bool whole);

static inline void lq_channel_clear(lq_channel *channel) { lq_sample_clear(&channel->sample); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_channel, lq_channel_clear)

/* What the means at the slices @p from and @p to say of the result, or NaN. */
double lq_channel_effective(const lq_channel *channel, int from, int to);

#endif
