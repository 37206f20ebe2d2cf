/* Random jobs against two exact symmetries: gauge invariance, and that moving the source is translating the links.
 * TEST_DRAWS sets how many jobs are drawn. */
#include "core/hadron/hadron.h"
#include "tests/support/fixture.h"

#include <math.h>

static const int size[4] = { 4, 4, 4, 8 };
static const int momenta[6] = { 1, 0, 1, 0, 1, -1 };

typedef struct job {
  lq_operator_options action;
  lq_propagator_options source;
  bool open, stout;
} job;

static bool chance(GRand *random, double probability) { return g_rand_double(random) < probability; }

static lq_operator_options draw_action(GRand *random) {
  static const lq_operator_options actions[] = {
    { .action = LQ_WILSON, .mass = 0.9 },
    { .action = LQ_WILSON, .mass = 1.4 },
    { .action = LQ_CLOVER, .mass = 0.8, .csw = 1.1 },
    { .action = LQ_TWISTED_MASS, .mass = 0.7, .mu = 0.4 },
    { .action = LQ_TWISTED_MASS, .mass = 0.9, .mu = -0.3, .csw = 0.8 },
    { .action = LQ_DOMAIN_WALL, .mass = 0.5, .m5 = 1.1, .ls = 2 },
    { .action = LQ_MOBIUS, .mass = 0.5, .m5 = 1.1, .ls = 2, .b = 1.25, .c = 0.25 },
    { .action = LQ_STAGGERED, .mass = 0.6 },
    { .action = LQ_ASQTAD, .mass = 0.7 },
    { .action = LQ_HISQ, .mass = 0.7 },
  };
  lq_operator_options action = actions[g_rand_int_range(random, 0, G_N_ELEMENTS(actions))];
  const bool plain = action.action == LQ_WILSON;
  action.struct_size = sizeof action;
  action.periodic_time = chance(random, 0.2);
  for (int mu = 0; mu < 4; mu++)
    action.boundary_angle[mu] = chance(random, 0.3) ? g_rand_double_range(random, -3, 3) : 0;
  if (chance(random, plain ? 0.5 : 0.02)) action.representation = (lq_representation)g_rand_int_range(random, 1, 4);
  if (chance(random, plain || action.ls ? 0.3 : 0.02)) action.gparity = (unsigned)g_rand_int_range(random, 1, 8);
  return action;
}

static job draw_job(GRand *random) {
  job j = { .action = draw_action(random), .source = { .struct_size = sizeof j.source, .exact_place = true } };
  j.source.source = chance(random, 0.5) ? LQ_SOURCE_POINT : chance(random, 0.9) ? LQ_SOURCE_WALL : LQ_SOURCE_Z2;
  for (int mu = 0; mu < 4; mu++) j.source.source_at[mu] = g_rand_int_range(random, 0, size[mu]);
  if (chance(random, 0.4)) j.source.source_smearing = (lq_smearing){ 0.4, g_rand_int_range(random, 1, 4) };
  if (chance(random, 0.4)) j.source.sink_smearing = (lq_smearing){ 0.3, g_rand_int_range(random, 1, 3) };
  if (chance(random, j.source.source == LQ_SOURCE_POINT ? 0.5 : 0.05)) {
    j.source.momenta = momenta;
    j.source.momentum_count = 2;
  }
  j.open = chance(random, 0.2);
  j.stout = chance(random, 0.2);
  if (j.open && lq_action_is_wilson_type(j.action.action) && !j.action.representation) j.action.cf = 1.2;
  return j;
}

/* All that the library may refuse, as the manual lists it. */
static bool is_refused(const job *j) {
  const lq_operator_options *a = &j->action;
  const bool wilson_type = lq_action_is_wilson_type(a->action);
  return (a->representation && (a->action != LQ_WILSON || a->gparity)) ||
         (a->gparity && (j->stout || (a->action != LQ_WILSON && !a->ls))) ||
         (j->source.momentum_count && j->source.source != LQ_SOURCE_POINT) || (j->open && a->action == LQ_HISQ) ||
         (j->open && wilson_type && j->source.source_at[3] % (size[3] - 1) == 0);
}

