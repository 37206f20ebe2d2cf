/* The frame of the lattiq command. A subcommand is one file that defines a cli_command, and one line in commands.h.
 *
 * Its `run` reads the options (options.h), calls cli_start(), does the work on every rank, and states the results
 * twice: as JSON members of cli->json and as text (output.h). The frame sends out the one that was asked for. */
#ifndef LQ_CLI_H
#define LQ_CLI_H

#include "core/runtime/cleanup.h"

#include <json-glib/json-glib.h>
#include <lattiq/lattiq.h>

#define CLI_TRY(call)                                                                                                  \
  do {                                                                                                                 \
    const lq_status cli_tried = (call);                                                                                \
    if (cli_tried != LQ_OK) return cli_tried;                                                                          \
  } while (0)

typedef struct cli_option {
  const char *name;  /* without the dashes; NULL ends a list */
  const char *value; /* what --help calls its value, or NULL for a switch */
  const char *help;
} cli_option;

typedef struct cli_group {
  const char *title;
  const cli_option *options;
} cli_group;

typedef struct cli_run cli_run;

enum { CLI_MAX_GROUPS = 12, CLI_ANY_NUMBER = G_MAXINT };

typedef struct cli_command {
  const char *name;
  const char *operands; /* for the usage line: "FILE...", or "" */
  int min_operands, max_operands;
  const char *summary;                     /* one line, for the list of subcommands */
  const char *description;                 /* paragraphs for --help, which wraps each line; may be NULL */
  const char *example;                     /* may be NULL */
  const cli_group *groups[CLI_MAX_GROUPS]; /* beside the options of every subcommand */
  lq_status (*run)(cli_run *cli);
} cli_command;

struct cli_run {
  const cli_command *command;
  char **operands;
  int operand_count;
  lq_context_options options; /* filled from the command line; change it, halo_depth say, before cli_start() */
  lq_context *context;        /* from cli_start() on; the frame frees it */
  JsonObject *json;           /* the frame adds version, backend, ranks, command and warnings */
  bool wants_json;
  bool json_on_failure; /* send the JSON even though `run` fails: the failure is the result */
  bool muted;           /* drop the log lines, of a step that has been made before */

  /* The frame's own. */
  GHashTable *values; /* an option's name to the GPtrArray of the values that it was given */
  GArray *origins;    /* with --input, the line of each option and operand; else NULL */
  lq_status status;   /* the first cli_fail() */
  char *message;
  int grid[4];
  JsonArray *warnings; /* of the command and of the library */
  struct cli_bar *bar;
};

/* Record why the run fails and return @p status. The first failure is the one reported, and cli_start() returns it.
 * A status that comes from the library needs only to be returned. */
lq_status cli_fail(cli_run *cli, lq_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Return the first error in the options read so far, or else make cli->context. */
lq_status cli_start(cli_run *cli);

/* After a step that one rank can fail alone, with cli_fail(): all ranks get the first failing rank's status. */
lq_status cli_agree(cli_run *cli, lq_status status);

/* Make *flag true on every rank if it is on any. */
lq_status cli_any_rank(const cli_run *cli, bool *flag);

/* Whether this is rank 0, which alone prints and writes the command's own files. */
bool cli_is_root(const cli_run *cli);

/* Refuse a lattice of @p size unless the backend has room for this many bytes a site, with what it holds already. */
lq_status cli_require_memory(cli_run *cli, const int size[4], double site_bytes);

/* Name the rank grid in the JSON. Call it once the lattice is known. */
void cli_set_geometry(cli_run *cli, const lq_geometry *geometry);

/* ---- Standard error (log.c) ---- */

/* One line from rank 0, if the verbosity lets it through. A warning also goes into the JSON. */
void cli_log(cli_run *cli, lq_log_level level, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Draw the progress bar, if standard error is a terminal. The library's progress comes here by itself. */
void cli_progress(cli_run *cli, const char *task, double done);

/* Make the progress that follows count as part @p index of @p count equal parts of @p task. NULL ends that. */
void cli_progress_part(cli_run *cli, const char *task, int index, int count);

/* For the frame: set the callbacks in cli->options; wipe the bar from the terminal; let go of it. */
void cli_log_open(cli_run *cli);
void cli_progress_clear(cli_run *cli);
void cli_log_close(cli_run *cli);

#endif
