/* Open boundaries in time. For Wilson-type quarks they are openQCD's: the fields vanish on the first and the last
 * slice, whose hops are dropped (links.c), and the diagonal of the two slices next to them gains cF - 1 (local.c). */
#include "core/gauge/run.h"
#include "core/operator/operator.h"

#include "kernels/slices.h"

lq_status lq_operator_find_boundary(lq_operator *op) {
  const lq_operator_options *o = &op->options;
  LQ_TRY(lq_gauge_is_open(op->gauge, &op->open));
  op->confined = op->open && lq_action_is_wilson_type(o->action);
  if (op->open && o->action == LQ_HISQ)
    return lq_fail(LQ_ERR_UNSUPPORTED, "HISQ cannot project the zero links of open boundaries on U(3); use asqtad, or "
                                       "another field");
  if (op->confined && op->lattice->geometry.global[3] < 4)
    return lq_fail(LQ_ERR_GEOMETRY, "quarks vanish on both time slices of this open field; give one with at least 4");
  if (o->gparity && op->gauge->smoothed_version == op->gauge->version)
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "these links were smeared as periodic ones, so quarks with a G-parity boundary "
                   "would depend on the gauge; leave out gparity, or the stout smearing and the flow");
  return LQ_OK;
}

lq_status lq_operator_confine(const lq_operator *op, lq_field *field) {
  if (!op->confined) return LQ_OK;
  return LQ_ENQUEUE(clear_outer_slices, .field = field, .over.count = field->shape.batch);
}

lq_status lq_operator_confined(const lq_operator *op, const lq_field **field, lq_field **copy) {
  if (!op->confined) return LQ_OK;
  LQ_TRY(lq_field_new_like(*field, copy));
  LQ_TRY(lq_field_copy(*copy, *field));
  *field = *copy;
  return lq_operator_confine(op, *copy);
}
