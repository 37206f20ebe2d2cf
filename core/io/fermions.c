#include "core/io/fermions.h"

#include <float.h>
#include <math.h>

lq_field_file_info lq_fermions_describe(const lq_field *field) {
  const lq_field_shape *shape = &field->shape;
  lq_field_file_info info = { sizeof info,
                              .sites = shape->sites,
                              .spins = shape->spins,
                              .colours = shape->colours,
                              .flavours = shape->flavours,
                              .ls = shape->ls };
  memcpy(info.size, lq_field_geometry(field)->global, sizeof info.size);
  return info;
}

lq_status lq_fermions_match(const char *path, const lq_field_file_info *info, const lq_field *field, lq_status status) {
  const lq_field_file_info ours = lq_fermions_describe(field);
  if (ours.spins == 2)
    return lq_fail(LQ_ERR_UNSUPPORTED, "%s: files hold no coarse fields; prolong the field first", path);
  if (!lq_sizes_equal(info->size, ours.size))
    return lq_fail(status,
                   "%s holds vectors of the size " LQ_SIZE_FORMAT ", and the field's is " LQ_SIZE_FORMAT
                   "; use one lattice for both",
                   path, LQ_SIZE_VALUES(info->size), LQ_SIZE_VALUES(ours.size));
  if (info->spins == ours.spins && info->colours == ours.colours && info->flavours == ours.flavours &&
      info->ls == ours.ls)
    return LQ_OK;
  return lq_fail(status,
                 "%s holds vectors with %d spins, %d colours, %d flavours and an ls of %d, and the field has %d, "
                 "%d, %d and %d; use one kind of action for both",
                 path, info->spins, info->colours, info->flavours, info->ls, ours.spins, ours.colours, ours.flavours,
                 ours.ls);
}

lq_status lq_vectors_like(const lq_field *model, int batch, int precision, lq_field **out) {
  lq_field_shape shape = model->shape;
  shape.batch = batch;
  shape.precision = precision;
  return lq_field_create(model->lattice, model->backend, &shape, out);
}

/* A chunk's values are its even sites, then its odd ones: each pair of sites in x has one of either. */
double *lq_vector_values(const lq_stream *stream, const lq_chunk *chunk, size_t i) {
  return chunk->values +
         ((size_t)lq_file_site_parity(&chunk->site[i]) * (chunk->count / 2) + i / 2) * stream->site_length;
}

lq_status lq_vector_move(const lq_stream *stream, const lq_chunk *chunk) {
  const lq_vector_job *job = stream->user;
  const size_t length = stream->site_length;
  const size_t first = chunk->site[0].local / 2;
  const size_t count = chunk->count / 2;
  for (size_t parity = 0; parity < 2; parity++) {
    const lq_array *part = &job->field->part[parity];
    double *values = chunk->values + parity * count * length;
    if (part->buffer)
      LQ_TRY(job->write ? lq_array_read(part, first, count, values) : lq_array_write(part, first, count, values));
    else
      memset(values, 0, count * length * sizeof *values);
  }
  return LQ_OK;
}

lq_status lq_vector_check(const lq_vector_job *job, const lq_file_site *site, const double *values, size_t length) {
  const double limit = job->precision == 64 ? DBL_MAX : FLT_MAX;
  for (size_t i = 0; i < length; i++)
    if (!(fabs(values[i]) <= limit))
      return lq_fail(job->write ? LQ_ERR_ARGUMENT : LQ_ERR_INPUT, "%s: a value at %d,%d,%d,%d is %s", job->path,
                     LQ_SIZE_VALUES(site->x),
                     isfinite(values[i]) ? "too large for 32 bits; use 64" : "not finite (NaN or infinite)");
  return LQ_OK;
}
