/* lattiq measure */
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/glue/charts.h"
#include "cli/glue/links.h"

#include <math.h>

/* The numbers of one file, and what follows from them or from their means. */
enum { PLAQUETTE, RECTANGLE, POLYAKOV, POLYAKOV_IM, MODULUS, MODULUS_SQUARED, ENERGY, CHARGE, LOOPS };
enum { SUSCEPTIBILITY, R0, POTENTIAL };

typedef struct job {
  lq_link_smearing smearing;
  int r_max, t_max; /* 0 for no loops */
  double space;     /* the sites of a time slice */
} job;

/* Values, or their errors. */
typedef struct results {
  const double *row, *derived;
} results;

static const cli_option measure_options[] = {
  { "loops", "RMAX,TMAX", "Wilson loops up to this size, with the static potential and r0." },
  { "smear-links", "KIND:PARAMS", "Measure everything on smeared links: " CLI_LINK_SMEARINGS "." },
  { NULL, NULL, NULL },
};
static const cli_group measure_group = { "Observables", measure_options };

static job read_job(cli_run *cli) {
  int loops[2] = { 0, 0 };
  if (cli_integers(cli, "loops", 2, loops) && (loops[0] < 1 || loops[1] < 1))
    cli_bad_value(cli, "loops", "the greatest distance and time, both above 0, as in 4,3");
  return (job){ .smearing = cli_link_smearing(cli, "smear-links"), .r_max = loops[0], .t_max = loops[1] };
}

static lq_status prepare(cli_run *cli, cli_series *series) {
  job *work = series->job;
  const int *size = series->first.size;
  const int narrowest = MIN(size[0], MIN(size[1], size[2]));
  g_autofree char *fitting = g_strdup_printf("at most %d,%d on this lattice", narrowest, size[3]);
  if (work->r_max > narrowest || work->t_max > size[3]) cli_bad_value(cli, "loops", fitting);
  work->space = (double)size[0] * size[1] * size[2];
  series->width = LOOPS + (size_t)work->r_max * (size_t)work->t_max;
  return cli->status;
}

static lq_status measure(G_GNUC_UNUSED cli_run *cli, const cli_series *series, lq_gauge *gauge, double *row) {
  const job *work = series->job;
  CLI_TRY(lq_gauge_smear(gauge, &work->smearing));
  CLI_TRY(lq_gauge_plaquette(gauge, &row[PLAQUETTE], NULL, NULL));
  CLI_TRY(lq_gauge_polyakov(gauge, &row[POLYAKOV]));
  row[MODULUS] = hypot(row[POLYAKOV], row[POLYAKOV_IM]);
  row[MODULUS_SQUARED] = row[MODULUS] * row[MODULUS];
  CLI_TRY(lq_gauge_energy_charge(gauge, &row[ENERGY], &row[CHARGE]));
  if (work->r_max) CLI_TRY(lq_gauge_wilson_loops(gauge, work->r_max, work->t_max, &row[LOOPS]));
  return lq_gauge_rectangle(gauge, &row[RECTANGLE]); /* last, as it deepens the border */
}

static void derive(void *user, const double *means, double *derived) {
  const job *work = user;
  derived[SUSCEPTIBILITY] = work->space * fmax(0, means[MODULUS_SQUARED] - means[MODULUS] * means[MODULUS]);
  if (!work->r_max || lq_static_potential(means + LOOPS, work->r_max, work->t_max, derived + POTENTIAL, derived + R0))
    derived[R0] = NAN;
}

static void state(JsonObject *object, const job *work, results r) {
  cli_json_number(object, "plaquette", r.row[PLAQUETTE]);
  cli_json_number(object, "rectangle", r.row[RECTANGLE]);
  cli_json_numbers(object, "polyakov", &r.row[POLYAKOV], 2);
  cli_json_number(object, "polyakov_modulus", r.row[MODULUS]);
  cli_json_number(object, "polyakov_susceptibility", r.derived[SUSCEPTIBILITY]);
  cli_json_number(object, "energy", r.row[ENERGY]);
  cli_json_number(object, "charge", r.row[CHARGE]);
  if (work->r_max) {
    cli_json_matrix(object, "wilson_loops", &r.row[LOOPS], work->r_max, work->t_max);
    cli_json_numbers(object, "potential", &r.derived[POTENTIAL], work->r_max);
  } else {
    json_object_set_null_member(object, "wilson_loops");
    json_object_set_null_member(object, "potential");
  }
  cli_json_number(object, "r0", r.derived[R0]);
}

