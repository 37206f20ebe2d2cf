/* Whole trajectories: the integrators, reversibility, an application's terms, failures, tuning and checkpoints. */
#include "tests/hmc/seas.h"
#include "tests/support/scratch.h"
#include "tests/support/starve.h"

#include <math.h>

static const int size[4] = { 2, 2, 4, 4 };
static const int tiny[4] = { 2, 2, 2, 4 };

static lq_status first_trajectory(lq_context *context, const int extents[4], lq_hmc_options options,
                                  const test_sea *seas, lq_trajectory *result) {
  g_autofree naive_gauge *links = naive_gauge_new(extents, NAIVE_SMOOTH, 21);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  *result = LQ_INIT(lq_trajectory);
  LQ_TRY(test_chain_new(context, links, options, seas, &gauge, &chain));
  return lq_hmc_trajectory(chain, result);
}

static void check_order(lq_hmc_plan plan, const test_sea *seas) {
  const int order = plan.integrators[0] >= LQ_OMELYAN4 ? 4 : 2;
  lq_trajectory result[2];
  for (int i = 0; i < 2; i++) {
    const lq_hmc_options options = { .beta = 4, LQ_GAUGE_SYMANZIK, .length = 0.3, .plan = &plan };
    MUST(first_trajectory(test_context(), tiny, options, seas, &result[i]));
    plan.steps[0] *= 2;
  }
  AT_MOST(fabs(log2(result[0].delta_h / result[1].delta_h) - order), 0.25, "%s on %d time scales",
          lq_integrator_name(plan.integrators[0]), plan.time_scales);
}

TEST(hmc, each_integrator_has_its_order) {
  for (lq_integrator integrator = LQ_LEAPFROG; integrator <= LQ_FORCE_GRADIENT; integrator++)
    check_order(*PLAN(1, { integrator }, .steps = { 4 }), NULL);
}

TEST(hmc, nested_integrators_keep_their_order) {
  const test_sea *seas = SEAS({ CLOVER, 2, 1, { 1.5 } });
  check_order(*PLAN(3, { LQ_FORCE_GRADIENT }, .steps = { 2, 1, 1 }), seas);
  check_order(*PLAN(2, { LQ_OMELYAN4, LQ_FORCE_GRADIENT }, .steps = { 2, 1 }), seas);
  check_order(*PLAN(3, { LQ_LEAPFROG, LQ_OMELYAN2, LQ_OMELYAN4 }, .steps = { 3, 1, 1 }), seas);
  check_order(*PLAN(1, { LQ_FORCE_GRADIENT }, .steps = { 4 }), seas);
}

static void check_reversible(const int extents[4], const test_sea *seas) {
  lq_hmc_options options = { .beta = 5.5, .length = 0.5, .plan = PLAN(.steps = { 2 }), .check_reversibility = true };
  lq_trajectory result;
  MUST(first_trajectory(test_context(), extents, options, seas, &result));
  AT_MOST(result.reversed_links, 1e-9, "the links with action %d", seas->action);
  AT_MOST(result.reversed_h, 1e-7, "H");
  AT_MOST(fabs(result.delta_h), 1, "delta H");
  CU_ASSERT(result.reversed_links > 0 && result.iterations > 0);
}

TEST(hmc, trajectories_are_reversible) {
  check_reversible(tiny, SEAS({ CLOVER, 3, 1, { 1 } }, { TWISTED_CLOVER, 2, 1, { 0 } }));
  check_reversible(tiny, SEAS({ THIN_MOBIUS, 3, 0, { 0.5 } }));
  check_reversible(tiny, SEAS({ STAGGERED, 2, 0, { 0 } }, { STAGGERED, 1, 1, { 0 } }));
}

TEST(hmc, solvers_and_ranks_change_a_trajectory_by_rounding) {
  const int blocks[4] = { 4, 4, 4, 8 };
  g_autoptr(lq_context) halos = NULL;
  lq_trajectory result[3];
  MUST(fixture_lone_context(0xf, 1, &halos));
  for (int i = 0; i < 3; i++) {
    const lq_method solver = (const lq_method[]){ LQ_METHOD_BICGSTAB, LQ_METHOD_CG, LQ_METHOD_MULTIGRID }[i];
    const lq_hmc_options options = { .beta = 5.5, .length = 0.1, .plan = PLAN(.steps = { 1 }, .solver = solver) };
    MUST(first_trajectory(i == 1 ? halos : test_context(), blocks, options, SEAS({ CLOVER, 2, 1, { 0 } }), &result[i]));
    AT_MOST(fabs(result[i].delta_h - result[0].delta_h), 1e-7, "%s", lq_method_name(solver));
  }
  CU_ASSERT(result[2].iterations < result[0].iterations);
}

