/* GCR and the multigrid solver, with residuals recomputed by the oracle; and the life of a set-up. */
#include "core/multigrid/multigrid.h"
#include "tests/support/problem.h"
#include "tests/support/scratch.h"

#include <math.h>

static const double tolerance = 1e-11;

/* The iterations, or a huge number after a failure. */
static int solve(rig *r, lq_method method, int precision, lq_solve_result *result) {
  lq_solve_result unused;
  g_autofree naive_field *solution = NULL;
  const lq_solve_options options = { .method = method, .inner_precision = precision, .tolerance = tolerance };
  if (!result) result = &unused;
  if (!test_status(rig_solve(r, r->problem->in, options, result, &solution), LQ_OK, NULL, r->name, __FILE__, __LINE__))
    return 1000000;
  AT_MOST(rig_residual(r, r->problem->in, solution), tolerance, "%s: %s in %d bits", r->name, lq_method_name(method),
          precision);
  if (method != LQ_METHOD_AUTO) CU_ASSERT(result->method == method);
  if (method != LQ_METHOD_AUTO && precision) CU_ASSERT(result->inner_precision == precision);
  return result->iterations;
}

/* These masses are heavy, so this only shows that the cycle is applied and does no harm. */
static int expect_saving(rig *r, int precision, lq_solve_result *result) {
  enum { SAVING = 2 };
  const int plain = solve(r, LQ_METHOD_GCR, precision, NULL);
  const int iterations = solve(r, LQ_METHOD_MULTIGRID, precision, result);
  AT_MOST(iterations, plain / (double)SAVING, "%s: iterations in %d bits", r->name, precision);
  return iterations;
}

static lq_status start(rig *r, problem_action action, unsigned self_halo) {
  return rig_init(r, problem_get(action, problem_solver_size, NAIVE_SMOOTH, 2),
                  (rig_options){ .self_halo = self_halo });
}

static lq_multigrid_options small_options(void) {
  return (lq_multigrid_options){ sizeof(lq_multigrid_options), .block = { { 2, 2, 2, 2 } }, .vectors = { 6 },
                                 .rounds = 1 };
}

TEST(gcr, every_precision_and_form) {
  g_auto(rig) clover = { 0 };
  g_auto(rig) staggered = { 0 };
  MUST(start(&clover, CLOVER, 0));
  MUST(start(&staggered, STAGGERED, 0));
  for (int precision = 64; precision >= 16; precision /= 2) solve(&clover, LQ_METHOD_GCR, precision, NULL);
  solve(&staggered, LQ_METHOD_GCR, 32, NULL);
  REFUSED(lq_multigrid_setup(staggered.op, NULL), LQ_ERR_UNSUPPORTED, "Wilson");
}

TEST(multigrid, needs_no_options) {
  g_auto(rig) r = { 0 };
  lq_solve_result first;
  lq_solve_result second;
  lq_multigrid_options used = LQ_INIT(lq_multigrid_options);
  MUST(start(&r, CLOVER, 0));
  expect_saving(&r, 0, &first);
  CU_ASSERT(fixture_logged(r.log, "blocks of"));
  MUST(lq_multigrid_get_options(r.op, &used));
  CU_ASSERT(used.levels == 2 && used.vectors[0] > 0 && used.block[0][0] > 1);
  const lq_multigrid *kept = lq_multigrid_of(r.op);
  CU_ASSERT_EQUAL(solve(&r, LQ_METHOD_AUTO, 0, &second), first.iterations);
  CU_ASSERT(second.method == LQ_METHOD_MULTIGRID && lq_multigrid_of(r.op) == kept && second.residual == first.residual);
}

TEST(multigrid, every_precision) {
  g_auto(rig) r = { 0 };
  lq_multigrid_options options = small_options();
  MUST(start(&r, TWISTED_CLOVER, 0));
  for (options.precision = 64; options.precision >= 16; options.precision /= 2) {
    MUST(lq_multigrid_setup(r.op, &options));
    expect_saving(&r, options.precision, NULL);
  }
}

