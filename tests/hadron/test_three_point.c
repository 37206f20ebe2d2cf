/* Three-point functions the long way: a solve through each current, and then the oracle's hadron at the sink. That
 * uses no sequential source, and no symmetry of the operator. */
#include "core/hadron/hadron.h"
#include "tests/support/fixture.h"
#include "tests/support/naive_hadrons.h"

#include <math.h>

static const int size[4] = { 4, 2, 2, 8 };
static const int transfer[3] = { 1, 0, 1 };
static const lq_solve_options tight = { .struct_size = sizeof tight, .tolerance = 1e-13 };

typedef struct setting {
  lq_propagator_options options;
  lq_gauge *gauge, *smearing_links;
  lq_operator *op[2];              /* for mu, and for -mu */
  naive_field *local[2], *sink[2]; /* their solutions; the second smeared, and in the physical basis */
  spin_matrix twist[2];
  lq_correlators *got;
} setting;

static void setting_clear(setting *s) {
  for (int i = 0; i < 2; i++) {
    lq_operator_free(s->op[i]);
    g_free(s->local[i]);
    g_free(s->sink[i]);
  }
  lq_gauge_free(s->gauge);
  lq_gauge_free(s->smearing_links);
  lq_correlators_free(s->got);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(setting, setting_clear)

static lq_status at_sink(const setting *s, int sign, lq_field *field, naive_field **out) {
  LQ_TRY(lq_propagator_smear_with(s->op[sign], s->smearing_links, s->options.sink_smearing, field));
  g_autofree naive_field *smeared = fixture_field_gather(field);
  *out = naive_between(s->twist[sign], smeared, s->twist[sign]);
  return LQ_OK;
}

static lq_status setting_init(setting *s, lq_operator_options action, lq_propagator_options options) {
  const bool nucleon = options.three_point == LQ_THREE_POINT_NUCLEON;
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 1);
  g_autofree naive_gauge *others = naive_gauge_new(size, NAIVE_SMOOTH, 2);
  if (action.cf != 0) naive_gauge_open(links);
  LQ_TRY(fixture_gauge_new(test_context(), links, &s->gauge));
  LQ_TRY(fixture_gauge_new(test_context(), others, &s->smearing_links));
  action.struct_size = sizeof action;
  s->options = options;
  s->options.struct_size = sizeof options;
  s->options.momenta = transfer;
  s->options.momentum_count = 1;
  s->options.smearing_links = s->smearing_links;
  for (int sign = 0; sign < 1 + nucleon; sign++) {
    g_autoptr(lq_field) field = NULL;
    if (sign) action.mu *= -1;
    s->twist[sign] = nucleon && action.mu != 0
                       ? spin_sum(M_SQRT1_2, spin_gammas("1"), I * copysign(M_SQRT1_2, action.mu), spin_gammas("g5"))
                       : spin_gammas("1");
    LQ_TRY(lq_operator_new(s->gauge, &action, &s->op[sign]));
    LQ_TRY(lq_propagator_new_field(s->op[sign], 0, &field));
    LQ_TRY(lq_propagator_source(s->op[sign], &s->options, 0, field));
    LQ_TRY(lq_propagator_solve(s->op[sign], field, false, &tight, NULL));
    s->local[sign] = fixture_field_gather(field);
    LQ_TRY(at_sink(s, sign, field, &s->sink[sign]));
  }
  return lq_propagator_measure(s->op[0], &s->options, &tight, &s->got, NULL);
}

/* X(y), the sum over the slice t of exp(+i q.x) S(y,x) G S(x). */
static lq_status through_current(const setting *s, int sign, const char *current, int t, naive_field **out) {
  const naive_view view = { size, s->options.source_at, { 0 } };
  g_autofree naive_field *source = naive_between(spin_gammas(current), s->local[sign], spin_gammas("1"));
  const size_t length = naive_field_length(source) / naive_volume(size);
  for (size_t i = 0; i < naive_field_length(source); i++)
    source->values[i] *= naive_time_of(&view, i / length) == t ? conj(naive_phase_at(&view, transfer, i / length)) : 0;
  g_autoptr(lq_field) field = NULL;
  LQ_TRY(fixture_field_new(test_context(), source, LQ_SITES_ALL, 64, &field));
  LQ_TRY(lq_propagator_solve(s->op[sign], field, false, &tight, NULL));
  return at_sink(s, sign, field, out);
}

