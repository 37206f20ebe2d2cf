/* The file of a fermion field: SciDAC records, one set for each vector. docs/files.md gives the layout. */
#ifndef LQ_CORE_IO_FERMIONS_H
#define LQ_CORE_IO_FERMIONS_H

#include "core/field/field.h"
#include "core/io/lime.h"
#include "core/io/stream.h"

enum { LQ_FERMIONS_VERSION = 1, LQ_MOST_VECTORS = 9999 };

static inline const char *lq_sites_word(lq_sites sites) {
  return sites == LQ_SITES_ALL ? "all" : sites == LQ_SITES_EVEN ? "even" : "odd";
}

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

/* One vector on its way to or from a file. */
typedef struct lq_vector_job {
  const char *path;
  const lq_field_file_info *info;
  lq_field *vector; /* a batch of one */
  bool write;
  lq_checksum sum[LQ_MOST_SHARES];
} lq_vector_job;

/* Make job->vector, like the vectors of @p model. */
lq_status lq_vector_job_init(lq_vector_job *job, const lq_field *model);
static inline void lq_vector_job_clear(lq_vector_job *job) { g_clear_pointer(&job->vector, lq_field_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_vector_job, lq_vector_job_clear)

/* The stream of the vector whose data is at @p offset. It restarts job->sum. */
lq_stream lq_vector_stream(lq_vector_job *job, uint64_t offset);
/* After that stream, over all ranks. */
lq_status lq_vector_checksum(const lq_vector_job *job, lq_checksum *sum);

#endif
