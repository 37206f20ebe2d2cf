/* The picture of an ensemble's masses. */
#ifndef LQ_CLI_REPORT_SVG_H
#define LQ_CLI_REPORT_SVG_H

#include "cli.h"

enum { CLI_HADRONS = LQ_NUCLEON + 1 };

typedef struct cli_masses {
  int points; /* half the time slices */
  lq_mass_fit fit[CLI_HADRONS];
  double effective[CLI_HADRONS][LQ_MAX_EXTENT / 2];
  double error[CLI_HADRONS][LQ_MAX_EXTENT / 2];
} cli_masses;

/* The effective masses with the bands of their fits. The caller frees the text. */
char *cli_masses_svg(const cli_masses *masses, const char *caption);

#endif
