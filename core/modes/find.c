/* lq_eigen_solve() and its kin: the checks before the work, and the verdict after it. */
#include "core/modes/modes.h"
#include "core/solver/refine.h"

#include <math.h>

enum { DEFAULT_ITERATIONS = 1000000 };
static const double default_tolerance = 1e-8;

lq_status lq_eigen_read_options(const lq_backend *backend, const lq_eigen_options *given, lq_eigen_options *options) {
  LQ_TRY(LQ_READ_STRUCT(options, given));
  if (options->precision == 0) options->precision = 64;
  if (options->max_iterations == 0) options->max_iterations = DEFAULT_ITERATIONS;
  if (options->tolerance == 0 && options->precision == 64) options->tolerance = default_tolerance;
  if (options->count < 1 || options->count > LQ_MAX_MODES)
    return lq_fail(LQ_ERR_ARGUMENT, "the count of modes is %d; give 1 to %d", options->count, LQ_MAX_MODES);
  if (options->precision != 64 && options->precision != 32)
    return lq_fail(LQ_ERR_ARGUMENT, "the eigenvectors' precision is %d; give 64 or 32", options->precision);
  if (!(options->tolerance >= 0) || isinf(options->tolerance))
    return lq_fail(LQ_ERR_ARGUMENT, "the tolerance is %g; give a positive number", options->tolerance);
  if (options->max_iterations < 0)
    return lq_fail(LQ_ERR_ARGUMENT, "max_iterations is %d; give a positive number", options->max_iterations);
  return lq_backend_need(backend, lq_precision_capability(options->precision));
}

lq_status lq_eigen_check_count(int count, double dimension) {
  if (count <= dimension) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "%d modes are asked for, and the matrix has only %.0f; ask for fewer", count,
                 dimension);
}

/* ---- Memory ---- */

double lq_vector_bytes_in(const lq_field *model, int precision) {
  const lq_field_shape *shape = &model->shape;
  const double sites = (double)lq_local_volume(&model->lattice->geometry) / (shape->sites == LQ_SITES_ALL ? 1 : 2);
  return sites * shape->flavours * shape->ls *
         (shape->spins * shape->colours * precision / 4.0 + (precision == 16) * 4);
}

/* The last part's basis is at its largest while the first has shrunk to its modes. @p own is the blocks that the matrix
 * works in, which it keeps in each precision. */
static double bytes_for(const lq_eigenproblem *problem, int parts, int count, double own) {
  lq_eigenproblem part = *problem;
  lq_field_shape *shape = &part.model.shape;
  part.count = lq_modes_in_part(count, parts, 0);
  shape->batch = lq_eigen_block(shape, part.count);
  const double vector = lq_vector_bytes_in(&part.model, shape->precision);
  const double modes = vector * lq_eigen_kept_size(&part);
  const double seeking = vector * (lq_eigen_basis_size(&part) + (3 + own) * shape->batch) + (parts - 1) * modes;
  const double exact = lq_vector_bytes_in(&part.model, 64) * (2 + own) + (shape->precision < 64) * vector * own;
  return 1.02 * fmax(seeking, parts * modes + exact * shape->batch);
}

static double own_blocks(const lq_operator *op, lq_sites sites) {
  if (lq_action_is_staggered(op->options.action)) return 1;
  if (sites == LQ_SITES_ALL) return op->options.ls ? 2 : 1;
  return op->options.ls ? 4 : 2;
}

double lq_eigen_bytes(const lq_operator *op, const lq_eigen_options *options) {
  lq_eigenproblem problem = { .model = { op->lattice, op->backend, op->shape }, .dimension = INFINITY };
  problem.model.shape.sites = LQ_SITES_EVEN;
  problem.model.shape.precision = options->precision;
  return bytes_for(&problem, 1, options->count, own_blocks(op, LQ_SITES_EVEN));
}

