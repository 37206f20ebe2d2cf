#include "cli/commands/generate/log.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The energy and the charge are then right to about five digits. */
static const double flow_step = 0.04;

double cli_run_log_bytes(const lq_geometry *geometry) {
  const int *local = geometry->local;
  return 4 * 8 * (2 * 18 + 8.0) * local[0] * local[1] * local[2] * local[3]; /* a copy, a spare field, the exponent */
}

static lq_status flow_copy(cli_run *cli, const lq_gauge *gauge, double time, double *energy, double *charge) {
  const int steps = (int)ceil(time / flow_step);
  g_autoptr(lq_gauge) copy = NULL;
  g_autoptr(lq_flow) flow = NULL;
  CLI_TRY(lq_gauge_new(cli->context, lq_gauge_geometry(gauge)->global, NULL, &copy));
  CLI_TRY(lq_gauge_copy(copy, gauge));
  CLI_TRY(lq_flow_new(copy, NULL, &flow));
  CLI_TRY(lq_flow_advance(flow, time / steps, steps));
  return lq_gauge_energy_charge(copy, energy, charge);
}

static void add_column(GString *text, const char *format, double value) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append_printf(text, " %s", isfinite(value) ? g_ascii_formatd(digits, sizeof digits, format, value) : "nan");
}

/* These two return 0 or an errno. */
static int append(const char *path, GString *text, bool trajectories) {
  const int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666); /* as for a FIFO */
  if (descriptor < 0) return errno;
  struct stat file;
  if (fstat(descriptor, &file) == 0 && file.st_size == 0)
    g_string_prepend(text, trajectories ? "# update plaquette polyakov_re polyakov_im energy charge delta_h accepted "
                                          "iterations seconds\n"
                                        : "# update plaquette polyakov_re polyakov_im energy charge\n");
  const ssize_t written = write(descriptor, text->str, text->len);
  const int error = written < 0 ? errno : (size_t)written < text->len ? ENOSPC : 0;
  return close(descriptor) != 0 && !error ? errno : error;
}

static int cut_after(const char *path, int number) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return 0;
  FILE *file = fopen(path, "re");
  if (!file) return errno;
  char line[512];
  off_t kept = 0;
  bool cut = false;
  while (!cut && fgets(line, sizeof line, file)) {
    const bool later = line[0] != '#' && g_ascii_strtoll(line, NULL, 10) > number;
    cut = later || !g_str_has_suffix(line, "\n");
    if (!cut) kept = ftello(file);
  }
  (void)fclose(file);
  return cut && truncate(path, kept) != 0 ? errno : 0;
}

static lq_status conclude(cli_run *cli, const cli_folder *folder, const char *path, int error) {
  if (error) cli_fail(cli, LQ_ERR_OUTPUT, "cannot write %s: %s; mend that, and add --resume", path, g_strerror(error));
  return cli_lock_explain(cli, &folder->lock, cli_agree(cli, cli->status));
}

lq_status cli_run_log_append(cli_run *cli, cli_folder *folder, lq_gauge *gauge, const cli_run_line *line) {
  double polyakov[2];
  double energy = NAN;
  double charge = NAN;
  CLI_TRY(lq_gauge_polyakov(gauge, polyakov));
  if (line->flow_time > 0) CLI_TRY(flow_copy(cli, gauge, line->flow_time, &energy, &charge));
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%d", line->number);
  add_column(text, "%.10f", line->plaquette);
  add_column(text, "%.8f", polyakov[0]);
  add_column(text, "%.8f", polyakov[1]);
  add_column(text, "%.7g", energy);
  add_column(text, "%.5f", charge);
  if (line->trajectory) {
    add_column(text, "%.7g", line->trajectory->delta_h);
    g_string_append_printf(text, " %d %jd", line->trajectory->accepted, (intmax_t)line->trajectory->iterations);
    add_column(text, "%.4g", line->trajectory->seconds);
  }
  g_string_append_c(text, '\n');
  g_autofree char *path = NULL;
  CLI_TRY(cli_lock_path(cli, &folder->lock, CLI_RUN_LOG, &path));
  return conclude(cli, folder, path, cli_is_root(cli) ? append(path, text, line->trajectory != NULL) : 0);
}

lq_status cli_run_log_rewind(cli_run *cli, cli_folder *folder, int number) {
  g_autofree char *path = NULL;
  CLI_TRY(cli_lock_path(cli, &folder->lock, CLI_RUN_LOG, &path));
  return conclude(cli, folder, path, cli_is_root(cli) ? cut_after(path, number) : 0);
}
