/* The whole job: for each source, the solves of the quark and its partners, and their correlators. */
#include "core/hadron/solver.h"
#include "core/operator/foresight.h"

typedef struct job {
  lq_operator *op;
  lq_source_plan whole;
  lq_source_plan plan; /* of the present source */
  lq_quark_solver solver;
  lq_correlators *mean;
  /* The present source's, as they were solved and with the sink smeared. A field may stand in several places. */
  lq_solutions local, sink;
  /* If the quark and the partners that borrow its operator share a multi-shift solve: their masses, and its results. */
  GArray *masses;
  GPtrArray *guesses;
} job;

/* Free the field that *place has, unless it also stands in another. */
static void let_go(job *j, lq_field **place) {
  lq_field *field = g_steal_pointer(place);
  if (field != j->local.plus && field != j->local.minus && field != j->sink.plus && field != j->sink.minus)
    lq_field_free(field);
}

static void drop_minus(job *j) {
  let_go(j, &j->local.minus);
  let_go(j, &j->sink.minus);
}

static void drop_solutions(job *j) {
  drop_minus(j);
  let_go(j, &j->local.plus);
  let_go(j, &j->sink.plus);
}

static void job_clear(job *j) {
  drop_solutions(j);
  lq_correlators_free(j->mean);
  lq_field_free(j->solver.guess);
  g_clear_pointer(&j->masses, g_array_unref);
  g_clear_pointer(&j->guesses, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

static lq_context *context_of(const job *j) { return j->op->lattice->context; }
static bool is_smeared(const job *j) { return j->whole.options.sink_smearing.steps > 0; }
static bool needs_minus(const job *j) { return j->op->options.mu != 0 && lq_source_plan_has_baryons(&j->whole, j->op); }

/* Whether a solution is still needed as it was solved, once the sink has been smeared. */
static bool keeps_plus(const job *j) { return j->whole.options.three_point || j->whole.options.partner_count > 0; }
static bool keeps_minus(const job *j) { return j->whole.options.three_point == LQ_THREE_POINT_NUCLEON; }

/* Whether the operator becomes the partner's by changing numbers that its links and its multigrid set-up allow. */
static bool can_borrow(const lq_operator *op, const lq_operator_options *partner) {
  const lq_operator_options *o = &op->options;
  bool same = partner->csw == o->csw && partner->naik_epsilon == o->naik_epsilon && (partner->mu == 0) == (o->mu == 0);
  for (int mu = 0; mu < 4; mu++) same &= partner->boundary_angle[mu] == o->boundary_angle[mu];
  return same;
}

/* ---- Planning ---- */

/* What a partner's own operator derives from the links, if any partner needs one. */
static lq_status partner_bytes(const job *j, size_t *bytes) {
  for (int i = 0; i < j->whole.options.partner_count; i++) {
    lq_operator_options options;
    g_autoptr(lq_operator) own = NULL;
    LQ_TRY(lq_partner_options(j->op, &j->whole, i, &options));
    if (can_borrow(j->op, &options)) continue;
    LQ_TRY(lq_operator_new(j->op->gauge, &options, &own));
    lq_solve_options solve = j->solver.options;
    solve.deflate = 0;
    return lq_solve_bytes(own, &solve, 0, bytes);
  }
  return LQ_OK;
}

static void free_field(void *field) { lq_field_free(field); }

/* Each mass needs a solution, and a direction in the shared solve. */
static lq_status weigh_sharing(job *j) {
  g_autoptr(GArray) masses = g_array_new(FALSE, FALSE, sizeof(double));
  g_array_append_val(masses, j->op->options.mass);
  for (int i = 0; i < j->whole.options.partner_count; i++) {
    lq_operator_options options;
    LQ_TRY(lq_partner_options(j->op, &j->whole, i, &options));
    if (can_borrow(j->op, &options)) g_array_append_val(masses, options.mass);
  }
  if (!lq_sharing_pays(&j->solver, j->op, &j->whole, masses)) return LQ_OK;
  const double more = 1.5 * masses->len * lq_propagator_columns(j->op) * lq_column_bytes(j->op);
  if (more > j->solver.spare_bytes) return LQ_OK;
  j->solver.estimate.peak_bytes += (size_t)more;
  j->masses = g_steal_pointer(&masses);
  j->guesses = g_ptr_array_new_with_free_func(free_field);
  return LQ_OK;
}

static lq_status prepare(job *j, const lq_propagator_options *options, const lq_solve_options *solve) {
  const lq_propagator_options *o = &j->whole.options;
  LQ_TRY(lq_quark_solver_init(&j->solver, solve, true));
  LQ_TRY(lq_source_plan_init(&j->whole, j->op, options));
  LQ_TRY(lq_source_plan_check_job(&j->whole, j->op));
  memcpy(j->solver.result.source_at, o->source_at, sizeof o->source_at);
  const int columns = j->whole.columns;
  const int sequential = (int)o->three_point;
  const int kept = (keeps_plus(j) + (keeps_minus(j) && needs_minus(j))) * (1 + is_smeared(j));
  size_t other_operator = 0;
  LQ_TRY(partner_bytes(j, &other_operator));
  const lq_demand demand = {
    .columns = columns,
    .most = o->batch,
    .gathered = true,
    .bytes = MAX(kept, needs_minus(j)) * columns * lq_column_bytes(j->op) + (double)other_operator,
    .solves = (int64_t)columns * o->sources * (1 + needs_minus(j) + sequential + (int64_t)o->partner_count)
  };
  /* The low modes of domain walls serve one mass, so partners do not help to repay them. */
  if (!j->solver.options.solves && lq_action_is_5d(j->op->options.action))
    j->solver.options.solves = (int)MIN((int64_t)columns * o->sources * (1 + sequential), INT_MAX);
  LQ_TRY(lq_quark_solver_fit(&j->solver, j->op, &demand));
  LQ_TRY(weigh_sharing(j));
  if (!o->save_path) return LQ_OK;
  const double fields =
    columns * (o->save_format == LQ_FIELD_FORMAT_USQCD ? 2 : 1) * (o->save_precision == 32 ? 0.5 : 1);
  const double bytes = fields * lq_column_bytes(j->op) * lq_context_rank_count(context_of(j));
  return lq_file_check_writable(context_of(j), o->save_path, (uint64_t)bytes);
}

/* ---- Solving ---- */

/* The solutions have taken the place of their sources, which are made again for a format that has them. */
static lq_status save(const job *j, int first, const lq_field *solutions, lq_field_writer *writer) {
  if (j->plan.options.save_format != LQ_FIELD_FORMAT_USQCD) return lq_field_writer_append(writer, solutions);
  g_autoptr(lq_field) sources = NULL;
  LQ_TRY(lq_field_new_like(solutions, &sources));
  LQ_TRY(lq_source_make(j->op, &j->plan, first, sources));
  return lq_field_writer_append_pairs(writer, sources, solutions);
}

static lq_status solve_columns(job *j, lq_operator *op, int first, lq_field_writer *writer, lq_field **all) {
  const int batch = j->solver.result.batch;
  g_autoptr(lq_field) field = NULL;
  const double start = lq_now();
  LQ_TRY(lq_propagator_new_field(op, batch, &field));
  LQ_TRY(lq_source_make(op, &j->plan, first, field));
  j->solver.result.setup_seconds += lq_now() - start;
  LQ_TRY(lq_quark_solve(&j->solver, op, field));
  if (writer) LQ_TRY(save(j, first, field, writer));
  if (!*all && batch < j->whole.columns) LQ_TRY(lq_propagator_new_field(op, j->whole.columns, all));
  if (*all) return lq_field_copy_vectors(*all, first, field, 0, batch);
  *all = g_steal_pointer(&field);
  return LQ_OK;
}

static lq_status solve_all(job *j, lq_operator *op, lq_field_writer *writer, lq_field **all) {
  const int columns = j->whole.columns;
  if (j->guesses && j->guesses->len > 0 && op == j->op) {
    j->solver.guess = g_steal_pointer(j->guesses->pdata);
    g_ptr_array_remove_index(j->guesses, 0);
  }
  for (int first = 0; first < columns; first += j->solver.result.batch)
    LQ_TRY(solve_columns(j, op, first, writer, all));
  return LQ_OK;
}

/* Many sources may repay low modes, which gain more. The solver weighs that on the first of them. */
static lq_status solve_shared(job *j, int source) {
  enum { MANY_SOURCES = 4 };
  const bool weighing =
    source == 0 && j->whole.options.sources >= MANY_SOURCES && j->solver.options.method == LQ_METHOD_AUTO;
  if (!j->masses || weighing || lq_deflation_modes(j->op)) return LQ_OK;
  return lq_solve_together(&j->solver, j->op, &j->plan, j->masses, j->guesses);
}

static lq_status open_writer(const job *j, lq_field_writer **writer) {
  char description[160];
  lq_describe_propagator(j->op, &j->plan, description, sizeof description);
  const lq_field_write_options options = { sizeof options, j->plan.options.save_precision, description,
                                           j->plan.options.save_format };
  return lq_field_writer_new(context_of(j), j->plan.options.save_path, &options, writer);
}

static lq_status solve_quark(job *j, lq_correlators *parts) {
  g_autoptr(lq_field_writer) writer = NULL;
  if (j->plan.options.save_path) LQ_TRY(open_writer(j, &writer));
  j->solver.parts = parts;
  memcpy(j->solver.parts_at, j->plan.options.source_at, sizeof j->solver.parts_at);
  LQ_TRY(solve_all(j, j->op, writer, &j->local.plus));
  j->solver.parts = NULL;
  if (writer) LQ_TRY(lq_field_writer_finish(writer));
  if (j->op->options.mu == 0) j->local.minus = j->local.plus;
  if (!needs_minus(j)) return LQ_OK;
  lq_quark_reverse(j->op);
  const lq_status status = solve_all(j, j->op, NULL, &j->local.minus);
  lq_quark_reverse(j->op);
  return status;
}

/* Point *smeared at the smeared solution, which is a copy if the @p local one is to be kept. */
static lq_status smear(job *j, lq_field *local, bool keep, lq_field **smeared) {
  if (keep && is_smeared(j)) {
    LQ_TRY(lq_field_new_like(local, smeared));
    LQ_TRY(lq_field_copy(*smeared, local));
  } else {
    *smeared = local;
  }
  return lq_quark_smear_sink(&j->solver, j->op, &j->plan, *smeared);
}

/* ---- Contracting ---- */

static lq_status new_set(const job *j, lq_correlators **out) {
  return lq_agree_failure(context_of(j), lq_correlators_new(j->op->lattice->geometry.global[3], out));
}

static lq_status add_rows(lq_correlators *sum, const char *prefix, const lq_correlators *rows, int sources) {
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(rows, i)); i++) {
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    const double *values = lq_correlators_get(rows, name);
    double *row = NULL;
    LQ_TRY(lq_correlators_row(sum, whole, &row));
    for (int t = 0; t < lq_correlators_length(rows); t++) row[t] += values[t] / sources;
  }
  return LQ_OK;
}