/* ---- An application's term: the plaquettes with this weight ---- */

typedef struct plaquettes {
  double weights[3];
  int refreshed, pushes, failing_push;
  bool poisoned;
} plaquettes;

static lq_status count_refresh(void *user, G_GNUC_UNUSED lq_gauge *gauge, G_GNUC_UNUSED uint64_t number) {
  ((plaquettes *)user)->refreshed++;
  return LQ_OK;
}

static lq_status plaquettes_value(void *user, lq_gauge *gauge, double *action) {
  return lq_gauge_action_value(gauge, ((const plaquettes *)user)->weights, action);
}

static lq_status plaquettes_push(void *user, lq_gauge *gauge, lq_gauge *momenta, double step) {
  plaquettes *term = user;
  lq_loop loops[LQ_MAX_ACTION_LOOPS];
  if (++term->pushes == term->failing_push) return lq_fail(LQ_ERR_CONVERGENCE, "the term's own failure");
  return lq_loops_push(momenta, term->poisoned ? NAN : step, gauge, loops, lq_action_loops(term->weights, loops));
}

#define WITH_TERM(data)                                                                                                \
  .terms = (const lq_hmc_term *const[]){ &(const lq_hmc_term){ sizeof(lq_hmc_term), "mine", count_refresh,             \
                                                               plaquettes_value, plaquettes_push, data, false } },     \
  .term_count = 1

TEST(hmc, an_application_adds_a_term) {
  plaquettes term = { .weights = { 2 } };
  lq_trajectory whole;
  lq_trajectory parts;
  MUST(
    first_trajectory(test_context(), size, (lq_hmc_options){ .beta = 6, .plan = PLAN(.steps = { 5 }) }, NULL, &whole));
  MUST(first_trajectory(test_context(), size,
                        (lq_hmc_options){ .beta = 4, WITH_TERM(&term), .plan = PLAN(.steps = { 5 }) }, NULL, &parts));
  AT_MOST(fabs(whole.delta_h - parts.delta_h), 1e-10, "delta H");
  CU_ASSERT(term.refreshed == 1 && term.pushes == 3 * 5 + 1);
}

TEST(hmc, failures_leave_the_chain_as_it_was) {
  g_autofree naive_gauge *links = naive_gauge_new(tiny, NAIVE_SMOOTH, 21);
  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  plaquettes term = { .weights = { 1 }, .failing_push = 9 };
  const lq_hmc_options options = { .beta = 4, WITH_TERM(&term), .plan = PLAN(.steps = { 2 }), .no_metropolis = true };
  const test_sea *seas = SEAS({ CLOVER, 1, 1, { 0 } });
  lq_trajectory result = LQ_INIT(lq_trajectory);
  lq_trajectory undisturbed;
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .log = fixture_log, .user = log }, &context));
  MUST(test_chain_new(context, links, options, seas, &gauge, &chain));
  REFUSED(lq_hmc_trajectory(chain, &result), LQ_ERR_CONVERGENCE, "own failure");
  AT_MOST(fixture_gauge_error(gauge, links), 0, "the links after a failure");
  CU_ASSERT_EQUAL(lq_chain_updates(chain), 0);
  MUST(lq_hmc_trajectory(chain, &result));
  MUST(first_trajectory(context, tiny, options, seas, &undisturbed));
  AT_MOST(fabs(result.delta_h - undisturbed.delta_h), 0, "the trajectory after it");

  g_autofree naive_gauge *before = fixture_gauge_gather(gauge);
  term.poisoned = true;
  MUST(lq_hmc_trajectory(chain, &result));
  CU_ASSERT(isnan(result.delta_h) && !result.accepted && fixture_logged(log, "not finite"));
  AT_MOST(fixture_gauge_error(gauge, before), 0, "the links after NaN");
  REFUSED(first_trajectory(context, tiny, (lq_hmc_options){ .beta = 5, .max_iterations = 3 },
                           SEAS({ WILSON, 2, 0, { 0 } }), &result),
          LQ_ERR_CONVERGENCE, "iterations");
}

