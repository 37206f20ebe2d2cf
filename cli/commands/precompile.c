/* lattiq precompile */
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/quark/quark.h"

/* What reading a file and `info` measure. */
static lq_status rehearse_reading(lq_gauge *gauge) {
  CLI_TRY(lq_gauge_plaquette(gauge, NULL, NULL, NULL));
  CLI_TRY(lq_gauge_det_trace(gauge, NULL, NULL));
  return lq_gauge_unitarity(gauge, NULL);
}

static lq_status run(cli_run *cli) {
  g_auto(cli_quark) quark = { 0 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_correlators) correlators = NULL;
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  int size[4] = { 0 };
  cli_require(cli, "arch", "precompile");
  cli_require(cli, "size", "precompile");
  cli_size(cli, "size", size);
  cli_quark_options(cli, &quark);
  if (quark.modes_path) cli_bad_value(cli, "deflate", "the number of the file's modes, since no links are read");
  g_autofree char *arch = g_ascii_strdown(cli_text(cli, "arch", ""), -1);
  cli->options.compile_for = arch;
  if (!cli->options.backend) cli->options.backend = "cuda";
  CLI_TRY(cli_start(cli));
  CLI_TRY(lq_gauge_new(cli->context, size, NULL, &gauge));
  cli_set_geometry(cli, lq_gauge_geometry(gauge));
  CLI_TRY(rehearse_reading(gauge));
  CLI_TRY(cli_quark_measure(cli, &quark, gauge, 0, &correlators, &result));
  cli_json_text(cli->json, "arch", cli->options.compile_for);
  cli_print(cli, "The cache has this job's kernels for %s.\n", cli->options.compile_for);
  return LQ_OK;
}

static const cli_option options[] = {
  { "arch", "sm_NN", "The GPU's architecture: sm_80 for an A100, sm_90 for an H100." },
  { "size", "XxYxZxT", "The lattice." },
  { NULL, NULL, NULL },
};
static const cli_group group = { "Target", options };

const cli_command cli_precompile_command = {
  .name = "precompile",
  .operands = "",
  .summary = "Fill the GPU kernel cache for a propagator job, with no GPU",
  .description = "Compile the kernels that 'lattiq propagator' needs with these options into the cache, which is "
                 "LATTIQ_CACHE or else ~/.cache/lattiq. Nothing is computed, so a login node will do.\n"
                 "For a job on several ranks, give one rank's block as the size, and the split directions in "
                 "LATTIQ_SELF_HALO, such as zt.",
  .example = "lattiq precompile --arch sm_90 --size 32x32x32x64 --action clover --kappa 0.1356 --csw 1.614",
  .groups = { &group, &cli_action_group, &cli_source_group, &cli_hadron_group, &cli_solver_group,
              &cli_deflation_group },
  .run = run,
};
