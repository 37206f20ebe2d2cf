/* Multigrid where it matters: on a quenched field, near the critical mass. */
#include "core/multigrid/multigrid.h"
#include "tests/support/fixture.h"

typedef struct light_quark {
  GString *log;
  lq_context *context;
  lq_gauge *gauge;
  lq_operator *op;
  lq_field *x, *b;
} light_quark;

static void light_quark_clear(light_quark *q) {
  lq_field_free(q->x);
  lq_field_free(q->b);
  lq_operator_free(q->op);
  lq_gauge_free(q->gauge);
  lq_context_free(q->context);
  if (q->log) g_string_free(q->log, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(light_quark, light_quark_clear)

static lq_status thermalise(lq_gauge *gauge) {
  lq_chain *chain = NULL;
  LQ_TRY(lq_gauge_randomize(gauge, 1));
  LQ_TRY(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 5.7, .seed = 1 }, &chain));
  const lq_status status = lq_chain_update(chain, 15);
  lq_chain_free(chain);
  return status;
}

/* Wilson quarks near maximal twist, for which the automatic choice starts with CG. */
static lq_status light_quark_init(light_quark *q, size_t memory_limit) {
  const lq_operator_options action = { sizeof action, LQ_TWISTED_MASS, .mass = -1.18, .mu = 0.004 };
  q->log = g_string_new(NULL);
  const lq_context_options options = { sizeof options, .no_tune = true, .memory_limit = memory_limit,
                                       .log = fixture_log, .user = q->log };
  LQ_TRY(lq_context_new(&options, &q->context));
  LQ_TRY(lq_gauge_new(q->context, (const int[]){ 8, 8, 8, 8 }, NULL, &q->gauge));
  LQ_TRY(thermalise(q->gauge));
  LQ_TRY(lq_operator_new(q->gauge, &action, &q->op));
  LQ_TRY(lq_operator_new_field(q->op, LQ_SITES_ALL, 64, 1, &q->b));
  LQ_TRY(lq_field_new_like(q->b, &q->x));
  return lq_null_noise(q->b, 99);
}

static lq_status solve(light_quark *q, lq_method method, int most, lq_solve_result *result) {
  *result = LQ_INIT(lq_solve_result);
  return lq_solve(q->op, q->x, q->b, &(lq_solve_options){ sizeof(lq_solve_options), method, .max_iterations = most },
                  result);
}

TEST(multigrid_critical, auto_takes_it_and_the_null_vectors_do_the_work) {
  if (test_context()->backend.info.accelerator) SKIP("an accelerator's lattice would have to be larger");
  g_auto(light_quark) q = { 0 };
  lq_solve_result adapted;
  lq_solve_result unadapted;
  MUST(light_quark_init(&q, 0));
  MUST(solve(&q, LQ_METHOD_AUTO, 0, &adapted));
  CU_ASSERT_FATAL(adapted.method == LQ_METHOD_MULTIGRID && fixture_logged(q.log, "changing to multigrid"));
  MUST(solve(&q, LQ_METHOD_MULTIGRID, 0, &adapted));

  /* With noise for null vectors, the same smoother does not get there in twice as many steps. */
  lq_field *noise = NULL;
  const lq_multigrid_options plan = lq_multigrid_of(q.op)->plan;
  MUST(lq_operator_new_field(q.op, LQ_SITES_ALL, plan.precision, plan.vectors[0], &noise));
  MUST(lq_null_noise(noise, 0));
  MUST(lq_multigrid_adopt(q.op, &plan, noise, 0));
  REFUSED(solve(&q, LQ_METHOD_MULTIGRID, 2 * adapted.iterations, &unadapted), LQ_ERR_CONVERGENCE, "not converged");
}

