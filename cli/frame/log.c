/* Standard error: log lines, and a progress bar below them on a terminal. Nothing can be done if it fails. */
#include "cli/frame/output.h"
#include "cli/frame/process.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 24, REDRAW_MICROSECONDS = 100000, NARROW_TERMINAL = 80 };

struct cli_bar {
  bool enabled, visible;
  char task[128];
  char detail[64]; /* what follows the colon of the library's task, such as a residual */
  int part, parts; /* no parts unless cli_progress_part() said so */
  double first_done, done;
  gint64 started, drawn;
};

void cli_progress_clear(cli_run *cli) {
  if (cli->bar->visible) (void)fputs("\r\033[K", stderr);
  cli->bar->visible = false;
}

static void write_line(void *user, lq_log_level level, const char *message) {
  cli_run *cli = user;
  if (cli->muted) return;
  if (level == LQ_LOG_WARNING) cli_json_append_text(cli->warnings, message);
  cli_progress_clear(cli);
  (void)fprintf(stderr, "lattiq: %s%s\n", level == LQ_LOG_WARNING ? "warning: " : "", message);
}

void cli_log(cli_run *cli, lq_log_level level, const char *format, ...) {
  if (level > cli->options.log_level || !cli_is_root(cli)) return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  write_line(cli, level, line);
}

static void begin(struct cli_bar *bar, const char *task, double done) {
  g_strlcpy(bar->task, task, sizeof bar->task);
  bar->first_done = bar->done = done;
  bar->started = bar->drawn = g_get_monotonic_time();
}

static void draw(struct cli_bar *bar) {
  g_autoptr(GString) line = g_string_new("[");
  for (int i = 0; i < BAR_CELLS; i++) g_string_append_c(line, i + 0.5 < bar->done * BAR_CELLS ? '#' : '.');
  g_string_append_printf(line, "] %3.0f%%", 100 * bar->done);
  if (bar->done > bar->first_done) {
    const double pace = 1e-6 * (double)(bar->drawn - bar->started) / (bar->done - bar->first_done);
    const int left = (int)MIN(pace * (1 - bar->done) + 0.5, 1e9);
    g_string_append_printf(line, "  %d:%02d:%02d left", left / 3600, left / 60 % 60, left % 60);
  }
  g_string_append_printf(line, "  %s%s", bar->task, bar->detail);
  /* A line that wrapped could not be drawn over. */
  struct winsize window = { 0 };
  const int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : NARROW_TERMINAL;
  (void)fprintf(stderr, "\r%.*s\033[K", width - 1, line->str);
  bar->visible = true;
}

void cli_progress(cli_run *cli, const char *task, double done) {
  struct cli_bar *bar = cli->bar;
  if (!bar->enabled || cli->options.log_level < LQ_LOG_INFO || !cli_is_root(cli)) return;
  const size_t length = strcspn(task, ":");
  g_autofree char *name = g_strndup(task, length);
  g_strlcpy(bar->detail, task + length, sizeof bar->detail);
  if (bar->parts)
    done = (bar->part + done) / bar->parts;
  else if (strncmp(name, bar->task, sizeof bar->task - 1) != 0 || bar->done >= 1)
    begin(bar, name, done);
  bar->done = done;
  const gint64 now = g_get_monotonic_time();
  if (done >= 1) {
    cli_progress_clear(cli);
  } else if (now - bar->drawn >= REDRAW_MICROSECONDS) {
    bar->drawn = now;
    draw(bar);
  }
}

void cli_progress_part(cli_run *cli, const char *task, int index, int count) {
  struct cli_bar *bar = cli->bar;
  if (!task || !bar->parts) begin(bar, task ? task : "", task ? (double)index / count : 0);
  bar->part = index;
  bar->parts = task ? count : 0;
  if (task) g_strlcpy(bar->task, task, sizeof bar->task);
}

static bool show_progress(void *user, const char *task, double done) {
  cli_progress(user, task, done);
  return !cli_process_is_signalled();
}

void cli_log_open(cli_run *cli) {
  cli->bar = g_new0(struct cli_bar, 1);
  cli->bar->enabled = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
  cli->warnings = json_array_new();
  cli->options.log = write_line;
  cli->options.progress = show_progress;
  cli->options.user = cli;
}

void cli_log_close(cli_run *cli) {
  cli_progress_clear(cli);
  g_clear_pointer(&cli->bar, g_free);
  g_clear_pointer(&cli->warnings, json_array_unref);
}
