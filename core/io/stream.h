/* Moving a rank's sites between a file and a backend, a few megabytes at a time. Three chunks are under way at once:
 * one is with the file, one is converted on all threads, and one is with the backend. */
#ifndef LQ_CORE_IO_STREAM_H
#define LQ_CORE_IO_STREAM_H

#include "core/io/chunk.h"
#include "core/io/output.h"

enum { LQ_MOST_SHARES = 32 };

/* The sites of a chunk that one thread converts. What it adds up goes into the total of its `number`, which no other
 * thread has meanwhile. The shares do not depend on the number of threads. */
typedef struct lq_share {
  const lq_chunk *chunk;
  size_t first, end;
  int number;
} lq_share;

typedef struct lq_stream lq_stream;
struct lq_stream {
  const lq_lattice *lattice;
  uint64_t offset; /* of the first site in the file */
  size_t site_bytes;
  size_t site_length; /* of a chunk's values, or 0 for none */
  lq_file_order order;
  const uint32_t *position; /* as in lq_file_map */
  /* Either may be NULL, and a rank may fail alone. `convert` is between the bytes and the values, and is a task of
   * core/context/crew.h. `visit` is between the chunk and the backend, on the caller's thread: after `convert` in
   * reading, and before it in writing. */
  lq_status (*convert)(const lq_stream *stream, const lq_share *share);
  lq_status (*visit)(const lq_stream *stream, const lq_chunk *chunk);
  bool visits_first; /* in reading too, to compare the file with a field */
  void *user;
};

/* All three are collective. @p length is what the file had when its header was read. */
lq_status lq_stream_read(const lq_stream *stream, const char *path, uint64_t length);

/* This syncs the file, unless the caller has called lq_output_begin(). */
lq_status lq_stream_write(const lq_stream *stream, lq_output *output);

/* Read from something that is not stored as bytes. @p fetch is as a communicator's `file_read`, but local. */
typedef lq_status (*lq_fetch)(void *source, const lq_span *spans, size_t count, void *data);
lq_status lq_stream_read_from(const lq_stream *stream, lq_fetch fetch, void *source);

#endif
