/* Spreading a lattice over the ranks. */
#include "core/lattice.h"

#include <math.h>

enum { SUGGESTIONS = 3 };

typedef struct rank_grid {
  int ranks[4];
  double distance; /* from the grid that was asked for */
  double surface;
} rank_grid;

/* Why direction mu cannot be cut into this many blocks, or NULL. The caller frees it. */
static char *objection(const int size[4], int mu, int ranks, int depth) {
  const char name = "xyzt"[mu];
  if (size[mu] % ranks != 0) return g_strdup_printf("%d sites in %c do not split over %d ranks", size[mu], name, ranks);
  const int local = size[mu] / ranks;
  if (mu == 0 && local % 2 != 0)
    return g_strdup_printf("it leaves a rank %d in x, where only even extents work", local);
  if (ranks > 1 && local < depth)
    return g_strdup_printf("it leaves a rank %d in %c, and the halo is %d deep", local, name, depth);
  return NULL;
}

/* Add every grid of @p count ranks over the directions from @p mu on that works, and agrees with @p grid before mu. */
static void add_grids(GArray *grids, rank_grid grid, int mu, int count, const int size[4],
                      int depth) { /* NOLINT(misc-no-recursion) */
  if (mu == 4) {
    if (count == 1) g_array_append_val(grids, grid);
    return;
  }
  for (int ranks = 1; ranks <= MIN(count, size[mu]); ranks++) {
    if (count % ranks != 0) continue;
    g_autofree char *reason = objection(size, mu, ranks, depth);
    grid.ranks[mu] = ranks;
    if (!reason) add_grids(grids, grid, mu + 1, count / ranks, size, depth);
  }
}

static gint by_merit(gconstpointer first, gconstpointer second) {
  const rank_grid *a = first;
  const rank_grid *b = second;
  if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
  if (a->surface != b->surface) return a->surface < b->surface ? -1 : 1;
  for (int mu = 3; mu >= 0; mu--)
    if (a->ranks[mu] != b->ranks[mu]) return b->ranks[mu] - a->ranks[mu];
  return 0;
}

/* The grids that work: the nearest to @p asked first, if that is given, then those of least surface. Both measures are
 * whole numbers, so that ties are exact. */
static GArray *working_grids(int count, const int size[4], int depth, const int *asked) {
  GArray *grids = g_array_new(FALSE, FALSE, sizeof(rank_grid));
  add_grids(grids, (rank_grid){ .distance = 0 }, 0, count, size, depth);
  const double volume = (double)size[0] * size[1] * size[2] * size[3] / count;
  for (guint i = 0; i < grids->len; i++) {
    rank_grid *grid = &g_array_index(grids, rank_grid, i);
    for (int mu = 0; mu < 4; mu++) {
      if (grid->ranks[mu] > 1) grid->surface += volume * grid->ranks[mu] / size[mu];
      if (asked) grid->distance += fabs((double)grid->ranks[mu] - asked[mu]);
    }
  }
  g_array_sort(grids, by_merit);
  return grids;
}

static void append_grid(GString *text, const char *before, const int ranks[4]) {
  g_string_append_printf(text, "%s%dx%dx%dx%d", before, ranks[0], ranks[1], ranks[2], ranks[3]);
}

/* Name the first count of ranks, going from @p count by @p step, for which a grid works. */
static void suggest_count(GString *text, const char *before, int count, int step, const int size[4], int depth) {
  for (int other = count + step; other >= 1 && other <= 2 * count; other += step) {
    g_autoptr(GArray) grids = working_grids(other, size, depth, NULL);
    if (grids->len == 0) continue;
    g_string_append_printf(text, "%s%d rank%s", before, other, other == 1 ? "" : "s");
    append_grid(text, " as ", g_array_index(grids, rank_grid, 0).ranks);
    return;
  }
}

static lq_status refuse(const char *reason, int count, const int size[4], int depth, const int *asked) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_grid(text, "the size ", size);
  if (asked)
    append_grid(text, " cannot run on the rank grid ", asked);
  else
    g_string_append_printf(text, " cannot run on %d ranks", count);
  g_string_append_printf(text, ": %s", reason);
  g_autoptr(GArray) grids = working_grids(count, size, depth, asked);
  for (guint i = 0; i < MIN(grids->len, SUGGESTIONS); i++)
    append_grid(text, i == 0 ? "; use the rank grid " : " or ", g_array_index(grids, rank_grid, i).ranks);
  if (grids->len == 0) {
    suggest_count(text, "; use ", count, -1, size, depth);
    suggest_count(text, " or ", count, 1, size, depth);
  }
  return lq_fail(LQ_ERR_GEOMETRY, "%s", text->str);
}

