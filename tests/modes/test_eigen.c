/* Eigenvalues against dense matrices and the free field, and eigenvectors against the oracle. */
#include "core/modes/modes.h"
#include "tests/support/problem.h"
#include "tests/support/starve.h"

#include <lapacke.h>
#include <math.h>

static const int tiny[4] = { 2, 2, 2, 4 };
static const double tolerance = 1e-9;

#define EIGEN(...) (&(lq_eigen_options){ sizeof(lq_eigen_options), .count = __VA_ARGS__ })

/* The matrix of lq_eigen_options, as the header defines it. */
static naive_field *oracle_apply(const problem *p, bool even_odd, const naive_field *in) {
  const naive_dirac *dirac = p->dirac;
  if (!even_odd || dirac->shape.spins == 1) {
    g_autofree naive_field *between = naive_dirac_apply(dirac, in, LQ_SITES_ALL, false);
    return naive_dirac_apply(dirac, between, LQ_SITES_ALL, true);
  }
  const bool left = p->options.csw != 0;
  const bool right = p->options.ls != 0;
  naive_field *v = naive_field_only(in, LQ_SITES_EVEN);
  for (int step = 0; step < 6; step++) {
    if (step % 3 != 1 && !(step == 0 || step == 5 ? left : right)) continue;
    g_autofree naive_field *before = v;
    v = step % 3 == 1 ? naive_dirac_apply(dirac, before, LQ_SITES_EVEN, step < 3)
                      : naive_local_apply(dirac->local_inverse, before, step < 3);
  }
  return v;
}

static void expect_eigenvectors(const rig *r, const lq_modes *modes, bool even_odd, double most) {
  const int count = lq_modes_count(modes);
  g_autoptr(lq_field) field = NULL;
  MUST(lq_operator_new_field(r->op, LQ_SITES_ALL, 64, count, &field));
  MUST(lq_modes_get(modes, 0, field));
  g_autofree naive_field *vectors = fixture_field_gather(field);
  g_autofree naive_field *applied = oracle_apply(r->problem, even_odd, vectors);
  for (int k = 0; k < count; k++) {
    g_autofree naive_field *v = naive_field_vectors(vectors, k, 1);
    g_autofree naive_field *av = naive_field_vectors(applied, k, 1);
    g_autofree naive_field *rest = naive_field_sum(1, av, -lq_modes_values(modes)[k], v);
    const double residual = sqrt(creal(naive_field_dot(rest, rest, 0)));
    AT_MOST(residual, most, "%s: residual %d", r->name, k);
    AT_MOST(fabs(residual - lq_modes_residuals(modes)[k]), 1e-3 * most, "%s: the reported residual %d", r->name, k);
    for (int j = 0; j <= k; j++) {
      g_autofree naive_field *w = naive_field_vectors(vectors, j, 1);
      AT_MOST(cabs(naive_field_dot(w, v, 0) - (j == k)), most / 100, "%s: the product of %d and %d", r->name, j, k);
    }
  }
}

/* The numbers in a field of one vector at which the matrix has its unknowns. */
static GArray *unknowns(const problem *p, bool even_odd) {
  GArray *places = g_array_new(FALSE, FALSE, sizeof(size_t));
  g_autofree naive_field *random = naive_dirac_random(p->dirac, 1, 1);
  g_autofree naive_field *kept = naive_field_only(random, even_odd ? LQ_SITES_EVEN : LQ_SITES_ALL);
  for (size_t i = 0; i < naive_field_length(kept); i++)
    if (kept->values[i] != 0) g_array_append_val(places, i);
  return places;
}

/* All the eigenvalues, rising. */
static double *dense_values(const problem *p, bool even_odd, int *n) {
  g_autoptr(GArray) places = unknowns(p, even_odd);
  const size_t *place = (const size_t *)places->data;
  *n = (int)places->len;
  g_autofree double complex *matrix = g_new(double complex, (size_t)places->len * places->len);
  for (long j = 0; j < *n; j++) {
    g_autofree naive_field *unit = naive_field_zero(p->dirac->size, p->dirac->shape);
    unit->values[place[j]] = 1;
    g_autofree naive_field *column = oracle_apply(p, even_odd, unit);
    for (long i = 0; i < *n; i++) matrix[i + *n * j] = column->values[place[i]];
  }
  double *values = g_new(double, places->len);
  CU_ASSERT_EQUAL(LAPACKE_zheev(LAPACK_COL_MAJOR, 'N', 'U', *n, matrix, *n, values), 0);
  return values;
}

