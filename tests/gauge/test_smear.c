/* The gradient flow, stout smearing and fat links. */
#include "core/gauge/fatten.h"
#include "kernels/site/polar.h"
#include "tests/support/naive_gauge.h"

/* Its half volume is no multiple of 16, and it splits over 2 ranks. */
static const int size[4] = { 2, 2, 2, 6 };
/* Long enough to tell one step from two, forward and backward. */
static const int shapes[2][4] = { { 6, 2, 2, 4 }, { 2, 4, 6, 4 } };

static size_t link_count(const naive_gauge *gauge) { return 4 * naive_volume(gauge->size); }

/* Z = -step TA(the loops that start with the link) */
static naive_gauge *generators(const naive_gauge *links, lq_flow_action action, double step) {
  return action == LQ_FLOW_SYMANZIK ? naive_flow_generators(links, 5 * step / 3, -step / 12)
                                    : naive_flow_generators(links, step, 0);
}

static void naive_flow_step(naive_gauge *links, lq_flow_action action, double step) {
  static const double weight[3][3] = { { 1.0 / 4 }, { -17.0 / 36, 8.0 / 9 }, { 17.0 / 36, -8.0 / 9, 3.0 / 4 } };
  naive_gauge *z[3];
  for (int stage = 0; stage < 3; stage++) {
    z[stage] = generators(links, action, step);
    for (size_t i = 0; i < link_count(links); i++) {
      naive_matrix x = { { 0 } };
      for (int k = 0; k <= stage; k++) x = naive_sum(1, x, weight[stage][k], z[k]->links[i]);
      links->links[i] = naive_orthonormal(naive_product(naive_exponential(x), links->links[i]));
    }
  }
  for (int stage = 0; stage < 3; stage++) g_free(z[stage]);
}

/* In SU(3), out of it, and each of them with open boundaries. */
static naive_gauge *links_of_kind(int kind) {
  naive_gauge *links = naive_gauge_new(kind < 2 ? shapes[kind] : size, NAIVE_RANDOM, 11);
  if (kind % 2) naive_gauge_spoil(links, 1e-3);
  if (kind >= 2) naive_gauge_open(links);
  return links;
}

/* The test context, then one rank with every direction in the halo path. */
static lq_status gauge_on(int context, const naive_gauge *links, lq_gauge **out) {
  g_autoptr(lq_context) lone = NULL;
  if (context) LQ_TRY(fixture_lone_context(15, 0, &lone));
  return fixture_gauge_new(context ? lone : test_context(), links, out);
}

TEST(smear, flow_matches_the_naive_integrator) {
  for (int i = 0; i < 8; i++) {
    const lq_flow_options options = { sizeof options, i < 4 ? LQ_FLOW_WILSON : LQ_FLOW_SYMANZIK };
    g_autofree naive_gauge *links = links_of_kind(i % 4);
    g_autofree naive_gauge *want = naive_gauge_copy(links);
    for (int step = 0; step < 2; step++) naive_flow_step(want, options.action, 0.1);
    for (int context = 0; context < 2; context++) {
      g_autoptr(lq_gauge) gauge = NULL;
      g_autoptr(lq_flow) flow = NULL;
      MUST(gauge_on(context, links, &gauge));
      MUST(lq_flow_new(gauge, &options, &flow));
      MUST(lq_flow_advance(flow, 0.1, 2));
      AT_MOST(fixture_gauge_error(gauge, want), 1e-14, "case %d in context %d", i, context);
    }
  }
}

/* Rectangles then reach beyond the next block. */
TEST(smear, symanzik_flow_runs_on_blocks_of_one_slice) {
  if (lq_context_rank_count(test_context()) != 2) SKIP("it needs 2 ranks");
  const lq_context_options split_in_y = { sizeof split_in_y, .ranks = { 1, 2, 1, 1 } };
  g_autofree naive_gauge *want = naive_gauge_new(size, NAIVE_RANDOM, 14);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_flow) flow = NULL;
  MUST(lq_context_new(&split_in_y, &context));
  MUST(fixture_gauge_new(context, want, &gauge));
  MUST(lq_flow_new(gauge, &(lq_flow_options){ sizeof(lq_flow_options), LQ_FLOW_SYMANZIK }, &flow));
  MUST(lq_flow_advance(flow, 0.1, 1));
  naive_flow_step(want, LQ_FLOW_SYMANZIK, 0.1);
  AT_MOST(fixture_gauge_error(gauge, want), 1e-14, "the links");
}

