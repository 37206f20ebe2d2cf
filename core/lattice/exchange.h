/* An exchange is a backend's channel with the communicator's plan for it. The lattice keeps it for reuse. */
#ifndef LQ_CORE_EXCHANGE_H
#define LQ_CORE_EXCHANGE_H

#include "core/lattice/lattice.h"

typedef struct lq_exchange {
  lq_backend *backend;
  const lq_halo_ops *ops;
  size_t bytes[8];
  lq_channel *channel;
  lq_plan *plan; /* NULL if the backend carries everything itself */
} lq_exchange;

/* The exchange that moves this much through each face. Collective, and the same bytes on every rank. It stays valid
 * until the next lq_exchange_find() on this lattice. */
lq_status lq_exchange_find(lq_lattice *lattice, lq_backend *backend, const size_t bytes[8], lq_exchange **out);
void lq_exchange_destroy(lq_exchange *exchange);

/* Call these after the backend has packed the channel, and before it reads the ghosts. */
lq_status lq_exchange_start(const lq_exchange *exchange);
lq_status lq_exchange_finish(const lq_exchange *exchange);

#endif
