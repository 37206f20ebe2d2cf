#include "cli/ensemble/members.h"

#include "cli/archive/stale.h"
#include "cli/files/gauge_file.h"
#include "cli/files/path.h"
#include "cli/files/protect.h"
#include "cli/frame/options.h"

#include <math.h>

static const cli_option members_options[] = {
  { "out", "FILE.h5", "Keep every configuration's correlators in HDF5, beside those that the file has already." },
  { "plot", "FILE.svg", "Draw the effective masses and the fits." },
  { "mixed", NULL, "Average files although they seem to come from different ensembles." },
  { NULL, NULL, NULL },
};
const cli_group cli_members_group = { "The ensemble and its output", members_options };

enum { MOST_NAMED = 5 };

/* A link to a file that is yet to be written shows only once that is there, so this is also asked before drawing. */
lq_status cli_refuse_one_path(cli_run *cli) {
  const char *out = cli_text(cli, "out", NULL);
  const char *plot = cli_text(cli, "plot", NULL);
  if (!out || !plot) return cli->status;
  g_autofree char *first = cli_absolute_path(out);
  g_autofree char *second = cli_absolute_path(plot);
  if (strcmp(first, second) == 0 || cli_same_file(out, plot))
    cli_bad_value(cli, "plot", "another path than that of --out");
  return cli->status;
}

lq_status cli_check_plot(cli_run *cli) {
  const char *plot = cli_text(cli, "plot", NULL);
  CLI_TRY(cli_protect(cli, plot, LQ_KIND_SVG));
  return plot ? lq_file_check_writable(cli->context, plot, CLI_SVG_BYTES) : LQ_OK;
}

static void warn_of_copies(cli_run *cli, cli_record *const *records, int count, const lq_roster *roster) {
  int copies = 0;
  for (int i = 0; i < count; i++) {
    const int original = lq_roster_original(roster, i);
    if (original != i && ++copies <= MOST_NAMED)
      cli_log(cli, LQ_LOG_WARNING, "%s has the same links as %s, and the two count once", records[i]->file,
              records[original]->file);
  }
  if (copies > MOST_NAMED) cli_log(cli, LQ_LOG_WARNING, "%d copies in all are left out", copies);
}

/* Not even --mixed can average these, since a slice means another thing in each. */
static lq_status check_boundaries(cli_run *cli, cli_record *const *records, int count) {
  const cli_record *example[2] = { NULL, NULL };
  for (int i = 0; i < count; i++)
    if (records[i]->open_time || cli_record_was_seen(records[i])) example[records[i]->open_time != 0] = records[i];
  if (!example[0] || !example[1]) return LQ_OK;
  return cli_fail(cli, LQ_ERR_INPUT, "%s has open boundaries, and %s has not; give files of one ensemble",
                  example[1]->file, example[0]->file);
}

lq_status cli_members_sort(cli_run *cli, cli_record *const *records, int count, const int size[4], lq_roster **out) {
  CLI_TRY(check_boundaries(cli, records, count));
  CLI_TRY(cli_records_roster(records, count, size, out));
  warn_of_copies(cli, records, count, *out);
  const lq_status status = lq_roster_check(*out);
  if (status != LQ_ERR_INPUT) return status;
  if (!cli_given(cli, "mixed")) return cli_fail(cli, status, "%s, or add --mixed to average them", lq_last_error());
  g_autofree char *finding = g_strndup(lq_last_error(), strrchr(lq_last_error(), ';') - lq_last_error());
  cli_log(cli, LQ_LOG_WARNING, "%s; they are averaged, as --mixed asks", finding);
  return LQ_OK;
}

static void free_set(void *set) { lq_correlators_free(set); }

static bool has_value(const double *row, int length) {
  for (int t = 0; row && t < length; t++)
    if (isfinite(row[t])) return true;
  return false;
}

/* The first record that lacks a row which another has a usable value in, or NULL. */
static const cli_record *first_without(const cli_members *members, const char *name) {
  const cli_record *without = NULL;
  bool any = false;
  for (int i = 0; i < members->count; i++) {
    const cli_record *record = members->records[i];
    uint8_t stale[LQ_MAX_EXTENT];
    const bool has = has_value(lq_correlators_get(record->correlators, name), members->archive->size[3]);
    cli_stale_slices(members->archive, record, name, stale);
    if (!memchr(stale, 0, members->archive->size[3])) continue;
    any |= has;
    if (!has && !without) without = record;
  }
  return any ? without : NULL;
}

/* A mean over a part of the ensemble would pass for one over the whole. The derived rows come from the means. */
static void find_lacking(cli_run *cli, const cli_members *members, const GPtrArray *names, GHashTable *lacking) {
  g_autoptr(GString) listed = g_string_new(NULL);
  const cli_record *example = NULL;
  for (guint i = 0; i < names->len; i++) {
    const cli_record *without = first_without(members, names->pdata[i]);
    if (!without || g_str_has_suffix(names->pdata[i], "effective_mass")) continue;
    const guint before = g_hash_table_size(lacking);
    g_hash_table_add(lacking, names->pdata[i]);
    if (before < MOST_NAMED) g_string_append_printf(listed, "%s%s", before ? ", " : "", (const char *)names->pdata[i]);
    if (before == MOST_NAMED) g_string_append(listed, " and others");
    if (!example) example = without;
  }
  if (example)
    cli_log(cli, LQ_LOG_WARNING,
            "these have no mean, because some configurations lack them: %s; the first is %s, from lattiq %s; measure "
            "all of them into a new file to have those",
            listed->str, example->file, example->version);
}

