/* The inside of a Monte Carlo chain. */
#ifndef LQ_CORE_CHAIN_H
#define LQ_CORE_CHAIN_H

#include "core/gauge/gauge.h"

struct lq_chain {
  lq_gauge *gauge;
  lq_chain_options options;
  uint64_t version; /* of the links when they were last known to be in SU(3) */
  bool exchanged;   /* the lattice has had the exchanges of a sweep */
};

#endif
