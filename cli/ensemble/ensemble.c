/* Every file is read once before the first solve, which is cheap beside the solves, and shows the order of the chain,
 * the copies, and a second ensemble. A file that fails ends the run, and what came before it is kept; or with
 * --keep-going it is passed over. */
#include "cli/ensemble/ensemble.h"

#include "cli/archive/stale.h"
#include "cli/ensemble/survey.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/line.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/frame/plan.h"
#include "cli/frame/process.h"
#include "cli/report/report.h"

typedef struct job {
  cli_ensemble *ensemble;
  cli_archive files; /* on every rank: a record with no correlators for each operand that has been read */
  GPtrArray *paths;  /* those operands, whose bytes may not be UTF-8 */
  lq_roster *roster; /* of those */
  char *options;     /* of this command, as a shell would take them */
  lq_gauge *gauge;   /* of the only operand, which need not be read twice */
  lq_file_info info; /* of the last one read */
  GPtrArray *stored; /* rank 0: for each place in the roster, the store's record of it, or NULL */
  lq_status unread;  /* why the operands after those in `files` are missing */
  char *unread_cause;
} job;

static void job_clear(job *j) {
  cli_archive_clear(&j->files);
  g_ptr_array_unref(j->paths);
  lq_roster_free(j->roster);
  g_free(j->options);
  lq_gauge_free(j->gauge);
  g_ptr_array_unref(j->stored);
  g_free(j->unread_cause);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

void cli_ensemble_clear(cli_ensemble *ensemble) {
  g_clear_pointer(&ensemble->members, g_ptr_array_unref);
  g_clear_pointer(&ensemble->streams, g_array_unref);
  g_clear_pointer(&ensemble->skipped, g_ptr_array_unref);
  cli_store_clear(&ensemble->store);
}

/* ---- --keep-going ---- */

/* Whether the failure is one to go on after, which is then only a warning. */
static bool pass_over(cli_run *cli, cli_ensemble *ensemble, const char *path, lq_status status, lq_status excused) {
  if (status != excused || !cli_given(cli, "keep-going")) return false;
  g_autofree char *cause = cli->message ? g_steal_pointer(&cli->message) : g_strdup(lq_last_error());
  cli->status = LQ_OK;
  cli_log(cli, LQ_LOG_WARNING, "skipped: %s", cause);
  g_ptr_array_add(ensemble->skipped, (void *)path);
  ensemble->any_damaged |= status == LQ_ERR_INPUT;
  return true;
}

static lq_status fail_for_skipped(cli_run *cli, const cli_ensemble *ensemble, const char *outcome) {
  const guint count = ensemble->skipped->len;
  return cli_fail(cli, ensemble->any_damaged ? LQ_ERR_INPUT : LQ_ERR_CONVERGENCE,
                  "%u of %d files %s skipped, first %s, and %s; the warnings say why", count, cli->operand_count,
                  count == 1 ? "was" : "were", (const char *)ensemble->skipped->pdata[0], outcome);
}

lq_status cli_ensemble_report_skipped(cli_run *cli, const cli_ensemble *ensemble) {
  JsonArray *list = cli_json_array(cli->json, "skipped");
  for (guint i = 0; i < ensemble->skipped->len; i++) cli_json_append_text(list, ensemble->skipped->pdata[i]);
  if (ensemble->skipped->len == 0) return LQ_OK;
  cli->json_on_failure = true;
  return fail_for_skipped(cli, ensemble, "the results are those of the others");
}

/* ---- Reading the files ---- */

/* A file that has been read before has a @p record, and else that is NULL. */
static lq_status read_links(cli_run *cli, job *j, const char *path, const cli_record *record) {
  const lq_read_options *options = &j->ensemble->quark->read;
  CLI_TRY(cli_process_heed_signal(cli));
  g_clear_pointer(&j->gauge, lq_gauge_free);
  j->info = LQ_INIT(lq_file_info);
  if (record) return cli_gauge_read_again(cli, path, options, record, &j->gauge, &j->info);
  return cli_name_file(cli, cli_gauge_read(cli, path, options, &j->gauge, &j->info), path);
}

/* What has to wait for the first file. Where the source is can be compared only once all have been seen. */
static lq_status complete_parameters(cli_run *cli, job *j) {
  const cli_quark *quark = j->ensemble->quark;
  const int *size = j->info.size;
  g_autofree char *text = g_strdup_printf("%dx%dx%dx%d", size[0], size[1], size[2], size[3]);
  cli_json_text(quark->parameters, "size", text);
  memcpy(j->files.size, size, sizeof j->files.size);
  CLI_TRY(lq_ensemble_check(cli->operand_count, size[3], &j->ensemble->options));
  CLI_TRY(cli_quark_locate(cli, quark, j->gauge));
  const char *source = quark->propagator.source_path;
  if (source && j->ensemble->store.path && cli_is_root(cli)) {
    g_autofree char *checksum = cli_source_checksum(source);
    if (!checksum)
      cli_fail(cli, LQ_ERR_INPUT, "%s is not a regular file that can be read; give one that --save wrote", source);
    cli_json_text(quark->parameters, "source-sha256", checksum);
  }
  return cli_agree(cli, cli->status ? cli->status
                                    : cli_store_compare(cli, &j->ensemble->store, quark->parameters, "source-at"));
}

static lq_status survey_file(cli_run *cli, job *j, int index) {
  const char *path = cli->operands[index];
  const lq_status status = read_links(cli, j, path, NULL);
  if (status != LQ_OK) return pass_over(cli, j->ensemble, path, status, LQ_ERR_INPUT) ? LQ_OK : status;
  if (j->paths->len == 0) CLI_TRY(complete_parameters(cli, j));
  if (j->paths->len > 0) CLI_TRY(cli_check_same_size(cli, path, j->info.size, j->paths->pdata[0], j->files.size));
  g_autoptr(cli_record) record = cli_record_new();
  CLI_TRY(cli_name_file(cli, cli_record_describe(record, j->gauge, path, &j->info), path));
  g_ptr_array_add(j->files.records, g_steal_pointer(&record));
  g_ptr_array_add(j->paths, (void *)path);
  return LQ_OK;
}

/* With --out, the files before a bad one are worth measuring. */
static lq_status survey(cli_run *cli, job *j) {
  lq_status status = LQ_OK;
  int next = 0;
  while (next < cli->operand_count && status == LQ_OK) {
    cli_show_file(cli, "reading file", next, cli->operand_count);
    status = survey_file(cli, j, next++);
  }
  cli_progress_part(cli, NULL, 0, 0);
  if (cli->operand_count > 1) g_clear_pointer(&j->gauge, lq_gauge_free);
  if (status == LQ_OK && j->paths->len == 0) return fail_for_skipped(cli, j->ensemble, "none is left");
  if (status != LQ_ERR_INPUT || !j->ensemble->store.path || j->paths->len == 0 || cli_is_dry_run(cli)) return status;
  j->unread = status;
  j->unread_cause = cli->message ? g_steal_pointer(&cli->message) : g_strdup(lq_last_error());
  cli->status = LQ_OK;
  cli_log(cli, LQ_LOG_INFO, "%s cannot be used, so the run will end before it", cli->operands[next - 1]);
  return LQ_OK;
}

/* ---- Finding what the store has, on rank 0 ---- */

static void free_list(void *list) { g_ptr_array_unref(list); }

/* From a text of each record to the list of those that have it. */
static GHashTable *index_by(const GPtrArray *records, size_t offset) {
  GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_list);
  for (guint i = 0; i < records->len; i++) {
    char *text = G_STRUCT_MEMBER(char *, records->pdata[i], offset);
    if (!g_hash_table_contains(table, text)) g_hash_table_insert(table, text, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(table, text), records->pdata[i]);
  }
  return table;
}

