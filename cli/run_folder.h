/* The folder of a run of `lattiq generate`: its configurations, and one checkpoint that also holds its history. */
#ifndef LQ_CLI_RUN_FOLDER_H
#define LQ_CLI_RUN_FOLDER_H

#include "cli.h"

typedef struct cli_folder {
  const char *path; /* NULL if nothing is written */
  /* With the chain's own options, these four define the run. */
  char start[32]; /* "cold", "hot", or a file's fingerprint */
  int warmup;
  int save_every; /* 0 for the last configuration only */
  lq_write_options writing;

  GArray *plaquettes; /* of double, one for each update, the warm-up included */
  GArray *saved;      /* of int: the configurations, by their updates after the warm-up */
  int lock;           /* rank 0's descriptor of the folder, or -1 */
} cli_folder;

void cli_folder_init(cli_folder *folder);
void cli_folder_clear(cli_folder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_folder, cli_folder_clear)

/* Make the folder and keep other runs out of it. With @p resume, take up its checkpoint if it has one. Otherwise refuse
 * a folder that holds a run, and write the first checkpoint. */
lq_status cli_folder_open(cli_run *cli, cli_folder *folder, lq_chain *chain, bool resume);

/* The caller frees the path. */
char *cli_folder_file(const cli_folder *folder, int number);

/* Write the configuration unless the run has it already, and then the checkpoint. */
lq_status cli_folder_add(cli_run *cli, cli_folder *folder, const lq_gauge *gauge, const lq_chain *chain, int number);
lq_status cli_folder_checkpoint(const cli_folder *folder, const lq_chain *chain);

#endif