/* The first try is too long for the tightest tolerance, and is taken back. */
TEST(smear, adaptive_flow_keeps_its_tolerance) {
  for (int i = 0; i < 2; i++) {
    const lq_flow_options options = { sizeof options, i ? LQ_FLOW_SYMANZIK : LQ_FLOW_WILSON };
    g_autofree naive_gauge *links = links_of_kind(2);
    g_autofree naive_gauge *want = NULL;
    int steps[4] = { 0 };
    for (int run = 0; run < 4; run++) {
      const double tolerance = (const double[]){ 0, 1e-4, 1e-6, 1e-8 }[run];
      g_autoptr(lq_gauge) gauge = NULL;
      g_autoptr(lq_flow) flow = NULL;
      MUST(gauge_on(run == 3, links, &gauge));
      MUST(lq_flow_new(gauge, &options, &flow));
      if (run > 0) MUST(lq_flow_advance_by(flow, 0.1, tolerance, &steps[run]));
      MUST(lq_flow_advance(flow, 5e-4, run ? 2 : 202));
      if (run == 0) want = fixture_gauge_gather(gauge);
      AT_MOST(fixture_gauge_error(gauge, want), 10 * tolerance, "action %d with the tolerance %g", i, tolerance);
    }
    /* The estimate is of third order in the step. */
    AT_MOST(fabs((double)steps[3] / steps[2] / cbrt(100) - 1), 0.25, "%d and %d steps", steps[2], steps[3]);
  }
}

/* On a smooth field the error would allow any step, and the fastest mode would grow unseen. */
TEST(smear, adaptive_flow_stays_stable) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 2);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_flow) flow = NULL;
  double plaquette = 0;
  int steps = 0;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_flow_new(gauge, NULL, &flow));
  REFUSED(lq_flow_advance_by(flow, 1, 0, NULL), LQ_ERR_ARGUMENT, "tolerance");
  REFUSED(lq_flow_advance_by(flow, -1, 1e-5, NULL), LQ_ERR_ARGUMENT, "time");
  MUST(lq_flow_advance_by(flow, 10, 0.5, &steps));
  MUST(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
  CU_ASSERT(steps >= 10 / 0.157 && steps < 80);
  AT_MOST(1 - plaquette, 1e-6, "the action");
}

TEST(smear, flow_runs_in_every_format) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 12);
  g_autofree naive_gauge *want = naive_gauge_copy(links);
  naive_flow_step(want, LQ_FLOW_WILSON, 0.05);
  for (int format = 1; format < 6; format++) {
    g_autoptr(lq_gauge) gauge = NULL;
    g_autoptr(lq_flow) flow = NULL;
    MUST(fixture_gauge_in_format(links, format < 3 ? 64 : 32, (int[]){ 18, 12, 8 }[format % 3], &gauge));
    MUST(lq_flow_new(gauge, NULL, &flow));
    REFUSED(lq_flow_advance(flow, NAN, 1), LQ_ERR_ARGUMENT, "step");
    MUST(lq_flow_advance(flow, 0.05, 1));
    AT_MOST(fixture_gauge_error(gauge, want), format < 3 ? 1e-14 : 3e-6, "format %d", format);
  }
}

static double roughness(const naive_gauge *links) {
  const naive_observables sums = naive_measure(links);
  return 1 - (sums.plaquette[0] + sums.plaquette[1]) / (18 * (double)naive_volume(links->size));
}

