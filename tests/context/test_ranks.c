/* The rank grid, and the communicator on however many ranks the tests run. */
#include "core/lattice/lattice.h"
#include "tests/support/fixture.h"
#include "tests/support/harness.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The placement that one rank of a job of any size would work out. */
typedef struct placement {
  lq_geometry geometry;
  int neighbour[8];
} placement;

static lq_status place(const int size[4], int rank, int count, lq_context_options options, placement *out) {
  g_auto(lq_context) context;
  lq_context_init(&context, &options);
  context.ranks.rank = rank;
  context.ranks.size = count;
  return lq_rank_grid_place(&context, size, &out->geometry, out->neighbour);
}

static bool is(const int got[4], int x, int y, int z, int t) {
  return got[0] == x && got[1] == y && got[2] == z && got[3] == t;
}

TEST(grid, has_the_least_surface) {
  const struct {
    int size[4], count, depth, want[4];
  } cases[] = {
    { { 8, 8, 8, 8 }, 2, 0, { 1, 1, 1, 2 } },        { { 8, 8, 8, 4 }, 2, 0, { 1, 1, 2, 1 } },
    { { 16, 8, 8, 8 }, 2, 0, { 2, 1, 1, 1 } },       { { 6, 6, 6, 6 }, 3, 0, { 1, 1, 1, 3 } },
    { { 6, 6, 6, 6 }, 4, 0, { 1, 1, 2, 2 } },        { { 8, 8, 8, 8 }, 4, 0, { 1, 1, 1, 4 } },
    { { 8, 8, 8, 8 }, 4, 3, { 1, 1, 2, 2 } },        { { 6, 2, 2, 2 }, 2, 0, { 1, 1, 1, 2 } },
    { { 96, 96, 96, 192 }, 512, 3, { 4, 4, 4, 8 } },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    placement got;
    MUST(place(cases[i].size, 0, cases[i].count, (lq_context_options){ .halo_depth = cases[i].depth }, &got));
    AT_MOST(memcmp(got.geometry.ranks, cases[i].want, sizeof cases[i].want) != 0, 0, "case %zu", i);
  }
}

static int x_runs_fastest(G_GNUC_UNUSED void *user, const int at[4]) { return at[0] + 2 * at[2] + 6 * at[3]; }
static int forgets_t(G_GNUC_UNUSED void *user, const int at[4]) { return at[0] + 2 * at[2]; }

TEST(grid, places_blocks_and_neighbours) {
  const int size[4] = { 8, 4, 6, 12 };
  lq_context_options options = { .ranks = { 2, 1, 3, 4 }, .self_halo = 2 };
  placement got;
  MUST(place(size, 20, 24, options, &got)); /* the block 1,0,2,0 */
  CU_ASSERT(is(got.geometry.local, 4, 4, 2, 3) && is(got.geometry.origin, 4, 0, 4, 0));
  CU_ASSERT(is(got.geometry.split, 1, 1, 1, 1));
  CU_ASSERT(is(got.neighbour, 8, 8, 20, 20) && is(got.neighbour + 4, 12, 16, 21, 23));

  options.rank_map = x_runs_fastest;
  MUST(place(size, 20, 24, options, &got)); /* the block 0,0,1,3 */
  CU_ASSERT(is(got.geometry.origin, 0, 0, 2, 9));
  CU_ASSERT(is(got.neighbour, 21, 21, 20, 20) && is(got.neighbour + 4, 22, 18, 2, 14));

  options.rank_map = forgets_t;
  REFUSED(place(size, 0, 24, options, &got), LQ_ERR_ARGUMENT, "once");
  REFUSED(place(size, 0, 24, (lq_context_options){ .rank_map = forgets_t }, &got), LQ_ERR_ARGUMENT, "without ranks");
}

