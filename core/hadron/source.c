/* Quark sources. */
#include "core/hadron/hadron.h"

static lq_status make_source(const lq_propagator_options *options, int first, lq_field *eta) {
  lq_source_desc desc = { .struct_size = sizeof desc,
                          .seed = options->seed,
                          .first = first,
                          .wall = options->source != LQ_SOURCE_POINT,
                          .noise = options->source == LQ_SOURCE_Z2 };
  memcpy(desc.at, options->source_at, sizeof desc.at);
  g_auto(lq_hadron_work) work = { 0 };
  LQ_TRY(lq_hadron_work_init(&work, eta, false));
  for (int parity = 0; parity < 2; parity++)
    LQ_TRY(lq_defer(eta->lattice->context,
                    work.ops->source(work.field->backend->device, work.field->part[parity].buffer, &desc)));
  return work.copy ? lq_field_copy(eta, work.copy) : LQ_OK;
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

lq_status lq_propagator_source(lq_operator *op, const lq_propagator_options *options, int first, lq_field *eta) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(eta);
  lq_propagator_options o;
  LQ_TRY(lq_propagator_options_read(op, options, &o));
  LQ_TRY(lq_propagator_accepts(op, eta, first, __func__));
  LQ_TRY(o.source == LQ_SOURCE_FILE ? read_source(op, o.source_path, first, eta) : make_source(&o, first, eta));
  return lq_propagator_smear(op, o.source_smearing, eta);
}
