/* Solvers on awkward sources and operators, and when cancelled. */
#include "tests/support/problem.h"

#include <math.h>

static lq_status start(rig *r, problem_action action, rig_options options) {
  return rig_init(r, problem_get(action, problem_solver_size, NAIVE_SMOOTH, 2), options);
}

static naive_field *scaled_source(const rig *r, double first, double second) {
  naive_field *source = naive_field_only(r->problem->in, LQ_SITES_ALL);
  naive_field_scale_vector(source, 0, first);
  naive_field_scale_vector(source, 1, second);
  return source;
}

static void check_sources(lq_method method, int precision) {
  static const double scales[][2] = { { 1, 1 }, { 1e-30, 1e30 }, { 0, 1 }, { 0, 0 } };
  const lq_solve_options options = { .method = method, .inner_precision = precision };
  g_auto(rig) r = { 0 };
  MUST(start(&r, WILSON, (rig_options){ 0 }));
  lq_solve_result results[G_N_ELEMENTS(scales)];
  for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
    g_autofree naive_field *source = scaled_source(&r, scales[i][0], scales[i][1]);
    g_autofree naive_field *solution = NULL;
    MUST(rig_solve(&r, source, options, &results[i], &solution));
    AT_MOST(rig_residual(&r, source, solution), 1e-10, "sources times %g and %g", scales[i][0], scales[i][1]);
    for (int v = 0; v < 2; v++)
      if (scales[i][v] == 0) CU_ASSERT(naive_field_dot(solution, solution, v) == 0);
  }
  AT_MOST(abs(results[1].iterations - results[0].iterations), 2 + 0.1 * results[0].iterations,
          "%s in %d bits: the change in iterations from scaling", lq_method_name(method), precision);
  CU_ASSERT(results[3].iterations == 0 && results[3].residual == 0);
}

TEST(solve_cg, zero_tiny_and_huge_sources) {
  for (int precision = 64; precision >= 16; precision /= 2) check_sources(LQ_METHOD_CG, precision);
}

TEST(solve_bicgstab, zero_tiny_and_huge_sources) {
  for (int precision = 64; precision >= 16; precision /= 2) check_sources(LQ_METHOD_BICGSTAB, precision);
}

TEST(solve_limits, nan_never_converges) {
  g_auto(rig) r = { 0 };
  MUST(start(&r, WILSON, (rig_options){ 0 }));
  for (lq_method method = LQ_METHOD_AUTO; method <= LQ_METHOD_BICGSTAB; method++)
    for (int infinite = 0; infinite < 2; infinite++) {
      g_autofree naive_field *spoiled = scaled_source(&r, 1, 1);
      spoiled->values[naive_field_length(spoiled) - 1] = infinite ? INFINITY : NAN;
      g_autofree naive_field *solution = NULL;
      REFUSED(rig_solve(&r, spoiled, (lq_solve_options){ .method = method }, NULL, &solution), LQ_ERR_ARGUMENT, "NaN");
      const lq_solve_options from_guess = { .method = method, .use_guess = true };
      lq_solve_result result;
      REFUSED(rig_solve(&r, r.problem->in, from_guess, &result, &spoiled), LQ_ERR_CONVERGENCE, "not a number");
      CU_ASSERT_EQUAL(result.stop, LQ_STOP_NOT_FINITE);
    }
  g_autofree naive_gauge *links = naive_gauge_copy(r.problem->links);
  g_autofree naive_field *solution = NULL;
  links->links[5].e[4] = NAN;
  MUST(fixture_gauge_plant(r.gauge, links));
  REFUSED(rig_solve(&r, r.problem->in, (lq_solve_options){ 0 }, NULL, &solution), LQ_ERR_INPUT, "NaN");
}

TEST(solve_limits, a_stopped_solve_tells_the_truth_and_can_go_on) {
  g_auto(rig) r = { 0 };
  MUST(start(&r, WILSON, (rig_options){ 0 }));
  const naive_field *source = r.problem->in;
  g_autofree naive_field *solution = NULL;
  lq_solve_result result;
  const lq_status stopped = rig_solve(&r, source, (lq_solve_options){ .max_iterations = 7 }, &result, &solution);
  if (!REFUSED(stopped, LQ_ERR_CONVERGENCE, "7 iterations")) return;
  CU_ASSERT_EQUAL(result.stop, LQ_STOP_LIMIT);
  CU_ASSERT(result.iterations == 7 && result.residual < 0.5);
  AT_MOST(fabs(rig_residual(&r, source, solution) - result.residual), 1e-14, "the error of the reported residual");
  MUST(rig_solve(&r, source, (lq_solve_options){ .use_guess = true }, &result, &solution));
  AT_MOST(rig_residual(&r, source, solution), 1e-10, "going on from the guess");
  MUST(rig_solve(&r, source, (lq_solve_options){ .use_guess = true }, &result, &solution));
  CU_ASSERT(result.iterations == 0);
  const lq_solve_options too_tight = { .tolerance = 1e-16 };
  REFUSED(rig_solve(&r, source, too_tight, &result, &solution), LQ_ERR_CONVERGENCE, "tolerance");
  AT_MOST(rig_residual(&r, source, solution), 1e-14, "the best that doubles allow");
}

