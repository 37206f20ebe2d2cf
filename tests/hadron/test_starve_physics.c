/* Gauge fields, layouts, clover fields and hadrons without memory. */
#include "core/gauge/fatten.h"
#include "core/hadron/hadron.h"
#include "core/layout/clover.h"
#include "core/layout/layout.h"
#include "tests/support/naive_gauge.h"
#include "tests/support/starve.h"

static const int size[4] = { 2, 2, 2, 4 };
static const lq_context_options with_halos = { .struct_size = sizeof with_halos, .self_halo = 8 };

static lq_status hot_gauge(lq_context *context, lq_gauge **out) {
  AGAIN(lq_gauge_new(context, size, NULL, out));
  AGAIN(lq_gauge_randomize(*out, 1));
  return LQ_OK;
}

static lq_status add_observables(lq_gauge *gauge, double *result) {
  double values[8];
  AGAIN(lq_gauge_plaquette(gauge, values, NULL, NULL));
  AGAIN(lq_gauge_det_trace(gauge, NULL, values + 1));
  AGAIN(lq_gauge_polyakov(gauge, values + 3));
  AGAIN(lq_gauge_energy_charge(gauge, values + 5, values + 6));
  AGAIN(lq_gauge_unitarity(gauge, values + 7));
  *result = 0;
  for (int i = 0; i < 8; i++) *result += values[i];
  return LQ_OK;
}

/* Each call is repeated, so none may have changed a link before it ran out. */
static lq_status evolve(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  const lq_chain_options options = { sizeof options, .beta = 6, .overrelax = 1 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  g_autoptr(lq_flow) flow = NULL;
  LQ_TRY(hot_gauge(context, &gauge));
  AGAIN(lq_chain_new(gauge, &options, &chain));
  AGAIN(lq_chain_update(chain, 1));
  AGAIN(lq_gauge_stout(gauge, 0.1, 2));
  AGAIN(lq_flow_new(gauge, NULL, &flow));
  AGAIN(lq_flow_advance(flow, 0.02, 1));
  AGAIN(lq_gauge_reunitarize(gauge));
  return add_observables(gauge, result);
}

TEST(starve_physics, chain_flow_and_observables) { starve("a chain and a flow", &with_halos, evolve, NULL); }

static lq_status smear_and_fix(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  g_autoptr(lq_gauge) gauge = NULL;
  LQ_TRY(hot_gauge(context, &gauge));
  AGAIN(lq_gauge_smear(gauge, &(lq_link_smearing){ sizeof(lq_link_smearing), LQ_SMEAR_HYP, 1, { 0.75, 0.6, 0.3 } }));
  AGAIN(lq_gauge_fix(gauge, LQ_GAUGE_COULOMB, &(lq_fix_options){ sizeof(lq_fix_options), 1e-2, 0 }, NULL));
  AGAIN(lq_gauge_wilson_loops(gauge, 1, 1, result));
  return LQ_OK;
}

TEST(starve_physics, smearing_fixing_and_loops) { starve("smearing and fixing", &with_halos, smear_and_fix, NULL); }

static lq_status fatten(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) fat = NULL;
  g_autoptr(lq_gauge) naik = NULL;
  LQ_TRY(hot_gauge(context, &gauge));
  AGAIN(lq_gauge_fatten(gauge, LQ_HISQ, 0, 0, &fat, &naik));
  return lq_gauge_plaquette(fat, result, NULL, NULL);
}

TEST(starve_physics, fat_links) { starve("HISQ links", NULL, fatten, NULL); }

enum { MOST_REALS = 72 * 2 * 2 * 2 * 6 }; /* with a border in t */

static lq_status move_links(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  static double values[MOST_REALS];
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) compressed = NULL;
  lq_layout layout = LQ_INIT(lq_layout);
  LQ_TRY(hot_gauge(context, &gauge));
  AGAIN(lq_gauge_new(context, size, &(lq_gauge_options){ sizeof(lq_gauge_options), 64, 12 }, &compressed));
  LQ_TRY(lq_gauge_layout(gauge, LQ_GAUGE_MILC, &layout));
  layout.reorder = LQ_ON_HOST;
  AGAIN(lq_gauge_export_as(gauge, &layout, values));
  AGAIN(lq_gauge_import_as(compressed, &layout, values));
  AGAIN(lq_gauge_export(compressed, values));
  AGAIN(lq_gauge_import(compressed, values));
  AGAIN(lq_gauge_set_border(compressed, &(lq_border_options){ sizeof(lq_border_options), .radius = { 0, 0, 0, 1 } }));
  AGAIN(lq_gauge_export_with_border(compressed, values));
  *result = values[0];
  return LQ_OK;
}

