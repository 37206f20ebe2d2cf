/* The file of --input: its text, split into words as a shell would. */
#ifndef LQ_CLI_INPUT_H
#define LQ_CLI_INPUT_H

#include "cli/frame/cli.h"

typedef struct cli_word {
  char *text;
  char *pattern; /* for glob(), if it has a *, ? or [ that is not quoted; else NULL */
  int line;      /* where it starts, from 1 on; 0 on the command line */
  bool quoted;   /* in whole or in part */
  bool at_home;  /* it starts with a ~/ that is not quoted */
} cli_word;

/* An empty GArray of cli_word, which owns their texts. */
GArray *cli_words_new(void);

/* Append the words of the file at @p path, or of the @p length bytes that it holds. *total counts the bytes of all the
 * files of a command. */
lq_status cli_input_read(cli_run *cli, const char *path, size_t *total, GArray *words);
lq_status cli_input_split(cli_run *cli, const char *path, const char *bytes, size_t length, GArray *words);

#endif
