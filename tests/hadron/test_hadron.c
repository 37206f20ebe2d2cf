/* Sources, smearing and contractions against their definitions, written with full gamma matrices. */
#include "core/hadron/hadron.h"
#include "kernels/site/random.h"
#include "tests/support/fixture.h"
#include "tests/support/naive_hadrons.h"

#include <math.h>

static const int size[4] = { 4, 2, 6, 8 };
static const int at_rest[3] = { 0, 0, 0 };
enum { LENGTH = 8 };

typedef struct setting {
  naive_gauge *links;
  lq_gauge *gauge;
  lq_operator *op;
  naive_shape shape; /* of a whole propagator */
} setting;

static void setting_clear(setting *s) {
  lq_operator_free(s->op);
  lq_gauge_free(s->gauge);
  g_free(s->links);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(setting, setting_clear)

static lq_status setting_init(setting *s, lq_operator_options options) {
  options.struct_size = sizeof options;
  s->links = naive_gauge_new(size, NAIVE_RANDOM, 3);
  LQ_TRY(fixture_gauge_new(test_context(), s->links, &s->gauge));
  LQ_TRY(lq_operator_new(s->gauge, &options, &s->op));
  const lq_field_shape *shape = &s->op->shape;
  s->shape = (naive_shape){ shape->spins * shape->colours, shape->flavours, 1, shape->spins, shape->colours };
  return LQ_OK;
}

static int slice_of(size_t site, const int at[4]) {
  return (naive_point_of(size, site).x[3] - at[3] + LENGTH) % LENGTH;
}

/* A sum of random terms may nearly cancel, so errors are measured against the size of its terms, @p scale. */
static void check_row(const lq_correlators *got, const char *name, const double want[LENGTH], double scale) {
  const double *row = lq_correlators_get(got, name);
  for (int t = 0; t < LENGTH; t++)
    AT_MOST(row ? fabs(row[t] - want[t]) / scale : INFINITY, 1e-13, "%s at t = %d", name, t);
}

static void naive_meson(const naive_field *s, const char *channel, const int at[4], double row[LENGTH]) {
  const spin_matrix gamma = spin_gammas(channel);
  for (size_t site = 0; site < naive_volume(size); site++)
    row[slice_of(site, at)] += creal(naive_meson_at(s, s, gamma, spin_dagger(gamma), site));
}

/* The nucleon with the lines u and d, or without d the delta. Sites are weighted by cos(p.x). */
static void naive_baryon_row(const naive_field *u, const naive_field *d, const naive_view *view, const int n[3],
                             double row[LENGTH]) {
  const naive_view plain = { size, view->at, { 0 } };
  for (int i = 0; i < (d ? 1 : 3); i++) {
    const naive_baryon baryon = d ? naive_usual_baryon("g5", 1) : naive_usual_baryon(lq_gamma_name(2 + i), 2);
    for (size_t site = 0; site < naive_volume(size); site++)
      row[slice_of(site, view->at)] +=
        creal(naive_phase_at(&plain, n, site)) / (d ? 1 : 3) *
        creal(naive_phase_at(view, at_rest, site) * naive_baryon_at(u, d ? d : u, u, &baryon, site));
  }
}

/* Each is the pion with signs, and the nucleon is a determinant on the sites with even x, y and z. */
static void check_staggered(const naive_field *s, const int at[4], const lq_correlators *got) {
  static const char *const names[] = { "staggered_mesons/ps", "staggered_mesons/sc", "staggered_mesons/vt",
                                       "staggered_mesons/pv", "nucleon" };
  double want[5][LENGTH] = { { 0 } };
  for (size_t site = 0; site < naive_volume(size); site++) {
    const naive_point point = naive_point_of(size, site);
    const int t = slice_of(site, at);
    double sign[3];
    naive_matrix m;
    for (int i = 0; i < 3; i++) sign[i] = (point.x[i] - at[i]) % 2 ? -1 : 1;
    memcpy(m.e, s->values + naive_offset(s, site, 0), sizeof m.e);
    const double norm = creal(naive_trace(naive_product(m, naive_dagger(m))));
    want[0][t] += norm;
    want[1][t] += norm * sign[0] * sign[1] * sign[2];
    want[2][t] += norm * (sign[0] + sign[1] + sign[2]);
    want[3][t] += norm * (sign[0] * sign[1] + sign[1] * sign[2] + sign[2] * sign[0]);
    const int flips = (at[0] + at[1] + at[2]) * t + (point.x[3] < at[3]);
    if (sign[0] + sign[1] + sign[2] == 3) want[4][t] += (flips % 2 ? -1 : 1) * creal(naive_det(m));
  }
  for (int i = 0; i < 5; i++) check_row(got, names[i], want[i], (double)naive_field_length(s) / LENGTH);
}

static void naive_momentum(const naive_field *s, const int n[3], const int at[4], double row[LENGTH]) {
  const size_t length = naive_field_length(s) / naive_volume(size);
  for (size_t site = 0; site < naive_volume(size); site++) {
    double angle = 0;
    for (int i = 0; i < 3; i++) angle += 2 * G_PI * n[i] * (naive_point_of(size, site).x[i] - at[i]) / size[i];
    for (size_t i = 0; i < length; i++)
      row[slice_of(site, at)] += cos(angle) * pow(cabs(s->values[site * length + i]), 2);
  }
}

static void check_contractions(lq_operator_options action, int channels_checked) {
  static const int momenta[][3] = { { 0, 0, 0 },  { 1, 0, 0 }, { 0, 1, 0 },  { 0, 0, 1 },  { 1, 1, 2 },
                                    { 1, 0, -1 }, { 2, 0, 3 }, { -5, 3, 7 }, { -1, 1, 1 }, { 3, 0, 2 } };
  static const char *const channels[] = { "gxgz", "gyg5", "1",    "g5",   "gx",   "gy",   "gz",   "gt",
                                          "gxg5", "gzg5", "gtg5", "gxgy", "gxgt", "gygz", "gygt", "gzgt" };
  const lq_propagator_options options = { .struct_size = sizeof options,
                                          .source_at = { 3, 1, 2, 5 },
                                          .momenta = (const int *)momenta,
                                          .momentum_count = G_N_ELEMENTS(momenta) };
  g_auto(setting) s = { 0 };
  g_autoptr(lq_field) field = NULL;
  g_autoptr(lq_correlators) got = NULL;
  MUST(setting_init(&s, action));
  g_autofree naive_field *values = naive_field_random(size, s.shape, 5);
  MUST(fixture_field_new(test_context(), values, LQ_SITES_ALL, 64, &field));
  MUST(lq_propagator_contract(s.op, &options, field, &got));
  const double scale = (double)naive_field_length(values) / LENGTH;
  for (size_t p = 0; p < G_N_ELEMENTS(momenta); p++) {
    double want[LENGTH] = { 0 };
    g_autofree char *name = g_strdup_printf("pion_momenta/%d,%d,%d", momenta[p][0], momenta[p][1], momenta[p][2]);
    naive_momentum(values, momenta[p], options.source_at, want);
    check_row(got, name, want, scale);
    if (p == 0) check_row(got, "pion", want, scale);
  }
  for (int i = 0; i < channels_checked; i++) {
    double want[LENGTH] = { 0 };
    g_autofree char *name = g_strconcat("mesons/", channels[i], NULL);
    naive_meson(values, channels[i], options.source_at, want);
    check_row(got, name, want, scale);
  }
  CU_ASSERT_EQUAL(lq_correlators_get(got, "mesons/g5") != NULL, channels_checked > 0);
  CU_ASSERT_EQUAL(lq_correlators_get(got, "delta") != NULL, channels_checked == 16);
  if (channels_checked == 0) check_staggered(values, options.source_at, got);
  if (channels_checked == 0) return;
  double axial[LENGTH] = { 0 };
  for (size_t site = 0; site < naive_volume(size); site++)
    axial[slice_of(site, options.source_at)] +=
      creal(naive_meson_at(values, values, spin_gammas("g5gt"), spin_gammas("g5"), site));
  check_row(got, "axial_pion", axial, scale);
}

TEST(hadron, mesons_and_momenta_match_their_definitions) {
  check_contractions((lq_operator_options){ .action = LQ_WILSON }, 16);
  check_contractions((lq_operator_options){ .representation = LQ_ADJOINT }, 2);
  check_contractions((lq_operator_options){ .representation = LQ_SYMMETRIC }, 2);
  check_contractions((lq_operator_options){ .gparity = 1 }, 2);
  check_contractions((lq_operator_options){ .action = LQ_STAGGERED }, 0);
}

TEST(hadron, baryons_match_their_definitions) {
  const int moving[3] = { 1, 0, -2 };
  const lq_propagator_options options = {
    .struct_size = sizeof options, .source_at = { 1, 0, 4, 3 }, .momenta = moving, .momentum_count = 1
  };
  const lq_operator_options action = { .boundary_angle = { 0.3, 0, -0.2, 0.1 } };
  g_auto(setting) s = { 0 };
  g_autoptr(lq_field) field = NULL;
  g_autoptr(lq_correlators) got = NULL;
  MUST(setting_init(&s, action));
  g_autofree naive_field *values = naive_field_random(size, s.shape, 6);
  MUST(fixture_field_new(test_context(), values, LQ_SITES_ALL, 64, &field));
  MUST(lq_propagator_contract(s.op, &options, field, &got));
  naive_view view = { size, options.source_at, { 0 } };
  for (int mu = 0; mu < 4; mu++) view.angle[mu] = 3 * (action.boundary_angle[mu] + (mu == 3) * G_PI);
  const char *const names[] = { "nucleon", "nucleon_momenta/1,0,-2", "delta" };
  for (int i = 0; i < 3; i++) {
    double want[LENGTH] = { 0 };
    naive_baryon_row(values, i < 2 ? values : NULL, &view, i == 1 ? moving : at_rest, want);
    check_row(got, names[i], want, (double)naive_field_length(values) / LENGTH);
  }
}

static lq_status solve_point_source(lq_gauge *gauge, const lq_operator_options *action, naive_field **out) {
  const lq_solve_options tight = { .struct_size = sizeof tight, .tolerance = 1e-14 };
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) eta = NULL;
  g_autoptr(lq_field) psi = NULL;
  LQ_TRY(lq_operator_new(gauge, action, &op));
  LQ_TRY(lq_propagator_new_field(op, 0, &eta));
  LQ_TRY(lq_propagator_new_field(op, 0, &psi));
  LQ_TRY(lq_propagator_source(op, NULL, 0, eta));
  LQ_TRY(lq_solve(op, psi, eta, &tight, NULL));
  *out = fixture_field_gather(psi);
  return LQ_OK;
}

