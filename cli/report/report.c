#include "cli/frame/output.h"
#include "cli/quark/rows.h"
#include "cli/report/masses.h"

#include <math.h>

enum { ROWS_NAMED = 4 };

/* The rows of which one thing is to be said. */
typedef struct gap {
  GString *names;
  int rows;
} gap;

static void gap_clear(gap *g) { g_string_free(g->names, TRUE); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gap, gap_clear)

static void gap_add(gap *g, const char *name, const char *detail) {
  if (g->rows < ROWS_NAMED) g_string_append_printf(g->names, "%s%s (%s)", g->rows ? ", " : "", name, detail);
  if (g->rows++ == ROWS_NAMED) g_string_append(g->names, " and others");
}

static int count_nan(const double *row, int length, int *first) {
  int count = 0;
  for (int t = length - 1; t >= 0; t--) {
    if (row && !isnan(row[t])) continue;
    *first = t;
    count++;
  }
  return count;
}

/* The derived rows are NaN by themselves, wherever there is no such mass. */
static void warn_of_gaps(cli_run *cli, const cli_report *report, const lq_correlators *mean) {
  const int length = report->size[3];
  g_auto(gap) fewer = { g_string_new(NULL), 0 };
  g_auto(gap) null = { g_string_new(NULL), 0 };
  const char *name = NULL;
  for (int r = 0; (name = lq_correlators_name(mean, r)); r++) {
    if (g_str_has_suffix(name, "_mass") || cli_report_lacks(report, name)) continue;
    int first = 0;
    int having = 0;
    for (int i = 0; i < report->count; i++)
      having += count_nan(lq_correlators_get(report->members[i], name), length, &first) < length;
    const int slices = count_nan(lq_correlators_get(mean, name), length, &first);
    g_autofree char *how_many = g_strdup_printf("%d of %d", having, report->count);
    g_autofree char *where = g_strdup_printf("%d time slice%s from t = %d", slices, slices == 1 ? "" : "s", first);
    if (having > 0 && having < report->count) gap_add(&fewer, name, how_many);
    if (slices > 0) gap_add(&null, name, where);
  }
  if (fewer.rows)
    cli_log(cli, LQ_LOG_WARNING, "these are averaged over only the configurations that have them: %s",
            fewer.names->str);
  if (null.rows)
    cli_log(cli, LQ_LOG_WARNING, "a mean is null, and enters no fit, where a configuration has no accurate value: %s",
            null.names->str);
}

static void masses_json(cli_run *cli, const cli_masses *masses, int length) {
  JsonObject *effective = cli_json_object(cli->json, "effective_masses");
  JsonObject *fits = cli_json_object(cli->json, "masses");
  for (guint i = 0; i < masses->list->len; i++) {
    const cli_mass *mass = cli_mass_at(masses, i);
    const lq_mass_fit *fit = &mass->fit;
    g_autofree char *key = g_utf8_make_valid(mass->name, -1);
    JsonObject *entry = cli_json_object(effective, key);
    cli_json_numbers(entry, "value", mass->effective, length / 2);
    cli_json_numbers(entry, "error", mass->error, length / 2);
    if (!isfinite(fit->mass)) {
      json_object_set_null_member(fits, key);
      continue;
    }
    entry = cli_json_object(fits, key);
    cli_json_number(entry, "value", fit->mass);
    cli_json_number(entry, "error", fit->error);
    cli_json_number(entry, "chi2_per_dof", fit->chi2_per_dof);
    cli_json_integers(entry, "range", (const int[]){ fit->tmin, fit->tmax }, 2);
    json_object_set_boolean_member(entry, "correlated", fit->correlated);
    cli_json_number(entry, "p_value", fit->p_value);
    cli_json_integer(entry, "states", fit->states);
    cli_json_number(entry, "tau_int", fit->tau_int);
  }
}

static void state_count(cli_run *cli, const cli_report *report) {
  const int count = report->count;
  const int bins = count / MAX(report->options.bin, 1);
  if (bins < 2)
    cli_log(cli, LQ_LOG_INFO, "there are no errors, as those need two or more %s",
            count > 1 ? "bins" : "configurations");
  cli_json_integer(cli->json, "configurations", count);
  cli_json_integer(cli->json, "bins", bins);
  cli_json_integers(cli->json, "size", report->size, 4);
  cli_print(cli, "\n");
  if (report->options.bin)
    cli_fact(cli, "configurations", "%d, in %d bin%s", count, bins, bins == 1 ? "" : "s");
  else
    cli_fact(cli, "configurations", "%d%s", count, count > 1 ? "; errors include their autocorrelation" : "");
}

static lq_status analyse(cli_run *cli, cli_report report, char **svg) {
  report.options.stream = report.stream;
  report.options.names = report.files;
  g_autoptr(lq_correlators) mean = NULL;
  g_autoptr(lq_correlators) error = NULL;
  g_auto(cli_masses) masses = { 0 };
  CLI_TRY(lq_ensemble_average(report.members, report.count, &report.options, &mean, &error));
  CLI_TRY(cli_statistics_check_names(cli, report.members, report.count));
  warn_of_gaps(cli, &report, mean);
  CLI_TRY(cli_masses_fit(cli, &report, mean, &masses));
  cli_masses_print(cli, &masses, mean, error);
  state_count(cli, &report);
  cli_correlators_json(cli_json_object(cli->json, "mean"), mean);
  cli_correlators_json(cli_json_object(cli->json, "error"), error);
  masses_json(cli, &masses, report.size[3]);
  const int *size = report.size;
  g_autofree char *caption = g_strdup_printf("%s; %d configuration%s of %dx%dx%dx%d", report.caption, report.count,
                                             report.count == 1 ? "" : "s", size[0], size[1], size[2], size[3]);
  if (report.plot) *svg = cli_masses_svg(&masses, caption);
  return LQ_OK;
}

lq_status cli_report_results(cli_run *cli, const cli_report *report) {
  g_autofree char *svg = NULL;
  CLI_TRY(cli_agree(cli, cli_is_root(cli) ? analyse(cli, *report, &svg) : LQ_OK));
  return report->plot ? lq_file_replace(cli->context, report->plot, svg ? svg : "", svg ? strlen(svg) : 0) : LQ_OK;
}
