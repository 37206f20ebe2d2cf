/* What a run has done so far, as lines of text. Its file only grows, so that a save costs no more late in a run than
 * early. A checkpoint names the length and the sum of the part that belongs to it. docs/gauge-fields.md has the
 * format. */
#ifndef LQ_CLI_RUN_HISTORY_H
#define LQ_CLI_RUN_HISTORY_H

#include "cli/frame/cli.h"

enum { CLI_DIGEST_DIGITS = 16 };

typedef struct cli_saved {
  int number;                         /* of updates after the warm-up */
  char digest[CLI_DIGEST_DIGITS + 1]; /* of the file */
} cli_saved;

typedef struct cli_history {
  GArray *plaquettes;   /* of double, one for each update, the warm-up included; NaN for one that is lost */
  GArray *trajectories; /* of lq_trajectory, for HMC: see cli_history_trajectory() */
  GArray *saved;        /* of cli_saved */
  GString *text;
  GChecksum *sum; /* of the updates' lines */
  size_t written; /* how much of the text the file has */
} cli_history;

void cli_history_init(cli_history *history);
void cli_history_clear(cli_history *history);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_history, cli_history_clear)

void cli_history_add_update(cli_history *history, double plaquette);
/* What the last update was, if it was a trajectory. Its iterations are not kept. */
void cli_history_add_trajectory(cli_history *history, const lq_trajectory *trajectory);
void cli_history_add_file(cli_history *history, const cli_saved *file);

/* That of an update, counted from 0. One that is lost has NaN for all its numbers. */
const lq_trajectory *cli_history_trajectory(const cli_history *history, int index);

/* plot.c: the caller frees the text. */
char *cli_history_svg(const cli_history *history, int warmup, const char *caption);

/* The SHA-256 of the updates' lines, in hexadecimal, which the caller frees. Files have time stamps, so their digests
 * would make equal chains have unequal checkpoints. */
char *cli_history_sum(const cli_history *history);

/* Fill an empty history from its text, and say whether that is well formed. */
bool cli_history_parse(cli_history *history, const char *text, size_t bytes);

/* Bring the file up to date, and on to the disk. Returns 0 or an errno. Like all of the above it is local. */
int cli_history_write(cli_history *history, const char *path);

#endif