static void check_twisted_nucleon(double mu) {
  const lq_solve_options tight = { .struct_size = sizeof tight, .tolerance = 1e-14 };
  lq_operator_options action = { sizeof action, LQ_TWISTED_MASS, .mass = 0.5, .mu = mu };
  g_auto(setting) s = { 0 };
  g_autoptr(lq_correlators) got = NULL;
  g_autofree naive_field *up = NULL;
  g_autofree naive_field *down = NULL;
  MUST(setting_init(&s, action));
  MUST(lq_propagator_measure(s.op, NULL, &tight, &got, NULL));
  MUST(solve_point_source(s.gauge, &action, &up));
  action.mu = -mu;
  MUST(solve_point_source(s.gauge, &action, &down));
  const spin_matrix t = spin_sum(M_SQRT1_2, spin_gammas("1"), I * copysign(M_SQRT1_2, mu), spin_gammas("g5"));
  const naive_view view = { size, (const int[4]){ 0 }, { 0 } };
  g_autofree naive_field *u = naive_between(t, up, t);
  g_autofree naive_field *d = naive_between(spin_dagger(t), down, spin_dagger(t));
  for (int delta = 0; delta < 2; delta++) {
    const double *row = lq_correlators_get(got, delta ? "delta" : "nucleon");
    double want[LENGTH] = { 0 };
    naive_baryon_row(u, delta ? NULL : d, &view, at_rest, want);
    for (int i = 0; i < LENGTH; i++)
      AT_MOST(fabs(row[i] - want[i]) / pow(lq_correlators_get(got, "pion")[i], 1.5), 1e-11, "mu = %g, t = %d", mu, i);
  }

  g_autoptr(lq_field) alone = NULL;
  g_autoptr(lq_correlators) without = NULL;
  MUST(fixture_field_new(test_context(), up, LQ_SITES_ALL, 64, &alone));
  MUST(lq_propagator_contract(s.op, NULL, alone, &without));
  CU_ASSERT(lq_correlators_get(without, "pion") && !lq_correlators_get(without, "nucleon"));
}

