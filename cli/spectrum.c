/* lattiq spectrum */
#include "archive.h"
#include "ensemble.h"
#include "gauge_file.h"
#include "options.h"
#include "output.h"

#include <math.h>
#include <sys/stat.h>

static const cli_option own_options[] = {
  { "fit", "TMIN,TMAX", "The time slices of the fits. By default from a quarter to half of the lattice's length." },
  { "uncorrelated", NULL, "Fit without the covariance, even if there are five bins for each time slice of the fit." },
  { "bin", "N", "Configurations in each bin of the jackknife. Default 1." },
  { "out", "FILE.h5", "Keep every configuration's correlators in HDF5. The same command goes on from what is there." },
  { "plot", "FILE.svg", "Draw the effective masses with the bands of the fits." },
  { NULL, NULL, NULL },
};
static const cli_group own_group = { "Statistics and output", own_options };

static lq_ensemble_options read_statistics(cli_run *cli) {
  int range[2] = { 0, 0 };
  if (cli_integers(cli, "fit", 2, range) && (range[0] < 0 || range[1] <= range[0]))
    cli_bad_value(cli, "fit", "a first time slice and a later one");
  return (lq_ensemble_options){ .struct_size = sizeof(lq_ensemble_options),
                                .bin = cli_integer(cli, "bin", 1, 1, cli->operand_count),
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

/* On rank 0. */
static lq_status analyse(cli_run *cli, const cli_ensemble *ensemble, cli_masses *masses) {
  const lq_correlators *const *list = (const lq_correlators *const *)ensemble->correlators->pdata;
  const lq_ensemble_options *options = &ensemble->options;
  const int count = cli->operand_count;
  g_autoptr(lq_correlators) mean = NULL;
  g_autoptr(lq_correlators) error = NULL;
  CLI_TRY(lq_ensemble_average(list, count, options, &mean, &error));
  masses->points = ensemble->size[3] / 2;
  for (int i = 0; i < CLI_HADRONS; i++) {
    masses->fit[i] = LQ_INIT(lq_mass_fit);
    CLI_TRY(lq_ensemble_fit(list, count, options, (lq_hadron)i, &masses->fit[i]));
    CLI_TRY(lq_ensemble_effective_mass(list, count, options, (lq_hadron)i, masses->effective[i], masses->error[i]));
  }
  if (!lq_correlators_get(mean, "pion"))
    return cli_fail(cli, LQ_ERR_INPUT, "%s has no pion; give --out another path", ensemble->archive);
  if (count / options->bin < 2) cli_log(cli, LQ_LOG_INFO, "there are no errors, as a jackknife needs two or more bins");
  cli_json_integer(cli->json, "configurations", count);
  cli_json_integer(cli->json, "bins", count / options->bin);
  cli_json_integer(cli->json, "resumed", ensemble->resumed);
  cli_json_integers(cli->json, "size", ensemble->size, 4);
  cli_correlators_json(cli_json_object(cli->json, "mean"), mean);
  cli_correlators_json(cli_json_object(cli->json, "error"), error);
  show_time_slices(cli, lq_correlators_get(mean, "pion"), lq_correlators_get(error, "pion"), masses);
  show_fits(cli, masses);
  return LQ_OK;
}

static lq_status draw(cli_run *cli, const cli_ensemble *ensemble, const cli_masses *masses, const char *path) {
  g_autofree char *action = cli_quark_describe(ensemble->quark);
  g_autofree char *caption =
    g_strdup_printf("%s; %d configuration%s of %s", action, cli->operand_count, cli->operand_count == 1 ? "" : "s",
                    json_object_get_string_member(ensemble->quark->parameters, "size"));
  g_autofree char *svg = cli_is_root(cli) ? cli_masses_svg(masses, caption) : g_strdup("");
  return lq_file_replace(cli->context, path, svg, strlen(svg));
}

/* A link to a file that is yet to be written shows only once that is there, so this is also asked before drawing. */
static lq_status refuse_one_path(cli_run *cli, const char *archive, const char *plot) {
  if (!archive || !plot) return LQ_OK;
  g_autofree char *first = g_canonicalize_filename(archive, NULL);
  g_autofree char *second = g_canonicalize_filename(plot, NULL);
  if (strcmp(first, second) == 0 || cli_same_file(archive, plot))
    cli_bad_value(cli, "plot", "another path than that of --out");
  return cli->status;
}

/* The archive is replaced whole, so its next state needs room beside the last. Only rank 0 need see that. */
static lq_status check_room(cli_run *cli, const char *archive) {
  struct stat old;
  const bool exists = cli_is_root(cli) && stat(archive, &old) == 0;
  return lq_file_check_writable(cli->context, archive, MAX(exists ? old.st_size : 0, CLI_ARCHIVE_STEP_BYTES));
}

static lq_status run(cli_run *cli) {
  g_auto(cli_quark) quark = { 0 };
  cli_quark_options(cli, &quark);
  g_auto(cli_ensemble) ensemble = { .quark = &quark, .options = read_statistics(cli) };
  ensemble.archive = cli_quark_output(cli, &quark, "out");
  const char *plot = cli_quark_output(cli, &quark, "plot");
  (void)refuse_one_path(cli, ensemble.archive, plot); /* cli_start() reports it */
  CLI_TRY(cli_start(cli));
  if (ensemble.archive) CLI_TRY(check_room(cli, ensemble.archive));
  if (plot) CLI_TRY(lq_file_check_writable(cli->context, plot, CLI_SVG_BYTES));

  CLI_TRY(cli_ensemble_measure(cli, &ensemble));
  g_autofree cli_masses *masses = g_new0(cli_masses, 1);
  CLI_TRY(cli_agree(cli, cli_is_root(cli) ? analyse(cli, &ensemble, masses) : LQ_OK));
  CLI_TRY(cli_quark_report(cli, &quark, &ensemble.total));
  cli_fact(cli, "configurations", "%d, in %d bins", cli->operand_count, cli->operand_count / ensemble.options.bin);
  CLI_TRY(cli_agree(cli, refuse_one_path(cli, ensemble.archive, plot)));
  return plot ? draw(cli, &ensemble, masses, plot) : LQ_OK;
}

const cli_command cli_spectrum_command = {
  .name = "spectrum",
  .operands = "FILE...",
  .min_operands = 1,
  .max_operands = CLI_ANY_NUMBER,
  .summary = "Measure the pion, rho and nucleon masses of an ensemble, with errors",
  .description = "Do what 'lattiq propagator' does on each gauge FILE, average with a binned jackknife, and fit the "
                 "masses of the pion, the rho and the nucleon. Give the files in the order of their Markov chain.",
  .example = "lattiq spectrum ensemble/*.lime --action wilson --kappa 0.153 --fit 9,16 --out run.h5 --plot run.svg",
  .groups = { &own_group, &cli_action_group, &cli_source_group, &cli_solver_group, &cli_gauge_file_group },
  .run = run,
};