/* Add one source's share of the mean. */
static lq_status keep(job *j, const char *prefix, const lq_correlators *rows) {
  return lq_agree(context_of(j), add_rows(j->mean, prefix, rows, j->whole.options.sources));
}

static lq_status contract_hadrons(job *j, lq_solutions quark, lq_correlators **rows) {
  const double start = lq_now();
  LQ_TRY(new_set(j, rows));
  LQ_TRY(lq_add_hadrons(j->op, &j->plan, quark, *rows));
  j->solver.result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}

static lq_status measure_quark(job *j) {
  g_autoptr(lq_correlators) parts = NULL;
  g_autoptr(lq_correlators) point_sink = NULL;
  g_autoptr(lq_correlators) rows = NULL;
  LQ_TRY(new_set(j, &parts));
  LQ_TRY(solve_quark(j, parts));
  if (lq_correlators_name(parts, 0)) LQ_TRY(lq_drop_faint_slices(j->op, &j->plan, j->local.plus, parts));
  if (is_smeared(j)) LQ_TRY(contract_hadrons(j, j->local, &point_sink));
  LQ_TRY(smear(j, j->local.plus, keeps_plus(j), &j->sink.plus));
  if (needs_minus(j)) LQ_TRY(smear(j, j->local.minus, keeps_minus(j), &j->sink.minus));
  if (j->op->options.mu == 0) j->sink.minus = j->sink.plus;
  LQ_TRY(contract_hadrons(j, j->sink, &rows));
  LQ_TRY(keep(j, "", rows));
  LQ_TRY(keep(j, "", parts));
  return keep(j, LQ_ROWS_POINT_SINK, point_sink);
}

