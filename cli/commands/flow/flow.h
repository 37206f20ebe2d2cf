/* What the files of `lattiq flow` share. */
#ifndef LQ_CLI_FLOW_H
#define LQ_CLI_FLOW_H

#include "cli/glue/series.h"

#define CLI_FLOW_REFERENCE 0.3 /* of both scales */

/* Where each part starts among the numbers of one file. They begin with the energy at every time, for the scales. */
typedef struct cli_flow_columns {
  size_t plaquette, energy, charge;    /* [printed] */
  size_t energy_slices, charge_slices; /* [printed][t] */
  size_t steps;                        /* one number: how many the integrator made */
} cli_flow_columns;

typedef struct cli_flow_job {
  lq_flow_options options;
  double step;
  double tolerance; /* 0 for fixed steps */
  GArray *times;    /* at which every file is measured, from 0 on */
  size_t every;
  size_t printed; /* how many of the times: every so many, and the last */
  cli_flow_columns at;
  const char *save;
  lq_file_format format;
} cli_flow_job;

static inline double cli_flow_time(const cli_flow_job *job, size_t index) {
  return g_array_index(job->times, double, index);
}

/* integrate.c: the two callbacks of the series. Past its scales, a file on its own has NaN for the energy. */
lq_status cli_flow_prepare(cli_run *cli, cli_series *series);
lq_status cli_flow_integrate(cli_run *cli, const cli_series *series, lq_gauge *gauge, double *row);

/* report.c */
lq_status cli_flow_report(cli_run *cli, const cli_series *series);

#endif
