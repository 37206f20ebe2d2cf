/* Solves on one parity, with every residual recomputed by the oracle. */
#include "tests/support/naive_residual.h"
#include "tests/support/problem.h"

#include <math.h>

static const int size[4] = { 4, 4, 4, 8 };

static void check_even_odd(problem_action action, lq_sites parity) {
  g_auto(rig) r = { 0 };
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  lq_solve_result result = LQ_INIT(lq_solve_result);
  MUST(rig_init(&r, problem_get(action, problem_solver_size, NAIVE_SMOOTH, 2), (rig_options){ 0 }));
  MUST(fixture_field_new(r.context, r.problem->in, parity, 64, &b));
  MUST(fixture_field_new(r.context, r.problem->in, parity, 64, &x));
  MUST(lq_solve(r.op, x, b, NULL, &result));
  g_autofree naive_field *solution = fixture_field_gather(x);
  g_autofree naive_field *source = naive_field_only(r.problem->in, parity);
  g_autofree naive_field *image = naive_dirac_apply(r.problem->dirac, solution, parity, false);
  const double residual = naive_field_distance(image, source);
  AT_MOST(residual, LQ_DEFAULT_TOLERANCE, "%s: the true residual", r.name);
  AT_MOST(fabs(residual - result.residual), 1e-14, "%s: the error of the reported residual", r.name);

  lq_solve_options options = LQ_INIT(lq_solve_options);
  options.use_guess = true;
  MUST(lq_solve(r.op, x, b, &options, &result));
  CU_ASSERT_EQUAL(result.iterations, 0);
  options.deflate = 8;
  REFUSED(lq_solve(r.op, x, b, &options, NULL), LQ_ERR_UNSUPPORTED, "one parity");
}

TEST(one_parity, clover) { check_even_odd(CLOVER, LQ_SITES_ODD); }
TEST(one_parity, shamir) { check_even_odd(SHAMIR, LQ_SITES_EVEN); }
TEST(one_parity, staggered) { check_even_odd(STAGGERED, LQ_SITES_ODD); }

enum { SHIFTS = 3 };
static const double shifts[SHIFTS] = { 0.4, 0.01, 3 };

typedef struct shifted {
  rig rig;
  lq_field *b, *x[SHIFTS];
} shifted;

static void shifted_clear(shifted *s) {
  for (int i = 0; i < SHIFTS; i++) lq_field_free(s->x[i]);
  lq_field_free(s->b);
  rig_clear(&s->rig);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(shifted, shifted_clear)

static lq_status shifted_init(shifted *s) {
  LQ_TRY(rig_init(&s->rig, problem_get(STAGGERED, size, NAIVE_SMOOTH, 1), (rig_options){ 0 }));
  for (int i = 0; i < SHIFTS; i++) LQ_TRY(lq_operator_new_field(s->rig.op, LQ_SITES_ODD, 64, 1, &s->x[i]));
  return fixture_field_new(s->rig.context, s->rig.problem->in, LQ_SITES_ODD, 64, &s->b);
}

static naive_residuals residuals_of(const shifted *s, int i) {
  const problem *p = s->rig.problem;
  g_autofree naive_field *x = fixture_field_gather(s->x[i]);
  g_autofree naive_field *once = naive_dirac_hop(p->dirac, x, false);
  g_autofree naive_field *twice = naive_dirac_hop(p->dirac, once, false);
  g_autofree naive_field *image = naive_field_sum(pow(p->options.mass, 2) + shifts[i], x, -0.25, twice);
  return naive_residuals_of(image, p->in, x, LQ_SITES_ODD);
}

TEST(one_parity, each_shift_has_its_tolerance) {
  g_auto(shifted) s = { 0 };
  const double tolerances[SHIFTS] = { 1e-12, 1e-4, 1e-6 };
  double reported[SHIFTS];
  MUST(shifted_init(&s));
  MUST(lq_solve_staggered_shifted(s.rig.op, s.x, shifts, tolerances, SHIFTS, s.b, NULL, reported, NULL));
  for (int i = 0; i < SHIFTS; i++) {
    const double residual = residuals_of(&s, i).plain;
    AT_MOST(residual, tolerances[i], "shift %d", i);
    AT_MOST(fabs(residual - reported[i]), 1e-14, "the error of the reported residual of shift %d", i);
  }
  AT_MOST(1e-11, reported[2], "a shift that has finished is left alone");
}

TEST(one_parity, a_shift_without_a_tolerance_goes_on_with_the_others) {
  g_auto(shifted) s = { 0 };
  lq_solve_options options = LQ_INIT(lq_solve_options);
  lq_solve_result early = LQ_INIT(lq_solve_result);
  lq_solve_result late = LQ_INIT(lq_solve_result);
  options.tolerance = 1e-4;
  MUST(shifted_init(&s));
  MUST(lq_solve_staggered_shifted(s.rig.op, s.x, shifts, NULL, SHIFTS, s.b, &options, NULL, &early));
  MUST(lq_solve_staggered_shifted(s.rig.op, s.x, shifts, (double[]){ 0, 1e-4, 0 }, SHIFTS, s.b, &options, NULL, &late));
  CU_ASSERT_EQUAL(late.iterations, early.iterations);
  AT_MOST(residuals_of(&s, 2).plain, 1e-12, "the largest shift");
}

TEST(one_parity, the_heavy_quark_residual_is_reported_even_when_the_iterations_run_out) {
  g_auto(shifted) s = { 0 };
  lq_solve_options options = LQ_INIT(lq_solve_options);
  lq_solve_result result = LQ_INIT(lq_solve_result);
  options.tolerance = 1e-3;
  options.heavy_quark_tolerance = 1e-8;
  MUST(shifted_init(&s));
  MUST(lq_solve_staggered_shifted(s.rig.op, s.x, shifts, NULL, 1, s.b, &options, NULL, &result));
  AT_MOST(residuals_of(&s, 0).heavy_quark, 1e-8, "the heavy-quark residual");
  options.max_iterations = 3;
  REFUSED(lq_solve_staggered_shifted(s.rig.op, s.x, shifts, NULL, 1, s.b, &options, NULL, &result), LQ_ERR_CONVERGENCE,
          "iterations");
  AT_MOST(fabs(result.heavy_quark_residual / residuals_of(&s, 0).heavy_quark - 1), 1e-12, "after three iterations");
}

TEST(one_parity, the_heavy_quark_residual_of_two_fields) {
  const naive_shape shape = { 2, 1, 1, 4, 3 };
  g_autofree naive_field *r = naive_field_random(size, shape, 1);
  g_autofree naive_field *x = naive_field_random(size, shape, 2);
  g_autofree naive_field *zero = naive_field_zero(size, shape);
  naive_field_scale_vector(x, 1, 0);
  for (lq_sites sites = LQ_SITES_EVEN; sites <= LQ_SITES_ALL; sites++) {
    g_autoptr(lq_field) our_r = NULL;
    g_autoptr(lq_field) our_x = NULL;
    double got[2];
    MUST(fixture_field_new(test_context(), r, sites, 64, &our_r));
    MUST(fixture_field_new(test_context(), x, sites, 64, &our_x));
    MUST(lq_heavy_quark_residual(our_r, our_x, got));
    AT_MOST(fabs(got[0] - naive_residuals_of(zero, r, x, sites).heavy_quark), 1e-14, "on the sites %d", sites);
    CU_ASSERT_EQUAL(got[1], 1);
  }
}
