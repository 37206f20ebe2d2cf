/* The low modes that an operator keeps for CG, and the part of a solution that they give:
 *
 *   x += sum_i v_i (v_i, r) / lambda_i */
#include "core/modes/modes.h"

#include <float.h>
#include <math.h>

/* Rounding a mode to 16 bits spoils the residual by 3e-5 of the mean eigenvalue over its own, times its share. Below
 * this ratio of the two, that costs more iterations than the memory is worth. */
static const double lightest_in_16_bits = 1e-6;

typedef struct kept {
  lq_modes *modes;
  uint64_t version; /* of the links */
} kept;

static void kept_free(void *self) {
  lq_modes_free(((kept *)self)->modes);
  g_free(self);
}

static void forget(lq_operator *op) { g_clear_pointer(&op->deflation, kept_free); }

static lq_status keep(lq_operator *op, lq_modes *modes) {
  g_autofree kept *new = NULL;
  LQ_TRY(LQ_NEW(op->lattice->context, new, 1));
  *new = (kept){ modes, op->gauge->version };
  modes->references++;
  forget(op);
  op->deflation = g_steal_pointer(&new);
  op->free_deflation = kept_free;
  return LQ_OK;
}

bool lq_deflation_is_held(const lq_operator *op) {
  return op->deflation && ((const kept *)op->deflation)->version == op->gauge->version;
}

lq_modes *lq_deflation_modes(const lq_operator *op) {
  if (!op || !lq_deflation_is_held(op)) return NULL;
  const kept *held = op->deflation;
  lq_origin now;
  lq_origin_name_action(op, &now);
  return strcmp(now.action, held->modes->origin.action) == 0 ? held->modes : NULL;
}

lq_status lq_deflation_check(const lq_operator *op, bool largest, lq_sites sites, lq_status refusal, const char *who) {
  if (largest) return lq_fail(refusal, "%s: these are the largest modes; deflation needs the lowest", who);
  if (sites == LQ_SITES_EVEN || lq_action_is_staggered(op->options.action)) return LQ_OK;
  return lq_fail(refusal, "%s: these are modes on all sites; deflation needs those of the even-odd operator", who);
}

lq_status lq_deflation_use(lq_operator *op, lq_modes *modes) {
  LQ_REQUIRE(op);
  if (!modes) {
    forget(op);
    return LQ_OK;
  }
  if (!*modes->origin.action)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the modes are those of a map; give those of lq_eigen_solve", __func__);
  LQ_TRY(lq_operator_accepts(op, modes->part[0].panel[0], __func__));
  LQ_TRY(lq_origin_check(op, &modes->origin, LQ_ERR_ARGUMENT, __func__));
  LQ_TRY(lq_deflation_check(op, modes->largest, modes->sites, LQ_ERR_ARGUMENT, __func__));
  return keep(op, modes);
}

/* ---- Finding or reading them ---- */

static lq_eigen_options eigen_options(const lq_operator *op, int count) {
  const bool has_32 = op->backend->info.capabilities & LQ_CAN_32_BITS;
  return (lq_eigen_options){ sizeof(lq_eigen_options), count, .even_odd = true, .precision = has_32 ? 32 : 64 };
}

static lq_status read_options(const lq_operator *op, const lq_deflation_options *given, lq_deflation_options *options) {
  LQ_TRY(LQ_READ_STRUCT(options, given));
  if (options->count < 0) return lq_fail(LQ_ERR_ARGUMENT, "the count of modes is %d; give more", options->count);
  if (options->precision != 0 && options->precision != 32 && options->precision != 16)
    return lq_fail(LQ_ERR_ARGUMENT, "the deflated modes' precision is %d; give 32 or 16", options->precision);
  return options->precision == 16 ? lq_backend_need(op->backend, LQ_CAN_16_BITS) : LQ_OK;
}

static double mean_eigenvalue(const lq_operator *op) {
  if (lq_cg_form(op) == LQ_FORM_SCALED) return 1;
  return op->diagonal * op->diagonal + op->options.mu * op->options.mu + (op->shape.spins == 1 ? 2 : 0);
}

