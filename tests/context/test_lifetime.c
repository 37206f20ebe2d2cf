/* What a long-running application does: several contexts, changing links, and many cycles. */
#include "core/operator/operator.h"
#include "tests/support/fixture.h"
#include "tests/support/starve.h"

#include <malloc.h>

static const lq_operator_options clover = { sizeof clover, LQ_CLOVER, .mass = 0.4, .csw = 1.1 };
static const naive_shape wilson = { 1, 1, 1, 4, 3 };

typedef struct problem {
  naive_gauge *links;
  naive_field *source;
  lq_gauge *gauge;
  lq_operator *op;
  lq_field *b, *x;
} problem;

static void problem_unload(problem *self) {
  g_clear_pointer(&self->gauge, lq_gauge_free);
  g_clear_pointer(&self->op, lq_operator_free);
  g_clear_pointer(&self->b, lq_field_free);
  g_clear_pointer(&self->x, lq_field_free);
}

static void problem_clear(problem *self) {
  problem_unload(self);
  g_free(self->links);
  g_free(self->source);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(problem, problem_clear)

static problem problem_new(const int size[4]) {
  return (problem){ .links = naive_gauge_new(size, NAIVE_SMOOTH, 1), .source = naive_field_random(size, wilson, 2) };
}

static lq_status problem_load(problem *self, lq_context *context) {
  LQ_TRY(fixture_gauge_new(context, self->links, &self->gauge));
  LQ_TRY(lq_operator_new(self->gauge, &clover, &self->op));
  LQ_TRY(fixture_field_new(context, self->source, LQ_SITES_ALL, 64, &self->b));
  return lq_field_new_like(self->b, &self->x);
}

static void check_solve(const problem *self, const char *name) {
  MUST(lq_solve(self->op, self->x, self->b, NULL, NULL));
  g_autoptr(naive_dirac) dirac = naive_dirac_new(self->links, &clover);
  g_autofree naive_field *x = fixture_field_gather(self->x);
  g_autofree naive_field *product = naive_dirac_apply(dirac, x, LQ_SITES_ALL, false);
  AT_MOST(naive_field_distance(product, self->source), 1.001e-10, "the residual of %s", name);
}

static const int small[4] = { 2, 2, 2, 12 };

TEST(lifetime, contexts_side_by_side_and_one_after_another) {
  for (int round = 0; round < 2; round++) {
    g_autoptr(lq_context) first = NULL;
    g_autoptr(lq_context) second = NULL;
    g_auto(problem) a = problem_new(small);
    g_auto(problem) b = problem_new((int[]){ 4, 2, 6, 4 });
    MUST(lq_context_new(NULL, &first));
    MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .backend = "cpu" }, &second));
    MUST(problem_load(&a, first));
    MUST(problem_load(&b, second));
    check_solve(&a, "the first context");
    check_solve(&b, "the second context");
    problem_unload(&b);
    g_clear_pointer(&second, lq_context_free);
    check_solve(&a, "the one that is left");
  }
}

TEST(lifetime, solves_repeat_and_follow_the_links) {
  g_auto(problem) p = problem_new(small);
  MUST(problem_load(&p, test_context()));
  check_solve(&p, "the first links");
  g_autofree naive_field *first = fixture_field_gather(p.x);
  check_solve(&p, "the same again");
  AT_MOST(fixture_field_error(p.x, first), 0, "the difference between two solves");

  g_free(p.links);
  p.links = naive_gauge_new(small, NAIVE_SMOOTH, 3);
  g_autofree double *block = naive_gauge_block(p.links, lq_gauge_geometry(p.gauge));
  lq_layout layout = LQ_INIT(lq_layout);
  MUST(lq_gauge_layout(p.gauge, LQ_GAUGE_LEXICOGRAPHIC, &layout));
  MUST(lq_gauge_import_as(p.gauge, &layout, block));
  check_solve(&p, "other links");
}

typedef struct holdings {
  lq_memory_usage backend;
  size_t heap;
  int files;
} holdings;

