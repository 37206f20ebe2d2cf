/* lattiq flow: its options. */
#include "cli/commands/flow/flow.h"

#include "cli/files/gauge_file.h"
#include "cli/files/path.h"
#include "cli/frame/options.h"
#include "cli/glue/save.h"

#include <math.h>

enum { MOST_STEPS = 10000000 };

/* With --adaptive, the time between measurements is this share of the flow time, on whose scale the curves bend. */
static const double adaptive_spacing = 0.1;

static const cli_option flow_options[] = {
  { "time", "T", "The flow time to reach, in lattice units. Required." },
  { "step", "EPS", "The size of a Runge-Kutta step: at most 0.157, or 0.0942 for symanzik. Default 0.01." },
  { "adaptive", "TOL",
    "Choose the steps for this error on a link, such as 1e-5. Measurements are then --step apart at first, and later a "
    "tenth of the flow time." },
  { "measure-every", "N", "Print every Nth measurement, and the last. The scales do not depend on it. Default 1." },
  { "flow-action", "NAME", "wilson (default) or symanzik." },
  { "save", "PATH", "Write the links at the last flow time. For one file." },
  { "to", "FORMAT", CLI_SAVE_FORMATS },
  { NULL, NULL, NULL },
};
static const cli_group flow_group = { "The flow", flow_options };

static void job_clear(cli_flow_job *job) { g_array_unref(job->times); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_flow_job, job_clear)

/* They do not depend on the links, so a file has the same results alone and in an ensemble. */
static void choose_times(cli_flow_job *job, double end) {
  const int fixed_steps = (int)ceil(end / job->step * (1 - 1e-12));
  double time = 0;
  for (int done = 1; time < end; done++) {
    g_array_append_val(job->times, time);
    const double spacing = fmax(job->step, adaptive_spacing * time);
    if (job->tolerance > 0)
      time = time + 1.25 * spacing < end ? time + spacing : end; /* with no sliver at the end */
    else
      time = done < fixed_steps ? done * job->step : end;
  }
  g_array_append_val(job->times, end);
  job->printed = (job->times->len + job->every - 2) / job->every + 1;
}

static void read_schedule(cli_run *cli, cli_flow_job *job) {
  cli_require(cli, "time", "flow");
  const double time = cli_number(cli, "time", 0);
  job->step = cli_positive(cli, "step", 0.01);
  job->tolerance = cli_positive(cli, "adaptive", 0);
  job->every = (size_t)cli_integer(cli, "measure-every", 1, 1, G_MAXINT);
  if (time < 0)
    cli_bad_value(cli, "time", "0 or more");
  else if (job->tolerance > 0 && lq_flow_check_tolerance(job->tolerance) != LQ_OK)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--adaptive: %s", lq_last_error());
  else if (lq_flow_check_step(&job->options, job->step, job->tolerance > 0 ? 0 : time) != LQ_OK)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--step: %s", lq_last_error());
  else if (time / job->step > MOST_STEPS)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--time over --step is %g steps, and the limit is %d; take a larger step",
             ceil(time / job->step), MOST_STEPS);
  else
    choose_times(job, time);
}

static void read_save(cli_run *cli, cli_flow_job *job) {
  job->save = cli_text(cli, "save", NULL);
  job->format = cli_format(cli, "to", LQ_FORMAT_ILDG);
  if (!job->save) cli_forbid(cli, "to", "without --save");
  if (job->save && cli->operand_count > 1)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--save writes one field, and there are %d files; give one", cli->operand_count);
  const char *plot = cli_text(cli, "plot", NULL);
  if (!job->save || !plot) return;
  g_autofree char *first = cli_absolute_path(job->save);
  g_autofree char *second = cli_absolute_path(plot);
  if (strcmp(first, second) == 0 || cli_same_file(job->save, plot))
    cli_bad_value(cli, "plot", "another path than that of --save");
}

static lq_status run(cli_run *cli) {
  g_auto(cli_flow_job) job = { .options = LQ_INIT(lq_flow_options),
                               .times = g_array_new(FALSE, FALSE, sizeof(double)) };
  g_auto(cli_series) series = { .prepare = cli_flow_prepare, .measure = cli_flow_integrate, .job = &job };
  cli_series_read_options(cli, &series);
  job.options.action = (lq_flow_action)cli_choice(cli, "flow-action", LQ_FLOW_WILSON, CLI_WORDS("wilson", "symanzik"));
  read_schedule(cli, &job);
  read_save(cli, &job);
  CLI_TRY(cli_start(cli));
  CLI_TRY(cli_save_check(cli, job.save));
  CLI_TRY(cli_series_measure(cli, &series));
  return cli_flow_report(cli, &series);
}

const cli_command cli_flow_command = {
  .name = "flow",
  .operands = "FILE...",
  .min_operands = 1,
  .max_operands = CLI_ANY_NUMBER,
  .summary = "Run the gradient flow, and find t0, w0 and the charge",
  .description = "Smooth gauge fields by the gradient flow, and print their mean plaquette, energy density E and "
                 "topological charge on the way. t0 is the time where t^2 E = 0.3, and w0^2 that where t d(t^2 E)/dt = "
                 "0.3. Several files, in any order, also give errors and the topological susceptibility. The files are "
                 "not changed.",
  .example = "lattiq flow run/config-* --time 4 --adaptive 1e-5 --plot flow.svg",
  .groups = { &flow_group, &cli_series_group, &cli_gauge_file_group },
  .run = run,
};