static double complex hadron_at(const setting *s, const char *quark, const naive_field *x, size_t site) {
  static const char *const axes[] = { "", "g5gx", "g5gy", "g5gz" };
  naive_field *const *line = s->sink;
  naive_baryon proton = naive_usual_baryon("g5", 1);
  if (s->options.projector)
    proton.projector =
      spin_sum(I, spin_times(proton.projector, spin_gammas(axes[s->options.projector])), 0, proton.sink);
  if (strcmp(quark, "quark") == 0) return naive_meson_at(x, line[0], spin_gammas("g5"), spin_gammas("g5"), site);
  if (strcmp(quark, "down") == 0) return naive_baryon_at(line[0], x, line[0], &proton, site);
  return naive_baryon_at(x, line[1], line[0], &proton, site) + naive_baryon_at(line[0], line[1], x, &proton, site);
}

static void check_current(const setting *s, const char *quark, const char *current, int t) {
  naive_view view = { size, s->options.source_at, { 0 } };
  for (int mu = 0; mu < 4 && strcmp(quark, "quark") != 0; mu++)
    view.angle[mu] = 3 * (s->op[0]->options.boundary_angle[mu] + (mu == 3) * G_PI);
  g_autofree naive_field *x = NULL;
  MUST(through_current(s, strcmp(quark, "down") == 0, current, t, &x));
  double complex want = 0;
  for (size_t site = 0; site < naive_volume(size); site++)
    if (naive_time_of(&view, site) == s->options.sink_time)
      want += naive_phase_at(&view, s->options.sink_momentum, site) * hadron_at(s, quark, x, site);
  double complex got = 0;
  for (int part = 0; part < 2; part++) {
    g_autofree char *name = g_strdup_printf("three_point/%s/%s/1,0,1/%s", quark, current, part ? "im" : "re");
    const double *row = lq_correlators_get(s->got, name);
    got += (part ? I : 1) * (row ? row[t] : NAN);
  }
  AT_MOST(cabs(got / want - 1), 1e-8, "action %d, %s with %s at t = %d", s->op[0]->options.action, quark, current, t);
}

TEST(three_point, pion) {
  static const double omega[] = { 1.1, 0.1, 0.8, 0.25 }; /* not closed under conjugation */
  const lq_operator_options actions[] = {
    { .action = LQ_TWISTED_MASS, .mass = 0.7, .mu = 0.4, .csw = 1.1, .boundary_angle = { 0.4, 0, -0.9 } },
    { .action = LQ_MOBIUS, .mass = 0.6, .m5 = 1.1, .ls = 2, .b = 1.25, .c = 0.25, .omega = omega },
    { .action = LQ_WILSON, .mass = 1.2, .gparity = 2 },
    { .action = LQ_WILSON, .mass = 1.2, .cf = 1.2 }, /* on an open field */
  };
  const lq_propagator_options options = { .source_at = { 1, 1, 0, 6 },
                                          .sink_smearing = { 0.3, 1 },
                                          .three_point = LQ_THREE_POINT_PION,
                                          .sink_time = 5,
                                          .sink_momentum = { -1, 1, 0 } };
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_auto(setting) s = { 0 };
    MUST(setting_init(&s, actions[i], options));
    check_current(&s, "quark", i % 2 ? "gxgt" : "gyg5", i % 2 ? 3 : 7);
  }
}

TEST(three_point, nucleon) {
  const lq_operator_options actions[] = {
    { .action = LQ_TWISTED_MASS, .mass = 0.7, .mu = -0.4, .boundary_angle = { 0.4, 0, -0.9 } },
    { .action = LQ_DOMAIN_WALL, .mass = 0.6, .m5 = 1.1, .ls = 2 },
  };
  for (int i = 0; i < 2; i++) {
    const lq_propagator_options options = { .source_at = { 2, 0, 1, 6 },
                                            .source_smearing = { 0.2, 1 },
                                            .sink_smearing = { 0.3, 1 - i },
                                            .batch = i ? 0 : 6,
                                            .three_point = LQ_THREE_POINT_NUCLEON,
                                            .sink_time = 3,
                                            .sink_momentum = { 1, 0, 0 },
                                            .projector = i ? LQ_SPIN_X : LQ_SPIN_Y };
    g_auto(setting) s = { 0 };
    MUST(setting_init(&s, actions[i], options));
    check_current(&s, "up", "gzg5", 1);
    check_current(&s, "down", "gt", 2);
  }
}