TEST(grid, refusals_name_grids_that_work) {
  const struct {
    int size[4], count;
    lq_context_options options;
    const char *words;
  } cases[] = {
    { { 6, 6, 6, 6 }, 2, { .ranks = { 2, 1, 1, 1 } }, "even extents work; use the rank grid 1x1x1x2 or 1x1x2x1" },
    { { 6, 6, 6, 6 }, 4, { .ranks = { 1, 1, 1, 4 } }, "over 4 ranks; use the rank grid 1x1x2x2" },
    { { 8, 8, 8, 8 }, 2, { .ranks = { 1, 2, 1, 2 } }, "the job has 2; use the rank grid 1x1x1x2 or 1x2x1x1" },
    { { 4, 4, 4, 8 }, 2, { .ranks = { 1, 1, 2, 1 }, .halo_depth = 3 }, "3 deep; use the rank grid 1x1x1x2" },
    { { 4, 4, 4, 8 }, 2, { .ranks = { 1, -1, -2, 1 } }, "at least 1 rank" },
    { { 4, 4, 4, 8 }, 3, { .halo_depth = 0 }, "use 2 ranks as 1x1x1x2 or 4 ranks as 1x1x1x4" },
    { { 4, 4, 4, 4 }, 2, { .halo_depth = 3 }, "use 1 rank as 1x1x1x1" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    placement got;
    REFUSED(place(cases[i].size, 1, cases[i].count, cases[i].options, &got), LQ_ERR_GEOMETRY, cases[i].words);
  }
}

TEST(ranks, reduce_and_broadcast) {
  lq_context *context = test_context();
  const int rank = lq_context_rank(context);
  const int count = lq_context_rank_count(context);
  double sum[2] = { 1, rank };
  double most[2] = { -rank - 1, rank == count - 1 ? NAN : 0 };
  int token = rank;
  MUST(lq_reduce(context, sum, 2, LQ_REDUCE_SUM));
  MUST(lq_reduce(context, most, 2, LQ_REDUCE_MAX));
  MUST(lq_broadcast(context, &token, sizeof token, count - 1));
  CU_ASSERT(sum[0] == count && 2 * sum[1] == count * (count - 1));
  CU_ASSERT(most[0] == -1 && !isfinite(most[1]));
  CU_ASSERT_EQUAL(token, count - 1);
  MUST(lq_swap(&context->host, (rank + 1) % count, &rank, (rank + count - 1) % count, &token, sizeof token));
  CU_ASSERT_EQUAL(token, (rank + count - 1) % count);
}

/* More numbers than travel with the flag for a deferred failure. */
TEST(ranks, a_long_reduction) {
  enum { COUNT = 5000 };
  lq_context *context = test_context();
  const int count = lq_context_rank_count(context);
  g_autofree double *values = g_new(double, COUNT);
  for (int i = 0; i < COUNT; i++) values[i] = i;
  MUST(lq_reduce(context, values, COUNT, LQ_REDUCE_SUM));
  int wrong = 0;
  for (int i = 0; i < COUNT; i++) wrong += values[i] != i * count;
  CU_ASSERT_EQUAL(wrong, 0);
  lq_status status = lq_defer(context, lq_context_rank(context) == 0 ? lq_fail(LQ_ERR_DEVICE, "a kernel's") : LQ_OK);
  if (status == LQ_OK) status = lq_reduce(context, values, COUNT, LQ_REDUCE_MAX);
  REFUSED(status, LQ_ERR_DEVICE, "a kernel's");
}

/* As a garbage collector does. Ranks with different plans would wait for each other in the next exchange. */
TEST(ranks, may_free_objects_at_different_times) {
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_lattice) lattice = NULL;
  MUST(lq_context_new(NULL, &context));
  MUST(lq_lattice_get(context, (int[]){ 2, 2, 2, 12 }, &lattice));
  if (lq_context_rank(context) > 0) g_clear_pointer(&lattice, lq_lattice_unref);
  MUST(lq_context_release_memory(context));
  CU_ASSERT_PTR_NOT_NULL(context->lattices);
  g_clear_pointer(&lattice, lq_lattice_unref);
  MUST(lq_context_release_memory(context));
  CU_ASSERT_PTR_NULL(context->lattices);
}

TEST(ranks, all_learn_of_one_failure) {
  lq_context *context = test_context();
  const bool last = lq_context_rank(context) == lq_context_rank_count(context) - 1;
  REFUSED(lq_context_agree(context, last ? LQ_ERR_INPUT : LQ_OK, last ? "the last one's" : NULL), LQ_ERR_INPUT,
          "the last one's");
  double value = 0;
  lq_status status = lq_defer(context, last ? lq_fail(LQ_ERR_DEVICE, "a kernel's") : LQ_OK);
  if (status == LQ_OK) status = lq_reduce(context, &value, 1, LQ_REDUCE_SUM);
  REFUSED(status, LQ_ERR_DEVICE, "a kernel's");
  MUST(lq_context_synchronize(context));
}

