/* lattiq analyse */
#include "cli/archive/stale.h"
#include "cli/ensemble/members.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"

/* All of it is rank 0's. */
typedef struct merge {
  cli_archive all; /* the records of every file */
  lq_roster *roster;
  GPtrArray *members; /* of those, the ones that count */
} merge;

static void merge_clear(merge *m) {
  cli_archive_clear(&m->all);
  lq_roster_free(m->roster);
  g_ptr_array_unref(m->members);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(merge, merge_clear)

static lq_status compare(cli_run *cli, JsonObject *first, JsonObject *other, const char *path) {
  const char *name = cli_parameters_difference(first, other, NULL);
  if (!name) return LQ_OK;
  g_autofree char *a = cli_parameter_format(first, name);
  g_autofree char *b = cli_parameter_format(other, name);
  return cli_fail(cli, LQ_ERR_INPUT,
                  "the files have unlike parameters: %s is %s in %s, and %s in %s; analyse them apart", name, a,
                  cli->operands[0], b, path);
}

static void append_all(GPtrArray *to, const GPtrArray *from) {
  for (guint i = 0; i < from->len; i++) g_ptr_array_add(to, from->pdata[i]);
}

static lq_status read_one(cli_run *cli, cli_archive *all, const char *path) {
  g_auto(cli_archive) one;
  cli_archive_init(&one);
  CLI_TRY(cli_archive_load(cli, path, false, &one));
  if (!one.parameters)
    return cli_fail(cli, LQ_ERR_INPUT, "%s %s; give a file that 'lattiq spectrum --out' wrote", path,
                    g_file_test(path, G_FILE_TEST_EXISTS) ? "is empty" : "does not exist");
  if (!all->parameters) cli_archive_set_parameters(all, one.parameters);
  CLI_TRY(compare(cli, all->parameters, one.parameters, path));
  cli_stale_examine_source(&one, NULL, path);
  cli_stale_examine_links(cli, &one, path);
  append_all(all->records, one.records);
  g_ptr_array_set_free_func(one.records, NULL);
  return LQ_OK;
}

/* One job's gauge files speak for those of another that are gone. */
static void share_open_boundaries(cli_archive *all) {
  cli_record *const *records = (cli_record *const *)all->records->pdata;
  const cli_record *open = NULL;
  for (guint i = 0; i < all->records->len; i++)
    if (records[i]->open_time) open = records[i];
  for (guint i = 0; i < all->records->len && open; i++)
    if (!cli_record_was_seen(records[i])) cli_stale_judge_links(all, records[i], open);
}

/* An old record whose gauge file is gone may be stale without showing it. */
static int worth(const cli_record *record) {
  return cli_record_was_seen(record) ? 2 + !record->stale : record->stale != 0;
}

/* Of the measurements of one configuration, the one that is right stands for all. */
static cli_record **best_of_copies(const lq_roster *roster, cli_record *const *records, int count) {
  cli_record **best = g_new(cli_record *, count);
  memcpy((void *)best, (const void *)records, count * sizeof *best);
  for (int i = 0; i < count; i++) {
    cli_record **kept = &best[lq_roster_original(roster, i)];
    if (worth(records[i]) > worth(*kept)) *kept = records[i];
  }
  return best;
}

static lq_status read_all(cli_run *cli, merge *m, const lq_ensemble_options *options) {
  for (int i = 0; i < cli->operand_count; i++) CLI_TRY(read_one(cli, &m->all, cli->operands[i]));
  share_open_boundaries(&m->all);
  cli_record *const *records = (cli_record *const *)m->all.records->pdata;
  const int count = (int)m->all.records->len;
  CLI_TRY(cli_members_sort(cli, records, count, m->all.size, &m->roster));
  g_autofree cli_record **best = best_of_copies(m->roster, records, count);
  for (int i = 0; i < lq_roster_count(m->roster); i++) g_ptr_array_add(m->members, best[lq_roster_order(m->roster)[i]]);
  return lq_ensemble_check((int)m->members->len, m->all.size[3], options);
}

/* A right measurement of the same links does, and so does the same old one with more known about it. */
static bool supersedes(const cli_record *given, const cli_record *old) {
  if (strcmp(old->checksum, given->checksum) != 0) return false;
  if (old->stale && !given->stale) return cli_record_was_seen(given);
  return !cli_record_was_seen(old) && (given->stale & ~old->stale || given->open_time > old->open_time);
}

/* The file keeps its own records where they are. It gains the configurations that it lacks, and better values. */
static lq_status add_to_store(cli_run *cli, const merge *m, cli_store *store) {
  cli_archive *archive = &store->archive;
  CLI_TRY(cli_store_compare(cli, store, m->all.parameters, NULL));
  if (!archive->parameters) cli_archive_set_parameters(archive, m->all.parameters);
  const int own = (int)archive->records->len;
  g_autoptr(GPtrArray) both = g_ptr_array_new();
  append_all(both, archive->records);
  append_all(both, m->members);
  g_autoptr(lq_roster) roster = NULL;
  CLI_TRY(cli_records_roster((cli_record *const *)both->pdata, (int)both->len, archive->size, &roster));
  g_autofree cli_record **stored = g_new0(cli_record *, both->len); /* by the original */
  for (int i = own - 1; i >= 0; i--) stored[lq_roster_original(roster, i)] = both->pdata[i];
  for (int i = own; i < (int)both->len; i++) {
    const cli_record *given = both->pdata[i];
    cli_record *old = stored[lq_roster_original(roster, i)];
    if (old && !supersedes(given, old)) continue;
    g_autoptr(cli_record) copy = NULL;
    CLI_TRY(cli_record_copy(given, &copy));
    store->changed = true;
    if (old)
      CLI_TRY(cli_stale_replace(old, copy));
    else
      g_ptr_array_add(archive->records, g_steal_pointer(&copy));
  }
  return LQ_OK;
}

/* As much of one as it takes to describe it. */
static cli_quark stored_quark(const cli_archive *archive) {
  cli_quark quark = { .parameters = archive->parameters ? json_object_ref(archive->parameters) : json_object_new() };
  const char *const *names = CLI_WORDS("fundamental", "adjoint", "symmetric", "antisymmetric");
  for (int i = 0; names[i]; i++)
    if (CLI_PARAMETER_IS(quark.parameters, "representation", names[i])) quark.action.representation = i;
  if (!archive->parameters) cli_json_text(quark.parameters, "action", ""); /* this rank prints nothing */
  return quark;
}

static lq_status run(cli_run *cli) {
  const lq_ensemble_options options = cli_statistics_options(cli);
  for (int i = 0; i < cli->operand_count; i++)
    if (cli_same_file(cli_text(cli, "plot", NULL), cli->operands[i]))
      cli_bad_value(cli, "plot", "a path that is not one of this run's inputs");
  (void)cli_refuse_one_path(cli); /* cli_start() reports these */
  (void)cli_archive_require_hdf5(cli);
  if (!cli->options.backend) cli->options.backend = "cpu"; /* it computes nothing, and a GPU takes long to start */
  CLI_TRY(cli_start(cli));
  CLI_TRY(cli_check_plot(cli));
  g_auto(cli_store) store = { 0 };
  CLI_TRY(cli_store_open(cli, &store, cli_text(cli, "out", NULL)));

  const bool root = cli_is_root(cli);
  g_auto(merge) m = { .members = g_ptr_array_new() };
  cli_archive_init(&m.all);
  CLI_TRY(cli_agree(cli, root ? read_all(cli, &m, &options) : LQ_OK));
  CLI_TRY(cli_agree(cli, root && store.path ? add_to_store(cli, &m, &store) : LQ_OK));
  CLI_TRY(cli_store_save(cli, &store));

  g_auto(cli_quark) quark = stored_quark(&m.all);
  g_autofree char *caption = cli_quark_describe(&quark);
  lq_propagator_result total = LQ_INIT(lq_propagator_result);
  const cli_members members = { &m.all, (cli_record *const *)m.members->pdata, lq_roster_streams(m.roster),
                                (int)m.members->len };
  CLI_TRY(cli_members_report(cli, &members, &options, caption, &total));
  cli_json_integer(cli->json, "resumed", m.members->len);
  cli_json_array(cli->json, "skipped");
  return cli_quark_report(cli, &quark, &total);
}

const cli_command cli_analyse_command = {
  .name = "analyse",
  .operands = "FILE.h5...",
  .min_operands = 1,
  .max_operands = CLI_ANY_NUMBER,
  .summary = "Merge the files that 'spectrum --out' wrote, and fit the masses again",
  .description = "The files may come from many jobs, in any order, but must have the same parameters. No gauge file is "
                 "needed, and the results are those that 'lattiq spectrum' gives for all the configurations at once.",
  .example = "lattiq analyse job-*.h5 --out all.h5 --plot all.svg",
  .groups = { &cli_members_group, &cli_statistics_group },
  .run = run,
};
