/* Fitted masses cover the truth of made-up ensembles, or are NaN with the reason. */
#include "tests/support/harness.h"
#include "tests/support/made_up.h"

static const made_up usual = { .count = 50, .mass = 0.4, .excited = 1.5, .walk = 0.08, .noise = 0.02 };
static const lq_ensemble_options chosen = { .struct_size = sizeof chosen };

static lq_ensemble_options range(int tmin, int tmax) {
  return (lq_ensemble_options){ sizeof(lq_ensemble_options), .tmin = tmin, .tmax = tmax };
}

static lq_mass_fit fit_of(const GPtrArray *ensemble, const char *name, lq_ensemble_options options) {
  lq_mass_fit fit = LQ_INIT(lq_mass_fit);
  CU_ASSERT_EQUAL(lq_ensemble_fit_named(made_up_list(ensemble), (int)ensemble->len, &options, name, &fit, NULL), LQ_OK);
  CU_ASSERT_EQUAL(isnan(fit.mass) != 0, *fit.reason != 0);
  return fit;
}

static void is_null(lq_mass_fit fit, const char *reason) {
  AT_MOST(!isnan(fit.mass) || !strstr(fit.reason, reason), 0, "%g '%s', and not '%s'", fit.mass, fit.reason, reason);
}

static void is_near(lq_mass_fit fit, double truth) {
  AT_MOST(fabs(fit.mass - truth), 3.5 * fit.error, "%g(%g) '%s' for %g", fit.mass, fit.error, fit.reason, truth);
  AT_MOST(fit.error, 0.1 * truth, "the error of %g", truth);
}

/* The pulls, (mass - truth) / error, have a root mean square of 1 if the errors are right. That of 40 scatters by 0.11.
 * It returns the mean p-value. */
static double check_pulls(const char *what, const char *name, made_up recipe, lq_ensemble_options options) {
  enum { TRIALS = 40 };
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(what));
  double squares = 0;
  double p_value = 0;
  int found = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, name, recipe);
    const lq_mass_fit fit = fit_of(ensemble, name, options);
    if (isnan(fit.mass)) continue;
    squares += pow((fit.mass - recipe.mass) / fit.error, 2);
    p_value += fit.p_value;
    found++;
  }
  AT_MOST(TRIALS - found, 3, "%s: nulls", what);
  AT_MOST(sqrt(squares / found), 1.35, "%s: errors too small", what);
  AT_MOST(0.45, sqrt(squares / found), "%s: errors too large", what);
  return p_value / found;
}

TEST(fits, chosen_ranges_cover_the_truth) {
  made_up m = usual;
  check_pulls("usual", "pion", m, chosen);
  check_pulls("uncorrelated", "pion", m, (lq_ensemble_options){ sizeof chosen, .uncorrelated = true });
  m.count = 8;
  check_pulls("few", "pion", m, chosen);
  m.count = 3;
  check_pulls("three", "pion", m, chosen);
  m = usual;
  m.excited = -0.5;
  m.amplitude = -3;
  check_pulls("negative amplitudes", "mesons/gxg5", m, chosen);
  check_pulls("long tails", "pion", (made_up){ 25, .mass = 1.3, .excited = 0.5, .walk = 0.22 }, chosen);
}

/* Two states then fit well, with too large a gap and too high a mass. */
TEST(fits, errors_include_excited_states_that_have_not_died_out) {
  made_up m = { 80, 32, 0.4, .excited = 1.4, .higher = 4, .gap = 0.2, .walk = 0.08, .noise = 0.01 };
  check_pulls("a small gap", "pion", m, chosen);
  m = (made_up){ 400, 8, 0.4, .excited = 1.4, .higher = 4, .walk = 0.08 };
  check_pulls("a short lattice", "pion", m, chosen);

  /* Here one state fits the last three slices, far too high, and two often find no ground state. */
  m.count = 10;
  g_autoptr(GRand) random = g_rand_new_with_seed(11);
  int unsettled = 0;
  for (int trial = 0; trial < 40; trial++) {
    g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, "pion", m);
    const lq_mass_fit fit = fit_of(ensemble, "pion", chosen);
    unsettled += strstr(fit.reason, "excited states have not died out by t = 4") != NULL;
    if (!isnan(fit.mass)) AT_MOST(fabs(fit.mass - m.mass), 3 * fit.error, "%g(%g)", fit.mass, fit.error);
  }
  CU_ASSERT(unsettled > 0);
}

TEST(fits, errors_include_the_autocorrelation) {
  made_up m = usual;
  m.count = 200;
  m.memory = 0.75;
  check_pulls("chosen", "pion", m, chosen);
  check_pulls("given", "pion", m, range(10, 16));
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, "pion", m);
  AT_MOST(fabs(fit_of(ensemble, "pion", chosen).tau_int - 3.5), 1.5, "tau_int");
}

