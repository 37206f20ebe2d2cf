/* Going through the links of a gauge file, in whatever order it has them. */
#ifndef LQ_CORE_IO_LINKS_H
#define LQ_CORE_IO_LINKS_H

#include "core/field/array.h"
#include "core/io/format.h"

/* The `user` of a stream of links. */
typedef struct lq_links_pass {
  const lq_gauge_header *header;
  const lq_array *links; /* the field's */
  void *user;
} lq_links_pass;

/* A stream between a file and the field, to which the caller adds `convert`. If the field's links are plain doubles on
 * the host, it has no values and no `visit`. */
lq_stream lq_links_stream(const lq_lattice *lattice, lq_links_pass *pass, bool from_field);

/* lq_stream_read(), with any list of sites that the file has. */
lq_status lq_links_read(const lq_stream *stream, const char *path);

/* The 72 doubles of the site at the global coordinates @p x: in the field itself where the host can reach them. */
double *lq_links_of_site(const lq_stream *stream, const lq_chunk *chunk, const int x[4]);

/* In reading, the file's four links of a site. Where they have two rows, the third is left as it is. */
void lq_links_decode(const lq_stream *stream, const lq_chunk *chunk, const lq_file_site *site, double links[72]);

#endif