/* A matrix, and what it adds to the memory. */
typedef struct job {
  lq_eigen_options options;
  lq_eigenproblem *problem; /* of each part */
  int parts;
  double shift;
  double own_blocks, own_bytes;
} job;

static lq_status check_room(const job *j, size_t *bytes) {
  lq_context *context = j->problem->model.lattice->context;
  const int count = j->options.count;
  LQ_TRY(lq_eigen_check_count(count, j->parts * j->problem->dimension));
  double available = 0;
  LQ_TRY(lq_least_available(context, &available));
  const double needed = j->own_bytes + bytes_for(j->problem, j->parts, count, j->own_blocks);
  if (bytes) *bytes = (size_t)needed;
  if (needed <= available) return LQ_OK;
  int fits = count;
  while (fits > 0 && j->own_bytes + bytes_for(j->problem, j->parts, fits, j->own_blocks) > available) fits--;
  char cure[64] = "not even one would fit, so use";
  if (fits) g_snprintf(cure, sizeof cure, "ask for at most %d, or use", fits);
  return lq_fail(
    LQ_ERR_MEMORY,
    "out of memory: %d modes need %.0f more bytes on each rank, and the %s backend has %.0f; %s more ranks", count,
    needed, lq_context_backend(context), available, cure);
}

/* A file has all sites, even of vectors on one parity. */
static lq_eigen_result planned(const job *j) {
  lq_field stored = j->problem->model;
  stored.shape.sites = LQ_SITES_ALL;
  const double vector = lq_vector_bytes_in(&stored, stored.shape.precision) * stored.lattice->context->ranks.size;
  return (lq_eigen_result){ sizeof(lq_eigen_result), .block = stored.shape.batch,
                            .basis = lq_eigen_basis_size(j->problem), .tolerance = j->options.tolerance,
                            .file_bytes = (uint64_t)(vector * j->options.count) };
}

/* ---- The work ---- */

static lq_status seek(const job *j, lq_modes *modes, lq_eigen_result *result) {
  for (int part = 0; part < j->parts && modes->count > part; part++) {
    lq_eigenproblem problem = j->problem[part];
    int found = 0;
    problem.max_iterations = (problem.max_iterations - result->iterations) / (j->parts - part);
    problem.count = lq_modes_in_part(modes->count, j->parts, part);
    LQ_TRY(lq_lanczos_run(&problem, &modes->part[part], &found, &result->iterations));
    modes->count = MIN(modes->count, found * j->parts + part);
  }
  return lq_modes_measure(modes, j->problem);
}

/* Keep the modes that come before the first with too large a residual. Without a tolerance of the caller's, all are as
 * good as their precision allows. */
static lq_status judge(const job *j, lq_modes *modes, lq_eigen_result *result) {
  const lq_eigen_options *o = &j->options;
  for (int k = 0; k < modes->count; k++) {
    const double residual = modes->residuals[k];
    if (o->tolerance == 0) result->tolerance = fmax(result->tolerance, residual);
    if (residual <= result->tolerance) continue;
    modes->count = k;
    return lq_fail(LQ_ERR_CONVERGENCE,
                   "not converged: %d of the %d eigenvalues meet the tolerance of %.3g, and the next has a residual of "
                   "%.3g; %s",
                   k, o->count, result->tolerance, residual,
                   o->precision == 64 ? "rounding allows a Hermitian matrix no less, so raise the tolerance"
                                      : "use 64 bits, or raise the tolerance");
  }
  if (modes->count == o->count) return LQ_OK;
  return lq_fail(LQ_ERR_CONVERGENCE,
                 "not converged: %d of the %d eigenvalues after %d iterations; allow more iterations", modes->count,
                 o->count, result->iterations);
}

