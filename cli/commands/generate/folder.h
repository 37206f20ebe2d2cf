/* The folder of a Monte Carlo run: its configurations, its checkpoint and its history. */
#ifndef LQ_CLI_RUN_FOLDER_H
#define LQ_CLI_RUN_FOLDER_H

#include "cli/commands/generate/history.h"
#include "cli/commands/generate/lock.h"

#define CLI_CHECKPOINT "checkpoint"
#define CLI_HISTORY "checkpoint.history"

enum { CLI_MOST_UPDATES = 10000000 }; /* in the warm-up, and after it */
enum { CLI_NO_CONFIGURATION = -1 };

typedef struct cli_folder {
  const char *path; /* NULL if nothing is written */
  /* With the chain's own options, these four define the run. */
  char start[32]; /* "cold", "hot", or a file's fingerprint */
  int warmup;
  int save_every; /* 0 for the last configuration only */
  lq_write_options writing;

  cli_history history; /* after a resume only rank 0's is whole */
  int due;             /* the configuration that has the links of the last checkpoint, or CLI_NO_CONFIGURATION */
  cli_lock lock;
} cli_folder;

void cli_folder_init(cli_folder *folder);
void cli_folder_clear(cli_folder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_folder, cli_folder_clear)

/* Make the folder and keep other runs out of it. One that holds a run is refused unless @p resume. @p checkpoint
 * becomes the path of the one to take up, which the caller frees, or NULL. A @p dry run only finds out whether it
 * could. */
lq_status cli_folder_claim(cli_run *cli, cli_folder *folder, bool resume, bool dry, char **checkpoint);

/* Refuse the folder unless it has room for a configuration of @p gauge, which has @p bits. */
lq_status cli_folder_check_room(cli_run *cli, cli_folder *folder, const lq_gauge *gauge, int bits, int number);

/* Write the checkpoint, and then the configuration of this @p number, which may be CLI_NO_CONFIGURATION. */
lq_status cli_folder_save(cli_run *cli, cli_folder *folder, const lq_gauge *gauge, const lq_chain *chain, int number);

/* ---- The checkpoint's note (note.c) ---- */

/* The caller frees the text. */
char *cli_folder_note(const cli_folder *folder);

/* Take the chain and the history from the checkpoint, unless it is of a run with other parameters. */
lq_status cli_folder_restore(cli_run *cli, cli_folder *folder, lq_chain *chain, const char *checkpoint);

/* ---- The configurations (files.c) ---- */

/* The name within the folder, and the path. The caller frees them. */
char *cli_folder_name(const cli_folder *folder, int number);
char *cli_folder_file(const cli_folder *folder, int number);

/* Write the configuration that is due, if there is one and it is not there yet. A file with other links is refused. */
lq_status cli_folder_complete(cli_run *cli, cli_folder *folder, const lq_gauge *gauge);

/* Enter into the history a configuration of which only the number is known: as the run's own if it has the plaquette
 * of that update. */
lq_status cli_folder_recognise(cli_run *cli, cli_folder *folder, int number);

/* List the configurations that are still as the run wrote them, and warn of the others. */
void cli_folder_report(cli_run *cli, const cli_folder *folder);

#endif
