/* The text of --help. */
#include "cli/frame/options.h"
#include "cli/frame/output.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80, LEAST_WIDTH = 40, LEAST_TEXT_WIDTH = 32 };
enum { HELP_COLUMN = 28, SUMMARY_COLUMN = 16, NARROW_COLUMN = 6 };

static int page_width(void) {
  const gint64 asked = g_ascii_strtoll(g_getenv("COLUMNS") ? g_getenv("COLUMNS") : "", NULL, 10);
  struct winsize window = { 0 };
  const int terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : USUAL_WIDTH;
  return (int)CLAMP(asked > 0 ? asked : terminal, LEAST_WIDTH, G_MAXSHORT);
}

/* The cursor is at @p column, and further lines start at @p indent. */
static void print_wrapped(cli_run *cli, const char *text, int column, int indent) {
  const int width = page_width();
  for (bool first = true; *text;) {
    const int length = (int)strcspn(text, " \n");
    if (!first && column + 1 + length > width) {
      cli_print(cli, "\n%*s", indent, "");
      column = indent;
      first = true;
    }
    cli_print(cli, "%s%.*s", first ? "" : " ", length, text);
    column += length + !first;
    text += length;
    first = *text == '\n';
    if (first) {
      cli_print(cli, "\n%*s", indent, "");
      column = indent;
    }
    if (*text) text++;
  }
  cli_print(cli, "\n");
}

/* Up to the next blank that is outside quotes, or the end of the line. */
static int shell_word_length(const char *text) {
  char quote = 0;
  int length = 0;
  for (; text[length] && text[length] != '\n' && (quote || text[length] != ' '); length++)
    if (text[length] == quote || (!quote && strchr("'\"", text[length]))) quote = quote ? '\0' : text[length];
  return length;
}

/* Lines are continued as in a shell, so that the command can be pasted. */
static void print_example(cli_run *cli, const char *text) {
  const int width = page_width() - (int)strlen(" \\");
  int column = 0;
  for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
    const int length = shell_word_length(text);
    const bool continued = column > 0 && column + 1 + length > width;
    cli_print(cli, "%s%.*s", continued ? " \\\n    " : column ? " " : "  ", length, text);
    column = (continued ? 4 : column ? column + 1 : 2) + length;
    text += length;
    if (*text != '\n') continue;
    cli_print(cli, "%c", *text++);
    column = 0;
  }
  cli_print(cli, "\n");
}

static void print_entry(cli_run *cli, const char *label, const char *text, int column) {
  if (page_width() - column < LEAST_TEXT_WIDTH) column = NARROW_COLUMN;
  if ((int)strlen(label) + 4 > column)
    cli_print(cli, "  %s\n%*s", label, column, "");
  else
    cli_print(cli, "  %-*s", column - 2, label);
  print_wrapped(cli, text, column, column);
}

static void print_group(cli_run *cli, const cli_group *group) {
  g_autofree char *title = g_strconcat("\n", group->title, ":", NULL);
  print_wrapped(cli, title, 0, 0);
  for (const cli_option *option = group->options; option->name; option++) {
    g_autofree char *label = g_strconcat("--", option->name, option->value ? " " : NULL, option->value, NULL);
    print_entry(cli, label, option->help, HELP_COLUMN);
  }
}

static void print_usage(cli_run *cli, const char *name, const char *operands) {
  g_autofree char *usage = g_strdup_printf("Usage: lattiq %s [OPTION...] %s", name, operands);
  print_wrapped(cli, usage, 0, (int)strlen("Usage: "));
  cli_print(cli, "\n");
}

void cli_help_overview(cli_run *cli, const cli_command *const *commands, size_t count) {
  print_usage(cli, "SUBCOMMAND", "[ARGUMENT...]");
  print_wrapped(cli, "Lattice QCD on CPUs, GPUs and clusters.\n\nSubcommands:", 0, 0);
  for (size_t i = 0; i < count; i++) print_entry(cli, commands[i]->name, commands[i]->summary, SUMMARY_COLUMN);
  print_wrapped(cli,
                "\n'lattiq SUBCOMMAND --help' gives the options, and 'lattiq --version' the version.\n"
                "Exit status: 0 success, 2 a bad option or input, 3 not converged, 1 anything else.",
                0, 0);
}

void cli_help_command(cli_run *cli) {
  const cli_command *command = cli->command;
  print_usage(cli, command->name, command->operands);
  print_wrapped(cli, command->description ? command->description : command->summary, 0, 0);
  if (command->example) {
    cli_print(cli, "\nExample:\n");
    print_example(cli, command->example);
  }
  for (int i = 0; i < CLI_MAX_GROUPS && command->groups[i]; i++) print_group(cli, command->groups[i]);
  print_group(cli, &cli_common_group);
}
