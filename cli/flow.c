/* lattiq flow */
#include "gauge_file.h"
#include "options.h"
#include "output.h"

#include <math.h>

enum { TIME, PLAQUETTE, ENERGY, CHARGE, COLUMNS };
enum { MOST_STEPS = 10000000 };

typedef struct schedule {
  double time, step;
  int steps; /* the last is shorter if the step does not divide the time */
  int every;
} schedule;

typedef struct history {
  double *column[COLUMNS];
  size_t rows;
} history;

static const cli_option flow_options[] = {
  { "time", "T", "The flow time to reach, in lattice units." },
  { "step", "EPS", "The size of a Runge-Kutta step. Default 0.01." },
  { "measure-every", "N", "Measure after every N steps, and at the end. Default 1." },
  { "flow-action", "NAME", "wilson (default) or symanzik." },
  { NULL, NULL, NULL },
};
static const cli_group flow_group = { "The flow", flow_options };

static schedule read_schedule(cli_run *cli) {
  cli_require(cli, "time", "flow");
  schedule plan = { .time = cli_number(cli, "time", 0) };
  plan.step = cli_positive(cli, "step", 0.01);
  plan.every = cli_integer(cli, "measure-every", 1, 1, G_MAXINT);
  const double steps = ceil(plan.time / plan.step * (1 - 1e-12));
  if (plan.time < 0)
    cli_bad_value(cli, "time", "0 or more");
  else if (plan.step > 1)
    cli_bad_value(cli, "step", "at most 1, such as 0.01");
  else if (steps > MOST_STEPS)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--time over --step is %g steps, and the limit is %d; take a larger step", steps,
             MOST_STEPS);
  else
    plan.steps = (int)steps;
  return plan;
}

static lq_status measure(lq_gauge *gauge, double time, history *results) {
  const size_t row = results->rows++;
  results->column[TIME][row] = time;
  CLI_TRY(lq_gauge_plaquette(gauge, &results->column[PLAQUETTE][row], NULL, NULL));
  return lq_gauge_energy_charge(gauge, &results->column[ENERGY][row], &results->column[CHARGE][row]);
}

static lq_status integrate(cli_run *cli, lq_gauge *gauge, lq_flow *flow, const schedule *plan, history *results) {
  CLI_TRY(measure(gauge, 0, results));
  for (int done = 1; done <= plan->steps; done++) {
    const bool last = done == plan->steps;
    const double rest = plan->time - (done - 1) * plan->step;
    CLI_TRY(lq_flow_advance(flow, last && rest < plan->step * (1 - 1e-9) ? rest : plan->step, 1));
    if (last || done % plan->every == 0) CLI_TRY(measure(gauge, last ? plan->time : done * plan->step, results));
    cli_progress(cli, "gradient flow", (double)done / plan->steps);
  }
  return LQ_OK;
}

static void report_scale(cli_run *cli, const char *name, double value) {
  cli_json_number(cli->json, name, value);
  if (isfinite(value))
    cli_fact(cli, name, "%.8g", value);
  else
    cli_fact(cli, name, "not reached");
}

static lq_status report(cli_run *cli, const history *results) {
  static const char *const keys[COLUMNS] = { "flow_time", "plaquette", "energy", "charge" };
  double *const *column = results->column;
  cli_table *table = cli_table_new(COLUMNS + 1);
  for (int i = 0; i < COLUMNS; i++) {
    cli_json_numbers(cli->json, keys[i], column[i], results->rows);
    cli_table_cell(table, "%s", i == TIME ? "t" : keys[i]);
  }
  cli_table_cell(table, "t^2 E");
  for (size_t row = 0; row < results->rows; row++) {
    for (int i = 0; i < COLUMNS; i++) cli_table_number(table, column[i][row], i == TIME ? 6 : 10);
    cli_table_number(table, column[TIME][row] * column[TIME][row] * column[ENERGY][row], 10);
  }
  cli_table_print(cli, table);
  cli_print(cli, "\n");
  double t0 = 0;
  double w0 = 0;
  CLI_TRY(lq_flow_scales(column[TIME], column[ENERGY], results->rows, &t0, &w0));
  report_scale(cli, "t0", t0);
  report_scale(cli, "w0", w0);
  return LQ_OK;
}

static lq_status run(cli_run *cli) {
  const lq_read_options reading = cli_gauge_file_options(cli);
  const schedule plan = read_schedule(cli);
  lq_flow_options options = LQ_INIT(lq_flow_options);
  options.action = (lq_flow_action)cli_choice(cli, "flow-action", LQ_FLOW_WILSON, CLI_WORDS("wilson", "symanzik"));
  CLI_TRY(cli_start(cli));

  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_flow) flow = NULL;
  CLI_TRY(cli_gauge_read(cli, cli->operands[0], &reading, &gauge, NULL));
  CLI_TRY(lq_flow_new(gauge, &options, &flow));
  const size_t rows = (size_t)(plan.steps / plan.every) + 2;
  g_autofree double *numbers = g_new(double, COLUMNS *rows);
  history results = { { numbers, numbers + rows, numbers + 2 * rows, numbers + 3 * rows }, 0 };
  CLI_TRY(integrate(cli, gauge, flow, &plan, &results));
  return report(cli, &results);
}

const cli_command cli_flow_command = {
  .name = "flow",
  .operands = "FILE",
  .min_operands = 1,
  .max_operands = 1,
  .summary = "Run the gradient flow, and find t0, w0 and the charge",
  .description = "Smooth a gauge field by the gradient flow, and print its plaquette, energy density E and topological "
                 "charge on the way. t0 is the time where t^2 E = 0.3, and w0^2 that where t d(t^2 E)/dt = 0.3. The "
                 "file is not changed.",
  .example = "lattiq flow run/config-000100.lime --time 4 --measure-every 10",
  .groups = { &flow_group, &cli_gauge_file_group },
  .run = run,
};
