/* The lattiq command. It never calls setlocale(), so it reads and prints numbers the same everywhere. */
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/frame/process.h"

#include <stdio.h>

#define COMMAND(name) extern const cli_command cli_##name##_command;
#include "cli/commands/commands.h"
#undef COMMAND

static const cli_command *const commands[] = {
#define COMMAND(name) &cli_##name##_command,
#include "cli/commands/commands.h"
#undef COMMAND
};

enum { ROOT_HEAD_START_MICROSECONDS = 500000, LAUNCHER_REACTION_MICROSECONDS = 4000000 };

static int exit_status(lq_status status) {
  switch (status) {
  case LQ_OK:
    return 0;
  case LQ_ERR_ARGUMENT:
  case LQ_ERR_INPUT:
  case LQ_ERR_GEOMETRY:
  case LQ_ERR_UNSUPPORTED:
    return CLI_EXIT_BAD_INPUT;
  case LQ_ERR_CONVERGENCE:
    return CLI_EXIT_NOT_CONVERGED;
  default:
    return CLI_EXIT_OTHER;
  }
}

static lq_status find_command(cli_run *cli, const char *name) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    if (name && g_ascii_strcasecmp(name, commands[i]->name) == 0) cli->command = commands[i];
    g_string_append_printf(names, "%s%s", i ? ", " : "", commands[i]->name);
  }
  if (cli->command) return LQ_OK;
  if (!name || name[0] == '-')
    return cli_fail(cli, LQ_ERR_ARGUMENT, "name a subcommand first: %s; see 'lattiq --help'", names->str);
  return cli_fail(cli, LQ_ERR_ARGUMENT, "there is no subcommand '%s'; choose one of %s", name, names->str);
}

static void read_common_options(cli_run *cli) {
  lq_context_options *options = &cli->options;
  options->backend = cli_word_or_text(cli, "backend", NULL, CLI_WORDS("cpu", "cuda", "opencl"));
  options->comm = cli_word_or_text(cli, "comm", NULL, CLI_WORDS("single", "mpi"));
  cli_size(cli, "ranks", options->ranks);
  options->threads = cli_integer(cli, "threads", 0, 1, G_MAXINT);
  options->device = cli_integer(cli, "device", 0, 0, G_MAXINT);
  options->device_given = cli_given(cli, "device");
  options->no_tune = cli_given(cli, "no-tune");
  if (cli_given(cli, "verbose")) options->log_level = LQ_LOG_VERBOSE;
  if (cli_given(cli, "quiet")) options->log_level = LQ_LOG_WARNING;
  if (cli_given(cli, "verbose") && cli_given(cli, "quiet"))
    cli_fail(cli, LQ_ERR_ARGUMENT, "--verbose and --quiet are both given; leave one out");
  cli->wants_json = cli_given(cli, "json");
}

static void print_json(cli_run *cli) {
  cli_json_text(cli->json, "version", lq_version());
  if (cli->context && json_object_get_null_member(cli->json, "backend"))
    cli_json_text(cli->json, "backend", lq_context_backend(cli->context));
  cli_json_integers(cli->json, "ranks", cli->grid, 4);
  json_object_set_array_member(cli->json, "warnings", json_array_ref(cli->warnings));
  g_autofree char *text = cli_json_format(cli->json);
  if (cli_is_root(cli)) (void)puts(text);
}

static lq_status run_command(cli_run *cli) {
  read_common_options(cli);
  CLI_TRY(cli->status);
  lq_status status = cli->command->run(cli);
  if (status == LQ_OK) status = cli->status;
  cli_progress_clear(cli);
  if (cli->wants_json && (status == LQ_OK || cli->json_on_failure)) print_json(cli);
  return status;
}

static lq_status dispatch(cli_run *cli, int argc, char **argv) {
  const char *first = argc > 1 ? argv[1] : "";
  const bool help = g_strv_contains(CLI_WORDS("--help", "-h", "help"), first);
  if (strcmp(first, "--version") == 0) {
    cli_print(cli, "lattiq %s\n", lq_version());
    return LQ_OK;
  }
  if (help && argc == 2) {
    cli_help_overview(cli, commands, G_N_ELEMENTS(commands));
    return LQ_OK;
  }
  CLI_TRY(find_command(cli, argv[help ? 2 : MIN(argc, 1)]));
  if (!help) CLI_TRY(cli_parse(cli, argc - 1, argv + 1));
  if (!help && !cli_given(cli, "help")) return run_command(cli);
  cli_help_command(cli);
  return LQ_OK;
}

/* Rank 0 speaks for all, but it may never learn of another rank's LQ_ERR_COMM. */
static void report_failure(cli_run *cli, lq_status status) {
  const bool root = cli_is_root(cli);
  const bool cut_off = status == LQ_ERR_COMM;
  cli_progress_clear(cli);
  /* A launcher kills the job when the first rank fails, so let rank 0 have its say before another one ends. If MPI
   * cannot start here, it most likely cannot there either, and the launcher then spares the user this rank's copy. */
  if (!root) g_usleep(cut_off && !cli->context ? LAUNCHER_REACTION_MICROSECONDS : ROOT_HEAD_START_MICROSECONDS);
  g_autofree char *message = cli_message_with_origin(cli, cli->message ? cli->message : lq_last_error());
  if (root || cut_off) (void)fprintf(stderr, "lattiq: error: %s\n", message);
}

int main(int argc, char **argv) {
  cli_process_prepare();
  cli_run cli = { .options = LQ_INIT(lq_context_options),
                  .json = json_object_new(),
                  .values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
                  .grid = { 1, 1, 1, 1 } };
  cli.options.log_level = LQ_LOG_INFO;
  cli_log_open(&cli);
  /* These stand first in the output. */
  for (const char *const *key = CLI_WORDS("version", "backend", "ranks"); *key; key++)
    json_object_set_null_member(cli.json, *key);
  JsonArray *command = cli_json_array(cli.json, "command");
  for (int i = 1; i < argc; i++) cli_json_append_text(command, argv[i]);

  lq_status status = dispatch(&cli, argc, argv);
  if (status == LQ_OK)
    status = cli_process_flush(&cli);
  else
    (void)fflush(stdout);
  if (status != LQ_OK) report_failure(&cli, status);

  lq_context_free(cli.context);
  cli_log_close(&cli);
  json_object_unref(cli.json);
  g_hash_table_unref(cli.values);
  g_strfreev(cli.operands);
  g_clear_pointer(&cli.origins, g_array_unref);
  g_free(cli.message);
  return exit_status(status);
}
