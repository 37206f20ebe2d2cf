/* An ensemble's masses as tables. */
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/report/masses.h"

#include <math.h>

static void add_headings(cli_table *table, const char *const *headings) {
  for (; *headings; headings++) cli_table_cell(table, "%s", *headings);
}

static void print_time_slices(cli_run *cli, const cli_masses *masses, const double *pion, const double *pion_error) {
  cli_table *table = cli_table_new(3 + 2 * CLI_HADRONS);
  add_headings(table, CLI_WORDS("t", "pion", "error"));
  for (guint i = 0; i < CLI_HADRONS; i++) {
    cli_table_cell(table, "m(%s)", cli_mass_at(masses, i)->name);
    cli_table_cell(table, "error");
  }
  for (int t = 0; t <= masses->points; t++) {
    cli_table_cell(table, "%d", t);
    cli_table_number(table, pion ? pion[t] : NAN, 6);
    cli_table_number(table, pion ? pion_error[t] : NAN, 2);
    for (guint i = 0; i < CLI_HADRONS; i++) {
      cli_table_number(table, cli_mass_at(masses, i)->effective[t], 5);
      cli_table_number(table, cli_mass_at(masses, i)->error[t], 2);
    }
  }
  cli_print(cli, "The pion's correlator, and effective masses between t and t + 1\n");
  cli_table_print(cli, table);
}

static void print_fits(cli_run *cli, const cli_masses *masses) {
  cli_table *table = cli_table_new(7);
  add_headings(table, CLI_WORDS("hadron", "mass", "error", "chi2/dof", "p", "tau_int", "best fit"));
  for (guint i = 0; i < masses->list->len; i++) {
    const cli_mass *mass = cli_mass_at(masses, i);
    const lq_mass_fit *fit = &mass->fit;
    const bool found = isfinite(fit->mass);
    cli_table_cell(table, "%s", mass->name);
    cli_table_number(table, fit->mass, 5);
    cli_table_number(table, fit->error, 2);
    cli_table_number(table, found ? fit->chi2_per_dof : NAN, 3);
    cli_table_number(table, found ? fit->p_value : NAN, 2);
    cli_table_number(table, found ? fit->tau_int : NAN, 2);
    if (found)
      cli_table_cell(table, "t = %d to %d, %s, %scorrelated", fit->tmin, fit->tmax,
                     fit->states == 1 ? "one state" : "two states", fit->correlated ? "" : "un");
    else
      cli_table_cell(table, "none: %s", mass->measured ? fit->reason : "not measured");
  }
  cli_table_print(cli, table);
}

void cli_masses_print(cli_run *cli, const cli_masses *masses, const lq_correlators *mean, const lq_correlators *error) {
  const cli_mass *pion = cli_mass_at(masses, LQ_PION);
  print_time_slices(cli, masses, lq_correlators_get(mean, "pion"), lq_correlators_get(error, "pion"));
  cli_plot_print(cli, &(cli_plot){ .title = "The pion's effective mass against t, and its fit",
                                   .count = masses->points,
                                   .y = pion->effective,
                                   .error = pion->error,
                                   .has_level = true,
                                   .level = pion->fit.mass });
  cli_print(cli, "\n");
  print_fits(cli, masses);
}
