/* Splitting the command line into options and operands. Values stay bytes, so that any path works in any locale. */
#include "cli/frame/options.h"

static const cli_option common_options[] = {
  { "backend", "NAME",
    "cpu, cuda or any plugin's name. Else LATTIQ_BACKEND, the configuration file, or the best one that works here." },
  { "comm", "NAME", "single or mpi. Else LATTIQ_COMM, the configuration file, or mpi under an MPI launcher." },
  { "ranks", "XxYxZxT", "The rank grid. By default the one with the least surface." },
  { "threads", "N", "CPU threads per rank. By default the cores that this rank may use." },
  { "no-tune", NULL, "Use default launch shapes, with no tuning. Also LATTIQ_TUNE=0." },
  { "force", NULL, "Let an output replace a file of another kind, or a gauge file with other links." },
  { "verbose", NULL, "Say more on standard error, each kernel's time, GFLOP/s and GB/s included." },
  { "quiet", NULL, "Say only warnings and errors on standard error." },
  { "json", NULL, "Print the results as one JSON object." },
  { "help", NULL, "Print this text." },
  { NULL, NULL, NULL },
};
const cli_group cli_common_group = { "Options of every subcommand", common_options };

static gboolean keep_value(const char *option, const char *value, gpointer user, G_GNUC_UNUSED GError **error) {
  cli_run *cli = user;
  const char *name = strcmp(option, "-h") == 0 ? "help" : option + 2;
  /* "--out --json" is far more likely a forgotten value than a file of that name. */
  if (value && (!*value || g_str_has_prefix(value, "--")))
    cli_fail(cli, LQ_ERR_ARGUMENT, "%s needs a value; see 'lattiq %s --help'", option, cli->command->name);
  GPtrArray *values = g_hash_table_lookup(cli->values, name);
  if (!values) {
    values = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(cli->values, g_strdup(name), values);
  }
  g_ptr_array_add(values, g_strdup(value ? value : ""));
  return TRUE;
}

/* GOption would take --quiet=no to mean --quiet. */
static void refuse_switch_value(cli_run *cli, const char *name, char *const *argv) {
  g_autofree char *prefix = g_strdup_printf("--%s=", name);
  for (; *argv && strcmp(*argv, "--") != 0; argv++)
    if (g_str_has_prefix(*argv, prefix)) cli_fail(cli, LQ_ERR_ARGUMENT, "--%s takes no value; give it alone", name);
}

static void add_group(cli_run *cli, GOptionGroup *parser, const cli_group *group, char *const *argv) {
  for (const cli_option *option = group->options; option->name; option++) {
    const GOptionEntry entries[2] = { { .long_name = option->name,
                                        .short_name = strcmp(option->name, "help") == 0 ? 'h' : 0,
                                        .flags = option->value ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
                                        .arg = G_OPTION_ARG_CALLBACK,
                                        .arg_data = (gpointer)keep_value } };
    g_option_group_add_entries(parser, entries);
    if (!option->value) refuse_switch_value(cli, option->name, argv);
  }
}

static lq_status count_operands(cli_run *cli) {
  const cli_command *command = cli->command;
  if (cli->operand_count < command->min_operands)
    return cli_fail(cli, LQ_ERR_ARGUMENT, "%s needs %s; see 'lattiq %s --help'", command->name, command->operands,
                    command->name);
  if (cli->operand_count > command->max_operands)
    return cli_fail(cli, LQ_ERR_ARGUMENT, "'%s' is one argument too many; see 'lattiq %s --help'",
                    cli->operands[command->max_operands], command->name);
  return LQ_OK;
}

lq_status cli_parse(cli_run *cli, int argc, char **argv) {
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  GOptionGroup *parser = g_option_group_new("", "", "", cli, NULL);
  g_option_context_set_main_group(context, parser);
  g_option_context_set_help_enabled(context, FALSE);
  for (int i = 0; i < CLI_MAX_GROUPS && cli->command->groups[i]; i++)
    add_group(cli, parser, cli->command->groups[i], argv);
  add_group(cli, parser, &cli_common_group, argv);
  const GOptionEntry operands[2] = {
    { .long_name = G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = (gpointer)&cli->operands }
  };
  g_option_group_add_entries(parser, operands);

  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse(context, &argc, &argv, &error)) {
    error->message[0] = g_ascii_tolower(error->message[0]);
    return cli_fail(cli, LQ_ERR_ARGUMENT, "%s; see 'lattiq %s --help'", error->message, cli->command->name);
  }
  if (!cli->operands) cli->operands = g_new0(char *, 1);
  cli->operand_count = (int)g_strv_length(cli->operands);
  return cli->status != LQ_OK || cli_given(cli, "help") ? cli->status : count_operands(cli);
}
