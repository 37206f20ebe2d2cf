/* The general contractions and sequential sources against the oracle, on random fields and with random matrices. */
#include "core/hadron/hadron.h"
#include "tests/support/fixture.h"
#include "tests/support/naive_hadrons.h"

#include <math.h>

static const int size[4] = { 4, 2, 6, 8 };
static const int at[4] = { 3, 1, 3, 5 };
enum { LENGTH = 8, MOMENTA = 67, SITES = 4 * 2 * 6 * LENGTH }; /* more momenta than one launch takes */

/* Three lines with unlike boundary phases. */
typedef struct quarks {
  lq_gauge *gauge;
  lq_operator *op[3];
  lq_field *field[3];
  naive_field *values[3];
  lq_line line[3];
  int momenta[3 * MOMENTA];
  lq_projection projection;
  GRand *random;
} quarks;

static void quarks_clear(quarks *q) {
  for (int i = 0; i < 3; i++) {
    lq_operator_free(q->op[i]);
    lq_field_free(q->field[i]);
    g_free(q->values[i]);
  }
  lq_gauge_free(q->gauge);
  g_rand_free(q->random);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(quarks, quarks_clear)

static double angle_of(int line, int mu) { return 0.3 * (line + 1) * (mu - 1.4); }

static lq_status quarks_init(quarks *q, lq_operator_options options) {
  q->random = g_rand_new_with_seed(4);
  for (int i = 0; i < 3 * MOMENTA; i++) q->momenta[i] = g_rand_int_range(q->random, -7, 8);
  q->projection = (lq_projection){ sizeof q->projection, { at[0], at[1], at[2], at[3] }, q->momenta, MOMENTA };
  options.struct_size = sizeof options;
  LQ_TRY(lq_gauge_new(test_context(), size, NULL, &q->gauge));
  for (int i = 0; i < 3; i++) {
    for (int mu = 0; mu < 4; mu++) options.boundary_angle[mu] = angle_of(i, mu);
    LQ_TRY(lq_operator_new(q->gauge, &options, &q->op[i]));
    const lq_field_shape *s = &q->op[i]->shape;
    q->values[i] =
      naive_field_random(size, (naive_shape){ s->spins * s->colours, s->flavours, 1, s->spins, s->colours }, i);
    LQ_TRY(fixture_field_new(test_context(), q->values[i], LQ_SITES_ALL, 64, &q->field[i]));
    q->line[i] = (lq_line){ q->op[i], q->field[i] };
  }
  return LQ_OK;
}

static naive_view view_of(bool baryon) {
  naive_view view = { size, at, { 0, 0, 0, baryon ? 3 * G_PI : 0 } };
  for (int mu = 0; mu < 4; mu++)
    view.angle[mu] += angle_of(0, mu) + (baryon ? angle_of(1, mu) + angle_of(2, mu) : -angle_of(1, mu));
  return view;
}

/* A sum of random terms may nearly cancel, so errors are measured against the size of its terms. */
static void check_sums(const quarks *q, bool baryon, const double complex density[SITES], const double *got) {
  const naive_view view = view_of(baryon);
  for (long p = 0; p < MOMENTA; p++) {
    double complex want[LENGTH] = { 0 };
    double scale = 0;
    for (size_t site = 0; site < SITES; site++) {
      want[naive_time_of(&view, site)] += naive_phase_at(&view, q->momenta + 3 * p, site) * density[site];
      scale += cabs(density[site]) / LENGTH;
    }
    for (long t = 0; t < LENGTH; t++) {
      const double *entry = got + 2 * (p * LENGTH + t);
      AT_MOST(cabs(entry[0] + I * entry[1] - want[t]) / scale, 1e-13, "momentum %ld at t = %ld", p, t);
    }
  }
}

static void check_mesons(lq_operator_options action, int count) {
  g_auto(quarks) q = { 0 };
  MUST(quarks_init(&q, action));
  spin_matrix sides[3][2];
  lq_meson mesons[3];
  for (int i = 0; i < count; i++) {
    sides[i][0] = i == 1 ? spin_gammas("gxg5") : spin_random(q.random);
    sides[i][1] = spin_random(q.random);
    mesons[i] = (lq_meson){ spin_for_library(sides[i][0]), spin_for_library(sides[i][1]) };
  }
  double got[3][2 * MOMENTA * LENGTH];
  MUST(lq_contract_mesons(q.line[0], q.line[1], q.op[0]->shape.spins == 1 ? NULL : mesons, count, &q.projection, *got));
  for (int i = 0; i < count; i++) {
    double complex density[SITES];
    for (size_t site = 0; site < SITES; site++)
      density[site] = naive_meson_at(q.values[0], q.values[1], sides[i][0], sides[i][1], site);
    check_sums(&q, false, density, got[i]);
  }
}

TEST(contract, mesons_match_the_oracle) {
  check_mesons((lq_operator_options){ .action = LQ_WILSON }, 3);
  check_mesons((lq_operator_options){ .representation = LQ_SYMMETRIC }, 1);
  check_mesons((lq_operator_options){ .gparity = 1 }, 1);
  check_mesons((lq_operator_options){ .action = LQ_STAGGERED }, 1);
}

static lq_baryon for_library(const naive_baryon *b) {
  return (lq_baryon){ spin_for_library(b->sink), spin_for_library(b->source), spin_for_library(b->projector),
                      b->exchange };
}

static naive_baryon random_baryon(GRand *random) {
  naive_baryon baryon = { .sink = spin_random(random), .exchange = -0.7 };
  baryon.source = spin_random(random);
  baryon.projector = spin_random(random);
  return baryon;
}

TEST(contract, baryons_match_the_oracle) {
  g_auto(quarks) q = { 0 };
  MUST(quarks_init(&q, (lq_operator_options){ .action = LQ_WILSON }));
  const naive_baryon baryons[2] = { random_baryon(q.random), naive_usual_baryon("gy", 2) };
  double got[2][2 * MOMENTA * LENGTH];
  MUST(lq_contract_baryons(q.line, (const lq_baryon[]){ for_library(&baryons[0]), for_library(&baryons[1]) }, 2,
                           &q.projection, *got));
  for (int i = 0; i < 2; i++) {
    double complex density[SITES];
    for (size_t site = 0; site < SITES; site++)
      density[site] = naive_baryon_at(q.values[0], q.values[1], q.values[2], &baryons[i], site);
    check_sums(&q, true, density, got[i]);
  }
}

/* With the signs fixed to the lattice, a quark as its source sees it has a further sign s. */
TEST(contract, staggered_baryons_match_the_oracle) {
  g_auto(quarks) q = { 0 };
  MUST(quarks_init(&q, (lq_operator_options){ .action = LQ_STAGGERED }));
  double got[2 * MOMENTA * LENGTH];
  double complex density[SITES];
  MUST(lq_contract_baryons(q.line, NULL, 1, &q.projection, got));
  for (size_t site = 0; site < SITES; site++) {
    int x[4];
    for (int mu = 0; mu < 4; mu++) x[mu] = naive_point_of(size, site).x[mu] - at[mu];
    const double s = (at[0] * (x[1] + x[2] + x[3]) + at[1] * (x[2] + x[3]) + at[2] * x[3]) % 2 ? -1 : 1;
    density[site] =
      x[0] % 2 || x[1] % 2 || x[2] % 2 ? 0 : s * naive_baryon_at(q.values[0], q.values[1], q.values[2], NULL, site);
  }
  check_sums(&q, true, density, got);
}

/* For any X, the sum of tr[X g5 eta^+ g5] over the lattice is the correlator at the sink with X as its open line. */
static void check_source(const quarks *q, bool baryon, int sink_time, const lq_field *source, const naive_field *x,
                         const double complex density[SITES]) {
  const naive_view view = view_of(baryon);
  g_autofree naive_field *eta = fixture_field_gather(source);
  double complex difference = 0;
  double scale = 0;
  for (size_t site = 0; site < SITES; site++) {
    difference += naive_meson_at(x, eta, spin_gammas("1"), spin_gammas("1"), site);
    if (naive_time_of(&view, site) != sink_time) continue;
    difference -= naive_phase_at(&view, q->momenta, site) * density[site];
    scale += cabs(density[site]);
  }
  AT_MOST(cabs(difference) / scale, 1e-13, "the sink at %d", sink_time);
}

static void check_sequential_meson(lq_operator_options action) {
  g_auto(quarks) q = { 0 };
  MUST(quarks_init(&q, action));
  const spin_matrix sink = spin_random(q.random);
  const spin_matrix source = spin_random(q.random);
  const lq_meson meson = { spin_for_library(sink), spin_for_library(source) };
  double complex density[SITES];
  for (size_t site = 0; site < SITES; site++)
    density[site] = naive_meson_at(q.values[0], q.values[1], sink, source, site);
  q.projection.momentum_count = 1;
  MUST(lq_sequential_meson(q.line[0], q.line[1], &meson, &q.projection, 4, q.field[2]));
  check_source(&q, false, 4, q.field[2], q.values[0], density);
}

TEST(contract, sequential_mesons_match_the_oracle) {
  check_sequential_meson((lq_operator_options){ .action = LQ_WILSON });
  check_sequential_meson((lq_operator_options){ .representation = LQ_SYMMETRIC });
  check_sequential_meson((lq_operator_options){ .gparity = 1 });
}

TEST(contract, sequential_baryons_match_the_oracle) {
  g_auto(quarks) q = { 0 };
  g_autoptr(lq_field) source = NULL;
  MUST(quarks_init(&q, (lq_operator_options){ .action = LQ_WILSON }));
  MUST(lq_field_new_like(q.field[0], &source));
  const naive_baryon baryon = random_baryon(q.random);
  const lq_baryon given = for_library(&baryon);
  const naive_view view = view_of(true);
  g_autofree naive_field *x = naive_field_random(size, q.values[0]->shape, 9);
  q.projection.momentum_count = 1;
  for (unsigned with_current = 1; with_current < 6; with_current++) {
    const int sink_time = (int)with_current;
    double complex density[SITES] = { 0 };
    for (size_t site = 0; site < SITES; site++)
      for (int open = 0; open < 3 && naive_time_of(&view, site) == sink_time; open++)
        if (with_current >> open & 1)
          density[site] += naive_baryon_at(open == 0 ? x : q.values[0], open == 1 ? x : q.values[1],
                                           open == 2 ? x : q.values[2], &baryon, site);
    MUST(lq_sequential_baryon(q.line, with_current, &given, &q.projection, sink_time, source));
    check_source(&q, true, sink_time, source, x, density);
  }
}

static double distance(lq_spin_matrix got, spin_matrix want) {
  const lq_spin_matrix other = spin_for_library(want);
  return naive_difference((const double *)&got, (const double *)&other, 32);
}

TEST(contract, spin_matrices_are_what_their_names_spell) {
  lq_spin_matrix m;
  for (int g = 0; lq_gamma_name(g); g++) {
    MUST(lq_spin_parse(lq_gamma_name(g), &m));
    AT_MOST(distance(m, spin_gammas(lq_gamma_name(g))), 0, "%s", lq_gamma_name(g));
  }
  MUST(lq_spin_parse("-P i G5 gz", &m));
  AT_MOST(distance(m, spin_sum(-0.5 * I, spin_gammas("g5gz"), -0.5 * I, spin_gammas("gtg5gz"))), 0, "a projector");
  MUST(lq_spin_parse("Cgx", &m));
  AT_MOST(distance(lq_spin_adjoint(m), spin_gammas("gxgtgy")), 0, "a diquark");
  REFUSED(lq_spin_parse("g6", &m), LQ_ERR_ARGUMENT, "g6");
  REFUSED(lq_spin_parse("", &m), LQ_ERR_ARGUMENT, "spin matrix");
}

TEST(contract, misuse_is_refused) {
  g_auto(quarks) q = { 0 };
  g_auto(quarks) staggered = { 0 };
  g_auto(quarks) doublet = { 0 };
  g_autoptr(lq_field) few = NULL;
  MUST(quarks_init(&q, (lq_operator_options){ .action = LQ_WILSON }));
  MUST(quarks_init(&staggered, (lq_operator_options){ .action = LQ_STAGGERED }));
  MUST(quarks_init(&doublet, (lq_operator_options){ .gparity = 1 }));
  MUST(lq_propagator_new_field(q.op[0], 4, &few));
  const lq_meson meson = { 0 };
  const lq_baryon baryon = { 0 };
  const lq_projection off = { sizeof off, .source_at = { 0, 2, 0, 0 } };
  double out[2 * LENGTH];
  REFUSED(lq_contract_mesons(q.line[0], (lq_line){ q.op[0], few }, &meson, 1, NULL, out), LQ_ERR_ARGUMENT, "columns");
  REFUSED(lq_contract_mesons(q.line[0], staggered.line[0], &meson, 1, NULL, out), LQ_ERR_ARGUMENT, "differ");
  REFUSED(lq_contract_mesons(q.line[0], (lq_line){ 0 }, &meson, 1, NULL, out), LQ_ERR_ARGUMENT, "NULL");
  REFUSED(lq_contract_mesons(q.line[0], q.line[1], NULL, 1, NULL, out), LQ_ERR_ARGUMENT, "NULL");
  REFUSED(lq_contract_mesons(q.line[0], q.line[1], &meson, 1, &off, out), LQ_ERR_ARGUMENT, "y = 2");
  REFUSED(lq_contract_baryons(staggered.line, &baryon, 1, NULL, out), LQ_ERR_ARGUMENT, "staggered");
  REFUSED(lq_contract_baryons(doublet.line, &baryon, 1, NULL, out), LQ_ERR_UNSUPPORTED, "G-parity");
  REFUSED(lq_sequential_meson(q.line[0], q.line[1], &meson, NULL, LENGTH, q.field[2]), LQ_ERR_ARGUMENT, "sink time");
  REFUSED(lq_sequential_meson(q.line[0], q.line[1], &meson, &q.projection, 1, q.field[2]), LQ_ERR_ARGUMENT,
          "one momentum");
  REFUSED(lq_sequential_meson(staggered.line[0], staggered.line[1], &meson, NULL, 1, staggered.field[2]),
          LQ_ERR_UNSUPPORTED, "staggered");
  REFUSED(lq_sequential_baryon(q.line, 1, &baryon, NULL, 1, q.field[2]), LQ_ERR_ARGUMENT, "also a line");
}
