/* The adaptive set-up, after Frommer, Kahl, Krieg, Leder and Rottmann, SIAM J. Sci. Comput. 36 (2014) A1581: relax
 * random vectors, build the levels, and improve the vectors by inverse iteration with the cycle so far. */
#include "core/multigrid/multigrid.h"
#include "core/solver/normalise.h"

#include <math.h>

static void drop_from(lq_multigrid *multigrid, int first) {
  for (int index = first; index < LQ_MAX_LEVELS - 1; index++) {
    g_clear_pointer(&multigrid->level[index].transfer, lq_transfer_free);
    g_clear_pointer(&multigrid->level[index].weights, lq_field_free);
    g_clear_pointer(&multigrid->level[index + 1].matrix, lq_coarse_operator_free);
  }
}

static void multigrid_free(void *multigrid) {
  drop_from(multigrid, 0);
  g_free(multigrid);
}

void lq_multigrid_clear(lq_operator *op) {
  if (op) g_clear_pointer(&op->attachment, multigrid_free);
}

lq_status lq_null_noise(lq_field *field, int seed) {
  const lq_backend *backend = field->backend;
  const lq_multigrid_ops *ops = lq_backend_table(backend, LQ_TABLE_MULTIGRID);
  for (int part = 0; part < 2 && field->part[part].buffer; part++)
    LQ_TRY(lq_defer(backend->context, ops->randomize(backend->device, field->part[part].buffer, (uint64_t)seed)));
  return LQ_OK;
}

lq_status lq_null_normalise(lq_field *vectors) {
  g_autoptr(lq_registers) registers = NULL;
  double norms[LQ_MAX_NULL_VECTORS];
  LQ_TRY(lq_registers_new(vectors->backend, 3, vectors->shape.batch, &registers));
  const lq_status status = lq_normalise(registers, 1, vectors, vectors, norms);
  if (status != LQ_ERR_ARGUMENT) return status;
  return lq_fail(LQ_ERR_CONVERGENCE, "multigrid's null vectors hold NaN or infinity, as where the clover term is "
                                     "nearly singular; use the auto solver, or check the mass");
}

static lq_status vectors_of(const lq_level *level, lq_field **out) {
  const lq_field *basis = level->transfer->basis;
  g_autoptr(lq_field) vectors = NULL;
  LQ_TRY(
    lq_field_create_like(basis, LQ_SITES_ALL, (level->matrix ? level->weights : basis)->shape.precision, &vectors));
  LQ_TRY(lq_transfer_prolong(level->transfer, vectors, level->weights));
  *out = g_steal_pointer(&vectors);
  return LQ_OK;
}

static lq_status make_transfer(lq_multigrid *multigrid, int index, lq_field *vectors) {
  lq_level *level = &multigrid->level[index];
  const int precision = multigrid->plan.precision;
  drop_from(multigrid, index);
  LQ_TRY(lq_null_normalise(vectors));
  LQ_TRY(lq_transfer_create(vectors, multigrid->plan.block[index], index ? lq_coarse_precision(precision) : precision,
                            &multigrid->progress, &level->transfer));
  LQ_TRY(lq_transfer_create_field(level->transfer, LQ_SITES_ALL, lq_coarse_precision(precision), vectors->shape.batch,
                                  &level->weights));
  return lq_transfer_restrict(level->transfer, level->weights, vectors);
}

/* Near maximal twist the eigenvalues surround the origin, and with a small mu the last level's GCR stalls. A larger one
 * there costs the levels above little: Alexandrou, Bacchio, Finkenrath, Frommer, Kahl and Rottmann, Phys. Rev. D 94
 * (2016) 114509. */
static double twist_for(const lq_multigrid *multigrid, int index) {
  const double mu = multigrid->level[0].twist;
  const bool last = index + 1 == multigrid->plan.levels;
  return last && mu != 0 ? copysign(fmax(fabs(mu), multigrid->plan.coarsest_twist), mu) : mu;
}