static lq_status measure(lq_context *context, const job *j, const naive_gauge *links, lq_correlators **out) {
  const lq_solve_options tight = { .struct_size = sizeof tight, .tolerance = 1e-12 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  LQ_TRY(fixture_gauge_new(context, links, &gauge));
  if (j->stout) LQ_TRY(lq_gauge_stout(gauge, 0.1, 1));
  LQ_TRY(lq_operator_new(gauge, &j->action, &op));
  return lq_propagator_measure(op, &j->source, &tight, out, NULL);
}

/* Beyond a G-parity boundary, the transformation is the complex conjugate. */
static naive_gauge *gauge_transformed(const naive_gauge *links, unsigned gparity) {
  g_autofree naive_gauge *g = naive_gauge_new(size, NAIVE_RANDOM, 9);
  naive_gauge *out = naive_gauge_copy(links);
  for (size_t i = 0; i < 4 * naive_volume(size); i++) {
    const int mu = (int)(i % 4);
    const naive_point here = naive_point_of(size, i / 4);
    naive_matrix beyond = naive_link(g, naive_step(here, mu, 1), 0);
    for (int k = 0; k < 9 && gparity >> mu & 1 && here.x[mu] == size[mu] - 1; k++) beyond.e[k] = conj(beyond.e[k]);
    out->links[i] = naive_product(naive_product(naive_link(g, here, 0), links->links[i]), naive_dagger(beyond));
  }
  return out;
}

/* Bring the source to the origin, as far as an open boundary allows. */
static naive_gauge *translated(const naive_gauge *links, job *j) {
  naive_gauge *out = naive_gauge_copy(links);
  const int directions = j->open ? 3 : 4;
  for (size_t i = 0; i < 4 * naive_volume(size); i++) {
    naive_point point = naive_point_of(size, i / 4);
    for (int mu = 0; mu < directions; mu++) point = naive_step(point, mu, j->source.source_at[mu]);
    out->links[i] = naive_link(links, point, (int)(i % 4));
  }
  memset(j->source.source_at, 0, (size_t)directions * sizeof(int));
  return out;
}

static void check_job(lq_context *context, job j, int draw, int *comparisons) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, (unsigned)draw);
  g_autoptr(lq_correlators) first = NULL;
  if (j.open) naive_gauge_open(links);
  const lq_status status = measure(context, &j, links, &first);
  AT_MOST(is_refused(&j) ? status != LQ_ERR_UNSUPPORTED && status != LQ_ERR_ARGUMENT : status != LQ_OK, 0,
          "draw %d gave status %d: %s", draw, status, lq_last_error());
  if (status != LQ_OK) return;
  if (j.source.source == LQ_SOURCE_POINT) {
    g_autofree naive_gauge *turned = gauge_transformed(links, j.action.gparity);
    g_autoptr(lq_correlators) second = NULL;
    MUST(measure(context, &j, turned, &second));
    AT_MOST(fixture_correlator_distance(first, second), 1e-8, "draw %d in another gauge", draw);
    ++*comparisons;
  }
  if (j.source.source != LQ_SOURCE_Z2 && !j.action.gparity) {
    g_autofree naive_gauge *shifted = translated(links, &j);
    g_autoptr(lq_correlators) second = NULL;
    MUST(measure(context, &j, shifted, &second));
    AT_MOST(fixture_correlator_distance(first, second), 1e-8, "draw %d translated", draw);
    ++*comparisons;
  }
}

TEST(symmetries, random_jobs) {
  const char *wanted = g_getenv("TEST_DRAWS");
  const int draws = wanted ? (int)g_ascii_strtoll(wanted, NULL, 10) : 24;
  const lq_context_options options = { .struct_size = sizeof options, .halo_depth = 3, .no_tune = true };
  g_autoptr(lq_context) context = NULL;
  g_autoptr(GRand) random = g_rand_new_with_seed(15);
  int comparisons = 0;
  MUST(lq_context_new(&options, &context));
  for (int draw = 0; draw < draws; draw++) check_job(context, draw_job(random), draw, &comparisons);
  AT_MOST(0.7 * draws, comparisons, "comparisons");
}

/* So the comparison can fail. */
TEST(symmetries, a_wall_feels_the_gauge) {
  const job j = { .action = { sizeof j.action, .mass = 0.9 }, .source = { sizeof j.source, LQ_SOURCE_WALL } };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 1);
  g_autofree naive_gauge *turned = gauge_transformed(links, 0);
  g_autoptr(lq_correlators) before = NULL;
  g_autoptr(lq_correlators) after = NULL;
  MUST(measure(test_context(), &j, links, &before));
  MUST(measure(test_context(), &j, turned, &after));
  AT_MOST(0.1, fixture_correlator_distance(before, after), "the change");
}