TEST(hadron, twisted_nucleon_is_rotated_and_needs_both_solves) {
  check_twisted_nucleon(0.3);
  check_twisted_nucleon(-0.2);
}

static void check_source(lq_operator_options action, lq_source kind, const int n[3]) {
  const lq_propagator_options options = {
    .struct_size = sizeof options, .source = kind, .source_at = { 3, 1, 4, 6 }, .source_momentum = { n[0], n[1], n[2] }
  };
  const naive_view view = { size, options.source_at, { 0 } };
  enum { FIRST = 1, COUNT = 2 };
  g_auto(setting) s = { 0 };
  g_autoptr(lq_field) eta = NULL;
  MUST(setting_init(&s, action));
  s.shape.batch = COUNT;
  g_autofree naive_field *stale = naive_field_random(size, s.shape, 1);
  g_autofree naive_field *want = naive_field_zero(size, s.shape);
  MUST(fixture_field_new(test_context(), stale, LQ_SITES_ALL, 64, &eta));
  MUST(lq_propagator_source(s.op, &options, FIRST, eta));
  for (size_t site = 0; site < naive_volume(size); site++) {
    const bool at_point = site == naive_site(size, (naive_point){ { 3, 1, 4, 6 } });
    if (kind == LQ_SOURCE_POINT ? !at_point : slice_of(site, options.source_at) != 0) continue;
    const naive_point point = naive_point_of(size, site);
    const int *x = point.x;
    if (kind == LQ_SOURCE_CORNER && !(x[0] % 2 == 1 && x[1] % 2 == 1 && x[2] % 2 == 0)) continue;
    for (int v = 0; v < COUNT; v++)
      want->values[naive_offset(want, site, v) + FIRST + v] = conj(naive_phase_at(&view, n, site));
  }
  AT_MOST(fixture_field_error(eta, want), lq_is_moving(n) ? 1e-14 : 0, "source %d", kind);
  REFUSED(lq_propagator_source(s.op, &options, s.shape.spins * s.shape.colours - 1, eta), LQ_ERR_ARGUMENT, "columns");
}

