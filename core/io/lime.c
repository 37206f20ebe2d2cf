#include "core/io/lime.h"

enum { MAGIC = 0x456789AB, HEADER_BYTES = 16 + LQ_LIME_TYPE_BYTES };

static uint64_t padded(uint64_t bytes) { return (bytes + 7) / 8 * 8; }

bool lq_lime_recognise(const uint8_t *start, size_t bytes) {
  return bytes >= 4 && lq_load_integer(start, 4, true) == MAGIC;
}

/* The flags are not looked at: some writers begin messages and never end them. */
lq_status lq_lime_list(const lq_input *input, GArray *records) {
  for (uint64_t offset = 0; offset < input->length;) {
    uint8_t header[HEADER_BYTES];
    LQ_TRY(lq_input_get(input, offset, header, sizeof header));
    if (!lq_lime_recognise(header, sizeof header))
      return lq_input_refuse(input, "the file is damaged: no LIME record starts at byte %ju; copy it again",
                             (uintmax_t)offset);
    if (records->len == LQ_LIME_MOST_RECORDS)
      return lq_input_refuse(input, "the file has more LIME records than the limit of %d", LQ_LIME_MOST_RECORDS);
    lq_lime_record record = { offset + HEADER_BYTES, lq_load_integer(header + 8, 8, true), "" };
    memcpy(record.type, header + 16, LQ_LIME_TYPE_BYTES);
    const uint64_t left = input->length - record.offset;
    if (record.bytes > left || padded(record.bytes) > left)
      return lq_input_refuse(input,
                             "the file is truncated: it ends within its record %s, whose size is %ju bytes; "
                             "copy it again",
                             record.type, (uintmax_t)record.bytes);
    g_array_append_val(records, record);
    offset = record.offset + padded(record.bytes);
  }
  return LQ_OK;
}

guint lq_lime_find(const GArray *records, guint first, const char *type) {
  for (guint i = first; i < records->len; i++)
    if (strcmp(lq_lime_at(records, i)->type, type) == 0) return i;
  return records->len;
}

lq_status lq_lime_text(const lq_input *input, const GArray *records, guint i, char **out) {
  *out = NULL;
  if (i >= records->len) return LQ_OK;
  const lq_lime_record *record = lq_lime_at(records, i);
  if (record->bytes > LQ_LIME_MOST_TEXT)
    return lq_input_refuse(input, "its record %s has %ju bytes, and the limit is %d", record->type,
                           (uintmax_t)record->bytes, LQ_LIME_MOST_TEXT);
  *out = g_malloc0(record->bytes + 1);
  return lq_input_get(input, record->offset, *out, record->bytes);
}

static void collect(G_GNUC_UNUSED GMarkupParseContext *parser, const char *text, gsize bytes, void *user,
                    G_GNUC_UNUSED GError **error) {
  g_string_append_len(user, text, (gssize)bytes);
}

static char *unescape(const char *text, size_t bytes) {
  static const GMarkupParser handlers = { .text = collect };
  g_autofree char *raw = g_strndup(text, bytes);
  g_autofree char *element = g_strconcat("<a>", raw, "</a>", NULL);
  GString *plain = g_string_new(NULL);
  g_autoptr(GMarkupParseContext) parser =
    g_markup_parse_context_new(&handlers, G_MARKUP_PREFIX_ERROR_POSITION, plain, NULL);
  if (!g_markup_parse_context_parse(parser, element, -1, NULL)) g_string_assign(plain, raw);
  return g_string_free(plain, FALSE);
}

char *lq_xml_text(const char *xml, const char *tag) {
  const size_t length = strlen(tag);
  for (const char *open = xml ? strchr(xml, '<') : NULL; open; open = strchr(open + 1, '<')) {
    if (strncmp(open + 1, tag, length) != 0) continue;
    const char *rest = open + 1 + length;
    if (*rest != '>' && !g_ascii_isspace(*rest)) continue;
    const char *text = strchr(rest, '>');
    return text ? g_strstrip(unescape(text + 1, strcspn(text + 1, "<"))) : NULL;
  }
  return NULL;
}

lq_status lq_xml_integer(const lq_input *input, const char *xml, const char *tag, int *out) {
  g_autofree char *text = lq_xml_text(xml, tag);
  if (!text || lq_text_integer(text, out)) return LQ_OK;
  return lq_input_refuse(input, "its <%s> is '%.40s', which is no usable size or count; the header is damaged", tag,
                         text);
}

