/* Checking the arguments of the propagator calls. */
#include "core/hadron/hadron.h"

#include <math.h>

lq_status lq_smearing_check(lq_smearing smearing) {
  if (smearing.steps >= 0 && smearing.alpha >= 0 && isfinite(6 * smearing.alpha)) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "smearing has alpha %g and %d steps; give finite numbers that are not negative",
                 smearing.alpha, smearing.steps);
}

lq_status lq_propagator_options_read(const lq_operator *op, const lq_propagator_options *given,
                                     lq_propagator_options *options) {
  LQ_TRY(LQ_READ_STRUCT(options, given));
  const int *size = op->lattice->geometry.global;
  if ((unsigned)options->source > LQ_SOURCE_FILE)
    return lq_fail(LQ_ERR_ARGUMENT, "the source is %d; give an lq_source", options->source);
  if ((options->source == LQ_SOURCE_FILE) != (options->source_path != NULL))
    return lq_fail(LQ_ERR_ARGUMENT, "source_path and LQ_SOURCE_FILE go together; give both or neither");
  for (int mu = 0; mu < 4; mu++)
    if (options->source_at[mu] < 0 || options->source_at[mu] >= size[mu])
      return lq_fail(LQ_ERR_ARGUMENT, "the source is at %c = %d, which is off the %dx%dx%dx%d lattice; give 0 to %d",
                     "xyzt"[mu], options -> source_at[mu], size[0], size[1], size[2], size[3], size[mu] - 1);
  if (options->momentum_count < 0 || (options->momentum_count > 0 && !options->momenta))
    return lq_fail(LQ_ERR_ARGUMENT, "momentum_count is %d; give as many triples in momenta", options->momentum_count);
  if (options->batch < 0) return lq_fail(LQ_ERR_ARGUMENT, "the batch is %d; give a positive number", options->batch);
  LQ_TRY(lq_smearing_check(options->source_smearing));
  return lq_smearing_check(options->sink_smearing);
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
