/* Heavy quarks, whose far time slices a global residual says nothing about. */
#include "core/hadron/hadron.h"
#include "tests/support/problem.h"

#include <math.h>

static const int size[4] = { 2, 2, 2, 64 };
enum { LENGTH = 64 };

static naive_field *point_source(const problem *task) {
  naive_field *source = naive_field_zero(size, task->in->shape);
  source->values[0] = 1;
  return source;
}

static double slice_norm(const naive_field *field, int t) {
  const size_t length = naive_field_length(field) / LENGTH;
  double sum = 0;
  for (size_t i = 0; i < length; i++) sum += pow(cabs(field->values[t * length + i]), 2);
  return sqrt(sum);
}

/* x += (b - M x) / diagonal has no global sum, so its rounding is relative to each slice. */
static naive_field *relax(const problem *task, const naive_field *source, double diagonal, int steps) {
  naive_field *x = naive_field_zero(size, source->shape);
  for (int step = 0; step < steps; step++) {
    g_autofree naive_field *image = naive_dirac_apply(task->dirac, x, LQ_SITES_ALL, false);
    for (size_t i = 0; i < naive_field_length(x); i++)
      x->values[i] += (source->values[i] - image->values[i]) / diagonal;
  }
  return x;
}

static double worst_slice(const naive_field *got, const naive_field *want) {
  g_autofree naive_field *error = naive_field_sum(1, got, -1, want);
  double worst = 0;
  for (int t = 0; t < LENGTH; t++) worst = fmax(worst, slice_norm(error, t) / slice_norm(want, t));
  return worst;
}

TEST(tails, every_slice_matches_the_oracle) {
  const lq_operator_options actions[] = {
    { .action = LQ_WILSON, .mass = 6 },
    { .action = LQ_TWISTED_MASS, .mass = 6, .mu = 0.5, .csw = 1 },
    { .action = LQ_STAGGERED, .mass = 9 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_auto(rig) r = { 0 };
    g_autofree char *name = g_strdup_printf("heavy quark %zu", i);
    MUST(rig_init(&r, problem_with(name, actions[i], size, NAIVE_SMOOTH, 1), (rig_options){ 0 }));
    g_autofree naive_field *source = point_source(r.problem);
    g_autofree naive_field *want = relax(r.problem, source, actions[i].action == LQ_STAGGERED ? 9 : 10, 110);
    g_autofree naive_field *got = NULL;
    lq_solve_result result;
    AT_MOST(slice_norm(want, LENGTH / 2) / slice_norm(want, 0), 1e-25, "the depth of the tail");
    MUST(rig_solve(&r, source, (lq_solve_options){ 0 }, NULL, &got));
    AT_MOST(0.1, worst_slice(got, want), "%s: the global rule alone", name);
    for (int precision = 16; precision <= 64; precision *= 2) {
      MUST(rig_solve(&r, source, (lq_solve_options){ .slice_tolerance = 3e-8, .inner_precision = precision }, &result,
                     &got));
      AT_MOST(worst_slice(got, want), 1e-7, "%s in %d bits", name, precision);
      AT_MOST(result.slice_residual, 3e-8, "the residual that is reported");
    }
  }
}

/* The slice at the far boundary is next to the source's, but no link joins them. */
TEST(tails, an_open_boundary_hides_no_slice) {
  problem task = { .name = "open", .options = { sizeof task.options, LQ_STAGGERED, .mass = 9 } };
  g_autofree naive_gauge *links = task.links = naive_gauge_new(size, NAIVE_SMOOTH, 4);
  naive_gauge_open(links);
  g_autoptr(naive_dirac) dirac = task.dirac = naive_dirac_new(links, &task.options);
  g_autofree naive_field *source = naive_field_zero(size, (naive_shape){ 1, 1, 1, 1, 3 });
  source->values[0] = 1;
  g_autofree naive_field *want = relax(&task, source, 9, 160);
  g_autofree naive_field *got = NULL;
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, &task, (rig_options){ 0 }));
  MUST(rig_solve(&r, source, (lq_solve_options){ .slice_tolerance = 3e-8 }, NULL, &got));
  AT_MOST(worst_slice(got, want), 1e-7, "the worst slice");
}

