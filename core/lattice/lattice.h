/* A lattice: a size spread over the ranks, and the halo plans that belong to it. The context keeps one for each size.
 */
#ifndef LQ_CORE_LATTICE_H
#define LQ_CORE_LATTICE_H

#include "core/context/context.h"

typedef struct lq_lattice {
  lq_context *context;
  struct lq_lattice *next; /* in the context's list */
  int references;          /* each also holds the context */
  lq_geometry geometry;
  int neighbour[8];                  /* the rank behind each face */
  struct lq_exchange *exchanges[48]; /* the oldest first; see exchange.h */
  int exchange_count;
} lq_lattice;

/* A reference to the lattice of this size, whose four extents must be even. Collective. */
lq_status lq_lattice_get(lq_context *context, const int size[4], lq_lattice **out);

/* The same for a block that the caller has worked out, such as a coarse one. */
lq_status lq_lattice_with(lq_context *context, const lq_geometry *geometry, const int neighbour[8], lq_lattice **out);

lq_lattice *lq_lattice_ref(lq_lattice *lattice);
void lq_lattice_unref(lq_lattice *lattice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_lattice, lq_lattice_unref)

/* Destroy the lattice that @p link points to, and close the gap in its list. */
void lq_lattice_drop(lq_lattice **link);

bool lq_lattice_is_split(const lq_lattice *lattice);
size_t lq_local_volume(const lq_geometry *geometry);
double lq_global_volume(const lq_geometry *geometry);

/* Whether fields can be split by parity. Only a coarse lattice can fail to. */
bool lq_geometry_has_parities(const lq_geometry *geometry);

/* Refuse a halo deeper than a split direction is long. */
lq_status lq_lattice_check_depth(const lq_lattice *lattice, int depth);

/* rank_grid.c: spread a valid size over the context's ranks. One rank may fail alone. */
lq_status lq_rank_grid_place(const lq_context *context, const int size[4], lq_geometry *geometry, int neighbour[8]);

#endif
