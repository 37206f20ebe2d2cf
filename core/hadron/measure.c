/* The whole job: sources, solves in as large a batch as fits, and contractions. */
#include "core/hadron/hadron.h"
#include "core/solver/refine.h"

/* The slice tolerance, over the global one. A light quark meets it with no more work. At the default, the worst error
 * of C(t) was 6e-9, for Wilson, clover and staggered quarks whose pions fell by 1e-5 to 1e-43. */
static const double slices_over_global = 300;

/* But a loose tolerance still leaves each slice this right. */
static const double loosest_slices = 1e-3;

typedef struct job {
  lq_operator *op;
  lq_source_plan plan;
  lq_solve_options solve;
  lq_propagator_result result;
  lq_field_writer *writer;
  /* The solutions, and for the baryons of a twisted mass those for -mu. Each is the batch's own field where that has
   * all the columns. */
  lq_field *propagator, *partner;
  lq_correlators *parts; /* of the residual mass */
} job;

static void job_clear(job *j) {
  lq_field_writer_free(j->writer);
  lq_field_free(j->propagator);
  lq_field_free(j->partner);
  lq_correlators_free(j->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

static bool needs_partner(const job *j) {
  return j->op->options.mu != 0 && lq_source_plan_has_baryons(&j->plan, j->op);
}

static double column_bytes(const lq_operator *op, double sites) {
  return 2.0 * sizeof(double) * sites * op->shape.flavours * lq_propagator_columns(op);
}

/* The peak is during a solve, with its source and solution and any columns that are kept apart. */
static lq_status bytes_needed(const job *j, int batch, double *bytes) {
  const lq_operator *op = j->op;
  const int columns = lq_propagator_columns(op);
  size_t solver = 0;
  LQ_TRY(lq_solve_bytes(j->op, &j->solve, batch, &solver));
  const double held = 2.0 * batch * op->shape.ls + ((batch < columns) + needs_partner(j)) * columns;
  *bytes = (double)solver + held * column_bytes(op, (double)lq_local_volume(&op->lattice->geometry));
  return LQ_OK;
}

/* A divisor of the columns, so that every batch runs the same kernels. */
static lq_status choose_batch(job *j) {
  lq_context *context = j->op->lattice->context;
  const int columns = lq_propagator_columns(j->op);
  const int most = j->plan.options.batch ? MIN(j->plan.options.batch, columns) : columns;
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  LQ_TRY(lq_context_memory(context, &usage));
  double negated = -(double)usage.available;
  LQ_TRY(lq_reduce(context, &negated, 1, LQ_REDUCE_MAX));
  const double available = -negated;
  double needed = 0;
  for (int batch = most; batch > 0; batch--) {
    if (columns % batch) continue;
    LQ_TRY(bytes_needed(j, batch, &needed));
    if (needed > available) continue;
    if (batch < most)
      lq_log_once(context, j->plan.options.batch ? LQ_LOG_VERBOSE : LQ_LOG_INFO,
                  "the %d sources are solved for %d at a time, to fit the memory", columns, batch);
    j->result.batch = batch;
    return LQ_OK;
  }
  return lq_fail(LQ_ERR_MEMORY,
                 "out of memory: even one source at a time needs %.0f more bytes on each rank, and the %s backend has "
                 "%.0f; use more ranks or a smaller lattice",
                 needed, lq_context_backend(context), available);
}

static lq_status open_writer(job *j) {
  const lq_operator *op = j->op;
  const double bytes = column_bytes(op, lq_global_volume(&op->lattice->geometry)) * lq_propagator_columns(op);
  char description[160];
  lq_describe_propagator(op, &j->plan, description, sizeof description);
  const lq_field_write_options options = { .struct_size = sizeof options, .description = description };
  LQ_TRY(lq_file_check_writable(op->lattice->context, j->plan.options.save_path, (uint64_t)bytes));
  return lq_field_writer_new(op->lattice->context, j->plan.options.save_path, &options, &j->writer);
}

/* Replace the source by its solution. */
static lq_status solve_batch(job *j, lq_field **field) {
  g_autoptr(lq_field) b = g_steal_pointer(field);
  lq_solve_result solved = LQ_INIT(lq_solve_result);
  lq_propagator_result *result = &j->result;
  LQ_TRY(lq_field_new_like(b, field));
  const lq_status status = lq_solve(j->op, *field, b, &j->solve, &solved);
  if (!(solved.residual <= result->residual)) result->residual = solved.residual;
  result->iterations = MAX(result->iterations, solved.iterations);
  result->stop = solved.stop;
  result->method = solved.method;
  result->inner_precision = solved.inner_precision;
  result->setup_seconds += solved.setup_seconds;
  result->solve_seconds += solved.solve_seconds;
  return status;
}

/* Extract the midpoint or the physical solution, and add its norms to the parts of the residual mass. */
static lq_status extract(job *j, lq_field *q, const lq_field *psi, bool midpoint) {
  LQ_TRY(lq_operator_extract_solution(j->op, q, psi, midpoint));
  if (j->op->options.ls < 2) return LQ_OK;
  const double start = lq_now();
  double *row = NULL;
  LQ_TRY(lq_agree_failure(q->lattice->context,
                          lq_correlators_row(j->parts, midpoint ? LQ_ROW_MIDPOINT : LQ_ROW_LOCAL_PION, &row)));
  LQ_TRY(lq_add_slice_norms(q, j->plan.options.source_at, row));
  j->result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}

static lq_status solve_domain_wall(job *j, lq_field **field) {
  g_autoptr(lq_field) psi = NULL;
  LQ_TRY(lq_operator_new_field(j->op, LQ_SITES_ALL, 64, j->result.batch, &psi));
  LQ_TRY(lq_operator_embed_source(j->op, psi, *field));
  g_clear_pointer(field, lq_field_free);
  LQ_TRY(solve_batch(j, &psi));
  LQ_TRY(lq_propagator_new_field(j->op, j->result.batch, field));
  if (j->op->options.ls >= 2) LQ_TRY(extract(j, *field, psi, true));
  return extract(j, *field, psi, false);
}

static lq_status solve_columns(job *j, int first, lq_field **all) {
  const int batch = j->result.batch;
  g_autoptr(lq_field) field = NULL;
  const double start = lq_now();
  LQ_TRY(lq_propagator_new_field(j->op, batch, &field));
  LQ_TRY(lq_source_make(j->op, &j->plan, first, field));
  j->result.setup_seconds += lq_now() - start;
  LQ_TRY(lq_action_is_5d(j->op->options.action) ? solve_domain_wall(j, &field) : solve_batch(j, &field));
  if (j->writer && all == &j->propagator) LQ_TRY(lq_field_writer_append(j->writer, field));
  LQ_TRY(lq_propagator_smear(j->op, j->plan.options.sink_smearing, field));
  if (*all) return lq_field_copy_vectors(*all, first, field, 0, batch);
  *all = g_steal_pointer(&field);
  return LQ_OK;
}

static lq_status solve_all(job *j, lq_field **all) {
  const int columns = lq_propagator_columns(j->op);
  if (j->result.batch < columns) LQ_TRY(lq_propagator_new_field(j->op, columns, all));
  for (int first = 0; first < columns; first += j->result.batch) LQ_TRY(solve_columns(j, first, all));
  return LQ_OK;
}

/* All that the operator derives from the links is the same for both signs of mu, and multigrid follows. */
static lq_status solve_partner(job *j) {
  j->op->options.mu *= -1;
  const lq_status status = solve_all(j, &j->partner);
  j->op->options.mu *= -1;
  return status;
}

static lq_status run(job *j, lq_correlators **out) {
  lq_context *context = j->op->lattice->context;
  LQ_TRY(choose_batch(j));
  if (j->plan.options.save_path) LQ_TRY(open_writer(j));
  LQ_TRY(lq_agree_failure(context, lq_correlators_new(j->op->lattice->geometry.global[3], &j->parts)));
  LQ_TRY(solve_all(j, &j->propagator));
  if (j->writer) LQ_TRY(lq_field_writer_finish(j->writer));
  if (needs_partner(j)) LQ_TRY(solve_partner(j));
  LQ_TRY(lq_context_synchronize(context));
  const double start = lq_now();
  LQ_TRY(lq_contract(j->op, &j->plan, j->propagator, j->partner, j->parts, out));
  j->result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}

static lq_status read_solver(const lq_solve_options *given, lq_solve_options *solve) {
  LQ_TRY(LQ_READ_STRUCT(solve, given));
  const double tolerance = solve->tolerance > 0 ? solve->tolerance : LQ_DEFAULT_TOLERANCE;
  if (solve->slice_tolerance == 0)
    solve->slice_tolerance = MAX(tolerance, MIN(slices_over_global * tolerance, loosest_slices));
  return LQ_OK;
}

lq_status lq_propagator_measure(lq_operator *op, const lq_propagator_options *options, const lq_solve_options *solve,
                                lq_correlators **out, lq_propagator_result *result) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  g_auto(job) j = { .op = op, .result = LQ_INIT(lq_propagator_result) };
  LQ_TRY(LQ_WRITE_STRUCT(result, &j.result));
  LQ_TRY(read_solver(solve, &j.solve));
  LQ_TRY(lq_operator_follow_links(op));
  LQ_TRY(lq_source_plan_init(&j.plan, op, options));
  memcpy(j.result.source_at, j.plan.options.source_at, sizeof j.result.source_at);
  const lq_status status = run(&j, out);
  (void)LQ_WRITE_STRUCT(result, &j.result); /* it has passed once */
  return status;
}
