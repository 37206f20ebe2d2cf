#include "core/hadron/solver.h"

#include "core/hadron/frame.h"
#include "core/inverter/dirac.h"

/* The slice tolerance, over the global one. A light quark meets it with no more work. At the default, the worst error
 * of C(t) was 6e-9, for Wilson, clover and staggered quarks whose pions fell by 1e-5 to 1e-43. */
static const double slices_over_global = 300;

/* But a loose tolerance still leaves each slice this right. */
static const double loosest_slices = 1e-3;

lq_status lq_quark_solver_init(lq_quark_solver *solver, const lq_solve_options *given, bool every_slice) {
  *solver = (lq_quark_solver){ .result = LQ_INIT(lq_propagator_result), .estimate = LQ_INIT(lq_job_estimate) };
  lq_solve_options *o = &solver->options;
  LQ_TRY(LQ_READ_STRUCT(o, given));
  const double tolerance = o->tolerance > 0 ? o->tolerance : LQ_DEFAULT_TOLERANCE;
  if (every_slice && o->slice_tolerance == 0)
    o->slice_tolerance = MAX(tolerance, MIN(slices_over_global * tolerance, loosest_slices));
  return LQ_OK;
}

double lq_column_bytes(const lq_operator *op) {
  const double sites = (double)lq_local_volume(&op->lattice->geometry);
  return 2.0 * sizeof(double) * sites * op->shape.flavours * lq_propagator_columns(op);
}

/* The peak is during a solve, with its source and solution. Columns are gathered from the end of the first on. */
static lq_status bytes_needed(const lq_solve_options *options, lq_operator *op, const lq_demand *demand, int batch,
                              double *bytes) {
  lq_needs own;
  LQ_TRY(lq_solve_needs(op, options, batch, &own));
  const double held = batch * (2.0 * op->shape.ls + lq_action_is_5d(op->options.action)) * lq_column_bytes(op);
  const double gathered = demand->gathered && batch < demand->columns ? demand->columns * lq_column_bytes(op) : 0;
  *bytes = MAX(own.first, own.later + gathered) + held + demand->bytes;
  return LQ_OK;
}

static lq_status first_method(const lq_quark_solver *solver, lq_operator *op, lq_method *method) {
  g_auto(lq_dirac_task) dirac = { 0 };
  int precision = 0;
  LQ_TRY(lq_dirac_task_init(&dirac, op, LQ_FORM_FULL, &solver->options));
  lq_first_choice(&dirac.task, op->backend, method, &precision);
  return LQ_OK;
}

/* Where not even one source at a time fits: the most modes with which it would, of those that are asked for, or 0. */
static lq_status most_modes(lq_quark_solver solver, lq_operator *op, const lq_demand *demand, double available,
                            int *count) {
  for (*count = solver.options.deflate; *count > 0; --*count) {
    double needed = 0;
    solver.options.deflate = *count;
    LQ_TRY(bytes_needed(&solver.options, op, demand, 1, &needed));
    if (needed <= available) break;
  }
  return LQ_OK;
}

static int largest_batch(const lq_demand *demand) {
  return demand->most ? MIN(demand->most, demand->columns) : demand->columns;
}

typedef struct room {
  int batch; /* 0 if none fits */
  double needed, available;
} room;

/* The largest batch that fits with @p options, and with the @p other ones too. */
static lq_status find_batch(lq_operator *op, const lq_solve_options *options, const lq_solve_options *other,
                            const lq_demand *demand, room *r) {
  LQ_TRY(lq_least_available(op->lattice->context, &r->available));
  for (r->batch = largest_batch(demand); r->batch > 0; r->batch--) {
    double also = 0;
    if (demand->columns % r->batch) continue;
    LQ_TRY(bytes_needed(options, op, demand, r->batch, &r->needed));
    if (other) LQ_TRY(bytes_needed(other, op, demand, r->batch, &also));
    if (MAX(r->needed, also) <= r->available) break;
  }
  return LQ_OK;
}

