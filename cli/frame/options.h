/* Reading the options of a subcommand. Each getter returns the last value given, or its fallback. A bad value is
 * recorded with cli_fail() and gives the fallback, so read them all and let cli_start() report the first. */
#ifndef LQ_CLI_OPTIONS_H
#define LQ_CLI_OPTIONS_H

#include "cli/frame/cli.h"

/* Also the value of a switch. An option that the subcommand does not have was not given. */
bool cli_given(const cli_run *cli, const char *name);

/* The bytes as they were typed, never empty. */
const char *cli_text(const cli_run *cli, const char *name, const char *fallback);

/* For an option that adds up: its value number @p index, or NULL after the last. */
const char *cli_text_at(const cli_run *cli, const char *name, int index);

double cli_number(cli_run *cli, const char *name, double fallback); /* finite */
double cli_positive(cli_run *cli, const char *name, double fallback);
int cli_integer(cli_run *cli, const char *name, int fallback, int min, int max);
uint64_t cli_seed(cli_run *cli, const char *name, uint64_t fallback);

/* The value's place in @p words, which end with NULL. Its letter case does not matter. */
int cli_choice(cli_run *cli, const char *name, int fallback, const char *const *words);
#define CLI_WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* For an option that takes some words or else any text, such as a path: the entry of @p words that the value is in any
 * letter case, unless a file has just that name; or else the value itself. */
const char *cli_word_or_text(const cli_run *cli, const char *name, const char *fallback, const char *const *words);

/* As cli_choice(), for one of a few numbers, "64", "32": the number itself. */
int cli_choice_number(cli_run *cli, const char *name, int fallback, const char *const *words);

/* These return whether a good value was given, and else leave their results alone. */
bool cli_size(cli_run *cli, const char *name, int size[4]);                        /* 8x8x8x16 */
bool cli_integers(cli_run *cli, const char *name, int count, int *values);         /* 1,0,-2 */
bool cli_numbers(cli_run *cli, const char *name, int count, double *values);       /* 0.5,0,1 */
bool cli_strength_steps(cli_run *cli, const char *name, double *strength, int *n); /* 0.1,2 */

/* Fail unless the option was given. @p who needs it: "generate", "--action clover". */
void cli_require(cli_run *cli, const char *name, const char *who);

/* Fail if the option was given: "--NAME has no effect WHY; leave it out". */
void cli_forbid(cli_run *cli, const char *name, const char *why);

/* Fail with "--NAME is 'VALUE'; give WANTED". */
void cli_bad_value(cli_run *cli, const char *name, const char *wanted);

/* ---- The command line as a whole (arguments.c, help.c) ---- */

extern const cli_group cli_common_group;

/* Sort what follows the subcommand's name into cli->values and cli->operands. */
lq_status cli_parse(cli_run *cli, int argc, char **argv);

/* The message of a failure, and the line of an --input file that has what it speaks of. The caller frees it. */
char *cli_message_with_origin(const cli_run *cli, const char *message);

void cli_help_overview(cli_run *cli, const cli_command *const *commands, size_t count);
void cli_help_command(cli_run *cli);

#endif
