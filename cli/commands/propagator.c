/* lattiq propagator */
#include "cli/files/gauge_file.h"
#include "cli/files/protect.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/frame/plan.h"
#include "cli/quark/quark.h"
#include "cli/quark/rows.h"

static const cli_option own_options[] = {
  { "save", "PATH", "Write the propagator, before any smearing of the sink, as a SciDAC LIME file." },
  { "save-format", "NAME", "lattiq (default), or usqcd, which MILC and Chroma read and which has the sources too." },
  { "save-precision", "32|64", "Default 64." },
  { NULL, NULL, NULL },
};
static const cli_group own_group = { "Output", own_options };

static lq_status plan(cli_run *cli, const cli_quark *quark, lq_gauge *gauge) {
  lq_job_estimate estimate = LQ_INIT(lq_job_estimate);
  CLI_TRY(cli_quark_estimate(cli, quark, gauge, &estimate));
  if (quark->propagator.save_path) cli_plan_text(cli, "save", "%s", quark->propagator.save_path);
  return cli_quark_plan(cli, quark, lq_gauge_geometry(gauge)->global, &estimate);
}

static lq_status run(cli_run *cli) {
  g_auto(cli_quark) quark = { 0 };
  cli_quark_options(cli, &quark);
  quark.same_noise = cli_given(cli, "seed");
  if (!quark.same_noise) json_object_remove_member(quark.parameters, "seed"); /* --seed 0 gives other signs */
  quark.propagator.save_path = cli_quark_output(cli, &quark, "save");
  quark.propagator.save_format = (lq_field_format)cli_choice(cli, "save-format", 0, CLI_WORDS("lattiq", "usqcd"));
  quark.propagator.save_precision = cli_choice_number(cli, "save-precision", 0, CLI_WORDS("32", "64"));
  if (!quark.propagator.save_path) cli_forbid(cli, "save-format", "without --save");
  if (!quark.propagator.save_path) cli_forbid(cli, "save-precision", "without --save");
  CLI_TRY(cli_start(cli));
  CLI_TRY(cli_protect(cli, quark.propagator.save_path, LQ_KIND_PROPAGATOR));

  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_correlators) correlators = NULL;
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  lq_file_info info = LQ_INIT(lq_file_info);
  CLI_TRY(cli_gauge_read(cli, cli->operands[0], &quark.read, &gauge, &info));
  CLI_TRY(cli_quark_locate(cli, &quark, gauge));
  if (cli_is_dry_run(cli)) return plan(cli, &quark, gauge);
  CLI_TRY(cli_quark_measure(cli, &quark, gauge, info.fingerprint, &correlators, &result));

  const int *size = lq_gauge_geometry(gauge)->global;
  cli_json_integers(cli->json, "size", size, 4);
  cli_correlators_json(cli->json, correlators);
  cli_correlators_print(cli, correlators);
  cli_plot_print(cli, &(cli_plot){ .title = "The pion's effective mass against t",
                                   .count = size[3],
                                   .y = lq_correlators_get(correlators, "effective_mass") });
  return cli_quark_report(cli, &quark, &result);
}

const cli_command cli_propagator_command = {
  .name = "propagator",
  .operands = "FILE",
  .min_operands = 1,
  .max_operands = 1,
  .summary = "Solve for a quark propagator on a gauge file, and print hadron correlators",
  .description = "Solve for every spin and colour of a source on the gauge field in FILE. Print the 16 local mesons, "
                 "the nucleon, the delta, and the effective, PCAC and residual masses, each where the action has it. "
                 "Options add mesons with a second quark, momenta, and three-point functions.",
  .example = "lattiq propagator config.lime --action clover --mass -0.1 --csw 1.2",
  .groups = { &cli_action_group, &cli_source_group, &cli_hadron_group, &cli_solver_group, &cli_deflation_group,
              &own_group, &cli_gauge_file_group, &cli_dry_run_group },
  .run = run,
};
