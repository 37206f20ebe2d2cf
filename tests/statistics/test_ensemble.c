/* Sets of correlators, and their means, effective masses and errors over an ensemble. */
#include "core/statistics/distribution.h"
#include "tests/support/harness.h"
#include "tests/support/made_up.h"

enum { LENGTH = 16 };
static const double pion_mass = 0.42;

static GPtrArray *pions(GRand *random, int count, double memory) {
  return made_up_ensemble(random, "pion", (made_up){ count, LENGTH, pion_mass, .walk = 0.05, .memory = memory });
}

typedef struct averages {
  lq_correlators *mean, *error;
} averages;

static void averages_clear(averages *a) {
  lq_correlators_free(a->mean);
  lq_correlators_free(a->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(averages, averages_clear)

static averages average(const GPtrArray *ensemble, lq_ensemble_options options) {
  averages a = { 0 };
  options.struct_size = sizeof options;
  CU_ASSERT_EQUAL(lq_ensemble_average(made_up_list(ensemble), (int)ensemble->len, &options, &a.mean, &a.error), LQ_OK);
  return a;
}

TEST(ensemble, effective_mass_inverts_a_cosh_and_a_sinh) {
  const double tried[] = { 0.003, 0.42, 5, 40 };
  const int half = LENGTH / 2;
  for (const double *m = tried; m < tried + G_N_ELEMENTS(tried); m++)
    for (int t = 0; t < LENGTH; t++) {
      const double even = cosh(*m * (t - half)) / cosh(*m * (t + 1 - half));
      AT_MOST(fabs(lq_decay_mass((lq_decay){ LENGTH, 1, false }, t, t + 1, even) / *m - 1), 1e-10, "%g at %d", *m, t);
      if (t + 2 >= half) continue;
      const double odd = sinh(*m * (t - half)) / sinh(*m * (t + 2 - half));
      AT_MOST(fabs(lq_decay_mass((lq_decay){ LENGTH, -1, false }, t, t + 2, odd) / *m - 1), 1e-9, "sinh: %g at %d", *m,
              t);
    }
  const double ratios[] = { 0.5, -2, -INFINITY, 0 }; /* rising, changing sign, and two with a zero */
  for (int t = 0; t < 4; t++) CU_ASSERT(isnan(lq_decay_mass((lq_decay){ 4, 1, false }, t, t + 1, ratios[t])));
}

TEST(ensemble, jackknife_of_a_mean_is_the_standard_error_of_the_bins) {
  enum { COUNT = 12 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GPtrArray) ensemble = pions(random, COUNT, 0);
  for (int bin = 1; bin <= 6; bin++) {
    const lq_ensemble_options options = { .struct_size = sizeof options, .bin = bin };
    g_autoptr(lq_correlators) mean = NULL;
    g_autoptr(lq_correlators) error = NULL;
    MUST(lq_ensemble_average(made_up_list(ensemble), COUNT, &options, &mean, &error));
    double sums[COUNT] = { 0 };
    double want = 0;
    for (int i = 0; i < COUNT; i++) {
      want += lq_correlators_get(made_up_list(ensemble)[i], "pion")[3] / COUNT;
      sums[i / bin] += lq_correlators_get(made_up_list(ensemble)[i], "pion")[3] / bin;
    }
    const double *pion = lq_correlators_get(mean, "pion");
    AT_MOST(fabs(pion[3] / want - 1), 1e-14, "no configuration is dropped with bins of %d", bin);
    CU_ASSERT_EQUAL(lq_correlators_get(mean, "effective_mass")[3],
                    lq_decay_mass((lq_decay){ LENGTH, 1, false }, 3, 4, pion[3] / pion[4]));
    if (COUNT % bin) continue;
    const int bins = COUNT / bin;
    double variance = 0;
    for (int b = 0; b < bins; b++) variance += pow(sums[b] - want, 2) / bins / (bins - 1);
    AT_MOST(fabs(lq_correlators_get(error, "pion")[3] / sqrt(variance) - 1), 1e-12, "bins of %d", bin);
  }
}

/* tau_int is 4.5, so errors that ignored it would be three times too small. */
TEST(ensemble, errors_include_the_autocorrelation) {
  enum { TRIALS = 60, COUNT = 300, T = 5 };
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  const double truth = exp(-pion_mass * T) + exp(-pion_mass * (LENGTH - T));
  double squares[3] = { 0 };
  for (int trial = 0; trial < TRIALS; trial++) {
    g_autoptr(GPtrArray) ensemble = pions(random, COUNT, 0.8);
    g_auto(averages) a = average(ensemble, (lq_ensemble_options){ 0 });
    double mass[LENGTH / 2];
    double error[LENGTH / 2];
    MUST(lq_ensemble_effective_mass(made_up_list(ensemble), COUNT, NULL, LQ_PION, mass, error));
    squares[0] += pow((lq_correlators_get(a.mean, "pion")[T] - truth) / lq_correlators_get(a.error, "pion")[T], 2);
    squares[1] += pow((lq_correlators_get(a.mean, "effective_mass")[T] - pion_mass) /
                        lq_correlators_get(a.error, "effective_mass")[T],
                      2);
    squares[2] += pow((mass[T] - pion_mass) / error[T], 2);
  }
  for (int k = 0; k < 3; k++) AT_MOST(fabs(sqrt(squares[k] / TRIALS) - 1.05), 0.3, "the pulls of quantity %d", k);
}

/* Each value stands twice. That is autocorrelation within a stream, and none where a stream ends between the two. */
TEST(ensemble, autocorrelation_ends_with_a_stream) {
  enum { COUNT = 2000 };
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(GPtrArray) ensemble = pions(random, COUNT, 0);
  int stream[COUNT];
  for (int i = 0; i < COUNT; i++) {
    made_up_row(ensemble, i, "pion")[3] = made_up_row(ensemble, i - i % 2, "pion")[3];
    stream[i] = (i + 1) / 2;
  }
  g_auto(averages) plain = average(ensemble, (lq_ensemble_options){ .bin = 1 });
  g_auto(averages) one = average(ensemble, (lq_ensemble_options){ 0 });
  g_auto(averages) many = average(ensemble, (lq_ensemble_options){ .stream = stream });
  const double error = lq_correlators_get(plain.error, "pion")[3];
  AT_MOST(fabs(lq_correlators_get(one.error, "pion")[3] / error - sqrt(2)), 0.15, "one stream");
  AT_MOST(fabs(lq_correlators_get(many.error, "pion")[3] / error - 1), 0.05, "many streams");
}

TEST(ensemble, one_configuration_has_no_errors_and_copies_have_zero) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (int count = 1; count <= 6; count += 5) {
    g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, "pion", (made_up){ count, LENGTH, .mass = pion_mass });
    g_auto(averages) a = average(ensemble, (lq_ensemble_options){ 0 });
    const double errors[] = { lq_correlators_get(a.error, "pion")[2],
                              lq_correlators_get(a.error, "effective_mass")[2] };
    CU_ASSERT(count == 1 ? isnan(errors[0]) && isnan(errors[1]) : errors[0] == 0 && errors[1] == 0);
    AT_MOST(fabs(lq_correlators_get(a.mean, "effective_mass")[2] - pion_mass), 1e-12, "of %d", count);
  }
}