static void state_each(cli_run *cli, const cli_series *series) {
  const job *work = series->job;
  g_autofree double *derived = g_new(double, POTENTIAL + work->r_max);
  JsonArray *each = cli_json_array(cli->json, "each");
  for (int i = 0; i < cli->operand_count; i++) {
    JsonObject *own = cli_json_append_object(each);
    cli_json_text(own, "file", cli->operands[i]);
    derive(series->job, cli_series_row(series, i), derived);
    state(own, work, (results){ cli_series_row(series, i), derived });
    json_object_remove_member(own, "polyakov_susceptibility");
  }
}

/* The least distance whose potential is null, or 0. */
static int first_gap(const job *work, const double *derived) {
  for (int r = 1; r <= work->r_max; r++)
    if (isnan(derived[POTENTIAL + r - 1])) return r;
  return 0;
}

static void explain_nulls(cli_run *cli, const cli_series *series, const double *value, const double *error) {
  const job *work = series->job;
  const int gap = first_gap(work, value);
  if (work->t_max == 1) {
    cli_log(cli, LQ_LOG_WARNING, "the potential and r0 are null, as they need two times; give --loops a TMAX above 1");
    return;
  }
  if (gap)
    cli_log(cli, LQ_LOG_WARNING,
            "the potential is null where a mean loop is not positive, first at R = %d; give more files, a smaller TMAX "
            "or --smear-links",
            gap);
  if (isnan(value[R0]))
    cli_log(cli, LQ_LOG_WARNING,
            "r0 is null: R^2 times the force does not rise through 1.65 between these distances; give --loops an RMAX "
            "of at least 3 and of r0 + 1, on a lattice that is twice as wide");
  bool lacks_error = false;
  for (int i = R0; i < POTENTIAL + work->r_max; i++) lacks_error |= isfinite(value[i]) && isnan(error[i]);
  if (lacks_error && cli_series_has_errors(series))
    cli_log(cli, LQ_LOG_WARNING,
            "an error of the potential or of r0 is null, as a jackknife sample has no value there; give more files");
}

static void print_loops(cli_run *cli, const job *work, results value, results error) {
  const bool has_errors = isfinite(error.row[PLAQUETTE]);
  cli_table *table = cli_table_new(2 + has_errors + work->t_max);
  cli_table_cell(table, "R");
  cli_table_cell(table, "potential");
  if (has_errors) cli_table_cell(table, "error");
  for (int t = 1; t <= work->t_max; t++) cli_table_cell(table, "W(R,%d)", t);
  for (int r = 0; r < work->r_max; r++) {
    cli_table_cell(table, "%d", r + 1);
    cli_table_number(table, value.derived[POTENTIAL + r], 7);
    if (has_errors) cli_table_number(table, error.derived[POTENTIAL + r], 2);
    for (int t = 0; t < work->t_max; t++) cli_table_number(table, value.row[LOOPS + r * work->t_max + t], 7);
  }
  cli_table_print(cli, table);
  cli_print(cli, "\n");
  cli_series_fact(cli, "r0", value.derived[R0], error.derived[R0]);
}

static void print_each(cli_run *cli, const cli_series *series) {
  static const int columns[] = { PLAQUETTE, RECTANGLE, POLYAKOV, POLYAKOV_IM, ENERGY, CHARGE };
  cli_table *table = cli_table_new(1 + G_N_ELEMENTS(columns));
  for (const char *const *name = CLI_WORDS("file", "plaquette", "rectangle", "Re L", "Im L", "energy", "charge"); *name;
       name++)
    cli_table_cell(table, "%s", *name);
  for (int i = 0; i < cli->operand_count; i++) {
    cli_table_cell(table, "%s", cli->operands[i]);
    for (size_t k = 0; k < G_N_ELEMENTS(columns); k++)
      cli_table_number(table, cli_series_row(series, i)[columns[k]], 7);
  }
  cli_table_print(cli, table);
  cli_print(cli, "\n");
}