/* An empty file that all ranks know, under a name that MPI libraries stumble over: long, and with a colon. */
typedef struct shared_file {
  char path[1024];
} shared_file;

static shared_file shared_file_new(void) {
  shared_file file = { "" };
  if (lq_context_rank(test_context()) == 0) {
    g_autofree char *folder = g_dir_make_tmp("lattiq-XXXXXX", NULL);
    g_snprintf(file.path, sizeof file.path, "%s/nfs:%%s %0235d", folder, 0);
    CU_ASSERT(g_file_set_contents(file.path, "", 0, NULL));
  }
  CU_ASSERT_EQUAL(lq_broadcast(test_context(), &file, sizeof file, 0), LQ_OK);
  return file;
}

static void shared_file_clear(const shared_file *file) {
  g_autofree char *folder = g_path_get_dirname(file->path);
  if (lq_context_synchronize(test_context()) == LQ_OK && lq_context_rank(test_context()) == 0)
    CU_ASSERT(g_remove(file->path) == 0 && g_rmdir(folder) == 0);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(shared_file, shared_file_clear)

static lq_status move_spans(const char *path, const lq_span *spans, size_t count, int *data, bool write) {
  lq_context *context = test_context();
  const lq_comm_ops *ops = context->comm_ops;
  lq_file *file = NULL;
  uint64_t length = 0;
  LQ_TRY(ops->file_open(context->comm, path, write, &length, &file));
  const lq_status status = lq_agree(context, write ? ops->file_write(context->comm, file, spans, count, data)
                                                   : ops->file_read(context->comm, file, spans, count, data));
  LQ_TRY(lq_agree(context, ops->file_close(context->comm, file)));
  return status;
}

TEST(ranks, share_a_file) {
  enum { ROUNDS = 5 };
  const size_t rank = (size_t)lq_context_rank(test_context());
  const size_t count = (size_t)lq_context_rank_count(test_context());
  g_auto(shared_file) file = shared_file_new();
  lq_span spans[ROUNDS];
  int mine[ROUNDS];
  for (size_t i = 0; i < ROUNDS; i++) {
    mine[i] = (int)(i * count + rank);
    spans[i] = (lq_span){ (i * count + rank) * sizeof(int), sizeof(int) };
  }
  MUST(move_spans(file.path, spans, ROUNDS, mine, true));
  g_autofree int *all = g_new0(int, ROUNDS *count + 1);
  lq_span whole = { 0, ROUNDS * count * sizeof(int) };
  MUST(move_spans(file.path, &whole, 1, all, false));
  for (size_t i = 0; i < ROUNDS * count; i++) CU_ASSERT_EQUAL(all[i], (int)i);

  whole.bytes += sizeof(int);
  REFUSED(move_spans(file.path, &whole, rank == count - 1, all, false), LQ_ERR_INPUT, "ends too early");
  REFUSED(move_spans(rank == count - 1 ? "/nowhere/at/all" : file.path, &whole, 0, all, false), LQ_ERR_INPUT,
          "No such");
  REFUSED(move_spans(g_get_tmp_dir(), &whole, 0, all, false), LQ_ERR_INPUT, "not a regular file");
}

/* The system's count of this process's calls that read, or -1. */
static long read_calls(void) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents("/proc/self/io", &text, NULL, NULL) || !strstr(text, "syscr:")) return -1;
  return g_ascii_strtoll(strstr(text, "syscr:") + strlen("syscr:"), NULL, 10);
}