TEST(tails, the_heavy_quark_residual_is_a_stopping_rule) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_with("mass 1", (lq_operator_options){ .mass = 1 }, size, NAIVE_SMOOTH, 1),
                (rig_options){ 0 }));
  g_autofree naive_field *source = point_source(r.problem);
  g_autofree naive_field *x = NULL;
  lq_solve_result result;
  MUST(rig_solve(&r, source, (lq_solve_options){ .tolerance = 1e-3, .heavy_quark_tolerance = 1e-7 }, &result, &x));
  g_autofree naive_field *image = naive_dirac_apply(r.problem->dirac, x, LQ_SITES_ALL, false);
  double sum = 0;
  for (size_t site = 0; site < naive_volume(size); site++) {
    double residual = 0;
    double solution = 0;
    for (size_t i = 12 * site; i < 12 * (site + 1); i++) {
      residual += pow(cabs(source->values[i] - image->values[i]), 2);
      solution += pow(cabs(x->values[i]), 2);
    }
    sum += residual / solution;
  }
  const double want = sqrt(sum / (double)naive_volume(size));
  AT_MOST(want, 1e-7, "the oracle's heavy-quark residual");
  AT_MOST(fabs(result.heavy_quark_residual - want), 1e-3 * want + 1e-14, "the one that is reported");
}

static lq_status free_wall(double mass, lq_correlators **out) {
  const lq_operator_options action = { .struct_size = sizeof action, .mass = mass };
  const lq_propagator_options wall = { .struct_size = sizeof wall, .source = LQ_SOURCE_WALL };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  LQ_TRY(lq_gauge_new(test_context(), size, NULL, &gauge));
  LQ_TRY(lq_operator_new(gauge, &action, &op));
  return lq_propagator_measure(op, &wall, NULL, out, NULL);
}

/* A free quark at rest falls by 1 + m on each slice, so the pion is a cosh of the mass 2 ln(1 + m). */
TEST(tails, a_default_job_is_right_on_every_slice) {
  static const double masses[] = { 1, 20 };
  for (size_t i = 0; i < G_N_ELEMENTS(masses); i++) {
    g_autoptr(lq_correlators) got = NULL;
    MUST(free_wall(masses[i], &got));
    const double *pion = lq_correlators_get(got, "pion");
    const double mass = 2 * log(1 + masses[i]);
    for (int t = 2; t < LENGTH; t++)
      AT_MOST(fabs(pion[t] / pion[1] * cosh(mass * (1 - 0.5 * LENGTH)) / cosh(mass * (t - 0.5 * LENGTH)) - 1), 1e-6,
              "m = %g, t = %d", masses[i], t);
  }
}

TEST(tails, slices_beyond_the_range_of_doubles_are_null) {
  g_autoptr(lq_correlators) got = NULL;
  MUST(free_wall(1e6, &got));
  const double *pion = lq_correlators_get(got, "pion");
  AT_MOST(fabs(pion[11] / pion[10] * pow(1 + 1e6, 2) - 1), 1e-6, "a slice within the range");
  CU_ASSERT(isnan(pion[LENGTH / 2]) && isnan(lq_correlators_get(got, "nucleon")[LENGTH / 2]));
}

/* At this mass a free quark grows tenfold on each slice, and the source's own slice is 1e-120 of the next. */
TEST(tails, a_slice_that_is_lost_in_its_neighbours_is_null) {
  g_autoptr(lq_correlators) got = NULL;
  MUST(free_wall(-0.9, &got));
  const double *pion = lq_correlators_get(got, "pion");
  CU_ASSERT(isnan(pion[0]));
  AT_MOST(fabs(pion[1] / pion[2] / 100 - 1), 1e-6, "the slices beside it");
}

TEST(tails, a_light_quark_takes_no_more_iterations) {
  static const int short_size[4] = { 4, 4, 4, 16 };
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_with("light", (lq_operator_options){ .mass = -0.2 }, short_size, NAIVE_SMOOTH, 1),
                (rig_options){ 0 }));
  g_autofree naive_field *source = naive_field_zero(short_size, r.problem->in->shape);
  g_autofree naive_field *x = NULL;
  lq_solve_result plain;
  lq_solve_result sliced;
  source->values[0] = 1;
  MUST(rig_solve(&r, source, (lq_solve_options){ 0 }, &plain, &x));
  MUST(rig_solve(&r, source, (lq_solve_options){ .slice_tolerance = 3e-8 }, &sliced, &x));
  CU_ASSERT_EQUAL(sliced.iterations, plain.iterations);
}
