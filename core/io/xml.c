#include "core/io/xml.h"

/* One that is never closed runs to the end, so that no byte is looked at twice. */
#define COMMENT "<!--.*?(?:-->|\\z)"
#define CDATA "<!\\[CDATA\\[(.*?)(?:\\]\\]>|\\z)"
#define START_TAG "<(?:[\\w.-]++:)?(?<name>[\\w.-]++)(?:\\s[^<>]*+)?(?<!/)>"
#define REFERENCE "&(?:amp|lt|gt|quot|apos|#(?<decimal>[0-9]{1,7})|#x(?<hex>[0-9A-Fa-f]{1,6}));"

static const char element_pattern[] = COMMENT "|" CDATA "|" START_TAG "(?<text>(?:[^<]++|" COMMENT "|" CDATA ")*+)";
static const char markup_pattern[] = COMMENT "|" CDATA "|" REFERENCE;

static gunichar character_of(const GMatchInfo *match, const char *reference) {
  static const char *const entities[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&apos;" };
  for (size_t i = 0; i < G_N_ELEMENTS(entities); i++)
    if (strcmp(reference, entities[i]) == 0) return (gunichar) "&<>\"'"[i];
  const bool hex = reference[2] == 'x';
  g_autofree char *digits = g_match_info_fetch_named(match, hex ? "hex" : "decimal");
  const gunichar character = (gunichar)g_ascii_strtoull(digits, NULL, hex ? 16 : 10);
  return character && g_unichar_validate(character) ? character : '?';
}

static gboolean append_meaning(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *user) {
  g_autofree char *markup = g_match_info_fetch(match, 0);
  g_autofree char *cdata = g_match_info_fetch(match, 1);
  if (*markup == '&')
    g_string_append_unichar(out, character_of(match, markup));
  else if (cdata)
    g_string_append(out, cdata);
  return FALSE;
}

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *user) { return strcmp(a, b); }

static bool collect(lq_xml *xml, const char *text, GError **error) {
  g_autoptr(GRegex) element = g_regex_new(element_pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, error);
  g_autoptr(GRegex) markup = element ? g_regex_new(markup_pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, error) : NULL;
  if (!markup) return false;
  g_autoptr(GMatchInfo) match = NULL;
  for (bool found = g_regex_match_full(element, text, -1, 0, 0, &match, error); found;
       found = g_match_info_next(match, error)) {
    g_autofree char *name = g_match_info_fetch_named(match, "name");
    if (!name || !*name || lq_xml_text(xml, name)) continue;
    g_autofree char *stored = g_match_info_fetch_named(match, "text");
    char *meant = g_regex_replace_eval(markup, stored, -1, 0, 0, append_meaning, NULL, error);
    if (!meant) return false;
    g_tree_insert(xml, g_steal_pointer(&name), g_strstrip(meant));
  }
  return !*error;
}

lq_status lq_xml_search(const char *text, lq_xml **out) {
  g_autoptr(GError) error = NULL;
  *out = g_tree_new_full(compare_names, NULL, g_free, g_free);
  if (!text || collect(*out, text, &error)) return LQ_OK;
  return lq_fail(LQ_ERR_MEMORY, "out of memory: %zu bytes of XML cannot be searched; allow the job more", strlen(text));
}

const char *lq_xml_text(const lq_xml *xml, const char *name) { return g_tree_lookup((GTree *)xml, name); }

lq_status lq_xml_integer(const lq_input *input, const lq_xml *xml, const char *name, int *out) {
  const char *text = lq_xml_text(xml, name);
  if (!text || lq_text_integer(text, out)) return LQ_OK;
  return lq_input_refuse(input, "its <%s> is '%.40s', which is no usable size or count; the header is damaged", name,
                         text);
}

char *lq_xml_escape(const char *text) {
  g_autofree char *copy = g_strdup(text);
  return g_markup_escape_text(lq_text_printable(copy, "\t\n"), -1); /* XML 1.0 cannot hold the others, even escaped */
}
