/* flock() keeps a second run out of the folder, but not out of a new folder at the same path. So a run makes an empty
 * subfolder with a name of its own, its key, and writes to FOLDER/KEY/../NAME. The system then checks whose folder it
 * is within every open() and rename(), on every rank; a check of ours would leave a moment before the write. */
#include "cli/commands/generate/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEY_PREFIX ".running-"

/* The lock ends with the process, however that ends; some file systems have none. */
lq_status cli_lock_take(cli_run *cli, cli_lock *lock) {
  const char *folder = lock->folder;
  if (g_mkdir_with_parents(folder, 0777) == 0) lock->descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock->descriptor < 0)
    return cli_fail(cli, LQ_ERR_OUTPUT, "cannot use the folder %s: %s; choose another --out", folder,
                    g_strerror(errno));
  if (flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return cli_fail(cli, LQ_ERR_ARGUMENT, "another run is writing to %s; wait for it, or choose another --out", folder);
  return LQ_OK;
}

void cli_lock_clear(cli_lock *lock) {
  if (lock->descriptor >= 0) {
    if (lock->key) (void)unlinkat(lock->descriptor, lock->key, AT_REMOVEDIR);
    close(lock->descriptor);
  }
  g_free(lock->key);
}

static lq_status refuse_lost_folder(cli_run *cli, const cli_lock *lock) {
  return cli_fail(cli, LQ_ERR_OUTPUT,
                  "the folder %s was moved, deleted or taken over while this run used it, so the run has stopped; if "
                  "it was moved, continue with --resume and its new place as --out",
                  lock->folder);
}

/* Other keys are those of killed runs; or, where flock() does not reach, of a run that must now stop. */
static lq_status make_key(cli_run *cli, const cli_lock *lock, const char *key) {
  g_autoptr(GDir) listing = g_dir_open(lock->folder, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));)
    if (g_str_has_prefix(name, KEY_PREFIX)) (void)unlinkat(lock->descriptor, name, AT_REMOVEDIR);
  if (mkdirat(lock->descriptor, key, 0777) == 0) return LQ_OK;
  if (errno == ENOENT) return refuse_lost_folder(cli, lock);
  return cli_fail(cli, LQ_ERR_OUTPUT, "cannot write to the folder %s: %s; choose another --out", lock->folder,
                  g_strerror(errno));
}

static lq_status share_key(cli_run *cli, cli_lock *lock) {
  const bool root = cli_is_root(cli);
  g_autofree char *key = g_strdup_printf(KEY_PREFIX "%08x%08x", g_random_int(), g_random_int());
  CLI_TRY(cli_agree(cli, root ? make_key(cli, lock, key) : LQ_OK));
  /* Ranks that agree on a failure all get its message, which makes one line of news. */
  const lq_status told = lq_context_agree(cli->context, root ? LQ_ERR_CANCELLED : LQ_OK, key);
  if (told != LQ_ERR_CANCELLED) return told;
  lock->key = g_strdup(lq_last_error());
  return LQ_OK;
}

lq_status cli_lock_path(cli_run *cli, cli_lock *lock, const char *name, char **path) {
  if (!lock->key) CLI_TRY(share_key(cli, lock));
  *path = g_build_filename(lock->folder, lock->key, "..", name, NULL);
  return LQ_OK;
}

lq_status cli_lock_explain(cli_run *cli, const cli_lock *lock, lq_status status) {
  if (status == LQ_OK || !lock->key) return status;
  g_autofree char *detour = g_strconcat(lock->key, "/../", NULL);
  g_auto(GStrv) parts = g_strsplit(lq_last_error(), detour, 0);
  g_autofree char *message = g_strjoinv("", parts);
  g_autofree char *key = g_build_filename(lock->folder, lock->key, NULL);
  if (cli_is_root(cli) && !g_file_test(key, G_FILE_TEST_IS_DIR)) status = refuse_lost_folder(cli, lock);
  return cli_agree(cli, cli_fail(cli, status, "%s", message));
}