/* R P = 1 and R g5 P = g5, so a change of the mass or of mu is the same change on every level. */
static lq_status adjust(lq_multigrid *multigrid, int index, double mass_change) {
  lq_level *level = &multigrid->level[index];
  LQ_TRY(lq_coarse_shift(level->matrix, mass_change, twist_for(multigrid, index) - level->twist));
  level->twist = twist_for(multigrid, index);
  return lq_coarse_need_scaled(level->matrix);
}

/* Build all that lies below a level from its null vectors, and free them as early as can be. Those of the next level
 * start from their restrictions. */
static lq_status build(lq_multigrid *multigrid, int index, lq_field *vectors) {
  const lq_multigrid_options *plan = &multigrid->plan;
  lq_level *level = &multigrid->level[index];
  lq_level *next = level + 1;
  const lq_status status = make_transfer(multigrid, index, vectors);
  lq_field_free(vectors);
  LQ_TRY(status);
  lq_operator_drop_scratch(multigrid->level[0].system.op);
  LQ_TRY(index ? lq_coarse_operator_coarsen(level->matrix, level->transfer, &next->matrix)
               : lq_coarse_operator_new(level->system.op, level->transfer, &next->matrix));
  next->matrix->scaled_precision = plan->precision;
  next->twist = level->twist;
  LQ_TRY(adjust(multigrid, index + 1, 0));
  if (index + 2 == plan->levels) return LQ_OK;

  const int count = plan->vectors[index + 1];
  g_autoptr(lq_field) coarse = NULL;
  LQ_TRY(lq_transfer_create_field(level->transfer, LQ_SITES_ALL, level->weights->shape.precision, count, &coarse));
  if (count > plan->vectors[index]) LQ_TRY(lq_null_noise(coarse, index + 1));
  LQ_TRY(lq_field_copy_vectors(coarse, 0, level->weights, 0, MIN(count, plan->vectors[index])));
  LQ_TRY(lq_level_relax(multigrid, index + 1, coarse));
  return build(multigrid, index + 1, g_steal_pointer(&coarse));
}

static lq_status improve(lq_multigrid *multigrid) {
  g_autoptr(lq_field) vectors = NULL;
  LQ_TRY(vectors_of(&multigrid->level[0], &vectors));
  LQ_TRY(lq_level_invert(multigrid, 0, vectors));
  return build(multigrid, 0, g_steal_pointer(&vectors));
}

/* @p given, which is freed, may be NULL for random vectors. */
static lq_status adapt(lq_operator *op, lq_field *given, int rounds) {
  g_autoptr(lq_field) vectors = given;
  lq_multigrid *multigrid = lq_multigrid_of(op);
  const lq_multigrid_options *plan = &multigrid->plan;
  lq_context *context = op->lattice->context;
  LQ_TRY(lq_operator_need_inverse(op));
  multigrid->progress = (lq_setup_progress){ .context = context };
  LQ_TRY(lq_setup_go_on(&multigrid->progress));
  LQ_TRY(lq_polynomial_fit(multigrid));
  if (!vectors) {
    LQ_TRY(lq_operator_new_field(op, LQ_SITES_ALL, plan->precision, plan->vectors[0], &vectors));
    LQ_TRY(lq_null_noise(vectors, 0));
    LQ_TRY(lq_level_relax(multigrid, 0, vectors));
  }
  LQ_TRY(build(multigrid, 0, g_steal_pointer(&vectors)));
  for (int round = 0; round < rounds; round++) {
    multigrid->progress.done = (round + 1.0) / (rounds + 1);
    LQ_TRY(improve(multigrid));
  }
  LQ_TRY(lq_context_synchronize(context));
  lq_multigrid_report(multigrid, "set-up");
  multigrid->progress.context = NULL;
  return lq_progress(context, LQ_SETUP_TASK, 1);
}