static lq_status measure_three_point(job *j) {
  g_autoptr(lq_correlators) rows = NULL;
  if (!keeps_minus(j)) drop_minus(j);
  LQ_TRY(new_set(j, &rows));
  LQ_TRY(lq_add_three_point(&j->solver, j->op, &j->plan, j->local, j->sink, rows));
  return keep(j, "", rows);
}

static lq_status contract_partner(job *j, const char *prefix, int index, const lq_field *quark, lq_line partner) {
  const double start = lq_now();
  g_autofree char *name = g_strdup_printf("%spartners/%d/", prefix, index);
  g_autoptr(lq_correlators) rows = NULL;
  LQ_TRY(new_set(j, &rows));
  LQ_TRY(lq_add_mesons(&j->plan, (lq_line){ j->op, quark }, partner, rows));
  LQ_TRY(lq_drop_faint_slices(j->op, &j->plan, quark, rows));
  LQ_TRY(lq_drop_faint_slices(partner.op, &j->plan, partner.propagator, rows));
  j->solver.result.contraction_seconds += lq_now() - start;
  return keep(j, name, rows);
}

static lq_status solve_borrowing(job *j, const lq_operator_options *partner, lq_field **solution) {
  const lq_operator_options own = j->op->options;
  j->op->options.mu = partner->mu;
  lq_status status = lq_operator_set_mass(j->op, partner->mass);
  if (status == LQ_OK) status = solve_all(j, j->op, NULL, solution);
  j->op->options.mu = own.mu;
  (void)lq_operator_set_mass(j->op, own.mass); /* which it had */
  return status;
}

