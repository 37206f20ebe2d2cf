/* The seed of a run. Chains with one seed draw the same numbers at the same sites, which correlates them whatever
 * their starts and couplings are. */
#ifndef LQ_CLI_RUN_SEED_H
#define LQ_CLI_RUN_SEED_H

#include "cli/frame/cli.h"

typedef struct cli_run_seed {
  bool given;
  uint64_t typed; /* --seed, or 1 */
  uint64_t used;
} cli_run_seed;

cli_run_seed cli_run_seed_read(cli_run *cli);

/* Set seed->used. @p start is "cold", "hot", or has a file's fingerprint; @p ensemble states the size and the
 * couplings. Users' chains depend on the spelling of both, so it must never change. */
void cli_run_seed_choose(cli_run_seed *seed, const char *start, bool from_file, const char *ensemble);

/* Refuse to continue the chain in @p folder, which has the seed @p stored, unless this command line could have begun
 * it. */
lq_status cli_run_seed_check(cli_run *cli, const cli_run_seed *seed, uint64_t stored, const char *folder);

void cli_run_seed_report(cli_run *cli, uint64_t seed);

#endif
