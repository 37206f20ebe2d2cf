/* Typed values of options. */
#include "cli/frame/options.h"

#include "cli/frame/values.h"

bool cli_given(const cli_run *cli, const char *name) { return g_hash_table_contains(cli->values, name); }

const char *cli_text_at(const cli_run *cli, const char *name, int index) {
  const GPtrArray *values = g_hash_table_lookup(cli->values, name);
  return values && (guint)index < values->len ? g_ptr_array_index(values, index) : NULL;
}

const char *cli_text(const cli_run *cli, const char *name, const char *fallback) {
  const GPtrArray *values = g_hash_table_lookup(cli->values, name);
  return values ? g_ptr_array_index(values, values->len - 1) : fallback;
}

void cli_bad_value(cli_run *cli, const char *name, const char *wanted) {
  const char *text = cli_text(cli, name, "");
  const char *sign = cli_typographic_sign(text);
  cli_fail(cli, LQ_ERR_ARGUMENT, "--%s is '%s'%s%s; give %s", name, text, sign ? ", with the typographic sign " : "",
           sign ? sign : "", wanted);
}

void cli_require(cli_run *cli, const char *name, const char *who) {
  if (!cli_given(cli, name))
    cli_fail(cli, LQ_ERR_ARGUMENT, "%s needs --%s; see 'lattiq %s --help'", who, name, cli->command->name);
}

void cli_forbid(cli_run *cli, const char *name, const char *why) {
  if (cli_given(cli, name)) cli_fail(cli, LQ_ERR_ARGUMENT, "--%s has no effect %s; leave it out", name, why);
}

double cli_number(cli_run *cli, const char *name, double fallback) {
  const char *text = cli_text(cli, name, NULL);
  double value = fallback;
  if (text && !cli_parse_number(text, &value))
    cli_bad_value(cli, name, strchr(text, ',') ? "a number with a decimal point, not a comma" : "a finite number");
  return value;
}

double cli_positive(cli_run *cli, const char *name, double fallback) {
  const double value = cli_number(cli, name, fallback);
  if (value > 0 || !cli_given(cli, name)) return value;
  cli_bad_value(cli, name, "a number above 0");
  return fallback;
}

int cli_integer(cli_run *cli, const char *name, int fallback, int min, int max) {
  const char *text = cli_text(cli, name, NULL);
  int value = 0;
  if (!text) return fallback;
  if (cli_parse_integers(text, ',', 1, &value) && value >= min && value <= max) return value;
  g_autofree char *wanted = g_strdup_printf("a whole number from %d to %d", min, max);
  cli_bad_value(cli, name, wanted);
  return fallback;
}

uint64_t cli_seed(cli_run *cli, const char *name, uint64_t fallback) {
  const char *text = cli_text(cli, name, NULL);
  uint64_t value = 0;
  if (!text) return fallback;
  if (cli_parse_unsigned(text, &value)) return value;
  cli_bad_value(cli, name, "a whole number from 0 to 2^64 - 1");
  return fallback;
}

int cli_choice(cli_run *cli, const char *name, int fallback, const char *const *words) {
  const char *text = cli_text(cli, name, NULL);
  if (!text) return fallback;
  g_autoptr(GString) wanted = g_string_new(NULL);
  for (int i = 0; words[i]; i++) {
    if (g_ascii_strcasecmp(text, words[i]) == 0) return i;
    if (i > 0) g_string_append(wanted, words[i + 1] ? ", " : " or ");
    g_string_append(wanted, words[i]);
  }
  cli_bad_value(cli, name, wanted->str);
  return fallback;
}

const char *cli_word_or_text(const cli_run *cli, const char *name, const char *fallback, const char *const *words) {
  const char *text = cli_text(cli, name, fallback);
  for (; text && *words; words++)
    if (g_ascii_strcasecmp(text, *words) == 0 && !g_file_test(text, G_FILE_TEST_IS_REGULAR)) return *words;
  return text;
}

int cli_choice_number(cli_run *cli, const char *name, int fallback, const char *const *words) {
  const int index = cli_choice(cli, name, -1, words);
  return index < 0 ? fallback : (int)g_ascii_strtoll(words[index], NULL, 10);
}

bool cli_size(cli_run *cli, const char *name, int size[4]) {
  const char *text = cli_text(cli, name, NULL);
  if (!text) return false;
  if (cli_parse_size(text, size)) return true;
  cli_bad_value(cli, name, "four whole numbers above 0, as XxYxZxT");
  return false;
}

bool cli_integers(cli_run *cli, const char *name, int count, int *values) {
  const char *text = cli_text(cli, name, NULL);
  if (!text) return false;
  if (cli_parse_integers(text, ',', count, values)) return true;
  g_autofree char *wanted = g_strdup_printf("%d whole numbers with commas between them", count);
  cli_bad_value(cli, name, wanted);
  return false;
}

bool cli_numbers(cli_run *cli, const char *name, int count, double *values) {
  const char *text = cli_text(cli, name, NULL);
  if (!text) return false;
  if (cli_parse_numbers(text, count, values)) return true;
  g_autofree char *wanted = g_strdup_printf("%d numbers with commas between them", count);
  cli_bad_value(cli, name, wanted);
  return false;
}

bool cli_strength_steps(cli_run *cli, const char *name, double *strength, int *n) {
  const char *text = cli_text(cli, name, NULL);
  if (!text) return false;
  g_auto(GStrv) parts = cli_split_list(text, ',');
  double first = 0;
  int second = 0;
  if (g_strv_length(parts) != 2 || !cli_parse_number(parts[0], &first) ||
      !cli_parse_integers(parts[1], ',', 1, &second) || first <= 0 || second <= 0) {
    cli_bad_value(cli, name, "a strength and a number of steps, both above 0, as in 0.1,2");
    return false;
  }
  *strength = first;
  *n = second;
  return true;
}
