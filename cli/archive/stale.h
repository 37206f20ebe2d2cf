/* Values that lattiq 0.1.0 stored in version 1 of the format, and that a correction has changed since. They stay in the
 * file until they are measured again, and enter no mean. */
#ifndef LQ_CLI_ARCHIVE_STALE_H
#define LQ_CLI_ARCHIVE_STALE_H

#include "cli/archive/archive.h"

/* The file stores these bits. */
typedef enum cli_stale_cause {
  CLI_STALE_TAIL = 1 << 0,
  CLI_STALE_TWISTED_NUCLEON = 1 << 1,
  CLI_STALE_STAGGERED_SMEARING = 1 << 2,
  CLI_STALE_MOVED_WALL = 1 << 3,
  CLI_STALE_OPEN_BOUNDARY = 1 << 4,
  CLI_STALE_GPARITY_STOUT = 1 << 5,
  CLI_STALE_SHARED_NOISE = 1 << 6,
  CLI_STALE_SOURCE_PLACE = 1 << 7,
  CLI_STALE_WALL_MOMENTA = 1 << 8, /* the one that stays when the rest is measured again */
  CLI_STALE_WALL_HEIGHT = 1 << 9,
  CLI_STALE_UNSTABLE_STOUT = 1 << 10,
  CLI_STALE_LINKS = 1 << 11
} cli_stale_cause;

/* With these, the source has to be somewhere else than the old default put it. */
enum { CLI_STALE_BY_PLACE = CLI_STALE_OPEN_BOUNDARY | CLI_STALE_SOURCE_PLACE };

/* Complete the records of a version 1 file with all that its parameters and numbers show. */
void cli_stale_judge(cli_archive *archive);

/* The next three say whether they have found anything new. */

/* Judge a record of version 1 by what its gauge file shows, which @p seen describes. */
bool cli_stale_judge_links(const cli_archive *archive, cli_record *record, const cli_record *seen);

/* Do that for the records whose gauge files have not been seen, by any file of their ensemble that has been or that is
 * still where it was. Each file that is there also shows whether its own links are sound. The archive is from @p path.
 */
bool cli_stale_examine_links(cli_run *cli, cli_archive *archive, const char *path);

/* Judge those records by their source file, if they have one. It is at @p source, or with NULL where it was. */
bool cli_stale_examine_source(cli_archive *archive, const char *source, const char *path);

/* Set @p mask for each slice of this row, and say whether any is stale. */
bool cli_stale_slices(const cli_archive *archive, const cli_record *record, const char *row, uint8_t *mask);

/* Exchange all but the name of @p old with a @p fresh measurement. Rows that have no replacement stay. */
lq_status cli_stale_replace(cli_record *old, cli_record *fresh);

/* One warning for each cause among these records. */
void cli_stale_warn(cli_run *cli, cli_record *const *records, int count);

#endif
