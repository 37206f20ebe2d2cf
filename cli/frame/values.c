#include "cli/frame/values.h"

#include <errno.h>
#include <glib.h>
#include <math.h>

/* The end of the number that starts the text, or NULL. strtod alone would also take blanks, hexadecimal and "nan". */
static const char *scan_number(const char *text, double *value) {
  char *end = NULL;
  *value = g_ascii_strtod(text, &end);
  const bool out_of_range = errno == ERANGE || !isfinite(*value);
  return end == text || out_of_range || (size_t)(end - text) > strspn(text, "0123456789+-.eE") ? NULL : end;
}

bool cli_parse_number(const char *text, double *value) {
  double number = 0;
  const char *end = scan_number(text, &number);
  if (!end || *end) return false;
  *value = number;
  return true;
}

bool cli_parse_integers(const char *text, char separator, int count, int *values) {
  g_auto(GStrv) parts = g_strsplit(text, (const char[]){ separator, 0 }, count + 1);
  int found[CLI_MAX_LIST];
  if (count > CLI_MAX_LIST || (int)g_strv_length(parts) != count) return false;
  for (int i = 0; i < count; i++) {
    gint64 number = 0;
    if (!g_ascii_string_to_signed(parts[i], 10, -G_MAXINT, G_MAXINT, &number, NULL)) return false;
    found[i] = (int)number;
  }
  memcpy(values, found, count * sizeof *values);
  return true;
}

bool cli_parse_complex(const char *text, double value[2]) {
  double first = 0, second = 0;
  const char *end = scan_number(text, &first);
  if (!end) return false;
  if (*end == '+' || *end == '-') {
    end = scan_number(end, &second);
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

char *cli_format_number(double value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(text, sizeof text, "%.15g", value);
  return g_strdup(g_ascii_strtod(text, NULL) == value ? text : g_ascii_dtostr(text, sizeof text, value));
}