TEST(fits, partners_and_boundaries_are_accounted_for) {
  made_up m = usual;
  m.oscillating = 0.9;
  m.traits.staggered = true;
  check_pulls("staggered", "pion", m, chosen);
  check_pulls("staggered, given", "pion", m, range(9, 16));
  m = usual;
  m.traits = (lq_correlator_traits){ .open_time = true, .source_time = 1 };
  check_pulls("open", "pion", m, chosen);
  m = (made_up){ 60, 32, 0.3, .excited = 1, .backward = 2, .walk = 0.05 };
  check_pulls("backward", "nucleon", m, chosen);
  m.backward = -1;
  check_pulls("backward, of the other sign", "nucleon", m, chosen);
  m.excited = 0;
  check_pulls("backward, across the middle", "nucleon", m, range(6, 26));
}

TEST(fits, a_given_range_has_true_errors_and_p_values) {
  made_up m = usual;
  m.excited = 0;
  lq_ensemble_options options = range(6, 14);
  AT_MOST(fabs(check_pulls("correlated", "pion", m, options) - 0.5), 0.15, "the mean p-value");
  options.uncorrelated = true;
  AT_MOST(fabs(check_pulls("uncorrelated", "pion", m, options) - 0.5), 0.15, "the same without the covariance");
  check_pulls("across the middle", "pion", m, range(8, 22));
  options = range(1, 16);
  options.states = 2;
  check_pulls("two states", "pion", usual, options);

  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, "pion", usual);
  const lq_mass_fit poor = fit_of(ensemble, "pion", range(0, 8));
  CU_ASSERT(poor.mass > 0.45 && poor.p_value < 1e-6 && poor.tmin == 0 && poor.tmax == 8 && poor.states == 1);
  CU_ASSERT_EQUAL(fit_of(ensemble, "pion", options).states, 2);
}

TEST(fits, two_slices_in_bins_give_the_jackknife_of_the_effective_mass) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, "pion", usual);
  lq_ensemble_options options = range(9, 10);
  options.bin = 7;
  double mass[16];
  double error[16];
  MUST(lq_ensemble_effective_mass(made_up_list(ensemble), usual.count, &options, LQ_PION, mass, error));
  const lq_mass_fit fit = fit_of(ensemble, "pion", options);
  AT_MOST(fabs(fit.mass / mass[9] - 1) + fabs(fit.error / error[9] - 1), 1e-8, "%g(%g)", fit.mass, fit.error);
  CU_ASSERT(isnan(fit.p_value) && isnan(fit.chi2_per_dof));
}

TEST(fits, the_mass_is_the_weighted_mean_of_its_trials) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, "pion", usual);
  lq_mass_fit fit = LQ_INIT(lq_mass_fit);
  lq_fit_trials *trials = NULL;
  MUST(lq_ensemble_fit_named(made_up_list(ensemble), usual.count, NULL, "pion", &fit, &trials));
  const lq_fit_trial *trial = NULL;
  lq_fit_trial best = { 0 };
  double mass = 0;
  for (int i = 0; (trial = lq_fit_trials_get(trials, i)); i++) {
    mass += trial->weight * trial->mass;
    if (trial->weight > best.weight) best = *trial;
  }
  lq_fit_trials_free(trials);
  AT_MOST(fabs(mass - fit.mass), 1e-14, "the mean");
  CU_ASSERT(best.weight < 0.9 && best.tmin == fit.tmin && best.states == fit.states && best.p_value == fit.p_value);
}

/* Multiply one configuration, or with -1 all, by a function of the distance from the source. */
static GPtrArray *distorted(int index, double (*factor)(int t)) {
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  GPtrArray *ensemble = made_up_ensemble(random, "pion", usual);
  for (int i = 0; i < usual.count; i++)
    for (int t = 0; t < 32 && (index < 0 || i == index); t++)
      made_up_row(ensemble, i, "pion")[t] *= factor(MIN(t, 32 - t));
  return ensemble;
}

static double turning(int t) { return 11.5 - t; }
static double wavy(int t) { return 1 + 0.3 * sin(1.7 * t); }
static double rising(int t) { return exp(0.9 * t); }
static double exceptional(int t) { return exp(0.45 * t); }
static double unknown_tail(int t) { return t > 11 ? NAN : 1; }
static double unknown(int t) { return t > 3 ? NAN : 1; }

