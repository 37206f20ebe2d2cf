/* Landau and Coulomb gauge. */
#include "tests/support/naive_gauge.h"

static const int size[4] = { 4, 2, 4, 6 };

static lq_fix_result naive_quality(const naive_gauge *links, lq_gauge_condition condition) {
  const int directions = condition == LQ_GAUGE_LANDAU ? 4 : 3;
  const double volume = (double)naive_volume(size);
  g_autofree double *slices = g_new0(double, size[3]);
  lq_fix_result result = LQ_INIT(lq_fix_result);
  for (size_t site = 0; site < naive_volume(size); site++) {
    const naive_point x = naive_point_of(size, site);
    naive_matrix delta = { { 0 } };
    for (int mu = 0; mu < directions; mu++) {
      const naive_matrix difference =
        naive_sum(1, naive_link(links, x, mu), -1, naive_link(links, naive_step(x, mu, -1), mu));
      delta = naive_sum(1, delta, 1, naive_traceless(difference));
      result.functional += creal(naive_trace(naive_link(links, x, mu))) / (3 * directions * volume);
    }
    const double theta = creal(naive_trace(naive_product(delta, naive_dagger(delta)))) / (3 * volume);
    result.theta += theta;
    result.slice_theta = fmax(result.slice_theta, slices[x.x[3]] += theta * size[3]);
  }
  return result;
}

/* The largest change of what a transformation in SU(3) keeps, and a projection would not: each link's determinant and
 * norm, and the trace of each plaquette. */
static double invariants_change(const naive_gauge *a, const naive_gauge *b) {
  double change = 0;
  for (size_t i = 0; i < 4 * naive_volume(size); i++) {
    const int mu = (int)(i % 4) + 1;
    const int nu = mu % 4 + 1;
    const naive_point x = naive_point_of(size, i / 4);
    change = fmax(change, cabs(naive_det(a->links[i]) - naive_det(b->links[i])));
    for (int k = 0; k < 2; k++) {
      const int *path = k ? (const int[]){ mu, -mu, 0 } : (const int[]){ mu, nu, -mu, -nu, 0 };
      change = fmax(change, cabs(naive_trace(naive_path(a, x, path)) - naive_trace(naive_path(b, x, path))));
    }
  }
  return change;
}

TEST(fix, matches_the_oracle) {
  for (int i = 0; i < 4; i++) {
    const lq_gauge_condition condition = i % 2 ? LQ_GAUGE_COULOMB : LQ_GAUGE_LANDAU;
    g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 3);
    if (i >= 2) naive_gauge_spoil(links, 1e-3);
    if (i >= 2) naive_gauge_open(links);
    g_autoptr(lq_gauge) gauge = NULL;
    lq_fix_result got = LQ_INIT(lq_fix_result);
    MUST(fixture_gauge_new(test_context(), links, &gauge));
    MUST(lq_gauge_fix(gauge, condition, NULL, &got));
    g_autofree naive_gauge *fixed = fixture_gauge_gather(gauge);
    const lq_fix_result start = naive_quality(links, condition);
    const lq_fix_result end = naive_quality(fixed, condition);
    AT_MOST(fabs(got.start_functional - start.functional), 1e-14, "the first functional of case %d", i);
    AT_MOST(fabs(got.start_theta / start.theta - 1), 1e-13, "the first theta of case %d", i);
    AT_MOST(fabs(got.functional - end.functional), 1e-14, "the functional of case %d", i);
    AT_MOST(fabs(got.theta / end.theta - 1), 1e-5, "theta of case %d", i);
    AT_MOST(fabs(got.slice_theta / end.slice_theta - 1), 1e-5, "the worst slice of case %d", i);
    AT_MOST(i % 2 ? end.slice_theta : end.theta, 1e-14, "the final theta of case %d", i);
    AT_MOST(0.4, end.functional, "a maximum in case %d", i);
    AT_MOST(invariants_change(links, fixed), 2e-14, "the invariants of case %d", i);
    MUST(lq_gauge_fix(gauge, condition, NULL, &got));
    CU_ASSERT_EQUAL(got.iterations, 0);
    AT_MOST(fixture_gauge_error(gauge, fixed), 0, "fixing case %d again", i);
  }
}

/* Random links have many maxima, and the least change on the way leads to another. */
TEST(fix, is_the_same_on_any_rank_grid) {
  g_autoptr(lq_context) lone = NULL;
  MUST(fixture_lone_context(lq_context_rank_count(test_context()) > 1 ? 0 : 15, 0, &lone));
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 4);
  for (int condition = LQ_GAUGE_LANDAU; condition <= LQ_GAUGE_COULOMB; condition++) {
    g_autoptr(lq_gauge) here = NULL;
    g_autoptr(lq_gauge) there = NULL;
    MUST(fixture_gauge_new(test_context(), links, &here));
    MUST(fixture_gauge_new(lone, links, &there));
    MUST(lq_gauge_fix(here, (lq_gauge_condition)condition, NULL, NULL));
    MUST(lq_gauge_fix(there, (lq_gauge_condition)condition, NULL, NULL));
    g_autofree naive_gauge *want = fixture_gauge_gather(here);
    AT_MOST(fixture_gauge_error(there, want), 1e-12, "condition %d", condition);
  }
}

TEST(fix, reaches_its_least_tolerance_in_every_format) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 5);
  for (int i = 0; i < 4; i++) {
    g_autoptr(lq_gauge) gauge = NULL;
    MUST(fixture_gauge_in_format(links, i ? 64 : 32, (const int[]){ 18, 18, 12, 8 }[i], &gauge));
    MUST(lq_gauge_fix(gauge, LQ_GAUGE_LANDAU, &(lq_fix_options){ sizeof(lq_fix_options), 1e-26, 1000 }, NULL));
    g_autofree naive_gauge *fixed = fixture_gauge_gather(gauge);
    AT_MOST(naive_quality(fixed, LQ_GAUGE_LANDAU).theta, i ? 2e-26 : 1e-14, "format %d", i);
  }
}

TEST(fix, a_failure_changes_nothing) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 6);
  g_autoptr(lq_gauge) gauge = NULL;
  lq_fix_result got = LQ_INIT(lq_fix_result);
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  REFUSED(lq_gauge_fix(gauge, LQ_GAUGE_COULOMB, &(lq_fix_options){ sizeof(lq_fix_options), 0, 13 }, &got),
          LQ_ERR_CONVERGENCE, "13 iterations");
  CU_ASSERT(got.iterations == 13 && got.functional > got.start_functional);
  REFUSED(lq_gauge_fix(gauge, LQ_GAUGE_LANDAU, &(lq_fix_options){ sizeof(lq_fix_options), 1e-40, 0 }, NULL),
          LQ_ERR_ARGUMENT, "rounding");
  REFUSED(lq_gauge_fix(gauge, (lq_gauge_condition)3, NULL, NULL), LQ_ERR_ARGUMENT, "condition");
  MUST(lq_gauge_fix(gauge, LQ_GAUGE_UNFIXED, NULL, NULL));
  AT_MOST(fixture_gauge_error(gauge, links), 0, "the links");
}
