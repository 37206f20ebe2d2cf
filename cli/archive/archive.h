/* Measured configurations, and the spectrum file that keeps them. docs/spectrum.md has its layout.
 * Only rank 0 holds records, and none of these calls is collective. */
#ifndef LQ_CLI_ARCHIVE_H
#define LQ_CLI_ARCHIVE_H

#include "cli/quark/quark.h"

enum { CLI_ARCHIVE_STEP_BYTES = 1 << 16 }; /* the file grows by this much at a time */

typedef struct cli_record {
  char *file;     /* as it was typed. All texts are UTF-8. */
  char *checksum; /* the fingerprint of its links, in hexadecimal */
  char *version;  /* of the lattiq that measured it */
  char *command;  /* that did, with this file alone; empty from versions 1 and 2 of the format */
  double residual;
  int64_t iterations;
  int64_t source_time;
  int64_t stale; /* the cli_stale_cause bits */

  /* From the gauge file. Version 1 did not keep these, and until that file is seen again the path is empty. */
  char *path; /* absolute */
  char *label;
  int64_t sequence, open_time;
  double beta, plaquette, link_trace, signature[2];

  lq_correlators *correlators;
} cli_record;

typedef struct cli_archive {
  JsonObject *parameters; /* NULL until it has a header */
  int size[4];
  GPtrArray *records;
} cli_archive;

/* ---- records.c ---- */

/* The members of a record but for its correlators, as the file and its journal store them. */
typedef struct cli_column {
  const char *name; /* NULL ends the list */
  size_t offset;
  char type;   /* as in GVariant: 's', 'd' or 'x' */
  int version; /* the first of the format that has it */
} cli_column;
extern const cli_column cli_columns[];
#define CLI_CELL(type, record, column) G_STRUCT_MEMBER(type, record, (column)->offset)

cli_record *cli_record_new(void); /* with empty texts */
void cli_record_free(cli_record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cli_record, cli_record_free)
lq_status cli_record_copy(const cli_record *record, cli_record **out);

/* A text that two records share if they have the same links under the same name. The caller frees it. */
char *cli_record_key(const cli_record *record);

/* Put a UTF-8 copy of @p text in place of *member. */
void cli_record_set_text(char **member, const char *text);

/* Take over what @p from knows of its gauge file. */
void cli_record_learn(cli_record *record, const cli_record *from);
static inline bool cli_record_was_seen(const cli_record *record) { return *record->path; }

/* Say in a record, which has no correlators yet, what a gauge file shows. This one is collective. */
lq_status cli_record_describe(cli_record *record, lq_gauge *gauge, const char *path, const lq_file_info *info);

/* Sort @p count records of a lattice of this size into an ensemble. */
lq_status cli_records_roster(cli_record *const *records, int count, const int size[4], lq_roster **out);

/* The names of the rows that any of them has, in the order in which they came. The records own the texts. */
GPtrArray *cli_records_rows(cli_record *const *records, size_t count);

void cli_archive_init(cli_archive *archive);
void cli_archive_clear(cli_archive *archive);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_archive, cli_archive_clear)

/* ---- parameters.c ---- */

/* These give NULL and 0 for a parameter that is absent or of the other kind. */
const char *cli_parameter_text(JsonObject *parameters, const char *name);
double cli_parameter_number(JsonObject *parameters, const char *name);

/* Whether the parameter is one of these words. */
#define CLI_PARAMETER_IS(parameters, name, ...)                                                                        \
  (cli_parameter_text(parameters, name) &&                                                                             \
   g_strv_contains((const char *const[]){ __VA_ARGS__, NULL }, cli_parameter_text(parameters, name)))

/* Give the archive a copy of these parameters. False unless they have an action and a size. */
bool cli_archive_set_parameters(cli_archive *archive, JsonObject *parameters);

/* The name of the first parameter but @p except, which may be NULL, that makes other correlators; or NULL. */
const char *cli_parameters_difference(JsonObject *first, JsonObject *second, const char *except);

/* A parameter's value for a message. The caller frees it. */
char *cli_parameter_format(JsonObject *parameters, const char *name);

/* The parameter "source-sha256" of a source file, or NULL if that is no regular file that can be read. */
char *cli_source_checksum(const char *path);

/* What the shape of a record's rows depends on. */
lq_correlator_traits cli_record_traits(const cli_record *record, const cli_archive *archive);

/* ---- read.c and write.c. In a build without HDF5, absent.c makes them fail and say so. ---- */

lq_status cli_archive_require_hdf5(cli_run *cli);

/* Whether this is an HDF5 file that calls itself a spectrum file. */
bool cli_archive_is_one(const char *path);

/* Fill an empty archive from the file alone. One that is absent or empty leaves it so. */
lq_status cli_archive_read(cli_run *cli, const char *path, cli_archive *archive);

/* The bytes of the spectrum file @p base with the archive, of one record or more, in place of what it had. All else in
 * it stays. With NULL, those of a new file. */
lq_status cli_archive_image(cli_run *cli, const char *base, const cli_archive *archive, GBytes **out);

#endif
