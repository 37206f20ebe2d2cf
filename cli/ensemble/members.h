/* What `spectrum` and `analyse` share: making an ensemble of records, and reporting it. */
#ifndef LQ_CLI_MEMBERS_H
#define LQ_CLI_MEMBERS_H

#include "cli/archive/store.h"
#include "cli/report/report.h"

/* --out, --plot and --mixed. */
extern const cli_group cli_members_group;

/* Refuse a --plot that leads to the file of --out. Not collective. */
lq_status cli_refuse_one_path(cli_run *cli);

/* Collective: refuse a --plot that cannot be written, or would replace what it should not. */
lq_status cli_check_plot(cli_run *cli);

/* Sort records into an ensemble, warn of the copies, and refuse two ensembles unless --mixed. Not collective. */
lq_status cli_members_sort(cli_run *cli, cli_record *const *records, int count, const int size[4], lq_roster **out);

typedef struct cli_members {
  const cli_archive *archive; /* their parameters */
  cli_record *const *records; /* those that count, in the order of their roster */
  const int *streams;
  int count;
} cli_members;

/* Collective, and only rank 0 needs the @p members: the statistics without the stale values, the plot, and the worst
 * residual and iterations in @p total. */
lq_status cli_members_report(cli_run *cli, const cli_members *members, const lq_ensemble_options *options,
                             const char *caption, lq_propagator_result *total);

#endif
