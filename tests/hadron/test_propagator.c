/* The whole job of lq_propagator_measure(): its residual mass, its batches and its refusals. */
#include "core/hadron/hadron.h"
#include "tests/support/fixture.h"

#include <math.h>

static const int size[4] = { 4, 2, 4, 8 };
static const int momentum[3] = { 1, 0, 1 };
static const lq_operator_options clover = {
  .struct_size = sizeof clover, .action = LQ_CLOVER, .mass = 0.6, .csw = 1.1
};
static const lq_solve_options tight = { .struct_size = sizeof tight, .tolerance = 1e-13 };

static lq_status measure(lq_context *context, const naive_gauge *links, const lq_operator_options *action,
                         const lq_propagator_options *options, lq_correlators **out, lq_propagator_result *result) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  LQ_TRY(fixture_gauge_new(context, links, &gauge));
  LQ_TRY(lq_operator_new(gauge, action, &op));
  return lq_propagator_measure(op, options, &tight, out, result);
}

static void add_norms(const naive_field *field, int t0, double *row) {
  const size_t slice = naive_field_length(field) / size[3];
  for (size_t i = 0; i < naive_field_length(field); i++)
    row[(i / slice + size[3] - t0) % size[3]] += pow(cabs(field->values[i]), 2);
}

/* The job in batches of five at most, against one solve of the oracle's own source and the oracle's projections. */
TEST(propagator, residual_mass_is_the_midpoint_over_the_local_pion) {
  const lq_operator_options action = {
    sizeof action, LQ_MOBIUS, .mass = 0.4, .m5 = 1.2, .b = 1.25, .c = 0.25, .ls = 4
  };
  const lq_propagator_options options = { sizeof options, .source_at = { 0, 0, 0, 2 }, .sink_smearing = { 0.5, 1 },
                                          .batch = 5 };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 3);
  g_autoptr(lq_correlators) got = NULL;
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  MUST(measure(test_context(), links, &action, &options, &got, &result));
  CU_ASSERT_EQUAL(result.batch, 4);

  g_autoptr(naive_dirac) dirac = naive_dirac_new(links, &action);
  g_autofree naive_field *eta = naive_field_zero(size, (naive_shape){ 12, 1, 1, 4, 3 });
  for (int j = 0; j < 12; j++)
    eta->values[naive_offset(eta, naive_site(size, (naive_point){ { 0, 0, 0, 2 } }), j) + j] = 1;
  g_autofree naive_field *source = naive_dirac_embed(dirac, eta);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_operator_new(gauge, &action, &op));
  MUST(fixture_field_new(test_context(), source, LQ_SITES_ALL, 64, &b));
  MUST(lq_field_new_like(b, &x));
  MUST(lq_solve(op, x, b, &tight, NULL));
  g_autofree naive_field *psi = fixture_field_gather(x);
  double norms[2][8] = { { 0 } };
  for (int midpoint = 0; midpoint < 2; midpoint++) {
    g_autofree naive_field *q = naive_dirac_extract(dirac, psi, midpoint);
    add_norms(q, 2, norms[midpoint]);
  }
  for (int t = 0; t < size[3]; t++)
    AT_MOST(fabs(lq_correlators_get(got, "residual_mass")[t] * norms[0][t] / norms[1][t] - 1), 1e-9, "t = %d", t);
}

static lq_status measure_within(size_t limit, const naive_gauge *links, lq_correlators **out, int *batch,
                                size_t *peak) {
  const lq_context_options options = { .struct_size = sizeof options, .memory_limit = limit };
  const lq_propagator_options smeared = { sizeof smeared, .source_smearing = { 0.2, 1 }, .sink_smearing = { 0.2, 1 } };
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  g_autoptr(lq_context) context = NULL;
  LQ_TRY(lq_context_new(&options, &context));
  LQ_TRY(measure(context, links, &clover, &smeared, out, &result));
  LQ_TRY(lq_context_memory(context, &usage));
  *batch = result.batch;
  *peak = usage.peak;
  return LQ_OK;
}

