/* lattiq spectrum */
#include "cli/ensemble/ensemble.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/output.h"
#include "cli/frame/plan.h"

static const cli_option own_options[] = {
  { "keep-going", NULL,
    "Pass over a configuration that is damaged or does not converge, give the results of the others, and end with "
    "status 2 or 3." },
  { NULL, NULL, NULL },
};
static const cli_group own_group = { "Failures", own_options };

static lq_status run(cli_run *cli) {
  g_auto(cli_quark) quark = { 0 };
  cli_quark_options(cli, &quark);
  g_auto(cli_ensemble) ensemble = { .quark = &quark, .options = cli_statistics_options(cli) };
  const char *out = cli_quark_output(cli, &quark, "out");
  (void)cli_quark_output(cli, &quark, "plot"); /* cli_start() reports these */
  (void)cli_refuse_one_path(cli);
  CLI_TRY(cli_start(cli));
  CLI_TRY(cli_check_plot(cli));
  CLI_TRY(cli_store_open(cli, &ensemble.store, out));
  CLI_TRY(cli_ensemble_measure(cli, &ensemble));
  if (cli_is_dry_run(cli)) return cli_ensemble_report_skipped(cli, &ensemble);

  g_autofree char *caption = cli_quark_describe(&quark);
  const cli_members members = { &ensemble.store.archive, (cli_record *const *)ensemble.members->pdata,
                                (const int *)ensemble.streams->data, (int)ensemble.members->len };
  CLI_TRY(cli_members_report(cli, &members, &ensemble.options, caption, &ensemble.total));
  cli_json_integer(cli->json, "resumed", ensemble.resumed);
  CLI_TRY(cli_quark_report(cli, &quark, &ensemble.total));
  return cli_ensemble_report_skipped(cli, &ensemble);
}

const cli_command cli_spectrum_command = {
  .name = "spectrum",
  .operands = "FILE...",
  .min_operands = 1,
  .max_operands = CLI_ANY_NUMBER,
  .summary = "Measure the hadron masses of an ensemble, with errors",
  .description = "Do what 'lattiq propagator' does on each gauge FILE, average over the files in the order of their "
                 "Markov chain, and fit the hadrons' masses, the PCAC mass and the pion's decay constant. With --out, "
                 "the same command goes on from what is done.",
  .example = "lattiq spectrum ensemble/*.lime --action wilson --kappa 0.153 --out run.h5 --plot run.svg",
  .groups = { &cli_members_group, &cli_statistics_group, &cli_action_group, &cli_source_group, &cli_hadron_group,
              &cli_solver_group, &cli_deflation_group, &cli_gauge_file_group, &own_group, &cli_dry_run_group },
  .run = run,
};
