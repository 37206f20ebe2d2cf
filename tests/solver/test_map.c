/* Solving with an application's own map, which here is a Dirac operator plus a multiple of the unit matrix. */
#include "core/field/algebra.h"
#include "tests/support/problem.h"

static const double shift = 0.7;

typedef struct application {
  rig rig;
  int applied, preconditioned, narrow;
  int fail_after; /* on the last rank */
} application;

static lq_status apply_either(application *a, lq_field *out, const lq_field *in, bool dagger) {
  a->narrow += lq_field_get_shape(in)->precision < 64;
  LQ_TRY(lq_operator_apply(a->rig.op, out, in, dagger));
  LQ_TRY(LQ_PASS(NULL, .update = { LQ_SET(out, LQ_PLUS(out), LQ_SCALED(shift, in)) }));
  const bool last = lq_context_rank(a->rig.context) == lq_context_rank_count(a->rig.context) - 1;
  return ++a->applied == a->fail_after && last ? LQ_ERR_CANCELLED : LQ_OK;
}

static lq_status apply(void *a, lq_field *out, const lq_field *in) { return apply_either(a, out, in, false); }
static lq_status apply_adjoint(void *a, lq_field *out, const lq_field *in) { return apply_either(a, out, in, true); }

static lq_status apply_normal(void *a, lq_field *out, const lq_field *in) {
  g_autoptr(lq_field) between = NULL;
  LQ_TRY(lq_field_new_like(in, &between));
  LQ_TRY(apply(a, between, in));
  return apply_adjoint(a, out, between);
}

/* A rough solve for the operator without its shift. */
static lq_status precondition(void *user, lq_field *out, const lq_field *in) {
  application *a = user;
  a->preconditioned++;
  return lq_solve(a->rig.op, out, in, &(lq_solve_options){ sizeof(lq_solve_options), .tolerance = 0.05 }, NULL);
}

static naive_field *naive_apply(const application *a, const naive_field *in, bool dagger) {
  g_autofree naive_field *image = naive_dirac_apply(a->rig.problem->dirac, in, LQ_SITES_ALL, dagger);
  return naive_field_sum(1, image, shift, in);
}

/* @p residual gets the oracle's. */
static lq_status solve(application *a, lq_linear_map map, lq_solve_options options, lq_solve_result *result,
                       double *residual) {
  const naive_field *source = a->rig.problem->in;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  map.struct_size = sizeof map;
  map.user = a;
  options.struct_size = sizeof options;
  *result = LQ_INIT(lq_solve_result);
  a->applied = a->preconditioned = a->narrow = 0;
  LQ_TRY(fixture_field_new(a->rig.context, source, LQ_SITES_ALL, 64, &b));
  LQ_TRY(lq_field_new_like(b, &x));
  LQ_TRY(lq_solve_map(&map, x, b, &options, result));
  g_autofree naive_field *solution = fixture_field_gather(x);
  g_autofree naive_field *once = naive_apply(a, solution, false);
  g_autofree naive_field *twice = naive_apply(a, once, true);
  *residual = naive_field_distance(map.positive ? twice : once, source);
  return LQ_OK;
}

static void application_clear(application *a) { rig_clear(&a->rig); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(application, application_clear)

static lq_status start(application *a) {
  return rig_init(&a->rig, problem_get(WILSON, problem_solver_size, NAIVE_SMOOTH, 2), (rig_options){ 0 });
}

TEST(map, each_method_solves_and_calls_back_in_every_iteration) {
  const struct {
    lq_linear_map map;
    lq_solve_options options;
    lq_method used;
  } cases[] = {
    { { .apply = apply }, { 0 }, LQ_METHOD_BICGSTAB },
    { { .apply = apply }, { .inner_precision = 32 }, LQ_METHOD_BICGSTAB },
    { { .apply = apply }, { .method = LQ_METHOD_GCR }, LQ_METHOD_GCR },
    { { .apply = apply, .apply_adjoint = apply_adjoint }, { .method = LQ_METHOD_CG }, LQ_METHOD_CG },
    { { .apply = apply_normal, .positive = true }, { 0 }, LQ_METHOD_CG },
    { { .apply = apply, .precondition = precondition }, { 0 }, LQ_METHOD_GCR },
  };
  g_auto(application) a = { 0 };
  MUST(start(&a));
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    lq_solve_result result;
    double residual = 1;
    MUST(solve(&a, cases[i].map, cases[i].options, &result, &residual));
    AT_MOST(residual, 1e-10, "case %zu", i);
    AT_MOST(result.iterations, a.applied, "case %zu: iterations, against calls", i);
    CU_ASSERT_EQUAL(result.method, cases[i].used);
    CU_ASSERT_EQUAL(a.narrow > 0, cases[i].options.inner_precision == 32);
    CU_ASSERT_EQUAL(a.preconditioned, cases[i].map.precondition ? result.iterations : 0);
  }
}

TEST(map, refusals_and_a_failing_callback) {
  const lq_linear_map plain = { .apply = apply };
  g_auto(application) a = { 0 };
  lq_solve_result result;
  double residual = 1;
  MUST(start(&a));
  REFUSED(solve(&a, (lq_linear_map){ 0 }, (lq_solve_options){ 0 }, &result, &residual), LQ_ERR_ARGUMENT, "apply");
  REFUSED(solve(&a, plain, (lq_solve_options){ .method = LQ_METHOD_CG }, &result, &residual), LQ_ERR_UNSUPPORTED,
          "adjoint");
  REFUSED(solve(&a, plain, (lq_solve_options){ .method = LQ_METHOD_MULTIGRID }, &result, &residual), LQ_ERR_UNSUPPORTED,
          "Dirac operator");
  REFUSED(solve(&a, (lq_linear_map){ .apply = apply, .precondition = precondition },
                (lq_solve_options){ .method = LQ_METHOD_BICGSTAB }, &result, &residual),
          LQ_ERR_UNSUPPORTED, "preconditioner");
  a.fail_after = 5;
  REFUSED(solve(&a, plain, (lq_solve_options){ 0 }, &result, &residual), LQ_ERR_CANCELLED, "callback");
  CU_ASSERT_EQUAL(a.applied, 5);
}
