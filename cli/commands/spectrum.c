/* lattiq spectrum */
#include "cli/ensemble/ensemble.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/output.h"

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

  g_autofree char *caption = cli_quark_describe(&quark);
  const cli_members members = { &ensemble.store.archive, (cli_record *const *)ensemble.members->pdata,
                                ensemble.roster };
  CLI_TRY(cli_members_report(cli, &members, &ensemble.options, caption, &ensemble.total));
  cli_json_integer(cli->json, "resumed", ensemble.resumed);
  return cli_quark_report(cli, &quark, &ensemble.total);
}

const cli_command cli_spectrum_command = {
  .name = "spectrum",
  .operands = "FILE...",
  .min_operands = 1,
  .max_operands = CLI_ANY_NUMBER,
  .summary = "Measure the pion, rho and nucleon masses of an ensemble, with errors",
  .description = "Do what 'lattiq propagator' does on each gauge FILE, average over the files in the order of their "
                 "Markov chain, and fit the masses of the pion, the rho and the nucleon. With --out, the same command "
                 "goes on from what is done.",
  .example = "lattiq spectrum ensemble/*.lime --action wilson --kappa 0.153 --out run.h5 --plot run.svg",
  .groups = { &cli_members_group, &cli_statistics_group, &cli_action_group, &cli_source_group, &cli_solver_group,
              &cli_gauge_file_group },
  .run = run,
};
