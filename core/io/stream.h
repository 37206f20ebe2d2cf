/* Moving a rank's sites between a file and the host, a few megabytes at a time. */
#ifndef LQ_CORE_IO_STREAM_H
#define LQ_CORE_IO_STREAM_H

#include "core/io/output.h"
#include "core/lattice/lattice.h"

typedef struct lq_file_site {
  size_t local;    /* its number in the rank's block */
  uint64_t number; /* its number in the lattice, with x fastest and t slowest */
  int x[4];        /* global coordinates */
} lq_file_site;

/* Consecutive sites of the block. The first has an even number, and so has their count unless the block's is odd. */
typedef struct lq_chunk {
  size_t count;
  const lq_file_site *site;
  uint8_t *bytes; /* each site's, as in the file */
  double *values; /* scratch space of `site_length` for each site */
} lq_chunk;

typedef struct lq_stream lq_stream;
struct lq_stream {
  const lq_lattice *lattice;
  uint64_t offset; /* of the first site in the file */
  size_t site_bytes, site_length;
  /* For a file whose sites are not in order of their numbers: a site is cut into equal pieces, and `place` says how
   * many pieces come before one in the file. */
  int pieces;
  uint64_t (*place)(const lq_stream *stream, const lq_file_site *site, int piece);
  /* Take the bytes that were read, or supply those to write. It is local to the rank, which may fail alone. */
  lq_status (*visit)(const lq_stream *stream, const lq_chunk *chunk);
  void *user;
};

/* Both are collective. @p length is what the file had when its header was read. */
lq_status lq_stream_read(const lq_stream *stream, const char *path, uint64_t length);
lq_status lq_stream_write(const lq_stream *stream, lq_output *output);

#endif
