/* Checking the arguments of the propagator calls. */
#include "core/hadron/hadron.h"

#include <math.h>

lq_status lq_smearing_check(lq_smearing smearing) {
  if (smearing.steps >= 0 && smearing.alpha >= 0 && isfinite(6 * smearing.alpha)) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "smearing has alpha %g and %d steps; give finite numbers that are not negative",
                 smearing.alpha, smearing.steps);
}

/* A source that is spread over its slice has no momentum, so any other at the sink leaves only noise. */
static lq_status check_momenta(const lq_source_plan *plan, const int size[4]) {
  const lq_propagator_options *o = &plan->options;
  for (long i = 0; i < 3L * o->momentum_count && plan->origin != LQ_SOURCE_POINT; i++) {
    if (o->momenta[i] % size[i % 3] == 0) continue;
    if (plan->origin == LQ_SOURCE_FILE)
      return lq_fail(LQ_ERR_UNSUPPORTED,
                     "%.800s goes back to lattiq 0.1.0, and does not say whether its source was a wall, which has no "
                     "momentum; save it again from a point source, or leave out the momentum",
                     o->source_path);
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "a wall or Z2 source has no momentum, so a pion with one would be noise around zero; use a point "
                   "source, which may be smeared, or leave out the momentum");
  }
  return LQ_OK;
}

lq_status lq_source_plan_init(lq_source_plan *plan, const lq_operator *op, const lq_propagator_options *given) {
  const lq_propagator_options *options = &plan->options;
  const int *size = op->lattice->geometry.global;
  bool open = false;
  LQ_TRY(LQ_READ_STRUCT(&plan->options, given));
  LQ_TRY(lq_gauge_is_open(op->gauge, &open));
  LQ_TRY(lq_source_plan_locate(op->lattice->context, open, plan));
  for (int mu = 0; mu < 4; mu++)
    if (options->source_at[mu] < 0 || options->source_at[mu] >= size[mu])
      return lq_fail(LQ_ERR_ARGUMENT, "the source is at %c = %d, which is off the %dx%dx%dx%d lattice; give 0 to %d",
                     "xyzt"[mu], options -> source_at[mu], size[0], size[1], size[2], size[3], size[mu] - 1);
  const int t = options->source_at[3];
  if (open && lq_action_is_wilson_type(op->options.action) && (t == 0 || t == size[3] - 1))
    return lq_fail(LQ_ERR_ARGUMENT, "the source is at t = %d, where quarks vanish on this open field; give 1 to %d", t,
                   size[3] - 2);
  if (options->momentum_count < 0 || (options->momentum_count > 0 && !options->momenta))
    return lq_fail(LQ_ERR_ARGUMENT, "momentum_count is %d; give as many triples in momenta", options->momentum_count);
  if (options->batch < 0) return lq_fail(LQ_ERR_ARGUMENT, "the batch is %d; give a positive number", options->batch);
  LQ_TRY(check_momenta(plan, size));
  LQ_TRY(lq_smearing_check(options->source_smearing));
  return lq_smearing_check(options->sink_smearing);
}

/* Three quarks of one noise source average to nothing. */
bool lq_source_plan_has_baryons(const lq_source_plan *plan, const lq_operator *op) {
  return op->shape.spins == 4 && op->shape.flavours == 1 && op->options.representation == LQ_FUNDAMENTAL &&
         plan->origin != LQ_SOURCE_Z2 && !plan->options.no_baryons;
}

static lq_field_shape column_shape(const lq_operator *op, int batch) {
  lq_field_shape shape = op->shape;
  shape.sites = LQ_SITES_ALL;
  shape.precision = 64;
  shape.ls = 1;
  shape.batch = batch;
  return shape;
}

lq_status lq_propagator_new_field(const lq_operator *op, int batch, lq_field **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  const lq_field_shape shape = column_shape(op, batch ? batch : lq_propagator_columns(op));
  return lq_field_new(op->lattice->context, op->lattice->geometry.global, &shape, out);
}

lq_status lq_propagator_accepts(const lq_operator *op, const lq_field *field, int first, const char *caller) {
  const lq_field model = { .lattice = op->lattice, .shape = column_shape(op, field->shape.batch) };
  if (lq_fields_match(&model, field, 0, caller) != LQ_OK)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the field does not suit the operator; make it with lq_propagator_new_field",
                   caller);
  if (first < 0 || first > lq_propagator_columns(op) - field->shape.batch)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: %d columns from number %d on do not fit a propagator of %d", caller,
                   field->shape.batch, first, lq_propagator_columns(op));
  return LQ_OK;
}