/* A job that may come to multigrid leaves room for it, and economises where there would be none. */
static lq_status find_room(const lq_quark_solver *solver, lq_operator *op, const lq_demand *demand, room *r) {
  const lq_solve_options *options = &solver->options;
  const bool may_come = options->method == LQ_METHOD_AUTO && !options->deflate && lq_multigrid_may_pay(op);
  const int thrift = op->thrift;
  lq_solve_options multigrid = *options;
  multigrid.method = LQ_METHOD_MULTIGRID;
  lq_status status = LQ_OK;
  if (may_come || solver->estimate.method == LQ_METHOD_MULTIGRID) {
    do status = find_batch(op, options, &multigrid, demand, r);
    while (status == LQ_OK && !r->batch && lq_multigrid_economise(op));
    if (status == LQ_OK && r->batch) return LQ_OK;
    op->thrift = thrift;
    if (solver->estimate.method == LQ_METHOD_MULTIGRID) return status;
  }
  return find_batch(op, options, NULL, demand, r);
}

lq_status lq_quark_solver_fit(lq_quark_solver *solver, lq_operator *op, const lq_demand *demand) {
  lq_context *context = op->lattice->context;
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  room r = { 0 };
  if (!solver->options.solves) solver->options.solves = (int)MIN(demand->solves, INT_MAX);
  LQ_TRY(first_method(solver, op, &solver->estimate.method));
  LQ_TRY(find_room(solver, op, demand, &r));
  LQ_TRY(lq_context_memory(context, &usage));
  if (r.batch > 0) {
    if (r.batch < largest_batch(demand))
      lq_log_once(context, demand->most ? LQ_LOG_VERBOSE : LQ_LOG_INFO,
                  "the %d sources are solved for %d at a time, to fit the memory", demand->columns, r.batch);
    solver->result.batch = solver->estimate.batch = r.batch;
    solver->estimate.peak_bytes = MAX(usage.peak, usage.used + (size_t)r.needed);
    solver->estimate.solves = demand->solves;
    solver->spare_bytes = r.available - r.needed;
    return LQ_OK;
  }
  int modes = 0;
  char cure[64] = "use more ranks or a smaller lattice";
  LQ_TRY(most_modes(*solver, op, demand, r.available, &modes));
  if (modes) g_snprintf(cure, sizeof cure, "deflate at most %d modes, or use more ranks", modes);
  return lq_fail(LQ_ERR_MEMORY,
                 "out of memory: even one source at a time needs %.0f more bytes on each rank, and the %s backend has "
                 "%.0f; %s",
                 r.needed, lq_context_backend(context), r.available, cure);
}

/* The solution takes the source's place, with no copy. */
static lq_status solve_in_place(lq_quark_solver *solver, lq_operator *op, lq_field *field) {
  g_autoptr(lq_field) x = g_steal_pointer(&solver->guess);
  const int before = x ? solver->shared_iterations : 0;
  lq_solve_options options = solver->options;
  lq_solve_result solved = LQ_INIT(lq_solve_result);
  lq_propagator_result *result = &solver->result;
  if (x) {
    options.use_guess = true;
    options.method = LQ_METHOD_CG; /* it is too late for a set-up to pay */
    if (options.max_iterations > 0) options.max_iterations = MAX(1, options.max_iterations - before);
  } else {
    LQ_TRY(lq_field_new_like(field, &x));
  }
  const lq_status status = lq_solve(op, x, field, &options, &solved);
  solver->options.deflate = 0; /* the modes are the first quark's, and serve whichever others they suit */
  result->deflated = MAX(result->deflated, solved.deflated);
  if (!(solved.residual <= result->residual)) result->residual = solved.residual;
  result->iterations = MAX(result->iterations, before + solved.iterations);
  result->stop = solved.stop;
  result->method = solved.method;
  result->inner_precision = solved.inner_precision;
  result->setup_seconds += solved.setup_seconds;
  result->solve_seconds += solved.solve_seconds;
  const lq_field source = *field;
  *field = *x;
  *x = source;
  if (status == LQ_ERR_CONVERGENCE && before > 0)
    return lq_fail(status, "the masses shared %d iterations, and then: %s", before, lq_last_error());
  return status;
}