/* A name that is not UTF-8 equals no record's: there, several such names may have become the same. */
static lq_status refuse_changed_files(cli_run *cli, const job *j) {
  const cli_store *store = &j->ensemble->store;
  g_autoptr(GHashTable) by_name = index_by(store->archive.records, offsetof(cli_record, file));
  for (guint i = 0; i < j->files.records->len; i++) {
    const cli_record *file = j->files.records->pdata[i];
    const GPtrArray *namesakes = g_hash_table_lookup(by_name, j->paths->pdata[i]);
    const cli_record *record = NULL;
    bool same = !namesakes;
    for (guint k = 0; !same && k < namesakes->len; k++)
      same = strcmp((record = namesakes->pdata[k])->checksum, file->checksum) == 0;
    if (!same && record)
      return cli_fail(cli, LQ_ERR_INPUT,
                      "%s has changed since %s was written: its checksum was %s and is now %s; give --out another path",
                      file->file, store->path, record->checksum, file->checksum);
  }
  return LQ_OK;
}

/* Of a record and a file with the same links: whether they are two places in a chain, and not one that has moved. */
static bool is_other_member(const job *j, cli_record *record, cli_record *file) {
  g_autoptr(lq_roster) pair = NULL;
  return g_file_test(cli_record_was_seen(record) ? record->path : record->file, G_FILE_TEST_EXISTS) &&
         cli_records_roster((cli_record *const[]){ record, file }, 2, j->files.size, &pair) == LQ_OK &&
         lq_roster_count(pair) == 2;
}