TEST(hadron, point_and_wall_sources) {
  check_source((lq_operator_options){ .action = LQ_WILSON }, LQ_SOURCE_POINT, at_rest);
  check_source((lq_operator_options){ .action = LQ_WILSON }, LQ_SOURCE_WALL, at_rest);
  check_source((lq_operator_options){ .gparity = 2 }, LQ_SOURCE_POINT, at_rest);
  check_source((lq_operator_options){ .representation = LQ_ADJOINT }, LQ_SOURCE_WALL, at_rest);
  check_source((lq_operator_options){ .action = LQ_STAGGERED }, LQ_SOURCE_POINT, at_rest);
  check_source((lq_operator_options){ .action = LQ_STAGGERED }, LQ_SOURCE_CORNER, at_rest);
  check_source((lq_operator_options){ .gparity = 2 }, LQ_SOURCE_WALL, (const int[]){ 1, 1, -2 });
}

/* The signs of the source's time slice as the bits of a number. */
static uint64_t noise_bits(const setting *s, uint64_t seed) {
  const lq_propagator_options options = { sizeof options, LQ_SOURCE_Z2, .source_at = { 0, 0, 0, 5 }, .seed = seed };
  g_autoptr(lq_field) eta = NULL;
  CU_ASSERT(lq_propagator_new_field(s->op, 0, &eta) == LQ_OK && lq_propagator_source(s->op, &options, 0, eta) == LQ_OK);
  if (!eta) return 0;
  g_autofree naive_field *got = fixture_field_gather(eta);
  g_autofree naive_field *want = naive_field_zero(size, s->shape);
  uint64_t bits = 0;
  for (size_t site = 0; site < naive_volume(size); site++) {
    if (slice_of(site, options.source_at) != 0) continue;
    const bool negative = creal(got->values[naive_offset(got, site, 0)]) < 0;
    for (int v = 0; v < s->shape.batch; v++) want->values[naive_offset(want, site, v) + v] = negative ? -1 : 1;
    bits = bits << 1 | negative;
  }
  AT_MOST(naive_field_difference(got, want), 0, "one sign for each site of the slice");
  return bits;
}

/* The expected signs come from the recipe in docs/hadrons.md, and so hold on any rank grid and backend. */
TEST(hadron, noise_depends_on_the_seed_and_the_global_site) {
  const uint64_t seeds[] = { 0, 7, 7 + (1ULL << 40) };
  g_auto(setting) s = { 0 };
  MUST(setting_init(&s, (lq_operator_options){ .action = LQ_WILSON }));
  const size_t slice = naive_volume(size) / LENGTH;
  for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++) {
    uint64_t want = 0;
    for (size_t site = 5 * slice; site < 6 * slice; site++) {
      const lq_bits counter = { { (unsigned)site, 2U << 16, 0, 0 } };
      want = want << 1 | (lq_philox(counter, (unsigned)seeds[i], (unsigned)(seeds[i] >> 32)).word[0] & 1);
    }
    CU_ASSERT_EQUAL(noise_bits(&s, seeds[i]), want);
  }
}

