/* The note in a run's checkpoint. Version 1 held the history itself, and version 2 refers to its file. */
#include "cli/commands/generate/folder.h"

#include <math.h>

#define GROUP "generate"

enum { NOTE_VERSION = 2 };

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

char *cli_folder_note(const cli_folder *folder) {
  g_autoptr(GKeyFile) note = parameters(folder);
  g_autofree char *sum = cli_history_sum(&folder->history);
  g_key_file_set_integer(note, GROUP, "version", NOTE_VERSION);
  g_key_file_set_uint64(note, GROUP, "history-bytes", folder->history.text->len);
  g_key_file_set_string(note, GROUP, "history-sha256", sum);
  g_key_file_set_boolean(note, GROUP, "configuration", folder->due != CLI_NO_CONFIGURATION);
  return g_key_file_to_data(note, NULL, NULL);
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

static lq_status refuse_version(cli_run *cli, const char *checkpoint) {
  return cli_fail(cli, LQ_ERR_INPUT, "%s is not from this version of 'lattiq %s'; resume with what wrote it",
                  checkpoint, cli->command->name);
}

/* The lines come in the order in which a run of today would have made them. */
static lq_status take_version_1(cli_run *cli, cli_folder *folder, GKeyFile *note, int updates, const char *checkpoint) {
  gsize count = 0;
  gsize files = 0;
  g_autofree double *plaquettes = g_key_file_get_double_list(note, GROUP, "plaquettes", &count, NULL);
  g_autofree int *saved = g_key_file_get_integer_list(note, GROUP, "saved", &files, NULL);
  if (count != (gsize)updates) return refuse_version(cli, checkpoint);
  gsize next = 0;
  for (int done = 0; done <= updates; done++) {
    if (done > 0) cli_history_add_update(&folder->history, plaquettes[done - 1]);
    if (next == files || saved[next] < 0 || saved[next] != done - folder->warmup) continue;
    if (done == updates)
      folder->due = saved[next++];
    else
      CLI_TRY(cli_folder_recognise(cli, folder, saved[next++]));
  }
  return next == files ? LQ_OK : refuse_version(cli, checkpoint);
}

/* Rank 0 alone. The links are worth more than their history, so a checkpoint that was copied alone goes on. */
static lq_status read_history(cli_run *cli, cli_folder *folder, GKeyFile *note, int updates) {
  cli_history *history = &folder->history;
  const guint64 bytes = g_key_file_get_uint64(note, GROUP, "history-bytes", NULL);
  g_autofree char *path = g_build_filename(folder->path, CLI_HISTORY, NULL);
  if (bytes == 0 && updates == 0) return LQ_OK;
  if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
    cli_log(cli, LQ_LOG_WARNING,
            "%s is missing, so the plaquettes of the first %d updates are null, and their configurations not listed",
            path, updates);
    for (int i = 0; i < updates; i++) cli_history_add_update(history, NAN);
    return LQ_OK;
  }
  g_autoptr(GError) error = NULL;
  g_autofree char *text = NULL;
  gsize length = 0;
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_file_get_contents(path, &text, &length, &error))
    return cli_fail(cli, LQ_ERR_INPUT, "%s; make it readable", error->message);
  const bool parsed = length >= bytes && cli_history_parse(history, text, bytes);
  g_autofree char *stated = g_key_file_get_string(note, GROUP, "history-sha256", NULL);
  g_autofree char *found = cli_history_sum(history);
  if (parsed && g_strcmp0(stated, found) == 0 && history->plaquettes->len == (guint)updates) return LQ_OK;
  return cli_fail(cli, LQ_ERR_INPUT,
                  "%s is cut, damaged or of another run; restore it from a copy, or delete it to go on without the "
                  "history",
                  path);
}

static lq_status take_version_2(cli_run *cli, cli_folder *folder, GKeyFile *note, int updates) {
  CLI_TRY(cli_agree(cli, cli_is_root(cli) ? read_history(cli, folder, note, updates) : LQ_OK));
  g_array_set_size(folder->history.plaquettes, (guint)updates);
  if (g_key_file_get_boolean(note, GROUP, "configuration", NULL) && updates >= folder->warmup)
    folder->due = updates - folder->warmup;
  return LQ_OK;
}

lq_status cli_folder_restore(cli_run *cli, cli_folder *folder, lq_chain *chain, const char *checkpoint) {
  g_autofree char *text = NULL;
  CLI_TRY(lq_chain_restore(chain, checkpoint, &text));
  g_autoptr(GKeyFile) note = g_key_file_new();
  const bool loaded = g_key_file_load_from_data(note, text, strlen(text), G_KEY_FILE_NONE, NULL);
  const int version = loaded ? g_key_file_get_integer(note, GROUP, "version", NULL) : 0;
  if (version < 1 || version > NOTE_VERSION || lq_chain_updates(chain) > 2UL * CLI_MOST_UPDATES)
    return refuse_version(cli, checkpoint);
  CLI_TRY(compare_parameters(cli, folder, note));
  const int updates = (int)lq_chain_updates(chain);
  return version == 1 ? take_version_1(cli, folder, note, updates, checkpoint)
                      : take_version_2(cli, folder, note, updates);
}
