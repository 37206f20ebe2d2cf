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

static lq_status read_source(const lq_source_plan *plan, int first, lq_field *eta) {
  const lq_propagator_options *o = &plan->options;
  const lq_field_read_options options = { sizeof options, o->has_basis, o->basis, .as_propagator = plan->is_whole,
                                          .source_time = o->source_at[3] };
  return lq_field_read_with(eta, o->source_path, first, &options);
}

lq_status lq_source_make(lq_operator *op, const lq_source_plan *plan, int first, lq_field *eta) {
  const lq_propagator_options *o = &plan->options;
  LQ_TRY(o->source == LQ_SOURCE_FILE ? read_source(plan, first, eta) : make_source(op, o, first, eta));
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
