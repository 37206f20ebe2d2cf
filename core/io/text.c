#include "core/io/text.h"

#include <errno.h>
#include <math.h>

bool lq_text_long(const char *text, int64_t *out) {
  if (!text || !*text) return false;
  char *end = NULL;
  errno = 0;
  const gint64 value = g_ascii_strtoll(text, &end, 10);
  if (*end || errno == ERANGE) return false;
  *out = value;
  return true;
}

bool lq_text_integer(const char *text, int *out) {
  int64_t value = 0;
  if (!lq_text_long(text, &value) || value < INT_MIN || value > INT_MAX) return false;
  *out = (int)value;
  return true;
}

bool lq_text_hex(const char *text, uint32_t *out) {
  if (!text || !g_ascii_isxdigit(*text)) return false;
  char *end = NULL;
  const guint64 value = g_ascii_strtoull(text, &end, 16);
  if (*end || value > UINT32_MAX) return false;
  *out = (uint32_t)value;
  return true;
}

bool lq_text_real(const char *text, double *out) {
  if (!text || !*text) return false;
  g_autofree char *plain = g_strdup(text);
  char *end = NULL;
  /* Some writers follow their locale, and some Fortran's exponents. */
  const double value = g_ascii_strtod(g_strdelimit(g_strdelimit(plain, ",", '.'), "dD", 'e'), &end);
  if (*end || !isfinite(value)) return false;
  *out = value;
  return true;
}

char *lq_text_printable(char *text, const char *kept) {
  for (const char *rest = text; !g_utf8_validate(rest, -1, &rest);) text[rest - text] = '?';
  for (char *c = text; *c; c++) {
    if (g_ascii_iscntrl(*c) && !strchr(kept, *c)) *c = ' ';
    /* U+FFFE and U+FFFF are no characters, and XML parsers stop at them. */
    if (strncmp(c, "\xEF\xBF\xBE", 3) == 0 || strncmp(c, "\xEF\xBF\xBF", 3) == 0) memset(c, '?', 3);
  }
  return text;
}

char *lq_text_after(const char *text, const char *key) {
  const char *word = text ? g_strrstr(text, key) : NULL;
  if (!word) return NULL;
  word += strlen(key);
  word += strspn(word, " \t=");
  return g_strndup(word, strcspn(word, " \t\r\n,<"));
}
