/* The configurations in a run's folder, and telling them from files that only have their names. */
#include "cli/commands/generate/folder.h"
#include "cli/frame/output.h"

#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECES = 16, PIECE_BYTES = 1 << 16, MOST_NAMED = 5 };

/* Rounding links to 32 bits moves a plaquette by less than this. */
static const double plaquette_rounding = 1e-7;

char *cli_folder_name(const cli_folder *folder, int number) {
  const lq_file_format format = folder->writing.format;
  const bool lime = format == LQ_FORMAT_ILDG || format == LQ_FORMAT_SCIDAC;
  return g_strdup_printf("config-%06d.%s", number, lime ? "lime" : lq_file_format_name(format));
}

char *cli_folder_file(const cli_folder *folder, int number) {
  g_autofree char *name = cli_folder_name(folder, number);
  return g_build_filename(folder->path, name, NULL);
}

/* The length, and pieces from the start to the end that cover a file of up to a megabyte. Reading all of every file at
 * each resume would take about as long as making them did. */
static bool add_pieces(GChecksum *sum, int descriptor) {
  struct stat file;
  if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode)) return false;
  g_autofree char *length = g_strdup_printf("%jd\n", (intmax_t)file.st_size);
  g_checksum_update(sum, (const guchar *)length, -1);
  const off_t bytes = MIN(PIECE_BYTES, file.st_size);
  const off_t pieces = MIN(PIECES, (file.st_size + PIECE_BYTES - 1) / PIECE_BYTES);
  g_autofree guchar *piece = g_malloc(PIECE_BYTES);
  for (off_t i = 0; i < pieces; i++) {
    if (pread(descriptor, piece, (size_t)bytes, (file.st_size - bytes) * i / MAX(1, pieces - 1)) != bytes) return false;
    g_checksum_update(sum, piece, bytes);
  }
  return true;
}

/* Says whether the file can be read. */
static bool digest(const char *path, cli_saved *file) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not block */
  if (descriptor < 0) return false;
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  const bool readable = add_pieces(sum, descriptor);
  close(descriptor);
  if (readable) g_strlcpy(file->digest, g_checksum_get_string(sum), sizeof file->digest);
  return readable;
}

/* @p path is NULL for a file that is not the run's own. */
static void record(const cli_run *cli, cli_folder *folder, int number, const char *path) {
  cli_saved file = { number, "none" };
  if (path && cli_is_root(cli)) (void)digest(path, &file);
  cli_history_add_file(&folder->history, &file);
}

/* A file that cannot be read is simply not the run's. */
static bool is_fault_of_file(lq_status status) {
  return status == LQ_ERR_INPUT || status == LQ_ERR_GEOMETRY || status == LQ_ERR_UNSUPPORTED;
}

lq_status cli_folder_recognise(cli_run *cli, cli_folder *folder, int number) {
  g_autofree char *path = cli_folder_file(folder, number);
  lq_read_options options = LQ_INIT(lq_read_options);
  options.format = folder->writing.format;
  g_autoptr(lq_gauge) gauge = NULL;
  double found = 0;
  lq_status status = lq_gauge_read(cli->context, path, &options, &gauge, NULL);
  if (status == LQ_OK) status = lq_gauge_plaquette(gauge, &found, NULL, NULL);
  if (!is_fault_of_file(status)) CLI_TRY(status);
  const int update = folder->warmup + number;
  /* The history has no plaquette of the start itself. */
  const double known = update ? g_array_index(folder->history.plaquettes, double, update - 1) : found;
  record(cli, folder, number, status == LQ_OK && fabs(found - known) < plaquette_rounding ? path : NULL);
  return LQ_OK;
}

static lq_status write_due(cli_run *cli, cli_folder *folder, const lq_gauge *gauge) {
  g_autofree char *name = cli_folder_name(folder, folder->due);
  g_autofree char *path = NULL;
  folder->writing.sequence = folder->due;
  CLI_TRY(cli_lock_path(cli, &folder->lock, name, &path));
  CLI_TRY(cli_lock_explain(cli, &folder->lock, lq_gauge_write(gauge, path, &folder->writing)));
  record(cli, folder, folder->due, path);
  return LQ_OK;
}

lq_status cli_folder_complete(cli_run *cli, cli_folder *folder, const lq_gauge *gauge) {
  if (folder->due == CLI_NO_CONFIGURATION) return LQ_OK;
  g_autofree char *path = cli_folder_file(folder, folder->due);
  struct stat file;
  bool exists = cli_is_root(cli) && lstat(path, &file) == 0;
  CLI_TRY(cli_any_rank(cli, &exists));
  if (!exists) return write_due(cli, folder, gauge);
  bool ours = false;
  const lq_status status = lq_gauge_matches_file(gauge, path, &ours);
  if (!is_fault_of_file(status)) CLI_TRY(status);
  if (ours) {
    record(cli, folder, folder->due, path);
    return LQ_OK;
  }
  cli_fail(cli, LQ_ERR_INPUT,
           "%s is damaged, or not this run's configuration, and is left as it is; move it away and add --resume, "
           "which writes the right one from the checkpoint",
           path);
  return cli_lock_explain(cli, &folder->lock, cli_agree(cli, cli->status));
}

static void warn_of(cli_run *cli, const cli_folder *folder, const GArray *numbers, const char *fault) {
  if (numbers->len == 0) return;
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < MIN(MOST_NAMED, numbers->len); i++) {
    g_autofree char *name = cli_folder_name(folder, g_array_index(numbers, int, i));
    g_string_append_printf(names, "%s%s", i ? ", " : "", name);
  }
  if (numbers->len > MOST_NAMED) g_string_append_printf(names, " and %u more", numbers->len - MOST_NAMED);
  cli_log(cli, LQ_LOG_WARNING, "%s in %s, and so not listed among the run's files: %s", fault, folder->path,
          names->str);
}

void cli_folder_report(cli_run *cli, const cli_folder *folder) {
  JsonArray *files = cli_json_array(cli->json, "files");
  g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(int));
  g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(int));
  for (guint i = 0; cli_is_root(cli) && i < folder->history.saved->len; i++) {
    const cli_saved *then = &g_array_index(folder->history.saved, cli_saved, i);
    g_autofree char *path = cli_folder_file(folder, then->number);
    cli_saved now;
    if (digest(path, &now) && strcmp(now.digest, then->digest) == 0) {
      cli_fact(cli, json_array_get_length(files) ? "" : "files", "%s", path);
      cli_json_append_text(files, path);
    } else {
      g_array_append_vals(g_file_test(path, G_FILE_TEST_EXISTS) ? changed : missing, &then->number, 1);
    }
  }
  warn_of(cli, folder, missing, "missing");
  warn_of(cli, folder, changed, "cut, changed or replaced");
}
