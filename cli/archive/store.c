#include "cli/archive/store.h"

#include "cli/files/protect.h"
#include "cli/frame/options.h"
#include "cli/frame/plan.h"
#include "cli/frame/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static uint64_t file_bytes(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 ? file.st_size : 0;
}

/* HDF5 locks a file that it is writing, and what it wrote would be lost with the file that we replace. */
static bool is_being_edited(const char *path) {
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return locked;
}

static lq_status refuse_edited(cli_run *cli, const char *path) {
  if (!is_being_edited(path)) return LQ_OK;
  return cli_fail(cli, LQ_ERR_OUTPUT, "another program has %s open for writing; close it there, and run this again",
                  path);
}

static lq_status claim_and_read(cli_run *cli, cli_store *store) {
  const char *path = store->path;
  if (!cli_is_dry_run(cli)) CLI_TRY(cli_journal_claim(cli, &store->journal, path));
  CLI_TRY(refuse_edited(cli, path));
  store->replaces = cli_given(cli, "force") && !cli_archive_is_one(path);
  CLI_TRY(cli_archive_load(cli, path, store->replaces, &store->archive));
  store->saved = store->archive.records->len;
  store->changed = store->journal.has_records && store->saved > 0;
  return LQ_OK;
}

lq_status cli_store_open(cli_run *cli, cli_store *store, const char *path) {
  *store = (cli_store){ .path = path };
  cli_archive_init(&store->archive);
  if (!path) return LQ_OK;
  CLI_TRY(cli_archive_require_hdf5(cli));
  CLI_TRY(cli_protect(cli, path, LQ_KIND_HDF5));
  cli_process_hold_signals(true);
  CLI_TRY(cli_agree(cli, cli_is_root(cli) ? claim_and_read(cli, store) : LQ_OK));
  /* The file is replaced whole, so its next state needs room beside the last. Only rank 0 need see that. */
  const uint64_t bytes = cli_is_root(cli) && !store->replaces ? file_bytes(path) : 0;
  return lq_file_check_writable(cli->context, path, MAX(bytes, CLI_ARCHIVE_STEP_BYTES));
}

void cli_store_clear(cli_store *store) {
  cli_journal_release(&store->journal);
  cli_archive_clear(&store->archive);
  cli_process_hold_signals(false);
}

lq_status cli_store_compare(cli_run *cli, const cli_store *store, JsonObject *parameters, const char *except) {
  JsonObject *stored = store->archive.parameters;
  const char *name = stored ? cli_parameters_difference(stored, parameters, except) : NULL;
  if (!name) return LQ_OK;
  g_autofree char *then = cli_parameter_format(stored, name);
  g_autofree char *now = cli_parameter_format(parameters, name);
  return cli_fail(cli, LQ_ERR_INPUT,
                  "%s was made with other parameters: %s was %s and is now %s; repeat them, or give --out another path",
                  file_bytes(store->path) || !store->journal.path ? store->path : store->journal.path, name, then, now);
}

/* Something else may have been moved to the path since it was read. Where the source is may have been corrected. */
static lq_status check_nothing_is_lost(cli_run *cli, const cli_store *store) {
  g_auto(cli_archive) old;
  cli_archive_init(&old);
  CLI_TRY(cli_archive_read(cli, store->path, &old));
  const GPtrArray *records = store->archive.records;
  bool kept = old.records->len <= records->len &&
              !(old.parameters && cli_parameters_difference(old.parameters, store->archive.parameters, "source-at"));
  for (guint i = 0; i < old.records->len && kept; i++)
    kept = strcmp(((cli_record *)old.records->pdata[i])->checksum, ((cli_record *)records->pdata[i])->checksum) == 0;
  if (kept) return LQ_OK;
  return cli_fail(cli, LQ_ERR_OUTPUT,
                  "%s was replaced while this job ran; put the job's own file back, and run it again", store->path);
}

static lq_status make_image(cli_run *cli, const cli_store *store, GBytes **image) {
  CLI_TRY(cli_journal_check(cli, &store->journal));
  CLI_TRY(refuse_edited(cli, store->path));
  const bool anew = store->replaces || file_bytes(store->path) == 0;
  if (!anew) CLI_TRY(check_nothing_is_lost(cli, store));
  CLI_TRY(cli_archive_image(cli, anew ? NULL : store->path, &store->archive, image));
  return cli_journal_check(cli, &store->journal);
}

lq_status cli_store_save(cli_run *cli, cli_store *store) {
  const bool root = cli_is_root(cli);
  if (!store->path) return LQ_OK;
  bool changed = store->changed;
  CLI_TRY(cli_any_rank(cli, &changed));
  if (!changed) return LQ_OK;
  store->changed = false; /* a write that fails is not tried again */
  g_autoptr(GBytes) image = NULL;
  size_t bytes = 0;
  CLI_TRY(cli_agree(cli, root ? make_image(cli, store, &image) : LQ_OK));
  const void *data = image ? g_bytes_get_data(image, &bytes) : "";
  CLI_TRY(lq_file_replace(cli->context, store->path, data, bytes));
  store->saved = store->archive.records->len;
  store->added = 0;
  store->replaces = false;
  return cli_agree(cli, root ? cli_journal_empty(cli, &store->journal) : LQ_OK);
}

lq_status cli_store_keep(cli_run *cli, cli_store *store, const cli_record *record) {
  if (!store->path) return LQ_OK;
  const bool root = cli_is_root(cli);
  store->changed = root;
  CLI_TRY(cli_agree(cli, root ? cli_journal_append(cli, &store->journal, store->archive.parameters, record) : LQ_OK));
  bool due = root && ++store->added >= store->saved && !is_being_edited(store->path);
  CLI_TRY(cli_any_rank(cli, &due));
  return due ? cli_store_save(cli, store) : LQ_OK;
}

lq_status cli_store_finish(cli_run *cli, cli_store *store, lq_status status) {
  if (status == LQ_OK) return cli_store_save(cli, store);
  if (!store->path || status == LQ_ERR_COMM) return status; /* the journal has it all */
  g_autofree char *message = cli->message ? g_steal_pointer(&cli->message) : g_strdup(lq_last_error());
  cli->status = LQ_OK;
  (void)cli_store_save(cli, store);
  if (store->archive.records->len > 0)
    cli_log(cli, LQ_LOG_INFO, "%s%s keeps %u configuration%s", store->path,
            store->journal.has_records ? ", with its journal," : "", store->archive.records->len,
            store->archive.records->len == 1 ? "" : "s");
  g_clear_pointer(&cli->message, g_free);
  cli->status = LQ_OK;
  return cli_fail(cli, status, "%s", message);
}
