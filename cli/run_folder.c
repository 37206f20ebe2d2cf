/* A configuration is written before the checkpoint that lists it, and the first checkpoint before any configuration.
 * Whenever a run is killed, the folder therefore says whose it is, and at most one configuration is made again. */
#include "run_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define CHECKPOINT "checkpoint"
#define OUR_NAMES "(" CHECKPOINT "|config-[0-9]+\\.[a-z]+)"
#define GROUP "generate"

enum { NOTE_VERSION = 1 };

void cli_folder_init(cli_folder *folder) {
  *folder = (cli_folder){ .writing = LQ_INIT(lq_write_options),
                          .plaquettes = g_array_new(FALSE, FALSE, sizeof(double)),
                          .saved = g_array_new(FALSE, FALSE, sizeof(int)),
                          .lock = -1 };
}

void cli_folder_clear(cli_folder *folder) {
  g_array_unref(folder->plaquettes);
  g_array_unref(folder->saved);
  if (folder->lock >= 0) close(folder->lock);
}

char *cli_folder_file(const cli_folder *folder, int number) {
  const lq_file_format format = folder->writing.format;
  const bool lime = format == LQ_FORMAT_ILDG || format == LQ_FORMAT_SCIDAC;
  g_autofree char *name = g_strdup_printf("config-%06d.%s", number, lime ? "lime" : lq_file_format_name(format));
  return g_build_filename(folder->path, name, NULL);
}

/* The keys are the names of the options. */
static GKeyFile *parameters(const cli_folder *folder) {
  GKeyFile *note = g_key_file_new();
  g_key_file_set_string(note, GROUP, "start", folder->start);
  g_key_file_set_integer(note, GROUP, "warmup", folder->warmup);
  if (folder->save_every)
    g_key_file_set_integer(note, GROUP, "save-every", folder->save_every);
  else
    g_key_file_set_string(note, GROUP, "save-every", "none");
  g_key_file_set_string(note, GROUP, "to", lq_file_format_name(folder->writing.format));
  return note;
}

lq_status cli_folder_checkpoint(const cli_folder *folder, const lq_chain *chain) {
  g_autoptr(GKeyFile) note = parameters(folder);
  const GArray *plaquettes = folder->plaquettes;
  const GArray *saved = folder->saved;
  g_key_file_set_integer(note, GROUP, "version", NOTE_VERSION);
  if (plaquettes->len)
    g_key_file_set_double_list(note, GROUP, "plaquettes", &g_array_index(plaquettes, double, 0), plaquettes->len);
  if (saved->len) g_key_file_set_integer_list(note, GROUP, "saved", &g_array_index(saved, int, 0), saved->len);
  g_autofree char *text = g_key_file_to_data(note, NULL, NULL);
  g_autofree char *path = g_build_filename(folder->path, CHECKPOINT, NULL);
  return lq_chain_save(chain, path, text);
}

static lq_status compare_parameters(cli_run *cli, const cli_folder *folder, GKeyFile *note) {
  g_autoptr(GKeyFile) ours = parameters(folder);
  g_auto(GStrv) keys = g_key_file_get_keys(ours, GROUP, NULL, NULL);
  for (char **key = keys; *key; key++) {
    g_autofree char *now = g_key_file_get_value(ours, GROUP, *key, NULL);
    g_autofree char *then = g_key_file_get_value(note, GROUP, *key, NULL);
    if (g_strcmp0(now, then) != 0)
      return cli_fail(cli, LQ_ERR_ARGUMENT,
                      "--%s: the run in %s has %s, and this one %s; resume with the same parameters", *key,
                      folder->path, then ? then : "none", now);
  }
  return LQ_OK;
}

