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

lq_status lq_vector_job_init(lq_vector_job *job, const lq_field *model) {
  lq_field_shape shape = model->shape;
  shape.batch = 1;
  /* Going from 16 bits to 16 bits would round a second time. */
  if (job->write) shape.precision = MAX(shape.precision, 32);
  return lq_field_create(model->lattice, model->backend, &shape, &job->vector);
}

static int parity_of(const lq_file_site *site) { return (site->x[0] + site->x[1] + site->x[2] + site->x[3]) % 2; }

/* A chunk's values are its even sites, then its odd ones: each pair of sites in x has one of either. */
static double *values_of(const lq_stream *stream, const lq_chunk *chunk, size_t i) {
  return chunk->values + ((size_t)parity_of(&chunk->site[i]) * (chunk->count / 2) + i / 2) * stream->site_length;
}

static lq_status move_parts(const lq_stream *stream, const lq_chunk *chunk) {
  const lq_vector_job *job = stream->user;
  const size_t length = stream->site_length;
  const size_t first = chunk->site[0].local / 2;
  const size_t count = chunk->count / 2;
  for (size_t parity = 0; parity < 2; parity++) {
    const lq_array *part = &job->vector->part[parity];
    double *values = chunk->values + parity * count * length;
    if (part->buffer)
      LQ_TRY(job->write ? lq_array_read(part, first, count, values) : lq_array_write(part, first, count, values));
    else
      memset(values, 0, count * length * sizeof *values);
  }
  return LQ_OK;
}

static lq_status check_values(const lq_vector_job *job, const lq_file_site *site, const double *values, size_t length) {
  const double limit = MIN(job->info->precision, job->vector->shape.precision) == 64 ? DBL_MAX : FLT_MAX;
  for (size_t i = 0; i < length; i++)
    if (!(fabs(values[i]) <= limit))
      return lq_fail(job->write ? LQ_ERR_ARGUMENT : LQ_ERR_INPUT, "%s: a value at %d,%d,%d,%d is %s", job->path,
                     LQ_SIZE_VALUES(site->x),
                     isfinite(values[i]) ? "too large for 32 bits; use 64" : "not finite (NaN or infinite)");
  return LQ_OK;
}

static lq_status convert_share(const lq_stream *stream, const lq_share *share) {
  lq_vector_job *job = stream->user;
  const lq_chunk *chunk = share->chunk;
  const size_t length = stream->site_length;
  lq_checksum sum = job->sum[share->number];
  for (size_t i = share->first; i < share->end; i++) {
    uint8_t *bytes = chunk->bytes + i * stream->site_bytes;
    double *values = values_of(stream, chunk, i);
    if (!job->write) lq_load_reals(values, bytes, length, job->info->precision, true);
    LQ_TRY(check_values(job, &chunk->site[i], values, length));
    if (job->write) lq_store_reals(bytes, values, length, job->info->precision, true);
    lq_checksum_add(&sum, chunk->site[i].number, bytes, stream->site_bytes, true);
  }
  job->sum[share->number] = sum;
  return LQ_OK;
}

lq_stream lq_vector_stream(lq_vector_job *job, uint64_t offset) {
  for (int i = 0; i < LQ_MOST_SHARES; i++) job->sum[i] = (lq_checksum){ .kind = LQ_SUM_SCIDAC };
  return (lq_stream){
    job->vector->lattice, offset,     lq_vector_bytes(job->info), lq_vector_length(job->info), .convert = convert_share,
    .visit = move_parts,  .user = job
  };
}

lq_status lq_vector_checksum(const lq_vector_job *job, lq_checksum *sum) {
  *sum = (lq_checksum){ .kind = LQ_SUM_SCIDAC };
  for (int i = 0; i < LQ_MOST_SHARES; i++) lq_checksum_merge(sum, &job->sum[i]);
  return lq_checksum_finish(job->vector->lattice->context, sum);
}
