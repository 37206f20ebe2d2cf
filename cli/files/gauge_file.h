/* Gauge files on the command line. */
#ifndef LQ_CLI_GAUGE_FILE_H
#define LQ_CLI_GAUGE_FILE_H

#include "cli/frame/cli.h"

/* --format, --size, --ignore-checksum, --reunitarize and --any-links; and the same for a subcommand with a --size of
 * its own. */
extern const cli_group cli_gauge_file_group, cli_gauge_file_group_without_size;

/* Their values, for lq_gauge_read(). Call it before cli_start(). */
lq_read_options cli_gauge_file_options(cli_run *cli);

/* The value of an option that names a format, such as --to. */
lq_file_format cli_format(cli_run *cli, const char *name, lq_file_format fallback);

/* The values of --basis, in the order of lq_basis, and NULL. */
extern const char *const cli_basis_names[];

/* Whether both paths lead to one file that exists, by any spelling or link. Either may be NULL. */
bool cli_same_file(const char *a, const char *b);

/* lq_gauge_read(), and cli_set_geometry(). @p info may be NULL. */
lq_status cli_gauge_read(cli_run *cli, const char *path, const lq_read_options *options, lq_gauge **out,
                         lq_file_info *info);

/* info.c: read a file, with any links and a stored time sign kept, and give the results of `lattiq info`. */
lq_status cli_gauge_report(cli_run *cli, const char *path, const lq_read_options *options);

#endif
