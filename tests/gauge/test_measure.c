/* Observables of gauge fields. */
#include "tests/support/naive_gauge.h"

#include <math.h>

static const int size[4] = { 4, 2, 6, 8 };

enum { ALL, SPATIAL, TEMPORAL, DET, TRACE = DET + 2, LOOP = TRACE + 2, UNITARITY = LOOP + 2, ENERGY, CHARGE, COUNT };

static lq_status measure(lq_gauge *gauge, double got[COUNT]) {
  LQ_TRY(lq_gauge_plaquette(gauge, &got[ALL], &got[SPATIAL], &got[TEMPORAL]));
  LQ_TRY(lq_gauge_det_trace(gauge, &got[DET], &got[TRACE]));
  LQ_TRY(lq_gauge_polyakov(gauge, &got[LOOP]));
  LQ_TRY(lq_gauge_unitarity(gauge, &got[UNITARITY]));
  return lq_gauge_energy_charge(gauge, &got[ENERGY], &got[CHARGE]);
}

static void measure_naively(const naive_gauge *links, double want[COUNT]) {
  const double volume = (double)naive_volume(size);
  const naive_observables sums = naive_measure(links);
  const double complex means[3] = { sums.det_trace[0] / (4 * volume), sums.det_trace[1] / (12 * volume),
                                    sums.polyakov * size[3] / (3 * volume) };
  memcpy(&want[DET], means, sizeof means);
  want[SPATIAL] = sums.plaquette[0] / (9 * volume);
  want[TEMPORAL] = sums.plaquette[1] / (9 * volume);
  want[ALL] = (want[SPATIAL] + want[TEMPORAL]) / 2;
  want[UNITARITY] = sums.unitarity;
  want[ENERGY] = sums.energy_charge[0] / volume;
  want[CHARGE] = sums.energy_charge[1] / (4 * M_PI * M_PI);
}

TEST(measure, matches_naive_sums_in_every_format) {
  for (int format = 0; format < 6; format++) {
    const int precision = format < 3 ? 64 : 32;
    const int reals = (int[]){ 18, 12, 8 }[format % 3];
    g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 3);
    if (reals == 18) naive_gauge_spoil(links, 0.05); /* so that the determinant is not just 1 */
    g_autoptr(lq_gauge) gauge = NULL;
    MUST(fixture_gauge_in_format(links, precision, reals, &gauge));
    g_autofree naive_gauge *stored = fixture_gauge_gather(gauge);
    double got[COUNT];
    double want[COUNT] = { 0 };
    MUST(measure(gauge, got));
    measure_naively(stored, want);
    for (int i = 0; i < COUNT; i++)
      AT_MOST(fabs(got[i] - want[i]), 1e-13, "observable %d in %d bits and %d reals", i, precision, reals);
  }
}

/* Moving the field in space puts the same terms in another order. */
TEST(measure, sums_do_not_depend_on_their_order) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 4);
  g_autofree naive_gauge *moved = naive_gauge_copy(links);
  for (size_t i = 0; i < 4 * naive_volume(size); i++)
    moved->links[i] = naive_link(links, naive_step(naive_step(naive_point_of(size, i / 4), 0, 1), 2, 2), (int)(i % 4));
  g_autoptr(lq_context) lone = NULL;
  MUST(fixture_lone_context(0, 3, &lone));
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) other = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(fixture_gauge_new(lone, moved, &other));
  double got[2][COUNT];
  MUST(measure(gauge, got[0]));
  MUST(measure(other, got[1]));
  for (int i = 0; i < COUNT; i++) AT_MOST(fabs(got[0][i] - got[1][i]), 0, "observable %d", i);
}

TEST(measure, reunitarize_projects_and_keeps_zero_links) {
  g_autofree naive_gauge *want = naive_gauge_new(size, NAIVE_RANDOM, 5);
  naive_gauge_open(want);
  /* Gram-Schmidt undoes a lower triangular factor with a positive diagonal, and ignores row 2. */
  const naive_matrix factor = { { 1.1, 0, 0, CMPLX(0.2, -0.1), 0.8, 0, 0.3, I, -2 } };
  g_autofree naive_gauge *links = naive_gauge_copy(want);
  for (size_t i = 0; i < 4 * naive_volume(size); i++) links->links[i] = naive_product(factor, want->links[i]);
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_gauge_reunitarize(gauge));
  AT_MOST(fixture_gauge_error(gauge, want), 2e-15, "re-unitarised links");
}

TEST(measure, a_nan_is_refused) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_UNIT, 0);
  links->links[17].e[2] = NAN;
  g_autoptr(lq_gauge) gauge = NULL;
  REFUSED(fixture_gauge_new(test_context(), links, &gauge), LQ_ERR_INPUT, "not finite");
  double got[COUNT];
  MUST(lq_gauge_plaquette(gauge, got, NULL, NULL));
  AT_MOST(fabs(got[0] - 1), 1e-15, "the plaquette after a refused import");
  MUST(fixture_gauge_plant(gauge, links));
  REFUSED(lq_gauge_plaquette(gauge, got, NULL, NULL), LQ_ERR_INPUT, "not finite");
  REFUSED(lq_gauge_det_trace(gauge, got, NULL), LQ_ERR_INPUT, "not finite");
  REFUSED(lq_gauge_energy_charge(gauge, got, NULL), LQ_ERR_INPUT, "not finite");
  MUST(lq_gauge_unitarity(gauge, got));
  CU_ASSERT(got[0] > 1e100);
}

