/* A save writes the history, then the checkpoint that covers it, then the configuration that has the checkpoint's
 * links; and the first checkpoint comes before all else. Whenever a run is killed, the folder therefore says whose it
 * is, and lacks at most a configuration that the checkpoint can supply. No configuration is ever written twice. */
#include "cli/commands/generate/folder.h"

#include <errno.h>
#include <unistd.h>

#define CONFIGURATION "config-[0-9]+\\.[a-z]+"

enum { SITE_REALS = 4 * 18 };

void cli_folder_init(cli_folder *folder) {
  *folder = (cli_folder){ .writing = LQ_INIT(lq_write_options), .due = CLI_NO_CONFIGURATION, .lock.descriptor = -1 };
  cli_history_init(&folder->history);
}

void cli_folder_clear(cli_folder *folder) {
  cli_history_clear(&folder->history);
  cli_lock_clear(&folder->lock);
}

/* Rank 0 alone: whether the folder could be written to, or made in the nearest one that there is. */
static lq_status check_place(cli_run *cli, const char *where) {
  g_autofree char *nearest = g_strdup(where);
  while (!g_file_test(nearest, G_FILE_TEST_EXISTS)) {
    g_autofree char *inner = nearest;
    nearest = g_path_get_dirname(inner);
    if (strcmp(nearest, inner) == 0) break;
  }
  const bool is_folder = g_file_test(nearest, G_FILE_TEST_IS_DIR);
  if (is_folder && access(nearest, W_OK | X_OK) == 0) return LQ_OK;
  return cli_fail(cli, LQ_ERR_OUTPUT, "cannot use the folder %s: %s; choose another --out", where,
                  g_strerror(is_folder ? errno : ENOTDIR));
}

/* Rank 0 alone. */
static lq_status claim(cli_run *cli, cli_folder *folder, bool resume, bool dry, const char *checkpoint,
                       bool *resumable) {
  const char *where = folder->path;
  if (dry) CLI_TRY(check_place(cli, where));
  if (dry && !g_file_test(where, G_FILE_TEST_EXISTS)) return LQ_OK;
  CLI_TRY(cli_lock_take(cli, &folder->lock));
  *resumable = g_file_test(checkpoint, G_FILE_TEST_EXISTS);
  if (*resumable && !resume)
    return cli_fail(cli, LQ_ERR_ARGUMENT,
                    "%s holds an earlier run; add --resume to continue it, or choose another --out", where);
  g_autoptr(GError) error = NULL;
  g_autoptr(GDir) listing = g_dir_open(where, 0, &error);
  if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM))
    return cli_fail(cli, LQ_ERR_MEMORY, "out of memory: the folder %s cannot be listed; allow the job more", where);
  if (!listing) return cli_fail(cli, LQ_ERR_OUTPUT, "%s; choose another --out", error->message);
  for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
    if (!*resumable && g_regex_match_simple("^" CONFIGURATION "$", name, G_REGEX_RAW, 0))
      return cli_fail(cli, LQ_ERR_ARGUMENT,
                      "%s holds an earlier run's %s, but no checkpoint for --resume; choose another --out", where,
                      name);
    /* What a killed run was writing is of no use, and may be large. */
    if (!dry &&
        g_regex_match_simple("^\\.(" CLI_CHECKPOINT "|" CONFIGURATION ")\\.[\\w-]+\\.part$", name, G_REGEX_RAW, 0))
      (void)unlinkat(folder->lock.descriptor, name, 0);
  }
  return LQ_OK;
}

lq_status cli_folder_claim(cli_run *cli, cli_folder *folder, bool resume, bool dry, char **checkpoint) {
  g_autofree char *path = g_build_filename(folder->path, CLI_CHECKPOINT, NULL);
  bool resumable = false;
  folder->lock.folder = folder->path;
  CLI_TRY(cli_agree(cli, cli_is_root(cli) ? claim(cli, folder, resume, dry, path, &resumable) : LQ_OK));
  CLI_TRY(cli_any_rank(cli, &resumable));
  if (resume && !resumable) cli_log(cli, LQ_LOG_INFO, "%s has no checkpoint yet: starting afresh", folder->path);
  *checkpoint = resumable ? g_steal_pointer(&path) : NULL;
  return LQ_OK;
}

lq_status cli_folder_check_room(cli_run *cli, cli_folder *folder, const lq_gauge *gauge, int bits, int number) {
  const int *size = lq_gauge_geometry(gauge)->global;
  if (!lq_file_format_has_precision(folder->writing.format, bits)) bits = bits == 64 ? 32 : 64;
  const uint64_t bytes = (uint64_t)size[0] * size[1] * size[2] * size[3] * SITE_REALS * (bits / 8);
  g_autofree char *name = cli_folder_name(folder, number);
  g_autofree char *path = NULL;
  CLI_TRY(cli_lock_path(cli, &folder->lock, name, &path));
  return cli_lock_explain(cli, &folder->lock, lq_file_check_writable(cli->context, path, bytes));
}

static lq_status write_history(cli_run *cli, cli_folder *folder) {
  g_autofree char *path = NULL;
  CLI_TRY(cli_lock_path(cli, &folder->lock, CLI_HISTORY, &path));
  const int error = cli_is_root(cli) ? cli_history_write(&folder->history, path) : 0;
  if (error) cli_fail(cli, LQ_ERR_OUTPUT, "cannot write %s: %s; mend that, and add --resume", path, g_strerror(error));
  return cli_lock_explain(cli, &folder->lock, cli_agree(cli, cli->status));
}

lq_status cli_folder_save(cli_run *cli, cli_folder *folder, const lq_gauge *gauge, const lq_chain *chain, int number) {
  folder->due = number;
  CLI_TRY(write_history(cli, folder));
  g_autofree char *note = cli_folder_note(folder);
  g_autofree char *path = NULL;
  CLI_TRY(cli_lock_path(cli, &folder->lock, CLI_CHECKPOINT, &path));
  CLI_TRY(cli_lock_explain(cli, &folder->lock, lq_chain_save(chain, path, note)));
  return cli_folder_complete(cli, folder, gauge);
}
