/* Going through the gauge files of an ensemble: what `spectrum`, `measure` and `flow` share. */
#ifndef LQ_CLI_SURVEY_H
#define LQ_CLI_SURVEY_H

#include "cli/archive/archive.h"

/* Return @p status, which comes from the library, with the @p path in its message. */
lq_status cli_name_file(cli_run *cli, lq_status status, const char *path);

/* The progress that follows is that of file @p index of @p count. */
void cli_show_file(cli_run *cli, const char *doing, int index, int count);

/* Refuse a file whose size is not that of the first. */
lq_status cli_check_same_size(cli_run *cli, const char *path, const int size[4], const char *first_path,
                              const int first[4]);

/* cli_gauge_read() of a file that has been read before, and has the @p record. It is refused if it has changed. */
lq_status cli_gauge_read_again(cli_run *cli, const char *path, const lq_read_options *options, const cli_record *record,
                               lq_gauge **out, lq_file_info *info);

#endif