static lq_status round_and_keep(lq_operator *op, lq_modes *modes, int precision) {
  const bool too_light = modes->values[0] < lightest_in_16_bits * mean_eigenvalue(op);
  if (!precision && op->backend->info.fastest_precision == 16 && !too_light) precision = 16;
  if (precision != 16) precision = modes->part[0].panel[0]->shape.precision; /* 32, on any backend that has it */
  LQ_TRY(lq_subspace_shrink(&modes->part[0], modes->count, precision));
  if (op->backend->info.rehearsal) return keep(op, modes);
  lq_log(op->lattice->context, LQ_LOG_INFO, "deflating %d modes in %d bits, with eigenvalues from %.3g to %.3g",
         modes->count, precision, modes->values[0], modes->values[modes->count - 1]);
  return keep(op, modes);
}

lq_status lq_deflation_setup(lq_operator *op, const lq_deflation_options *options) {
  LQ_REQUIRE(op);
  lq_deflation_options given;
  g_autoptr(lq_modes) modes = NULL;
  LQ_TRY(read_options(op, options, &given));
  const lq_eigen_options eigen = eigen_options(op, given.count);
  if (given.count > 0) forget(op); /* to have its memory */
  LQ_TRY(lq_eigen_solve(op, &eigen, &modes, NULL));
  return round_and_keep(op, modes, given.precision);
}

lq_status lq_deflation_load(lq_operator *op, const char *path, const lq_deflation_options *options) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(path);
  lq_deflation_options given;
  g_autoptr(lq_modes) modes = NULL;
  LQ_TRY(read_options(op, options, &given));
  LQ_TRY(lq_modes_read(op, path, true, given.count, &modes));
  return round_and_keep(op, modes, given.precision);
}

lq_status lq_deflation_bytes(const lq_operator *op, int count, double *kept_bytes, double *peak) {
  const lq_eigen_options wanted = eigen_options(op, count);
  lq_eigen_options options;
  lq_field model = { op->lattice, op->backend, .shape = op->shape };
  model.shape.sites = LQ_SITES_EVEN;
  model.shape.batch = lq_eigen_block(&model.shape, count);
  LQ_TRY(lq_eigen_read_options(op->backend, &wanted, &options));
  LQ_TRY(lq_eigen_check_count(count, lq_dirac_dimension(op, LQ_SITES_EVEN)));
  const lq_eigenproblem problem = { .model = model, .dimension = INFINITY, .count = count };
  *kept_bytes = lq_eigen_kept_size(&problem) * lq_vector_bytes_in(&model, options.precision);
  *peak = lq_eigen_bytes(op, &options);
  return LQ_OK;
}

lq_status lq_deflation_forecast(lq_operator *op, int count, double condition[LQ_DOUBLINGS]) {
  const lq_eigen_options wanted = eigen_options(op, count);
  lq_eigen_options options;
  lq_forecast forecast;
  g_auto(lq_dirac_matrix) matrix = { 0 };
  LQ_TRY(lq_eigen_read_options(op->backend, &wanted, &options));
  LQ_TRY(lq_dirac_matrix_init(&matrix, op, &options));
  LQ_TRY(lq_eigen_forecast(matrix.problem, &forecast));
  for (int k = 0; k < LQ_DOUBLINGS; k++)
    condition[k] = (forecast.far + matrix.shift) / fmax(forecast.last[k] + matrix.shift, DBL_MIN);
  return LQ_OK;
}

/* ---- Using them ---- */

double lq_deflation_value(const lq_operator *op, const lq_modes *modes, int k) {
  const double mass = lq_action_is_staggered(op->options.action) ? op->options.mass : 0;
  return modes->values[(long)k * modes->parts] - modes->shift + mass * mass;
}

/* The even-odd operator of staggered quarks is (m^2 - D^2) / m. */
static lq_status add_low_part(void *self, lq_field *x, const lq_field *r) {
  const lq_operator *op = self;
  const lq_modes *modes = ((const kept *)op->deflation)->modes;
  const int count = lq_modes_in_part(modes->count, modes->parts, 0);
  const double factor = lq_action_is_staggered(op->options.action) ? op->options.mass : 1;
  g_autofree double *weights = NULL;
  LQ_TRY(LQ_NEW(op->lattice->context, weights, (size_t)count));
  for (int k = 0; k < count; k++) {
    const double value = lq_deflation_value(op, modes, k);
    weights[k] = value > 0 ? factor / value : 0;
  }
  return lq_subspace_weigh(&modes->part[0], count, weights, x, r);
}

lq_deflator lq_deflator_of(lq_operator *op) {
  return (lq_deflator){ lq_deflation_modes(op) ? add_low_part : NULL, op };
}