/* Links count, not names, so files may move. Among equal links, each file first gets the record of its own name. */
static void match_records(job *j) {
  const lq_roster *roster = j->roster;
  g_autoptr(GHashTable) by_links = index_by(j->ensemble->store.archive.records, offsetof(cli_record, checksum));
  g_ptr_array_set_size(j->stored, lq_roster_count(roster));
  for (int by_name = 1; by_name >= 0; by_name--)
    for (int place = 0; place < lq_roster_count(roster); place++) {
      cli_record *file = j->files.records->pdata[lq_roster_order(roster)[place]];
      GPtrArray *unclaimed = g_hash_table_lookup(by_links, file->checksum);
      for (guint k = 0; unclaimed && k < unclaimed->len && !j->stored->pdata[place]; k++) {
        cli_record *record = unclaimed->pdata[k];
        if (by_name ? strcmp(record->file, file->file) == 0 : !is_other_member(j, record, file))
          j->stored->pdata[place] = g_ptr_array_remove_index(unclaimed, k);
      }
    }
}

/* Tell the records of version 1 what their gauge files show. A file with nothing to correct is not written for that. */
static void review_records(cli_run *cli, job *j) {
  cli_store *store = &j->ensemble->store;
  store->changed |= cli_stale_examine_source(&store->archive, j->ensemble->quark->propagator.source_path, store->path);
  for (guint place = 0; place < j->stored->len; place++) {
    cli_record *record = j->stored->pdata[place];
    const cli_record *file = j->files.records->pdata[lq_roster_order(j->roster)[place]];
    if (!record || cli_record_was_seen(record)) continue;
    store->changed |= cli_stale_judge_links(&store->archive, record, file);
    cli_record_learn(record, file);
  }
  store->changed |= cli_stale_examine_links(cli, &store->archive, store->path);
}

/* Version 1 has the source at the origin by default, where it could not be or was not. If that has made every value
 * stale, nothing holds the file to its place. */
static lq_status settle_parameters(cli_run *cli, job *j) {
  cli_store *store = &j->ensemble->store;
  const GPtrArray *records = store->archive.records;
  JsonObject *parameters = j->ensemble->quark->parameters;
  bool may_move = records->len == 0 || CLI_PARAMETER_IS(store->archive.parameters, "source-at", "0,0,0,0");
  for (guint i = 0; i < records->len; i++)
    may_move &= (((const cli_record *)records->pdata[i])->stale & CLI_STALE_BY_PLACE) != 0;
  if (!may_move) return cli_store_compare(cli, store, parameters, NULL);
  if (records->len == 0) {
    cli_archive_set_parameters(&store->archive, parameters);
  } else if (cli_parameters_difference(store->archive.parameters, parameters, NULL)) {
    cli_json_text(store->archive.parameters, "source-at", cli_parameter_text(parameters, "source-at"));
    store->changed = true;
  }
  return LQ_OK;
}

static lq_status consult_store(cli_run *cli, job *j) {
  CLI_TRY(refuse_changed_files(cli, j));
  match_records(j);
  if (j->ensemble->store.archive.records->len > 0) review_records(cli, j);
  return settle_parameters(cli, j);
}

/* ---- Measuring ---- */

static void add_to_total(lq_propagator_result *total, const lq_propagator_result *result) {
  total->method = result->method;
  total->inner_precision = result->inner_precision;
  total->batch = result->batch;
  total->deflated = MAX(total->deflated, result->deflated);
  total->setup_seconds += result->setup_seconds;
  total->solve_seconds += result->solve_seconds;
  total->contraction_seconds += result->contraction_seconds;
}

