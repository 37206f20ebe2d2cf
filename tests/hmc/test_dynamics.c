/* The pieces of molecular dynamics, each alone. */
#include "core/gauge/fatten.h"
#include "tests/hmc/seas.h"

#include <math.h>

static const int size[4] = { 4, 2, 4, 6 };

TEST(dynamics, momenta_are_gaussian_generators_on_any_grid) {
  const int wide[4] = { 4, 4, 8, 8 };
  g_autoptr(lq_context) alone = NULL;
  g_autoptr(lq_gauge) momenta = NULL;
  g_autoptr(lq_gauge) again = NULL;
  double energy = 0;
  MUST(lq_gauge_new(test_context(), wide, NULL, &momenta));
  MUST(lq_momenta_draw(momenta, 3, 7));
  MUST(lq_momenta_energy(momenta, &energy));
  g_autofree naive_gauge *p = fixture_gauge_gather(momenta);
  const size_t links = 4 * naive_volume(wide);
  double squares[9] = { 0 };
  double sum = 0;
  for (size_t i = 0; i < links; i++) {
    const naive_matrix generator = naive_traceless(p->links[i]);
    AT_MOST(naive_difference((const double *)generator.e, (const double *)p->links[i].e, 18), 1e-15, "a generator");
    for (int k = 0; k < 9; k++) squares[k] += pow(cabs(p->links[i].e[k]), 2) / (double)links;
    sum -= creal(naive_trace(naive_product(p->links[i], p->links[i])));
  }
  for (int k = 0; k < 9; k++) /* five deviations */
    AT_MOST(fabs(squares[k] / (k % 4 ? 1 / 2.0 : 1 / 3.0) - 1), 5 * sqrt(2.0 / (double)links), "entry %d", k);
  AT_MOST(fabs(energy / sum - 1), 1e-13, "the energy");

  MUST(fixture_lone_context(0, 1, &alone));
  MUST(lq_gauge_new(alone, wide, NULL, &again));
  MUST(lq_momenta_draw(again, 3, 7));
  AT_MOST(fixture_gauge_error(again, p), 0, "on one rank");
  MUST(lq_momenta_draw(again, 3, 8));
  CU_ASSERT(fixture_gauge_error(again, p) > 0.5);
}

TEST(dynamics, links_move_by_the_exponential) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) momenta = NULL;
  naive_gauge_spoil(links, 0.1); /* they need not be in SU(3) */
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_gauge_new(test_context(), size, NULL, &momenta));
  MUST(lq_momenta_draw(momenta, 1, 0));
  MUST(lq_gauge_move(gauge, -0.9, momenta));
  g_autofree naive_gauge *p = fixture_gauge_gather(momenta);
  for (size_t i = 0; i < 4 * naive_volume(size); i++)
    links->links[i] = naive_product(naive_exponential(naive_sum(-0.9, p->links[i], 0, p->links[i])), links->links[i]);
  AT_MOST(fixture_gauge_error(gauge, links), 1e-13, "the links");
  REFUSED(lq_gauge_move(gauge, 1, gauge), LQ_ERR_ARGUMENT, "twice");
  REFUSED(lq_gauge_move(gauge, NAN, momenta), LQ_ERR_ARGUMENT, "finite");
}

/* The mean over all starts and both senses of the loops of one shape. A step of the shape is +-1, 2 or 3 for one of
 * three signed directions along different axes. */
static double shape_action(const naive_gauge *links, const int *shape, int loops_at_a_site) {
  double sum = 0;
  int count = 0;
  for (int choice = 0; choice < 8 * 8 * 8; choice++) {
    const int face[3] = { choice % 8, choice / 8 % 8, choice / 64 };
    if (face[0] / 2 == face[1] / 2 || face[0] / 2 == face[2] / 2 || face[1] / 2 == face[2] / 2) continue;
    int steps[7] = { 0 };
    for (int i = 0; shape[i]; i++) {
      const int f = face[abs(shape[i]) - 1];
      steps[i] = (f / 2 + 1) * (f % 2 ? -1 : 1) * (shape[i] < 0 ? -1 : 1);
    }
    for (size_t site = 0; site < naive_volume(links->size); site++)
      sum += 1 - creal(naive_trace(naive_path(links, naive_point_of(links->size, site), steps))) / 3;
    count++;
  }
  return sum / count * loops_at_a_site;
}

