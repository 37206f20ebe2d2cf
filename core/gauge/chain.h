/* The inside of a Monte Carlo chain. */
#ifndef LQ_CORE_CHAIN_H
#define LQ_CORE_CHAIN_H

#include "core/gauge/gauge.h"

/* What a chain does in place of heatbath and overrelaxation. Each function gets the chain's `self`. */
typedef struct lq_chain_method {
  lq_status (*update)(void *self);
  /* The text that a checkpoint keeps of it, the same on all ranks. The caller frees that. */
  char *(*describe)(const void *self);
  /* Refuse such a text unless it is of a chain with the same parameters; and with @p adopt go on from it. */
  lq_status (*take)(void *self, const char *text, bool adopt);
  GDestroyNotify free;
} lq_chain_method;

struct lq_chain {
  lq_gauge *gauge;
  lq_chain_options options;
  uint64_t version;              /* of the links when they were last known to be in SU(3) */
  bool exchanged;                /* the lattice has had the exchanges of a sweep */
  const lq_chain_method *method; /* or NULL */
  void *self;
};

/* Bring links that have changed since the chain last saw them into SU(3), or refuse them. */
lq_status lq_chain_adopt_links(lq_chain *chain);

#endif