/* Extract the midpoint or the physical solution, and add its norms to the parts of the residual mass. */
static lq_status extract(lq_quark_solver *solver, lq_operator *op, lq_field *q, const lq_field *psi, bool midpoint) {
  LQ_TRY(lq_operator_extract_solution(op, q, psi, midpoint));
  if (!solver->parts || op->options.ls < 2) return LQ_OK;
  const double start = lq_now();
  double *row = NULL;
  LQ_TRY(lq_agree_failure(q->lattice->context,
                          lq_correlators_row(solver->parts, midpoint ? LQ_ROW_MIDPOINT : LQ_ROW_LOCAL_PION, &row)));
  LQ_TRY(lq_add_slice_norms(q, solver->parts_at, row));
  solver->result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}

static lq_status solve_batch(lq_quark_solver *solver, lq_operator *op, G_GNUC_UNUSED const lq_source_plan *plan,
                             lq_field *field) {
  if (!lq_action_is_5d(op->options.action)) return solve_in_place(solver, op, field);
  g_autoptr(lq_field) psi = NULL;
  LQ_TRY(lq_operator_new_field(op, LQ_SITES_ALL, 64, field->shape.batch, &psi));
  LQ_TRY(lq_operator_embed_source(op, psi, field));
  LQ_TRY(solve_in_place(solver, op, psi));
  if (solver->parts && op->options.ls >= 2) LQ_TRY(extract(solver, op, field, psi, true));
  return extract(solver, op, field, psi, false);
}

static lq_status smear_batch(G_GNUC_UNUSED lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan,
                             lq_field *field) {
  return lq_propagator_smear_with(op, plan->options.smearing_links, plan->options.sink_smearing, field);
}

typedef lq_status batch_step(lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan, lq_field *field);

static lq_status by_batches(batch_step *step, lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan,
                            lq_field *field) {
  const int batch = solver->result.batch;
  if (field->shape.batch == batch) return step(solver, op, plan, field);
  g_autoptr(lq_field) some = NULL;
  LQ_TRY(lq_propagator_new_field(op, batch, &some));
  for (int first = 0; first < field->shape.batch; first += batch) {
    LQ_TRY(lq_field_copy_vectors(some, 0, field, first, batch));
    LQ_TRY(step(solver, op, plan, some));
    LQ_TRY(lq_field_copy_vectors(field, first, some, 0, batch));
  }
  return LQ_OK;
}

lq_status lq_quark_solve(lq_quark_solver *solver, lq_operator *op, lq_field *field) {
  LQ_TRY(by_batches(solve_batch, solver, op, NULL, field));
  return lq_context_synchronize(op->lattice->context);
}

lq_status lq_quark_smear_sink(lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan, lq_field *field) {
  if (plan->options.sink_smearing.steps == 0) return LQ_OK;
  const double start = lq_now();
  LQ_TRY(by_batches(smear_batch, solver, op, plan, field));
  LQ_TRY(lq_context_synchronize(op->lattice->context));
  solver->result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}

void lq_quark_reverse(lq_operator *op) {
  op->options.mu *= -1;
  if (!op->options.omega) return;
  for (long s = 0; s < op->options.ls; s++) op->omega[2 * s + 1] *= -1;
  lq_fifth_forget(op);
}

lq_status lq_propagator_solve(lq_operator *op, lq_field *field, bool reversed, const lq_solve_options *solve,
                              lq_propagator_result *result) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(field);
  lq_quark_solver solver;
  LQ_TRY(lq_quark_solver_init(&solver, solve, true));
  LQ_TRY(LQ_WRITE_STRUCT(result, &solver.result));
  LQ_TRY(lq_propagator_accepts(op, field, 0, __func__));
  LQ_TRY(lq_operator_follow_links(op));
  LQ_TRY(lq_quark_solver_fit(&solver, op, &(lq_demand){ .columns = field->shape.batch, .solves = field->shape.batch }));
  if (reversed) lq_quark_reverse(op);
  const lq_status status = lq_quark_solve(&solver, op, field);
  if (reversed) lq_quark_reverse(op);
  (void)LQ_WRITE_STRUCT(result, &solver.result); /* it has passed once */
  return status;
}