TEST(hmc, a_range_that_is_left_is_widened) {
  g_autofree naive_gauge *links = naive_gauge_new(tiny, NAIVE_SMOOTH, 21);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  const lq_hmc_options options = { .beta = 5, .length = 0.4, .plan = PLAN(.steps = { 2 }) };
  const test_sea *seas = SEAS({ WILSON, 1, 0, { 0 } });
  lq_trajectory result = LQ_INIT(lq_trajectory);
  lq_trajectory right;
  MUST(first_trajectory(test_context(), tiny, options, seas, &right));
  MUST(test_chain_new(test_context(), links, options, seas, &gauge, &chain));
  MUST(lq_hmc_refresh(chain, 0));
  double *range = ((lq_hmc *)chain->self)->state.range[0][0];
  range[0] = range[1] / 3; /* as if it had held for the start */
  MUST(lq_hmc_trajectory(chain, &result));
  AT_MOST(fabs(result.delta_h - right.delta_h), 1e-4, "delta H");
  CU_ASSERT(range[0] < range[1] / 30 && result.iterations > right.iterations);
}

TEST(hmc, a_gap_that_nears_zero_stops_the_chain) {
  g_autofree naive_gauge *links = naive_gauge_new(tiny, NAIVE_SMOOTH, 21);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  const lq_hmc_options options = { .beta = 5, .length = 0.2, .plan = PLAN(.steps = { 1 }), .no_metropolis = true };
  MUST(test_chain_new(test_context(), links, options, SEAS({ CLOVER, 1, 0, { 0 } }), &gauge, &chain));
  lq_hmc *hmc = chain->self;
  MUST(lq_chain_update(chain, 2));
  const double gap = hmc->state.gap[0];
  CU_ASSERT(gap > 0 && hmc->state.gap_count[0] == 1);
  hmc->state.gap_count[0] = 20;
  hmc->state.gap_changes[0] = 20 * gap * gap; /* it usually moves by its own size */
  REFUSED(lq_chain_update(chain, 1), LQ_ERR_CONVERGENCE, "sign");
  CU_ASSERT_EQUAL(lq_chain_updates(chain), 2);
  hmc->state.gap_changes[0] /= 100;
  MUST(lq_chain_update(chain, 1));
}

/* The heatbath knows nothing of momenta. */
TEST(hmc, a_tuned_chain_has_the_ensemble_of_the_heatbath) {
  enum { UPDATES = 600, WARMUP = 60 };
  SKIP_UNLESS_ALONE();
  g_autofree naive_gauge *links = naive_gauge_new(tiny, NAIVE_UNIT, 0);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  g_autoptr(lq_chain) heatbath = NULL;
  double series[3][UPDATES];
  double acceptance = 0;
  MUST(test_chain_new(test_context(), links,
                      (lq_hmc_options){ .beta = 4, .warmup = WARMUP, .plan = PLAN(.integrators = { LQ_LEAPFROG }) },
                      NULL, &gauge, &chain));
  MUST(lq_chain_update(chain, WARMUP));
  for (int i = 0; i < UPDATES; i++) {
    lq_trajectory result = LQ_INIT(lq_trajectory);
    MUST(lq_hmc_trajectory(chain, &result));
    MUST(lq_gauge_plaquette(gauge, &series[0][i], NULL, NULL));
    series[1][i] = exp(-result.delta_h);
    acceptance += result.accepted / (double)UPDATES;
  }
  MUST(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 4, .overrelax = 1 }, &heatbath));
  lq_series_summary summary[3];
  for (int i = 0; i < UPDATES; i++) {
    MUST(lq_chain_update(heatbath, 1));
    MUST(lq_gauge_plaquette(gauge, &series[2][i], NULL, NULL));
  }
  for (int k = 0; k < 3; k++) {
    summary[k] = LQ_INIT(lq_series_summary);
    MUST(lq_series_summarize(series[k], UPDATES, &summary[k]));
  }
  AT_MOST(fabs(acceptance - 0.81), 0.1, "the acceptance");
  AT_MOST(fabs(summary[1].mean - 1), 4 * summary[1].error, "exp(-delta H)");
  AT_MOST(fabs(summary[0].mean - summary[2].mean), 4 * hypot(summary[0].error, summary[2].error), "the plaquette");
}