static lq_status restore(cli_run *cli, cli_folder *folder, lq_chain *chain, const char *path) {
  g_autofree char *text = NULL;
  CLI_TRY(lq_chain_restore(chain, path, &text));
  g_autoptr(GKeyFile) note = g_key_file_new();
  const bool known = g_key_file_load_from_data(note, text, strlen(text), G_KEY_FILE_NONE, NULL) &&
                     g_key_file_get_integer(note, GROUP, "version", NULL) == NOTE_VERSION;
  gsize updates = 0;
  gsize files = 0;
  g_autofree double *plaquettes = g_key_file_get_double_list(note, GROUP, "plaquettes", &updates, NULL);
  g_autofree int *saved = g_key_file_get_integer_list(note, GROUP, "saved", &files, NULL);
  if (!known || updates != lq_chain_updates(chain))
    return cli_fail(cli, LQ_ERR_INPUT, "%s is not from this version of 'lattiq generate'; resume with what wrote it",
                    path);
  CLI_TRY(compare_parameters(cli, folder, note));
  g_array_append_vals(folder->plaquettes, plaquettes, (guint)updates);
  g_array_append_vals(folder->saved, saved, (guint)files);
  cli_log(cli, LQ_LOG_INFO, "resuming after %zu updates, the warm-up included", updates);
  return LQ_OK;
}

/* Rank 0 alone. The lock ends with the process, however that ends; some file systems have none. */
static lq_status claim_folder(cli_run *cli, cli_folder *folder, bool resume, const char *checkpoint) {
  const char *where = folder->path;
  if (g_mkdir_with_parents(where, 0777) == 0) folder->lock = open(where, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder->lock < 0)
    return cli_fail(cli, LQ_ERR_OUTPUT, "cannot use the folder %s: %s; choose another --out", where, g_strerror(errno));
  if (flock(folder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return cli_fail(cli, LQ_ERR_ARGUMENT, "another run is writing to %s; wait for it, or choose another --out", where);

  const bool resumable = g_file_test(checkpoint, G_FILE_TEST_EXISTS);
  if (resumable && !resume)
    return cli_fail(cli, LQ_ERR_ARGUMENT,
                    "%s holds an earlier run; add --resume to continue it, or choose another --out", where);
  g_autoptr(GError) error = NULL;
  g_autoptr(GDir) listing = g_dir_open(where, 0, &error);
  if (!listing) return cli_fail(cli, LQ_ERR_OUTPUT, "%s; choose another --out", error->message);
  for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
    if (!resumable && g_regex_match_simple("^" OUR_NAMES "$", name, G_REGEX_RAW, 0))
      return cli_fail(cli, LQ_ERR_ARGUMENT,
                      "%s holds an earlier run's %s, but no checkpoint for --resume; choose another --out", where,
                      name);
    /* What a killed run was writing is of no use, and may be large. */
    if (g_regex_match_simple("^\\." OUR_NAMES "\\.\\w{6}\\.part$", name, G_REGEX_RAW, 0))
      (void)unlinkat(folder->lock, name, 0);
  }
  return LQ_OK;
}

lq_status cli_folder_open(cli_run *cli, cli_folder *folder, lq_chain *chain, bool resume) {
  g_autofree char *path = g_build_filename(folder->path, CHECKPOINT, NULL);
  const bool root = cli_is_root(cli);
  CLI_TRY(cli_agree(cli, root ? claim_folder(cli, folder, resume, path) : LQ_OK));
  bool resumable = root && g_file_test(path, G_FILE_TEST_EXISTS);
  CLI_TRY(cli_any_rank(cli, &resumable));
  if (resumable) return restore(cli, folder, chain, path);
  if (resume) cli_log(cli, LQ_LOG_INFO, "%s has no checkpoint yet: starting afresh", folder->path);
  return cli_folder_checkpoint(folder, chain);
}

lq_status cli_folder_add(cli_run *cli, cli_folder *folder, const lq_gauge *gauge, const lq_chain *chain, int number) {
  GArray *saved = folder->saved;
  if (saved->len && g_array_index(saved, int, saved->len - 1) == number) return LQ_OK;
  g_autofree char *path = cli_folder_file(folder, number);
  folder->writing.sequence = number;
  CLI_TRY(lq_gauge_write(gauge, path, &folder->writing));
  cli_log(cli, LQ_LOG_VERBOSE, "wrote %s", path);
  g_array_append_val(saved, number);
  return cli_folder_checkpoint(folder, chain);
}