static void expect_dense_values(problem *p, bool even_odd, int count) {
  int n = 0;
  g_autofree double *want = dense_values(p, even_odd, &n);
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, p, (rig_options){ 0 }));
  for (int largest = 0; largest < 2; largest++) {
    g_autoptr(lq_modes) modes = NULL;
    MUST(lq_eigen_solve(r.op, EIGEN(count, largest, even_odd, .tolerance = tolerance), &modes, NULL));
    CU_ASSERT_EQUAL_FATAL(lq_modes_count(modes), count);
    for (int k = 0; k < count; k++)
      AT_MOST(fabs(lq_modes_values(modes)[k] - want[largest ? n - 1 - k : k]), 1e-13 * want[n - 1],
              "%s: value %d from the %s", r.name, k, largest ? "top" : "bottom");
    expect_eigenvectors(&r, modes, even_odd, tolerance);
  }
}

TEST(eigen, domain_walls_match_a_dense_matrix) {
  const lq_operator_options shamir = { .action = LQ_DOMAIN_WALL, .mass = 0.01, .m5 = 1.8, .ls = 2 };
  expect_dense_values(problem_with("short shamir", shamir, tiny, NAIVE_SMOOTH, 1), false, 7);
  expect_dense_values(problem_get(ZMOBIUS, tiny, NAIVE_SMOOTH, 1), true, 7);
}

/* The twisted quarks are asked for a large share of their values, and the
 * staggered ones for all. */
TEST(eigen, other_actions_match_a_dense_matrix) {
  expect_dense_values(problem_get(TWISTED_CLOVER, tiny, NAIVE_RANDOM, 1), true, 70);
  expect_dense_values(problem_get(ANGLES, tiny, NAIVE_SMOOTH, 1), true, 1);
  expect_dense_values(problem_get(ADJOINT, tiny, NAIVE_RANDOM, 1), true, 5);
  expect_dense_values(problem_get(STAGGERED, tiny, NAIVE_RANDOM, 1), false, 96);
  expect_dense_values(problem_get(STAGGERED, tiny, NAIVE_RANDOM, 1), true, 9);
}

