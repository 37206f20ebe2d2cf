/* A row of numbers for each gauge file of an ensemble, and their averages: what `measure` and `flow` share. */
#ifndef LQ_CLI_GLUE_SERIES_H
#define LQ_CLI_GLUE_SERIES_H

#include "cli/frame/cli.h"

/* --bin, --mixed and --plot */
extern const cli_group cli_series_group;

typedef struct cli_series cli_series;
struct cli_series {
  /* What the subcommand gives. */
  lq_status (*prepare)(cli_run *cli, cli_series *series); /* once `first` is known: check the job, and set `width` */
  lq_status (*measure)(cli_run *cli, const cli_series *series, lq_gauge *gauge, double *row);
  void *job;
  bool is_quick; /* beside reading a file. Otherwise all files are read and checked before the first is measured. */
  size_t width;

  lq_read_options reading;
  lq_ensemble_options options; /* with the streams */
  lq_file_info first;          /* of the first operand */
  double *rows;                /* [operand][width] */
  int count;                   /* of the members: the operands without their copies */
  const int *order;            /* each member's operand, in the order of the chain */
  double *mean, *error;        /* [width] */
  lq_roster *roster;
};

/* Before cli_start(). */
void cli_series_read_options(cli_run *cli, cli_series *series);

/* Check the operands as an ensemble, measure each, and average. Every rank gets all the results. */
lq_status cli_series_measure(cli_run *cli, cli_series *series);

void cli_series_clear(cli_series *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_series, cli_series_clear)

static inline const double *cli_series_row(const cli_series *series, int operand) {
  return series->rows + (size_t)operand * series->width;
}

/* One number of each member, in the order of the chain. The caller frees them. */
double *cli_series_history(const cli_series *series, size_t column);

/* Collective: lq_table_derive() of the first @p width columns. */
lq_status cli_series_derive(cli_run *cli, const cli_series *series, size_t width, lq_derive_fn derive, size_t results,
                            double *value, double *error);

/* Whether there are two bins or more, so that a missing error needs a reason. */
bool cli_series_has_errors(const cli_series *series);

/* State `configurations`, `bins`, `streams`, `size` and `files`. */
void cli_series_report(cli_run *cli, const cli_series *series);

/* "value +- error", to two digits of the error; and a line of text with that. The caller frees the first. */
char *cli_series_format(double value, double error);
void cli_series_fact(cli_run *cli, const char *label, double value, double error);

#endif
