/* The measured configurations of `spectrum`, and the HDF5 file that keeps them. docs/hadrons.md has its layout.
 * Only rank 0 reads and writes it. In a build without HDF5 both calls fail, and say so. */
#ifndef LQ_CLI_ARCHIVE_H
#define LQ_CLI_ARCHIVE_H

#include "quark.h"

enum { CLI_ARCHIVE_STEP_BYTES = 1 << 16 }; /* the file grows by this much at a time */

typedef struct cli_record {
  char *file;     /* as UTF-8 */
  char *checksum; /* the fingerprint of its links, in hexadecimal */
  char *version;  /* of the lattiq that measured it */
  double residual;
  int iterations;
  lq_correlators *correlators;
  bool used; /* it stands for one of this run's files */
} cli_record;

/* Add the file's records, of @p length time slices, to an array of cli_record *. A file that is absent or empty has
 * none. One of another kind, or with other @p parameters, is refused. */
lq_status cli_archive_read(cli_run *cli, const char *path, JsonObject *parameters, int length, GPtrArray *records);

/* The bytes of a file with these records, of which there is at least one. */
lq_status cli_archive_image(cli_run *cli, JsonObject *parameters, const GPtrArray *records, GBytes **out);

#endif
