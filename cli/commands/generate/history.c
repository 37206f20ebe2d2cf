#include "cli/commands/generate/history.h"

#include "cli/frame/values.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINE_BYTES = 160 };

static const lq_trajectory lost = { sizeof lost, NAN, false, 0, NAN, NAN, NAN };

void cli_history_init(cli_history *history) {
  *history = (cli_history){ .plaquettes = g_array_new(FALSE, TRUE, sizeof(double)),
                            .trajectories = g_array_new(FALSE, TRUE, sizeof(lq_trajectory)),
                            .saved = g_array_new(FALSE, TRUE, sizeof(cli_saved)),
                            .text = g_string_new(NULL),
                            .sum = g_checksum_new(G_CHECKSUM_SHA256) };
}

void cli_history_clear(cli_history *history) {
  g_array_unref(history->plaquettes);
  g_array_unref(history->trajectories);
  g_array_unref(history->saved);
  g_string_free(history->text, TRUE);
  g_checksum_free(history->sum);
}

static void add_line(cli_history *history, const char *kind, int number, const char *value) {
  g_string_append_printf(history->text, "%s %d %s\n", kind, number, value);
}

void cli_history_add_update(cli_history *history, double plaquette) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  const size_t start = history->text->len;
  g_array_append_val(history->plaquettes, plaquette);
  add_line(history, "update", (int)history->plaquettes->len,
           isfinite(plaquette) ? g_ascii_dtostr(digits, sizeof digits, plaquette) : "none");
  g_checksum_update(history->sum, (const guchar *)history->text->str + start, -1);
}

static void add_number(GString *text, double value) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append_printf(text, " %s", isfinite(value) ? g_ascii_dtostr(digits, sizeof digits, value) : "none");
}

/* The sum leaves out what differs between equal chains. */
void cli_history_add_trajectory(cli_history *history, const lq_trajectory *trajectory) {
  GString *text = history->text;
  const size_t start = text->len;
  while (history->trajectories->len + 1 < history->plaquettes->len)
    g_array_append_vals(history->trajectories, &lost, 1);
  g_array_append_vals(history->trajectories, trajectory, 1);
  g_string_append_printf(text, "trajectory %u %d", history->trajectories->len, trajectory->accepted);
  add_number(text, trajectory->delta_h);
  g_checksum_update(history->sum, (const guchar *)text->str + start, -1);
  add_number(text, trajectory->seconds);
  add_number(text, trajectory->reversed_links);
  add_number(text, trajectory->reversed_h);
  g_string_append_c(text, '\n');
}

const lq_trajectory *cli_history_trajectory(const cli_history *history, int index) {
  return (guint)index < history->trajectories->len ? &g_array_index(history->trajectories, lq_trajectory, index)
                                                   : &lost;
}

void cli_history_add_file(cli_history *history, const cli_saved *file) {
  g_array_append_vals(history->saved, file, 1);
  add_line(history, "saved", file->number, file->digest);
}

char *cli_history_sum(const cli_history *history) {
  g_autoptr(GChecksum) so_far = g_checksum_copy(history->sum); /* reading a sum closes it */
  return g_strdup(g_checksum_get_string(so_far));
}

static bool parse_trajectory(cli_history *history, const char *text) {
  g_auto(GStrv) word = g_strsplit(text, " ", 5);
  lq_trajectory trajectory = lost;
  double *const numbers[] = { &trajectory.delta_h, &trajectory.seconds, &trajectory.reversed_links,
                              &trajectory.reversed_h };
  if (g_strv_length(word) != 5 || history->trajectories->len >= history->plaquettes->len) return false;
  trajectory.accepted = strcmp(word[0], "1") == 0;
  for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) (void)cli_parse_number(word[i + 1], numbers[i]);
  cli_history_add_trajectory(history, &trajectory);
  return true;
}

static bool parse_line(cli_history *history, const char *line) {
  g_auto(GStrv) word = g_strsplit(line, " ", 3);
  cli_saved file = { 0 };
  if (g_strv_length(word) != 3 || !cli_parse_integers(word[1], ',', 1, &file.number) || file.number < 0) return false;
  if (strcmp(word[0], "trajectory") == 0) return parse_trajectory(history, word[2]);
  if (strcmp(word[0], "saved") == 0) {
    g_strlcpy(file.digest, word[2], sizeof file.digest);
    cli_history_add_file(history, &file);
  } else {
    double plaquette = 0;
    cli_history_add_update(history, cli_parse_number(word[2], &plaquette) ? plaquette : NAN);
  }
  return true;
}

/* A text is well formed if taking it in writes the same text again. */
bool cli_history_parse(cli_history *history, const char *text, size_t bytes) {
  for (size_t start = 0; start < bytes; start = history->text->len) {
    const char *end = memchr(text + start, '\n', MIN(LINE_BYTES, bytes - start));
    if (!end) return false;
    const size_t length = (size_t)(end - text) + 1 - start;
    g_autofree char *line = g_strndup(text + start, length - 1);
    if (!parse_line(history, line) || history->text->len != start + length ||
        memcmp(history->text->str + start, text + start, length) != 0)
      return false;
  }
  history->written = bytes;
  return true;
}

/* A file of another length was deleted or cut meanwhile, or has lines from after the checkpoint. Writing it from its
 * start puts the same bytes where the checkpoint needs them, so that this too may be interrupted. */
static int extend(const cli_history *history, int descriptor) {
  const GString *text = history->text;
  struct stat file;
  if (fstat(descriptor, &file) != 0) return errno;
  for (size_t done = (size_t)file.st_size == history->written ? history->written : 0; done < text->len;) {
    const ssize_t bytes = pwrite(descriptor, text->str + done, text->len - done, (off_t)done);
    if (bytes > 0)
      done += (size_t)bytes;
    else if (bytes == 0 || errno != EINTR)
      return bytes == 0 ? ENOSPC : errno;
  }
  if ((size_t)file.st_size > text->len && ftruncate(descriptor, (off_t)text->len) != 0) return errno;
  return fsync(descriptor) == 0 ? 0 : errno;
}

int cli_history_write(cli_history *history, const char *path) {
  if (history->text->len == 0) return 0;
  const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666); /* a FIFO must not block */
  if (descriptor < 0) return errno;
  int error = extend(history, descriptor);
  if (close(descriptor) != 0 && !error) error = errno;
  if (!error) history->written = history->text->len;
  return error;
}
