/* Measuring the files of an ensemble, for `spectrum`. */
#ifndef LQ_CLI_ENSEMBLE_H
#define LQ_CLI_ENSEMBLE_H

#include "quark.h"

typedef struct cli_ensemble {
  const cli_quark *quark;
  lq_ensemble_options options;
  const char *archive; /* --out, or NULL */

  int size[4];
  int resumed;                /* how many configurations the archive had already */
  lq_propagator_result total; /* the worst residual and iterations, and the sums of this run's seconds */
  GPtrArray *records;         /* rank 0: every cli_record, those of files not named now included */
  GPtrArray *correlators;     /* rank 0: each operand's, which the records own */
} cli_ensemble;

/* Measure each operand that the archive lacks, and bring the archive up to date after each. */
lq_status cli_ensemble_measure(cli_run *cli, cli_ensemble *ensemble);
void cli_ensemble_clear(cli_ensemble *ensemble);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_ensemble, cli_ensemble_clear)

#endif
