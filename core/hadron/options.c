/* Checking the arguments of the propagator calls. */
#include "core/hadron/hadron.h"

#include <math.h>

lq_status lq_smearing_check(lq_smearing smearing) {
  if (smearing.steps >= 0 && smearing.alpha >= 0 && isfinite(6 * smearing.alpha)) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "smearing has alpha %g and %d steps; give finite numbers that are not negative",
                 smearing.alpha, smearing.steps);
}

lq_status lq_place_check(const int at[4], const int size[4]) {
  for (int mu = 0; mu < 4; mu++)
    if (at[mu] < 0 || at[mu] >= size[mu])
      return lq_fail(LQ_ERR_ARGUMENT, "the source is at %c = %d, which is off the %dx%dx%dx%d lattice; give 0 to %d",
                     "xyzt"[mu], at[mu], size[0], size[1], size[2], size[3], size[mu] - 1);
  return LQ_OK;
}

lq_status lq_momenta_check(const int *momenta, int count) {
  if (count == 0 || (count > 0 && momenta)) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "momentum_count is %d; give as many triples in momenta", count);
}

lq_status lq_sink_check(const lq_operator *op, int sink_time) {
  const int length = op->lattice->geometry.global[3];
  if (op->shape.spins == 1)
    return lq_fail(LQ_ERR_UNSUPPORTED, "staggered quarks have no three-point functions; use another action");
  if (sink_time >= 0 && sink_time < length) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "the sink time is %d; give 0 to %d, counted from the source", sink_time, length - 1);
}

static bool vanishes_at(const lq_operator *op, int t) {
  return op->confined && (t == 0 || t == op->lattice->geometry.global[3] - 1);
}

/* A source that is spread over its slice has no momentum, so any other at the sink leaves only noise. */
static lq_status check_momenta(const lq_source_plan *plan, const int size[4]) {
  const lq_propagator_options *o = &plan->options;
  for (long i = 0; i < 3L * o->momentum_count + 3 && plan->origin != LQ_SOURCE_POINT; i++) {
    if ((i < 3 ? o->sink_momentum[i] : o->momenta[i - 3]) % size[i % 3] == 0) continue;
    if (plan->origin == LQ_SOURCE_FILE)
      return lq_fail(LQ_ERR_UNSUPPORTED,
                     "%.800s goes back to lattiq 0.1.0, and does not say whether its source was a wall, which has no "
                     "momentum; save it again from a point source, or leave out the momentum",
                     o->source_path);
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "a wall or Z2 source has no momentum, so a hadron with one would be noise around zero; use a point "
                   "source, which may be smeared, or leave out the momentum");
  }
  return LQ_OK;
}

static lq_status check_source(const lq_source_plan *plan, const lq_operator *op) {
  const lq_propagator_options *o = &plan->options;
  const int *size = op->lattice->geometry.global;
  LQ_TRY(lq_place_check(o->source_at, size));
  if (vanishes_at(op, o->source_at[3]))
    return lq_fail(LQ_ERR_ARGUMENT, "the source is at t = %d, where quarks vanish on this open field; give 1 to %d",
                   o->source_at[3], size[3] - 2);
  if (o->source == LQ_SOURCE_CORNER && op->shape.spins != 1)
    return lq_fail(LQ_ERR_UNSUPPORTED, "a corner source is for staggered quarks; use a wall");
  if (o->has_basis && !o->source_path)
    return lq_fail(LQ_ERR_ARGUMENT, "only a source file has a spin basis of its own; leave the basis out");
  if (o->source_path && lq_is_moving(o->source_momentum))
    return lq_fail(LQ_ERR_UNSUPPORTED, "a source file takes no source_momentum; leave one out");
  return LQ_OK;
}

