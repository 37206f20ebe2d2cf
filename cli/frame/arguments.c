/* Splitting the command line into options and operands. Values stay bytes, so that any path works in any locale. */
#include "cli/frame/input.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/frame/values.h"

#include <glob.h>

static const cli_option common_options[] = {
  { "input", "FILE",
    "Read options and arguments from a file, with shell quoting and # comments. They stand where --input stands." },
  { "backend", "NAME",
    "cpu, cuda, opencl or any plugin's name. Else LATTIQ_BACKEND, the configuration file, or the best that works "
    "here." },
  { "device", "N", "The GPU, from 0. Else LATTIQ_DEVICE, or one for each rank of the node in turn." },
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

enum { MOST_INPUTS = 100 };

/* An option or an operand, and where it was given. */
typedef struct origin {
  char *name;  /* "--mass", or the operand */
  char *value; /* or NULL */
  char *place; /* "line 3 of job.in", or NULL for the command line */
} origin;

typedef struct parser {
  cli_run *cli;
  GPtrArray *operands;
  GPtrArray *expanded; /* all the words but --input and its value */
  int inputs;
  size_t input_bytes;
} parser;

/* The command line, or one file. */
typedef struct source {
  const char *path;
  const GArray *words;
  guint next;
} source;

static void origin_clear(void *data) {
  origin *given = data;
  g_free(given->name);
  g_free(given->value);
  g_free(given->place);
}

/* Nothing is noted before the first file, since the command line is what goes without saying. */
static void note_origin(cli_run *cli, const source *from, const cli_word *word, const char *name, const char *value) {
  if (!cli->origins) return;
  const origin given = { g_strdup(name), g_strdup(value),
                         from->path ? g_strdup_printf("line %d of %s", word->line, from->path) : NULL };
  g_array_append_val(cli->origins, given);
}

static lq_status refuse(cli_run *cli, const source *from, const cli_word *word, const char *before, const char *after) {
  g_autofree char *place = from->path ? g_strdup_printf("line %d of %s: ", word->line, from->path) : g_strdup("");
  g_clear_pointer(&cli->origins, g_array_unref);
  return cli_fail(cli, LQ_ERR_ARGUMENT, "%s%s%s%s; see 'lattiq %s --help'", place, before, word->text, after,
                  cli->command->name);
}

/* The name ends at '=', if it has one. */
static const cli_option *find_in(const cli_group *group, const char *name) {
  const size_t length = strcspn(name, "=");
  for (const cli_option *option = group->options; option->name; option++)
    if (strlen(option->name) == length && g_ascii_strncasecmp(option->name, name, length) == 0) return option;
  return NULL;
}

static const cli_option *find_option(const cli_command *command, const char *name) {
  const cli_option *option = NULL;
  for (int i = 0; i < CLI_MAX_GROUPS && command->groups[i] && !option; i++) option = find_in(command->groups[i], name);
  return option ? option : find_in(&cli_common_group, name);
}

static void keep_value(cli_run *cli, const char *name, const char *value) {
  GPtrArray *values = g_hash_table_lookup(cli->values, name);
  if (!values) {
    values = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(cli->values, g_strdup(name), values);
  }
  g_ptr_array_add(values, g_strdup(value));
}

/* In a file, the shell has not done this. */
static char *expand_home(const cli_word *word) {
  return g_strconcat(word->at_home ? g_get_home_dir() : "", word->text + word->at_home, NULL);
}

static bool is_typographic(const char *text) {
  const char *sign = cli_typographic_sign(text);
  return sign && g_str_has_prefix(text, sign) && !g_file_test(text, G_FILE_TEST_EXISTS);
}

static void keep_operand(parser *p, const source *from, const cli_word *word, const char *text) {
  g_ptr_array_add(p->operands, g_strdup(text));
  g_ptr_array_add(p->expanded, g_strdup(text));
  if (from->path) note_origin(p->cli, from, word, text, NULL);
}

static lq_status take_operand(parser *p, const source *from, const cli_word *word) {
  g_autofree char *text = expand_home(word);
  if (is_typographic(text))
    return refuse(p->cli, from, word, "", " starts with a typographic sign, not a plain - or '");
  const bool is_missing = from->path && !g_file_test(text, G_FILE_TEST_EXISTS);
  if (is_missing && !word->quoted && find_option(p->cli->command, text))
    return refuse(p->cli, from, word, "'", "' lacks its two dashes: write options as on the command line");
  glob_t found = { 0 };
  if (!is_missing || !word->pattern || glob(word->pattern, word->at_home ? GLOB_TILDE : 0, NULL, &found) != 0)
    keep_operand(p, from, word, text);
  for (size_t i = 0; i < found.gl_pathc; i++) keep_operand(p, from, word, found.gl_pathv[i]);
  globfree(&found);
  return LQ_OK;
}

/* Sets *input to the path if the option is --input. */
static lq_status take_option(parser *p, source *from, const cli_word *word, const char **input) {
  cli_run *cli = p->cli;
  const char *name = strcmp(word->text, "-h") == 0 ? "help" : word->text[1] == '-' ? word->text + 2 : "";
  const cli_option *option = find_option(cli->command, name);
  if (!option) return refuse(cli, from, word, "unknown option ", "");
  const char *equals = strchr(name, '=');
  if (!option->value && equals) return refuse(cli, from, word, "", " is a switch, and takes no value");
  const bool follows = option->value && !equals && from->next < from->words->len;
  const cli_word *given = follows ? &g_array_index(from->words, cli_word, from->next++) : word;
  g_autofree char *value = follows ? expand_home(given) : g_strdup(equals ? equals + 1 : "");
  if (from->path && !given->quoted && is_typographic(value))
    return refuse(cli, from, word, "the value of ", " starts with a typographic sign, not a plain - or '");
  /* "--out --json" is far more likely a forgotten value than a file of that name. */
  if (option->value && (!*value || g_str_has_prefix(value, "--"))) return refuse(cli, from, word, "", " needs a value");
  if (strcmp(value, "=") == 0)
    return refuse(cli, from, word, "", " takes its value after a blank or after '=', not both");
  g_autofree char *dashed = g_strconcat("--", option->name, NULL);
  keep_value(cli, option->name, value);
  note_origin(cli, from, word, dashed, value);
  if (strcmp(option->name, "input") == 0) {
    *input = cli_text(cli, "input", NULL);
    return LQ_OK;
  }
  g_ptr_array_add(p->expanded, g_steal_pointer(&dashed));
  if (option->value) g_ptr_array_add(p->expanded, g_steal_pointer(&value));
  return LQ_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): a file may name another, up to MOST_INPUTS */
static lq_status take_words(parser *p, source from) {
  cli_run *cli = p->cli;
  for (bool options_ended = false; from.next < from.words->len;) {
    const cli_word *word = &g_array_index(from.words, cli_word, from.next++);
    const char *input = NULL;
    if (options_ended || word->text[0] != '-' || !word->text[1])
      CLI_TRY(take_operand(p, &from, word));
    else if (strcmp(word->text, "--") == 0)
      options_ended = true;
    else
      CLI_TRY(take_option(p, &from, word, &input));
    if (!input) continue;
    if (++p->inputs > MOST_INPUTS)
      return cli_fail(cli, LQ_ERR_ARGUMENT, "--input %s is file number %d, and the limit is %d; does it name itself?",
                      input, p->inputs, MOST_INPUTS);
    if (!cli->origins) {
      cli->origins = g_array_new(FALSE, FALSE, sizeof(origin));
      g_array_set_clear_func(cli->origins, origin_clear);
    }
    g_autoptr(GArray) words = cli_words_new();
    CLI_TRY(cli_input_read(cli, input, &p->input_bytes, words));
    CLI_TRY(take_words(p, (source){ input, words, 0 }));
  }
  return LQ_OK;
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
  g_autoptr(GArray) words = cli_words_new();
  for (int i = 1; i < argc; i++) g_array_append_vals(words, &(cli_word){ .text = g_strdup(argv[i]) }, 1);
  g_autoptr(GPtrArray) expanded = g_ptr_array_new_with_free_func(g_free);
  parser p = { cli, g_ptr_array_new(), expanded, 0, 0 };
  const lq_status status = take_words(&p, (source){ NULL, words, 0 });
  cli->operand_count = (int)p.operands->len;
  g_ptr_array_add(p.operands, NULL);
  cli->operands = (char **)g_ptr_array_free(p.operands, FALSE);
  if (p.inputs && cli->json) {
    JsonArray *list = cli_json_array(cli->json, "expanded_command");
    cli_json_append_text(list, cli->command->name);
    for (guint i = 0; i < expanded->len; i++) cli_json_append_text(list, expanded->pdata[i]);
  }
  return status != LQ_OK || cli_given(cli, "help") ? status : count_operands(cli);
}

/* Where the message first has the text at the start of a word, or if it must be @p whole as a word; or NULL. */
static const char *find_word(const char *message, const char *text, bool whole) {
  for (const char *at = *text ? strstr(message, text) : NULL; at; at = strstr(at + 1, text))
    if ((at == message || strchr(" '", at[-1])) && (!whole || strchr(" ':;,", at[strlen(text)]))) return at;
  return NULL;
}

/* The ways in which a message speaks of an option, from the surest on. The library's know no options: they quote a
 * value, or have "the sink time" for --sink-time, "the source" for --source-at and "the tolerance" for --tol. */
typedef enum clue { BY_NAME, BY_VALUE, BY_PHRASE, BY_FIRST_WORD, BY_BARE_NAME, AS_OPERAND } clue;

/* For a clue other than the name, the message is only the cause, and in lower case. */
static const char *find_clue(const char *message, const origin *given, clue by) {
  if (!given->value != (by == AS_OPERAND)) return NULL;
  if (by == BY_NAME || by == AS_OPERAND) return find_word(message, given->name, true);
  g_autofree char *text = g_ascii_strdown(by == BY_VALUE ? given->value : given->name + 2, -1);
  if (by == BY_VALUE) return strlen(text) > 1 ? find_word(message, text, true) : NULL;
  g_strdelimit(text, "-", by == BY_FIRST_WORD ? '\0' : ' ');
  /* A wrong word would have been quoted, so numbers come first. Names such as --out and --to are also plain English. */
  const bool is_number = *given->value && strchr("0123456789+-", *given->value);
  const bool counts = by == BY_BARE_NAME ? *given->value && strlen(text) >= 4 : is_number && strlen(text) >= 3;
  return counts ? find_word(message, text, false) : NULL;
}

static const origin *find_origin(const GArray *origins, const char *message, clue by) {
  const origin *best = NULL;
  const char *earliest = NULL;
  for (guint i = 0; i < origins->len; i++) {
    const origin *given = &g_array_index(origins, origin, i);
    const char *at = find_clue(message, given, by);
    if (!at || (earliest && at > earliest)) continue;
    /* Of a repeated option the last counts, unless the message quotes an earlier value. */
    if (at == earliest && given->value && find_word(message, best->value, true) &&
        !find_word(message, given->value, true))
      continue;
    best = given;
    earliest = at;
  }
  return best;
}

static void append_origin(GString *text, const origin *given) {
  if (given && given->place) g_string_append_printf(text, " (%s is on %s)", given->name, given->place);
}

char *cli_message_with_origin(const cli_run *cli, const char *message) {
  if (!cli->origins) return g_strdup(message);
  g_autofree char *cause = g_ascii_strdown(message, (gssize)strcspn(message, ";"));
  const origin *option = NULL;
  for (clue by = BY_NAME; by < AS_OPERAND && !option; by++)
    option = find_origin(cli->origins, by == BY_NAME ? message : cause, by);
  GString *text = g_string_new(message);
  append_origin(text, find_origin(cli->origins, message, AS_OPERAND));
  append_origin(text, option);
  return g_string_free(text, FALSE);
}
