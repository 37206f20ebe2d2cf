/* The three steps of `spectrum`: measuring the files, and showing the masses as text and as a picture. */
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

enum { CLI_HADRONS = LQ_NUCLEON + 1, CLI_SVG_BYTES = 1 << 14 /* enough for 64 time slices */ };

typedef struct cli_masses {
  int points; /* half the time slices */
  lq_mass_fit fit[CLI_HADRONS];
  double effective[CLI_HADRONS][LQ_MAX_EXTENT / 2];
  double error[CLI_HADRONS][LQ_MAX_EXTENT / 2];
} cli_masses;

/* svg.c: the effective masses with the bands of their fits. The caller frees the text. */
char *cli_masses_svg(const cli_masses *masses, const char *caption);

#endif
