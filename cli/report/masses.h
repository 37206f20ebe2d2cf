/* What the files of the report share. All of it runs on rank 0. */
#ifndef LQ_CLI_REPORT_MASSES_H
#define LQ_CLI_REPORT_MASSES_H

#include "cli/report/report.h"

typedef struct cli_mass {
  char *name;
  bool measured; /* else the ensemble lacks it, and all numbers are NaN */
  lq_mass_fit fit;
  lq_fit_trials *trials;
  double *effective, *error; /* one for each time slice */
} cli_mass;

enum { CLI_HADRONS = LQ_NUCLEON + 1 };

typedef struct cli_masses {
  int points;   /* of the effective masses: half the time slices, or up to an open boundary */
  GArray *list; /* of cli_mass. The first are those of lq_hadron, in its order. */
} cli_masses;

/* Fit the three hadrons, the further rows that have a mass, and those of --also-fit. A null mass gets its warning. */
lq_status cli_masses_fit(cli_run *cli, const cli_report *report, const lq_correlators *mean, cli_masses *masses);
void cli_masses_clear(cli_masses *masses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_masses, cli_masses_clear)

static inline const cli_mass *cli_mass_at(const cli_masses *masses, guint index) {
  return &g_array_index(masses->list, cli_mass, index);
}

/* The name in --also-fit number @p index as the sets spell it, or NULL after the last. The caller frees it. */
char *cli_further_name(const cli_run *cli, int index, const lq_correlators *const *sets, int count);

/* Why a fit of this name would give the mass of something else, or NULL. */
const char *cli_foreign_state(const cli_report *report, const char *name);

void cli_masses_print(cli_run *cli, const cli_masses *masses, const lq_correlators *mean, const lq_correlators *error);

/* The caller frees the text. */
char *cli_masses_svg(const cli_masses *masses, const char *caption);

#endif
