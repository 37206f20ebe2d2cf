/* The inside of a gauge field. It lives on the context's backend, or on the cpu plugin if that runs no kernels. */
#ifndef LQ_CORE_GAUGE_H
#define LQ_CORE_GAUGE_H

#include "core/field/array.h"

struct lq_gauge {
  int references;
  lq_lattice *lattice;
  lq_array links;
  uint64_t version;          /* raised by every change of the links, so that derived data knows when it is stale */
  uint64_t torn_version;     /* the version that a failed call left half changed, or 0 */
  uint64_t border_version;   /* the version that the border holds */
  uint64_t surveyed_version; /* the version that `open` describes */
  bool open;
  uint64_t smoothed_version; /* the version that the flow or stout smearing made, taking the links as periodic */
  lq_border_options border;  /* what the application asked for; links.desc.border is what is stored */
};

enum { LQ_MATRIX_FLOPS = 198 }; /* of a product of two links */

/* The hints for a kernel whose index is a link's direction, with this many products. On a GPU, a warp then has 16 sites
 * of each parity and one direction, and links with common staples are worked on together. */
#define LQ_EVERY_LINK(products)                                                                                        \
  .count = 4, .narrow = true, .run = 16, .tile_sites = 64, .flops = (products)*LQ_MATRIX_FLOPS

static inline uint64_t lq_link_capability(int link_reals) {
  return link_reals == 12 ? LQ_CAN_12_REALS : link_reals == 8 ? LQ_CAN_8_REALS : 0;
}

/* Unit links, with no border. */
lq_status lq_gauge_create(lq_lattice *lattice, int precision, int link_reals, lq_gauge **out);
/* The same for a caller that writes every link. */
lq_status lq_gauge_create_unfilled(lq_lattice *lattice, int precision, int link_reals, lq_gauge **out);
lq_gauge *lq_gauge_ref(lq_gauge *gauge);

/* Where to put links that are on their way into @p gauge: a reference to it, or if it is compressed a new field, from
 * which lq_gauge_copy() takes only what survives compression. */
lq_status lq_gauge_with_all_reals(lq_gauge *gauge, lq_gauge **out);

/* Call this after changing the links. */
static inline void lq_gauge_changed(lq_gauge *gauge) { gauge->version++; }

/* End work on links that had this @p version before it: agree on its @p status, and if it failed after changing them,
 * have lq_gauge_check_whole() refuse them until they change again. */
lq_status lq_gauge_settle(lq_gauge *gauge, uint64_t version, lq_status status);
/* The second half of that, once the ranks have agreed on a failure. */
static inline void lq_gauge_tear(lq_gauge *gauge, uint64_t version) {
  if (gauge->version != version) gauge->torn_version = gauge->version;
}
lq_status lq_gauge_check_whole(const lq_gauge *gauge);

/* Both lq_gauge_changed() and lq_gauge_settle(), after writing all links. */
static inline lq_status lq_gauge_replaced(lq_gauge *gauge, lq_status status) {
  return lq_gauge_settle(gauge, gauge->version++, status);
}

/* border.c: make the border at least @p depth deep in each split direction, corners included, and up to date.
 * This may replace the memory of gauge->links. */
lq_status lq_gauge_need_border(lq_gauge *gauge, int depth);

/* Bring the border up to date when only the links of direction @p mu at the sites of one global parity have changed
 * since it last was: call lq_gauge_changed() first, and lq_gauge_settle() in the end. This keeps the memory, and after
 * its first call allocates nothing. */
lq_status lq_gauge_refresh_border(lq_gauge *gauge, int mu, lq_sites parity);

#endif
