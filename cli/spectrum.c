/* lattiq spectrum */
#include "archive.h"
#include "ensemble.h"
#include "gauge_file.h"
#include "options.h"
#include "output.h"
#include "report.h"

#include <sys/stat.h>

static const cli_option own_options[] = {
  { "out", "FILE.h5", "Keep every configuration's correlators in HDF5. The same command goes on from what is there." },
  { "plot", "FILE.svg", "Draw the effective masses with the bands of the fits." },
  { NULL, NULL, NULL },
};
static const cli_group own_group = { "Output", own_options };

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
  g_auto(cli_ensemble) ensemble = { .quark = &quark, .options = cli_statistics_options(cli) };
  ensemble.archive = cli_quark_output(cli, &quark, "out");
  const char *plot = cli_quark_output(cli, &quark, "plot");
  (void)refuse_one_path(cli, ensemble.archive, plot); /* cli_start() reports it */
  CLI_TRY(cli_start(cli));
  if (ensemble.archive) CLI_TRY(check_room(cli, ensemble.archive));
  if (plot) CLI_TRY(lq_file_check_writable(cli->context, plot, CLI_SVG_BYTES));

  CLI_TRY(cli_ensemble_measure(cli, &ensemble));
  CLI_TRY(cli_agree(cli, refuse_one_path(cli, ensemble.archive, plot)));
  if (cli_is_root(cli) && !lq_correlators_get(ensemble.correlators->pdata[0], "pion"))
    cli_fail(cli, LQ_ERR_INPUT, "%s has no pion; give --out another path", ensemble.archive);
  CLI_TRY(cli_agree(cli, cli->status));
  g_autofree char *caption = cli_quark_describe(&quark);
  cli_report report = { .options = ensemble.options,
                        .plot = plot,
                        .caption = caption,
                        .count = cli->operand_count,
                        .members = (const lq_correlators *const *)ensemble.correlators->pdata,
                        .files = (const char *const *)cli->operands };
  memcpy(report.size, ensemble.size, sizeof report.size);
  CLI_TRY(cli_report_results(cli, &report));
  cli_json_integer(cli->json, "resumed", ensemble.resumed);
  return cli_quark_report(cli, &quark, &ensemble.total);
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
  .groups = { &own_group, &cli_statistics_group, &cli_action_group, &cli_source_group, &cli_solver_group,
              &cli_gauge_file_group },
  .run = run,
};
