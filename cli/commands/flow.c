/* lattiq flow */
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"

#include <math.h>

enum { TIME, PLAQUETTE, ENERGY, CHARGE, COLUMNS };
enum { MOST_STEPS = 10000000 };
enum { STEPS_PAST_SCALES = 4 }; /* all that interpolating at a crossing reads, and one to spare */

static const double reference = 0.3; /* of both scales */

typedef struct schedule {
  double time, step;
  int steps; /* the last is shorter if the step does not divide the time */
  int every;
} schedule;

typedef struct history {
  double *column[COLUMNS];
  size_t rows;
} history;

/* The energy after every step, for as long as the scales need it. */
typedef struct curve {
  GArray *time, *energy;
  bool has_t0, has_w0;
  int steps_past; /* both of them */
} curve;

static void curve_clear(curve *steps) {
  g_array_unref(steps->time);
  g_array_unref(steps->energy);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(curve, curve_clear)

static const cli_option flow_options[] = {
  { "time", "T", "The flow time to reach, in lattice units." },
  { "step", "EPS", "The size of a Runge-Kutta step: at most 0.157, or 0.0942 for symanzik. Default 0.01." },
  { "measure-every", "N", "Print every N steps, and the end. The scales do not depend on it. Default 1." },
  { "flow-action", "NAME", "wilson (default) or symanzik." },
  { NULL, NULL, NULL },
};
static const cli_group flow_group = { "The flow", flow_options };

static schedule read_schedule(cli_run *cli, const lq_flow_options *options) {
  cli_require(cli, "time", "flow");
  schedule plan = { .time = cli_number(cli, "time", 0) };
  plan.step = cli_positive(cli, "step", 0.01);
  plan.every = cli_integer(cli, "measure-every", 1, 1, G_MAXINT);
  const double steps = ceil(plan.time / plan.step * (1 - 1e-12));
  if (plan.time < 0)
    cli_bad_value(cli, "time", "0 or more");
  else if (lq_flow_check_step(options, plan.step, plan.time) != LQ_OK)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--step: %s", lq_last_error());
  else if (steps > MOST_STEPS)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--time over --step is %g steps, and the limit is %d; take a larger step", steps,
             MOST_STEPS);
  else
    plan.steps = (int)steps;
  return plan;
}

/* The slope over a step is the true one somewhere within it, so this never takes w0 for passed too early. */
static void extend(curve *steps, double time, double energy) {
  const guint count = steps->time->len;
  if (count > 0) {
    const double before = g_array_index(steps->time, double, count - 1);
    const double rise = time * time * energy - before * before * g_array_index(steps->energy, double, count - 1);
    steps->has_w0 |= before * rise / (time - before) >= reference;
  }
  steps->has_t0 |= time * time * energy >= reference;
  steps->steps_past += steps->has_t0 && steps->has_w0;
  g_array_append_val(steps->time, time);
  g_array_append_val(steps->energy, energy);
}

static lq_status measure(lq_gauge *gauge, double time, bool printed, history *results, curve *steps) {
  const bool needed = steps->steps_past < STEPS_PAST_SCALES;
  if (!printed && !needed) return LQ_OK;
  double energy = 0;
  double charge = 0;
  CLI_TRY(lq_gauge_energy_charge(gauge, &energy, &charge));
  if (needed) extend(steps, time, energy);
  if (!printed) return LQ_OK;
  const size_t row = results->rows++;
  results->column[TIME][row] = time;
  results->column[ENERGY][row] = energy;
  results->column[CHARGE][row] = charge;
  return lq_gauge_plaquette(gauge, &results->column[PLAQUETTE][row], NULL, NULL);
}

static lq_status integrate(cli_run *cli, lq_gauge *gauge, lq_flow *flow, const schedule *plan, history *results,
                           curve *steps) {
  CLI_TRY(measure(gauge, 0, true, results, steps));
  for (int done = 1; done <= plan->steps; done++) {
    const bool last = done == plan->steps;
    const double rest = plan->time - (done - 1) * plan->step;
    CLI_TRY(lq_flow_advance(flow, last && rest < plan->step * (1 - 1e-9) ? rest : plan->step, 1));
    CLI_TRY(measure(gauge, last ? plan->time : done * plan->step, last || done % plan->every == 0, results, steps));
    cli_progress(cli, "gradient flow", (double)done / plan->steps);
  }
  return LQ_OK;
}

static void report_scale(cli_run *cli, const curve *steps, bool is_w0) {
  const char *name = is_w0 ? "w0" : "t0";
  const double *times = &g_array_index(steps->time, double, 0);
  double value = NAN;
  const lq_status status = lq_flow_scales(times, &g_array_index(steps->energy, double, 0), steps->time->len,
                                          is_w0 ? NULL : &value, is_w0 ? &value : NULL);
  if (status != LQ_OK)
    cli_log(cli, LQ_LOG_WARNING, "%s is null: %s", name, lq_last_error());
  else if (isnan(value))
    cli_log(cli, LQ_LOG_WARNING, "%s is null: %s has not reached %g by the flow time %g; give a longer --time", name,
            is_w0 ? "t d(t^2 E)/dt" : "t^2 E", reference, times[steps->time->len - 1]);
  cli_json_number(cli->json, name, value);
  if (isfinite(value))
    cli_fact(cli, name, "%.8g", value);
  else
    cli_fact(cli, name, "%s", status == LQ_OK ? "not reached" : "unknown");
}

static void report(cli_run *cli, const history *results, const curve *steps) {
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
  report_scale(cli, steps, false);
  report_scale(cli, steps, true);
}

static lq_status run(cli_run *cli) {
  const lq_read_options reading = cli_gauge_file_options(cli);
  lq_flow_options options = LQ_INIT(lq_flow_options);
  options.action = (lq_flow_action)cli_choice(cli, "flow-action", LQ_FLOW_WILSON, CLI_WORDS("wilson", "symanzik"));
  const schedule plan = read_schedule(cli, &options);
  CLI_TRY(cli_start(cli));

  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_flow) flow = NULL;
  CLI_TRY(cli_gauge_read(cli, cli->operands[0], &reading, &gauge, NULL));
  CLI_TRY(lq_flow_new(gauge, &options, &flow));
  const size_t rows = (size_t)(plan.steps / plan.every) + 2;
  g_autofree double *numbers = g_new(double, COLUMNS *rows);
  history results = { { numbers, numbers + rows, numbers + 2 * rows, numbers + 3 * rows }, 0 };
  g_auto(curve) steps = { .time = g_array_new(FALSE, FALSE, sizeof(double)),
                          .energy = g_array_new(FALSE, FALSE, sizeof(double)) };
  CLI_TRY(integrate(cli, gauge, flow, &plan, &results, &steps));
  report(cli, &results, &steps);
  return LQ_OK;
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
