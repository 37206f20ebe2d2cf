/* lattiq loops */
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/frame/plan.h"
#include "cli/quark/parameters.h"
#include "cli/quark/rows.h"

#include <math.h>

static const cli_option own_options[] = {
  { "noise", "N", "The number of noise vectors. Default 12." },
  { "seed", "N", "Other noise. Each configuration has its own with any seed. Default 0." },
  { "dilute", "KIND",
    "Solve for pieces of each vector, which lowers the error: none (default), spin-colour or time. Or full, which is "
    "exact, for small lattices." },
  { NULL, NULL, NULL },
};
static const cli_group own_group = { "Noise", own_options };

static lq_quark_loop_options read_options(cli_run *cli, cli_quark *quark) {
  lq_quark_loop_options o = { .struct_size = sizeof o, .batch = quark->propagator.batch };
  o.dilution = (lq_dilution)cli_keep_choice(cli, quark, "dilute", CLI_WORDS("none", "spin-colour", "time", "full"));
  if (o.dilution == LQ_DILUTE_FULL) {
    cli_forbid(cli, "noise", "with --dilute full, which is exact");
    cli_forbid(cli, "seed", "with --dilute full, which is exact");
    return o;
  }
  o.noise = (int)cli_keep_number(quark, "noise", cli_integer(cli, "noise", LQ_DEFAULT_NOISE, 1, LQ_MAX_NOISE), NAN);
  o.seed = cli_seed(cli, "seed", 0);
  g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, o.seed);
  cli_json_text(quark->parameters, "seed", seed);
  return o;
}

static lq_status plan(cli_run *cli, const cli_quark *quark, lq_gauge *gauge, const lq_quark_loop_options *options) {
  g_autoptr(lq_operator) op = NULL;
  lq_job_estimate estimate = LQ_INIT(lq_job_estimate);
  CLI_TRY(cli_quark_planned_operator(quark, gauge, &op));
  CLI_TRY(lq_quark_loops_estimate(op, options, &quark->solve, &estimate));
  return cli_quark_plan(cli, quark, lq_gauge_geometry(gauge)->global, &estimate);
}

static lq_status run(cli_run *cli) {
  g_auto(cli_quark) quark = { 0 };
  cli_quark_action_options(cli, &quark);
  lq_quark_loop_options options = read_options(cli, &quark);
  CLI_TRY(cli_start(cli));

  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  bool open = false;
  CLI_TRY(cli_gauge_read(cli, cli->operands[0], &quark.read, &gauge, &info));
  CLI_TRY(cli_quark_check_boundary(cli, gauge, &open));
  options.seed ^= info.fingerprint;
  if (cli_is_dry_run(cli)) return plan(cli, &quark, gauge, &options);

  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_correlators) mean = NULL;
  g_autoptr(lq_correlators) error = NULL;
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  double condensate[2] = { NAN, NAN };
  CLI_TRY(cli_quark_operator(&quark, gauge, &op));
  CLI_TRY(lq_quark_loops_measure(op, &options, &quark.solve, &mean, &error, condensate, &result));
  if (options.noise == 1) cli_log(cli, LQ_LOG_WARNING, "the errors are null, as those need two or more noise vectors");

  cli_json_integers(cli->json, "size", lq_gauge_geometry(gauge)->global, 4);
  cli_correlators_json(cli->json, mean);
  JsonObject *entry = cli_json_object(cli->json, "condensate");
  cli_json_number(entry, "value", condensate[0]);
  cli_json_number(entry, "error", condensate[1]);
  cli_correlators_json(cli_json_object(cli->json, "error"), error);
  cli_correlators_print(cli, mean);
  if (condensate[1] > 0)
    cli_fact(cli, "condensate", "%.10g +- %.2g", condensate[0], condensate[1]);
  else
    cli_fact(cli, "condensate", "%.10g", condensate[0]);
  return cli_quark_report(cli, &quark, &result);
}

const cli_command cli_loops_command = {
  .name = "loops",
  .operands = "FILE",
  .min_operands = 1,
  .max_operands = 1,
  .summary = "Estimate disconnected quark loops and the chiral condensate on a gauge file",
  .description = "Estimate the sum over each time slice of tr[G S(x,x)] with noise vectors, for all 16 products G of "
                 "gamma matrices. These are the disconnected parts of singlet mesons and of three-point functions.",
  .example = "lattiq loops config.lime --action clover --mass -0.1 --csw 1.2 --noise 8 --dilute spin-colour",
  .groups = { &own_group, &cli_action_group, &cli_solver_group, &cli_deflation_group, &cli_gauge_file_group,
              &cli_dry_run_group },
  .run = run,
};