lq_status lq_source_plan_init(lq_source_plan *plan, lq_operator *op, const lq_propagator_options *given) {
  const lq_propagator_options *o = &plan->options;
  LQ_TRY(LQ_READ_STRUCT(&plan->options, given));
  LQ_TRY(lq_operator_follow_links(op));
  LQ_TRY(lq_source_plan_locate(op->lattice->context, op->open, plan));
  if (o->sources == 0) plan->options.sources = 1;
  if (plan->columns == 0) plan->columns = lq_propagator_columns(op);
  plan->is_whole = plan->columns == lq_propagator_columns(op);
  LQ_TRY(check_source(plan, op));
  LQ_TRY(lq_momenta_check(o->momenta, o->momentum_count));
  if (o->batch < 0) return lq_fail(LQ_ERR_ARGUMENT, "the batch is %d; give a positive number", o->batch);
  if (!isfinite(o->ca)) return lq_fail(LQ_ERR_ARGUMENT, "ca is not a finite number; give one");
  if (o->ca != 0 && op->shape.spins == 1)
    return lq_fail(LQ_ERR_UNSUPPORTED, "staggered quarks have no PCAC mass to improve; leave out ca");
  LQ_TRY(check_momenta(plan, op->lattice->geometry.global));
  LQ_TRY(lq_smearing_links_check(op, o->smearing_links));
  LQ_TRY(lq_smearing_check(o->source_smearing));
  return lq_smearing_check(o->sink_smearing);
}

static lq_status check_sources(const lq_propagator_options *o, const lq_operator *op) {
  const int length = op->lattice->geometry.global[3];
  if (o->sources < 1 || o->sources > length)
    return lq_fail(LQ_ERR_ARGUMENT, "there are %d sources; give 1 to %d, one for each time slice at most", o->sources,
                   length);
  if (o->sources > 1 && op->open)
    return lq_fail(LQ_ERR_UNSUPPORTED, "the time slices of an open field are not alike, so several sources have no "
                                       "mean; measure each with a job of its own");
  if ((o->sources > 1 || o->scattered) && o->source_path)
    return lq_fail(LQ_ERR_UNSUPPORTED, "a source file cannot be moved to make further sources; leave one out");
  if (o->sources > 1 && o->save_path)
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "a file holds the propagator of one source, not of %d sources; save each with a "
                   "job of its own",
                   o->sources);
  if (lq_is_moving(o->source_momentum))
    return lq_fail(LQ_ERR_UNSUPPORTED, "every quark of a hadron would get the source_momentum; give it to one with "
                                       "lq_propagator_source, and contract with lattiq/contract.h");
  return LQ_OK;
}

static lq_status check_three_point(const lq_source_plan *plan, const lq_operator *op) {
  const lq_propagator_options *o = &plan->options;
  if ((unsigned)o->three_point > LQ_THREE_POINT_NUCLEON || (unsigned)o->projector > LQ_SPIN_Z)
    return lq_fail(LQ_ERR_ARGUMENT, "three_point is %d and projector %d; give an lq_three_point and an lq_projector",
                   o->three_point, o->projector);
  if (o->projector && o->three_point != LQ_THREE_POINT_NUCLEON)
    return lq_fail(LQ_ERR_ARGUMENT, "only the nucleon's three-point function has a projector; leave it out");
  if (!o->three_point)
    return o->sink_time || lq_is_moving(o->sink_momentum)
             ? lq_fail(LQ_ERR_ARGUMENT, "only a three-point function has a sink time and momentum; leave them out")
             : LQ_OK;
  LQ_TRY(lq_sink_check(op, o->sink_time));
  if (vanishes_at(op, (o->source_at[3] + o->sink_time) % op->lattice->geometry.global[3]))
    return lq_fail(LQ_ERR_ARGUMENT, "the sink time is %d, where quarks vanish on this open field; give an earlier one",
                   o->sink_time);
  if (o->three_point == LQ_THREE_POINT_NUCLEON && !lq_source_plan_has_baryons(plan, op))
    return lq_fail(LQ_ERR_UNSUPPORTED, "there is no nucleon for a three-point function %s; take the pion's",
                   o->no_baryons                  ? "with baryons left out"
                   : plan->origin == LQ_SOURCE_Z2 ? "with a Z2 source"
                   : op->options.gparity          ? "with G-parity"
                                                  : "in this representation");
  return LQ_OK;
}

