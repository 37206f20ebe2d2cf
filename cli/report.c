#include "report.h"

#include "options.h"
#include "output.h"
#include "quark.h"
#include "report_svg.h"

#include <math.h>

static const cli_option statistics_options[] = {
  { "fit", "TMIN,TMAX", "The time slices of the fits. By default from a quarter to half of the lattice's length." },
  { "uncorrelated", NULL, "Fit without the covariance, even if there are five bins for each time slice of the fit." },
  { "bin", "N", "Configurations in each bin of the jackknife. Default 1." },
  { NULL, NULL, NULL },
};
const cli_group cli_statistics_group = { "Statistics", statistics_options };

lq_ensemble_options cli_statistics_options(cli_run *cli) {
  int range[2] = { 0, 0 };
  if (cli_integers(cli, "fit", 2, range) && (range[0] < 0 || range[1] <= range[0]))
    cli_bad_value(cli, "fit", "a first time slice and a later one");
  return (lq_ensemble_options){ .struct_size = sizeof(lq_ensemble_options),
                                .bin = cli_integer(cli, "bin", 1, 1, G_MAXINT),
                                .tmin = range[0],
                                .tmax = range[1],
                                .uncorrelated = cli_given(cli, "uncorrelated") };
}

static void show_fits(cli_run *cli, const cli_masses *masses) {
  JsonObject *all = cli_json_object(cli->json, "masses");
  cli_table *table = cli_table_new(5);
  for (const char *const *heading = CLI_WORDS("hadron", "mass", "error", "chi2/dof", "fit"); *heading; heading++)
    cli_table_cell(table, "%s", *heading);
  for (int hadron = 0; hadron < CLI_HADRONS; hadron++) {
    const lq_mass_fit *fit = &masses->fit[hadron];
    const char *name = lq_hadron_name((lq_hadron)hadron);
    cli_table_cell(table, "%s", name);
    cli_table_number(table, fit->mass, 5);
    cli_table_number(table, fit->error, 2);
    cli_table_number(table, fit->chi2_per_dof, 3);
    if (!isfinite(fit->mass)) {
      cli_table_cell(table, "none");
      json_object_set_null_member(all, name);
      continue;
    }
    cli_table_cell(table, "t = %d to %d, %scorrelated", fit->tmin, fit->tmax, fit->correlated ? "" : "un");
    JsonObject *entry = cli_json_object(all, name);
    cli_json_number(entry, "value", fit->mass);
    cli_json_number(entry, "error", fit->error);
    cli_json_number(entry, "chi2_per_dof", fit->chi2_per_dof);
    cli_json_integers(entry, "range", (const int[]){ fit->tmin, fit->tmax }, 2);
    json_object_set_boolean_member(entry, "correlated", fit->correlated);
  }
  cli_print(cli, "\n");
  cli_table_print(cli, table);
}

static void show_time_slices(cli_run *cli, const double *pion, const double *pion_error, const cli_masses *masses) {
  JsonObject *all = cli_json_object(cli->json, "effective_masses");
  cli_table *table = cli_table_new(3 + 2 * CLI_HADRONS);
  for (const char *const *heading = CLI_WORDS("t", "pion", "error"); *heading; heading++)
    cli_table_cell(table, "%s", *heading);
  for (int hadron = 0; hadron < CLI_HADRONS; hadron++) {
    const char *name = lq_hadron_name((lq_hadron)hadron);
    JsonObject *entry = cli_json_object(all, name);
    cli_json_numbers(entry, "value", masses->effective[hadron], masses->points);
    cli_json_numbers(entry, "error", masses->error[hadron], masses->points);
    cli_table_cell(table, "m(%s)", name);
    cli_table_cell(table, "error");
  }
  for (int t = 0; t <= masses->points; t++) {
    cli_table_cell(table, "%d", t);
    cli_table_number(table, pion[t], 6);
    cli_table_number(table, pion_error[t], 2);
    for (int hadron = 0; hadron < CLI_HADRONS; hadron++) {
      cli_table_number(table, t < masses->points ? masses->effective[hadron][t] : NAN, 5);
      cli_table_number(table, t < masses->points ? masses->error[hadron][t] : NAN, 2);
    }
  }
  cli_print(cli, "The pion's correlator, and effective masses between t and t + 1\n");
  cli_table_print(cli, table);
  cli_plot_print(cli, &(cli_plot){ .title = "The pion's effective mass against t, and its fit",
                                   .count = masses->points,
                                   .y = masses->effective[LQ_PION],
                                   .error = masses->error[LQ_PION],
                                   .has_level = true,
                                   .level = masses->fit[LQ_PION].mass });
}

static lq_status analyse(cli_run *cli, const cli_report *report, char **svg) {
  lq_ensemble_options options = report->options;
  options.stream = report->stream;
  options.names = report->files;
  const int count = report->count;
  g_autofree cli_masses *masses = g_new0(cli_masses, 1);
  g_autoptr(lq_correlators) mean = NULL;
  g_autoptr(lq_correlators) error = NULL;
  CLI_TRY(lq_ensemble_average(report->members, count, &options, &mean, &error));
  masses->points = report->size[3] / 2;
  for (int i = 0; i < CLI_HADRONS; i++) {
    masses->fit[i] = LQ_INIT(lq_mass_fit);
    CLI_TRY(lq_ensemble_fit(report->members, count, &options, (lq_hadron)i, &masses->fit[i]));
    CLI_TRY(lq_ensemble_effective_mass(report->members, count, &options, (lq_hadron)i, masses->effective[i],
                                       masses->error[i]));
  }
  if (count / options.bin < 2) cli_log(cli, LQ_LOG_INFO, "there are no errors, as a jackknife needs two or more bins");
  cli_json_integer(cli->json, "configurations", count);
  cli_json_integer(cli->json, "bins", count / options.bin);
  cli_json_integers(cli->json, "size", report->size, 4);
  cli_correlators_json(cli_json_object(cli->json, "mean"), mean);
  cli_correlators_json(cli_json_object(cli->json, "error"), error);
  if (lq_correlators_get(mean, "pion"))
    show_time_slices(cli, lq_correlators_get(mean, "pion"), lq_correlators_get(error, "pion"), masses);
  show_fits(cli, masses);
  cli_print(cli, "\n");
  cli_fact(cli, "configurations", "%d, in %d bins", count, count / options.bin);
  g_autofree char *caption =
    g_strdup_printf("%s; %d configuration%s of %dx%dx%dx%d", report->caption, count, count == 1 ? "" : "s",
                    report->size[0], report->size[1], report->size[2], report->size[3]);
  if (report->plot) *svg = cli_masses_svg(masses, caption);
  return LQ_OK;
}

lq_status cli_report_results(cli_run *cli, const cli_report *report) {
  g_autofree char *svg = NULL;
  CLI_TRY(cli_agree(cli, cli_is_root(cli) ? analyse(cli, report, &svg) : LQ_OK));
  return report->plot ? lq_file_replace(cli->context, report->plot, svg ? svg : "", svg ? strlen(svg) : 0) : LQ_OK;
}
