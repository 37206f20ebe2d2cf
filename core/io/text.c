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

bool lq_text_four(const char *text, int out[4]) {
  static const char blanks[] = " \t\r\n";
  if (!text) return false;
  g_autofree char *words = g_strdup(text);
  char *rest = words;
  for (int mu = 0; mu < 4; mu++)
    if (!lq_text_integer(strtok_r(rest, blanks, &rest), &out[mu])) return false;
  return !strtok_r(rest, blanks, &rest);
}

bool lq_text_hex(const char *text, uint32_t *out) {
  if (!text || !g_ascii_isxdigit(*text)) return false;
  char *end = NULL;
  const guint64 value = g_ascii_strtoull(text, &end, 16);
  if (*end || value > UINT32_MAX) return false;
  *out = (uint32_t)value;
  return true;
}

/* Some writers follow their locale. Fortran has a D for the exponent, and no letter at all before one of three digits.
 */
static bool spell_plainly(const char *text, char plain[2 * LQ_MOST_NUMBER_BYTES + 1]) {
  if (!text || !*text || strlen(text) > LQ_MOST_NUMBER_BYTES) return false;
  for (const char *c = text; *c; c++) {
    if ((*c == '-' || *c == '+') && c > text && g_ascii_isdigit(c[-1]) && strlen(c + 1) == 3) *plain++ = 'e';
    *plain++ = (char)(*c == ',' ? '.' : *c == 'd' || *c == 'D' || *c == 'E' ? 'e' : *c);
  }
  *plain = '\0';
  return true;
}

bool lq_text_real(const char *text, double *out) {
  char plain[2 * LQ_MOST_NUMBER_BYTES + 1];
  if (!spell_plainly(text, plain)) return false;
  char *end = NULL;
  const double value = g_ascii_strtod(plain, &end);
  if (*end || !isfinite(value)) return false;
  *out = value;
  return true;
}

double lq_text_rounding(const char *text) {
  char plain[2 * LQ_MOST_NUMBER_BYTES + 1];
  if (!spell_plainly(text, plain)) return 0;
  const char *point = strchr(plain, '.');
  const char *exponent = strchr(plain, 'e');
  const double decimals =
    (point ? (double)strspn(point + 1, "0123456789") : 0) - (exponent ? g_ascii_strtod(exponent + 1, NULL) : 0);
  return decimals >= 2 ? 0.5 * pow(10, -decimals) : 0;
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
