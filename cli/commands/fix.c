/* lattiq fix */
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/glue/links.h"
#include "cli/glue/save.h"

#include <math.h>

static const double default_tolerance = 1e-14;

static const cli_option fix_options[] = {
  { "gauge", "NAME", "landau or coulomb. Required." },
  { "tol", "THETA", "Stop at this theta, which in Coulomb gauge every time slice must reach. Default 1e-14." },
  { "max-iterations", "N", "The most sweeps. Default 100000." },
  { "to", "FORMAT", CLI_SAVE_FORMATS },
  { NULL, NULL, NULL },
};
static const cli_group fix_group = { "Gauge fixing", fix_options };

static void report(cli_run *cli, lq_gauge_condition condition, const lq_fix_result *result, double plaquette) {
  cli_json_text(cli->json, "gauge", cli_gauge_condition_name(condition));
  cli_json_number(cli->json, "functional", result->functional);
  cli_json_number(cli->json, "theta", result->theta);
  cli_json_number(cli->json, "slice_theta", result->slice_theta);
  cli_json_integer(cli->json, "iterations", result->iterations);
  cli_json_number(cli->json, "plaquette", plaquette);
  JsonObject *start = cli_json_object(cli->json, "start");
  cli_json_number(start, "functional", result->start_functional);
  cli_json_number(start, "theta", result->start_theta);
  cli_fact(cli, "functional", "%.12g, from %.12g", result->functional, result->start_functional);
  cli_fact(cli, "theta", "%.3g, from %.3g", result->theta, result->start_theta);
  if (condition == LQ_GAUGE_COULOMB) cli_fact(cli, "worst time slice", "%.3g", result->slice_theta);
  cli_fact(cli, "iterations", "%d", result->iterations);
  cli_fact(cli, "plaquette", "%.12g", plaquette);
}

/* Whether OUT has the plaquette of @p input, and is in the gauge that is asked for, as after an earlier run. */
static lq_status recognise(cli_run *cli, lq_gauge *input, lq_gauge_condition condition, double tolerance, bool *own) {
  lq_read_options reading = { sizeof reading, .any_links = true };
  memcpy(reading.size, lq_gauge_geometry(input)->global, sizeof reading.size);
  g_autoptr(lq_gauge) held = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  cli->muted = true;
  const lq_status status = lq_gauge_read(cli->context, cli->operands[1], &reading, &held, &info);
  cli->muted = false;
  *own = false;
  if (status != LQ_OK) return status == LQ_ERR_INPUT || status == LQ_ERR_MEMORY ? LQ_OK : status;
  lq_fix_result found = LQ_INIT(lq_fix_result);
  double plaquette[2];
  CLI_TRY(lq_gauge_plaquette(input, &plaquette[0], NULL, NULL));
  CLI_TRY(lq_gauge_plaquette(held, &plaquette[1], NULL, NULL));
  CLI_TRY(lq_gauge_fix(held, condition, &(lq_fix_options){ sizeof(lq_fix_options), INFINITY, 0 }, &found));
  const double rounding = info.precision == 32 ? 1e-6 : 1e-13;
  const double theta = condition == LQ_GAUGE_COULOMB ? found.slice_theta : found.theta;
  *own = info.fields == 1 && fabs(plaquette[1] - plaquette[0]) <= rounding && sqrt(theta) <= sqrt(tolerance) + rounding;
  return LQ_OK;
}

static lq_status run(cli_run *cli) {
  cli_require(cli, "gauge", "fix");
  const lq_gauge_condition condition = cli_gauge_condition(cli, "gauge");
  const lq_fix_options options = { sizeof options, .tolerance = cli_positive(cli, "tol", default_tolerance),
                                   .max_iterations = cli_integer(cli, "max-iterations", 0, 1, G_MAXINT) };
  const lq_file_format format = cli_format(cli, "to", LQ_FORMAT_ILDG);
  const lq_read_options reading = cli_gauge_file_options(cli);
  CLI_TRY(cli_start(cli));
  CLI_TRY(cli_save_check(cli, cli->operands[1]));

  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  lq_fix_result result = LQ_INIT(lq_fix_result);
  double plaquette = 0;
  CLI_TRY(cli_gauge_read(cli, cli->operands[0], &reading, &gauge, &info));
  bool occupied = false;
  bool own = false;
  CLI_TRY(cli_save_claim(cli, cli->operands[1], format, info.size, &occupied));
  if (occupied) CLI_TRY(recognise(cli, gauge, condition, options.tolerance, &own));
  if (occupied && !own) return cli_save_refuse(cli, cli->operands[1]);
  CLI_TRY(lq_gauge_fix(gauge, condition, &options, &result));
  CLI_TRY(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
  CLI_TRY(cli_save(cli, cli->operands[1], format, gauge, &info));
  report(cli, condition, &result, plaquette);
  return LQ_OK;
}

const cli_command cli_fix_command = {
  .name = "fix",
  .operands = "IN OUT",
  .min_operands = 2,
  .max_operands = 2,
  .summary = "Fix a gauge file to Landau or Coulomb gauge",
  .description = "Transform the links to a local maximum of their mean trace: of all of them for Landau gauge, and of "
                 "the spatial ones for Coulomb gauge. theta is the mean square of the gauge potential's divergence. If "
                 "it does not reach --tol, the exit status is 3 and OUT is not written.",
  .example = "lattiq fix config.lime landau.lime --gauge landau",
  .groups = { &fix_group, &cli_gauge_file_group },
  .run = run,
};