TEST(multigrid, four_levels_with_halos) {
  g_auto(rig) r = { 0 };
  const lq_multigrid_options options = { sizeof options, .block = { { 2, 2, 1, 1 }, { 1, 1, 2, 1 }, { 2, 1, 1, 2 } },
                                         .vectors = { 4, 5, 3 }, .rounds = 1, .relaxation_steps = 4 };
  MUST(start(&r, TWISTED_MASS, 9));
  MUST(lq_multigrid_setup(r.op, &options));
  CU_ASSERT(fixture_logged(r.log, "4 levels"));
  expect_saving(&r, 0, NULL);
}

/* Unit links have so few low modes that the relaxed vectors become dependent. */
TEST(multigrid, survives_a_free_field) {
  g_auto(rig) r = { 0 };
  const lq_multigrid_options options = { sizeof options, .relaxation_steps = 300, .rounds = 1 };
  MUST(rig_init(&r, problem_get(WILSON, problem_solver_size, NAIVE_UNIT, 2), (rig_options){ 0 }));
  MUST(lq_multigrid_setup(r.op, &options));
  solve(&r, LQ_METHOD_MULTIGRID, 0, NULL);
}

static struct {
  int asked, cancel_at; /* the questions so far, and the one that the last rank says no to */
  int asked_in_round;
} watch;

static bool watch_setup(G_GNUC_UNUSED void *user, const char *task, double done) {
  if (strcmp(task, LQ_SETUP_TASK) != 0) return true;
  watch.asked_in_round += done > 0 && done < 1;
  return ++watch.asked != watch.cancel_at ||
         lq_context_rank(test_context()) != lq_context_rank_count(test_context()) - 1;
}

TEST(multigrid, can_be_cancelled_inside_a_round) {
  enum { RELAXATIONS = 12, COARSEST_ITERATIONS = 20, FACES_AND_SPINS = 16, TRIES = 6 };
  g_auto(rig) r = { 0 };
  lq_multigrid_options options = small_options();
  options.vectors[0] = 2;
  options.relaxation_steps = RELAXATIONS;
  options.coarsest_iterations = COARSEST_ITERATIONS;
  options.coarsest_tolerance = 1e-30;
  watch.asked = watch.asked_in_round = watch.cancel_at = 0;
  MUST(
    rig_init(&r, problem_get(WILSON, problem_solver_size, NAIVE_SMOOTH, 2), (rig_options){ .progress = watch_setup }));
  MUST(lq_multigrid_setup(r.op, &options));
  const int all = watch.asked;
  CU_ASSERT(all - watch.asked_in_round >= RELAXATIONS + FACES_AND_SPINS);
  CU_ASSERT(watch.asked_in_round >= COARSEST_ITERATIONS + FACES_AND_SPINS);
  for (int i = 1; i <= TRIES; i++) {
    watch.asked = 0;
    watch.cancel_at = i * all / TRIES;
    REFUSED(lq_multigrid_setup(r.op, &options), LQ_ERR_CANCELLED, "multigrid was cancelled");
    CU_ASSERT(watch.asked - watch.cancel_at <= 4); /* an accelerator looks at every fourth coarse residual */
    CU_ASSERT(!lq_multigrid_of(r.op));
  }
  watch.asked = watch.cancel_at = 0;
  options = small_options();
  MUST(lq_multigrid_setup(r.op, &options));
  watch.asked = 0;
  solve(&r, LQ_METHOD_MULTIGRID, 0, NULL);
  CU_ASSERT_EQUAL(watch.asked, 0);
}

/* |(C + F) x - R M P x| / |R M P x| on level 1, for the set-up as it stands. */
static void expect_galerkin(const rig *r, const char *when) {
  const lq_level *level = lq_multigrid_of(r->op)->level;
  g_autoptr(lq_field) fine = NULL;
  g_autoptr(lq_field) applied = NULL;
  g_autoptr(lq_field) coarse = NULL;
  MUST(lq_multigrid_vectors(r->op, when, &fine));
  MUST(lq_field_new_like(fine, &applied));
  MUST(lq_field_new_like(level->weights, &coarse));
  MUST(lq_operator_apply(r->op, applied, fine, false));
  MUST(lq_transfer_restrict(level->transfer, coarse, applied));
  g_autofree naive_field *want = fixture_field_gather(coarse);
  MUST(lq_coarse_operator_apply(level[1].matrix, coarse, level->weights));
  AT_MOST(fixture_field_error(coarse, want), 1e-12, "the coarse operator %s", when);
}

