/* What `lattiq hmc` adds to a chain's report. These are members of its cli_method. */
#ifndef LQ_CLI_HMC_REPORT_H
#define LQ_CLI_HMC_REPORT_H

#include "cli/commands/generate/job.h"

lq_status cli_hmc_judge(cli_run *cli, const cli_job *job, int first);
const char *cli_hmc_doubt(const cli_job *job);
lq_status cli_hmc_report(cli_run *cli, const cli_job *job);
lq_status cli_hmc_plan(cli_run *cli, const cli_job *job, size_t *bytes);

#endif