static holdings holdings_of(lq_context *context) {
  holdings now = { .backend = LQ_INIT(lq_memory_usage) };
  CU_ASSERT_EQUAL(lq_context_memory(context, &now.backend), LQ_OK);
  const struct mallinfo2 heap = mallinfo2();
  now.heap = heap.uordblks + heap.hblkhd;
  now.files = open_files();
  return now;
}

static lq_status cycle(problem *p, lq_context *context, int count) {
  const lq_solve_options rough = { sizeof rough, .tolerance = 0.1 };
  for (int i = 0; i < count; i++) {
    LQ_TRY(problem_load(p, context));
    LQ_TRY(lq_solve(p->op, p->x, p->b, &rough, NULL));
    problem_unload(p);
  }
  return LQ_OK;
}

TEST(lifetime, nothing_grows_over_many_cycles) {
  const bool alone = lq_context_rank_count(test_context()) == 1;
  const char *asked = g_getenv("LATTIQ_TEST_CYCLES");
  const int cycles = asked                                                ? (int)g_ascii_strtoll(asked, NULL, 10)
                     : alone && !test_context()->backend.info.accelerator ? 10000
                                                                          : 100;
  g_autoptr(lq_context) context = NULL;
  g_auto(problem) p = problem_new(alone ? (int[]){ 2, 2, 2, 2 } : small);
  MUST(lq_context_new(NULL, &context));
  MUST(cycle(&p, context, 20));
  const holdings before = holdings_of(context);
  MUST(cycle(&p, context, cycles));
  const holdings after = holdings_of(context);
  CU_ASSERT(after.backend.used == before.backend.used && after.backend.peak == before.backend.peak);
  CU_ASSERT(after.backend.used + after.backend.pooled <= before.backend.peak + before.backend.peak / 4);
  CU_ASSERT_EQUAL(after.files, before.files);
  /* The pool and MPI's free lists breathe. Over 10,000 cycles, a leak of the smallest block would be 320 kB. */
  AT_MOST((double)after.heap - (double)after.backend.pooled, (double)before.heap - (double)before.backend.pooled + 1e5,
          "the heap");
}

TEST(lifetime, pooled_memory_is_reported_capped_and_released) {
  enum { LIMIT = 1 << 20 };
  g_autoptr(lq_context) context = NULL;
  g_auto(problem) fits = problem_new(small);
  g_auto(problem) too_large = problem_new((int[]){ 8, 8, 8, 24 });
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .memory_limit = LIMIT }, &context));
  MUST(cycle(&fits, context, 1));
  CU_ASSERT(holdings_of(context).backend.pooled > 0);
  REFUSED(cycle(&too_large, context, 1), LQ_ERR_MEMORY, "bytes");
  problem_unload(&too_large);
  MUST(cycle(&fits, context, 1));
  const lq_memory_usage held = holdings_of(context).backend;
  CU_ASSERT(held.peak <= LIMIT && held.used + held.pooled <= LIMIT && held.available <= LIMIT);
  MUST(lq_context_release_memory(context));
  CU_ASSERT_EQUAL(holdings_of(context).backend.pooled, 0);
}

/* The last rank runs out of memory at each of a solve's allocations in turn. */
TEST(lifetime, all_ranks_survive_each_failed_allocation) {
  const bool last = lq_context_rank(test_context()) == lq_context_rank_count(test_context()) - 1;
  g_auto(problem) p = problem_new(small);
  lq_status status = LQ_ERR_MEMORY;
  int allocations = 0;
  for (; status == LQ_ERR_MEMORY && allocations < 500; allocations++) {
    g_autoptr(lq_context) context = NULL;
    g_autofree char *number = g_strdup_printf("%d", allocations);
    if (last) g_setenv("LATTIQ_FAIL_ALLOCATION", number, TRUE);
    status =
      lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .self_halo = 8, .no_tune = true }, &context);
    g_unsetenv("LATTIQ_FAIL_ALLOCATION");
    if (status == LQ_OK) status = cycle(&p, context, 1);
    if (status == LQ_OK) status = lq_context_synchronize(context);
    problem_unload(&p);
    if (status != LQ_OK) REFUSED(status, LQ_ERR_MEMORY, "out of memory");
  }
  CU_ASSERT(status == LQ_OK && allocations > 10);
}
