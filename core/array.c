#include "core/array.h"

lq_buffer_desc lq_array_describe(const lq_lattice *lattice, lq_buffer_kind kind, lq_sites sites, int precision) {
  return (lq_buffer_desc){ .struct_size = sizeof(lq_buffer_desc),
                           .geometry = lattice->geometry,
                           .kind = kind,
                           .sites = sites,
                           .precision = precision,
                           .spins = 1,
                           .colours = 3,
                           .flavours = 1,
                           .ls = 1,
                           .batch = 1,
                           .link_reals = 18 };
}

lq_status lq_array_init(lq_array *array, lq_backend *backend, const lq_buffer_desc *desc) {
  *array = (lq_array){ .backend = backend, .desc = *desc };
  const lq_status status =
    lq_agree(backend->context, backend->plugin->field->create(backend->device, desc, &array->buffer));
  if (status != LQ_OK) lq_array_clear(array);
  return status;
}

void lq_array_clear(lq_array *array) {
  if (array->buffer) array->backend->plugin->field->destroy(array->backend->device, array->buffer);
  array->buffer = NULL;
}

lq_status lq_array_write(const lq_array *array, size_t first, size_t count, const double *values) {
  return array->backend->plugin->field->write(array->backend->device, array->buffer, first, count, values);
}

lq_status lq_array_read(const lq_array *array, size_t first, size_t count, double *values) {
  return array->backend->plugin->field->read(array->backend->device, array->buffer, first, count, values);
}

size_t lq_staging_sites(size_t site_length) { return MAX(1, (1U << 20) / site_length); }

static lq_status transfer(const lq_array *to, size_t to_offset, const lq_array *from, size_t from_offset,
                          size_t length) {
  const size_t sites = lq_buffer_site_count(&to->desc);
  const size_t to_length = lq_buffer_site_length(&to->desc);
  const size_t from_length = lq_buffer_site_length(&from->desc);
  const size_t step = MIN(sites, lq_staging_sites(to_length + from_length));
  g_autofree double *source = NULL;
  LQ_TRY(LQ_NEW_LOCAL(source, step * (from_length + to_length)));
  double *target = source + step * from_length;
  for (size_t first = 0; first < sites; first += step) {
    const size_t count = MIN(step, sites - first);
    LQ_TRY(lq_array_read(from, first, count, source));
    if (length < to_length) LQ_TRY(lq_array_read(to, first, count, target));
    for (size_t site = 0; site < count; site++)
      memcpy(target + site * to_length + to_offset, source + site * from_length + from_offset, length * sizeof(double));
    LQ_TRY(lq_array_write(to, first, count, target));
  }
  return LQ_OK;
}

lq_status lq_array_transfer(const lq_array *to, size_t to_offset, const lq_array *from, size_t from_offset,
                            size_t length) {
  return lq_agree(to->backend->context, transfer(to, to_offset, from, from_offset, length));
}

lq_status lq_array_move(lq_array *array, lq_backend *backend) {
  if (array->backend == backend) return LQ_OK;
  g_auto(lq_array) moved = { 0 };
  LQ_TRY(lq_array_init(&moved, backend, &array->desc));
  LQ_TRY(lq_array_transfer(&moved, 0, array, 0, lq_buffer_site_length(&array->desc)));
  lq_array_clear(array);
  *array = moved;
  moved.buffer = NULL;
  return LQ_OK;
}