/* A faint transverse wave with the momentum pi in every direction. */
static naive_gauge *fastest_mode(void) {
  naive_gauge *links = naive_gauge_new(size, NAIVE_UNIT, 0);
  for (size_t site = 0; site < naive_volume(size); site++)
    for (size_t mu = 0; mu < 2; mu++) {
      const double angle = (site + site / 2 + site / 4 + site / 8 + mu) % 2 ? 1e-3 : -1e-3;
      links->links[4 * site + mu].e[0] = cexp(I * angle);
      links->links[4 * site + mu].e[4] = cexp(-I * angle);
    }
  return links;
}

TEST(smear, flow_refuses_just_the_steps_that_roughen) {
  static const double limits[2] = { 0.15705, 0.09423 };
  g_autofree naive_gauge *wave = fastest_mode();
  for (int i = 0; i < 2; i++) {
    const lq_flow_options options = { sizeof options, i ? LQ_FLOW_SYMANZIK : LQ_FLOW_WILSON };
    const double below = 0.999 * limits[i];
    const double above = 1.001 * limits[i];
    g_autofree naive_gauge *grown = naive_gauge_copy(wave);
    naive_flow_step(grown, options.action, above);
    CU_ASSERT(roughness(grown) > 1.004 * roughness(wave));

    g_autoptr(lq_gauge) gauge = NULL;
    g_autoptr(lq_flow) flow = NULL;
    MUST(fixture_gauge_new(test_context(), wave, &gauge));
    MUST(lq_flow_new(gauge, &options, &flow));
    REFUSED(lq_flow_check_step(&options, above, 2), LQ_ERR_ARGUMENT, "stability limit");
    REFUSED(lq_flow_advance(flow, above, 20), LQ_ERR_ARGUMENT, "stability limit");
    AT_MOST(fixture_gauge_error(gauge, wave), 0, "a refused flow's change");
    MUST(lq_flow_check_step(&options, below, 1000));
    MUST(lq_flow_advance(flow, below, 20));
    g_autofree naive_gauge *damped = fixture_gauge_gather(gauge);
    AT_MOST(roughness(damped) / roughness(wave), 0.9, "action %d", i);
  }
}

TEST(smear, symanzik_steps_of_a_tenth_reach_the_time_1) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 12);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_flow) flow = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_flow_new(gauge, &(lq_flow_options){ sizeof(lq_flow_options), LQ_FLOW_SYMANZIK }, &flow));
  for (int field = 0; field < 2; field++) {
    REFUSED(lq_flow_advance(flow, 0.101, 1), LQ_ERR_ARGUMENT, "0.0942");
    for (int step = 0; step < 10; step++) MUST(lq_flow_advance(flow, 0.1, 1));
    REFUSED(lq_flow_advance(flow, 0.1, 1), LQ_ERR_ARGUMENT, "0.0942");
    MUST(fixture_gauge_import(gauge, links));
  }
}

TEST(smear, stout_takes_usual_values_and_refuses_runaways) {
  g_autofree naive_gauge *wave = fastest_mode();
  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .log = fixture_log, .user = log }, &context));
  MUST(fixture_gauge_new(context, wave, &gauge));
  REFUSED(lq_gauge_stout(gauge, 0.5, 2), LQ_ERR_ARGUMENT, "unstable");
  REFUSED(lq_gauge_stout(gauge, 0.13, 100), LQ_ERR_ARGUMENT, "unstable");
  REFUSED(lq_gauge_stout(gauge, -0.1, 4), LQ_ERR_ARGUMENT, "unstable");
  AT_MOST(fixture_gauge_error(gauge, wave), 0, "a refused smearing's change");

  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 12);
  MUST(fixture_gauge_import(gauge, links));
  MUST(lq_gauge_stout(gauge, 0.15, 6));
  MUST(lq_gauge_stout(gauge, 0.125, 50));
  CU_ASSERT(!fixture_logged(log, "rougher"));
  MUST(fixture_gauge_import(gauge, wave));
  MUST(lq_gauge_stout(gauge, 0.5, 1));
  CU_ASSERT(fixture_logged(log, "rougher"));
}

