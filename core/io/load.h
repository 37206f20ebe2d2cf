/* Streaming a file's links into a new gauge field, and noting what there is to know about them on the way. */
#ifndef LQ_CORE_IO_LOAD_H
#define LQ_CORE_IO_LOAD_H

#include "core/gauge/gauge.h"
#include "core/io/census.h"
#include "core/io/format.h"

/* All of it is over the whole lattice. */
typedef struct lq_loaded {
  lq_gauge *gauge;
  lq_checksum sum;
  uint64_t fingerprint;
  lq_census census;
  char fault[256]; /* the first link that cannot be used, in words, or empty */
} lq_loaded;

lq_status lq_links_load(lq_context *context, const char *path, const lq_gauge_header *header, lq_loaded *out);

static inline void lq_loaded_clear(lq_loaded *loaded) { g_clear_pointer(&loaded->gauge, lq_gauge_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_loaded, lq_loaded_clear)

#endif