/* On rank 0. It takes the correlators, and leaves the record in the store and in its @p place. */
static lq_status file_record(job *j, int place, const cli_record *file, const lq_propagator_result *result,
                             lq_correlators **correlators) {
  g_autoptr(cli_record) record = NULL;
  CLI_TRY(cli_record_copy(file, &record));
  g_autofree char *name = cli_quote(record->file);
  g_autofree char *command =
    g_strconcat("lattiq spectrum", j->options, *record->file == '-' ? " -- " : " ", name, NULL);
  cli_record_set_text(&record->version, lq_version());
  cli_record_set_text(&record->command, command);
  record->residual = result->residual;
  record->iterations = result->iterations;
  record->source_time = lq_correlators_get_traits(*correlators)->source_time;
  record->correlators = g_steal_pointer(correlators);
  if (j->stored->pdata[place]) return cli_stale_replace(j->stored->pdata[place], record);
  j->stored->pdata[place] = record;
  g_ptr_array_add(j->ensemble->store.archive.records, g_steal_pointer(&record));
  return LQ_OK;
}

/* A configuration that is skipped loses its place, and what the store has of it stays as it is. */
static lq_status skip(cli_run *cli, job *j, int place, lq_status status, lq_status excused) {
  if (!pass_over(cli, j->ensemble, j->paths->pdata[lq_roster_order(j->roster)[place]], status, excused)) return status;
  if (cli_is_root(cli)) j->stored->pdata[place] = NULL;
  return LQ_OK;
}

/* Whether the store has right values for this place. */
static lq_status is_known(const cli_run *cli, const job *j, int place, bool *known) {
  const cli_record *record = cli_is_root(cli) ? j->stored->pdata[place] : NULL;
  *known = record && !(record->stale & ~CLI_STALE_WALL_MOMENTA);
  return cli_any_rank(cli, known);
}

/* Have the next file come from the disk during the solves on this one. */
static lq_status read_ahead(const cli_run *cli, const job *j, int place, const lq_gauge *gauge, lq_read_ahead **out) {
  bool known = true;
  if (place + 1 < lq_roster_count(j->roster)) CLI_TRY(is_known(cli, j, place + 1, &known));
  if (!known)
    *out = lq_read_ahead_new(j->paths->pdata[lq_roster_order(j->roster)[place + 1]], lq_gauge_geometry(gauge));
  return LQ_OK;
}

static lq_status measure(cli_run *cli, job *j, int place) {
  const int index = lq_roster_order(j->roster)[place];
  const char *path = j->paths->pdata[index];
  const cli_record *file = j->files.records->pdata[index];
  const bool root = cli_is_root(cli);
  lq_status status = j->gauge ? LQ_OK : read_links(cli, j, path, file);
  g_autoptr(lq_gauge) gauge = g_steal_pointer(&j->gauge);
  if (status != LQ_OK) return skip(cli, j, place, status, LQ_ERR_INPUT);
  g_autoptr(lq_read_ahead) next = NULL;
  CLI_TRY(read_ahead(cli, j, place, gauge, &next));
  g_autoptr(lq_correlators) correlators = NULL;
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  status = cli_quark_measure(cli, j->ensemble->quark, gauge, j->info.fingerprint, &correlators, &result);
  if (status != LQ_OK) return skip(cli, j, place, cli_name_file(cli, status, path), LQ_ERR_CONVERGENCE);
  add_to_total(&j->ensemble->total, &result);
  CLI_TRY(cli_agree(cli, root ? file_record(j, place, file, &result, &correlators) : LQ_OK));
  CLI_TRY(cli_store_keep(cli, &j->ensemble->store, root ? j->stored->pdata[place] : NULL));
  cli_log(cli, LQ_LOG_INFO, "%s: %d iterations, residual %.2e, %.2f s", file->file, result.iterations, result.residual,
          result.setup_seconds + result.solve_seconds + result.contraction_seconds);
  const cli_record *record = root ? j->stored->pdata[place] : NULL;
  return cli_agree(cli, record ? cli_statistics_check_names(cli, (const lq_correlators *[]){ record->correlators }, 1)
                               : LQ_OK);
}

