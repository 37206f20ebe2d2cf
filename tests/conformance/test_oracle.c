/* The naive oracle and the fixture, against identities that neither was written from. */
#include "tests/support/fixture.h"

static const int size[4] = { 4, 2, 4, 4 };

TEST(oracle, gamma_matrices_form_a_clifford_algebra) {
  double complex g[5][16];
  for (int mu = 0; mu < 5; mu++) naive_gamma(mu, g[mu]);
  for (int i = 0; i < 25; i++) {
    double complex ab[16];
    double complex ba[16];
    naive_multiply(4, ab, g[i / 5], g[i % 5]);
    naive_multiply(4, ba, g[i % 5], g[i / 5]);
    for (int j = 0; j < 16; j++) CU_ASSERT(ab[j] + ba[j] == 2 * (i / 5 == i % 5 && j / 4 == j % 4));
  }
  CU_ASSERT(g[4][0] == 1 && g[4][5] == 1 && g[4][10] == -1 && g[4][15] == -1);
}

TEST(oracle, representations_keep_products) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  for (lq_representation r = LQ_FUNDAMENTAL; r <= LQ_ANTISYMMETRIC; r++) {
    const int n = naive_colours(r);
    double complex factor[2][64];
    double complex got[64];
    double complex want[64];
    for (int i = 0; i < 2; i++) naive_represent(r, links->links[i], factor[i]);
    naive_multiply(n, got, factor[0], factor[1]);
    naive_represent(r, naive_product(links->links[0], links->links[1]), want);
    AT_MOST(naive_difference((double *)got, (double *)want, 2 * (size_t)n * (size_t)n), 1e-14, "representation %d", r);
  }
}

/* One Wilson quark on twice the length, antiperiodic in x, with U in the first half and U* in the second. */
TEST(oracle, gparity_is_a_doubled_lattice) {
  const int doubled[4] = { 2 * size[0], size[1], size[2], size[3] };
  lq_operator_options options = LQ_INIT(lq_operator_options);
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  g_autofree naive_gauge *long_links = naive_gauge_new(doubled, NAIVE_UNIT, 0);
  for (size_t i = 0; i < 4 * naive_volume(doubled); i++) {
    const naive_point point = naive_point_of(doubled, i / 4);
    long_links->links[i] = naive_link(links, point, (int)(i % 4));
    for (int k = 0; k < 9 && point.x[0] >= size[0]; k++) long_links->links[i].e[k] = conj(long_links->links[i].e[k]);
  }
  options.boundary_angle[0] = G_PI;
  g_autoptr(naive_dirac) plain = naive_dirac_new(long_links, &options);
  options.boundary_angle[0] = 0;
  options.gparity = 1;
  g_autoptr(naive_dirac) gparity = naive_dirac_new(links, &options);

  g_autofree naive_field *in = naive_dirac_random(gparity, 1, 2);
  g_autofree naive_field *out = naive_dirac_apply(gparity, in, LQ_SITES_ALL, false);
  g_autofree naive_field *long_in = naive_field_zero(doubled, plain->shape);
  g_autofree naive_field *long_out = naive_field_zero(doubled, plain->shape);
  for (size_t i = 0; i < naive_field_length(long_in); i++) {
    const naive_point point = naive_point_of(doubled, i / 12);
    const size_t folded = 24 * naive_site(size, point) + (point.x[0] >= size[0] ? 12 : 0) + i % 12;
    long_in->values[i] = in->values[folded];
    long_out->values[i] = out->values[folded];
  }
  g_autofree naive_field *want = naive_dirac_apply(plain, long_in, LQ_SITES_ALL, false);
  AT_MOST(naive_field_difference(long_out, want), 1e-14, "the two forms");
}

TEST(oracle, fixture_round_trip) {
  const int whole[4] = { 4, 6, 8, 10 };
  g_autofree naive_gauge *links = naive_gauge_new(whole, NAIVE_RANDOM, 1);
  g_autofree naive_gauge *others = naive_gauge_new(whole, NAIVE_RANDOM, 2);
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  CU_ASSERT(fixture_gauge_error(gauge, links) == 0 && fixture_gauge_error(gauge, others) > 1);

  const naive_shape shape = { 3, 1, 1, 4, 3 };
  g_autofree naive_field *values = naive_field_random(whole, shape, 1);
  g_autofree naive_field *other = naive_field_random(whole, shape, 2);
  g_autoptr(lq_field) field = NULL;
  MUST(fixture_field_new(test_context(), values, LQ_SITES_ODD, 64, &field));
  CU_ASSERT(fixture_field_error(field, values) == 0 && fixture_field_error(field, other) > 1);
}
