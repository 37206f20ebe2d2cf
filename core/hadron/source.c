/* Quark sources. */
#include "core/gauge/run.h"
#include "core/hadron/frame.h"
#include "core/hadron/hadron.h"

#include "kernels/source.h"

static lq_status make_source(const lq_operator *op, const lq_propagator_options *options, int first, lq_field *eta) {
  return LQ_ENQUEUE(quark_source, .out = eta, .at = options->source_at, .first = first,
                    .wall = options->source != LQ_SOURCE_POINT, .corner = options->source == LQ_SOURCE_CORNER,
                    .noise = options->source == LQ_SOURCE_Z2, .seed = (long)options->seed, .phase = &op->phase[0][0],
                    .over.count = eta->shape.batch * eta->shape.flavours);
}

static lq_status read_source(const lq_operator *op, const char *path, int first, lq_field *eta) {
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  LQ_TRY(lq_field_probe(op->lattice->context, path, &info));
  if (info.vectors != lq_propagator_columns(op))
    return lq_fail(LQ_ERR_INPUT,
                   "%s holds %d vectors, and this propagator needs %d sources; save it with a like action", path,
                   info.vectors, lq_propagator_columns(op));
  return lq_field_read(eta, path, first);
}

lq_status lq_source_make(lq_operator *op, const lq_source_plan *plan, int first, lq_field *eta) {
  const lq_propagator_options *o = &plan->options;
  LQ_TRY(o->source == LQ_SOURCE_FILE ? read_source(op, o->source_path, first, eta) : make_source(op, o, first, eta));
  if (lq_is_moving(o->source_momentum)) {
    lq_frame frame = { op->lattice, lq_source_plan_projection(plan, o->source_momentum, 1), { 1, 1, 1, 1 } };
    LQ_TRY(lq_frame_give_momentum(&frame, 0, eta));
  }
  return lq_propagator_smear_with(op, o->smearing_links, o->source_smearing, eta);
}

lq_status lq_propagator_source(lq_operator *op, const lq_propagator_options *options, int first, lq_field *eta) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(eta);
  lq_source_plan plan;
  LQ_TRY(lq_source_plan_init(&plan, op, options));
  LQ_TRY(lq_propagator_accepts(op, eta, first, __func__));
  return lq_source_make(op, &plan, first, eta);
}
