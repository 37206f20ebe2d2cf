/* Going through the links of a gauge file, in whatever order it has its sites. */
#ifndef LQ_CORE_IO_LINKS_H
#define LQ_CORE_IO_LINKS_H

#include "core/io/format.h"

/* The `user` of the stream that is visited. */
typedef struct lq_links_pass {
  const lq_gauge_header *header;
  void *user;
  const uint32_t *position; /* in the file, of each local site; or NULL for the order of their numbers */
} lq_links_pass;

/* Collective. */
lq_status lq_links_visit(const lq_lattice *lattice, const char *path, const lq_gauge_header *header,
                         lq_status (*visit)(const lq_stream *stream, const lq_chunk *chunk), void *user);

#endif
