#include "core/lattice/lattice.h"

#include "core/lattice/exchange.h"

/* Backends number a block's sites, border included, in 32 bits. */
enum { MOST_LOCAL_SITES = 1 << 27 };

size_t lq_local_volume(const lq_geometry *geometry) {
  const int *local = geometry->local;
  return (size_t)local[0] * (size_t)local[1] * (size_t)local[2] * (size_t)local[3];
}

double lq_global_volume(const lq_geometry *geometry) {
  const int *global = geometry->global;
  return (double)global[0] * global[1] * global[2] * global[3];
}

bool lq_geometry_has_parities(const lq_geometry *geometry) {
  const int *global = geometry->global;
  return (geometry->local[0] | global[1] | global[2] | global[3]) % 2 == 0;
}

static lq_status place(const lq_context *context, const int size[4], lq_geometry *geometry, int neighbour[8]) {
  for (int mu = 0; mu < 4; mu++)
    if (size[mu] < 2 || size[mu] > LQ_MAX_EXTENT || size[mu] % 2 != 0)
      return lq_fail(LQ_ERR_GEOMETRY, "the size %dx%dx%dx%d cannot be used: each extent must be even, from 2 to %d",
                     size[0], size[1], size[2], size[3], LQ_MAX_EXTENT);
  LQ_TRY(lq_rank_grid_place(context, size, geometry, neighbour));
  if (lq_local_volume(geometry) > MOST_LOCAL_SITES)
    return lq_fail(LQ_ERR_GEOMETRY,
                   "the size %dx%dx%dx%d puts %zu sites on a rank, and the limit is %d; use more ranks", size[0],
                   size[1], size[2], size[3], lq_local_volume(geometry), MOST_LOCAL_SITES);
  return LQ_OK;
}

/* Ranks that differ, say by a variable that the launcher passed to only one machine, would hang in the first exchange.
 */
static lq_status place_together(lq_context *context, const int size[4], lq_geometry *geometry, int neighbour[8]) {
  LQ_TRY(lq_agree(context, place(context, size, geometry, neighbour)));
  double most[2][12];
  for (int i = 0; i < 12; i++) {
    most[0][i] = (i < 4 ? geometry->global : i < 8 ? geometry->ranks : geometry->split)[i % 4];
    most[1][i] = -most[0][i];
  }
  LQ_TRY(lq_reduce(context, (double *)most, 24, LQ_REDUCE_MAX));
  for (int i = 0; i < 12; i++)
    if (most[0][i] != -most[1][i])
      return lq_fail(LQ_ERR_ARGUMENT, "the ranks disagree on %s; give them all the same",
                     i < 4   ? "the lattice's size"
                     : i < 8 ? "the rank grid"
                             : "self_halo or LATTIQ_SELF_HALO");
  return LQ_OK;
}

lq_status lq_context_geometry(lq_context *context, const int size[4], lq_geometry *out) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(size);
  LQ_REQUIRE(out);
  int neighbour[8];
  return place_together(context, size, out, neighbour);
}

lq_status lq_lattice_get(lq_context *context, const int size[4], lq_lattice **out) {
  lq_geometry geometry = { .global = { 0 } };
  int neighbour[8];
  LQ_TRY(place_together(context, size, &geometry, neighbour));
  return lq_lattice_with(context, &geometry, neighbour, out);
}

static void free_lattices(lq_context *context) {
  while (context->lattices) lq_lattice_drop(&context->lattices);
}

/* Ranks may free their objects at different times. One that alone had lost a lattice would later wait for the others to
 * connect its exchanges again. */
static lq_status drop_unused(lq_context *context) {
  for (lq_lattice **link = &context->lattices; *link;) {
    double references = (*link)->references;
    LQ_TRY(lq_reduce(context, &references, 1, LQ_REDUCE_MAX));
    if (references == 0)
      lq_lattice_drop(link);
    else
      link = &(*link)->next;
  }
  return LQ_OK;
}

lq_status lq_context_release_memory(lq_context *context) {
  LQ_REQUIRE(context);
  LQ_TRY(drop_unused(context));
  return lq_context_release_pools(context);
}

lq_status lq_lattice_with(lq_context *context, const lq_geometry *geometry, const int neighbour[8], lq_lattice **out) {
  for (lq_lattice *known = context->lattices; known; known = known->next)
    if (memcmp(&known->geometry, geometry, sizeof *geometry) == 0) {
      *out = lq_lattice_ref(known);
      return LQ_OK;
    }
  LQ_TRY(drop_unused(context));
  g_autofree lq_lattice *lattice = NULL;
  LQ_TRY(LQ_NEW(context, lattice, 1));
  *lattice = (lq_lattice){ .context = context, .next = context->lattices, .geometry = *geometry };
  memcpy(lattice->neighbour, neighbour, sizeof lattice->neighbour);
  context->free_lattices = free_lattices;
  context->lattices = g_steal_pointer(&lattice);
  *out = lq_lattice_ref(context->lattices);
  return LQ_OK;
}

lq_lattice *lq_lattice_ref(lq_lattice *lattice) {
  lattice->references++;
  lattice->context->references++;
  return lattice;
}

void lq_lattice_unref(lq_lattice *lattice) {
  if (!lattice) return;
  lattice->references--;
  lq_context_free(lattice->context);
}

void lq_lattice_drop(lq_lattice **link) {
  lq_lattice *lattice = *link;
  *link = lattice->next;
  for (int i = 0; i < lattice->exchange_count; i++) lq_exchange_destroy(lattice->exchanges[i]);
  g_free(lattice);
}

bool lq_lattice_is_split(const lq_lattice *lattice) {
  const int *split = lattice->geometry.split;
  return split[0] || split[1] || split[2] || split[3];
}

lq_status lq_lattice_check_depth(const lq_lattice *lattice, int depth) {
  const lq_geometry *geometry = &lattice->geometry;
  for (int mu = 0; mu < 4; mu++)
    if (geometry->split[mu] && geometry->local[mu] < depth)
      return lq_fail(LQ_ERR_GEOMETRY,
                     "a rank has %d sites in %c, and the halo is %d deep; choose ranks that leave at least %d",
                     geometry->local[mu], "xyzt"[mu], depth, depth);
  return LQ_OK;
}
