/* The file of --plot for `measure` and `flow`: charts, one below the other. */
#ifndef LQ_CLI_GLUE_CHARTS_H
#define LQ_CLI_GLUE_CHARTS_H

#include "cli/frame/output.h"
#include "cli/glue/series.h"

typedef struct cli_chart {
  cli_plot plot; /* its title names the y axis; with no points the chart is left out */
  const char *x_label;
  bool joined;      /* a line in a band of its error, and no markers */
  const char *mark; /* unless NULL, the name of a place on the x axis */
  double mark_x, mark_error;
} cli_chart;

/* Collective, and nothing without --plot. @p what starts the caption, which goes on to describe the ensemble. */
lq_status cli_charts_write(cli_run *cli, const cli_series *series, const char *title, const char *what,
                           const cli_chart *charts, size_t count);

#endif