static lq_status visit(cli_run *cli, job *j, int place) {
  cli_ensemble *ensemble = j->ensemble;
  const cli_record *file = j->files.records->pdata[lq_roster_order(j->roster)[place]];
  const cli_record *record = cli_is_root(cli) ? j->stored->pdata[place] : NULL;
  bool known = false;
  CLI_TRY(is_known(cli, j, place, &known));
  if (record)
    cli_log(cli, LQ_LOG_INFO, "%s: already in %s%s", file->file, ensemble->store.path,
            known ? "" : ", but with values that a correction has changed");
  if (!known) return measure(cli, j, place);
  ensemble->resumed++;
  cli_progress_part(cli, NULL, 0, 0); /* or its pace would count toward the time left */
  return LQ_OK;
}

static lq_status measure_all(cli_run *cli, job *j) {
  const int count = lq_roster_count(j->roster);
  CLI_TRY(cli_store_save(cli, &j->ensemble->store)); /* what a killed job left, and what is now known to be stale */
  for (int place = 0; place < count; place++) {
    cli_show_file(cli, "configuration", place, count);
    CLI_TRY(visit(cli, j, place));
  }
  cli_progress_part(cli, NULL, 0, 0);
  return j->unread ? cli_fail(cli, j->unread, "%s", j->unread_cause) : LQ_OK;
}

static lq_status plan(cli_run *cli, job *j) {
  const cli_quark *quark = j->ensemble->quark;
  const int count = lq_roster_count(j->roster);
  int missing = 0;
  for (int place = 0; place < count; place++) {
    bool known = false;
    CLI_TRY(is_known(cli, j, place, &known));
    missing += !known;
  }
  if (cli_given(cli, "also-fit"))
    cli_log(cli, LQ_LOG_WARNING, "the names of --also-fit are not checked until the first configuration is measured");
  lq_job_estimate estimate = LQ_INIT(lq_job_estimate);
  if (!j->gauge) CLI_TRY(read_links(cli, j, j->paths->pdata[0], j->files.records->pdata[0]));
  CLI_TRY(cli_quark_estimate(cli, quark, j->gauge, &estimate));
  estimate.solves *= missing;
  cli_plan_count(cli, "configurations", count);
  cli_plan_count(cli, "resumed", count - missing);
  cli_plan_count(cli, "to_measure", missing);
  if (j->ensemble->store.path) cli_plan_text(cli, "out", "%s", j->ensemble->store.path);
  return cli_quark_plan(cli, quark, j->files.size, &estimate);
}

static lq_status list_members(cli_run *cli, const job *j) {
  cli_ensemble *ensemble = j->ensemble;
  for (guint place = 0; place < j->stored->len; place++) {
    if (!j->stored->pdata[place]) continue;
    g_ptr_array_add(ensemble->members, j->stored->pdata[place]);
    g_array_append_vals(ensemble->streams, lq_roster_streams(j->roster) + place, 1);
  }
  return ensemble->members->len ? LQ_OK : fail_for_skipped(cli, ensemble, "none is left");
}

lq_status cli_ensemble_measure(cli_run *cli, cli_ensemble *ensemble) {
  g_auto(job) j = {
    .ensemble = ensemble, .paths = g_ptr_array_new(), .options = cli_options_line(cli), .stored = g_ptr_array_new()
  };
  const bool root = cli_is_root(cli);
  cli_archive_init(&j.files);
  ensemble->total = LQ_INIT(lq_propagator_result);
  ensemble->members = g_ptr_array_new();
  ensemble->streams = g_array_new(FALSE, FALSE, sizeof(int));
  ensemble->skipped = g_ptr_array_new();
  CLI_TRY(survey(cli, &j));
  CLI_TRY(cli_agree(cli, cli_members_sort(cli, (cli_record *const *)j.files.records->pdata, (int)j.files.records->len,
                                          j.files.size, &j.roster)));
  if (!j.unread) CLI_TRY(lq_ensemble_check(lq_roster_count(j.roster), j.files.size[3], &ensemble->options));
  CLI_TRY(cli_agree(cli, root ? consult_store(cli, &j) : LQ_OK));
  if (cli_is_dry_run(cli)) return plan(cli, &j);
  CLI_TRY(cli_store_finish(cli, &ensemble->store, measure_all(cli, &j)));
  CLI_TRY(cli_agree(cli, root ? list_members(cli, &j) : LQ_OK));
  const guint others = ensemble->store.archive.records->len - ensemble->members->len;
  if (others > 0)
    cli_log(cli, LQ_LOG_INFO,
            "%s also keeps %u configurations that were not named now, which only 'lattiq analyse' averages",
            ensemble->store.path, others);
  return LQ_OK;
}