TEST(fits, what_has_no_mass_is_null_with_its_reason) {
  g_autoptr(GPtrArray) turned = distorted(-1, turning);
  is_null(fit_of(turned, "pion", chosen), "changes sign");
  is_null(fit_of(turned, "pion", range(8, 16)), "changes sign");
  g_autoptr(GPtrArray) waves = distorted(-1, wavy);
  is_null(fit_of(waves, "pion", chosen), "no model fits");
  g_autoptr(GPtrArray) risen = distorted(-1, rising);
  is_null(fit_of(risen, "pion", chosen), "no model fits");
  g_autoptr(GPtrArray) carried = distorted(17, exceptional);
  const char *names[50] = { [17] = "odd one.lime" };
  is_null(fit_of(carried, "pion", (lq_ensemble_options){ sizeof chosen, .names = names }), "odd one.lime");
  is_null(fit_of(carried, "pion", range(10, 16)), "number 18");

  g_autoptr(GRand) random = g_rand_new_with_seed(6);
  for (int trial = 0; trial < 40; trial++) {
    g_autoptr(GPtrArray) noise =
      made_up_ensemble(random, "pion", (made_up){ 30, .mass = 0.4, .amplitude = 1e-30, .noise = 1 });
    is_null(fit_of(noise, "pion", chosen), "no signal");
  }
  g_autoptr(GPtrArray) tiny = made_up_ensemble(random, "pion", (made_up){ 30, 4, 0.4, .walk = 0.1 });
  is_null(fit_of(tiny, "pion", chosen), "too few");
  g_autoptr(GPtrArray) flat =
    made_up_ensemble(random, "nucleon", (made_up){ 30, 12, 0.01, .backward = 1.5, .walk = 0.01 });
  is_null(fit_of(flat, "nucleon", chosen), "");
  g_autoptr(GPtrArray) vague = made_up_ensemble(random, "pion", (made_up){ 6, 8, 0.03, .walk = 0.1 });
  is_null(fit_of(vague, "pion", (lq_ensemble_options){ sizeof chosen, .bin = 6 }), "");
  made_up open = usual;
  open.traits = (lq_correlator_traits){ .open_time = true, .source_time = 20 };
  g_autoptr(GPtrArray) walled = made_up_ensemble(random, "pion", open);
  is_null(fit_of(walled, "pion", range(4, 11)), "open boundary");
}

TEST(fits, an_outlier_where_there_is_only_noise_does_no_harm) {
  g_autoptr(GRand) random = g_rand_new_with_seed(10);
  g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, "pion", (made_up){ 50, 64, 1, .walk = 0.02, .noise = 0.05 });
  for (int t = 19; t <= 64 - 19; t++) made_up_row(ensemble, 7, "pion")[t] = 100 * exp(-0.7 * MIN(t, 64 - t));
  is_near(fit_of(ensemble, "pion", chosen), 1);
}

TEST(fits, slices_without_a_value_enter_no_fit) {
  g_autoptr(GPtrArray) cut = distorted(3, unknown_tail);
  const lq_mass_fit fit = fit_of(cut, "pion", chosen);
  is_near(fit, usual.mass);
  CU_ASSERT(fit.tmax == 11 && fit_of(cut, "pion", range(8, 16)).tmax == 11);
  is_null(fit_of(cut, "pion", range(11, 16)), "fewer than two");
  g_autoptr(GPtrArray) stump = distorted(3, unknown);
  is_null(fit_of(stump, "pion", chosen), "only 3 time slices");
}

TEST(fits, one_configuration_or_its_copies_need_a_plateau) {
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  for (int count = 1; count <= 4; count++) {
    made_up m = { count, 64, 0.3, .excited = 2 };
    g_autoptr(GPtrArray) smooth = made_up_ensemble(random, "pion", m);
    const lq_mass_fit fit = fit_of(smooth, "pion", chosen);
    AT_MOST(fabs(fit.mass - m.mass), 1e-5, "with %d", count);
    CU_ASSERT(isnan(fit.p_value) && (count == 1) == (isnan(fit.error) != 0));
    m.walk = 1e-6;
    g_autoptr(GPtrArray) close = made_up_ensemble(random, "pion", m);
    AT_MOST(fabs(fit_of(close, "pion", chosen).mass - m.mass), 1e-5, "with %d that hardly differ", count);
    m.walk = 0.05;
    g_autoptr(GPtrArray) rough = made_up_ensemble(random, "pion", m);
    if (count == 1) is_null(fit_of(rough, "pion", chosen), "no plateau");
    AT_MOST(fabs(fit_of(rough, "pion", range(12, 30)).mass - m.mass), 0.05, "a given range with %d", count);
  }
  g_autoptr(GPtrArray) falling = made_up_ensemble(random, "pion", (made_up){ 1, 16, 0.3, .excited = 2 });
  is_null(fit_of(falling, "pion", chosen), "no plateau");
  lq_ensemble_options two = range(1, 8);
  two.states = 2;
  AT_MOST(fabs(fit_of(falling, "pion", two).mass - 0.3), 1e-7, "two states");
  g_autoptr(GPtrArray) baryon = made_up_ensemble(random, "nucleon", (made_up){ 1, 32, 0.1, .backward = 1 });
  is_null(fit_of(baryon, "nucleon", chosen), "no plateau");
  AT_MOST(fabs(fit_of(baryon, "nucleon", range(8, 16)).mass - 0.1), 1e-7, "a backward state");
  is_null(fit_of(baryon, "nucleon", range(22, 30)), "no model fits");
  g_autoptr(GPtrArray) rough =
    made_up_ensemble(random, "nucleon", (made_up){ 1, 32, 0.5, .backward = 1, .walk = 0.02 });
  AT_MOST(fabs(fit_of(rough, "nucleon", range(6, 22)).mass - 0.5), 0.02, "across the middle");
}

