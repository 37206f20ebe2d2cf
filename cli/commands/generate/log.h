/* A run's log: a line for each update, for people and for their plotting programs. The run never reads a number of it.
 */
#ifndef LQ_CLI_RUN_LOG_H
#define LQ_CLI_RUN_LOG_H

#include "cli/commands/generate/folder.h"

#define CLI_RUN_LOG "updates.log"

typedef struct cli_run_line {
  int number; /* counted from the end of the warm-up */
  double plaquette;
  const lq_trajectory *trajectory; /* or NULL */
  double flow_time;                /* or 0 */
} cli_run_line;

/* Measure what else the line has, and add it. */
lq_status cli_run_log_append(cli_run *cli, cli_folder *folder, lq_gauge *gauge, const cli_run_line *line);

/* Take out what a killed run has logged after the update of this @p number. */
lq_status cli_run_log_rewind(cli_run *cli, cli_folder *folder, int number);

/* The backend memory that the flow takes. */
double cli_run_log_bytes(const lq_geometry *geometry);

#endif
