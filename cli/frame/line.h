/* The way back to a command line, for files that say how they were made. The caller frees both texts. */
#ifndef LQ_CLI_LINE_H
#define LQ_CLI_LINE_H

#include "cli/frame/cli.h"

/* The word as a shell needs it, with no quotes unless it does. */
char *cli_quote(const char *word);

/* All of this run's options, each after a blank. Those of an --input file stand in its place. */
char *cli_options_line(const cli_run *cli);

#endif
