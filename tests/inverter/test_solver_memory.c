/* Operators, solvers and multigrid when memory runs out. */
#include "core/multigrid/multigrid.h"
#include "tests/support/problem.h"
#include "tests/support/starve.h"

typedef struct job {
  problem *task;
  lq_status (*work)(lq_operator *op, lq_field *x, const lq_field *b, lq_method method);
  lq_method method;
} job;

/* On several ranks a failure may surface in a later call, so the work is repeated as a whole. */
static lq_status work_and_measure(const job *self, lq_operator *op, lq_field *x, const lq_field *b, double *result) {
  LQ_TRY(self->work(op, x, b, self->method));
  return lq_field_norm2(x, result);
}

static lq_status run_job(lq_context *context, void *user, double *result) {
  const job *self = user;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  LQ_TRY(fixture_gauge_new(context, self->task->links, &gauge));
  LQ_TRY(fixture_field_new(context, self->task->in, LQ_SITES_ALL, 64, &b));
  AGAIN(lq_operator_new(gauge, &self->task->options, &op));
  AGAIN(lq_field_new_like(b, &x));
  AGAIN(work_and_measure(self, op, x, b, result));
  return LQ_OK;
}

static void starve_job(problem_action action, const int size[4], job self, unsigned self_halo) {
  const lq_context_options options = { sizeof options, .self_halo = self_halo, .halo_depth = action == ASQTAD ? 3 : 0 };
  self.task = problem_get(action, size, NAIVE_SMOOTH, 1);
  starve(self.task->name, &options, run_job, &self);
}

/* A repeated solve has the same bits, so it need not go far. */
static lq_status solve(lq_operator *op, lq_field *x, const lq_field *b, lq_method method) {
  return lq_solve(op, x, b, &(lq_solve_options){ sizeof(lq_solve_options), method, .tolerance = 0.2 }, NULL);
}

static const int tiny[4] = { 2, 2, 2, 12 };

TEST(starve_solver, bicgstab_with_halos) { starve_job(CLOVER, tiny, (job){ .work = solve }, 8); }
TEST(starve_solver, gcr) { starve_job(TWISTED_CLOVER, tiny, (job){ .work = solve, .method = LQ_METHOD_GCR }, 0); }
TEST(starve_solver, domain_wall) { starve_job(MOBIUS_GPARITY, tiny, (job){ .work = solve }, 0); }
TEST(starve_solver, long_links) {
  starve_job(ASQTAD, (int[]){ 4, 4, 4, 4 * lq_context_rank_count(test_context()) }, (job){ .work = solve }, 0);
}

static lq_status solve_shifted(lq_operator *op, lq_field *x, const lq_field *b, G_GNUC_UNUSED lq_method method) {
  const lq_solve_options options = { sizeof options, .tolerance = 0.2 };
  g_autoptr(lq_field) other = NULL;
  LQ_TRY(lq_field_new_like(x, &other));
  return lq_solve_shifted(op, (lq_field *[]){ other, x }, (double[]){ 0.1, 1 }, 2, b, &options, NULL, NULL);
}

TEST(starve_solver, shifts) { starve_job(STAGGERED, tiny, (job){ .work = solve_shifted }, 0); }

static lq_status solve_by_multigrid(lq_operator *op, lq_field *x, const lq_field *b, lq_method method) {
  const lq_multigrid_options options = { sizeof options,         .block = { { 2, 2, 2, 1 }, { 1, 1, 1, 2 } },
                                         .vectors = { 2, 2 },    .relaxation_steps = 2,
                                         .smoothing_steps = 2,   .coarse_smoothing_steps = 1,
                                         .coarse_iterations = 1, .coarsest_iterations = 2 };
  LQ_TRY(lq_operator_set_mass(op, 0.1));
  LQ_TRY(lq_multigrid_setup(op, &options));
  LQ_TRY(lq_operator_set_mass(op, 0.2));
  return solve(op, x, b, method);
}

TEST(starve_multigrid, set_up_and_solve) {
  starve_job(WILSON, tiny, (job){ .work = solve_by_multigrid, .method = LQ_METHOD_MULTIGRID }, 0);
}

/* The kernels number a vector's sites in 32 bits, whatever memory there is. */
TEST(solve_limits, a_vector_with_too_many_sites_is_refused) {
  const lq_field_shape shape = { sizeof shape, LQ_SITES_ALL, .ls = LQ_MAX_LS };
  g_autoptr(lq_field) field = NULL;
  REFUSED(lq_field_new(test_context(), (int[]){ 96, 96, 96, 96 }, &shape, &field), LQ_ERR_GEOMETRY, "more ranks");
}
