/* Bringing a field to a backend that has the hadron table. */
#include "core/hadron/hadron.h"

lq_status lq_hadron_work_init(lq_hadron_work *work, const lq_field *field, bool values) {
  lq_backend *backend = NULL;
  LQ_TRY(lq_context_worker(field->lattice->context, LQ_TABLE_HADRON, "sources and contractions", &backend));
  *work = (lq_hadron_work){ .ops = lq_backend_table(backend, LQ_TABLE_HADRON), .field = field };
  if (backend == field->backend) return LQ_OK;
  LQ_TRY(lq_field_create(field->lattice, backend, &field->shape, &work->copy));
  work->field = work->copy;
  return values ? lq_field_copy(work->copy, field) : LQ_OK;
}

void lq_hadron_work_clear(lq_hadron_work *work) { g_clear_pointer(&work->copy, lq_field_free); }
