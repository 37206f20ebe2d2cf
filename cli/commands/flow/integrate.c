/* The flow of one file. */
#include "cli/commands/flow/flow.h"

#include "cli/glue/save.h"

#include <math.h>

enum { STEPS_PAST_SCALES = 4 }; /* all that interpolating at a crossing reads, and one to spare */

/* How far the energy after every step has come. */
typedef struct progress {
  bool has_t0, has_w0;
  int steps_past; /* both of them */
} progress;

/* How the label of --save starts. It says that this is no longer a member of its ensemble, and what made it. */
static char *describe(const cli_series *series) {
  const cli_flow_job *job = series->job;
  g_autofree char *adaptive = job->tolerance > 0 ? g_strdup_printf(" adaptive %.15g", job->tolerance) : g_strdup("");
  return g_strdup_printf("flowed to time %.15g %s step %.15g%s from links %016jx",
                         cli_flow_time(job, job->times->len - 1),
                         job->options.action == LQ_FLOW_SYMANZIK ? "symanzik" : "wilson", job->step, adaptive,
                         (uintmax_t)series->first.fingerprint);
}

static lq_status check_save(cli_run *cli, const cli_series *series) {
  const cli_flow_job *job = series->job;
  bool occupied = false;
  CLI_TRY(cli_save_claim(cli, job->save, job->format, series->first.size, &occupied));
  if (!occupied) return LQ_OK;
  g_autofree char *own = describe(series);
  lq_file_info held = LQ_INIT(lq_file_info);
  cli->muted = true;
  const lq_status status = lq_gauge_probe(cli->context, job->save, NULL, &held);
  cli->muted = false;
  return status == LQ_OK && g_str_has_prefix(held.label, own) ? LQ_OK : cli_save_refuse(cli, job->save);
}

lq_status cli_flow_prepare(cli_run *cli, cli_series *series) {
  cli_flow_job *job = series->job;
  const size_t slices = job->printed * (size_t)series->first.size[3];
  cli_flow_columns *at = &job->at;
  at->plaquette = job->times->len;
  at->energy = at->plaquette + job->printed;
  at->charge = at->energy + job->printed;
  at->energy_slices = at->charge + job->printed;
  at->charge_slices = at->energy_slices + slices;
  at->steps = at->charge_slices + slices;
  series->width = at->steps + 1;
  return job->save ? check_save(cli, series) : LQ_OK;
}

/* The slope over a step is the true one somewhere within it, so this never takes w0 for passed too early. */
static void follow(progress *scales, const cli_flow_job *job, const double *energy, size_t index) {
  const double time = cli_flow_time(job, index);
  if (index > 0) {
    const double before = cli_flow_time(job, index - 1);
    const double rise = time * time * energy[index] - before * before * energy[index - 1];
    scales->has_w0 |= before * rise / (time - before) >= CLI_FLOW_REFERENCE;
  }
  scales->has_t0 |= time * time * energy[index] >= CLI_FLOW_REFERENCE;
  scales->steps_past += scales->has_t0 && scales->has_w0;
}

static lq_status measure_printed(const cli_flow_job *job, lq_gauge *gauge, size_t place, double *row) {
  const cli_flow_columns *at = &job->at;
  const size_t slice = place * (size_t)lq_gauge_geometry(gauge)->global[3];
  CLI_TRY(lq_gauge_energy_charge_slices(gauge, row + at->energy + place, row + at->charge + place,
                                        row + at->energy_slices + slice, row + at->charge_slices + slice));
  return lq_gauge_plaquette(gauge, row + at->plaquette + place, NULL, NULL);
}

/* To the time of this @p index. */
static lq_status advance(const cli_flow_job *job, lq_flow *flow, size_t index, double *steps) {
  const double time = cli_flow_time(job, index) - cli_flow_time(job, index - 1);
  const bool is_short = index + 1 == job->times->len && time < job->step * (1 - 1e-9);
  int made = 1;
  CLI_TRY(job->tolerance > 0 ? lq_flow_advance_by(flow, time, job->tolerance, &made)
                             : lq_flow_advance(flow, is_short ? time : job->step, 1));
  *steps += made;
  return LQ_OK;
}

static lq_status save(cli_run *cli, const cli_series *series, const lq_gauge *gauge) {
  const cli_flow_job *job = series->job;
  lq_file_info input = series->first;
  g_autofree char *own = describe(series);
  g_snprintf(input.label, sizeof input.label, "%s%s%s", own, *series->first.label ? " of " : "", series->first.label);
  return cli_save(cli, job->save, job->format, gauge, &input);
}

lq_status cli_flow_integrate(cli_run *cli, const cli_series *series, lq_gauge *gauge, double *row) {
  const cli_flow_job *job = series->job;
  const size_t last = job->times->len - 1;
  g_autoptr(lq_flow) flow = NULL;
  CLI_TRY(lq_flow_new(gauge, &job->options, &flow));
  progress scales = { 0 };
  for (size_t index = 0, place = 0; index <= last; index++) {
    if (index > 0) CLI_TRY(advance(job, flow, index, row + job->at.steps));
    const bool is_printed = index == last || index % job->every == 0;
    /* The mean curve may reach its scales later than this file's own. */
    const bool is_needed = cli->operand_count > 1 || scales.steps_past < STEPS_PAST_SCALES;
    row[index] = NAN;
    if (is_printed) CLI_TRY(measure_printed(job, gauge, place++, row));
    if (is_needed && is_printed) row[index] = row[job->at.energy + place - 1];
    if (is_needed && !is_printed) CLI_TRY(lq_gauge_energy_charge(gauge, &row[index], NULL));
    if (is_needed) follow(&scales, job, row, index);
    if (index > 0) cli_progress(cli, "gradient flow", (double)index / (double)last);
  }
  return job->save ? save(cli, series, gauge) : LQ_OK;
}
