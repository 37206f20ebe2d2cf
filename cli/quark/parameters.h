/* What the files that read a quark's options share. The `keep` calls put a value among its parameters. */
#ifndef LQ_CLI_QUARK_PARAMETERS_H
#define LQ_CLI_QUARK_PARAMETERS_H

#include "cli/quark/quark.h"

/* Unless it is the one that leaving the option out gives. This returns the value. */
double cli_keep_number(cli_quark *quark, const char *name, double value, double absent);

/* Read a choice, whose default is the first word. */
int cli_keep_choice(cli_run *cli, cli_quark *quark, const char *name, const char *const *words);

void cli_keep_list(const cli_quark *quark, const char *name, const double *values, int count);

/* Read a strength and a number of steps, if they are given. */
void cli_keep_steps(cli_run *cli, cli_quark *quark, const char *name, double *strength, int *steps);

/* action.c */
bool cli_action_takes(lq_action action, const char *option);
bool cli_action_is_staggered(lq_action action);

/* partners.c */
void cli_read_partners(cli_run *cli, cli_quark *quark);

#endif
