/* Partners, several sources and the point sink, each against simpler jobs; and what a job says that it will take. */
#include "core/hadron/hadron.h"
#include "tests/support/fixture.h"
#include "tests/support/naive_hadrons.h"

#include <math.h>

static const int size[4] = { 4, 2, 2, 8 };
static const lq_solve_options tight = { .struct_size = sizeof tight, .tolerance = 1e-13 };
enum { LENGTH = 8 };

static lq_status operator_in(lq_context *context, const int extents[4], lq_operator_options action, lq_operator **out) {
  g_autofree naive_gauge *links = naive_gauge_new(extents, NAIVE_SMOOTH, 1);
  g_autoptr(lq_gauge) gauge = NULL;
  action.struct_size = sizeof action;
  LQ_TRY(fixture_gauge_new(context, links, &gauge));
  return lq_operator_new(gauge, &action, out);
}

static lq_status solve(lq_operator *op, const lq_propagator_options *options, naive_field **out) {
  g_autoptr(lq_field) field = NULL;
  LQ_TRY(lq_propagator_new_field(op, 0, &field));
  LQ_TRY(lq_propagator_source(op, options, 0, field));
  LQ_TRY(lq_propagator_solve(op, field, false, &tight, NULL));
  LQ_TRY(lq_propagator_smear(op, options->sink_smearing, field));
  *out = fixture_field_gather(field);
  return LQ_OK;
}

static void check_row(const lq_correlators *set, const char *name, const double *want, const double *scale) {
  const double *row = lq_correlators_get(set, name);
  for (int t = 0; t < LENGTH; t++)
    AT_MOST(row ? fabs(row[t] - want[t]) / scale[t] : NAN, 1e-9, "%s at t = %d", name, t);
}

static void check_partner(const lq_operator_options *first, const lq_operator_options *partner,
                          const lq_propagator_options *options, const lq_correlators *got, int index) {
  naive_view view = { size, options->source_at, { 0 } };
  naive_field *quarks[2] = { NULL, NULL };
  for (int i = 0; i < 2; i++) {
    g_autoptr(lq_operator) op = NULL;
    CU_ASSERT(operator_in(test_context(), size, i ? *partner : *first, &op) == LQ_OK &&
              solve(op, options, &quarks[i]) == LQ_OK);
  }
  g_autofree naive_field *quark = quarks[0];
  g_autofree naive_field *antiquark = quarks[1];
  if (!quark || !antiquark) return;
  for (int mu = 0; mu < 3; mu++) view.angle[mu] = first->boundary_angle[mu] - partner->boundary_angle[mu];
  const char *const rows[][3] = { { "pion", "g5", "g5" },
                                  { "axial_pion", "g5gt", "g5" },
                                  { "mesons/gxgt", "gxgt", "gtgx" } };
  for (int r = 0; r < (quark->shape.spins == 1 ? 1 : 3); r++) {
    double want[LENGTH] = { 0 };
    for (size_t site = 0; site < naive_volume(size); site++)
      want[naive_time_of(&view, site)] +=
        creal(naive_phase_at(&view, (const int[]){ 0, 0, 0 }, site) *
              naive_meson_at(quark, antiquark, spin_gammas(rows[r][1]), spin_gammas(rows[r][2]), site));
    g_autofree char *name = g_strdup_printf("partners/%d/%s", index, rows[r][0]);
    check_row(got, name, want, lq_correlators_get(got, "pion"));
  }
}

static void check_partners(const lq_operator_options *actions, int count, lq_propagator_options options) {
  const lq_operator_options *partners[4];
  for (int i = 0; i < count; i++) partners[i] = &actions[i + 1];
  options.struct_size = sizeof options;
  options.partners = partners;
  options.partner_count = count;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_correlators) got = NULL;
  MUST(operator_in(test_context(), size, *actions, &op));
  MUST(lq_propagator_measure(op, &options, &tight, &got, NULL));
  CU_ASSERT(op && op->options.mass == actions->mass && op->options.mu == actions->mu);
  for (int i = 0; i < count; i++) check_partner(actions, partners[i], &options, got, i);
}

