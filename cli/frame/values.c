#include "cli/frame/values.h"

#include <errno.h>
#include <glib.h>
#include <math.h>

/* The end of the number that starts the text, or NULL. strtod alone would also take blanks, hexadecimal and "nan". */
static const char *scan_number(const char *text, double *value) {
  char *end = NULL;
  *value = g_ascii_strtod(text, &end);
  const bool out_of_range = errno == ERANGE || !isfinite(*value);
  return end == text || out_of_range || (size_t)(end - text) > strspn(text, "0123456789+-.e") ? NULL : end;
}

/* In lower case, with e for Fortran's d, and no blanks around it. */
static char *plain_number(const char *text) { return g_strdelimit(g_strstrip(g_ascii_strdown(text, -1)), "d", 'e'); }

bool cli_parse_number(const char *text, double *value) {
  g_autofree char *plain = plain_number(text);
  double number = 0;
  const char *end = scan_number(plain, &number);
  if (!end || *end) return false;
  *value = number;
  return true;
}

/* A point is taken only with an exponent, since 1.000 is a thousand in much of the world. */
static bool parse_whole(const char *text, double most, double *value) {
  const bool is_ambiguous = strchr(text, '.') && !strpbrk(text, "eEdD");
  return !is_ambiguous && cli_parse_number(text, value) && *value == floor(*value) && fabs(*value) <= most;
}

char **cli_split_list(const char *text, char separator) {
  if (strchr(text, separator)) return g_strsplit(text, (const char[]){ separator, 0 }, -1);
  GPtrArray *entries = g_ptr_array_new();
  for (size_t length = 0; *(text += strspn(text, " \t\n")); text += length) {
    length = strcspn(text, " \t\n");
    g_ptr_array_add(entries, g_strndup(text, length));
  }
  g_ptr_array_add(entries, NULL);
  return (char **)g_ptr_array_free(entries, FALSE);
}

bool cli_parse_numbers(const char *text, int count, double *values) {
  g_auto(GStrv) parts = cli_split_list(text, ',');
  double found[CLI_MAX_LIST];
  if (count > CLI_MAX_LIST || (int)g_strv_length(parts) != count) return false;
  for (int i = 0; i < count; i++)
    if (!cli_parse_number(parts[i], &found[i])) return false;
  memcpy(values, found, count * sizeof *values);
  return true;
}

bool cli_parse_integers(const char *text, char separator, int count, int *values) {
  g_auto(GStrv) parts = cli_split_list(text, separator);
  double found[CLI_MAX_LIST];
  if (count > CLI_MAX_LIST || (int)g_strv_length(parts) != count) return false;
  for (int i = 0; i < count; i++)
    if (!parse_whole(parts[i], G_MAXINT, &found[i])) return false;
  for (int i = 0; i < count; i++) values[i] = (int)found[i];
  return true;
}

bool cli_parse_unsigned(const char *text, uint64_t *value) {
  g_autofree char *plain = plain_number(text);
  guint64 digits = 0;
  double number = 0;
  const bool has_digits = g_ascii_string_to_unsigned(plain, 10, 0, G_MAXUINT64, &digits, NULL);
  if (!has_digits && !(parse_whole(plain, 0x1p53 - 1, &number) && number >= 0)) return false;
  *value = has_digits ? digits : (uint64_t)number;
  return true;
}

bool cli_parse_size(const char *text, int size[4]) {
  g_auto(GStrv) pieces = g_strsplit(text, "×", -1);
  g_autofree char *plain = g_strdelimit(g_strjoinv("x", pieces), "X,*", 'x');
  g_auto(GStrv) parts = cli_split_list(plain, 'x');
  int found[4];
  int count = 0;
  for (char **part = parts; *part; part++) {
    int power[2] = { 0, 1 };
    if (!cli_parse_integers(*part, '^', strchr(*part, '^') ? 2 : 1, power)) return false;
    if (power[0] < 1 || power[1] < 1 || power[1] > 4 - count) return false;
    for (int i = 0; i < power[1]; i++) found[count++] = power[0];
  }
  if (count == 4) memcpy(size, found, sizeof found);
  return count == 4;
}

bool cli_parse_complex(const char *text, double value[2]) {
  g_autofree char *plain = plain_number(text);
  double first = 0, second = 0;
  const char *end = scan_number(plain, &first);
  if (!end) return false;
  end += strspn(end, " ");
  if (*end == '+' || *end == '-') {
    g_autofree char *rest = g_strdup_printf("%c%s", *end, end + 1 + strspn(end + 1, " "));
    end = scan_number(rest, &second);
    if (!end || strcmp(end, "i") != 0) return false;
  } else if (strcmp(end, "i") == 0) {
    second = first;
    first = 0;
  } else if (*end) {
    return false;
  }
  value[0] = first;
  value[1] = second;
  return true;
}

const char *cli_typographic_sign(const char *text) {
  static const char *const signs[] = { "‐", "‑", "–", "—", "−", "‘", "’", "“", "”" };
  for (; *text; text++)
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
      if (strncmp(text, signs[i], strlen(signs[i])) == 0) return signs[i];
  return NULL;
}

char *cli_format_number(double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(text, sizeof text, "%.15g", value);
  return g_strdup(g_ascii_strtod(text, NULL) == value ? text : g_ascii_dtostr(text, sizeof text, value));
}
