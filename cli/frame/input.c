/* GLib's g_shell_parse_argv() would not tell a word's line, nor whether it was quoted. */
#include "cli/frame/input.h"

#include "cli/frame/options.h"

#include <errno.h>
#include <stdio.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { MOST_MEGABYTES = 16 };

typedef struct scanner {
  const char *at;
  int line;
} scanner;

static void word_clear(void *data) {
  cli_word *word = data;
  g_free(word->text);
  g_free(word->pattern);
}

GArray *cli_words_new(void) {
  GArray *words = g_array_new(FALSE, FALSE, sizeof(cli_word));
  g_array_set_clear_func(words, word_clear);
  return words;
}

static bool skip(scanner *s, const char *text) {
  const size_t length = strlen(text);
  if (strncmp(s->at, text, length) != 0) return false;
  s->at += length;
  return true;
}

static bool skip_line_end(scanner *s) {
  const bool found = skip(s, "\r\n") || skip(s, "\n") || skip(s, "\r");
  s->line += found;
  return found;
}

/* Files that were joined have byte-order marks in the middle. */
static bool skip_blank(scanner *s) {
  return skip(s, " ") || skip(s, "\t") || skip_line_end(s) || skip(s, "\f") || skip(s, BYTE_ORDER_MARK) ||
         skip(s, NO_BREAK_SPACE);
}

/* A backslash at the end of a line. Blanks that follow it cannot be seen, and so part words as they seem to. */
static bool skip_continuation(scanner *s) {
  if (*s->at != '\\') return false;
  scanner next = { s->at + 1 + strspn(s->at + 1, " \t"), s->line };
  const bool has_blanks = next.at > s->at + 1;
  if (*next.at && !skip_line_end(&next)) return false;
  *s = has_blanks ? (scanner){ s->at + 1, s->line } : next;
  return true;
}

/* From the opening quote on. Returns whether it is closed. */
static bool scan_quotation(scanner *s, GString *text) {
  const char quote = *s->at++;
  while (*s->at && *s->at != quote) {
    if (quote == '"' && skip_continuation(s)) continue;
    if (quote == '"' && *s->at == '\\' && strchr("\"\\$`", s->at[1])) s->at++;
    g_string_append_c(text, skip_line_end(s) ? '\n' : *s->at++);
  }
  return *s->at && *s->at++;
}

static void extend_pattern(GString *pattern, const char *text, bool quoted) {
  for (; *text; text++) {
    if (quoted && strchr("*?[]\\~", *text)) g_string_append_c(pattern, '\\');
    g_string_append_c(pattern, *text);
  }
}

static lq_status scan_word(cli_run *cli, const char *path, scanner *s, GArray *words) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GString) pattern = g_string_new(NULL);
  cli_word word = { .line = s->line, .at_home = strncmp(s->at, "~/", 2) == 0 };
  bool is_wild = false;
  while (*s->at && !skip_blank(s)) {
    if (skip_continuation(s)) continue;
    const scanner start = *s;
    const size_t known = text->len;
    const bool is_quote = *s->at == '"' || *s->at == '\'';
    const bool is_escaped = skip(s, "\\");
    if (is_quote && !scan_quotation(s, text))
      return cli_fail(cli, LQ_ERR_ARGUMENT, "the quote %c on line %d of %s is never closed; close it, or write \\%c",
                      *start.at, start.line, path, *start.at);
    if (!is_quote) g_string_append_c(text, *s->at++);
    word.quoted |= is_quote || is_escaped;
    is_wild |= strchr("*?[", *start.at) != NULL;
    extend_pattern(pattern, text->str + known, is_quote || is_escaped);
  }
  word.pattern = is_wild ? g_strdup(pattern->str) : NULL;
  word.text = g_strdup(text->str);
  g_array_append_val(words, word);
  return LQ_OK;
}

lq_status cli_input_split(cli_run *cli, const char *path, const char *bytes, size_t length, GArray *words) {
  g_autofree char *converted = NULL; /* Windows saves "Unicode" as UTF-16 */
  if (length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
    converted = g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", NULL, &length, NULL);
    bytes = converted;
  }
  if (!bytes || memchr(bytes, 0, length))
    return cli_fail(cli, LQ_ERR_INPUT, "%s is not text; --input takes a file of options, as they would be typed", path);
  g_autofree char *text = g_strndup(bytes, length);
  for (scanner s = { text, 1 }; *s.at;) {
    if (*s.at == '#')
      s.at += strcspn(s.at, "\r\n");
    else if (!skip_blank(&s) && !skip_continuation(&s))
      CLI_TRY(scan_word(cli, path, &s, words));
  }
  return LQ_OK;
}

static bool has_other_ranks(void) {
  for (const char *const *name = CLI_WORDS("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"); *name; name++)
    if (g_getenv(*name)) return strcmp(g_getenv(*name), "1") != 0;
  return false;
}

lq_status cli_input_read(cli_run *cli, const char *path, size_t *total, GArray *words) {
  if (has_other_ranks() && g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return cli_fail(cli, LQ_ERR_INPUT, "%s is no regular file, and every rank must read --input; give one", path);
  FILE *file = fopen(path, "rb");
  int error = file ? 0 : errno;
  g_autoptr(GString) bytes = g_string_new(NULL);
  const size_t most = ((size_t)MOST_MEGABYTES << 20) - *total;
  for (char piece[BUFSIZ]; !error && file && !feof(file) && bytes->len <= most; error = ferror(file) ? errno : 0)
    g_string_append_len(bytes, piece, (gssize)fread(piece, 1, sizeof piece, file));
  if (file) (void)fclose(file);
  if (error)
    return cli_fail(cli, LQ_ERR_INPUT, "cannot read %s: %s; give --input a file of options", path, g_strerror(error));
  if (bytes->len > most)
    return cli_fail(cli, LQ_ERR_INPUT, "%s%s has more than %d MiB; --input takes a text file of options", path,
                    *total ? ", with the files before it," : "", MOST_MEGABYTES);
  *total += bytes->len;
  return cli_input_split(cli, path, bytes->str, bytes->len, words);
}
