/* The whole job: sources, solves in as large a batch as fits, and contractions. */
#include "core/hadron/hadron.h"

typedef struct job {
  lq_operator *op;
  lq_propagator_options options;
  const lq_solve_options *solve;
  lq_propagator_result result;
  lq_field_writer *writer;
  lq_field *propagator;  /* the batch's own field where that has all the columns */
  lq_correlators *parts; /* of the residual mass */
} job;

static void job_clear(job *j) {
  lq_field_writer_free(j->writer);
  lq_field_free(j->propagator);
  lq_correlators_free(j->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

static double column_bytes(const lq_operator *op, double sites) {
  return 2.0 * sizeof(double) * sites * op->shape.flavours * lq_propagator_columns(op);
}

/* The peak is during a solve, with its source and solution and any columns that are kept apart. */
static lq_status bytes_needed(const job *j, int batch, double *bytes) {
  const lq_operator *op = j->op;
  const int columns = lq_propagator_columns(op);
  size_t solver = 0;
  LQ_TRY(lq_solve_bytes(j->op, j->solve, batch, &solver));
  const double held = 2.0 * batch * op->shape.ls + (batch < columns ? columns : 0);
  *bytes = (double)solver + held * column_bytes(op, (double)lq_local_volume(&op->lattice->geometry));
  return LQ_OK;
}

/* A divisor of the columns, so that every batch runs the same kernels. */
static lq_status choose_batch(job *j) {
  lq_context *context = j->op->lattice->context;
  const int columns = lq_propagator_columns(j->op);
  const int most = j->options.batch ? MIN(j->options.batch, columns) : columns;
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
      lq_log_once(context, j->options.batch ? LQ_LOG_VERBOSE : LQ_LOG_INFO,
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
  const int *at = j->options.source_at;
  const double bytes = column_bytes(op, lq_global_volume(&op->lattice->geometry)) * lq_propagator_columns(op);
  char mass[G_ASCII_DTOSTR_BUF_SIZE];
  char description[160];
  g_snprintf(description, sizeof description,
             "A propagator of mass %s, with its times counted from the source at %d,%d,%d,%d",
             g_ascii_formatd(mass, sizeof mass, "%.15g", op->options.mass), at[0], at[1], at[2], at[3]);
  const lq_field_write_options options = { .struct_size = sizeof options, .description = description };
  LQ_TRY(lq_file_check_writable(op->lattice->context, j->options.save_path, (uint64_t)bytes));
  return lq_field_writer_new(op->lattice->context, j->options.save_path, &options, &j->writer);
}

/* Replace the source by its solution. */
static lq_status solve_batch(job *j, lq_field **field) {
  g_autoptr(lq_field) b = g_steal_pointer(field);
  lq_solve_result solved = LQ_INIT(lq_solve_result);
  lq_propagator_result *result = &j->result;
  LQ_TRY(lq_field_new_like(b, field));
  const lq_status status = lq_solve(j->op, *field, b, j->solve, &solved);
  if (!(solved.residual <= result->residual)) result->residual = solved.residual;
  result->iterations = MAX(result->iterations, solved.iterations);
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
  LQ_TRY(lq_add_slice_norms(q, j->options.source_at, row));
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

static lq_status solve_columns(job *j, int first) {
  const int batch = j->result.batch;
  g_autoptr(lq_field) field = NULL;
  const double start = lq_now();
  LQ_TRY(lq_propagator_new_field(j->op, batch, &field));
  LQ_TRY(lq_propagator_source(j->op, &j->options, first, field));
  j->result.setup_seconds += lq_now() - start;
  LQ_TRY(lq_action_is_5d(j->op->options.action) ? solve_domain_wall(j, &field) : solve_batch(j, &field));
  if (j->writer) LQ_TRY(lq_field_writer_append(j->writer, field));
  LQ_TRY(lq_propagator_smear(j->op, j->options.sink_smearing, field));
  if (j->propagator) return lq_field_copy_vectors(j->propagator, first, field, 0, batch);
  j->propagator = g_steal_pointer(&field);
  return LQ_OK;
}

/* Local to the rank. */
static lq_status add_residual_mass(const job *j, lq_correlators *correlators) {
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(j->parts, i)); i++)
    LQ_TRY(lq_correlators_set(correlators, name, lq_correlators_get(j->parts, name)));
  return lq_correlators_derive(correlators);
}

static lq_status contract(job *j, lq_correlators **out) {
  LQ_TRY(lq_context_synchronize(j->op->lattice->context));
  const double start = lq_now();
  g_autoptr(lq_correlators) correlators = NULL;
  LQ_TRY(lq_propagator_contract(j->op, &j->options, j->propagator, &correlators));
  LQ_TRY(lq_agree(j->op->lattice->context, add_residual_mass(j, correlators)));
  *out = g_steal_pointer(&correlators);
  j->result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}

static lq_status run(job *j, lq_correlators **out) {
  const int columns = lq_propagator_columns(j->op);
  LQ_TRY(choose_batch(j));
  if (j->options.save_path) LQ_TRY(open_writer(j));
  LQ_TRY(lq_agree_failure(j->op->lattice->context, lq_correlators_new(j->op->lattice->geometry.global[3], &j->parts)));
  if (j->result.batch < columns) LQ_TRY(lq_propagator_new_field(j->op, columns, &j->propagator));
  for (int first = 0; first < columns; first += j->result.batch) LQ_TRY(solve_columns(j, first));
  if (j->writer) LQ_TRY(lq_field_writer_finish(j->writer));
  return contract(j, out);
}

lq_status lq_propagator_measure(lq_operator *op, const lq_propagator_options *options, const lq_solve_options *solve,
                                lq_correlators **out, lq_propagator_result *result) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  g_auto(job) j = { .op = op, .solve = solve, .result = LQ_INIT(lq_propagator_result) };
  LQ_TRY(LQ_WRITE_STRUCT(result, &j.result));
  LQ_TRY(lq_propagator_options_read(op, options, &j.options));
  const lq_status status = run(&j, out);
  (void)LQ_WRITE_STRUCT(result, &j.result); /* it has passed once */
  return status;
}
