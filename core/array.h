/* A backend's buffer, with what the core knows about it. */
#ifndef LQ_CORE_ARRAY_H
#define LQ_CORE_ARRAY_H

#include "core/lattice.h"

typedef struct lq_array {
  lq_backend *backend;
  lq_buffer *buffer; /* NULL in an empty array */
  lq_buffer_desc desc;
} lq_array;

/* Three colours, 18 reals, no border, and 1 for every other count. */
lq_buffer_desc lq_array_describe(const lq_lattice *lattice, lq_buffer_kind kind, lq_sites sites, int precision);

/* Collective. Fills an empty array, and leaves it empty on failure. */
lq_status lq_array_init(lq_array *array, lq_backend *backend, const lq_buffer_desc *desc);
void lq_array_clear(lq_array *array);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_array, lq_array_clear)

/* The field table's `write` and `read`. These two are local to the rank: follow them with lq_agree(). */
lq_status lq_array_write(const lq_array *array, size_t first, size_t count, const double *values);
lq_status lq_array_read(const lq_array *array, size_t first, size_t count, double *values);

/* Copy @p length doubles of each site, through the host, between arrays on any backends. Collective. */
lq_status lq_array_transfer(const lq_array *to, size_t to_offset, const lq_array *from, size_t from_offset,
                            size_t length);

/* Make the array live on @p backend, moving it through the host if it does not. */
lq_status lq_array_move(lq_array *array, lq_backend *backend);

/* How many sites of this many doubles to stage on the host at a time. */
size_t lq_staging_sites(size_t site_length);

#endif
