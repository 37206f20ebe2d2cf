/* Tables of observables, the static potential and the topological susceptibility. */
#include "tests/support/harness.h"

#include <math.h>

enum { COUNT = 400 };

static void ratio_and_root(G_GNUC_UNUSED void *user, const double *means, double *results) {
  results[0] = means[0] / means[1];
  results[1] = means[0] > 2.9 ? sqrt(means[0]) : NAN;
}

TEST(averages, bins_give_the_plain_jackknife) {
  static const double table[6][2] = { { 1, 2 }, { 2, 1 }, { 4, 5 }, { 3, 3 }, { 8, 2 }, { 6, 5 } };
  const double *members[6];
  for (int i = 0; i < 6; i++) members[i] = table[i];
  const lq_ensemble_options options = { sizeof options, .bin = 2 };
  double value[2];
  double error[2];
  MUST(lq_table_average(members, 6, 2, &options, value, error));
  AT_MOST(fabs(value[0] - 4) + fabs(error[0] - sqrt((2.5 * 2.5 + 0.5 * 0.5 + 3 * 3) / 6)), 1e-15, "the first column");
  MUST(lq_table_derive(members, 6, 2, &options, ratio_and_root, NULL, 2, value, error));
  const double y[3] = { 21.0 / 15, 17.0 / 10, 10.0 / 11 };
  double squares = 0;
  for (int k = 0; k < 3; k++) squares += pow(y[k] - (y[0] + y[1] + y[2]) / 3, 2);
  AT_MOST(fabs(value[0] - 4.0 / 3) + fabs(error[0] - sqrt(2 * squares / 3)), 1e-15, "the ratio");
  CU_ASSERT(value[1] == 2 && isnan(error[1])); /* the last sample has no root */
  MUST(lq_table_average(members, 3, 2, &options, value, error));
  CU_ASSERT(isnan(error[0]));
  REFUSED(lq_table_average(members, 1, 2, &options, value, error), LQ_ERR_ARGUMENT, "bin");
}

static void twice(G_GNUC_UNUSED void *user, const double *means, double *results) { results[0] = 2 * means[0]; }

TEST(averages, errors_include_the_autocorrelation) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  double values[COUNT];
  const double *members[COUNT];
  for (int i = 0; i < COUNT; i++) {
    values[i] = (i ? 0.7 * values[i - 1] : 0) + g_rand_double_range(random, -1, 1);
    members[i] = &values[i];
  }
  lq_series_summary want = LQ_INIT(lq_series_summary);
  double value = 0;
  double error = 0;
  MUST(lq_series_summarize(values, COUNT, &want));
  CU_ASSERT(want.tau_int > 2);
  MUST(lq_table_average(members, COUNT, 1, NULL, &value, &error));
  AT_MOST(fabs(value - want.mean) + fabs(error - want.error), 1e-14, "the mean");
  MUST(lq_table_derive(members, COUNT, 1, NULL, twice, NULL, 1, &value, &error));
  AT_MOST(fabs(value - 2 * want.mean) + fabs(error - 2 * want.error), 1e-12, "a function of it");
}

TEST(averages, r0_of_a_cornell_potential) {
  const double sigma = 0.07;
  const double e = 0.26;
  double loops[6][3];
  double potential[6];
  double r0 = 0;
  for (int r = 1; r <= 6; r++)
    for (int t = 1; t <= 3; t++) loops[r - 1][t - 1] = exp(-t * (0.6 + sigma * r - e / r)) / r;
  MUST(lq_static_potential(&loops[0][0], 6, 3, potential, &r0));
  AT_MOST(fabs(potential[1] - (0.6 + 2 * sigma - e / 2)), 1e-15, "v(2)");
  AT_MOST(fabs(r0 - sqrt((1.65 - e) / sigma)), 1e-13, "r0");
  MUST(lq_static_potential(&loops[0][0], 4, 3, potential, &r0));
  CU_ASSERT(isnan(r0));
  loops[4][1] = loops[4][2] = -1e-3;
  MUST(lq_static_potential(&loops[0][0], 6, 3, potential, &r0));
  CU_ASSERT(isnan(potential[4]) && isfinite(potential[5]) && isnan(r0));
  MUST(lq_static_potential(&loops[0][0], 6, 1, potential, &r0));
  CU_ASSERT(isnan(potential[0]) && isnan(r0));
}

/* The charge is near an integer, which is drawn anew after every so many members. */
static lq_topology summarize_chain(int stay, const int *stream, double *mean_square) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  double charges[COUNT];
  int sector = 0;
  *mean_square = 0;
  for (int i = 0; i < COUNT; i++) {
    if (i % stay == 0) sector = stay < 100 ? g_rand_int_range(random, -2, 3) : 1 + i / stay;
    charges[i] = sector + g_rand_double_range(random, -0.1, 0.1);
    *mean_square += charges[i] * charges[i] / COUNT;
  }
  lq_topology found = LQ_INIT(lq_topology);
  const lq_ensemble_options options = { sizeof options, .stream = stream };
  CU_ASSERT_EQUAL(lq_topology_summarize(charges, COUNT, 256, &options, &found), LQ_OK);
  return found;
}

TEST(averages, a_frozen_charge_has_no_susceptibility) {
  double square = 0;
  const lq_topology quick = summarize_chain(1, NULL, &square);
  AT_MOST(fabs(256 * quick.susceptibility / square - 1), 1e-14, "the susceptibility");
  AT_MOST(fabs(256 * quick.error / sqrt(2.8 / COUNT) - 1), 0.25, "its error");
  AT_MOST(quick.tau_int, 0.7, "tau_int of independent charges");
  AT_MOST(fabs(summarize_chain(6, NULL, &square).tau_int - 3), 1, "tau_int of charges that stay for six members");
  const lq_topology frozen = summarize_chain(COUNT, NULL, &square);
  CU_ASSERT(isnan(frozen.susceptibility) && isnan(frozen.tau_int) && strstr(frozen.reason, "is frozen"));
  const lq_topology one_jump = summarize_chain(COUNT / 2, NULL, &square);
  CU_ASSERT(isnan(one_jump.susceptibility) && strstr(one_jump.reason, "nearly frozen"));
  int stream[COUNT];
  for (int i = 0; i < COUNT; i++) stream[i] = i / 10;
  CU_ASSERT(strstr(summarize_chain(10, stream, &square).reason, "is frozen") != NULL);
}
