/* Measuring the gauge files of an ensemble, for `spectrum`. */
#ifndef LQ_CLI_ENSEMBLE_H
#define LQ_CLI_ENSEMBLE_H

#include "cli/ensemble/members.h"

typedef struct cli_ensemble {
  cli_quark *quark;
  lq_ensemble_options options;
  cli_store store;

  lq_roster *roster;          /* of the operands */
  GPtrArray *members;         /* rank 0: the store's record for each that counts, in the order of the roster */
  int resumed;                /* how many of those the store had already */
  lq_propagator_result total; /* the sums of this run's seconds */
} cli_ensemble;

/* Check the operands as an ensemble, and measure each that the store, which is open, lacks. */
lq_status cli_ensemble_measure(cli_run *cli, cli_ensemble *ensemble);
void cli_ensemble_clear(cli_ensemble *ensemble);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_ensemble, cli_ensemble_clear)

#endif
