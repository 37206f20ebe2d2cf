#include "cli/ensemble/survey.h"

#include "cli/files/gauge_file.h"

lq_status cli_name_file(cli_run *cli, lq_status status, const char *path) {
  if (status == LQ_OK || strstr(lq_last_error(), path)) return status;
  return cli_fail(cli, status, "%s: %s", path, lq_last_error());
}

void cli_show_file(cli_run *cli, const char *doing, int index, int count) {
  g_autofree char *task = g_strdup_printf("%s %d of %d", doing, index + 1, count);
  cli_progress_part(cli, task, index, count);
  cli_progress(cli, task, 0);
}

lq_status cli_check_same_size(cli_run *cli, const char *path, const int size[4], const char *first_path,
                              const int first[4]) {
  if (memcmp(size, first, 4 * sizeof *size) == 0) return LQ_OK;
  return cli_fail(cli, LQ_ERR_INPUT, "%s has the size %dx%dx%dx%d, and %s has %dx%dx%dx%d; give files of one ensemble",
                  path, size[0], size[1], size[2], size[3], first_path, first[0], first[1], first[2], first[3]);
}

/* What the library has to say of the file, it said when that was first read. */
lq_status cli_gauge_read_again(cli_run *cli, const char *path, const lq_read_options *options, const cli_record *record,
                               lq_gauge **out, lq_file_info *info) {
  cli->muted = true;
  const lq_status status = cli_gauge_read(cli, path, options, out, info);
  cli->muted = false;
  CLI_TRY(cli_name_file(cli, status, path));
  if (info->fingerprint == g_ascii_strtoull(record->checksum, NULL, 16)) return LQ_OK;
  return cli_fail(cli, LQ_ERR_INPUT, "%s has changed while this job ran; run it again when the files are complete",
                  path);
}
