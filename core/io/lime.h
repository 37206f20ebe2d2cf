/* The LIME container, and the records that SciDAC's QIO library puts in it. */
#ifndef LQ_CORE_IO_LIME_H
#define LQ_CORE_IO_LIME_H

#include "core/io/bytes.h"
#include "core/io/xml.h"

#define LQ_FERMIONS_ROOT "lattiqFermions" /* the root of scidac-file-xml in our files of fermion fields */

enum { LQ_LIME_TYPE_BYTES = 128, LQ_LIME_MOST_RECORDS = 1 << 16, LQ_LIME_MOST_TEXT = 1 << 20 };

typedef struct lq_lime_record {
  uint64_t offset, bytes; /* of its payload */
  char type[LQ_LIME_TYPE_BYTES + 1];
} lq_lime_record;

/* ---- Reading ---- */

bool lq_lime_recognise(const uint8_t *start, size_t bytes);

/* The records of a file, each of which is whole. */
typedef struct lq_lime {
  const lq_input *input;
  size_t count;
  lq_lime_record *record;
} lq_lime;

lq_status lq_lime_list(const lq_input *input, lq_lime *lime);
static inline void lq_lime_clear(lq_lime *lime) { g_free(lime->record); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_lime, lq_lime_clear)

/* The number of the first record of @p type from @p first on, or lime->count. */
size_t lq_lime_find(const lq_lime *lime, size_t first, const char *type);

/* The text of record @p i, or NULL if there is no such record; and the elements in it, or none. */
lq_status lq_lime_text(const lq_lime *lime, size_t i, char **out);
lq_status lq_lime_xml(const lq_lime *lime, size_t i, lq_xml **out);

/* The number of the first record of @p type, on which no links depend: one beyond the limit counts as absent. */
size_t lq_lime_note(const lq_lime *lime, const char *type);

/* The size in the record scidac-private-file-xml, or zeros if the file has none. */
lq_status lq_scidac_size(const lq_lime *lime, int size[4]);
/* The sums in the scidac-checksum record @p i. */
lq_status lq_scidac_checksum(const lq_lime *lime, size_t i, uint32_t word[2]);

/* ---- Writing: each appends to the bytes of a file ---- */

enum { LQ_LIME_BEGINS = 0x8000, LQ_LIME_ENDS = 0x4000 };

/* Only the header of a record. The caller's payload of @p bytes, a multiple of 8, follows. */
void lq_lime_append_header(GString *out, const char *type, unsigned flags, uint64_t bytes);
/* A whole record. It counts a final NUL, as QIO does. */
void lq_lime_append_text(GString *out, const char *type, unsigned flags, const char *format, ...) G_GNUC_PRINTF(4, 5);

typedef struct lq_scidac_datum {
  const char *datatype;
  int precision, colours, spins;
  int typesize, datacount; /* a site has datacount things of typesize bytes */
  const char *date;        /* as XML; NULL or empty for now */
} lq_scidac_datum;

/* The two records that open a file, the two that come before a field's data, and the one that comes after. */
void lq_scidac_append_file(GString *out, const int size[4], const char *xml);
void lq_scidac_append_field(GString *out, const lq_scidac_datum *datum, const char *xml);
void lq_scidac_append_checksum(GString *out, const uint32_t word[2]);

#endif