static lq_status check_asked(const int asked[4], int count, const int size[4], int depth) {
  double product = 1;
  for (int mu = 0; mu < 4; mu++) {
    if (asked[mu] < 1) return refuse("each direction needs at least 1 rank", count, size, depth, asked);
    product *= asked[mu];
  }
  g_autofree char *reason =
    product == count ? NULL : g_strdup_printf("that is %.0f ranks, and the job has %d", product, count);
  for (int mu = 0; mu < 4 && !reason; mu++) reason = objection(size, mu, asked[mu], depth);
  return reason ? refuse(reason, count, size, depth, asked) : LQ_OK;
}

static lq_status choose_grid(const lq_context *context, const int size[4], int ranks[4]) {
  const int *asked = context->options.ranks;
  const int count = context->ranks.size;
  const int depth = MAX(1, context->options.halo_depth);
  if (asked[0] || asked[1] || asked[2] || asked[3]) {
    memcpy(ranks, asked, 4 * sizeof *ranks);
    return check_asked(asked, count, size, depth);
  }
  if (context->options.rank_map) return lq_fail(LQ_ERR_ARGUMENT, "rank_map is given without ranks; give both");
  g_autoptr(GArray) grids = working_grids(count, size, depth, NULL);
  if (grids->len == 0) {
    g_autofree char *reason = g_strdup_printf(
      "no rank grid divides it into blocks that are even in x and at least %d long where they are cut", depth);
    return refuse(reason, count, size, depth, NULL);
  }
  memcpy(ranks, g_array_index(grids, rank_grid, 0).ranks, 4 * sizeof *ranks);
  return LQ_OK;
}

static int rank_at(const lq_context *context, const int ranks[4], const int at[4]) {
  if (context->options.rank_map) return context->options.rank_map(context->options.user, at);
  return ((at[0] * ranks[1] + at[1]) * ranks[2] + at[2]) * ranks[3] + at[3];
}

/* Find this rank's coordinates, and check on the way that the map gives each rank one block. */
static lq_status locate(const lq_context *context, const int ranks[4], int mine[4]) {
  const int count = context->ranks.size;
  g_autofree bool *taken = g_new0(bool, count);
  for (int block = 0; block < count; block++) {
    int at[4];
    for (int mu = 3, rest = block; mu >= 0; rest /= ranks[mu--]) at[mu] = rest % ranks[mu];
    const int rank = rank_at(context, ranks, at);
    if (rank < 0 || rank >= count || taken[rank])
      return lq_fail(LQ_ERR_ARGUMENT,
                     "rank_map gives rank %d for the block %d,%d,%d,%d; it must give each of 0 to %d once", rank, at[0],
                     at[1], at[2], at[3], count - 1);
    taken[rank] = true;
    if (rank == context->ranks.rank) memcpy(mine, at, sizeof at);
  }
  return LQ_OK;
}

lq_status lq_rank_grid_place(const lq_context *context, const int size[4], lq_geometry *geometry, int neighbour[8]) {
  int ranks[4] = { 1, 1, 1, 1 };
  int mine[4] = { 0 };
  LQ_TRY(choose_grid(context, size, ranks));
  LQ_TRY(locate(context, ranks, mine));
  for (int mu = 0; mu < 4; mu++) {
    geometry->global[mu] = size[mu];
    geometry->local[mu] = size[mu] / ranks[mu];
    geometry->origin[mu] = mine[mu] * geometry->local[mu];
    geometry->ranks[mu] = ranks[mu];
    geometry->split[mu] = ranks[mu] > 1 || (context->options.self_halo >> mu & 1);
  }
  for (int face = 0; face < 8; face++) {
    const int mu = face / 2;
    int at[4];
    memcpy(at, mine, sizeof at);
    at[mu] = (at[mu] + (face % 2 ? ranks[mu] - 1 : 1)) % ranks[mu];
    neighbour[face] = rank_at(context, ranks, at);
  }
  return LQ_OK;
}