TEST(dynamics, gauge_actions_match_the_oracle) {
  g_autofree naive_gauge *links = naive_gauge_new((const int[]){ 2, 2, 4, 4 }, NAIVE_SMOOTH, 2);
  const double p = shape_action(links, (const int[]){ 1, 2, -1, -2, 0 }, 6);
  const double r = shape_action(links, (const int[]){ 1, 1, 2, -1, -1, -2, 0 }, 12);
  const double b = shape_action(links, (const int[]){ 1, 2, 3, -1, -2, -3, 0 }, 16);
  const double u0 = 0.86;
  const struct {
    lq_hmc_options options;
    double want;
  } cases[] = {
    { { .gauge_action = LQ_GAUGE_WILSON }, p },
    { { .gauge_action = LQ_GAUGE_SYMANZIK }, 5 * p / 3 - r / 12 },
    { { .gauge_action = LQ_GAUGE_IWASAKI }, 3.648 * p - 0.331 * r },
    { { .gauge_action = LQ_GAUGE_DBW2 }, 12.2552 * p - 1.4069 * r },
    { { .gauge_action = LQ_GAUGE_RECTANGLES, .c1 = 0.125 }, r / 8 },
    { { .gauge_action = LQ_GAUGE_ONE_LOOP, .u0 = u0 },
      p + (-(1 - 0.6264 * log(u0)) / 20 * r + 0.04335 * log(u0) * b) / (u0 * u0) },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    lq_hmc_options options = cases[i].options;
    g_autoptr(lq_gauge) gauge = NULL;
    g_autoptr(lq_chain) chain = NULL;
    double action = 0;
    options.beta = 3;
    MUST(test_chain_new(test_context(), links, options, NULL, &gauge, &chain));
    MUST(lq_hmc_term_value(chain, 0, &action));
    AT_MOST(fabs(action / (3 * cases[i].want) - 1), 1e-12, "gauge action %zu", i);
  }
}

/* With HISQ quarks the coefficients count the flavours of all seas. */
TEST(dynamics, the_one_loop_action_follows_a_hisq_sea) {
  g_autofree naive_gauge *links = naive_gauge_new((const int[]){ 4, 4, 4, 8 }, NAIVE_UNIT, 0);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  MUST(test_chain_new(test_context(), links, (lq_hmc_options){ .beta = 6, LQ_GAUGE_ONE_LOOP, .u0 = 0.86372 },
                      SEAS({ HISQ, .flavours = 3 }, { HISQ, .flavours = 1 }), &gauge, &chain));
  const double *weights = ((const lq_hmc *)chain->self)->weights;
  AT_MOST(fabs(weights[1] / 6 + (1 + 4.072 * log(0.86372)) / (20 * 0.86372 * 0.86372)), 1e-15, "the rectangles");
  AT_MOST(fabs(weights[2] / 6 + 0.0191 * log(0.86372) / (0.86372 * 0.86372)), 1e-15, "the third kind");
}

static const lq_loop own_loops[] = { { 0.7, 8, { 4, 4, 4, -1, -4, -4, -4, 1 } },
                                     { -0.4, 10, { 1, 3, 4, -1, -4, 1, -3, 2, -1, -2 } } };

static lq_status own_action(void *gauge, double *action) {
  double traces[4];
  LQ_TRY(lq_loops_trace(gauge, own_loops, 2, traces));
  *action = own_loops[0].weight * traces[0] + own_loops[1].weight * traces[2];
  return LQ_OK;
}

TEST(dynamics, any_loops_have_their_trace_and_force) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 3);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) force = NULL;
  double traces[4];
  double error = 0;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_loops_trace(gauge, own_loops, 2, traces));
  for (long i = 0; i < 2; i++) {
    double complex want = 0;
    for (size_t site = 0; site < naive_volume(size); site++)
      want += naive_trace(naive_path(links, naive_point_of(size, site), own_loops[i].steps));
    AT_MOST(cabs(CMPLX(traces[2 * i], traces[2 * i + 1]) - want), 1e-11, "loop %ld", i);
  }
  MUST(lq_gauge_new(test_context(), size, NULL, &force));
  MUST(lq_gauge_zero(force));
  MUST(lq_loops_push(force, 1, gauge, own_loops, 2));
  MUST(test_force_error(gauge, force, own_action, gauge, &error));
  AT_MOST(error, 2e-6, "the force");
  REFUSED(lq_loops_trace(gauge, &(lq_loop){ 1, 4, { 1, 1, 1, 1 } }, 1, traces), LQ_ERR_ARGUMENT, "back to their start");
  REFUSED(lq_loops_push(force, 1, gauge, &(lq_loop){ 1, 2, { 5, -5 } }, 1), LQ_ERR_ARGUMENT, "-4 to 4");
}

