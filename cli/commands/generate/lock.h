/* Keeping two runs from writing into one folder, also if it is moved or deleted while the first is at work. */
#ifndef LQ_CLI_RUN_LOCK_H
#define LQ_CLI_RUN_LOCK_H

#include "cli/frame/cli.h"

typedef struct cli_lock {
  const char *folder;
  int descriptor; /* rank 0's, of the folder; or -1 */
  char *key;      /* the name of the run's hidden subfolder, once it writes */
} cli_lock;

/* Rank 0 alone: make the folder, and refuse it if another run has it. */
lq_status cli_lock_take(cli_run *cli, cli_lock *lock);
void cli_lock_clear(cli_lock *lock);

/* A path to write the folder's file @p name by. It leads nowhere once the folder is another. The caller frees it. */
lq_status cli_lock_path(cli_run *cli, cli_lock *lock, const char *name, char **path);

/* Wrap every write to such a path in this. It returns @p status, on which the ranks agree, and puts a failure into
 * the user's terms. */
lq_status cli_lock_explain(cli_run *cli, const cli_lock *lock, lq_status status);

#endif
