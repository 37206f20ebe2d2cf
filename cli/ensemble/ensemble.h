/* Measuring the gauge files of an ensemble, for `spectrum`. */
#ifndef LQ_CLI_ENSEMBLE_H
#define LQ_CLI_ENSEMBLE_H

#include "cli/ensemble/members.h"

typedef struct cli_ensemble {
  cli_quark *quark;
  lq_ensemble_options options;
  cli_store store;

  GPtrArray *members;         /* rank 0: the store's record for each operand that counts, in the order of the chain */
  GArray *streams;            /* rank 0: the stream of each, an int */
  int resumed;                /* how many of those the store had already */
  lq_propagator_result total; /* the sums of this run's seconds */
  GPtrArray *skipped;         /* the operands that --keep-going has passed over */
  bool any_damaged;           /* of those. The others did not converge. */
} cli_ensemble;

/* Check the operands as an ensemble, and measure each that the store, which is open, lacks. A dry run
 * states its plan instead. */
lq_status cli_ensemble_measure(cli_run *cli, cli_ensemble *ensemble);

/* List the skipped files in the JSON, and if there are any, fail with the results still stated. */
lq_status cli_ensemble_report_skipped(cli_run *cli, const cli_ensemble *ensemble);

void cli_ensemble_clear(cli_ensemble *ensemble);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_ensemble, cli_ensemble_clear)

#endif