TEST(hmc, a_short_warm_up_leaves_a_cold_or_hot_start_before_it_has_quarks) {
  for (int hot = 0; hot < 2; hot++) {
    g_autofree naive_gauge *links = naive_gauge_new(size, hot ? NAIVE_RANDOM : NAIVE_UNIT, 5);
    const lq_hmc_options options = { .beta = 4, .length = 0.01, .warmup = 1 };
    g_autoptr(lq_gauge) gauge = NULL;
    g_autoptr(lq_chain) chain = NULL;
    lq_trajectory result = LQ_INIT(lq_trajectory);
    double plaquette = 0;
    MUST(test_chain_new(test_context(), links, options, SEAS({ WILSON, 2, 0, { 0 } }), &gauge, &chain));
    MUST(lq_hmc_trajectory(chain, &result));
    MUST(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
    CU_ASSERT(result.accepted && result.iterations == 0);
    AT_MOST(fabs(plaquette - 0.29), 0.05, "the quenched plaquette"); /* three deviations */
  }
}

TEST(hmc, cg_is_chosen_past_the_critical_mass) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 21);
  const lq_operator_options action = { sizeof action, LQ_WILSON, .mass = -1.8 };
  const lq_sea sea = { sizeof sea, &action, .flavours = 2 };
  const lq_hmc_options options = {
    sizeof options,       5.5, .seas = (const lq_sea *[]){ &sea }, .sea_count = 1, .length = 0.01, .warmup = 1,
    .max_iterations = 500
  };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  lq_hmc_plan plan = LQ_INIT(lq_hmc_plan);
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_hmc_new(gauge, &options, &chain));
  MUST(lq_chain_update(chain, 1));
  MUST(lq_hmc_get_plan(chain, &plan));
  CU_ASSERT_EQUAL(plan.solver, LQ_METHOD_CG);
}

TEST(hmc, the_splitting_follows_quarks_that_become_lighter) {
  enum { WARMUP = 13, LAST_LOOK = 11 };
  g_autofree naive_gauge *links = naive_gauge_new(tiny, NAIVE_SMOOTH, 21);
  for (int lighter = 0; lighter < 2; lighter++) {
    const lq_hmc_options options = { .beta = 5.5, .length = 0.05, .warmup = WARMUP };
    g_autoptr(lq_gauge) gauge = NULL;
    g_autoptr(lq_chain) chain = NULL;
    lq_hmc_plan plan = LQ_INIT(lq_hmc_plan);
    MUST(test_chain_new(test_context(), links, options, SEAS({ WILSON, 2, 0, { 0 } }), &gauge, &chain));
    MUST(lq_chain_update(chain, LAST_LOOK));
    double *singular = ((lq_hmc *)chain->self)->state.singular[0];
    const double lowest = singular[0];
    singular[0] *= lighter ? 2 : 0.01; /* as if that had been measured */
    MUST(lq_chain_update(chain, WARMUP - LAST_LOOK));
    MUST(lq_hmc_get_plan(chain, &plan));
    AT_MOST(fabs(singular[0] / lowest - (lighter ? 1 : 0.01)), 0.2, "the lowest singular value");
    CU_ASSERT((plan.splits[0] >= 2) == !lighter);
  }
}

