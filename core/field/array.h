/* A field's memory on a backend. One parity, or a coarse field, is a buffer of the backend's field table. Any other
 * array covers all sites and may have a border: the core lays it out itself, and only portable kernels touch it. */
#ifndef LQ_CORE_ARRAY_H
#define LQ_CORE_ARRAY_H

#include "core/lattice/lattice.h"

typedef struct lq_array {
  lq_backend *backend;
  lq_buffer *buffer; /* NULL in an empty array, and in one of the core's */
  lq_buffer_desc desc;
  lq_placement placement; /* on a backend that runs portable kernels */
} lq_array;

/* Three colours, 18 reals, no border, and 1 for every other count. */
lq_buffer_desc lq_array_describe(const lq_lattice *lattice, lq_buffer_kind kind, lq_sites sites, int precision);

/* Collective. Fills an empty array, and leaves it empty on failure. */
lq_status lq_array_init(lq_array *array, lq_backend *backend, const lq_buffer_desc *desc);
void lq_array_clear(lq_array *array);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_array, lq_array_clear)

/* Hand over what @p from holds, and leave it empty. */
void lq_array_take(lq_array *to, lq_array *from);

/* As the field table's `write` and `read`, also for links. These four are local to the rank: follow them with
 * lq_agree(). */
lq_status lq_array_write(const lq_array *array, size_t first, size_t count, const double *values);
lq_status lq_array_read(const lq_array *array, size_t first, size_t count, double *values);

/* The same for each link's 18, 12 or 8 reals as they are stored. Compressing an expanded link would round it again. */
lq_status lq_array_write_stored(const lq_array *links, size_t first, size_t count, const double *values);
lq_status lq_array_read_stored(const lq_array *links, size_t first, size_t count, double *values);

/* Read the links of a box, which wraps where the block is not split. */
lq_status lq_array_read_box(const lq_array *links, const lq_box *box, double *values);
/* Write those of a box within the block. */
lq_status lq_array_write_box(const lq_array *links, const lq_box *box, const double *values);

/* Whether the host can reach the links, and each site has them as 72 doubles in the canonical order. */
bool lq_array_is_plain(const lq_array *links);
/* If so, those of the site at these coordinates of the block. One step outside is in the border, or wraps. */
double *lq_array_site(const lq_array *links, const int x[4]);

/* Copy @p length doubles of each site, through the host, between arrays on any backends. Collective. */
lq_status lq_array_transfer(const lq_array *to, size_t to_offset, const lq_array *from, size_t from_offset,
                            size_t length);

/* Make the array live on @p backend, moving it through the host if it does not. */
lq_status lq_array_move(lq_array *array, lq_backend *backend);

/* How many sites of this many doubles to stage on the host at a time. */
size_t lq_staging_sites(size_t site_length);

#endif
