/* Each method in each inner precision, with the residual recomputed by the oracle. */
#include "tests/support/problem.h"

#include <math.h>

static problem *solver_problem(problem_action action) {
  return problem_get(action, problem_solver_size, NAIVE_SMOOTH, 2);
}

static void check_solve(rig *r, lq_method method, int precision) {
  const double tolerance = 1e-11;
  const naive_field *source = r->problem->in;
  g_autofree char *name = g_strdup_printf("%s: %s in %d bits", r->name, lq_method_name(method), precision);
  g_autofree naive_field *solution = NULL;
  lq_solve_result result;
  const lq_solve_options options = { .method = method, .inner_precision = precision, .tolerance = tolerance };
  if (!test_status(rig_solve(r, source, options, &result, &solution), LQ_OK, NULL, name, __FILE__, __LINE__)) return;
  const double residual = rig_residual(r, source, solution);
  AT_MOST(residual, tolerance, "%s: the true residual", name);
  AT_MOST(fabs(residual - result.residual), 1e-14, "%s: the error of the reported residual", name);
  CU_ASSERT(result.iterations > 0);
  if (method != LQ_METHOD_AUTO) CU_ASSERT(result.method == method && result.inner_precision == precision);
}

static void check_method(problem_action action, lq_method method) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, solver_problem(action), (rig_options){ 0 }));
  for (int precision = 64; precision >= 16; precision /= 2) check_solve(&r, method, precision);
}

TEST(solve_cg, wilson) { check_method(WILSON, LQ_METHOD_CG); }
TEST(solve_cg, clover) { check_method(CLOVER, LQ_METHOD_CG); }
TEST(solve_bicgstab, wilson) { check_method(WILSON, LQ_METHOD_BICGSTAB); }
TEST(solve_bicgstab, clover) { check_method(CLOVER, LQ_METHOD_BICGSTAB); }
TEST(solve_bicgstab, auto) { check_method(CLOVER, LQ_METHOD_AUTO); }
TEST(solve_twisted, cg) { check_method(TWISTED_CLOVER, LQ_METHOD_CG); }
TEST(solve_twisted, bicgstab) { check_method(TWISTED_MASS, LQ_METHOD_BICGSTAB); }
TEST(solve_zmobius, cg) { check_method(ZMOBIUS, LQ_METHOD_CG); }
TEST(solve_staggered, cg) { check_method(STAGGERED, LQ_METHOD_CG); }
TEST(solve_staggered, bicgstab) { check_method(STAGGERED, LQ_METHOD_BICGSTAB); }
TEST(solve_hisq, cg) { check_method(HISQ, LQ_METHOD_CG); }

static void check_default(problem_action action, rig_options options) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, solver_problem(action), options));
  check_solve(&r, LQ_METHOD_AUTO, 0);
}

TEST(solve_representations, adjoint) { check_default(ADJOINT, (rig_options){ 0 }); }
TEST(solve_representations, symmetric) { check_default(SYMMETRIC, (rig_options){ 0 }); }
TEST(solve_gparity, wilson) { check_default(GPARITY_XYZ, (rig_options){ 0 }); }
TEST(solve_gparity, mobius) { check_default(MOBIUS_GPARITY, (rig_options){ 0 }); }

/* What makes the inner loop cheap must not reach the true residual. */
TEST(solve_narrow, links_and_halos) {
  check_default(CLOVER, (rig_options){ .link_reals = 8, .halo_precision = 16, .self_halo = 9 });
}

static void check_awkward(const char *name, lq_operator_options options, naive_links kind) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_with(name, options, problem_solver_size, kind, 2), (rig_options){ 0 }));
  check_solve(&r, LQ_METHOD_AUTO, 0);
}

/* With no inverse of the site-local term there is no even-odd form. */
TEST(solve_singular, staggered_without_a_mass) {
  check_awkward("massless staggered", (lq_operator_options){ .action = LQ_STAGGERED }, NAIVE_UNIT);
}

TEST(solve_singular, wilson_without_a_diagonal) {
  check_awkward("wilson at -4", (lq_operator_options){ .mass = -4 }, NAIVE_UNIT);
  check_awkward("clover at -4", (lq_operator_options){ .action = LQ_CLOVER, .mass = -4, .csw = 1 }, NAIVE_UNIT);
}

TEST(solve_singular, domain_wall_at_m5_5) {
  check_awkward("shamir at 5", (lq_operator_options){ .action = LQ_DOMAIN_WALL, .mass = 0.5, .m5 = 5, .ls = 2 },
                NAIVE_UNIT);
}

/* A twisted mass keeps the term regular, however indefinite the clover part is. */
TEST(solve_twisted, without_a_diagonal) {
  check_awkward("twisted clover at -4",
                (lq_operator_options){ .action = LQ_TWISTED_MASS, .mass = -4, .mu = 2, .csw = 1 }, NAIVE_SMOOTH);
}

static void check_shifted(problem_action action, lq_sites sites, int precision) {
  enum { SHIFTS = 3 };
  const double shifts[SHIFTS] = { 0.3, 0, 40 };
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, solver_problem(action), (rig_options){ 0 }));
  g_autofree naive_field *source = naive_field_only(r.problem->in, sites);
  naive_field_scale_vector(source, 0, precision == 32 ? 0 : 1e-30);
  g_autoptr(lq_field) b = NULL;
  MUST(fixture_field_new(r.context, source, sites, 64, &b));
  lq_field *x[SHIFTS] = { NULL };
  g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func((GDestroyNotify)lq_field_free);
  for (int i = 0; i < SHIFTS; i++) {
    MUST(fixture_field_new(r.context, r.problem->in, sites, 64, &x[i]));
    g_ptr_array_add(owner, x[i]);
  }
  lq_solve_options options = LQ_INIT(lq_solve_options);
  lq_solve_result all = LQ_INIT(lq_solve_result);
  lq_solve_result alone = LQ_INIT(lq_solve_result);
  double reported[SHIFTS];
  options.inner_precision = precision;
  MUST(lq_solve_shifted(r.op, x, shifts, SHIFTS, b, &options, reported, &all));
  for (int i = 0; i < SHIFTS; i++) {
    g_autofree naive_field *solution = fixture_field_gather(x[i]);
    g_autofree naive_field *once = naive_dirac_apply(r.problem->dirac, solution, sites, false);
    g_autofree naive_field *twice = naive_dirac_apply(r.problem->dirac, once, sites, true);
    g_autofree naive_field *image = naive_field_sum(1, twice, shifts[i], solution);
    const double residual = naive_field_distance(image, source);
    AT_MOST(residual, 1e-10, "%s: shift %g in %d bits", r.name, shifts[i], precision);
    AT_MOST(fabs(residual - reported[i]), 1e-13, "%s: the error of shift %g's reported residual", r.name, shifts[i]);
  }
  if (precision != 64) return;
  /* Refinement would hide wrong recurrences, but for its cost. */
  MUST(lq_solve_shifted(r.op, x, (double[]){ 0 }, 1, b, &options, NULL, &alone));
  AT_MOST(all.iterations, 1.1 * alone.iterations, "%s: the iterations of three shifts, against the hardest", r.name);
}

TEST(solve_shifted, clover_on_one_parity) {
  for (int precision = 64; precision >= 16; precision /= 2) check_shifted(CLOVER, LQ_SITES_ODD, precision);
}

TEST(solve_shifted_staggered, on_all_sites) {
  for (int precision = 64; precision >= 16; precision /= 2) check_shifted(STAGGERED, LQ_SITES_ALL, precision);
}
