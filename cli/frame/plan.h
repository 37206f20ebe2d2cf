/* --dry-run. A subcommand that has it lists cli_dry_run_group, checks its options, inputs and outputs as ever, and
 * before it writes or computes anything:
 *
 *   if (cli_is_dry_run(cli)) {
 *     cli_plan_count(cli, "configurations", count);
 *     return cli_plan_finish(cli, bytes);
 *   } */
#ifndef LQ_CLI_PLAN_H
#define LQ_CLI_PLAN_H

#include "cli/frame/cli.h"

extern const cli_group cli_dry_run_group;

bool cli_is_dry_run(const cli_run *cli);

/* The JSON's `plan`, which this adds if it is not there. */
JsonObject *cli_plan(cli_run *cli);

/* State a part of the plan: as a member of that, and as a line of text. */
void cli_plan_text(cli_run *cli, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
void cli_plan_count(cli_run *cli, const char *key, int64_t count);

/* Collective: report `dry_run` and `peak_bytes`, the most that the job would hold on a rank's backend. It fails as the
 * job would if the backend has less. */
lq_status cli_plan_finish(cli_run *cli, double peak_bytes);

#endif
