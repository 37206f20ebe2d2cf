/* Stating a set of correlators. */
#ifndef LQ_CLI_QUARK_ROWS_H
#define LQ_CLI_QUARK_ROWS_H

#include "cli/frame/cli.h"

/* Each row as a member of @p object. A name with slashes stands inside objects, and the partners in a list. Two rows
 * that end in "/re" and "/im" become one of pairs. */
void cli_correlators_json(JsonObject *object, const lq_correlators *correlators);

/* A table for each group of rows. */
void cli_correlators_print(cli_run *cli, const lq_correlators *correlators);

#endif
