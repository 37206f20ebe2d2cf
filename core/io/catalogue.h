/* What a file of fermion vectors holds, and where: ours, or that of another program. docs/files.md has the layouts.
 *
 * A slice is one spinor, or one colour vector, at each site. A vector of a field is flavours times Ls slices. */
#ifndef LQ_CORE_IO_CATALOGUE_H
#define LQ_CORE_IO_CATALOGUE_H

#include "core/io/lime.h"

#define LQ_USQCD_MARK "lattiq: " /* how the <info> begins in a USQCD file of ours */

enum { LQ_FERMIONS_VERSION = 1, LQ_MOST_VECTORS = 9999, LQ_MOST_SLICES = 1 << 23 };

typedef enum lq_record_layout {
  LQ_SLICE_BY_SLICE,
  LQ_PROPAGATOR_MATRIX, /* twelve slices, as [sink spin][source spin][sink colour][source colour] */
  LQ_ONE_NUMBER         /* which stands in the component j of the slice j */
} lq_record_layout;

typedef struct lq_vector_record {
  uint64_t offset;
  size_t site_bytes;
  int precision;
  lq_record_layout layout;
  int slices;
  bool is_source;
  int column; /* as the file states it, or -1 */
  int first;  /* the number of its first slice, among the sources or among the others */
  bool is_partial, has_checksum;
  lq_box box; /* the sites that a partial one has, in global coordinates */
  uint32_t checksum[2];
} lq_vector_record;

typedef struct lq_catalogue {
  lq_field_file_info info;
  uint64_t length;
  bool is_halved; /* its records have the sites of one parity alone */
  size_t count;
  lq_vector_record *record; /* in the order of their slices */
} lq_catalogue;

/* Collective. What succeeds has checked that each record is as long as its size and shape say. */
lq_status lq_catalogue_open(lq_context *context, const char *path, lq_catalogue *file);
static inline void lq_catalogue_clear(lq_catalogue *file) { g_free(file->record); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_catalogue, lq_catalogue_clear)

/* Whether it is such a file, which need not be sound. */
lq_status lq_lime_has_fermions(const lq_lime *lime, bool *has);

static inline const char *lq_sites_word(lq_sites sites) {
  return sites == LQ_SITES_ALL ? "all" : sites == LQ_SITES_EVEN ? "even" : "odd";
}

/* ---- For the readers of each kind, in catalogue_*.c. They fill `info` but for its counts, and add the records. ----
 */

lq_status lq_catalogue_own(const lq_lime *lime, const lq_xml *xml, lq_catalogue *file);
lq_status lq_catalogue_qio(const lq_lime *lime, const lq_xml *xml, lq_catalogue *file);
lq_status lq_catalogue_etmc(const lq_lime *lime, lq_catalogue *file);

lq_status lq_qio_has_fermions(const lq_lime *lime, bool *has);

/* Add the LIME record @p data, with any checksum after it. Of @p record, set all from `site_bytes` to `column`, and any
 * box. */
lq_status lq_catalogue_add(const lq_lime *lime, size_t data, lq_vector_record record, lq_catalogue *file);

#endif