/* The squares of such numbers are no doubles. */
TEST(fits, nothing_depends_on_the_size_of_the_numbers) {
  lq_mass_fit fit[2];
  double relative[2];
  for (int turn = 0; turn < 2; turn++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    const made_up m = { 30, 128, 4, .excited = 1, .amplitude = turn ? 0x1p-500 : 0x1p600, .walk = 0.03 };
    g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, "pion", m);
    g_autoptr(lq_correlators) mean = NULL;
    g_autoptr(lq_correlators) error = NULL;
    MUST(lq_ensemble_average(made_up_list(ensemble), m.count, NULL, &mean, &error));
    relative[turn] = lq_correlators_get(error, "pion")[60] / lq_correlators_get(mean, "pion")[60];
    is_near(fit[turn] = fit_of(ensemble, "pion", chosen), m.mass);
  }
  CU_ASSERT(relative[0] > 0 && relative[1] == relative[0]);
  AT_MOST(fabs(fit[1].mass - fit[0].mass) + fabs(fit[1].error - fit[0].error), 1e-8, "the two fits");
}

TEST(fits, a_name_finds_its_rows_and_its_model) {
  static const char *const rows[] = {
    "mesons/gx", "mesons/gy", "mesons/gz", "mesons/gxgt", "mesons/gygt", "mesons/gzgt"
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(9);
  g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, LQ_ROW_LOCAL_PION, usual);
  for (int i = 0; i < usual.count; i++)
    for (int t = 0; t < 32; t++) {
      for (int r = 0; r < 6; r++)
        made_up_row(ensemble, i, rows[r])[t] =
          cosh((r < 3 ? 0.9 : 0.6) * (t - 16)) * (1 + 0.1 * made_up_gaussian(random));
      made_up_row(ensemble, i, "axial_pion")[t] = sinh(0.1 * (16 - t)) * (1 + 0.02 * made_up_gaussian(random));
      made_up_row(ensemble, i, LQ_ROW_MIDPOINT)[t] = made_up_row(ensemble, i, LQ_ROW_LOCAL_PION)[t] * 0.003 *
                                                     (1 + exp(-0.7 * MIN(t, 32 - t)) + 0.1 * made_up_gaussian(random));
    }
  is_near(fit_of(ensemble, "rho", chosen), 0.9);
  is_near(fit_of(ensemble, "axial_pion", chosen), 0.1);
  is_near(fit_of(ensemble, "residual_mass", chosen), 0.003);
  is_near(fit_of(ensemble, "residual_mass", range(9, 16)), 0.003);
  for (int i = 0; i < usual.count; i++)
    MUST(lq_correlators_set_traits(ensemble->pdata[i],
                                   &(lq_correlator_traits){ sizeof(lq_correlator_traits), .twisted = true }));
  is_near(fit_of(ensemble, "rho", chosen), 0.6);

  lq_mass_fit fit = LQ_INIT(lq_mass_fit);
  const lq_correlators *const *list = made_up_list(ensemble);
  CU_ASSERT(lq_ensemble_has(list, usual.count, "rho") && !lq_ensemble_has(list, usual.count, "nucleon"));
  REFUSED(lq_ensemble_fit(list, usual.count, NULL, LQ_NUCLEON, &fit), LQ_ERR_ARGUMENT, "'nucleon'");
  CU_ASSERT(isnan(fit.mass));
  REFUSED(lq_ensemble_fit_named(list, usual.count, NULL, "mesons/g6", &fit, NULL), LQ_ERR_ARGUMENT, "'mesons/g6'");
}