static bool parse_dims(const char *text, int size[4]) {
  g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n", 64);
  int count = 0;
  for (char **word = words; *word; word++)
    if (**word && (count == 4 || !lq_text_integer(*word, &size[count++]))) return false;
  return count == 4;
}

lq_status lq_scidac_size(const lq_input *input, const GArray *records, int size[4]) {
  memset(size, 0, 4 * sizeof *size);
  g_autofree char *xml = NULL;
  LQ_TRY(lq_lime_text(input, records, lq_lime_find(records, 0, "scidac-private-file-xml"), &xml));
  int parts = 0;
  LQ_TRY(lq_xml_integer(input, xml, "volfmt", &parts));
  if (parts != 0)
    return lq_input_refuse(input, "it is one part of a SciDAC volume of several files; join them into a single file");
  g_autofree char *dims = lq_xml_text(xml, "dims");
  if (!dims) return LQ_OK;
  if (!parse_dims(dims, size))
    return lq_input_refuse(input, "its size is '%.60s', and only lattices of four dimensions can be read", dims);
  return lq_input_check_size(input, size);
}

lq_status lq_scidac_checksum(const lq_input *input, const GArray *records, guint i, uint32_t word[2]) {
  g_autofree char *xml = NULL;
  LQ_TRY(lq_lime_text(input, records, i, &xml));
  g_autofree char *a = lq_xml_text(xml, "suma");
  g_autofree char *b = lq_xml_text(xml, "sumb");
  if (lq_text_hex(a, &word[0]) && lq_text_hex(b, &word[1])) return LQ_OK;
  return lq_input_refuse(input, "its checksum record is damaged; copy the file again");
}

static void append_zeros(GString *out, size_t count) {
  for (size_t i = 0; i < count; i++) g_string_append_c(out, '\0');
}

void lq_lime_append_header(GString *out, const char *type, unsigned flags, uint64_t bytes) {
  lq_append_integer(out, MAGIC, 4, true);
  lq_append_integer(out, 1, 2, true);
  lq_append_integer(out, flags, 2, true);
  lq_append_integer(out, bytes, 8, true);
  g_string_append(out, type);
  append_zeros(out, LQ_LIME_TYPE_BYTES - strlen(type));
}

void lq_lime_append_text(GString *out, const char *type, unsigned flags, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const size_t length = strlen(text);
  lq_lime_append_header(out, type, flags, length + 1);
  g_string_append(out, text);
  append_zeros(out, padded(length + 1) - length);
}

char *lq_xml_escape(const char *text) {
  g_autofree char *printable = lq_text_printable(text, "\t\n"); /* XML 1.0 cannot hold the others, even escaped */
  return g_markup_escape_text(printable, -1);
}

void lq_scidac_append_file(GString *out, const int size[4], const char *xml) {
  lq_lime_append_text(out, "scidac-private-file-xml", LQ_LIME_BEGINS,
                      LQ_XML_DECLARATION "<scidacFile><version>1.1</version><spacetime>4</spacetime>"
                                         "<dims>%d %d %d %d </dims><volfmt>0</volfmt></scidacFile>",
                      LQ_SIZE_VALUES(size));
  lq_lime_append_text(out, "scidac-file-xml", LQ_LIME_ENDS, LQ_XML_DECLARATION "%s", xml);
}

void lq_scidac_append_field(GString *out, const lq_scidac_datum *datum, const char *xml) {
  char stamp[LQ_STAMP_BYTES];
  lq_time_stamp(stamp);
  lq_lime_append_text(out, "scidac-private-record-xml", LQ_LIME_BEGINS,
                      LQ_XML_DECLARATION
                      "<scidacRecord><version>1.1</version><date>%s UTC</date><recordtype>0</recordtype>"
                      "<datatype>%s</datatype><precision>%c</precision><colors>%d</colors><spins>%d</spins>"
                      "<typesize>%d</typesize><datacount>%d</datacount></scidacRecord>",
                      stamp, datum->datatype, datum->precision == 64 ? 'D' : 'F', datum->colours, datum->spins,
                      datum->typesize, datum->datacount);
  lq_lime_append_text(out, "scidac-record-xml", 0, LQ_XML_DECLARATION "%s", xml);
}

void lq_scidac_append_checksum(GString *out, const uint32_t word[2]) {
  lq_lime_append_text(out, "scidac-checksum", LQ_LIME_ENDS,
                      LQ_XML_DECLARATION
                      "<scidacChecksum><version>1.0</version><suma>%x</suma><sumb>%x</sumb></scidacChecksum>",
                      word[0], word[1]);
}
