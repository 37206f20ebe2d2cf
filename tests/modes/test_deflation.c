/* Deflated solves, with residuals recomputed by the oracle; and the life of an operator's modes. */
#include "core/modes/modes.h"
#include "tests/support/problem.h"

#include <math.h>

static const double tolerance = 1e-10;

#define DEFLATION(...) (&(lq_deflation_options){ sizeof(lq_deflation_options), .count = __VA_ARGS__ })

/* The iterations, or a huge number after a failure. */
static int solve(rig *r, lq_solve_options options) {
  lq_solve_result result;
  g_autofree naive_field *solution = NULL;
  if (!test_status(rig_solve(r, r->problem->in, options, &result, &solution), LQ_OK, NULL, r->name, __FILE__, __LINE__))
    return 1000000;
  AT_MOST(rig_residual(r, r->problem->in, solution), tolerance, "%s", r->name);
  CU_ASSERT(result.method == LQ_METHOD_CG);
  if (options.inner_precision) CU_ASSERT(result.inner_precision == options.inner_precision);
  return result.iterations;
}

static problem *light_staggered(double mass) {
  g_autofree char *name = g_strdup_printf("staggered at %g", mass);
  return problem_with(name, (lq_operator_options){ .action = LQ_STAGGERED, .mass = mass }, problem_solver_size,
                      NAIVE_RANDOM, 3);
}

TEST(deflation, cuts_the_iterations_in_every_precision) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, light_staggered(0.002), (rig_options){ 0 }));
  const int plain = solve(&r, (lq_solve_options){ .inner_precision = 32 });
  for (int held = 32; held >= 16; held /= 2) {
    MUST(lq_deflation_setup(r.op, DEFLATION(48, held)));
    CU_ASSERT_EQUAL(lq_deflation_modes(r.op)->part[0].panel[0]->shape.precision, held);
    for (int inner = 64; inner >= 16; inner /= 2)
      AT_MOST(solve(&r, (lq_solve_options){ .inner_precision = inner }), plain / 5.0, "%d bits in %d", held, inner);
  }
  MUST(lq_deflation_use(r.op, NULL));
  CU_ASSERT_EQUAL(solve(&r, (lq_solve_options){ .inner_precision = 32 }), plain);
}

/* These take CG on S S^+, in the Schur form and in both scaled ones. */
TEST(deflation, works_for_the_other_actions) {
  const int size[4] = { 2, 2, 4, 4 };
  const lq_operator_options actions[] = {
    { .action = LQ_MOBIUS, .mass = 0.002, .m5 = 1.8, .ls = 6, .b = 1.5, .c = 0.5, .periodic_time = true },
    { .action = LQ_TWISTED_MASS, .mass = -0.25, .mu = 0.01, .csw = 1, .periodic_time = true },
    { .action = LQ_WILSON, .mass = -0.3, .periodic_time = true },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_auto(rig) r = { 0 };
    g_autofree char *name = g_strconcat("light ", lq_action_word(actions[i].action), NULL);
    MUST(rig_init(&r, problem_with(name, actions[i], size, NAIVE_SMOOTH, 2), (rig_options){ .self_halo = 8 }));
    const int plain = solve(&r, (lq_solve_options){ .method = LQ_METHOD_CG });
    AT_MOST(solve(&r, (lq_solve_options){ .deflate = 24 }), plain / 1.5, "%s", name);
    MUST(lq_operator_set_mass(r.op, 0.5));
    CU_ASSERT_PTR_NULL(lq_deflation_modes(r.op));
    MUST(lq_operator_set_mass(r.op, actions[i].mass));
    CU_ASSERT_EQUAL(lq_modes_count(lq_deflation_modes(r.op)), 24);
  }
}

TEST(deflation, staggered_modes_serve_every_mass_until_the_links_change) {
  g_auto(rig) r = { 0 };
  g_autoptr(lq_operator) other = NULL;
  g_autoptr(lq_modes) modes = NULL;
  lq_operator_options heavy = light_staggered(0.7)->options;
  MUST(rig_init(&r, light_staggered(-0.003), (rig_options){ 0 }));
  const int plain = solve(&r, (lq_solve_options){ 0 });
  MUST(lq_operator_new(r.gauge, &heavy, &other));
  MUST(lq_eigen_solve(other, &(lq_eigen_options){ sizeof(lq_eigen_options), 63, .precision = 32 }, &modes, NULL));
  MUST(lq_deflation_use(r.op, modes));
  AT_MOST(solve(&r, (lq_solve_options){ .deflate = 32 }), plain / 3.0, "with the modes of another mass, on all sites");
  CU_ASSERT(lq_deflation_modes(r.op) == modes);

  heavy.periodic_time = true;
  g_clear_pointer(&other, lq_operator_free);
  MUST(lq_operator_new(r.gauge, &heavy, &other));
  REFUSED(lq_deflation_use(other, modes), LQ_ERR_ARGUMENT, "periodic-time");
  MUST(lq_gauge_stout(r.gauge, 0.01, 1));
  CU_ASSERT_PTR_NULL(lq_deflation_modes(r.op));
  REFUSED(lq_deflation_use(r.op, modes), LQ_ERR_ARGUMENT, "other links");
}