/* An operator of the partner's own lasts for one source, which must repay any set-up. */
static lq_status solve_apart(job *j, lq_operator *op, lq_field **solution) {
  const int solves = j->solver.options.solves;
  j->solver.options.solves = lq_propagator_columns(op);
  const lq_status status = solve_all(j, op, NULL, solution);
  j->solver.options.solves = solves;
  return status;
}

static lq_status measure_partner(job *j, int index) {
  lq_operator_options options;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) solution = NULL;
  LQ_TRY(lq_partner_options(j->op, &j->plan, index, &options));
  LQ_TRY(lq_operator_new(j->op->gauge, &options, &op));
  LQ_TRY(lq_operator_follow_links(op));
  const lq_status status =
    can_borrow(j->op, &options) ? solve_borrowing(j, &options, &solution) : solve_apart(j, op, &solution);
  if (status != LQ_OK)
    return status == LQ_ERR_CONVERGENCE ? lq_fail(status, "partner %d: %s", index, lq_last_error()) : status;
  const lq_line partner = { op, solution };
  if (is_smeared(j)) LQ_TRY(contract_partner(j, LQ_ROWS_POINT_SINK, index, j->local.plus, partner));
  LQ_TRY(lq_quark_smear_sink(&j->solver, op, &j->plan, solution));
  return contract_partner(j, "", index, j->sink.plus, partner);
}

static lq_status run(job *j, lq_correlators **out) {
  const lq_propagator_options *o = &j->whole.options;
  LQ_TRY(new_set(j, &j->mean));
  for (int source = 0; source < o->sources; source++) {
    j->plan = lq_source_plan_member(&j->whole, j->op->lattice->geometry.global, source);
    LQ_TRY(solve_shared(j, source));
    LQ_TRY(measure_quark(j));
    if (o->three_point) LQ_TRY(measure_three_point(j));
    drop_minus(j);
    for (int i = 0; i < o->partner_count; i++) LQ_TRY(measure_partner(j, i));
    drop_solutions(j);
  }
  LQ_TRY(lq_agree(context_of(j), lq_finish_rows(j->op, &j->whole, j->mean)));
  *out = g_steal_pointer(&j->mean);
  return LQ_OK;
}

/* The same job with no files. */
static lq_status rehearse(lq_operator *stand_in, const void *data) {
  const job *real = data;
  lq_propagator_options options = real->whole.options;
  g_auto(job) j = { .op = stand_in };
  g_autoptr(lq_correlators) correlators = NULL;
  const int *size = stand_in->lattice->geometry.global;
  for (int mu = 0; mu < 4; mu++) options.source_at[mu] %= size[mu];
  options.sink_time %= size[3];
  options.sources = 1;
  options.batch = real->solver.result.batch;
  options.save_path = options.source_path = NULL;
  if (options.source == LQ_SOURCE_FILE) options.source = LQ_SOURCE_POINT;
  if (options.smearing_links) options.smearing_links = stand_in->gauge;
  LQ_TRY(prepare(&j, &options, &real->solver.options));
  return run(&j, &correlators);
}

lq_status lq_propagator_measure(lq_operator *op, const lq_propagator_options *options, const lq_solve_options *solve,
                                lq_correlators **out, lq_propagator_result *result) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  g_auto(job) j = { .op = op };
  LQ_TRY(LQ_WRITE_STRUCT(result, &LQ_INIT(lq_propagator_result)));
  lq_status status = prepare(&j, options, solve);
  g_auto(lq_foresight) foresight = { 0 };
  lq_foresee(&foresight, op, rehearse, &j);
  if (status == LQ_OK) status = run(&j, out);
  (void)LQ_WRITE_STRUCT(result, &j.solver.result); /* it has passed once */
  return status;
}

lq_status lq_propagator_estimate(lq_operator *op, const lq_propagator_options *options, const lq_solve_options *solve,
                                 lq_job_estimate *estimate) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(estimate);
  g_auto(job) j = { .op = op };
  LQ_TRY(prepare(&j, options, solve));
  if (j.whole.options.source_path) { /* only reading it shows whether the file suits the operator */
    g_autoptr(lq_field) column = NULL;
    LQ_TRY(lq_propagator_new_field(op, 1, &column));
    LQ_TRY(lq_source_make(op, &j.whole, 0, column));
  }
  return LQ_WRITE_STRUCT(estimate, &j.solver.estimate);
}
