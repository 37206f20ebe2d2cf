/* The journal beside a spectrum file. It takes each record as soon as that is measured, and is the lock of the job that
 * writes the file. Only rank 0 has one. */
#ifndef LQ_CLI_ARCHIVE_JOURNAL_H
#define LQ_CLI_ARCHIVE_JOURNAL_H

#include "cli/archive/archive.h"

#include <sys/types.h>

typedef struct cli_journal {
  const char *file; /* the spectrum file */
  char *path;       /* NULL until it is claimed */
  int descriptor;
  off_t length;     /* as this job left it */
  bool has_records; /* which the spectrum file may lack */
} cli_journal;

/* Become the one job that writes @p file, or fail at once. */
lq_status cli_journal_claim(cli_run *cli, cli_journal *journal, const char *file);

/* Fail if another job has claimed the journal since, as one can where locks do not reach. */
lq_status cli_journal_check(cli_run *cli, const cli_journal *journal);

/* The record is on the disk when this returns. It takes the place of one with the same name and links. */
lq_status cli_journal_append(cli_run *cli, cli_journal *journal, JsonObject *parameters, const cli_record *record);

/* Once the spectrum file has all the records. */
lq_status cli_journal_empty(cli_run *cli, cli_journal *journal);

/* Let go of it, and remove it unless it has records. */
void cli_journal_release(cli_journal *journal);

/* Fill an empty archive from the spectrum file and its journal, which need not be claimed. With @p ignore_file, from
 * the journal alone. */
lq_status cli_archive_load(cli_run *cli, const char *file, bool ignore_file, cli_archive *archive);

#endif
