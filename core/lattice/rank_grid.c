/* Spreading a lattice over the ranks. */
#include "core/lattice/lattice.h"

#include <math.h>

enum { SUGGESTIONS = 3 };

typedef struct rank_grid {
  int ranks[4];
  double distance; /* from the grid that was asked for */
  double surface;
} rank_grid;

/* A size to be spread over so many ranks, with halos so deep. */
typedef struct task {
  const int *size;
  int count, depth;
  const int *asked; /* a grid, or NULL */
} task;

typedef struct best_grids {
  rank_grid grid[SUGGESTIONS + 1]; /* the last is for one that is pushed out */
  int count;
} best_grids;

typedef struct sentence {
  char text[512];
} sentence;

/* Whether direction mu can be cut into this many blocks. If not, @p why, unless it is NULL, gets the reason. */
static bool can_cut(const task *t, int mu, int ranks, sentence *why) {
  const char name = "xyzt"[mu];
  const int local = t->size[mu] / ranks;
  if (t->size[mu] % ranks != 0) {
    if (why) LQ_APPEND(why->text, "%d sites in %c do not split over %d ranks", t->size[mu], name, ranks);
  } else if (mu == 0 && local % 2 != 0) {
    if (why) LQ_APPEND(why->text, "it leaves a rank %d in x, where only even extents work", local);
  } else if (ranks > 1 && local < t->depth) {
    if (why) LQ_APPEND(why->text, "it leaves a rank %d in %c, and the halo is %d deep", local, name, t->depth);
  } else {
    return true;
  }
  return false;
}

/* The nearer to the grid that was asked for, then the one of less surface. Both measures are whole numbers, so that
 * ties are exact. */
static bool is_better(const rank_grid *a, const rank_grid *b) {
  if (a->distance != b->distance) return a->distance < b->distance;
  if (a->surface != b->surface) return a->surface < b->surface;
  for (int mu = 3; mu >= 0; mu--)
    if (a->ranks[mu] != b->ranks[mu]) return a->ranks[mu] > b->ranks[mu];
  return false;
}

static void enter(best_grids *best, const task *t, rank_grid grid) {
  const double volume = (double)t->size[0] * t->size[1] * t->size[2] * t->size[3] / t->count;
  for (int mu = 0; mu < 4; mu++) {
    if (grid.ranks[mu] > 1) grid.surface += volume * grid.ranks[mu] / t->size[mu];
    if (t->asked) grid.distance += fabs((double)grid.ranks[mu] - t->asked[mu]);
  }
  int place = best->count;
  for (; place > 0 && is_better(&grid, &best->grid[place - 1]); place--) best->grid[place] = best->grid[place - 1];
  best->grid[place] = grid;
  best->count = MIN(best->count + 1, SUGGESTIONS);
}

/* Enter every grid that works, agrees with @p grid before @p mu, and has @p count ranks over the other directions. */
static void search(best_grids *best, const task *t, rank_grid grid, int mu, int count) {
  if (mu == 4) {
    if (count == 1) enter(best, t, grid);
    return;
  }
  for (int ranks = 1; ranks <= MIN(count, t->size[mu]); ranks++) {
    grid.ranks[mu] = ranks;
    if (count % ranks == 0 && can_cut(t, mu, ranks, NULL)) search(best, t, grid, mu + 1, count / ranks);
  }
}

static best_grids working_grids(const task *t) {
  best_grids best = { .count = 0 };
  search(&best, t, (rank_grid){ .distance = 0 }, 0, t->count);
  return best;
}

static void append_grid(sentence *words, const char *before, const int ranks[4]) {
  LQ_APPEND(words->text, "%s%dx%dx%dx%d", before, ranks[0], ranks[1], ranks[2], ranks[3]);
}

/* Name the first count of ranks, going from the task's by @p step, for which a grid works. */
static void suggest_count(sentence *words, const char *before, const task *t, int step) {
  for (int other = t->count + step; other >= 1 && other <= 2 * t->count; other += step) {
    const best_grids best = working_grids(&(task){ t->size, other, t->depth, NULL });
    if (best.count == 0) continue;
    LQ_APPEND(words->text, "%s%d rank%s", before, other, other == 1 ? "" : "s");
    append_grid(words, " as ", best.grid[0].ranks);
    return;
  }
}

static lq_status refuse(const task *t, const char *reason) {
  sentence words = { "" };
  append_grid(&words, "the size ", t->size);
  if (t->asked)
    append_grid(&words, " cannot run on the rank grid ", t->asked);
  else
    LQ_APPEND(words.text, " cannot run on %d ranks", t->count);
  LQ_APPEND(words.text, ": %s", reason);
  const best_grids best = working_grids(t);
  for (int i = 0; i < best.count; i++)
    append_grid(&words, i == 0 ? "; use the rank grid " : " or ", best.grid[i].ranks);
  if (best.count == 0) {
    suggest_count(&words, "; use ", t, -1);
    suggest_count(&words, " or ", t, 1);
  }
  return lq_fail(LQ_ERR_GEOMETRY, "%s", words.text);
}

static lq_status check_asked(const task *t) {
  double product = 1;
  for (int mu = 0; mu < 4; mu++) {
    if (t->asked[mu] < 1) return refuse(t, "each direction needs at least 1 rank");
    product *= t->asked[mu];
  }
  sentence why = { "" };
  bool works = product == t->count;
  if (!works) LQ_APPEND(why.text, "that is %.0f ranks, and the job has %d", product, t->count);
  for (int mu = 0; mu < 4 && works; mu++) works = can_cut(t, mu, t->asked[mu], &why);
  return works ? LQ_OK : refuse(t, why.text);
}

static lq_status choose_grid(const lq_context *context, const int size[4], int ranks[4]) {
  const int *asked = context->options.ranks;
  const task t = { size, context->ranks.size, MAX(1, context->options.halo_depth),
                   asked[0] || asked[1] || asked[2] || asked[3] ? asked : NULL };
  if (t.asked) {
    memcpy(ranks, asked, 4 * sizeof *ranks);
    return check_asked(&t);
  }
  if (context->options.rank_map) return lq_fail(LQ_ERR_ARGUMENT, "rank_map is given without ranks; give both");
  const best_grids best = working_grids(&t);
  if (best.count == 0) {
    sentence why = { "" };
    LQ_APPEND(why.text,
              "no rank grid divides it into blocks that are even in x and at least %d long where they are cut",
              t.depth);
    return refuse(&t, why.text);
  }
  memcpy(ranks, best.grid[0].ranks, 4 * sizeof *ranks);
  return LQ_OK;
}

static int rank_at(const lq_context *context, const int ranks[4], const int at[4]) {
  if (context->options.rank_map) return context->options.rank_map(context->options.user, at);
  return ((at[0] * ranks[1] + at[1]) * ranks[2] + at[2]) * ranks[3] + at[3];
}

/* Find this rank's coordinates, and check on the way that the map gives each rank one block. */
static lq_status locate(const lq_context *context, const int ranks[4], int mine[4]) {
  const int count = context->ranks.size;
  g_autofree bool *taken = NULL;
  LQ_TRY(LQ_NEW_LOCAL(taken, count));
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
