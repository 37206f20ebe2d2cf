/* Disconnected loops. The mean of eta eta^+ over the noise is 1, and so that of eta^+ G S eta is tr[G S].
 * With low modes, the trace of their part Q of S is exact, and the noise is for S - Q alone. */
#include "core/gauge/run.h"
#include "core/hadron/solver.h"
#include "core/hadron/spin.h"
#include "core/modes/modes.h"

#include "kernels/loops.h"

enum { USUAL_BATCH = 12 }; /* that of a propagator, whose kernels are then in a GPU's cache */

typedef struct job {
  lq_operator *op;
  lq_quark_loop_options options;
  lq_quark_solver solver;
  int components, places; /* a noise vector's pieces */
  int gammas, length;
  int width;         /* of a sample: [gamma][re, im][t], and then the condensate */
  int done;          /* noise vectors */
  bool has_low_part; /* only by the caller's wish: modes that the solver chose would change the estimate */
  lq_spin_matrix gamma[LQ_GAMMAS];
  lq_field *source, *solution;
  double *sample, *mean, *squares, *products;
} job;

static void drop_fields(job *j) {
  g_clear_pointer(&j->source, lq_field_free);
  g_clear_pointer(&j->solution, lq_field_free);
}

static void job_clear(job *j) {
  drop_fields(j);
  g_free(j->sample);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

static long pieces_of(const job *j) { return (long)j->components * j->places; }
static double volume_of(const job *j) { return lq_global_volume(&j->op->lattice->geometry); }

static lq_status check(const job *j) {
  const lq_quark_loop_options *o = &j->options;
  if ((unsigned)o->dilution > LQ_DILUTE_FULL)
    return lq_fail(LQ_ERR_ARGUMENT, "the dilution is %d; give an lq_dilution", o->dilution);
  if (o->noise < 0 || o->noise > LQ_MAX_NOISE)
    return lq_fail(LQ_ERR_ARGUMENT, "there are %d noise vectors; give 1 to %d", o->noise, LQ_MAX_NOISE);
  if (o->batch < 0) return lq_fail(LQ_ERR_ARGUMENT, "the batch is %d; give a positive number", o->batch);
  if (o->dilution != LQ_DILUTE_FULL) return LQ_OK;
  if (o->noise > 1)
    return lq_fail(LQ_ERR_ARGUMENT, "full dilution is exact, and takes no noise vectors; leave them out");
  if (volume_of(j) <= LQ_MAX_EXACT_LOOP_SITES) return LQ_OK;
  return lq_fail(LQ_ERR_UNSUPPORTED,
                 "full dilution solves for every site, which is for lattices of at most %d; use noise",
                 LQ_MAX_EXACT_LOOP_SITES);
}

static lq_status prepare(job *j, const lq_quark_loop_options *options, const lq_solve_options *solve) {
  lq_quark_loop_options *o = &j->options;
  LQ_TRY(lq_quark_solver_init(&j->solver, solve, false));
  LQ_TRY(LQ_READ_STRUCT(o, options));
  LQ_TRY(check(j));
  LQ_TRY(lq_operator_follow_links(j->op));
  const bool full = o->dilution == LQ_DILUTE_FULL;
  if (o->noise == 0) o->noise = full ? 1 : LQ_DEFAULT_NOISE;
  j->has_low_part = j->solver.options.deflate > 0 || lq_deflation_modes(j->op);
  j->gammas = j->op->shape.spins == 1 ? 1 : LQ_GAMMAS;
  j->length = j->op->lattice->geometry.global[3];
  j->width = 2 * j->gammas * j->length + 1;
  j->components = full || o->dilution == LQ_DILUTE_SPIN_COLOUR ? lq_propagator_columns(j->op) : 1;
  j->places = full ? (int)volume_of(j) : o->dilution == LQ_DILUTE_TIME ? j->length : 1;
  const long solves = pieces_of(j) * o->noise;
  const long batches = (solves + USUAL_BATCH - 1) / USUAL_BATCH;
  const int columns =
    o->batch ? (int)MIN(MIN(o->batch, LQ_MAX_BATCH), solves) : (int)((solves + batches - 1) / batches);
  return lq_quark_solver_fit(&j->solver, j->op, &(lq_demand){ .columns = columns, .most = o->batch, .solves = solves });
}

static lq_status make_noise(job *j, long first, lq_field **out) {
  const int batch = j->solver.result.batch;
  LQ_TRY(lq_propagator_new_field(j->op, batch, out));
  return LQ_ENQUEUE(diluted_noise, .out = *out, .seed = (long)j->options.seed, .first = first,
                    .end = j->solver.estimate.solves, .components = j->components, .places = j->places,
                    .place_sites = (long)volume_of(j) / j->places, .over.count = batch);
}

static void add_piece(const job *j, int vector) {
  for (long t = 0; t < j->length; t++) {
    const double *products = j->products + (t * j->solver.result.batch + vector) * LOOP_SUMS;
    for (long g = 0; g < j->gammas; g++) {
      double complex trace = 0;
      for (long ij = 0; ij < 16; ij++)
        trace += lq_spin_at(&j->gamma[g], (int)ij / 4, (int)ij % 4) * (products[2 * ij] + I * products[2 * ij + 1]);
      j->sample[2 * g * j->length + t] += creal(trace);
      j->sample[(2 * g + 1) * j->length + t] += cimag(trace);
    }
  }
}

static void add_condensate(const job *j) {
  for (int t = 0; t < j->length; t++) j->sample[j->width - 1] += j->sample[t] / volume_of(j);
}

/* Welford's running mean and sum of squared deviations. */
static void finish_vector(job *j) {
  add_condensate(j);
  j->done++;
  for (int i = 0; i < j->width; i++) {
    const double before = j->sample[i] - j->mean[i];
    j->mean[i] += before / j->done;
    j->squares[i] += before * (j->sample[i] - j->mean[i]);
    j->sample[i] = 0;
  }
}

static lq_status contract(const job *j) {
  return LQ_ENQUEUE(loop_products, .source = j->source, .solution = j->solution, .products = j->products,
                    .over = { .count = j->solver.result.batch, .by_slice = true });
}

/* Making the noise again costs less than keeping it during the solve. */
static lq_status measure_batch(job *j, long first) {
  drop_fields(j);
  LQ_TRY(make_noise(j, first, &j->solution));
  LQ_TRY(lq_quark_solve(&j->solver, j->op, j->solution));
  const double start = lq_now();
  LQ_TRY(make_noise(j, first, &j->source));
  if (j->has_low_part) LQ_TRY(lq_low_part_subtract(j->op, j->solution, j->source));
  LQ_TRY(contract(j));
  for (int v = 0; v < j->solver.result.batch && first + v < j->solver.estimate.solves; v++) {
    add_piece(j, v);
    if ((first + v + 1) % pieces_of(j) == 0) finish_vector(j);
  }
  j->solver.result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}

static lq_status add_modes(void *self) {
  const job *j = self;
  LQ_TRY(contract(j));
  for (int v = 0; v < j->solver.result.batch; v++) add_piece(j, v);
  return LQ_OK;
}

static lq_status add_low_part(job *j) {
  const double start = lq_now();
  LQ_TRY(lq_low_part_visit(j->op, j->source, j->solution, add_modes, j));
  add_condensate(j);
  for (int i = 0; i < j->width; i++) j->mean[i] += j->sample[i];
  j->solver.result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}

static lq_status name_rows(const job *j, const double *values, lq_correlators **out) {
  LQ_TRY(lq_correlators_new(j->length, out));
  for (long row = 0; row < 2L * j->gammas; row++) {
    g_autofree char *name = g_strdup_printf("loops/%s/%s", lq_gamma_name((int)row / 2), row % 2 ? "im" : "re");
    LQ_TRY(lq_correlators_set(*out, name, values + row * j->length));
  }
  return LQ_OK;
}

static lq_status run(job *j, lq_correlators **mean, lq_correlators **error, double condensate[2]) {
  lq_context *context = j->op->lattice->context;
  const long solves = j->solver.estimate.solves;
  for (int g = 0; g < LQ_GAMMAS; g++) j->gamma[g] = lq_spin(lq_gamma_name(g));
  LQ_TRY(LQ_NEW(context, j->sample, 3L * j->width + (long)LOOP_SUMS * j->length * j->solver.result.batch));
  j->mean = j->sample + j->width;
  j->squares = j->mean + j->width;
  j->products = j->squares + j->width;
  for (long first = 0; first < solves; first += j->solver.result.batch) {
    LQ_TRY(lq_progress(context, "loops", (double)first / (double)solves));
    LQ_TRY(measure_batch(j, first));
  }
  if (j->has_low_part) LQ_TRY(add_low_part(j));
  double *errors = j->squares;
  for (int i = 0; i < j->width && j->options.dilution != LQ_DILUTE_FULL; i++)
    errors[i] = j->done > 1 ? sqrt(j->squares[i] / j->done / (j->done - 1)) : NAN;
  g_autoptr(lq_correlators) means = NULL;
  g_autoptr(lq_correlators) spreads = NULL;
  LQ_TRY(lq_agree_failure(context, name_rows(j, j->mean, &means)));
  LQ_TRY(lq_agree_failure(context, name_rows(j, errors, &spreads)));
  *mean = g_steal_pointer(&means);
  *error = g_steal_pointer(&spreads);
  condensate[0] = j->mean[j->width - 1];
  condensate[1] = errors[j->width - 1];
  return LQ_OK;
}

lq_status lq_quark_loops_measure(lq_operator *op, const lq_quark_loop_options *options, const lq_solve_options *solve,
                                 lq_correlators **mean, lq_correlators **error, double condensate[2],
                                 lq_propagator_result *result) {
  LQ_REQUIRE(mean);
  LQ_REQUIRE(error);
  *mean = *error = NULL;
  LQ_REQUIRE(op);
  LQ_REQUIRE(condensate);
  g_auto(job) j = { .op = op };
  LQ_TRY(LQ_WRITE_STRUCT(result, &LQ_INIT(lq_propagator_result)));
  lq_status status = prepare(&j, options, solve);
  if (status == LQ_OK) status = run(&j, mean, error, condensate);
  (void)LQ_WRITE_STRUCT(result, &j.solver.result); /* it has passed once */
  return status;
}

lq_status lq_quark_loops_estimate(lq_operator *op, const lq_quark_loop_options *options, const lq_solve_options *solve,
                                  lq_job_estimate *estimate) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(estimate);
  job j = { .op = op };
  LQ_TRY(prepare(&j, options, solve));
  return LQ_WRITE_STRUCT(estimate, &j.solver.estimate);
}
