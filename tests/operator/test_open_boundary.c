/* Quarks on a field with open boundaries in time. */
#include "core/hadron/hadron.h"
#include "tests/support/fixture.h"

#include <math.h>

static const int size[4] = { 4, 2, 4, 8 };

static void clear_outer_slices(naive_field *field) {
  const size_t slice = naive_field_length(field) / size[3];
  for (size_t i = 0; i < slice; i++) field->values[i] = field->values[(size[3] - 1) * slice + i] = 0;
}

/* The periodic oracle between projectors on the inner slices, plus cF - 1 on the first and the last of those. */
static naive_field *naive_open_apply(const naive_dirac *dirac, const naive_field *in, double cf, bool dagger) {
  g_autofree naive_field *inner = naive_field_only(in, LQ_SITES_ALL);
  clear_outer_slices(inner);
  naive_field *out = naive_dirac_apply(dirac, inner, LQ_SITES_ALL, dagger);
  const size_t slice = naive_field_length(in) / size[3];
  for (size_t i = slice; i < 2 * slice; i++) {
    const size_t late = i + (size[3] - 3) * slice;
    out->values[i] += (cf - 1) * inner->values[i];
    out->values[late] += (cf - 1) * inner->values[late];
  }
  clear_outer_slices(out);
  return out;
}

static void check_operator(lq_operator_options action) {
  action.struct_size = sizeof action;
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 1);
  naive_gauge_open(links);
  g_autoptr(naive_dirac) dirac = naive_dirac_new(links, &action);
  g_autofree naive_field *values = naive_dirac_random(dirac, 2, 3);
  const double cf = action.cf != 0 ? action.cf : 1;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) in = NULL;
  g_autoptr(lq_field) out = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_operator_new(gauge, &action, &op));
  MUST(fixture_field_new(test_context(), values, LQ_SITES_ALL, 64, &in));
  MUST(lq_field_new_like(in, &out));
  for (int dagger = 0; dagger < 2; dagger++) {
    g_autofree naive_field *want = naive_open_apply(dirac, values, cf, dagger);
    MUST(lq_operator_apply(op, out, in, dagger));
    AT_MOST(fixture_field_error(out, want), naive_tolerance(64), "action %d, dagger %d", action.action, dagger);
  }
  MUST(lq_solve(op, out, in, NULL, NULL));
  g_autofree naive_field *solution = fixture_field_gather(out);
  g_autofree naive_field *image = naive_open_apply(dirac, solution, cf, false);
  clear_outer_slices(values);
  AT_MOST(naive_field_distance(image, values), 1e-10, "the residual of action %d", action.action);
  clear_outer_slices(solution);
  AT_MOST(fixture_field_error(out, solution), 0, "the solution on the outer slices");
}

TEST(open_boundary, the_operator_is_that_of_openqcd) {
  check_operator((lq_operator_options){ .action = LQ_WILSON, .mass = 0.3 });
  check_operator((lq_operator_options){ .action = LQ_WILSON, .mass = 0.3, .cf = 1.3 });
  check_operator((lq_operator_options){ .action = LQ_WILSON, .mass = 0.3, .representation = LQ_ADJOINT });
  check_operator((lq_operator_options){ .action = LQ_CLOVER, .mass = 0.3, .csw = 1.5, .cf = 0.9 });
  check_operator((lq_operator_options){ .action = LQ_TWISTED_MASS, .mass = 0.1, .mu = 0.2, .cf = 1.2 });
  check_operator((lq_operator_options){ .action = LQ_TWISTED_MASS, .mass = 0.1, .mu = 0.2, .csw = 1 });
}

TEST(open_boundary, a_free_pion_is_one_exponential) {
  const lq_operator_options action = { .struct_size = sizeof action, .mass = 0.1 };
  const lq_propagator_options wall = { .struct_size = sizeof wall, .source = LQ_SOURCE_WALL };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_UNIT, 0);
  naive_gauge_open(links);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_correlators) got = NULL;
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_operator_new(gauge, &action, &op));
  MUST(lq_propagator_measure(op, &wall, NULL, &got, &result));
  CU_ASSERT_EQUAL(result.source_at[3], 1);
  const double *pion = lq_correlators_get(got, "pion");
  const double *mass = lq_correlators_get(got, "effective_mass");
  for (int t = 1; t < size[3] - 3; t++) AT_MOST(fabs(mass[t] - 2 * log(1.1)), 1e-7, "t = %d", t);
  CU_ASSERT(pion[size[3] - 2] == 0 && pion[size[3] - 1] == 0 && isnan(mass[size[3] - 3]));
}

/* Only the outer quarters are rough. */
TEST(open_boundary, the_energy_comes_from_the_central_half) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_UNIT, 0);
  g_autofree naive_gauge *rough = naive_gauge_new(size, NAIVE_RANDOM, 2);
  for (size_t i = 0; i < 4 * naive_volume(size) / size[3]; i++) links->links[i] = rough->links[i];
  g_autoptr(lq_gauge) gauge = NULL;
  double energy = 0;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_gauge_energy_charge(gauge, &energy, NULL));
  AT_MOST(0.01, energy, "the energy of the periodic field");
  naive_gauge_open(links);
  MUST(fixture_gauge_import(gauge, links));
  MUST(lq_gauge_energy_charge(gauge, &energy, NULL));
  AT_MOST(fabs(energy), 1e-28, "the energy of the open field");
}
