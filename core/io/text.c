#include "core/io/text.h"

#include <errno.h>
#include <math.h>

static const char special[] = "&<>\"'";
static const char *const entities[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&apos;" };

/* What fills a whole word may have been cut to fit it. */
static bool is_word(const char *text) { return text && *text && strlen(text) < LQ_WORD_BYTES - 1; }

bool lq_text_long(const char *text, int64_t *out) {
  if (!is_word(text)) return false;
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
  if (!is_word(text) || !g_ascii_isxdigit(*text)) return false;
  char *end = NULL;
  const guint64 value = g_ascii_strtoull(text, &end, 16);
  if (*end || value > UINT32_MAX) return false;
  *out = (uint32_t)value;
  return true;
}

bool lq_text_real(const char *text, double *out) {
  if (!is_word(text)) return false;
  char plain[LQ_WORD_BYTES];
  char *end = NULL;
  g_strlcpy(plain, text, sizeof plain);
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

void lq_xml_escape(const char *text, char *out) {
  char *end = out;
  for (*end = '\0'; *text; text++) {
    const char *found = strchr(special, *text);
    end = stpcpy(end, found ? entities[found - special] : (const char[]){ *text, '\0' });
  }
  lq_text_printable(out, "\t\n"); /* XML 1.0 cannot hold the others, even escaped */
}

static char take_character(const char **text) {
  for (size_t i = 0; i < G_N_ELEMENTS(entities); i++)
    if (strncmp(*text, entities[i], strlen(entities[i])) == 0) {
      *text += strlen(entities[i]);
      return special[i];
    }
  return *(*text)++;
}

static char *unescape(const char *text, char *out, size_t room) {
  const char *end = text + strcspn(text, "<");
  while (text < end && g_ascii_isspace(*text)) text++;
  while (text < end && g_ascii_isspace(end[-1])) end--;
  size_t count = 0;
  while (text < end && count + 1 < room) out[count++] = take_character(&text);
  out[count] = '\0';
  return out;
}

char *lq_xml_text(const char *xml, const char *tag, char *out, size_t room) {
  const size_t length = strlen(tag);
  for (const char *open = xml ? strchr(xml, '<') : NULL; open; open = strchr(open + 1, '<')) {
    if (strncmp(open + 1, tag, length) != 0) continue;
    const char *rest = open + 1 + length;
    if (*rest != '>' && !g_ascii_isspace(*rest)) continue;
    const char *text = strchr(rest, '>');
    return text ? unescape(text + 1, out, room) : NULL;
  }
  return NULL;
}

char *lq_text_after(const char *text, const char *key, char out[LQ_WORD_BYTES]) {
  const char *word = text ? g_strrstr(text, key) : NULL;
  if (!word) return NULL;
  word += strlen(key);
  word += strspn(word, " \t=");
  g_snprintf(out, LQ_WORD_BYTES, "%.*s", (int)strcspn(word, " \t\r\n,<"), word);
  return out;
}