TEST(propagator, batch_shrinks_to_fit_the_memory) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 4);
  g_autoptr(lq_correlators) whole = NULL;
  g_autoptr(lq_correlators) parts = NULL;
  g_autoptr(lq_correlators) none = NULL;
  int batch = 0;
  size_t peak = 0;
  size_t smaller = 0;
  MUST(measure_within(0, links, &whole, &batch, &peak));
  CU_ASSERT_EQUAL(batch, 12);
  MUST(measure_within(peak / 10 * 9, links, &parts, &batch, &smaller));
  CU_ASSERT(batch < 12 && smaller <= peak / 10 * 9);
  AT_MOST(fixture_correlator_distance(whole, parts), 1e-9, "a batch of %d", batch);
  REFUSED(measure_within(peak / 6, links, &none, &batch, &smaller), LQ_ERR_MEMORY, "one source at a time");
}

TEST(propagator, cpu_plugin_stands_in_for_a_missing_table) {
  const lq_propagator_options options = { sizeof options, .momenta = momentum, .momentum_count = 1 };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 4);
  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(lq_correlators) own = NULL;
  g_autoptr(lq_correlators) helped = NULL;
  g_autoptr(lq_context) context = NULL;
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .log = fixture_log, .user = log }, &context));
  context->backend.kernels = NULL;
  MUST(measure(test_context(), links, &clover, &options, &own, NULL));
  MUST(measure(context, links, &clover, &options, &helped, NULL));
  AT_MOST(fixture_correlator_distance(own, helped), 1e-9, "all rows");
  CU_ASSERT(fixture_logged(log, "used for kernels on copies"));
}

TEST(propagator, failures_give_no_correlators) {
  const lq_solve_options hasty = { .struct_size = sizeof hasty, .max_iterations = 1 };
  const struct {
    lq_propagator_options options;
    lq_status status;
    const char *word;
  } cases[] = {
    { { sizeof cases->options, .source_at = { 0, 2, 0, 0 } }, LQ_ERR_ARGUMENT, "y = 2" },
    { { sizeof cases->options, .source_at = { -1, 0, 0, 0 } }, LQ_ERR_ARGUMENT, "x = -1" },
    { { sizeof cases->options, .source = LQ_SOURCE_FILE }, LQ_ERR_ARGUMENT, "source_path" },
    { { sizeof cases->options, .source = LQ_SOURCE_FILE, .source_path = "absent.lime" }, LQ_ERR_INPUT, "absent.lime" },
    { { sizeof cases->options, .momentum_count = 1 }, LQ_ERR_ARGUMENT, "momenta" },
    { { sizeof cases->options, LQ_SOURCE_WALL, .momenta = momentum, .momentum_count = 1 },
      LQ_ERR_UNSUPPORTED,
      "noise" },
    { { sizeof cases->options, LQ_SOURCE_Z2, .momenta = momentum, .momentum_count = 1 }, LQ_ERR_UNSUPPORTED, "noise" },
    { { sizeof cases->options, .sink_smearing = { 0.1, -1 } }, LQ_ERR_ARGUMENT, "steps" },
    { { sizeof cases->options, .save_path = "absent/folder/file" }, LQ_ERR_OUTPUT, "absent/folder" },
    { { .struct_size = sizeof cases->options }, LQ_ERR_CONVERGENCE, "residual" },
  };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 5);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_operator_new(gauge, &clover, &op));
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(lq_correlators) out = NULL;
    lq_propagator_result result = LQ_INIT(lq_propagator_result);
    REFUSED(lq_propagator_measure(op, &cases[i].options, &hasty, &out, &result), cases[i].status, cases[i].word);
    CU_ASSERT_PTR_NULL(out);
    CU_ASSERT_EQUAL(result.iterations > 0, cases[i].status == LQ_ERR_CONVERGENCE);
  }
}
