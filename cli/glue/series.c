#include "cli/glue/series.h"

#include "cli/ensemble/members.h"
#include "cli/ensemble/survey.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"

#include <math.h>

static const double most_bytes = 0x1p31;
enum { JSON_COST = 8 }; /* a number in the JSON takes the memory of so many doubles */

static const cli_option series_options[] = {
  { "bin", "N", "Use the plain jackknife over bins of N. By default errors include the measured autocorrelation." },
  { "mixed", NULL, "Average files although they seem to come from different ensembles." },
  { "plot", "FILE.svg", "Draw the results." },
  { NULL, NULL, NULL },
};
const cli_group cli_series_group = { "The ensemble and its output", series_options };

void cli_series_read_options(cli_run *cli, cli_series *series) {
  series->reading = cli_gauge_file_options(cli);
  series->options = LQ_INIT(lq_ensemble_options);
  series->options.bin = cli_integer(cli, "bin", 0, 1, G_MAXINT);
  if (lq_ensemble_check(cli->operand_count, 0, &series->options) != LQ_OK)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--bin: %s", lq_last_error());
  for (int i = 0; i < cli->operand_count; i++)
    if (cli_same_file(cli_text(cli, "plot", NULL), cli->operands[i]))
      cli_bad_value(cli, "plot", "a path that is not one of the inputs");
}

void cli_series_clear(cli_series *series) {
  g_free(series->rows);
  lq_roster_free(series->roster);
}

static void show_progress(cli_run *cli, const char *doing, int index) {
  if (cli->operand_count > 1) cli_show_file(cli, doing, index, cli->operand_count);
}

static lq_status make_room(cli_run *cli, cli_series *series) {
  CLI_TRY(series->prepare(cli, series));
  const size_t rows = (size_t)cli->operand_count + 2;
  const double bytes = (double)(rows + JSON_COST) * (double)series->width * sizeof(double);
  if (bytes > most_bytes)
    return cli_fail(cli, LQ_ERR_ARGUMENT,
                    "the results would take %.0f bytes, with %zu numbers for each file, and the limit is %.0f; measure "
                    "less often, or fewer files at a time",
                    bytes, series->width, most_bytes);
  series->rows = g_new0(double, rows * series->width);
  series->mean = series->rows + (rows - 2) * series->width;
  series->error = series->mean + series->width;
  return LQ_OK;
}

static lq_status measure(cli_run *cli, cli_series *series, int index, lq_gauge *gauge) {
  double *row = series->rows + (size_t)index * series->width;
  const lq_status status = series->measure(cli, series, gauge, row);
  return cli->operand_count > 1 ? cli_name_file(cli, status, cli->operands[index]) : status;
}

static lq_status survey(cli_run *cli, cli_series *series, int index, GPtrArray *records) {
  const char *path = cli->operands[index];
  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  show_progress(cli, "reading file", index);
  CLI_TRY(cli_name_file(cli, cli_gauge_read(cli, path, &series->reading, &gauge, &info), path));
  if (index == 0) series->first = info;
  if (index == 0) CLI_TRY(make_room(cli, series));
  CLI_TRY(cli_check_same_size(cli, path, info.size, cli->operands[0], series->first.size));
  if (cli->operand_count > 1) {
    g_ptr_array_add(records, cli_record_new());
    CLI_TRY(cli_name_file(cli, cli_record_describe(records->pdata[index], gauge, path, &info), path));
  }
  return series->is_quick || cli->operand_count == 1 ? measure(cli, series, index, gauge) : LQ_OK;
}

static lq_status read_and_measure(cli_run *cli, cli_series *series, int index, const cli_record *record) {
  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  show_progress(cli, "configuration", index);
  CLI_TRY(cli_gauge_read_again(cli, cli->operands[index], &series->reading, record, &gauge, &info));
  G_GNUC_UNUSED g_autoptr(lq_read_ahead) next =
    index + 1 < cli->operand_count ? lq_read_ahead_new(cli->operands[index + 1], lq_gauge_geometry(gauge)) : NULL;
  return measure(cli, series, index, gauge);
}