TEST(jobs, partners_are_the_mesons_of_two_solves) {
  const size_t bytes = sizeof(lq_operator_options);
  const lq_operator_options twisted[] = {
    { bytes, LQ_TWISTED_MASS, .mass = 0.7, .mu = 0.2, .csw = 1 },
    { bytes, LQ_TWISTED_MASS, .mass = 1.1, .mu = -0.5, .csw = 1 },
    { bytes, LQ_TWISTED_MASS, .mass = 0.7, .mu = 0.2, .csw = 0.5, .boundary_angle = { 0.7, -0.3 } },
  };
  const lq_operator_options mobius[] = { { bytes, LQ_MOBIUS, .mass = 0.5, .m5 = 1.1, .ls = 2, .b = 1.25, .c = 0.25 },
                                         { bytes, LQ_MOBIUS, .mass = 0.8, .m5 = 1.1, .ls = 2, .b = 1.25, .c = 0.25 } };
  const lq_operator_options staggered[] = { { bytes, LQ_STAGGERED, .mass = 0.3 },
                                            { bytes, LQ_STAGGERED, .mass = 0.2 },
                                            { bytes, LQ_STAGGERED, .mass = 0.3, .boundary_angle = { 0, 0, 1 } },
                                            { bytes, LQ_STAGGERED, .mass = 0.4 },
                                            { bytes, LQ_STAGGERED, .mass = 2 } };
  check_partners(
    twisted, 2,
    (lq_propagator_options){
      .source_at = { 2, 1, 0, 3 }, .source_smearing = { 0.2, 1 }, .sink_smearing = { 0.3, 1 }, .batch = 4 });
  check_partners(mobius, 1, (lq_propagator_options){ .source = LQ_SOURCE_Z2 });
  check_partners(staggered, 4, (lq_propagator_options){ .source = LQ_SOURCE_WALL, .source_at = { 1, 0, 1, 5 } });
}

/* The tails of the heavy one are far below what the shared solve reaches. */
TEST(jobs, staggered_masses_share_a_solve) {
  static const double masses[] = { 0.2, 0.2, 0.21, 0.21, 0.22, 0.22, 0.23, 0.23, 0.24, 0.24, 40 };
  enum { COUNT = G_N_ELEMENTS(masses) };
  lq_operator_options actions[COUNT];
  const lq_operator_options *partners[COUNT];
  for (int i = 0; i < COUNT; i++) {
    actions[i] =
      (lq_operator_options){ sizeof *actions, LQ_STAGGERED, .mass = masses[i], .boundary_angle = { i == 2 } };
    partners[i] = &actions[i];
  }
  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_operator) op = NULL;
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .log = fixture_log, .user = log }, &context));
  MUST(operator_in(context, size, *actions, &op));
  for (lq_source source = LQ_SOURCE_POINT; source <= LQ_SOURCE_WALL; source++) {
    lq_propagator_options options = { sizeof options,
                                      source,
                                      .source_at = { 1, 0, 0, 2 },
                                      .partners = partners + 1,
                                      .partner_count = COUNT - 1,
                                      .sources = source == LQ_SOURCE_POINT ? 4 : 1,
                                      .batch = 1 };
    g_autoptr(lq_correlators) apart = NULL;
    g_autoptr(lq_correlators) together = NULL;
    MUST(lq_propagator_measure(op, &options, &tight, &apart, NULL));
    options.batch = 0;
    MUST(lq_propagator_measure(op, &options, &tight, &together, NULL));
    AT_MOST(fixture_correlator_distance(apart, together), 1e-10, "source %d", source);
    check_row(together, "partners/9/pion", lq_correlators_get(apart, "partners/9/pion"),
              lq_correlators_get(apart, "partners/9/pion"));
  }
  CU_ASSERT(fixture_logged(log, "10 masses share"));
}

/* Each row of @p part but for the masses, which are not linear, is a share of the row with this prefix in @p whole. */
static void subtract(lq_correlators *whole, const char *prefix, const lq_correlators *part, double share) {
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(part, i)); i++) {
    g_autofree char *prefixed = g_strconcat(prefix, name, NULL);
    double *row = (double *)lq_correlators_get(whole, prefixed);
    if (strstr(name, "_mass")) continue;
    CU_ASSERT_PTR_NOT_NULL(row);
    for (int t = 0; t < LENGTH && row; t++) row[t] -= share * lq_correlators_get(part, name)[t];
  }
}

static void check_nothing_is_left(const lq_correlators *set, const char *prefix, const double *pion) {
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(set, i)); i++)
    if (g_str_has_prefix(name, prefix) && !strstr(name, "_mass"))
      check_row(set, name, (const double[LENGTH]){ 0 }, pion);
}