TEST(multigrid_reuse, follows_the_mass_and_the_links) {
  g_auto(rig) r = { 0 };
  lq_multigrid_options options = small_options();
  g_autofree naive_gauge *other = naive_gauge_new(problem_solver_size, NAIVE_SMOOTH, 5);
  options.precision = 64;
  MUST(start(&r, CLOVER, 0));
  REFUSED(lq_multigrid_refresh(r.op), LQ_ERR_ARGUMENT, "no multigrid set-up");
  MUST(lq_operator_set_mass(r.op, 0.7));
  MUST(lq_multigrid_setup(r.op, &options));
  const lq_transfer *kept = lq_multigrid_of(r.op)->level[0].transfer;
  MUST(lq_operator_set_mass(r.op, r.problem->options.mass));
  solve(&r, LQ_METHOD_MULTIGRID, 64, NULL);
  CU_ASSERT(lq_multigrid_of(r.op)->level[0].transfer == kept);
  expect_galerkin(&r, "for a new mass");
  MUST(fixture_gauge_import(r.gauge, other));
  MUST(lq_multigrid_refresh(r.op));
  expect_galerkin(&r, "after a refresh");
  MUST(fixture_gauge_import(r.gauge, r.problem->links));
  solve(&r, LQ_METHOD_MULTIGRID, 64, NULL);
  expect_galerkin(&r, "for new links");
}

TEST(multigrid_reuse, serves_both_signs_of_mu_with_a_larger_one_on_the_last_level) {
  g_auto(rig) r = { 0 };
  lq_multigrid_options options = small_options();
  options.precision = 64;
  options.coarsest_twist = 0.1;
  MUST(start(&r, TWISTED_CLOVER, 0));
  double *mu = &r.op->options.mu;
  *mu *= -1;
  MUST(lq_multigrid_setup(r.op, &options));
  const lq_coarse_operator *kept = lq_multigrid_of(r.op)->level[1].matrix;
  *mu *= -1;
  solve(&r, LQ_METHOD_MULTIGRID, 64, NULL);
  CU_ASSERT(lq_multigrid_of(r.op)->level[1].matrix == kept);
  expect_galerkin(&r, "for the other sign");
  *mu = -0.001;
  MUST(lq_multigrid_prepare(r.op));
  *mu = -options.coarsest_twist;
  expect_galerkin(&r, "for a small mu");
}

/* Each rank loads, on its own, what all ranks saved together. */
TEST(multigrid_reuse, saves_and_loads) {
  g_auto(rig) r = { 0 };
  g_auto(scratch) place = scratch_new();
  lq_multigrid_options options = small_options();
  options.precision = 64;
  MUST(start(&r, CLOVER, 0));
  MUST(lq_multigrid_setup(r.op, &options));
  MUST(lq_multigrid_save(r.op, place.path));
  const int iterations = solve(&r, LQ_METHOD_MULTIGRID, 64, NULL);
  g_autofree naive_field *saved = fixture_field_gather(lq_multigrid_of(r.op)->level[0].transfer->basis);

  g_auto(rig) lone = { .problem = r.problem, .name = g_strdup("loaded"), .log = g_string_new(NULL) };
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .comm = "single", .no_tune = true },
                      &lone.context));
  MUST(fixture_gauge_new(lone.context, r.problem->links, &lone.gauge));
  MUST(lq_operator_new(lone.gauge, &r.problem->options, &lone.op));
  options.vectors[0] = 7;
  REFUSED(lq_multigrid_load(lone.op, place.path, &options), LQ_ERR_INPUT, "holds 6");
  options.vectors[0] = 0;
  MUST(lq_multigrid_load(lone.op, place.path, &options));
  AT_MOST(fixture_field_error(lq_multigrid_of(lone.op)->level[0].transfer->basis, saved), 1e-10, "the loaded basis");
  CU_ASSERT_EQUAL(solve(&lone, LQ_METHOD_MULTIGRID, 64, NULL), iterations);
  MUST(lq_context_synchronize(r.context));

  const lq_field *any = lq_multigrid_of(r.op)->level[0].transfer->basis;
  MUST(lq_field_write(any, place.path, NULL));
  REFUSED(lq_multigrid_load(r.op, place.path, NULL), LQ_ERR_INPUT, "no multigrid set-up");
  MUST(lq_field_write(any, place.path,
                      &(lq_field_write_options){ sizeof(lq_field_write_options),
                                                 .description = "lattiq multigrid null vectors, version 2" }));
  REFUSED(lq_multigrid_load(r.op, place.path, NULL), LQ_ERR_INPUT, "newer");
  CU_ASSERT(lq_multigrid_is_current(r.op));
}

