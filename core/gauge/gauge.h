/* The inside of a gauge field. It lives on the context's backend, or on the cpu plugin if that has no gauge table. */
#ifndef LQ_CORE_GAUGE_H
#define LQ_CORE_GAUGE_H

#include "core/array.h"

struct lq_gauge {
  int references;
  lq_lattice *lattice;
  const lq_gauge_ops *ops;
  lq_array links;
  uint64_t version;        /* raised by every change of the links, so that derived data knows when it is stale */
  uint64_t border_version; /* the version that the border holds */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_gauge, lq_gauge_free)

/* Unit links, with no border. */
lq_status lq_gauge_create(lq_lattice *lattice, int precision, int link_reals, lq_gauge **out);
lq_gauge *lq_gauge_ref(lq_gauge *gauge);

/* Call this after changing the links. */
static inline void lq_gauge_changed(lq_gauge *gauge) { gauge->version++; }

/* border.c: make the border at least @p depth deep in each split direction, corners included, and up to date.
 * This may replace gauge->links.buffer. */
lq_status lq_gauge_need_border(lq_gauge *gauge, int depth);

#endif