TEST(deflation, keeps_the_far_tails_and_zero_sources) {
  const int size[4] = { 2, 2, 2, 32 };
  const lq_operator_options heavy = { .action = LQ_STAGGERED, .mass = 3 };
  g_auto(rig) r = { 0 };
  lq_solve_result result;
  MUST(rig_init(&r, problem_with("heavy staggered", heavy, size, NAIVE_RANDOM, 2), (rig_options){ 0 }));
  g_autofree naive_field *point = naive_field_zero(size, r.problem->in->shape);
  g_autofree naive_field *plain = NULL;
  g_autofree naive_field *deflated = NULL;
  point->values[0] = 1;
  MUST(rig_solve(&r, point, (lq_solve_options){ .slice_tolerance = 1e-8 }, &result, &plain));
  MUST(rig_solve(&r, point, (lq_solve_options){ .slice_tolerance = 1e-8, .deflate = 8 }, &result, &deflated));
  const size_t far = naive_offset(plain, naive_volume(size) / 2, 0);
  CU_ASSERT(cabs(plain->values[far]) < 1e-10);
  AT_MOST(cabs(deflated->values[far] / plain->values[far] - 1), 1e-6, "the farthest slice");
  CU_ASSERT(naive_field_dot(deflated, deflated, 1) == 0);
}

TEST(deflation, auto_takes_it_for_many_light_solves) {
  g_auto(rig) r = { 0 };
  g_autofree naive_field *solution = NULL;
  lq_solve_result result;
  MUST(rig_init(&r, light_staggered(0.002), (rig_options){ 0 }));
  const int plain = solve(&r, (lq_solve_options){ .solves = 11 });
  solve(&r, (lq_solve_options){ .method = LQ_METHOD_CG, .solves = 48 });
  CU_ASSERT_PTR_NULL(lq_deflation_modes(r.op));
  REFUSED(rig_solve(&r, r.problem->in, (lq_solve_options){ .solves = 48, .max_iterations = 9 }, &result, &solution),
          LQ_ERR_CONVERGENCE, "allow more iterations");
  CU_ASSERT_PTR_NULL(lq_deflation_modes(r.op));
  MUST(lq_operator_set_mass(r.op, r.problem->options.mass)); /* so that it weighs again */
  AT_MOST(solve(&r, (lq_solve_options){ .solves = 48 }), plain / 5.0, "for 48 solves");
  g_auto(rig) heavy = { 0 };
  MUST(rig_init(&heavy, light_staggered(0.7), (rig_options){ 0 }));
  solve(&heavy, (lq_solve_options){ .solves = 1000 });
  CU_ASSERT_PTR_NULL(lq_deflation_modes(heavy.op));
}

TEST(deflation, forecasts_the_condition_that_each_count_leaves) {
  enum { FEWEST = 8, MOST = FEWEST << (LQ_DOUBLINGS - 1) };
  g_auto(rig) r = { 0 };
  g_autoptr(lq_modes) top = NULL;
  double condition[LQ_DOUBLINGS];
  MUST(rig_init(&r, light_staggered(0.05), (rig_options){ 0 }));
  MUST(lq_deflation_forecast(r.op, FEWEST, condition));
  MUST(lq_eigen_solve(
    r.op, &(lq_eigen_options){ sizeof(lq_eigen_options), 1, .largest = true, .even_odd = true, .precision = 32 }, &top,
    NULL));
  solve(&r, (lq_solve_options){ .deflate = MOST, .inner_precision = 16 });
  const lq_modes *low = lq_deflation_modes(r.op);
  CU_ASSERT_EQUAL_FATAL(lq_modes_count(low), MOST);
  CU_ASSERT_EQUAL(low->part[0].panel[0]->shape.precision, 16);
  for (int k = 0; k < LQ_DOUBLINGS; k++) /* the iterations go as the root */
    AT_MOST(fabs(log(sqrt(condition[k] * low->values[(FEWEST << k) - 1] / top->values[0]))), log(1.5), "%d modes",
            FEWEST << k);
}

TEST(deflation, refuses_what_cannot_deflate) {
  g_auto(rig) r = { 0 };
  g_autoptr(lq_modes) whole = NULL;
  g_autoptr(lq_modes) largest = NULL;
  g_autofree naive_field *solution = NULL;
  lq_solve_result result;
  lq_eigen_options options = { sizeof options, 1, .precision = 32 };
  MUST(rig_init(&r, problem_get(WILSON, (const int[]){ 2, 2, 2, 4 }, NAIVE_SMOOTH, 1), (rig_options){ 0 }));
  MUST(lq_eigen_solve(r.op, &options, &whole, NULL));
  options.largest = options.even_odd = true;
  MUST(lq_eigen_solve(r.op, &options, &largest, NULL));
  REFUSED(lq_deflation_use(r.op, whole), LQ_ERR_ARGUMENT, "even-odd");
  REFUSED(lq_deflation_use(r.op, largest), LQ_ERR_ARGUMENT, "lowest");
  REFUSED(lq_deflation_setup(r.op, NULL), LQ_ERR_ARGUMENT, "count");
  REFUSED(lq_deflation_setup(r.op, DEFLATION(4, 64)), LQ_ERR_ARGUMENT, "32 or 16");
  REFUSED(rig_solve(&r, r.problem->in, (lq_solve_options){ .method = LQ_METHOD_GCR, .deflate = 4 }, &result, &solution),
          LQ_ERR_UNSUPPORTED, "no deflation");
}