/* A new chain takes over after every update of a warm-up that has all its stages, and checks its reversibility too. */
TEST(hmc, a_chain_resumes_from_anywhere_in_the_warm_up) {
  enum { WARMUP = 50, UPDATES = 53 };
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(tiny, NAIVE_UNIT, 0);
  const test_sea *seas = SEAS({ WILSON, 2, 0, { 0 } });
  lq_hmc_options options = { .beta = 5.5, .seed = 4, .length = 0.25, .warmup = WARMUP };
  g_autoptr(lq_gauge) unbroken = NULL;
  g_autoptr(lq_chain) whole = NULL;
  lq_hmc_plan plans[2] = { LQ_INIT(lq_hmc_plan), LQ_INIT(lq_hmc_plan) };
  MUST(test_chain_new(test_context(), links, options, seas, &unbroken, &whole));
  MUST(lq_chain_save(whole, place.path, "mine"));
  options.check_reversibility = true;
  for (int i = 0; i < UPDATES; i++) {
    g_autoptr(lq_gauge) gauge = NULL;
    g_autoptr(lq_chain) chain = NULL;
    g_autofree char *note = NULL;
    MUST(test_chain_new(test_context(), links, options, seas, &gauge, &chain));
    MUST(lq_chain_restore(chain, place.path, &note));
    CU_ASSERT_STRING_EQUAL(note, "mine");
    MUST(lq_chain_update(chain, 1));
    MUST(lq_chain_save(chain, place.path, "mine"));
    MUST(lq_chain_update(whole, 1));
    g_autofree naive_gauge *want = fixture_gauge_gather(unbroken);
    g_autofree char *state = lq_hmc_describe(chain->self);
    g_autofree char *wanted_state = lq_hmc_describe(whole->self);
    if (!AT_MOST(fixture_gauge_error(gauge, want) + abs(strcmp(state, wanted_state)), 0, "update %d", i + 1)) return;
    if (i + 1 >= WARMUP) MUST(lq_hmc_get_plan(chain, &plans[i + 1 > WARMUP]));
  }
  CU_ASSERT(plans[0].steps[0] == plans[1].steps[0] && plans[0].splits[0] == plans[1].splits[0]);

  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) other = NULL;
  g_autoptr(lq_chain) heatbath = NULL;
  MUST(test_chain_new(test_context(), links, options, SEAS({ WILSON, 4, 0, { 0 } }), &gauge, &other));
  REFUSED(lq_chain_restore(other, place.path, NULL), LQ_ERR_INPUT, "flavours=4");
  MUST(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 5.5, .seed = 4 }, &heatbath));
  REFUSED(lq_chain_restore(heatbath, place.path, NULL), LQ_ERR_INPUT, "lattiq hmc");
  AT_MOST(fixture_gauge_error(gauge, links), 0, "the links after a refusal");
}

TEST(hmc, what_it_lacks_is_refused_by_name) {
  const struct {
    test_sea sea;
    lq_status status;
    const char *word;
  } cases[] = { { { TWISTED_MASS, 1, 0, { 0 } }, LQ_ERR_UNSUPPORTED, "even number" },
                { { ADJOINT, 2, 0, { 0 } }, LQ_ERR_UNSUPPORTED, "representation" },
                { { GPARITY_X, 2, 0, { 0 } }, LQ_ERR_UNSUPPORTED, "G-parity" },
                { { WILSON, 33, 0, { 0 } }, LQ_ERR_ARGUMENT, "flavours" },
                { { WILSON, 2, 33, { 0 } }, LQ_ERR_ARGUMENT, "stout" },
                { { WILSON, 2, 0, { 2, 1 } }, LQ_ERR_ARGUMENT, "rising" },
                { { SHAMIR, 2, 0, { 0.1 } }, LQ_ERR_ARGUMENT, "between" },
                { { HISQ, 2, 0, { 0 } }, LQ_ERR_GEOMETRY, "at least 4" } };
  lq_trajectory result;
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    REFUSED(first_trajectory(test_context(), tiny, (lq_hmc_options){ .beta = 6 }, SEAS(cases[i].sea), &result),
            cases[i].status, cases[i].word);
  g_autoptr(lq_gauge) narrow = NULL;
  lq_chain *chain = NULL;
  MUST(lq_gauge_new(test_context(), tiny, &(lq_gauge_options){ sizeof(lq_gauge_options), .precision = 32 }, &narrow));
  REFUSED(lq_hmc_new(narrow, NULL, &chain), LQ_ERR_UNSUPPORTED, "64 bits");
  REFUSED(lq_hmc_trajectory(NULL, NULL), LQ_ERR_ARGUMENT, "lq_hmc_new");
}

static lq_status starved_trajectory(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  const lq_hmc_options options = { sizeof options, 5, LQ_GAUGE_IWASAKI, .plan = PLAN(.steps = { 1 }), .length = 0.1 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  AGAIN(lq_gauge_new(context, tiny, NULL, &gauge));
  AGAIN(lq_hmc_new(gauge, &options, &chain));
  AGAIN(lq_chain_update(chain, 1));
  return lq_gauge_plaquette(gauge, result, NULL, NULL);
}

TEST(hmc, without_memory) { starve("a trajectory", NULL, starved_trajectory, NULL); }