lq_status lq_multigrid_adopt(lq_operator *op, const lq_multigrid_options *plan, lq_field *vectors, int rounds) {
  g_autoptr(lq_field) given = vectors;
  g_autofree lq_multigrid *multigrid = NULL;
  LQ_TRY(LQ_NEW(op->lattice->context, multigrid, 1));
  multigrid->plan = *plan;
  multigrid->level[0].system = (lq_system){ .op = op, .form = LQ_FORM_SCALED };
  multigrid->version = op->gauge->version;
  multigrid->given_version = op->given_version;
  multigrid->mass = op->options.mass;
  multigrid->level[0].twist = op->options.mu;
  lq_multigrid_clear(op);
  LQ_TRY(lq_operator_follow_links(op));
  op->attachment = g_steal_pointer(&multigrid);
  op->free_attachment = multigrid_free;
  lq_multigrid_log_plan(op, &lq_multigrid_of(op)->plan);
  const lq_status status = adapt(op, g_steal_pointer(&given), rounds);
  lq_operator_drop_scratch(op);
  if (status != LQ_OK) lq_multigrid_clear(op);
  return status;
}

lq_status lq_multigrid_setup(lq_operator *op, const lq_multigrid_options *options) {
  LQ_REQUIRE(op);
  lq_multigrid_options plan;
  size_t kept = 0;
  size_t peak = 0;
  size_t freed = 0;
  if (lq_multigrid_of(op)) LQ_TRY(lq_multigrid_bytes(op, &lq_multigrid_of(op)->plan, &freed, &peak));
  LQ_TRY(lq_multigrid_plan(op, options, &plan));
  LQ_TRY(lq_multigrid_bytes(op, &plan, &kept, &peak));
  LQ_TRY(lq_multigrid_need_memory(op, (double)peak - (double)freed, "multigrid's set-up"));
  return lq_multigrid_adopt(op, &plan, NULL, plan.rounds);
}

lq_status lq_multigrid_vectors(const lq_operator *op, const char *caller, lq_field **out) {
  if (lq_multigrid_of(op)) return vectors_of(&lq_multigrid_of(op)->level[0], out);
  lq_fail(LQ_ERR_ARGUMENT, "%s: the operator has no multigrid set-up; call lq_multigrid_setup first", caller);
  return LQ_ERR_ARGUMENT;
}

lq_status lq_multigrid_refresh(lq_operator *op) {
  LQ_REQUIRE(op);
  lq_field *vectors = NULL;
  LQ_TRY(lq_multigrid_vectors(op, __func__, &vectors));
  return lq_multigrid_adopt(op, &lq_multigrid_of(op)->plan, vectors, 1);
}

bool lq_multigrid_is_current(const lq_operator *op) {
  const lq_multigrid *multigrid = lq_multigrid_of(op);
  return multigrid && multigrid->version == op->gauge->version && multigrid->given_version == op->given_version;
}

/* The blocks keep chirality, so the span of the null vectors suits either sign of mu. So does the smoother, whose
 * coefficients are real. */
static lq_status follow(lq_multigrid *multigrid, const lq_operator_options *options) {
  if (options->mass != multigrid->mass) LQ_TRY(lq_polynomial_fit(multigrid));
  multigrid->level[0].twist = options->mu;
  for (int index = 1; index < multigrid->plan.levels; index++)
    LQ_TRY(adjust(multigrid, index, options->mass - multigrid->mass));
  multigrid->mass = options->mass;
  return LQ_OK;
}

lq_status lq_multigrid_prepare(lq_operator *op) {
  lq_multigrid *multigrid = lq_multigrid_of(op);
  if (!lq_multigrid_is_current(op)) return lq_multigrid_setup(op, multigrid ? &multigrid->plan : NULL);
  LQ_TRY(lq_operator_need_inverse(op));
  const lq_status status = follow(multigrid, &op->options);
  if (status != LQ_OK) lq_multigrid_clear(op);
  return status;
}

lq_status lq_multigrid_get_options(const lq_operator *op, lq_multigrid_options *out) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(out);
  const lq_multigrid_options plan = lq_multigrid_of(op) ? lq_multigrid_of(op)->plan : LQ_INIT(lq_multigrid_options);
  return LQ_WRITE_STRUCT(out, &plan);
}
