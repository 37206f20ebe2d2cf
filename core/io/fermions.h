/* What reading and writing fermion fields share. */
#ifndef LQ_CORE_IO_FERMIONS_H
#define LQ_CORE_IO_FERMIONS_H

#include "core/field/field.h"
#include "core/io/catalogue.h"
#include "core/io/stream.h"

/* The doubles of one vector at a site, and the bytes that they take. */
static inline size_t lq_vector_length(const lq_field_file_info *info) {
  return 2 * (size_t)info->spins * (size_t)info->colours * (size_t)info->flavours * (size_t)info->ls;
}

static inline size_t lq_vector_bytes(const lq_field_file_info *info) {
  return lq_vector_length(info) * (size_t)info->precision / 8;
}

/* What a file of this field's vectors would say of itself, but for precision, number and description. */
lq_field_file_info lq_fermions_describe(const lq_field *field);

/* Refuse a field whose vectors are not of the file's kind, with @p status. */
lq_status lq_fermions_match(const char *path, const lq_field_file_info *info, const lq_field *field, lq_status status);

/* A field of this @p batch and @p precision, and otherwise like @p model. */
lq_status lq_vectors_like(const lq_field *model, int batch, int precision, lq_field **out);

/* A field on its way to or from a record. The `user` of its stream begins with this. */
typedef struct lq_vector_job {
  const char *path;
  lq_field *field;
  bool write;
  int precision; /* the lower of the field's and the record's */
} lq_vector_job;

/* That stream's `visit`, and where it has the values of a chunk's site number @p i. */
lq_status lq_vector_move(const lq_stream *stream, const lq_chunk *chunk);
double *lq_vector_values(const lq_stream *stream, const lq_chunk *chunk, size_t i);

/* Refuse values that are not finite in the job's precision. */
lq_status lq_vector_check(const lq_vector_job *job, const lq_file_site *site, const double *values, size_t length);

#endif
