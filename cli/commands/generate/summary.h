/* The mean plaquette of a run, where the run supports one. */
#ifndef LQ_CLI_RUN_SUMMARY_H
#define LQ_CLI_RUN_SUMMARY_H

#include "cli/frame/cli.h"

/* @p plaquettes has @p warmup numbers and then @p updates more. What cannot be trusted is null, with a warning.
 * @p doubt, unless it is NULL, is a reason for that which the numbers do not show. */
lq_status cli_run_summary_report(cli_run *cli, const double *plaquettes, int warmup, int updates, const char *doubt);

#endif