/* The large rho makes the exponential scale and square. */
TEST(smear, stout_matches_its_definition) {
  for (int kind = 0; kind < 4; kind++) {
    const double rho = kind < 2 ? 0.12 : 0.7;
    const int steps = kind < 2 ? 2 : 1;
    g_autofree naive_gauge *want = links_of_kind(kind);
    g_autoptr(lq_gauge) gauge = NULL;
    MUST(gauge_on(kind / 2, want, &gauge));
    MUST(lq_gauge_stout(gauge, rho, steps));
    for (int step = 0; step < steps; step++) {
      g_autofree naive_gauge *z = generators(want, LQ_FLOW_WILSON, rho);
      for (size_t i = 0; i < link_count(want); i++)
        want->links[i] = naive_product(naive_exponential(z->links[i]), want->links[i]);
    }
    AT_MOST(fixture_gauge_error(gauge, want), 1e-14, "kind %d", kind);
  }
}

/* t^2 E = 0.1 t + 0.01 t^3 is a cubic, which the interpolation has exactly. */
TEST(smear, scales_of_a_known_curve) {
  double times[9];
  double energies[9];
  for (int i = 0; i < 9; i++) {
    times[i] = 0.3 * i + 0.01 * i * i;
    energies[i] = i ? 0.1 / times[i] + 0.01 * times[i] : 1;
  }
  double t0 = 0;
  double w0 = 0;
  MUST(lq_flow_scales(times, energies, 9, &t0, &w0));
  AT_MOST(fabs(0.1 * t0 + 0.01 * pow(t0, 3) - 0.3), 1e-14, "t0");
  AT_MOST(fabs(0.1 * pow(w0, 2) + 0.03 * pow(w0, 6) - 0.3), 1e-14, "w0");
  MUST(lq_flow_scales(times, energies, 5, &t0, &w0));
  CU_ASSERT(isnan(t0) && isnan(w0));
  energies[7] = NAN; /* or the crossing would be found later than it is */
  REFUSED(lq_flow_scales(times, energies, 9, &t0, &w0), LQ_ERR_ARGUMENT, "finite");
  energies[7] = energies[6];
  times[3] = times[2];
  REFUSED(lq_flow_scales(times, energies, 9, &t0, &w0), LQ_ERR_ARGUMENT, "rising");
}

/* t^2 E = 0.1 (1 - exp(-8 t)) + 0.2 t has the early knee of a real one. */
TEST(smear, scales_from_any_spacing_are_right_or_refused) {
  enum { MOST = 401 };
  static const double want[2] = { 1.00016751, 1.22472982 };
  for (int spacing = 1; spacing < MOST; spacing++) {
    double times[MOST];
    double energies[MOST];
    const size_t count = (MOST - 1) / (size_t)spacing + 1;
    for (size_t i = 0; i < count; i++) {
      const double t = times[i] = 0.01 * spacing * (double)i;
      energies[i] = i ? (0.1 * (1 - exp(-8 * t)) + 0.2 * t) / (t * t) : 1;
    }
    for (int i = 0; i < 2; i++) {
      double scale = 0;
      const lq_status status = lq_flow_scales(times, energies, count, i ? NULL : &scale, i ? &scale : NULL);
      if (status == LQ_OK)
        AT_MOST(fabs(scale / want[i] - 1), 1e-3, "scale %d at a spacing of %d", i, spacing);
      else
        CU_ASSERT(spacing > 10 && isnan(scale) && strstr(lq_last_error(), "too far apart"));
    }
    if (spacing == 1) REFUSED(lq_flow_scales(times + 200, energies + 200, 9, times, NULL), LQ_ERR_ARGUMENT, "before");
  }
}

