/* Observables of gauge fields. */
#include "tests/naive_gauge.h"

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

static void add_complex(double *sum, double complex value) {
  sum[0] += creal(value);
  sum[1] += cimag(value);
}

static void add_planes(const naive_gauge *links, naive_point x, double want[COUNT]) {
  const double volume = (double)naive_volume(size);
  naive_matrix f[4][4];
  for (int mu = 0; mu < 4; mu++)
    for (int nu = mu + 1; nu < 4; nu++) {
      const naive_matrix square = naive_path(links, x, (int[]){ mu + 1, nu + 1, -mu - 1, -nu - 1, 0 });
      want[nu < 3 ? SPATIAL : TEMPORAL] += creal(naive_trace(square)) / (9 * volume);
      f[mu][nu] = naive_traceless(naive_field_strength(links, x, mu, nu));
      want[ENERGY] -= creal(naive_trace(naive_product(f[mu][nu], f[mu][nu]))) / volume;
    }
  want[CHARGE] -= creal(naive_trace(naive_product(f[0][1], f[2][3])) - naive_trace(naive_product(f[0][2], f[1][3])) +
                        naive_trace(naive_product(f[0][3], f[1][2]))) /
                  (4 * M_PI * M_PI);
}

static void measure_naively(const naive_gauge *links, double want[COUNT]) {
  const double volume = (double)naive_volume(size);
  for (size_t site = 0; site < naive_volume(size); site++) {
    const naive_point x = naive_point_of(size, site);
    add_planes(links, x, want);
    for (int mu = 0; mu < 4; mu++) {
      const naive_matrix u = naive_link(links, x, mu);
      add_complex(&want[DET], naive_det(u) / (4 * volume));
      add_complex(&want[TRACE], naive_trace(u) / (12 * volume));
      const naive_matrix defect = naive_sum(1, naive_product(u, naive_dagger(u)), -1, naive_unit());
      for (int i = 0; i < 9; i++) want[UNITARITY] = fmax(want[UNITARITY], cabs(defect.e[i]));
    }
    if (x.x[3] == 0)
      add_complex(&want[LOOP],
                  naive_trace(naive_path(links, x, (int[]){ 4, 4, 4, 4, 4, 4, 4, 4, 0 })) * size[3] / (3 * volume));
  }
  want[ALL] = (want[SPATIAL] + want[TEMPORAL]) / 2;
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

TEST(measure, a_nan_shows) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_UNIT, 0);
  links->links[17].e[2] = NAN;
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  double got[COUNT];
  MUST(measure(gauge, got));
  CU_ASSERT(isnan(got[ALL]) && got[UNITARITY] > 1e100);
}
