/* The text of --help. */
#include "cli/frame/options.h"
#include "cli/frame/output.h"

enum { PAGE_WIDTH = 100, HELP_COLUMN = 28, SUMMARY_COLUMN = 16 };

/* The cursor is at @p indent already. */
static void print_wrapped(cli_run *cli, const char *text, int indent) {
  int column = indent;
  while (*text) {
    const int length = (int)strcspn(text, " \n");
    if (column > indent && column + 1 + length > PAGE_WIDTH) {
      cli_print(cli, "\n%*s", indent, "");
      column = indent;
    }
    cli_print(cli, "%s%.*s", column > indent ? " " : "", length, text);
    column += length + (column > indent);
    text += length;
    if (*text == '\n') {
      cli_print(cli, "\n%*s", indent, "");
      column = indent;
    }
    if (*text) text++;
  }
  cli_print(cli, "\n");
}

static void print_entry(cli_run *cli, const char *label, const char *text, int column) {
  if ((int)strlen(label) + 4 > column)
    cli_print(cli, "  %s\n%*s", label, column, "");
  else
    cli_print(cli, "  %-*s", column - 2, label);
  print_wrapped(cli, text, column);
}

static void print_group(cli_run *cli, const cli_group *group) {
  cli_print(cli, "\n%s:\n", group->title);
  for (const cli_option *option = group->options; option->name; option++) {
    g_autofree char *label = g_strconcat("--", option->name, option->value ? " " : NULL, option->value, NULL);
    print_entry(cli, label, option->help, HELP_COLUMN);
  }
}

void cli_help_overview(cli_run *cli, const cli_command *const *commands, size_t count) {
  cli_print(cli, "Usage: lattiq SUBCOMMAND [OPTION...] [ARGUMENT...]\n\n"
                 "Lattice QCD on CPUs, GPUs and clusters.\n\nSubcommands:\n");
  for (size_t i = 0; i < count; i++) print_entry(cli, commands[i]->name, commands[i]->summary, SUMMARY_COLUMN);
  cli_print(cli, "\n'lattiq SUBCOMMAND --help' gives the options, and 'lattiq --version' the version.\n"
                 "Exit status: 0 success, 2 a bad option or input, 3 not converged, 1 anything else.\n");
}

void cli_help_command(cli_run *cli) {
  const cli_command *command = cli->command;
  cli_print(cli, "Usage: lattiq %s [OPTION...] %s\n\n", command->name, command->operands);
  print_wrapped(cli, command->description ? command->description : command->summary, 0);
  if (command->example) cli_print(cli, "\nExample:\n  %s\n", command->example);
  for (int i = 0; i < CLI_MAX_GROUPS && command->groups[i]; i++) print_group(cli, command->groups[i]);
  print_group(cli, &cli_common_group);
}
