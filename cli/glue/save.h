/* Writing links that a subcommand has changed: the OUT of `fix`, and --save of `flow`. */
#ifndef LQ_CLI_GLUE_SAVE_H
#define LQ_CLI_GLUE_SAVE_H

#include "cli/frame/cli.h"

/* For the help of --to. */
#define CLI_SAVE_FORMATS "ildg (default), scidac, nersc, milc or any other format of 'lattiq convert'."

/* Collective, before the work: refuse a @p path that cannot be written, or is the first operand. */
lq_status cli_save_check(cli_run *cli, const char *path);

/* Collective, once the lattice is known: refuse a disk with no room. *occupied says whether a gauge file is in the way,
 * with no --force. Unless that looks like the job's own result, end with cli_save_refuse() before the work. */
lq_status cli_save_claim(cli_run *cli, const char *path, lq_file_format format, const int size[4], bool *occupied);
lq_status cli_save_refuse(cli_run *cli, const char *path);

/* Collective. The file has 64 bits where the format has them, and the label and the number of the @p input. */
lq_status cli_save(cli_run *cli, const char *path, lq_file_format format, const lq_gauge *gauge,
                   const lq_file_info *input);

#endif
