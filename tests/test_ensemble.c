/* Effective masses, the jackknife and the fits, on synthetic correlators of known mass and noise. */
#include "core/hadron/correlators.h"
#include "tests/harness.h"

#include <math.h>

enum { LENGTH = 16 };
static const double masses[] = { [LQ_PION] = 0.42, [LQ_RHO] = 0.51, [LQ_NUCLEON] = 0.78 };

static double gaussian(GRand *random) {
  return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static void free_set(void *set) { lq_correlators_free(set); }

static const lq_correlators *const *list_of(const GPtrArray *ensemble) {
  return (const lq_correlators *const *)ensemble->pdata;
}

/* The relative noise of neighbouring time slices has the correlation 0.8. The rho's amplitude is negative. */
static GPtrArray *synthetic(GRand *random, int count, double noise) {
  static const char *const rows[] = { "pion", "mesons/gx", "mesons/gy", "mesons/gz", "nucleon" };
  static const lq_hadron hadrons[] = { LQ_PION, LQ_RHO, LQ_RHO, LQ_RHO, LQ_NUCLEON };
  GPtrArray *ensemble = g_ptr_array_new_with_free_func(free_set);
  for (int i = 0; i < count; i++) {
    lq_correlators *set = NULL;
    CU_ASSERT_EQUAL(lq_correlators_new(LENGTH, &set), LQ_OK);
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++) {
      const double mass = masses[hadrons[row]];
      double drift = gaussian(random);
      double values[LENGTH];
      for (int t = 0; t < LENGTH; t++) {
        const double exact = hadrons[row] == LQ_NUCLEON ? exp(-mass * t) : cosh(mass * (t - LENGTH / 2.0));
        values[t] = (hadrons[row] == LQ_RHO ? -3e-7 : 2) * exact * (1 + noise * drift);
        drift = 0.8 * drift + 0.6 * gaussian(random);
      }
      CU_ASSERT_EQUAL(lq_correlators_set(set, rows[row], values), LQ_OK);
    }
    CU_ASSERT_EQUAL(lq_correlators_derive(set), LQ_OK);
    g_ptr_array_add(ensemble, set);
  }
  return ensemble;
}

TEST(ensemble, effective_mass_inverts_a_cosh) {
  const double tried[] = { 0.003, 0.42, 5, 40 };
  double c[LENGTH];
  for (size_t i = 0; i < G_N_ELEMENTS(tried); i++) {
    for (int t = 0; t < LENGTH; t++) c[t] = cosh(tried[i] * (t - LENGTH / 2.0));
    for (int t = 0; t < LENGTH; t++)
      AT_MOST(fabs(lq_cosh_mass(c, t, LENGTH) / tried[i] - 1), 1e-10, "%g at %d", tried[i], t);
  }
  const double odd[] = { 1, 2, -1, 0 }; /* rising, changing sign, and two ratios with zero */
  for (int t = 0; t < 4; t++) CU_ASSERT(isnan(lq_cosh_mass(odd, t, 4)));
}

TEST(ensemble, jackknife_of_a_mean_is_the_standard_error_of_the_bins) {
  enum { COUNT = 12 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GPtrArray) ensemble = synthetic(random, COUNT, 0.1);
  for (int bin = 1; bin <= 6; bin++) {
    const lq_ensemble_options options = { .struct_size = sizeof options, .bin = bin };
    g_autoptr(lq_correlators) mean = NULL;
    g_autoptr(lq_correlators) error = NULL;
    MUST(lq_ensemble_average(list_of(ensemble), COUNT, &options, &mean, &error));
    double sums[COUNT] = { 0 };
    double want = 0;
    for (int i = 0; i < COUNT; i++) {
      want += lq_correlators_get(list_of(ensemble)[i], "pion")[3] / COUNT;
      sums[i / bin] += lq_correlators_get(list_of(ensemble)[i], "pion")[3] / bin;
    }
    const double *pion = lq_correlators_get(mean, "pion");
    AT_MOST(fabs(pion[3] / want - 1), 1e-14, "no configuration is dropped with bins of %d", bin);
    CU_ASSERT_EQUAL(lq_correlators_get(mean, "effective_mass")[3], lq_cosh_mass(pion, 3, LENGTH));
    if (COUNT % bin) continue;
    const int bins = COUNT / bin;
    double variance = 0;
    for (int b = 0; b < bins; b++) variance += pow(sums[b] - want, 2) / bins / (bins - 1);
    AT_MOST(fabs(lq_correlators_get(error, "pion")[3] / sqrt(variance) - 1), 1e-12, "bins of %d", bin);
  }
}