static lq_status sort_members(cli_run *cli, cli_series *series, const GPtrArray *records) {
  CLI_TRY(cli_members_sort(cli, (cli_record *const *)records->pdata, cli->operand_count, series->first.size,
                           &series->roster));
  series->count = lq_roster_count(series->roster);
  series->order = lq_roster_order(series->roster);
  series->options.stream = lq_roster_streams(series->roster);
  return lq_ensemble_check(series->count, 0, &series->options);
}

static const double **member_rows(const cli_series *series) {
  const double **members = g_new(const double *, series->count);
  for (int i = 0; i < series->count; i++) members[i] = cli_series_row(series, series->order[i]);
  return members;
}

static void free_record(void *record) { cli_record_free(record); }

lq_status cli_series_measure(cli_run *cli, cli_series *series) {
  static const int alone = 0;
  series->count = 1;
  series->order = series->options.stream = &alone;
  CLI_TRY(cli_check_plot(cli));
  g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(free_record);
  for (int i = 0; i < cli->operand_count; i++) CLI_TRY(survey(cli, series, i, records));
  cli_progress_part(cli, NULL, 0, 0);
  if (records->len > 0) CLI_TRY(cli_agree(cli, sort_members(cli, series, records)));
  for (int i = 0; i < (int)records->len && !series->is_quick; i++)
    CLI_TRY(read_and_measure(cli, series, i, records->pdata[i]));
  cli_progress_part(cli, NULL, 0, 0);
  g_autofree const double **members = member_rows(series);
  return cli_agree(
    cli, lq_table_average(members, series->count, series->width, &series->options, series->mean, series->error));
}

double *cli_series_history(const cli_series *series, size_t column) {
  double *history = g_new(double, series->count);
  for (int i = 0; i < series->count; i++) history[i] = cli_series_row(series, series->order[i])[column];
  return history;
}

lq_status cli_series_derive(cli_run *cli, const cli_series *series, size_t width, lq_derive_fn derive, size_t results,
                            double *value, double *error) {
  g_autofree const double **members = member_rows(series);
  return cli_agree(
    cli, lq_table_derive(members, series->count, width, &series->options, derive, series->job, results, value, error));
}

static int bin_count(const cli_series *series) { return series->count / MAX(series->options.bin, 1); }

bool cli_series_has_errors(const cli_series *series) { return bin_count(series) > 1; }

void cli_series_report(cli_run *cli, const cli_series *series) {
  const int count = series->count;
  cli_json_integer(cli->json, "configurations", count);
  cli_json_integer(cli->json, "bins", bin_count(series));
  cli_json_integer(cli->json, "streams", series->options.stream[count - 1] + 1);
  cli_json_integers(cli->json, "size", series->first.size, 4);
  JsonArray *files = cli_json_array(cli->json, "files");
  for (int i = 0; i < count; i++) cli_json_append_text(files, cli->operands[series->order[i]]);
  if (count == 1) return;
  if (!cli_series_has_errors(series))
    cli_log(cli, LQ_LOG_WARNING, "the errors are null, as they need two or more bins; give a smaller --bin");
  if (series->options.bin)
    cli_fact(cli, "configurations", "%d, in bins of %d", count, series->options.bin);
  else
    cli_fact(cli, "configurations", "%d; errors include their autocorrelation", count);
}

char *cli_series_format(double value, double error) {
  if (!isfinite(value)) return g_strdup("unknown");
  if (!(error > 1e-12 * fabs(value))) return g_strdup_printf("%.8g", value);
  const int decimals = (int)CLAMP(1 - floor(log10(error)), 0, 20);
  return g_strdup_printf("%.*f +- %.*f", decimals, value, decimals, error);
}

void cli_series_fact(cli_run *cli, const char *label, double value, double error) {
  g_autofree char *text = cli_series_format(value, error);
  cli_fact(cli, label, "%s", text);
}