TEST(ensemble, a_missing_row_is_left_out_and_a_missing_slice_has_no_mean) {
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  g_autoptr(GPtrArray) ensemble = pions(random, 4, 0);
  for (int i = 1; i < 4; i++)
    for (int t = 0; t < LENGTH; t++) made_up_row(ensemble, i, "late")[t] = i == 2 ? NAN : i;
  made_up_row(ensemble, 3, "late")[7] = NAN;
  g_auto(averages) a = average(ensemble, (lq_ensemble_options){ .bin = 1 });
  const double *mean = lq_correlators_get(a.mean, "late");
  const double *error = lq_correlators_get(a.error, "late");
  CU_ASSERT(mean[6] == 2 && error[6] == 1 && isnan(mean[7]) && isnan(error[7]));
}

TEST(ensemble, averages_keep_the_traits) {
  g_autoptr(GRand) random = g_rand_new_with_seed(6);
  const made_up open = { 8, LENGTH, pion_mass, .walk = 0.05, .traits = { .open_time = true, .source_time = 3 } };
  g_autoptr(GPtrArray) ensemble = made_up_ensemble(random, "pion", open);
  g_auto(averages) a = average(ensemble, (lq_ensemble_options){ 0 });
  const double *pion = lq_correlators_get(a.mean, "pion");
  CU_ASSERT(lq_correlators_get_traits(a.mean)->open_time && lq_correlators_get_traits(a.error)->source_time == 3);
  CU_ASSERT_EQUAL(lq_correlators_get(a.mean, "effective_mass")[9], log(pion[9] / pion[10]));
  MUST(lq_correlators_set_traits(ensemble->pdata[5], NULL));
  g_auto(averages) none = { 0 };
  REFUSED(lq_ensemble_average(made_up_list(ensemble), 8, NULL, &none.mean, &none.error), LQ_ERR_ARGUMENT,
          "configuration 6");
}

/* F(2, b) has the tail (1 + 2 x / b)^(-b / 2), and F(1, 1) is the square of a Cauchy variable. */
TEST(ensemble, tails_of_known_distributions) {
  for (int step = 0; step < 10; step++) {
    const double x = 0.01 * pow(3, step);
    for (int b = 1; b < 100000; b *= 9)
      AT_MOST(fabs(lq_fisher_tail(x, 2, b) / pow(1 + 2 * x / b, -b / 2.0) - 1), 1e-8, "F(2, %d) at %g", b, x);
    AT_MOST(fabs(lq_fisher_tail(x, 1, 1) - 1 + atan(sqrt(x)) / G_PI_2), 1e-12, "F(1, 1) at %g", x);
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

TEST(ensemble, options_that_do_not_suit_are_refused) {
  const size_t size = sizeof(lq_ensemble_options);
  REFUSED(lq_ensemble_check(0, 4, NULL), LQ_ERR_ARGUMENT, "at least one");
  REFUSED(lq_ensemble_check(3, 4, &(lq_ensemble_options){ size, .bin = 4 }), LQ_ERR_ARGUMENT, "bin");
  REFUSED(lq_ensemble_check(3, 4, &(lq_ensemble_options){ size, .tmax = 4 }), LQ_ERR_ARGUMENT, "0 to 3");
  REFUSED(lq_ensemble_check(3, 8, &(lq_ensemble_options){ size, .states = 3 }), LQ_ERR_ARGUMENT, "1 or 2");
  REFUSED(lq_ensemble_check(3, 8, &(lq_ensemble_options){ size, .tmax = 2, .states = 2 }), LQ_ERR_ARGUMENT, "four");
}