TEST(jobs, several_sources_give_the_mean_of_single_ones) {
  const lq_operator_options heavier = { sizeof heavier, .mass = 1.5 };
  lq_propagator_options options = { sizeof options,
                                    .source_at = { 1, 0, 1, 6 },
                                    .partners = (const lq_operator_options *[]){ &heavier },
                                    .partner_count = 1,
                                    .sources = 3,
                                    .ca = -0.1 };
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_correlators) mean = NULL;
  MUST(operator_in(test_context(), size, (lq_operator_options){ .mass = 1 }, &op));
  MUST(lq_propagator_measure(op, &options, &tight, &mean, NULL));
  double c[LENGTH];
  memcpy(c, lq_correlators_get(mean, "pion"), sizeof c);
  const double *a = lq_correlators_get(mean, "axial_pion");
  const double pcac = ((a[7] - a[1]) / 2 - 0.1 * (c[1] - 2 * c[0] + c[7])) / (2 * c[0]);
  AT_MOST(fabs(lq_correlators_get(mean, "pcac_mass")[0] - pcac), 1e-14, "the PCAC mass of the means");
  options.sources = 1;
  for (int k = 0; k < 3; k++) {
    g_autoptr(lq_correlators) single = NULL;
    options.source_at[3] = (const int[]){ 6, 0, 3 }[k];
    MUST(lq_propagator_measure(op, &options, &tight, &single, NULL));
    subtract(mean, "", single, 1.0 / 3);
  }
  check_nothing_is_left(mean, "", c);
}

TEST(jobs, scattered_sources_cover_the_slice) {
  const lq_source_plan plan = { .options = {
                                  .source_at = { 0, 0, 0, 7 }, .sources = 256, .scattered = true, .place_seed = 5 } };
  lq_source_plan other = plan;
  other.options.place_seed++;
  int visits[4] = { 0 };
  int same = 0;
  for (int k = 0; k < 256; k++) {
    const lq_source_plan member = lq_source_plan_member(&plan, size, k);
    visits[member.options.source_at[0]]++;
    same += member.options.source_at[0] == lq_source_plan_member(&other, size, k).options.source_at[0];
  }
  for (int x = 0; x < 4; x++) AT_MOST(abs(visits[x] - 64), 28, "the visits to x = %d", x);
  AT_MOST(same, 96, "the places that another seed has too");
}

TEST(jobs, point_sink_is_the_job_with_no_smeared_sink) {
  const lq_operator_options heavier = { sizeof heavier, LQ_TWISTED_MASS, .mass = 1, .mu = 0.6 };
  lq_propagator_options options = { sizeof options,
                                    .source_smearing = { 0.2, 1 },
                                    .momenta = (const int[]){ 1, 0, 0 },
                                    .momentum_count = 1,
                                    .partners = (const lq_operator_options *[]){ &heavier },
                                    .partner_count = 1 };
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_correlators) plain = NULL;
  g_autoptr(lq_correlators) both = NULL;
  MUST(
    operator_in(test_context(), size, (lq_operator_options){ .action = LQ_TWISTED_MASS, .mass = 1, .mu = 0.3 }, &op));
  MUST(lq_propagator_measure(op, &options, &tight, &plain, NULL));
  options.sink_smearing = (lq_smearing){ 0.4, 2 };
  MUST(lq_propagator_measure(op, &options, &tight, &both, NULL));
  check_row(both, "pcac_mass", lq_correlators_get(plain, "pcac_mass"), (const double[]){ 1, 1, 1, 1, 1, 1, 1, 1 });
  subtract(both, "point_sink/", plain, 1);
  check_nothing_is_left(both, "point_sink/", lq_correlators_get(plain, "pion"));
}

TEST(jobs, estimate_is_near_the_peak) {
  const lq_operator_options strange = { sizeof strange, LQ_TWISTED_MASS, .mass = 4, .mu = 0.6, .csw = 1 };
  const lq_propagator_options options = {
    sizeof options,     .sink_smearing = { 0.2, 1 },           .partners = (const lq_operator_options *[]){ &strange },
    .partner_count = 1, .three_point = LQ_THREE_POINT_NUCLEON, .sink_time = 2
  };
  lq_job_estimate estimate = LQ_INIT(lq_job_estimate);
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_correlators) got = NULL;
  MUST(lq_context_new(NULL, &context));
  MUST(operator_in(context, (const int[]){ 4, 4, 4, 8 },
                   (lq_operator_options){ .action = LQ_TWISTED_MASS, .mass = 4, .mu = 0.3 }, &op));
  MUST(lq_propagator_estimate(op, &options, NULL, &estimate));
  MUST(lq_propagator_measure(op, &options, NULL, &got, NULL));
  MUST(lq_context_memory(context, &usage));
  CU_ASSERT(estimate.solves == 60 && estimate.batch == 12);
  AT_MOST(fabs(log((double)estimate.peak_bytes / (double)usage.peak)), 0.25, "%zu bytes for a peak of %zu",
          estimate.peak_bytes, usage.peak);
}

