/* Gauge files built in memory, as plainly as the formats are described. This shares no code with core/io. */
#ifndef LQ_TESTS_NAIVE_FILES_H
#define LQ_TESTS_NAIVE_FILES_H

#include "tests/support/fixture.h"
#include "tests/support/scratch.h"

typedef struct naive_style {
  lq_file_format format;
  int precision;
  bool big_endian;
  bool two_rows;
  bool backwards; /* MILC: the sites run backwards, and a list says so */
} naive_style;

/* Each format and precision up to DDalphaAMG's, in the byte order that the library writes. */
enum { NAIVE_STYLES = 9 };
extern const naive_style naive_styles[NAIVE_STYLES];

GString *naive_file(const naive_gauge *gauge, naive_style style);

/* Its pieces: the links alone, a LIME record, and the text of a SciDAC checksum record. */
GString *naive_file_links(const naive_gauge *gauge, naive_style style);
void naive_append_record(GString *file, const char *type, const char *payload, size_t bytes);
void naive_append_text(GString *file, const char *type, const char *text);
char *naive_scidac_sums(const GString *data, size_t site_bytes);
void naive_append_real(GString *out, double value, int precision, bool big_endian);

/* Round the links to what a file of this precision holds. */
void naive_round(naive_gauge *gauge, int precision);

/* The offset of some text among a file's bytes, or -1. */
gssize naive_find(const GString *file, const char *text);

/* Replace its first occurrence, which must exist. */
void naive_replace(GString *file, const char *text, const char *other);

/* Put @p file at the scratch path and read it on the test context. @p out and @p info may be NULL. */
lq_status naive_read(const scratch *place, const GString *file, lq_read_options options, lq_gauge **out,
                     lq_file_info *info);
#define READ_OPTIONS(...) ((lq_read_options){ .struct_size = sizeof(lq_read_options), __VA_ARGS__ })

/* A context on a rank grid drawn from all that suit @p size. There is none if *out stays NULL. */
lq_status naive_random_grid(GRand *random, const int size[4], lq_context **out);

#endif