static void check_fat_links(const naive_gauge *links, lq_action action, double parameter, const naive_gauge *x,
                            const naive_gauge *l) {
  for (int context = 0; context < 2; context++) {
    g_autoptr(lq_gauge) thin = NULL;
    g_autoptr(lq_gauge) fat = NULL;
    g_autoptr(lq_gauge) naik = NULL;
    MUST(gauge_on(context, links, &thin));
    MUST(lq_gauge_fatten(thin, action, action == LQ_ASQTAD ? parameter : 0, action == LQ_HISQ ? parameter : 0, &fat,
                         &naik));
    AT_MOST(fixture_gauge_error(fat, x), 1e-13, "fat links in context %d", context);
    AT_MOST(fixture_gauge_error(naik, l), 1e-13, "long links in context %d", context);
  }
}

TEST(smear, asqtad_links_match_the_sum_of_paths) {
  const double u0 = 0.86;
  g_autofree naive_gauge *links = links_of_kind(1);
  g_autofree naive_gauge *x = naive_fat_links(
    links, (double[]){ 5.0 / 8, pow(u0, -2) / 16, pow(u0, -4) / 64, pow(u0, -6) / 384, -pow(u0, -4) / 16 });
  g_autofree naive_gauge *l = naive_long_links(links, -pow(u0, -2) / 24);
  check_fat_links(links, LQ_ASQTAD, u0, x, l);
}

TEST(smear, hisq_links_match_the_sum_of_paths) {
  const double epsilon = -0.15;
  g_autofree naive_gauge *links = links_of_kind(0);
  g_autofree naive_gauge *w = naive_fat_links(links, (double[]){ 1.0 / 8, 1.0 / 16, 1.0 / 64, 1.0 / 384, 0 });
  naive_project_u3(w);
  g_autofree naive_gauge *x =
    naive_fat_links(w, (double[]){ 1 + epsilon / 8, 1.0 / 16, 1.0 / 64, 1.0 / 384, -1.0 / 8 });
  g_autofree naive_gauge *l = naive_long_links(w, -(1 + epsilon) / 24);
  check_fat_links(links, LQ_HISQ, epsilon, x, l);

  naive_gauge_open(links);
  g_autoptr(lq_gauge) thin = NULL;
  lq_gauge *fat = NULL;
  lq_gauge *naik = NULL;
  MUST(gauge_on(0, links, &thin));
  REFUSED(lq_gauge_fatten(thin, LQ_HISQ, 0, 0, &fat, &naik), LQ_ERR_UNSUPPORTED, "singular");
  CU_ASSERT(!fat && !naik);
}

/* A diag(s) B has the unitary factor A B. Rounding V moves that by the condition number times epsilon. */
TEST(smear, projection_keeps_its_digits_near_singular_links) {
  static const double singular[][3] = { { 1, 1, 1 }, { 2, 1e-11, 1 }, { 1e-5, 1, 1e-10 }, { 1, 1, 1 + 1e-9 } };
  g_autoptr(GRand) random = g_rand_new_with_seed(13);
  for (size_t i = 0; i < 100 * G_N_ELEMENTS(singular); i++) {
    const double *s = singular[i % G_N_ELEMENTS(singular)];
    const naive_matrix a = naive_random_su3(random, 1e3);
    const naive_matrix b = naive_random_su3(random, 1e3);
    const naive_matrix v = naive_product(a, naive_product((naive_matrix){ { s[0], 0, 0, 0, s[1], 0, 0, 0, s[2] } }, b));
    const naive_matrix want = naive_product(a, b);
    lq_matrix got;
    memcpy(&got, &v, sizeof got);
    double condition = 0;
    got = lq_polar_factor(got, &condition);
    const double ratio = fmax(s[0], fmax(s[1], s[2])) / fmin(s[0], fmin(s[1], s[2]));
    AT_MOST(naive_difference(&got.e[0].re, (const double *)want.e, 18), 3e-15 * ratio, "matrix %zu", i);
    AT_MOST(fabs(condition / ratio - 1), 1e-3, "condition %zu", i);
    const lq_matrix defect = lq_matrix_mul_add(got, lq_matrix_dagger(got), lq_matrix_diagonal(-1));
    AT_MOST(sqrt(lq_vector_norm2(defect.e, 9)), 1e-14, "unitarity %zu", i);
  }
}
