#include "cli/quark/parameters.h"

#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/frame/values.h"

double cli_keep_number(cli_quark *quark, const char *name, double value, double absent) {
  if (value != absent) cli_json_number(quark->parameters, name, value);
  return value;
}

int cli_keep_choice(cli_run *cli, cli_quark *quark, const char *name, const char *const *words) {
  const int index = cli_choice(cli, name, 0, words);
  cli_json_text(quark->parameters, name, words[index]);
  return index;
}

void cli_keep_list(const cli_quark *quark, const char *name, const double *values, int count) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < count; i++) {
    g_autofree char *number = cli_format_number(values[i]);
    g_string_append_printf(text, "%s%s", i ? "," : "", number);
  }
  if (count > 0) cli_json_text(quark->parameters, name, text->str);
}

void cli_keep_steps(cli_run *cli, cli_quark *quark, const char *name, double *strength, int *steps) {
  if (cli_strength_steps(cli, name, strength, steps))
    cli_keep_list(quark, name, (const double[]){ *strength, *steps }, 2);
}
