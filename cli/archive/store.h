/* The spectrum file that --out names, while a job adds to it. Each record goes to the journal at once, and the file is
 * replaced whenever the journal has as many as it has, so that all the writing grows like the number of records.
 * These calls are collective. Without a path they keep the records in memory. */
#ifndef LQ_CLI_ARCHIVE_STORE_H
#define LQ_CLI_ARCHIVE_STORE_H

#include "cli/archive/journal.h"

typedef struct cli_store {
  const char *path;    /* or NULL */
  cli_archive archive; /* only rank 0's has anything in it */
  bool changed;        /* rank 0: the file lacks something. Whoever changes the archive directly sets it. */

  cli_journal journal;
  guint saved, added; /* the records in the file, and those that have come since */
  bool replaces;      /* a file of another kind, with --force */
} cli_store;

/* Claim the file and read it. Until the store is cleared a signal only cancels the work, so that the file can be
 * completed. A dry run only reads it. */
lq_status cli_store_open(cli_run *cli, cli_store *store, const char *path);
void cli_store_clear(cli_store *store);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_store, cli_store_clear)

/* Keep rank 0's @p record, which is new in the archive or has changed. */
lq_status cli_store_keep(cli_run *cli, cli_store *store, const cli_record *record);

/* Bring the file up to date, if it is not. */
lq_status cli_store_save(cli_run *cli, cli_store *store);

/* The same after a job that ended with @p status. That is what is reported, if it is a failure. */
lq_status cli_store_finish(cli_run *cli, cli_store *store, lq_status status);

/* Not collective: refuse the file unless it is empty or has these parameters, but for @p except, which may be NULL. */
lq_status cli_store_compare(cli_run *cli, const cli_store *store, JsonObject *parameters, const char *except);

#endif