TEST(eigen, has_no_modes_on_the_slices_where_quarks_vanish) {
  const int size[4] = { 2, 2, 2, 8 };
  g_auto(rig) r = { 0 };
  g_autoptr(lq_modes) modes = NULL;
  g_autoptr(lq_field) field = NULL;
  MUST(rig_init(&r, problem_get(CLOVER, size, NAIVE_SMOOTH, 1), (rig_options){ 0 }));
  g_autofree naive_gauge *links = naive_gauge_copy(r.problem->links);
  naive_gauge_open(links);
  MUST(fixture_gauge_import(r.gauge, links));
  MUST(lq_eigen_solve(r.op, EIGEN(4), &modes, NULL));
  MUST(lq_operator_new_field(r.op, LQ_SITES_ALL, 64, 4, &field));
  MUST(lq_modes_get(modes, 0, field));
  g_autofree naive_field *vectors = fixture_field_gather(field);
  for (size_t site = 0; site < naive_volume(size); site++)
    CU_ASSERT((vectors->values[naive_offset(vectors, site, 3)] == 0) == (naive_point_of(size, site).x[3] % 7 == 0));
  REFUSED(lq_eigen_plan(r.op, EIGEN(6 * 8 * 12 + 1), NULL, NULL), LQ_ERR_ARGUMENT, "only 576");
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* One for each momentum, rising. */
static double *free_values(const int size[4], const lq_operator_options *o) {
  double *values = g_new0(double, naive_volume(size));
  for (size_t site = 0; site < naive_volume(size); site++) {
    double mass = o->mass;
    for (int mu = 0; mu < 4; mu++) {
      const double p = 2 * G_PI * (naive_point_of(size, site).x[mu] + (mu == 3 && !o->periodic_time) / 2.0) / size[mu];
      values[site] += sin(p) * sin(p);
      if (o->action == LQ_WILSON) mass += 1 - cos(p);
    }
    values[site] += mass * mass;
  }
  qsort(values, naive_volume(size), sizeof *values, compare_doubles);
  return values;
}

static void expect_free_values(const char *name, lq_operator_options action, const int size[4], int count,
                               bool largest) {
  const int copies = action.action == LQ_WILSON ? 12 : 3;
  g_autofree double *want = free_values(size, &action);
  g_auto(rig) r = { 0 };
  g_autoptr(lq_modes) modes = NULL;
  MUST(rig_init(&r, problem_with(name, action, size, NAIVE_UNIT, 1), (rig_options){ 0 }));
  MUST(lq_eigen_solve(r.op, EIGEN(count, largest, .tolerance = tolerance), &modes, NULL));
  for (int k = 0; k < count; k++)
    AT_MOST(fabs(lq_modes_values(modes)[k] - want[largest ? (int)naive_volume(size) - 1 - k / copies : k / copies]),
            1e-12, "%s: value %d of %d", name, k, count);
  expect_eigenvectors(&r, modes, false, tolerance);
}

/* Each count ends past a group with more copies than a block has vectors. The massless quarks have zero modes. */
TEST(eigen, finds_every_copy_on_a_free_field) {
  const int size[4] = { 4, 4, 4, 8 };
  const lq_operator_options massless = { .action = LQ_STAGGERED, .periodic_time = true };
  expect_free_values("wilson", problem_options(WILSON), (const int[]){ 2, 2, 4, 8 }, 53, false);
  expect_free_values("wilson", problem_options(WILSON), tiny, 26, true);
  expect_free_values("massless staggered", massless, size, 51, false);
  expect_free_values("staggered", problem_options(STAGGERED), size, 101, false);
}

TEST(eigen, takes_32_bits_and_halos) {
  g_auto(rig) r = { 0 };
  g_autoptr(lq_modes) modes = NULL;
  lq_eigen_result result = LQ_INIT(lq_eigen_result);
  MUST(rig_init(&r, problem_get(STAGGERED, problem_solver_size, NAIVE_RANDOM, 1), (rig_options){ .self_halo = 9 }));
  MUST(lq_eigen_solve(r.op, EIGEN(20, .even_odd = true, .precision = 32, .tolerance = 1e-3), &modes, &result));
  expect_eigenvectors(&r, modes, true, 1e-3);
  g_clear_pointer(&modes, lq_modes_free);
  REFUSED(lq_eigen_solve(r.op, EIGEN(2, .even_odd = true, .precision = 32, .tolerance = 1e-10), &modes, &result),
          LQ_ERR_CONVERGENCE, "use 64 bits");
  CU_ASSERT_PTR_NULL(modes);
}

TEST(eigen, gives_those_that_converged) {
  enum { COUNT = 40 };
  g_auto(rig) r = { 0 };
  g_autoptr(lq_modes) all = NULL;
  g_autoptr(lq_modes) some = NULL;
  lq_eigen_result result = LQ_INIT(lq_eigen_result);
  MUST(rig_init(&r, problem_get(STAGGERED, problem_solver_size, NAIVE_SMOOTH, 1), (rig_options){ 0 }));
  MUST(lq_eigen_solve(r.op, EIGEN(COUNT, .even_odd = true), &all, &result));
  for (int most = result.iterations / 2; !some && most < result.iterations; most += result.iterations / 12)
    REFUSED(lq_eigen_solve(r.op, EIGEN(COUNT, .even_odd = true, .max_iterations = most), &some, NULL),
            LQ_ERR_CONVERGENCE, "allow more iterations");
  CU_ASSERT_FATAL(lq_modes_count(some) > 0 && lq_modes_count(some) < COUNT);
  for (int k = 0; k < lq_modes_count(some); k++)
    AT_MOST(fabs(lq_modes_values(some)[k] - lq_modes_values(all)[k]), 1e-12, "value %d", k);
  expect_eigenvectors(&r, some, true, 1e-8);
}

/* i H, which is Hermitian, and has the eigenvalues +-2 s. */
static lq_status apply_i_hop(void *op, lq_field *out, const lq_field *in) {
  LQ_TRY(lq_operator_hop(op, out, in, false, LQ_REGION_ALL));
  return lq_field_axpby(out, (const double[]){ 0, 1 }, out, (const double[]){ 0, 0 });
}

static lq_status apply_zero(G_GNUC_UNUSED void *user, lq_field *out, G_GNUC_UNUSED const lq_field *in) {
  return lq_field_zero(out);
}

TEST(eigen, takes_an_indefinite_map) {
  g_auto(rig) r = { 0 };
  g_autoptr(lq_field) model = NULL;
  g_autoptr(lq_modes) squares = NULL;
  g_autoptr(lq_modes) modes = NULL;
  MUST(rig_init(&r, problem_get(STAGGERED, problem_solver_size, NAIVE_RANDOM, 1), (rig_options){ 0 }));
  lq_linear_map map = { sizeof map, apply_i_hop, .user = r.op };
  const double mass = r.problem->options.mass;
  MUST(lq_operator_new_field(r.op, LQ_SITES_ALL, 64, 1, &model));
  MUST(lq_eigen_solve(r.op, EIGEN(3, .largest = true, .even_odd = true), &squares, NULL));
  MUST(lq_eigen_solve_map(&map, model, EIGEN(3), &modes, NULL));
  for (int k = 0; k < 3; k++)
    AT_MOST(fabs(lq_modes_values(modes)[k] + 2 * sqrt(lq_modes_values(squares)[k] - mass * mass)), 1e-12, "value %d",
            k);
  REFUSED(lq_deflation_use(r.op, modes), LQ_ERR_ARGUMENT, "of a map");
  REFUSED(lq_modes_save(modes, "unused"), LQ_ERR_UNSUPPORTED, "own matrix");
  REFUSED(lq_modes_get(modes, 3, model), LQ_ERR_ARGUMENT, "there are 3");
  g_clear_pointer(&modes, lq_modes_free);
  map.apply = apply_zero;
  MUST(lq_eigen_solve_map(&map, model, EIGEN(9), &modes, NULL));
  CU_ASSERT(lq_modes_count(modes) == 9 && lq_modes_values(modes)[8] == 0);
}

TEST(eigen, refuses_bad_options) {
  g_auto(rig) r = { 0 };
  lq_modes *modes = NULL;
  MUST(rig_init(&r, problem_get(WILSON, tiny, NAIVE_SMOOTH, 1), (rig_options){ 0 }));
  REFUSED(lq_eigen_solve(r.op, NULL, &modes, NULL), LQ_ERR_ARGUMENT, "count");
  REFUSED(lq_eigen_solve(r.op, EIGEN(385), &modes, NULL), LQ_ERR_ARGUMENT, "only 384");
  REFUSED(lq_eigen_solve(r.op, EIGEN(1, .precision = 16), &modes, NULL), LQ_ERR_ARGUMENT, "precision");
  REFUSED(lq_eigen_solve(r.op, EIGEN(1, .tolerance = NAN), &modes, NULL), LQ_ERR_ARGUMENT, "tolerance");
  REFUSED(lq_eigen_solve(r.op, EIGEN(1, .max_iterations = -1), &modes, NULL), LQ_ERR_ARGUMENT, "max_iterations");
  MUST(lq_operator_set_mass(r.op, -4));
  REFUSED(lq_eigen_solve(r.op, EIGEN(1, .even_odd = true), &modes, NULL), LQ_ERR_ARGUMENT, "no even-odd form");
}

/* The largest count that the refusal names does fit, and takes about what its plan says. */
static void expect_memory_as_planned(problem_action action, bool even_odd, size_t limit) {
  const problem *p = problem_get(action, problem_solver_size, NAIVE_RANDOM, 1);
  const lq_context_options limited = { sizeof limited, .no_tune = true,
                                       .memory_limit = limit / (size_t)lq_context_rank_count(test_context()) };
  g_auto(rig) r = { 0 };
  g_autoptr(lq_modes) modes = NULL;
  lq_eigen_options options = { sizeof options, 1000, .even_odd = even_odd, .precision = 32, .max_iterations = 1 };
  lq_memory_usage before = LQ_INIT(lq_memory_usage);
  lq_memory_usage after = LQ_INIT(lq_memory_usage);
  size_t bytes = 0;
  MUST(lq_context_new(&limited, &r.context));
  MUST(fixture_gauge_new(r.context, p->links, &r.gauge));
  MUST(lq_operator_new(r.gauge, &p->options, &r.op));
  CU_ASSERT_FATAL(REFUSED(lq_eigen_solve(r.op, &options, &modes, NULL), LQ_ERR_MEMORY, "at most "));
  options.count = (int)g_ascii_strtoll(strstr(lq_last_error(), "at most ") + strlen("at most "), NULL, 10) + 1;
  REFUSED(lq_eigen_plan(r.op, &options, NULL, NULL), LQ_ERR_MEMORY, "at most ");
  options.count--;
  MUST(lq_eigen_plan(r.op, &options, &bytes, NULL));
  MUST(lq_context_memory(r.context, &before));
  REFUSED(lq_eigen_solve(r.op, &options, &modes, NULL), LQ_ERR_CONVERGENCE, "allow more iterations");
  MUST(lq_context_memory(r.context, &after));
  AT_MOST((double)bytes / (double)(after.peak - before.used), 1.3, "%s: the estimate over the peak", p->name);
}

TEST(eigen, refuses_a_count_that_cannot_fit) {
  expect_memory_as_planned(CLOVER, false, 16 << 20);
  expect_memory_as_planned(MOBIUS, true, 24 << 20);
}

TEST(eigen, a_job_names_the_most_modes_that_fit_beside_it) {
  const problem *p = problem_get(MOBIUS, problem_solver_size, NAIVE_RANDOM, 1);
  const lq_context_options limited = { sizeof limited, .no_tune = true,
                                       .memory_limit = (64 << 20) / (size_t)lq_context_rank_count(test_context()) };
  g_auto(rig) r = { 0 };
  lq_solve_options solve = { sizeof solve, .deflate = 1000 };
  lq_job_estimate estimate = LQ_INIT(lq_job_estimate);
  MUST(lq_context_new(&limited, &r.context));
  MUST(fixture_gauge_new(r.context, p->links, &r.gauge));
  MUST(lq_operator_new(r.gauge, &p->options, &r.op));
  CU_ASSERT_FATAL(REFUSED(lq_propagator_estimate(r.op, NULL, &solve, &estimate), LQ_ERR_MEMORY, "deflate at most "));
  solve.deflate = (int)g_ascii_strtoll(strstr(lq_last_error(), "at most ") + strlen("at most "), NULL, 10);
  MUST(lq_propagator_estimate(r.op, NULL, &solve, &estimate));
  solve.deflate++;
  REFUSED(lq_propagator_estimate(r.op, NULL, &solve, &estimate), LQ_ERR_MEMORY, "deflate at most ");
}

static lq_status find_and_deflate(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  const lq_operator_options action = problem_options(STAGGERED);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) x = NULL;
  g_autoptr(lq_field) b = NULL;
  AGAIN(lq_gauge_new(context, tiny, NULL, &gauge));
  AGAIN(lq_gauge_randomize(gauge, 1));
  AGAIN(lq_operator_new(gauge, &action, &op));
  AGAIN(lq_operator_new_field(op, LQ_SITES_ALL, 64, 1, &b));
  AGAIN(lq_field_new_like(b, &x));
  LQ_TRY(lq_block_noise(b, 1));
  AGAIN(lq_solve(op, x, b, &(lq_solve_options){ sizeof(lq_solve_options), .tolerance = 0.05, .deflate = 1 }, NULL));
  AGAIN(lq_field_norm2(x, result));
  return LQ_OK;
}

TEST(starve_eigen, modes_and_deflation) { starve("deflation", NULL, find_and_deflate, NULL); }