TEST(starve_physics, links_in_and_out) { starve("moving links", &with_halos, move_links, NULL); }

static lq_status hand_over_clover(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_clover) clover = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_device_memory) memory = NULL;
  lq_layout layout = LQ_INIT(lq_layout);
  LQ_TRY(hot_gauge(context, &gauge));
  AGAIN(lq_clover_new(context, size, NULL, &clover));
  AGAIN(lq_clover_compute(clover, gauge, 0.1));
  AGAIN(lq_operator_new(gauge, &(lq_operator_options){ sizeof(lq_operator_options), .action = LQ_CLOVER }, &op));
  AGAIN(lq_operator_set_clover(op, clover, true));
  AGAIN(lq_device_memory_new(context, MOST_REALS * sizeof(double), &memory));
  LQ_TRY(lq_clover_layout(clover, LQ_CLOVER_PACKED, &layout));
  layout.memory = LQ_ON_DEVICE;
  AGAIN(lq_clover_export_as(clover, &layout, lq_device_memory_pointer(memory)));
  return lq_device_memory_read(memory, 0, sizeof *result, result);
}

TEST(starve_physics, clover_fields) {
  if (!lq_backend_table(&test_context()->backend, LQ_TABLE_KERNEL)) SKIP("the backend has no arrays of its own");
  starve("a clover field", NULL, hand_over_clover, NULL);
}

static lq_status measure(lq_context *context, void *action, double *result) {
  const lq_propagator_options options = { sizeof options, .source_smearing = { 0.2, 1 },
                                          .momenta = (const int[]){ 1, 0, 0 }, .momentum_count = 1 };
  const lq_solve_options solve = { sizeof solve, .tolerance = 1e-2 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_correlators) correlators = NULL;
  LQ_TRY(lq_gauge_new(context, size, NULL, &gauge));
  LQ_TRY(lq_operator_new(gauge, action, &op));
  const lq_status status = lq_propagator_measure(op, &options, &solve, &correlators, NULL);
  CU_ASSERT((status == LQ_OK) == (correlators != NULL));
  LQ_TRY(status);
  *result = 0;
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(correlators, i)); i++)
    *result += lq_correlators_get(correlators, name)[0];
  return LQ_OK;
}

TEST(starve_physics, propagator) {
  lq_operator_options action = { sizeof action, LQ_MOBIUS, .mass = 0.9, .m5 = 0.2, .b = 1, .ls = 2 };
  starve("a domain-wall propagator", NULL, measure, &action);
}

enum { CONFIGURATIONS = 5 };

static lq_status analyse_into(lq_correlators *sets[CONFIGURATIONS], double *result) {
  for (int i = 0; i < CONFIGURATIONS; i++) {
    AGAIN(lq_correlators_new(8, &sets[i]));
    AGAIN(lq_correlators_set(
      sets[i], "pion",
      (const double[]){ 27, 10 + 0.1 * i, 3.8, 1.5, 1 + 0.1 * (i % 2), 1.5 + 0.05 * i, 3.6 + 0.1 * (i % 3), 10 }));
  }
  const lq_correlators *const *ensemble = (const lq_correlators *const *)sets;
  g_autoptr(lq_correlators) mean = NULL;
  g_autoptr(lq_correlators) error = NULL;
  lq_mass_fit fit = LQ_INIT(lq_mass_fit);
  double effective[2][4];
  AGAIN(lq_ensemble_average(ensemble, CONFIGURATIONS, NULL, &mean, &error));
  AGAIN(lq_ensemble_fit(ensemble, CONFIGURATIONS, NULL, LQ_PION, &fit));
  AGAIN(lq_ensemble_effective_mass(ensemble, CONFIGURATIONS, NULL, LQ_PION, effective[0], effective[1]));
  *result =
    lq_correlators_get(mean, "pion")[1] + lq_correlators_get(error, "effective_mass")[1] + fit.error + effective[1][0];
  return LQ_OK;
}

static lq_status analyse(G_GNUC_UNUSED lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  lq_correlators *sets[CONFIGURATIONS] = { NULL };
  const lq_status status = analyse_into(sets, result);
  for (int i = 0; i < CONFIGURATIONS; i++) lq_correlators_free(sets[i]);
  return status;
}

TEST(starve_physics, statistics) {
  SKIP_UNLESS_ALONE();
  starve("an ensemble", NULL, analyse, NULL);
}