TEST(ensemble, one_bin_gives_masses_and_no_errors) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_autoptr(GPtrArray) ensemble = synthetic(random, 1, 0);
  g_autoptr(lq_correlators) mean = NULL;
  g_autoptr(lq_correlators) error = NULL;
  MUST(lq_ensemble_average(list_of(ensemble), 1, NULL, &mean, &error));
  CU_ASSERT(isnan(lq_correlators_get(error, "pion")[0]) && isnan(lq_correlators_get(error, "effective_mass")[2]));
  for (lq_hadron hadron = LQ_PION; hadron <= LQ_NUCLEON; hadron++) {
    const lq_ensemble_options across_the_middle = { .struct_size = sizeof across_the_middle, .tmin = 3, .tmax = 12 };
    lq_mass_fit fit = LQ_INIT(lq_mass_fit);
    double effective[LENGTH / 2];
    double spread[LENGTH / 2];
    MUST(lq_ensemble_fit(list_of(ensemble), 1, &across_the_middle, hadron, &fit));
    MUST(lq_ensemble_effective_mass(list_of(ensemble), 1, NULL, hadron, effective, spread));
    AT_MOST(fabs(fit.mass - masses[hadron]), 1e-10, "%s", lq_hadron_name(hadron));
    CU_ASSERT(isnan(fit.error) && isnan(fit.chi2_per_dof));
    CU_ASSERT_EQUAL(fit.tmax, hadron == LQ_NUCLEON ? LENGTH / 2 : 12);
    for (int t = 0; t < LENGTH / 2; t++) CU_ASSERT(fabs(effective[t] - masses[hadron]) < 1e-12 && isnan(spread[t]));
  }
}

/* Over many ensembles the pulls, (fit - truth) / error, have mean 0 and variance 1, and chi2 / dof is near 1. The
 * limits are about four standard deviations, and leave room for a covariance that is estimated from 40 bins. */
static void check_pulls(lq_hadron hadron, bool uncorrelated) {
  enum { TRIALS = 100, COUNT = 80 };
  const lq_ensemble_options options = { sizeof options, .bin = 2, .tmin = 4, .tmax = 7, .uncorrelated = uncorrelated };
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  double mean = 0;
  double variance = 0;
  double chi2 = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    g_autoptr(GPtrArray) ensemble = synthetic(random, COUNT, 0.2);
    lq_mass_fit fit = LQ_INIT(lq_mass_fit);
    MUST(lq_ensemble_fit(list_of(ensemble), COUNT, &options, hadron, &fit));
    CU_ASSERT_EQUAL(fit.correlated, !uncorrelated);
    const double pull = (fit.mass - masses[hadron]) / fit.error;
    mean += pull / TRIALS;
    variance += pull * pull / TRIALS;
    chi2 += fit.chi2_per_dof / TRIALS;
  }
  AT_MOST(fabs(mean), 0.4, "the mean pull of the %s", lq_hadron_name(hadron));
  AT_MOST(fabs(variance - 1.1), 0.6, "the pulls' variance %g", variance);
  if (!uncorrelated) AT_MOST(fabs(chi2 - 1.1), 0.45, "chi2 / dof %g", chi2);
}

TEST(ensemble, fitted_errors_match_the_scatter) {
  check_pulls(LQ_PION, false);
  check_pulls(LQ_RHO, true);
  check_pulls(LQ_NUCLEON, false);
}

TEST(ensemble, chi2_shows_an_excited_state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  g_autoptr(GPtrArray) ensemble = synthetic(random, 60, 0.02);
  for (guint i = 0; i < ensemble->len; i++) {
    double *row = NULL;
    MUST(lq_correlators_row(ensemble->pdata[i], "nucleon", &row));
    for (int t = 0; t < LENGTH; t++) row[t] += 4 * exp(-2.8 * t);
  }
  lq_ensemble_options options = { .struct_size = sizeof options, .tmin = 0, .tmax = 8 };
  lq_mass_fit fit = LQ_INIT(lq_mass_fit);
  MUST(lq_ensemble_fit(list_of(ensemble), 60, &options, LQ_NUCLEON, &fit));
  CU_ASSERT(fit.chi2_per_dof > 100);
  options.tmin = 5;
  MUST(lq_ensemble_fit(list_of(ensemble), 60, &options, LQ_NUCLEON, &fit));
  CU_ASSERT(fit.chi2_per_dof < 5 && fabs(fit.mass - masses[LQ_NUCLEON]) < 4 * fit.error);
}