/* One step of the definition. Flavour 1 has the conjugate links, and G-parity in x joins the two flavours. */
static naive_field *naive_smear(const setting *s, const naive_field *in, double alpha) {
  const lq_operator_options *o = &s->op->options;
  const int n = in->shape.colours;
  const int spins = in->shape.spins;
  naive_field *out = naive_field_sum(1 / (1 + 6 * alpha), in, 0, in);
  for (size_t site = 0; site < naive_volume(size); site++)
    for (int face = 0; face < 6; face++) {
      const int mu = face / 2;
      const int sign = face % 2 ? -1 : 1;
      const naive_point here = naive_point_of(size, site);
      const naive_point there = naive_step(here, mu, sign);
      const bool crosses = here.x[mu] == (sign > 0 ? size[mu] - 1 : 0);
      double complex link[64];
      const naive_matrix u = naive_link(s->links, sign > 0 ? here : there, mu);
      naive_represent(o->representation, sign > 0 ? u : naive_dagger(u), link);
      for (int row = 0; row < in->shape.flavours * spins * n; row++) {
        const int flavour = row / n / spins;
        const bool swaps = crosses && o->gparity >> mu & 1;
        const int other = flavour ^ swaps;
        const double complex phase =
          crosses ? cexp(I * sign * o->boundary_angle[mu]) * (swaps && (sign > 0) == flavour ? -1 : 1) : 1;
        const double complex *from =
          in->values + naive_offset(in, naive_site(size, there), 0) + (other * spins + row / n % spins) * n;
        for (int b = 0; b < n; b++) {
          const double complex entry =
            (sign > 0 ? flavour : other) ? conj(link[row % n * n + b]) : link[row % n * n + b];
          out->values[naive_offset(out, site, 0) + row] += alpha / (1 + 6 * alpha) * phase * entry * from[b];
        }
      }
    }
  return out;
}

/* A staggered step hops two links, which keeps the taste. */
static naive_field *naive_smear_staggered(const setting *s, const naive_field *in, double alpha) {
  naive_field *out = naive_field_sum(1 / (1 + 6 * alpha), in, 0, in);
  for (size_t site = 0; site < naive_volume(size); site++)
    for (int face = 0; face < 6; face++) {
      const int mu = face / 2;
      const int sign = face % 2 ? -1 : 1;
      const naive_point here = naive_point_of(size, site);
      const naive_matrix u = naive_path(s->links, here, (const int[]){ sign * (mu + 1), sign * (mu + 1), 0 });
      const bool crosses = here.x[mu] + 2 * sign < 0 || here.x[mu] + 2 * sign >= size[mu];
      const double complex phase = crosses ? cexp(I * sign * s->op->options.boundary_angle[mu]) : 1;
      const double complex *from = in->values + naive_offset(in, naive_site(size, naive_step(here, mu, 2 * sign)), 0);
      for (int i = 0; i < 9; i++)
        out->values[naive_offset(out, site, 0) + i / 3] += alpha / (1 + 6 * alpha) * phase * u.e[i] * from[i % 3];
    }
  return out;
}

TEST(hadron, smearing_matches_its_definition) {
  const lq_operator_options actions[] = {
    { .boundary_angle = { 0.4, 0, -1.1, 0 } },
    { .representation = LQ_SYMMETRIC },
    { .gparity = 5 },
    { .action = LQ_STAGGERED, .boundary_angle = { 0.4, 0.2, -1.1, 0 } },
    { .action = LQ_DOMAIN_WALL, .m5 = 1.8, .ls = 4 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_auto(setting) s = { 0 };
    g_autoptr(lq_field) field = NULL;
    MUST(setting_init(&s, actions[i]));
    s.shape.batch = 1;
    g_autofree naive_field *start = naive_field_random(size, s.shape, 2);
    g_autofree naive_field *once = (s.shape.spins == 1 ? naive_smear_staggered : naive_smear)(&s, start, 0.3);
    g_autofree naive_field *twice = (s.shape.spins == 1 ? naive_smear_staggered : naive_smear)(&s, once, 0.3);
    MUST(fixture_field_new(test_context(), start, LQ_SITES_ALL, 64, &field));
    MUST(lq_propagator_smear(s.op, (lq_smearing){ 0.3, 2 }, field));
    AT_MOST(fixture_field_error(field, twice), 1e-14, "action %zu", i);
    REFUSED(lq_propagator_smear(s.op, (lq_smearing){ NAN, 2 }, field), LQ_ERR_ARGUMENT, "alpha");
  }
}
