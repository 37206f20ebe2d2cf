#include "cli/frame/line.h"

#include "cli/frame/options.h"

char *cli_quote(const char *word) {
  const size_t plain = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_");
  return plain > 0 && !word[plain] ? g_strdup(word) : g_shell_quote(word);
}

static void append_group(const cli_run *cli, const cli_group *group, GString *line) {
  for (const cli_option *option = group->options; option->name; option++) {
    const char *value = NULL;
    for (int i = 0; strcmp(option->name, "input") != 0 && (value = cli_text_at(cli, option->name, i)); i++) {
      g_autofree char *quoted = cli_quote(value);
      g_string_append_printf(line, " --%s", option->name);
      if (option->value) g_string_append_printf(line, " %s", quoted);
    }
  }
}

char *cli_options_line(const cli_run *cli) {
  GString *line = g_string_new(NULL);
  for (int i = 0; i < CLI_MAX_GROUPS && cli->command->groups[i]; i++) append_group(cli, cli->command->groups[i], line);
  append_group(cli, &cli_common_group, line);
  return g_string_free(line, FALSE);
}