/* A heavy hadron far from its source: the squares of such numbers are no doubles. */
TEST(ensemble, errors_do_not_depend_on_the_amplitude) {
  enum { COUNT = 30 };
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  g_autoptr(GPtrArray) ensemble = synthetic(random, COUNT, 0.1);
  lq_mass_fit fit[2] = { LQ_INIT(lq_mass_fit), LQ_INIT(lq_mass_fit) };
  double relative[2];
  for (int turn = 0; turn < 2; turn++) {
    g_autoptr(lq_correlators) mean = NULL;
    g_autoptr(lq_correlators) error = NULL;
    MUST(lq_ensemble_average(list_of(ensemble), COUNT, NULL, &mean, &error));
    MUST(lq_ensemble_fit(list_of(ensemble), COUNT, NULL, LQ_NUCLEON, &fit[turn]));
    relative[turn] = lq_correlators_get(error, "nucleon")[5] / lq_correlators_get(mean, "nucleon")[5];
    for (int i = 0; i < COUNT; i++) {
      double *row = NULL;
      MUST(lq_correlators_row(ensemble->pdata[i], "nucleon", &row));
      for (int t = 0; t < LENGTH; t++) row[t] *= 0x1p-600;
    }
  }
  CU_ASSERT(relative[0] > 0 && relative[1] == relative[0]);
  CU_ASSERT(fit[1].mass == fit[0].mass && fit[1].error == fit[0].error && fit[1].correlated);
}

TEST(ensemble, degenerate_data_give_no_false_number) {
  enum { COUNT = 6 };
  g_autoptr(GRand) random = g_rand_new_with_seed(6);
  g_autoptr(GPtrArray) ensemble = synthetic(random, COUNT, 0);
  lq_mass_fit fit = LQ_INIT(lq_mass_fit);
  MUST(lq_ensemble_fit(list_of(ensemble), COUNT, NULL, LQ_NUCLEON, &fit));
  CU_ASSERT(fabs(fit.mass - masses[LQ_NUCLEON]) < 1e-10 && fit.error == 0 && isnan(fit.chi2_per_dof));
  const double spoilers[] = { NAN, INFINITY, 0 };
  for (size_t k = 0; k < G_N_ELEMENTS(spoilers); k++) {
    for (int i = spoilers[k] == 0 ? 0 : COUNT - 1; i < COUNT; i++) {
      double *row = NULL;
      MUST(lq_correlators_row(ensemble->pdata[i], "nucleon", &row));
      row[5] = spoilers[k];
    }
    double effective[LENGTH / 2];
    double spread[LENGTH / 2];
    MUST(lq_ensemble_fit(list_of(ensemble), COUNT, NULL, LQ_NUCLEON, &fit));
    MUST(lq_ensemble_effective_mass(list_of(ensemble), COUNT, NULL, LQ_NUCLEON, effective, spread));
    CU_ASSERT(isnan(fit.mass) && isnan(fit.error) && isnan(effective[4]) && isnan(effective[5]) && effective[3] > 0);
  }
}

TEST(ensemble, a_set_keeps_many_rows_in_their_order) {
  enum { ROWS = 101 };
  g_autoptr(lq_correlators) set = NULL;
  MUST(lq_correlators_new(2, &set));
  char names[ROWS][8];
  for (int i = 0; i < 2 * ROWS; i++) {
    g_snprintf(names[i % ROWS], sizeof *names, "%d", 37 * i % ROWS);
    MUST(lq_correlators_set(set, names[i % ROWS], (const double[]){ 0, i }));
  }
  for (int i = 0; i < ROWS; i++)
    CU_ASSERT(strcmp(lq_correlators_name(set, i), names[i]) == 0 && lq_correlators_get(set, names[i])[1] == ROWS + i);
  CU_ASSERT(!lq_correlators_name(set, ROWS) && !lq_correlators_name(set, -1) && !lq_correlators_get(set, "50.5"));
}

TEST(ensemble, what_cannot_be_fitted_is_said) {
  g_autoptr(lq_correlators) rising = NULL;
  g_autoptr(lq_correlators) other = NULL;
  MUST(lq_correlators_new(4, &rising));
  MUST(lq_correlators_new(4, &other));
  MUST(lq_correlators_set(rising, "pion", (const double[]){ 1, 2, 3, 2 }));
  const lq_correlators *list[] = { rising, other };
  lq_mass_fit fit = LQ_INIT(lq_mass_fit);
  for (lq_hadron hadron = LQ_PION; hadron <= LQ_NUCLEON; hadron++) {
    MUST(lq_ensemble_fit(list, 1, NULL, hadron, &fit));
    CU_ASSERT(isnan(fit.mass));
  }
  REFUSED(lq_ensemble_fit(list, 2, NULL, LQ_PION, &fit), LQ_ERR_ARGUMENT, "other correlators");
  REFUSED(lq_ensemble_fit(list, 0, NULL, LQ_PION, &fit), LQ_ERR_ARGUMENT, "at least one");
  REFUSED(lq_ensemble_check(3, 4, &(lq_ensemble_options){ sizeof(lq_ensemble_options), .bin = 4 }), LQ_ERR_ARGUMENT,
          "bin");
  REFUSED(lq_ensemble_check(3, 4, &(lq_ensemble_options){ sizeof(lq_ensemble_options), .tmax = 4 }), LQ_ERR_ARGUMENT,
          "0 to 3");
}