TEST(multigrid, estimates_its_memory) {
  g_auto(rig) r = { 0 };
  lq_memory_usage before = LQ_INIT(lq_memory_usage);
  lq_memory_usage after = LQ_INIT(lq_memory_usage);
  lq_solve_options options = { sizeof options, .method = LQ_METHOD_MULTIGRID };
  size_t bytes = 0;
  /* The estimate pads a CPU's colours for the widest SIMD vector, which 16 fill. */
  g_auto(fixture_variable) chosen = fixture_setenv("LATTIQ_MULTIGRID", "block=2x2x2x2 vectors=16 relaxation_steps=10");
  MUST(start(&r, CLOVER, 0));
  MUST(lq_solve_bytes(r.op, &options, 2, &bytes));
  MUST(lq_context_memory(r.context, &before));
  solve(&r, LQ_METHOD_MULTIGRID, 0, NULL);
  MUST(lq_context_memory(r.context, &after));
  const double x_and_b = 2.0 * 2 * 192 * (double)lq_local_volume(lq_gauge_geometry(r.gauge));
  const double taken = (double)(after.peak - before.used) - x_and_b;
  AT_MOST(taken / (double)bytes, 1, "the peak over its estimate");
  AT_MOST((double)bytes / taken, 1.6, "the estimate over the peak");
}

TEST(multigrid, refuses_bad_options) {
  g_auto(rig) r = { 0 };
  MUST(start(&r, WILSON, 0));
#define SET_UP(...) lq_multigrid_setup(r.op, &(lq_multigrid_options){ sizeof(lq_multigrid_options), __VA_ARGS__ })
  REFUSED(SET_UP(.levels = 5), LQ_ERR_ARGUMENT, "levels");
  REFUSED(SET_UP(.levels = 2, .vectors = { 4, 4 }), LQ_ERR_ARGUMENT, "levels");
  REFUSED(SET_UP(.block = { { 3, 2, 2, 2 } }), LQ_ERR_GEOMETRY, "does not divide");
  REFUSED(SET_UP(.block = { { 2, 2, 2 } }), LQ_ERR_GEOMETRY, "does not divide");
  REFUSED(SET_UP(.vectors = { 1000 }), LQ_ERR_ARGUMENT, "null vectors");
  REFUSED(SET_UP(.precision = 8), LQ_ERR_ARGUMENT, "precision");
  REFUSED(SET_UP(.coarse_tolerance = NAN), LQ_ERR_ARGUMENT, "coarse_tolerance");
  REFUSED(SET_UP(.smoothing_steps = -1), LQ_ERR_ARGUMENT, "smoothing_steps");
  g_auto(fixture_variable) bad = fixture_setenv("LATTIQ_MULTIGRID", "rounds=1 vectors=1,2,3,4");
  REFUSED(SET_UP(.levels = 2), LQ_ERR_ARGUMENT, "vectors=1,2,3,4");
  g_auto(fixture_variable) good = fixture_setenv("LATTIQ_MULTIGRID", "block=2x1x2x2 vectors=5 rounds=3");
  lq_multigrid_options plan;
  MUST(lq_multigrid_plan(r.op, &(lq_multigrid_options){ sizeof plan, .rounds = -1 }, &plan));
  CU_ASSERT(plan.block[0][1] == 1 && plan.vectors[0] == 5 && plan.rounds == -1);
}
