/* The formats of gauge files. Each turns its headers into an lq_gauge_header and back; one reader and one writer then
 * move the links of all. */
#ifndef LQ_CORE_IO_FORMAT_H
#define LQ_CORE_IO_FORMAT_H

#include "core/io/bytes.h"
#include "core/io/decimal.h"
#include "core/io/foreign.h"
#include "core/io/stream.h"

#define LQ_NO_LABEL "unnamed"      /* where a format demands one */
#define LQ_OWN_LFN "lfn://lattiq/" /* how a logical file name begins that only repeats the label and the number */

enum {
  LQ_MOST_HEADER_BYTES = 1 << 16, /* of a text header */
  LQ_HUGE_EXTENT = 1 << 24,       /* in recognising a header: a huge size is refused as such, but no text passes */
  LQ_LINK_LIMIT = 1000000         /* smeared links leave SU(3), but an entry above this is not from a gauge field */
};

/* What a header says of the configuration. */
typedef struct lq_provenance {
  bool has_sequence;
  int64_t sequence;
  double beta;
  char label[LQ_MAX_LABEL + 1];
  char lfn[LQ_MAX_LFN + 1];
  char date[64];      /* when it was made, as the header spells it */
  char entries[4096]; /* the lines of a NERSC header that do not follow from the links, the label and the number */
  char only_here[64]; /* in words, something that only a file of the same format can keep; or empty */
  char unkept[160];   /* the same for something that no file of ours can */
} lq_provenance;

/* Note a thing in `only_here` or `unkept`, unless one is there already. */
#define LQ_NOTE_FIRST(words, ...) (void)(*(words) || g_snprintf(words, sizeof(words), __VA_ARGS__))

typedef struct lq_gauge_header {
  lq_file_format format;
  int size[4];
  bool size_is_assumed; /* the file does not state it */
  bool gparity;         /* it says so */
  bool in_decimals;     /* in writing text, whose reading gives doubles */
  int precision;
  int rows; /* 3, or 2 where the last is left out */
  bool big_endian;
  uint64_t length;    /* of the file */
  uint64_t offset;    /* of the links */
  uint64_t site_list; /* the offset of a list of site numbers that gives the file's order, or 0 */
  bool has_checksum, has_plaquette, has_link_trace;
  uint32_t checksum[2];
  double plaquette, link_trace;                   /* both 1 for unit links */
  double plaquette_rounding, link_trace_rounding; /* the most that their few digits may have lost */
  int fields;
  lq_provenance about;
} lq_gauge_header;

typedef enum lq_link_order {
  LQ_ORDER_XYZT,     /* sites by their numbers, each with its links in x, y, z, t */
  LQ_ORDER_TZYX,     /* the same, with the links reversed */
  LQ_ORDER_TXYZ,     /* HiRep's: sites with z fastest, each with its links in t, x, y, z */
  LQ_ORDER_ODD_SITES /* openQCD's: the odd sites with z fastest, each with the eight links that touch it */
} lq_link_order;

static inline lq_file_order lq_site_order(lq_link_order order) {
  return order == LQ_ORDER_ODD_SITES ? LQ_ODD_CELLS : order == LQ_ORDER_TXYZ ? LQ_Z_FASTEST : LQ_X_FASTEST;
}

/* How many links come before that in direction @p mu, in a site or a cell. A cell has the link of its odd site, and
 * then the one that leads there. */
static inline int lq_link_slot(lq_link_order order, int mu) {
  const int slot = order == LQ_ORDER_XYZT ? mu : order == LQ_ORDER_TZYX ? 3 - mu : (mu + 1) % 4;
  return order == LQ_ORDER_ODD_SITES ? 2 * slot : slot;
}

typedef struct lq_gauge_format {
  const char *name, *title;
  int only_precision; /* or 0 for both */
  bool big_endian;    /* as we write it */
  bool writes_plaquette, writes_date;
  bool weighs_open_plaquette; /* with open boundaries its header has another mean */
  double tolerance;           /* of the header's plaquette and link trace */
  lq_sum_kind sum;
  lq_link_order order;
  /* From the first LQ_MOST_HEADER_BYTES, or all of a shorter file. */
  bool (*recognise)(const uint8_t *start, size_t bytes);
  /* The header arrives with `format`, `length`, 3 rows, 1 field, and the caller's size or zeros. The file's own size
   * replaces that. What succeeds has checked the size, and that the file is as long as it says. */
  lq_status (*parse)(const lq_input *input, lq_gauge_header *header);
  /* Make a label one that the format and its readers can take, and say whether a logical file name is such. NULL for a
   * format with no room for these and a sequence number. */
  void (*fit_label)(char label[LQ_MAX_LABEL + 1]);
  bool (*takes_lfn)(const char *lfn);
  /* Append what comes before the links, and what after. The length of the first does not depend on the checksum.
   * Of `header->about` it takes the date, if there is one, and the entries. */
  void (*compose)(const lq_gauge_header *header, const lq_write_options *options, GString *head, GString *tail);
} lq_gauge_format;

extern const lq_gauge_format lq_milc_format, lq_nersc_format, lq_ildg_format, lq_scidac_format, lq_openqcd_format,
  lq_ddalphaamg_format, lq_hirep_format, lq_text_format;

/* NULL for a value that is no format. */
const lq_gauge_format *lq_format_get(lq_file_format format);

/* Collective. Formats without a magic number are not told apart, so that there may be two readings of a file. */
typedef struct lq_readings {
  int count;
  lq_gauge_header header[2];
} lq_readings;
lq_status lq_readings_find(lq_context *context, const char *path, const lq_read_options *options, lq_readings *out);
/* The same on this rank alone, for options that are known to be valid. */
lq_status lq_readings_of(const lq_input *input, const lq_read_options *options, lq_readings *out);

static inline size_t lq_link_bytes(const lq_gauge_header *header) {
  return (size_t)header->rows * 6 * (header->in_decimals ? LQ_DECIMAL_BYTES : (size_t)header->precision / 8);
}

static inline uint64_t lq_links_bytes(const lq_gauge_header *header) {
  return lq_size_volume(header->size) * 4 * lq_link_bytes(header);
}

/* Whether a header's plaquette or link trace is that of the links. Those of smeared links can be far above 1. */
bool lq_header_agrees(const lq_gauge_header *header, double stated, double rounding, double found);

/* Take a header's date, or its logical file name. Either may be NULL. */
void lq_provenance_lfn(lq_provenance *about, const char *lfn);
void lq_provenance_date(lq_provenance *about, const char *date);

/* For a file that has nothing after its links: check the size, and the file's length. */
lq_status lq_header_check_length(const lq_input *input, const lq_gauge_header *header);

/* NULL if all 18 reals are finite and within LQ_LINK_LIMIT; else what the link is, in words. */
const char *lq_link_fault(const double *link);

#endif
