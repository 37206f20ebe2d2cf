/* Keeping an output from replacing what the user would miss. --force, which every subcommand has, lets it.
 * Both calls are collective, come after cli_start(), and accept a NULL path, which is no output. */
#ifndef LQ_CLI_PROTECT_H
#define LQ_CLI_PROTECT_H

#include "cli/frame/cli.h"

/* Before any work: refuse a path that cannot be written, one that holds a file of another @p kind, and for LQ_KIND_SVG
 * one whose extension names another format. An empty file may be replaced. */
lq_status cli_protect(cli_run *cli, const char *path, lq_file_kind kind);

/* Before @p gauge is written: the same for LQ_KIND_GAUGE, and refuse a gauge file with other links. */
lq_status cli_protect_links(cli_run *cli, const char *path, const lq_gauge *gauge);

#endif