static void scale_link(naive_gauge *links, size_t link, double factor) {
  for (int i = 0; i < 9; i++) links->links[link].e[i] *= factor;
}

static void expect_su3_error(const naive_gauge *links, double want) {
  g_autoptr(lq_gauge) gauge = NULL;
  double got = NAN;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_gauge_su3_error(gauge, &got));
  AT_MOST(fabs(got - want), 1e-14, "the distance from SU(3)");
}

TEST(measure, su3_error_shows_signs_and_stray_zeros_but_no_open_boundary) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_UNIT, 0);
  const size_t volume = naive_volume(size);
  expect_su3_error(links, 0);
  scale_link(links, 17, -1);
  expect_su3_error(links, 2);
  scale_link(links, 17, -1);
  for (size_t site = volume - volume / (size_t)size[3]; site < volume; site++) scale_link(links, 4 * site + 3, 0);
  expect_su3_error(links, 0);
  scale_link(links, 17, 0);
  expect_su3_error(links, 1);
}

static double naive_loop(const naive_gauge *links, int mu, int width, int nu, int height) {
  int steps[64] = { 0 };
  for (int i = 0; i < width + height; i++) {
    steps[i] = 1 + (i < width ? mu : nu);
    steps[width + height + i] = -steps[i];
  }
  double sum = 0;
  for (size_t site = 0; site < naive_volume(links->size); site++)
    sum += creal(naive_trace(naive_path(links, naive_point_of(links->size, site), steps)));
  return sum / (3 * (double)naive_volume(links->size));
}

/* The largest loops wrap around. The second case is open, outside SU(3), and all in the halo path. */
TEST(measure, wilson_loops_match_the_oracle) {
  g_autoptr(lq_context) lone = NULL;
  MUST(fixture_lone_context(15, 0, &lone));
  for (int spoilt = 0; spoilt < 2; spoilt++) {
    g_autofree naive_gauge *links = naive_gauge_new((const int[]){ 4, 6, 4, 4 }, NAIVE_SMOOTH, 7);
    if (spoilt) naive_gauge_spoil(links, 0.01);
    if (spoilt) naive_gauge_open(links);
    g_autoptr(lq_gauge) gauge = NULL;
    double loops[4][4];
    double rectangle = 0;
    MUST(fixture_gauge_new(spoilt ? lone : test_context(), links, &gauge));
    MUST(lq_gauge_wilson_loops(gauge, 4, 4, &loops[0][0]));
    MUST(lq_gauge_rectangle(gauge, &rectangle));
    for (int i = 0; i < 16; i++) {
      if (i / 4 != i % 4) rectangle -= naive_loop(links, i / 4, 2, i % 4, 1) / 12;
      double want = 0;
      for (int mu = 0; mu < 3; mu++) want += naive_loop(links, mu, i / 4 + 1, 3, i % 4 + 1) / 3;
      AT_MOST(fabs(loops[i / 4][i % 4] - want), 1e-14, "W(%d,%d) of case %d", i / 4 + 1, i % 4 + 1, spoilt);
    }
    AT_MOST(fabs(rectangle), 1e-14, "the rectangle of case %d", spoilt);
    REFUSED(lq_gauge_wilson_loops(gauge, 5, 1, &loops[0][0]), LQ_ERR_ARGUMENT, "1 to 4");
    REFUSED(lq_gauge_wilson_loops(gauge, 1, 0, &loops[0][0]), LQ_ERR_ARGUMENT, "1 to 4");
  }
}

TEST(measure, slices_match_the_oracle) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 8);
  g_autoptr(lq_gauge) gauge = NULL;
  double energy[8];
  double charge[8];
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_gauge_energy_charge_slices(gauge, NULL, NULL, energy, charge));
  static const int planes[6][2] = { { 0, 1 }, { 2, 3 }, { 0, 2 }, { 3, 1 }, { 0, 3 }, { 1, 2 } };
  for (size_t site = 0; site < naive_volume(size); site++) {
    const naive_point x = naive_point_of(size, site);
    naive_matrix f[6];
    for (int p = 0; p < 6; p++) {
      f[p] = naive_traceless(naive_field_strength(links, x, planes[p][0], planes[p][1]));
      energy[x.x[3]] += creal(naive_trace(naive_product(f[p], f[p]))) / (size[0] * size[1] * size[2]);
      if (p % 2) charge[x.x[3]] += creal(naive_trace(naive_product(f[p - 1], f[p]))) / (4 * M_PI * M_PI);
    }
  }
  for (int t = 0; t < size[3]; t++) AT_MOST(fabs(energy[t]) + fabs(charge[t]), 1e-14, "the slice %d", t);
}