/* The statistics get all the rows for each record, with NaN where it has no value or a stale one. */
static lq_status usable_values(const cli_archive *archive, const cli_record *record, const GPtrArray *names,
                               GHashTable *lacking, lq_correlators *set) {
  uint8_t stale[LQ_MAX_EXTENT];
  double values[LQ_MAX_EXTENT];
  for (guint i = 0; i < names->len; i++) {
    const char *name = names->pdata[i];
    const double *row = g_hash_table_contains(lacking, name) ? NULL : lq_correlators_get(record->correlators, name);
    cli_stale_slices(archive, record, name, stale);
    for (int t = 0; t < archive->size[3]; t++) values[t] = row && !stale[t] ? row[t] : NAN;
    CLI_TRY(lq_correlators_set(set, name, values));
  }
  return LQ_OK;
}

/* The job that measured them has said so, but not to whoever reads its file. */
static void warn_of_lost_slices(cli_run *cli, const cli_members *members) {
  for (int i = 0; i < members->count; i++) {
    const double *pion = lq_correlators_get(members->records[i]->correlators, "pion");
    if (!has_value(pion, members->archive->size[3])) continue;
    for (int t = 0; t < members->archive->size[3]; t++) {
      if (isfinite(pion[t])) continue;
      cli_log(cli, LQ_LOG_WARNING,
              "some time slices have no mean, as the solver gave them no value: first, t = %d of %s", t,
              members->records[i]->file);
      return;
    }
  }
}

/* The record whose traits hold for all. One that is stale because of where its source was has no values to differ in.
 */
static lq_status find_model(cli_run *cli, const cli_members *members, const cli_record **model) {
  *model = members->records[0];
  for (int i = 0; i < members->count; i++) {
    const cli_record *record = members->records[i];
    if (record->source_time < 0 || record->source_time >= members->archive->size[3])
      return cli_fail(cli, LQ_ERR_INPUT, "the source of %s is off the lattice; the spectrum file is damaged",
                      record->file);
    if ((*model)->stale & CLI_STALE_BY_PLACE) *model = record;
    if (!(record->stale & CLI_STALE_BY_PLACE) && record->source_time != (*model)->source_time)
      return cli_fail(cli, LQ_ERR_INPUT, "the source is on the slice %d for %s, and on %d for %s; analyse them apart",
                      (int)(*model)->source_time, (*model)->file, (int)record->source_time, record->file);
  }
  return LQ_OK;
}

static lq_status gather(cli_run *cli, const cli_members *members, GPtrArray *sets, GPtrArray *files,
                        GHashTable *lacking) {
  const int count = members->count;
  g_autoptr(GPtrArray) names = cli_records_rows(members->records, count);
  const cli_record *model = NULL;
  CLI_TRY(find_model(cli, members, &model));
  const lq_correlator_traits traits = cli_record_traits(model, members->archive);
  find_lacking(cli, members, names, lacking);
  for (int i = 0; i < count; i++) {
    lq_correlators *set = NULL;
    CLI_TRY(lq_correlators_new(members->archive->size[3], &set));
    g_ptr_array_add(sets, set);
    g_ptr_array_add(files, members->records[i]->file);
    CLI_TRY(lq_correlators_set_traits(set, &traits)); /* first, or it would solve for every effective mass again */
    CLI_TRY(usable_values(members->archive, members->records[i], names, lacking, set));
  }
  cli_stale_warn(cli, members->records, count);
  warn_of_lost_slices(cli, members);
  return LQ_OK;
}

lq_status cli_members_report(cli_run *cli, const cli_members *members, const lq_ensemble_options *options,
                             const char *caption, lq_propagator_result *total) {
  g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(free_set);
  g_autoptr(GPtrArray) files = g_ptr_array_new();
  g_autoptr(GHashTable) lacking = g_hash_table_new(g_str_hash, g_str_equal);
  CLI_TRY(cli_agree(cli, cli_refuse_one_path(cli)));
  CLI_TRY(cli_agree(cli, cli_is_root(cli) ? gather(cli, members, sets, files, lacking) : LQ_OK));
  cli_report report = { .options = *options,
                        .plot = cli_text(cli, "plot", NULL),
                        .caption = caption,
                        .parameters = members->archive->parameters,
                        .count = (int)sets->len,
                        .members = (const lq_correlators *const *)sets->pdata,
                        .files = (const char *const *)files->pdata,
                        .stream = members->streams,
                        .lacking = lacking };
  memcpy(report.size, members->archive->size, sizeof report.size);
  JsonArray *listed = json_array_new();
  int streams = 0;
  for (int i = 0; i < report.count; i++) {
    streams += i == 0 || report.stream[i] != report.stream[i - 1];
    total->residual = fmax(total->residual, members->records[i]->residual);
    total->iterations = (int)CLAMP(members->records[i]->iterations, total->iterations, G_MAXINT);
    json_array_add_string_element(listed, report.files[i]);
  }
  json_object_set_array_member(cli->json, "files", listed);
  json_object_set_int_member(cli->json, "streams", streams);
  return cli_report_results(cli, &report);
}
