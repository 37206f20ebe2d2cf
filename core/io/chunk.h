/* Cutting a rank's block into chunks that follow a file's own order, and finding their bytes in the file. */
#ifndef LQ_CORE_IO_CHUNK_H
#define LQ_CORE_IO_CHUNK_H

#include "core/lattice/lattice.h"

/* In all three, t is slowest. */
typedef enum lq_file_order {
  LQ_X_FASTEST,
  LQ_Z_FASTEST, /* then y, then x */
  /* The same, with a cell for each pair of sites in z. The cell belongs to the odd one, and holds what lies between
   * that and its neighbours. */
  LQ_ODD_CELLS
} lq_file_order;

/* Where a file has its sites. */
typedef struct lq_file_map {
  uint64_t offset; /* of the first */
  size_t site_bytes;
  lq_file_order order;
  const uint32_t *position; /* for a file with a list of sites: the place of each of the block's. Else NULL. */
} lq_file_map;

typedef struct lq_file_site {
  size_t local;    /* its number in the rank's block */
  uint64_t number; /* its number in the lattice, with x fastest and t slowest */
  size_t at;       /* where the chunk's bytes have it, or its cell */
  int x[4];        /* global coordinates */
} lq_file_site;

static inline int lq_file_site_parity(const lq_file_site *site) {
  return (site->x[0] + site->x[1] + site->x[2] + site->x[3]) % 2;
}

/* A box of a file's sites or cells, in global coordinates. Its last layer may lie around the end of the lattice, and
 * then comes first in the file. */
typedef struct lq_window {
  int first[4], extent[4];
  bool wraps[4];
  size_t stride[4]; /* in the chunk's bytes */
} lq_window;

/* With LQ_X_FASTEST the sites are whole rows, and consecutive in the block. Without a list they are so in `bytes` too.
 *
 * With LQ_ODD_CELLS a chunk has one time slice, and needs the one before it. In reading, its sites are in the slice of
 * the bytes `before`. In writing, they are the odd sites of its cells, and the box has their neighbours too. */
typedef struct lq_chunk {
  size_t count;
  lq_file_site *site; /* with x fastest */
  lq_box box;         /* of the values, within the block */
  double *values;     /* scratch space for each site of the box, or NULL */
  lq_window window;
  uint8_t *bytes; /* those of the spans, one after another */
  size_t byte_count, span_count;
  lq_span *span;
  const struct lq_chunk *before;
} lq_chunk;

/* Where the bytes have a site, or with z halved a cell. A coordinate may be the lattice's extent, which means 0. */
static inline size_t lq_window_at(const lq_window *window, const int x[4]) {
  size_t at = 0;
  for (int mu = 0; mu < 4; mu++) {
    const int layer = x[mu] - window->first[mu] + window->wraps[mu];
    at += window->stride[mu] * (size_t)(layer < window->extent[mu] ? layer : 0);
  }
  return at;
}

/* All blocks have one shape, so every rank has the same number of chunks. */
typedef struct lq_cutting {
  const lq_geometry *geometry;
  lq_file_map map;
  bool write;
  int shape[4]; /* of the largest chunk */
  size_t chunks;
  size_t most_sites, most_bytes, most_spans; /* the room that a chunk needs */
} lq_cutting;

/* Into chunks of about @p sites. */
lq_cutting lq_cutting_new(const lq_geometry *geometry, const lq_file_map *map, bool write, size_t sites);

/* Describe the chunk of this @p number, in a struct that has its arrays. */
void lq_cutting_fill(const lq_cutting *cutting, size_t number, lq_chunk *chunk);

#endif