TEST(multigrid_critical, auto_decides_on_a_batch_from_one_vector) {
  if (test_context()->backend.info.accelerator) SKIP("an accelerator's lattice would have to be larger");
  g_auto(light_quark) q = { 0 };
  lq_solve_result result = LQ_INIT(lq_solve_result);
  const lq_solve_options options = { sizeof options, .tolerance = 1e-8 };
  g_autoptr(lq_field) x = NULL;
  g_autoptr(lq_field) b = NULL;
  MUST(light_quark_init(&q, 0));
  MUST(lq_operator_new_field(q.op, LQ_SITES_ALL, 64, 4, &b));
  MUST(lq_field_new_like(b, &x));
  MUST(lq_null_noise(b, 98));
  MUST(lq_operator_set_mass(q.op, 0));
  MUST(lq_solve(q.op, x, b, &options, &result));
  CU_ASSERT(result.method == LQ_METHOD_CG && !lq_multigrid_of(q.op));
  MUST(lq_operator_set_mass(q.op, -1.18));
  MUST(lq_solve(q.op, x, b, &options, &result));
  CU_ASSERT(result.method == LQ_METHOD_MULTIGRID && fixture_logged(q.log, "for each of 4 sources"));
  AT_MOST(result.iterations, 60, "the iterations, with none of CG");
}

TEST(multigrid_critical, auto_does_without_it_in_little_memory) {
  if (test_context()->backend.info.accelerator) SKIP("an accelerator's lattice would have to be larger");
  g_auto(light_quark) q = { 0 };
  lq_solve_result result;
  MUST(light_quark_init(&q, (20 << 20) / (size_t)lq_context_rank_count(test_context())));
  REFUSED(solve(&q, LQ_METHOD_MULTIGRID, 0, &result), LQ_ERR_MEMORY, "set-up needs");
  MUST(solve(&q, LQ_METHOD_AUTO, 0, &result));
  CU_ASSERT(result.method == LQ_METHOD_CG && fixture_logged(q.log, "multigrid cannot be used"));
}

static lq_status propagator_within(size_t limit, lq_correlators **out, int *vectors, size_t *peak) {
  const lq_solve_options solve = { sizeof solve, LQ_METHOD_MULTIGRID, .tolerance = 1e-8 };
  const lq_propagator_options options = { sizeof options, .no_baryons = true };
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  lq_job_estimate automatic = LQ_INIT(lq_job_estimate);
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  g_auto(light_quark) q = { 0 };
  LQ_TRY(light_quark_init(&q, limit));
  LQ_TRY(lq_operator_set_mass(q.op, -0.8));
  LQ_TRY(lq_propagator_estimate(q.op, &options, NULL, &automatic));
  LQ_TRY(lq_propagator_measure(q.op, &options, &solve, out, &result));
  LQ_TRY(lq_context_memory(q.context, &usage));
  CU_ASSERT(result.method == LQ_METHOD_MULTIGRID && result.residual <= 1e-8);
  CU_ASSERT(automatic.batch <= result.batch); /* it leaves room for multigrid */
  CU_ASSERT_EQUAL(fixture_logged(q.log, "fewer null vectors"), limit > 0);
  CU_ASSERT_EQUAL(q.op->exact.near[0].buffer == NULL, limit > 0);
  *vectors = lq_multigrid_of(q.op)->plan.vectors[0];
  *peak = usage.peak;
  return LQ_OK;
}

TEST(multigrid_critical, a_job_economises_to_fit_the_memory) {
  if (test_context()->backend.info.accelerator) SKIP("an accelerator's lattice would have to be larger");
  if (lq_context_rank_count(test_context()) > 1) SKIP("the limit is that of one rank");
  const size_t limit = 40 << 20;
  g_autoptr(lq_correlators) ample = NULL;
  g_autoptr(lq_correlators) tight = NULL;
  int vectors = 0;
  size_t peak = 0;
  MUST(propagator_within(0, &ample, &vectors, &peak));
  CU_ASSERT(vectors == 24 && peak > 2 * limit);
  MUST(propagator_within(limit, &tight, &vectors, &peak));
  CU_ASSERT(vectors < 24 && peak <= limit);
  AT_MOST(fixture_correlator_distance(ample, tight), 1e-6, "with %d vectors", vectors);
}