TEST(solve_limits, a_solve_repeats_bit_for_bit) {
  g_auto(rig) r = { 0 };
  MUST(start(&r, WILSON, (rig_options){ 0 }));
  g_autofree naive_field *first = NULL;
  g_autofree naive_field *second = NULL;
  MUST(rig_solve(&r, r.problem->in, (lq_solve_options){ 0 }, NULL, &first));
  MUST(rig_solve(&r, r.problem->in, (lq_solve_options){ 0 }, NULL, &second));
  CU_ASSERT(naive_field_difference(first, second) == 0);
}

/* At this mass the spectrum surrounds the origin, where BiCGStab cannot converge and CG can. */
TEST(solve_limits, auto_recovers_from_a_breakdown_and_says_so) {
  problem *task =
    problem_with("wilson at -1.2", (lq_operator_options){ .mass = -1.2 }, problem_solver_size, NAIVE_SMOOTH, 2);
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, task, (rig_options){ 0 }));
  g_autofree naive_field *solution = NULL;
  lq_solve_result result;
  const lq_solve_options fixed = { .method = LQ_METHOD_BICGSTAB, .inner_precision = 32 };
  REFUSED(rig_solve(&r, task->in, fixed, &result, &solution), LQ_ERR_CONVERGENCE, "auto");
  CU_ASSERT(result.method == LQ_METHOD_BICGSTAB && !fixture_logged(r.log, "changing to cg") &&
            result.stop == LQ_STOP_STALL);
  MUST(rig_solve(&r, task->in, (lq_solve_options){ 0 }, &result, &solution));
  AT_MOST(rig_residual(&r, task->in, solution), 1e-10, "the true residual");
  CU_ASSERT(result.method == LQ_METHOD_CG && fixture_logged(r.log, "changing to cg"));
}

/* The even-odd system is hopeless here, and the whole one is not. */
TEST(solve_limits, a_nearly_singular_clover_term_is_solved) {
  const lq_operator_options options = { .action = LQ_CLOVER, .mass = -3.5, .csw = 1 };
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_with("clover at kappa 1", options, (const int[]){ 2, 2, 4, 4 }, NAIVE_RANDOM, 1),
                (rig_options){ 0 }));
  g_autofree naive_field *solution = NULL;
  MUST(rig_solve(&r, r.problem->in, (lq_solve_options){ .max_iterations = 30000 }, NULL, &solution));
  AT_MOST(rig_residual(&r, r.problem->in, solution), 1e-10, "the true residual");
}

/* Free massless quarks with periodic boundaries have a zero mode. */
TEST(solve_limits, a_singular_operator_stalls_and_is_called_singular) {
  const lq_operator_options options = { .periodic_time = true };
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_with("massless", options, problem_solver_size, NAIVE_UNIT, 1), (rig_options){ 0 }));
  for (lq_method method = LQ_METHOD_AUTO; method <= LQ_METHOD_CG; method++) {
    g_autofree naive_field *solution = NULL;
    lq_solve_result result;
    REFUSED(rig_solve(&r, r.problem->in, (lq_solve_options){ .method = method }, &result, &solution),
            LQ_ERR_CONVERGENCE, "singular");
    CU_ASSERT(!strstr(lq_last_error(), "raise") && result.stop == LQ_STOP_STALL && result.iterations < 20000);
  }
}

static bool note_task(void *log, const char *task, G_GNUC_UNUSED double done) {
  g_string_append_printf(log, "%s\n", task);
  return true;
}

TEST(solve_limits, progress_shows_the_residual) {
  g_auto(rig) r = { 0 };
  MUST(start(&r, WILSON, (rig_options){ .progress = note_task }));
  g_autofree naive_field *solution = NULL;
  MUST(rig_solve(&r, r.problem->in, (lq_solve_options){ 0 }, NULL, &solution));
  const char *last = g_strrstr(r.log->str, "solving: residual ");
  AT_MOST(last ? g_ascii_strtod(last + strlen("solving: residual "), NULL) : INFINITY, 1e-4, "the last one shown");
}

/* Only the last rank asks, and only once: when the log has no mark yet. */
static bool cancel_once(void *log, G_GNUC_UNUSED const char *task, double done) {
  CU_ASSERT(done >= 0 && done <= 1);
  const bool last = lq_context_rank(test_context()) == lq_context_rank_count(test_context()) - 1;
  if (!last || done < 0.2 || strchr(((GString *)log)->str, '#')) return true;
  g_string_append_c(log, '#');
  return false;
}

TEST(solve_limits, the_progress_callback_cancels) {
  g_auto(rig) r = { 0 };
  MUST(start(&r, WILSON, (rig_options){ .progress = cancel_once }));
  g_autofree naive_field *solution = NULL;
  REFUSED(rig_solve(&r, r.problem->in, (lq_solve_options){ 0 }, NULL, &solution), LQ_ERR_CANCELLED, "cancel");
  MUST(rig_solve(&r, r.problem->in, (lq_solve_options){ 0 }, NULL, &solution));
  AT_MOST(rig_residual(&r, r.problem->in, solution), 1e-10, "the solve after the cancelled one");
}