TEST(dynamics, rational_functions_keep_their_error_with_few_poles) {
  const struct {
    double power, low, high, error;
  } cases[] = { { -0.5, 1e-4, 40, 1e-11 }, { 0.125, 1e-7, 6, 1e-12 }, { -0.75, 0.9, 1, 1e-13 },
                { 0.375, 1e-10, 1, 1e-4 }, { -0.99, 2, 2e6, 1e-9 },   { -0.25, 1e-8, 90, 1e-14 } };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const double ratio = cases[i].high / cases[i].low;
    lq_rational r = LQ_INIT(lq_rational);
    MUST(lq_rational_power(cases[i].power, cases[i].low, cases[i].high, cases[i].error, &r));
    long double worst = 0;
    for (int k = 0; k <= 3000; k++) {
      const long double x = cases[i].low * pow(ratio, k / 3000.0);
      long double value = r.constant;
      for (int j = 0; j < r.poles; j++) value += r.residues[j] / (x + r.shifts[j]);
      worst = fmaxl(worst, fabsl(value / powl(x, cases[i].power) - 1));
    }
    AT_MOST((double)worst, cases[i].error, "the power %g", cases[i].power);
    /* Zolotarev's error with n poles is 4 exp(-pi^2 (2 n + 1) / ln(16 ratio)). */
    AT_MOST(r.poles, log(4 / cases[i].error) * log(16 * MAX(ratio, 3)) / (2 * G_PI * G_PI) + 1, "its poles");
    for (int j = 0; j < r.poles; j++) CU_ASSERT(r.shifts[j] > (j ? r.shifts[j - 1] : 0));
  }
  lq_rational r = LQ_INIT(lq_rational);
  REFUSED(lq_rational_power(1, 1, 2, 1e-6, &r), LQ_ERR_ARGUMENT, "power");
  REFUSED(lq_rational_power(0.5, 0, 2, 1e-6, &r), LQ_ERR_ARGUMENT, "range");
  REFUSED(lq_rational_power(0.5, 1e-19, 1, 1e-14, &r), LQ_ERR_CONVERGENCE, "narrow the range");
}

/* The operator is not squared, so the iterations are those of one CG on the even-odd operator. */
TEST(dynamics, staggered_shifts_each_reach_their_own_tolerance) {
  enum { SHIFTS = 3 };
  const double shifts[SHIFTS] = { 0.5, 0.01, 4 };
  const double tolerances[SHIFTS] = { 1e-4, 0, 1e-13 };
  lq_operator_options action = problem_options(ASQTAD);
  action.mass = 0;
  g_autofree naive_gauge *links = naive_gauge_new((const int[]){ 4, 4, 4, 8 }, NAIVE_SMOOTH, 4);
  g_autoptr(naive_dirac) dirac = naive_dirac_new(links, &action);
  g_autofree naive_field *noise = naive_dirac_random(dirac, 2, 1);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_operator_new(gauge, &action, &op));
  for (lq_sites parity = LQ_SITES_EVEN; parity <= LQ_SITES_ODD; parity++) {
    g_autofree naive_field *source = naive_field_only(noise, parity);
    g_autoptr(lq_field) b = NULL;
    g_auto(lq_solutions) solutions = { 0 };
    lq_solve_options options = { sizeof options, .inner_precision = parity ? 64 : 0, .tolerance = 1e-9 };
    lq_solve_result result = LQ_INIT(lq_solve_result);
    double residuals[SHIFTS];
    MUST(fixture_field_new(test_context(), source, parity, 64, &b));
    for (int i = 0; i < SHIFTS; i++) MUST(lq_field_new_like(b, &solutions.x[i]));
    MUST(lq_solve_staggered_shifted(op, solutions.x, shifts, tolerances, SHIFTS, b, &options, residuals, &result));
    AT_MOST(result.iterations, 0.5 * sqrt(6 / 0.01) * log(2 / 1e-9), "the iterations");
    CU_ASSERT(residuals[0] > 1e-6);
    for (int i = 0; i < SHIFTS; i++) {
      g_autofree naive_field *x = fixture_field_gather(solutions.x[i]);
      g_autofree naive_field *once = naive_dirac_hop(dirac, x, false);
      g_autofree naive_field *twice = naive_dirac_hop(dirac, once, false);
      g_autofree naive_field *image = naive_field_sum(shifts[i], x, -0.25, twice);
      AT_MOST(naive_field_distance(image, source), tolerances[i] != 0 ? tolerances[i] : 1e-9, "shift %d", i);
    }
    options.use_guess = true;
    MUST(lq_solve_staggered_shifted(op, solutions.x, shifts, tolerances, SHIFTS, b, &options, NULL, &result));
    CU_ASSERT_EQUAL(result.iterations, 0);
    REFUSED(lq_solve_staggered_shifted(op, solutions.x, shifts, (const double[]){ 2 }, 1, b, NULL, NULL, NULL),
            LQ_ERR_ARGUMENT, "tolerance 0");
  }
}
