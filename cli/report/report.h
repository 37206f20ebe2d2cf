/* The results of an ensemble, for `spectrum` and `analyse`: means, effective masses and fits, as text, JSON and SVG. */
#ifndef LQ_CLI_REPORT_H
#define LQ_CLI_REPORT_H

#include "cli/frame/cli.h"

extern const cli_group cli_statistics_group;

/* Read that group, before cli_start(). lq_ensemble_check() says whether the result suits an ensemble's size. */
lq_ensemble_options cli_statistics_options(cli_run *cli);

/* Refuse an --also-fit that names nothing in these sets. Ask once the first is measured, and no work is lost. */
lq_status cli_statistics_check_names(cli_run *cli, const lq_correlators *const *sets, int count);

enum { CLI_SVG_BYTES = 1 << 17 /* enough for 64 time slices */ };

/* Only rank 0 needs the members after `plot`. */
typedef struct cli_report {
  lq_ensemble_options options; /* from cli_statistics_options() */
  const char *plot;            /* the path of the picture, or NULL */

  const char *caption; /* the quark, for the picture */
  JsonObject *parameters;
  int size[4];
  int count;
  const lq_correlators *const *members; /* each stream's are consecutive, and in the order of its chain */
  const char *const *files;             /* each member's name */
  const int *stream;                    /* each member's stream, or NULL if there is only one */
  GHashTable *lacking;                  /* the names of the rows that have no mean, as a warning has said */
} cli_report;

static inline bool cli_report_lacks(const cli_report *report, const char *name) {
  return g_hash_table_contains(report->lacking, name);
}

/* Collective. The JSON gains configurations, bins, size, mean, error, effective_masses and masses. */
lq_status cli_report_results(cli_run *cli, const cli_report *report);

#endif