static lq_status run(const job *j, const lq_origin *origin, lq_modes **out, lq_eigen_result *result) {
  const lq_field *model = &j->problem->model;
  const double start = lq_now();
  lq_eigen_result ours = planned(j);
  g_autoptr(lq_modes) modes = NULL;
  LQ_TRY(LQ_WRITE_STRUCT(result, &ours));
  LQ_TRY(check_room(j, NULL));
  LQ_TRY(lq_modes_new(model->lattice->context, j->options.count, j->parts,
                      j->parts == 2 ? LQ_SITES_ALL : model->shape.sites, &modes));
  modes->largest = j->options.largest;
  modes->shift = j->shift;
  modes->origin = *origin;
  LQ_TRY(seek(j, modes, &ours));
  ours.solve_seconds = lq_now() - start;
  const lq_status status = model->backend->info.rehearsal ? LQ_OK : judge(j, modes, &ours);
  if (modes->count > 0) *out = g_steal_pointer(&modes);
  (void)LQ_WRITE_STRUCT(result, &ours); /* it has passed once */
  return status;
}

static lq_status describe_dirac(job *j, lq_dirac_matrix *matrix, lq_operator *op, const lq_eigen_options *options) {
  LQ_TRY(lq_eigen_read_options(op->backend, options, &j->options));
  LQ_TRY(lq_dirac_matrix_init(matrix, op, &j->options));
  j->problem = matrix->problem;
  j->parts = matrix->parts;
  j->shift = matrix->shift;
  j->own_blocks = own_blocks(op, j->problem->model.shape.sites);
  j->own_bytes = lq_operator_missing_bytes(op, j->options.precision % 64);
  return LQ_OK;
}

lq_status lq_eigen_plan(lq_operator *op, const lq_eigen_options *options, size_t *bytes, lq_eigen_result *result) {
  LQ_REQUIRE(op);
  job j = { 0 };
  g_auto(lq_dirac_matrix) matrix = { 0 };
  LQ_TRY(describe_dirac(&j, &matrix, op, options));
  const lq_eigen_result ours = planned(&j);
  LQ_TRY(LQ_WRITE_STRUCT(result, &ours));
  return check_room(&j, bytes);
}

lq_status lq_eigen_solve(lq_operator *op, const lq_eigen_options *options, lq_modes **out, lq_eigen_result *result) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  job j = { 0 };
  lq_origin origin;
  g_auto(lq_dirac_matrix) matrix = { 0 };
  LQ_TRY(describe_dirac(&j, &matrix, op, options));
  LQ_TRY(lq_origin_of(op, &origin));
  return run(&j, &origin, out, result);
}

lq_status lq_eigen_solve_map(const lq_linear_map *map, const lq_field *model, const lq_eigen_options *options,
                             lq_modes **out, lq_eigen_result *result) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(map);
  LQ_REQUIRE(model);
  lq_linear_map given;
  lq_eigenproblem problem = { .model = { model->lattice, model->backend, model->shape } };
  lq_field_shape *shape = &problem.model.shape;
  job j = { .problem = &problem, .parts = 1 };
  LQ_TRY(LQ_READ_STRUCT(&given, map));
  LQ_REQUIRE(given.apply);
  LQ_TRY(lq_eigen_read_options(model->backend, options, &j.options));
  if (j.options.even_odd)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: even_odd is for Dirac operators; give a model of one parity instead",
                   __func__);
  if (shape->spins == 2)
    return lq_fail(LQ_ERR_UNSUPPORTED, "%s: the model is a coarse field; give one of the lattice itself", __func__);
  shape->precision = j.options.precision;
  shape->batch = lq_eigen_block(shape, j.options.count);
  problem.matrix = lq_application_map(&given);
  problem.dimension = lq_global_volume(&model->lattice->geometry) / (shape->sites == LQ_SITES_ALL ? 1 : 2) *
                      shape->spins * shape->colours * shape->flavours * shape->ls;
  problem.count = j.options.count;
  problem.largest = j.options.largest;
  problem.tolerance = j.options.tolerance;
  problem.max_iterations = j.options.max_iterations;
  return run(&j, &(lq_origin){ .action = "" }, out, result);
}