/* Rows that take turns among the ranks, as where x is cut. Each rank then reads its own and the next, as for a halo. */
TEST(ranks, short_spans_become_few_calls) {
  enum { ROW = 251, ALL_ROWS = 13200, START = 7 }; /* 13 MB, with rows across the ends of megabytes */
  const size_t rank = (size_t)lq_context_rank(test_context());
  const size_t ranks = (size_t)lq_context_rank_count(test_context());
  if (ranks == 1) SKIP("it is for several ranks");
  g_auto(shared_file) file = shared_file_new();
  const size_t rows = ALL_ROWS / ranks;
  g_autofree lq_span *spans = g_new(lq_span, rows);
  g_autofree int *values = g_new(int, 2 * rows * ROW);
  for (size_t i = 0; i < rows; i++) {
    spans[i] = (lq_span){ START + (i * ranks + rank) * ROW * sizeof(int), ROW * sizeof(int) };
    for (size_t k = 0; k < ROW; k++) values[i * ROW + k] = (int)((i * ranks + rank) * ROW + k);
  }
  MUST(move_spans(file.path, spans, rows, values, true));
  int last = 0;
  MUST(
    move_spans(file.path, &(lq_span){ START + (rows * ranks * ROW - 1) * sizeof last, sizeof last }, 1, &last, false));
  CU_ASSERT_EQUAL(last, (int)(rows * ranks * ROW - 1));

  for (size_t i = 0; i < rows; i++) spans[i].bytes *= 2;
  const long before = read_calls();
  MUST(move_spans(file.path, spans, rows - 1, values, false));
  const long calls = read_calls() - before;
  size_t wrong = 0;
  for (size_t i = 0; i < rows - 1; i++)
    for (size_t k = 0; k < 2L * ROW; k++) wrong += values[2 * i * ROW + k] != (int)((i * ranks + rank) * ROW + k);
  CU_ASSERT_EQUAL(wrong, 0);
  REFUSED(move_spans(file.path, spans, rows, values, false), LQ_ERR_INPUT, "ends too early");
  if (before < 0) SKIP("the system does not count a process's calls");
  AT_MOST((double)calls, 100, "the calls for %zu spans", rows);
}

TEST(ranks, all_learn_of_a_failed_write) {
  const bool last = lq_context_rank(test_context()) == lq_context_rank_count(test_context()) - 1;
  g_auto(shared_file) file = shared_file_new();
  struct rlimit before;
  CU_ASSERT_EQUAL_FATAL(getrlimit(RLIMIT_FSIZE, &before), 0);
  const struct rlimit full = { (rlim_t)1 << 30, before.rlim_max };
  const lq_span beyond = { full.rlim_cur - 2, sizeof(int) };
  void (*handler)(int) = signal(SIGXFSZ, SIG_IGN);
  CU_ASSERT_EQUAL(setrlimit(RLIMIT_FSIZE, &full), 0);
  int value = 0;
  REFUSED(move_spans(file.path, &beyond, last, &value, true), LQ_ERR_OUTPUT, "too large");
  CU_ASSERT(setrlimit(RLIMIT_FSIZE, &before) == 0 && signal(SIGXFSZ, handler) != SIG_ERR);
}

static bool blames_fork(lq_status status) { return status == LQ_ERR_COMM && strstr(lq_last_error(), "forked"); }

TEST(ranks, a_forked_child_is_refused_and_leaves_the_ranks_alone) {
  if (lq_context_rank_count(test_context()) == 1) SKIP("it is for several ranks");
  const int size[4] = { 2, 2, 2, 24 };
  lq_context_options options = { sizeof options, .backend = "cpu" };
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  double before = 0;
  double after = 0;
  MUST(lq_context_new(&options, &context));
  MUST(lq_gauge_new(context, size, NULL, &gauge));
  MUST(lq_gauge_randomize(gauge, 1));
  MUST(lq_gauge_plaquette(gauge, &before, NULL, NULL));
  const pid_t child = lq_context_rank(context) == 0 ? fork() : getpid();
  if (child == 0) {
    alarm(30); /* ends a hang */
    lq_context *own = NULL;
    const bool refused = blames_fork(lq_gauge_plaquette(gauge, &after, NULL, NULL)) &&
                         blames_fork(lq_gauge_stout(gauge, 0.1, 1)) && blames_fork(lq_context_new(&options, &own));
    lq_gauge_free(gauge);
    lq_context_free(context);
    options.comm = "single";
    _exit(refused && lq_context_new(&options, &own) == LQ_OK && lq_gauge_new(own, size, NULL, &gauge) == LQ_OK ? 0 : 1);
  }
  int status = -1;
  if (child != getpid()) CU_ASSERT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
  MUST(lq_gauge_plaquette(gauge, &after, NULL, NULL));
  CU_ASSERT_EQUAL(after, before);
}
