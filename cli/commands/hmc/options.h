/* The options of `lattiq hmc` that are not those of every chain. */
#ifndef LQ_CLI_HMC_OPTIONS_H
#define LQ_CLI_HMC_OPTIONS_H

#include "cli/quark/quark.h"

extern const cli_group cli_hmc_action_group, cli_hmc_plan_group, cli_hmc_check_group;

/* It points into itself, so it is not copied. */
typedef struct cli_hmc {
  lq_hmc_options options; /* without the seed */
  lq_hmc_plan plan;
  cli_quark quarks[LQ_MAX_SEAS];
  lq_sea seas[LQ_MAX_SEAS];
  const lq_sea *list[LQ_MAX_SEAS];
  char *action; /* in words */
} cli_hmc;

/* Read and check them, into a zeroed @p hmc. */
void cli_hmc_options(cli_run *cli, cli_hmc *hmc, double beta, int warmup);
void cli_hmc_clear(cli_hmc *hmc);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_hmc, cli_hmc_clear)

#endif