lq_status lq_partner_options(const lq_operator *op, const lq_source_plan *plan, int index, lq_operator_options *out) {
  lq_operator_options given;
  if (!plan->options.partners || !plan->options.partners[index]) {
    lq_fail(LQ_ERR_ARGUMENT, "partner %d is NULL; give partner_count of them", index);
    return LQ_ERR_ARGUMENT;
  }
  LQ_TRY(LQ_READ_STRUCT(&given, plan->options.partners[index]));
  *out = op->options;
  out->mass = given.mass;
  out->csw = given.csw;
  out->mu = given.mu;
  out->naik_epsilon = given.naik_epsilon;
  memcpy(out->boundary_angle, given.boundary_angle, sizeof out->boundary_angle);
  const lq_status status = lq_operator_check(out);
  return status == LQ_OK ? LQ_OK : lq_fail(status, "partner %d: %s", index, lq_last_error());
}

static lq_status check_files(const lq_source_plan *plan, const lq_operator *op) {
  const lq_propagator_options *o = &plan->options;
  const bool usqcd = o->save_format == LQ_FIELD_FORMAT_USQCD;
  if ((o->save_format && !usqcd) || (o->save_precision && o->save_precision != 32 && o->save_precision != 64))
    return lq_fail(LQ_ERR_ARGUMENT, "save_format is %d and save_precision %d; give lattiq's or USQCD's, and 64 or 32",
                   o->save_format, o->save_precision);
  if (usqcd && (op->shape.flavours != 1 || op->options.representation != LQ_FUNDAMENTAL))
    return lq_fail(LQ_ERR_UNSUPPORTED, "the USQCD format has no G-parity or other representations; save in lattiq's");
  if (!plan->is_whole && (usqcd || o->three_point || o->partner_count || o->momentum_count))
    return lq_fail(LQ_ERR_INPUT, "%s holds %d vector%s, and %s needs the %d sources of a propagator; leave that out",
                   o->source_path, plan->columns, plan->columns == 1 ? "" : "s",
                   usqcd ? "the USQCD format" : "a momentum, a partner or a three-point function",
                   lq_propagator_columns(op));
  if (!plan->is_whole)
    lq_log_once(
      op->lattice->context, LQ_LOG_WARNING,
      "%s holds %d vector%s, and not the %d sources of a propagator, so the only correlator is their share of the pion",
      o->source_path, plan->columns, plan->columns == 1 ? "" : "s", lq_propagator_columns(op));
  return LQ_OK;
}

lq_status lq_source_plan_check_job(const lq_source_plan *plan, const lq_operator *op) {
  const lq_propagator_options *o = &plan->options;
  LQ_TRY(check_sources(o, op));
  LQ_TRY(check_files(plan, op));
  if (o->partner_count < 0) return lq_fail(LQ_ERR_ARGUMENT, "partner_count is %d; give 0 or more", o->partner_count);
  lq_operator_options partner;
  for (int i = 0; i < o->partner_count; i++) LQ_TRY(lq_partner_options(op, plan, i, &partner));
  return check_three_point(plan, op);
}

/* Three quarks of one noise source average to nothing. */
bool lq_source_plan_has_baryons(const lq_source_plan *plan, const lq_operator *op) {
  return op->shape.flavours == 1 && op->options.representation == LQ_FUNDAMENTAL && plan->origin != LQ_SOURCE_Z2 &&
         !plan->options.no_baryons && plan->is_whole;
}

lq_projection lq_source_plan_projection(const lq_source_plan *plan, const int *momenta, int count) {
  lq_projection projection = { .struct_size = sizeof projection, .momenta = momenta, .momentum_count = count };
  memcpy(projection.source_at, plan->options.source_at, sizeof projection.source_at);
  return projection;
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

lq_status lq_propagator_is_whole(const lq_operator *op, const lq_field *field, const char *caller) {
  LQ_TRY(lq_propagator_accepts(op, field, 0, caller));
  if (field->shape.batch == lq_propagator_columns(op)) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "%s: the field has %d columns; give all %d", caller, field->shape.batch,
                 lq_propagator_columns(op));
}