static void print_means(cli_run *cli, const cli_series *series, results value, results error) {
  static const char *const labels[LOOPS] = { "plaquette", "rectangle", "Polyakov loop, Re L", "Im L",
                                             "|L|",       NULL,        "energy density",      "charge" };
  for (int i = 0; i < LOOPS; i++) {
    if (labels[i]) cli_series_fact(cli, labels[i], value.row[i], error.row[i]);
    if (i == MODULUS && series->count > 1)
      cli_series_fact(cli, "its susceptibility", value.derived[SUSCEPTIBILITY], error.derived[SUSCEPTIBILITY]);
  }
}

static lq_status draw(cli_run *cli, const cli_series *series, results value, results error, const char *smearing) {
  const job *work = series->job;
  const int count = series->count;
  g_autofree double *distances = g_new(double, work->r_max + 1);
  for (int r = 0; r < work->r_max; r++) distances[r] = r + 1;
  g_autofree double *plaquettes = cli_series_history(series, PLAQUETTE);
  g_autofree double *moduli = cli_series_history(series, MODULUS);
  g_autofree double *re = cli_series_history(series, POLYAKOV);
  g_autofree double *im = cli_series_history(series, POLYAKOV_IM);
  const cli_chart charts[] = {
    { .plot = { "static potential, a V", work->r_max, distances, value.derived + POTENTIAL, error.derived + POTENTIAL,
                .has_level = false },
      .x_label = "distance, R / a",
      .mark = "r0",
      .mark_x = value.derived[R0],
      .mark_error = error.derived[R0] },
    { .plot = { "plaquette", count, .y = plaquettes, .has_level = true, .level = value.row[PLAQUETTE] },
      .x_label = "configuration",
      .joined = true },
    { .plot = { "Polyakov loop, |L|", count, .y = moduli, .has_level = true, .level = value.row[MODULUS] },
      .x_label = "configuration",
      .joined = true },
    { .plot = { "Im L", count, .x = re, .y = im }, .x_label = "Re L" },
  };
  g_autofree char *what = g_strconcat("link smearing: ", smearing, NULL);
  return cli_charts_write(cli, series, "Gauge observables", what, charts, G_N_ELEMENTS(charts));
}

static lq_status run(cli_run *cli) {
  job work = read_job(cli);
  g_auto(cli_series) series = {
    .prepare = prepare, .measure = measure, .job = &work, .is_quick = !work.r_max && !work.smearing.steps
  };
  cli_series_read_options(cli, &series);
  CLI_TRY(cli_start(cli));
  CLI_TRY(cli_series_measure(cli, &series));

  const size_t count = POTENTIAL + (size_t)work.r_max;
  g_autofree double *derived = g_new(double, 2 * count);
  CLI_TRY(cli_series_derive(cli, &series, series.width, derive, count, derived, derived + count));
  const results value = { series.mean, derived };
  const results error = { series.error, derived + count };
  g_autofree char *smearing = cli_link_smearing_text(&work.smearing);
  CLI_TRY(draw(cli, &series, value, error, smearing));
  if (work.r_max) explain_nulls(cli, &series, value.derived, error.derived);
  if (cli->operand_count > 1) print_each(cli, &series);
  if (work.r_max) print_loops(cli, &work, value, error);
  print_means(cli, &series, value, error);
  state(cli->json, &work, value);
  state(cli_json_object(cli->json, "error"), &work, error);
  cli_json_text(cli->json, "smear_links", smearing);
  cli_series_report(cli, &series);
  state_each(cli, &series);
  return LQ_OK;
}

const cli_command cli_measure_command = {
  .name = "measure",
  .operands = "FILE...",
  .min_operands = 1,
  .max_operands = CLI_ANY_NUMBER,
  .summary = "Measure Wilson and Polyakov loops, the potential and r0",
  .description = "Measure the plaquette, the rectangle, the Polyakov loop with its susceptibility, the energy density "
                 "and the charge of each gauge file, and give their means with errors. The files may be in any order.",
  .example = "lattiq measure run/config-* --loops 6,4 --smear-links ape3:0.5,12 --plot potential.svg",
  .groups = { &measure_group, &cli_series_group, &cli_gauge_file_group },
  .run = run,
};