/* A backend's two ways from its memory to the host's, beside the sums, with a count of their uses. */
static struct {
  lq_backend plain;
  lq_plugin plugin;
  lq_field_ops fields;
  lq_kernel_ops kernels;
  int uses;
} spy;

static lq_status spy_read(lq_device *device, const lq_buffer *buffer, size_t first, size_t count, double *values) {
  spy.uses++;
  return spy.plain.plugin->field->read(device, buffer, first, count, values);
}

static lq_status spy_download(lq_device *device, void *host, const void *memory, size_t bytes) {
  spy.uses++;
  return spy.plain.kernels->download(device, host, memory, bytes);
}

static void spy_on(lq_backend *backend) {
  spy.plain = *backend;
  spy.plugin = *backend->plugin;
  spy.fields = *backend->plugin->field;
  spy.kernels = *backend->kernels;
  spy.fields.read = spy_read;
  spy.kernels.download = spy_download;
  spy.plugin.field = &spy.fields;
  spy.uses = 0;
  backend->plugin = &spy.plugin;
  backend->kernels = &spy.kernels;
}

TEST(jobs, propagators_stay_on_the_backend) {
  const lq_operator_options heavier = { sizeof heavier, .mass = 5 };
  const lq_propagator_options options = { sizeof options,      .sink_smearing = { 0.2, 1 },
                                          .batch = 6,          .momenta = (const int[]){ 1, 0, 0 },
                                          .momentum_count = 1, .partners = (const lq_operator_options *[]){ &heavier },
                                          .partner_count = 1,  .three_point = LQ_THREE_POINT_NUCLEON,
                                          .sink_time = 2 };
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_correlators) got = NULL;
  MUST(operator_in(test_context(), size, (lq_operator_options){ .mass = 4 }, &op));
  lq_backend *backend = &test_context()->backend;
  if (!backend->kernels) SKIP("the backend runs no kernels");
  spy_on(backend);
  const lq_status status = lq_propagator_measure(op, &options, NULL, &got, NULL);
  backend->plugin = spy.plain.plugin;
  backend->kernels = spy.plain.kernels;
  MUST(status);
  AT_MOST(spy.uses, 0, "the copies to the host");
}

TEST(jobs, impossible_ones_are_refused) {
  const lq_operator_options wrong = { sizeof wrong, .mu = 0.1 };
  const size_t bytes = sizeof(lq_propagator_options);
  const struct {
    lq_propagator_options options;
    const char *word;
  } cases[] = {
    { { bytes, .sources = 9 }, "9 sources" },
    { { bytes, .sources = 2, .save_path = "never" }, "one source" },
    { { bytes, .source = LQ_SOURCE_CORNER }, "staggered" },
    { { bytes, .source_momentum = { 1, 0, 0 } }, "source_momentum" },
    { { bytes, .partner_count = 1 }, "NULL" },
    { { bytes, .partners = (const lq_operator_options *[]){ &wrong }, .partner_count = 1 }, "no mu" },
    { { bytes, .sink_time = 2 }, "three-point" },
    { { bytes, .three_point = LQ_THREE_POINT_PION, .sink_time = 8 }, "sink time" },
    { { bytes, .three_point = LQ_THREE_POINT_PION, .projector = LQ_SPIN_Z }, "projector" },
    { { bytes, LQ_SOURCE_WALL, .three_point = LQ_THREE_POINT_PION, .sink_momentum = { 1, 0, 0 } }, "no momentum" },
    { { bytes, LQ_SOURCE_Z2, .three_point = LQ_THREE_POINT_NUCLEON }, "Z2" },
  };
  g_autoptr(lq_operator) op = NULL;
  MUST(operator_in(test_context(), size, (lq_operator_options){ .mass = 1 }, &op));
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    lq_job_estimate estimate = LQ_INIT(lq_job_estimate);
    const bool refused = lq_propagator_estimate(op, &cases[i].options, NULL, &estimate) != LQ_OK;
    AT_MOST(!refused || !strstr(lq_last_error(), cases[i].word), 0, "case %zu: %s", i, lq_last_error());
  }
}
