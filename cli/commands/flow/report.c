/* The results of the flow: its scales, the topological susceptibility, and all as text, JSON and charts. */
#include "cli/commands/flow/flow.h"

#include "cli/frame/options.h"
#include "cli/glue/charts.h"

#include <math.h>

enum { T0, W0, SCALES };
static const char *const scale_names[SCALES] = { "t0", "w0" };

typedef struct findings {
  double scales[SCALES], errors[SCALES];
  lq_topology topology;
  double *times;   /* the printed ones */
  double *charges; /* each member's last */
} findings;

static void findings_clear(findings *found) {
  g_free(found->times);
  g_free(found->charges);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(findings, findings_clear)

static size_t final_charge(const cli_flow_job *job) { return job->at.charge + job->printed - 1; }

static lq_status find_scale(const cli_flow_job *job, const double *energies, int which, double *value) {
  size_t known = 0;
  while (known < job->times->len && !isnan(energies[known])) known++;
  *value = NAN;
  return lq_flow_scales(&g_array_index(job->times, double, 0), energies, known, which == T0 ? value : NULL,
                        which == W0 ? value : NULL);
}

static void derive(void *job, const double *energies, double *scales) {
  for (int which = 0; which < SCALES; which++) find_scale(job, energies, which, &scales[which]);
}

static void report_scale(cli_run *cli, const cli_series *series, const findings *found, int which) {
  const cli_flow_job *job = series->job;
  const char *name = scale_names[which];
  double value = NAN;
  const lq_status status = find_scale(job, series->mean, which, &value);
  if (status != LQ_OK)
    cli_log(cli, LQ_LOG_WARNING, "%s is null: %s", name, lq_last_error());
  else if (isnan(value))
    cli_log(cli, LQ_LOG_WARNING, "%s is null: %s has not reached %g by the flow time %g; give a longer --time", name,
            which == W0 ? "t d(t^2 E)/dt" : "t^2 E", CLI_FLOW_REFERENCE, found->times[job->printed - 1]);
  else if (isnan(found->errors[which]) && cli_series_has_errors(series))
    cli_log(cli, LQ_LOG_WARNING, "the error of %s is null, as a jackknife sample has no %s; give a longer --time", name,
            name);
  if (isnan(value) && status == LQ_OK)
    cli_fact(cli, name, "not reached");
  else
    cli_series_fact(cli, name, value, found->errors[which]);
}

static lq_status find_topology(cli_run *cli, const cli_series *series, findings *found) {
  const int *size = series->first.size;
  lq_topology *topology = &found->topology;
  CLI_TRY(
    cli_agree(cli, lq_topology_summarize(found->charges, series->count, (double)size[0] * size[1] * size[2] * size[3],
                                         &series->options, topology)));
  if (series->count == 1) return LQ_OK;
  if (*topology->reason)
    cli_log(cli, LQ_LOG_WARNING, "topological_susceptibility and charge_tau_int are null: %s", topology->reason);
  if (!series->first.open_time) return LQ_OK;
  topology->susceptibility = topology->error = NAN;
  cli_log(cli, LQ_LOG_WARNING,
          "topological_susceptibility is null: with open boundaries, Q^2 over the volume includes what flows through "
          "them; use each file's final_charge_slices");
  return LQ_OK;
}

/* @p row is one file's numbers, their means or their errors. */
static void state_curves(JsonObject *object, const cli_flow_job *job, const double *row, const double *scales) {
  cli_json_numbers(object, "plaquette", row + job->at.plaquette, job->printed);
  cli_json_numbers(object, "energy", row + job->at.energy, job->printed);
  cli_json_numbers(object, "charge", row + job->at.charge, job->printed);
  for (int which = 0; which < SCALES; which++) cli_json_number(object, scale_names[which], scales[which]);
}

static void state_slices(JsonObject *object, const cli_series *series, const double *row) {
  const cli_flow_job *job = series->job;
  const size_t length = (size_t)series->first.size[3];
  cli_json_matrix(object, "energy_slices", row + job->at.energy_slices, job->printed, length);
  cli_json_matrix(object, "charge_slices", row + job->at.charge_slices, job->printed, length);
}

static void state(cli_run *cli, const cli_series *series, const findings *found) {
  const cli_flow_job *job = series->job;
  cli_json_numbers(cli->json, "flow_time", found->times, job->printed);
  state_curves(cli->json, job, series->mean, found->scales);
  state_slices(cli->json, series, series->mean);
  cli_json_numbers(cli->json, "final_charges", found->charges, series->count);
  cli_json_number(cli->json, "topological_susceptibility", found->topology.susceptibility);
  cli_json_number(cli->json, "charge_tau_int", found->topology.tau_int);
  JsonObject *error = cli_json_object(cli->json, "error");
  state_curves(error, job, series->error, found->errors);
  state_slices(error, series, series->error);
  cli_json_number(error, "topological_susceptibility", found->topology.error);
}

/* The slices of all times would be most of a large ensemble's JSON, so each file has only the last. */
static void report_each(cli_run *cli, const cli_series *series) {
  const cli_flow_job *job = series->job;
  const size_t length = (size_t)series->first.size[3];
  JsonArray *each = cli_json_array(cli->json, "each");
  cli_table *table = cli_table_new(2 + SCALES);
  for (const char *const *name = CLI_WORDS("file", "t0", "w0", "final charge"); *name; name++)
    cli_table_cell(table, "%s", *name);
  for (int i = 0; i < cli->operand_count; i++) {
    const double *row = cli_series_row(series, i);
    double scales[SCALES];
    derive(series->job, row, scales);
    JsonObject *own = cli_json_append_object(each);
    cli_json_text(own, "file", cli->operands[i]);
    state_curves(own, job, row, scales);
    cli_json_numbers(own, "final_energy_slices", row + job->at.charge_slices - length, length);
    cli_json_numbers(own, "final_charge_slices", row + job->at.steps - length, length);
    cli_json_integer(own, "steps", (int64_t)row[job->at.steps]);
    cli_table_cell(table, "%s", cli->operands[i]);
    for (int which = 0; which < SCALES; which++) cli_table_number(table, scales[which], 7);
    cli_table_number(table, row[final_charge(job)], 5);
  }
  cli_table_print(cli, table);
  cli_print(cli, "\n");
}

static void print_curves(cli_run *cli, const cli_series *series, const double *times) {
  const cli_flow_job *job = series->job;
  const bool has_errors = cli_series_has_errors(series);
  cli_table *table = cli_table_new(5 + has_errors);
  for (const char *const *name = CLI_WORDS("t", "plaquette", "energy", "charge", "t^2 E"); *name; name++)
    cli_table_cell(table, "%s", *name);
  if (has_errors) cli_table_cell(table, "error");
  for (size_t i = 0; i < job->printed; i++) {
    cli_table_number(table, times[i], 6);
    cli_table_number(table, series->mean[job->at.plaquette + i], 10);
    cli_table_number(table, series->mean[job->at.energy + i], 10);
    cli_table_number(table, series->mean[job->at.charge + i], 10);
    cli_table_number(table, times[i] * times[i] * series->mean[job->at.energy + i], 10);
    if (has_errors) cli_table_number(table, times[i] * times[i] * series->error[job->at.energy + i], 2);
  }
  cli_table_print(cli, table);
  cli_print(cli, "\n");
}

static lq_status draw(cli_run *cli, const cli_series *series, const findings *found) {
  const cli_flow_job *job = series->job;
  const int printed = (int)job->printed;
  const int length = series->first.size[3];
  const size_t last_slices = job->at.charge_slices - (size_t)length;
  g_autofree double *scaled = g_new(double, 2 * job->printed);
  for (int i = 0; i < printed; i++) {
    scaled[i] = found->times[i] * found->times[i] * series->mean[job->at.energy + i];
    scaled[printed + i] = found->times[i] * found->times[i] * series->error[job->at.energy + i];
  }
  const bool alone = series->count == 1;
  const cli_chart charts[] = {
    { .plot = { "t^2 E", printed, found->times, scaled, scaled + printed, true, CLI_FLOW_REFERENCE },
      .x_label = "flow time, t / a^2",
      .joined = true,
      .mark = "t0",
      .mark_x = found->scales[T0],
      .mark_error = found->errors[T0] },
    { .plot = { "topological charge", alone ? printed : 0, found->times, .y = series->mean + job->at.charge },
      .x_label = "flow time, t / a^2",
      .joined = true },
    { .plot = { "charge at the last flow time", alone ? 0 : series->count, .y = found->charges },
      .x_label = "configuration" },
    { .plot = { "E at the last flow time", length, .y = series->mean + last_slices,
                .error = series->error + last_slices },
      .x_label = "time slice" },
  };
  return cli_charts_write(cli, series, "Gradient flow",
                          job->options.action == LQ_FLOW_SYMANZIK ? "Symanzik action" : "Wilson action", charts,
                          G_N_ELEMENTS(charts));
}

lq_status cli_flow_report(cli_run *cli, const cli_series *series) {
  const cli_flow_job *job = series->job;
  g_auto(findings) found = { .topology = LQ_INIT(lq_topology),
                             .times = g_new(double, job->printed),
                             .charges = cli_series_history(series, final_charge(job)) };
  for (size_t i = 0; i < job->printed; i++)
    found.times[i] = cli_flow_time(job, MIN(i * job->every, job->times->len - 1));
  CLI_TRY(cli_series_derive(cli, series, job->times->len, derive, SCALES, found.scales, found.errors));
  CLI_TRY(find_topology(cli, series, &found));
  CLI_TRY(draw(cli, series, &found));
  if (cli->wants_json) state(cli, series, &found);
  print_curves(cli, series, found.times);
  if (cli->wants_json || cli->operand_count > 1) report_each(cli, series);
  for (int which = 0; which < SCALES; which++) report_scale(cli, series, &found, which);
  if (series->count > 1) {
    cli_series_fact(cli, "susceptibility", found.topology.susceptibility, found.topology.error);
    if (isfinite(found.topology.tau_int)) cli_fact(cli, "charge's tau_int", "%.2f", found.topology.tau_int);
  }
  cli_series_report(cli, series);
  return LQ_OK;
}
