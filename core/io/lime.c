#include "core/io/lime.h"

#include "core/io/foreign.h"

#define BLANKS " \t\r\n"

enum { MAGIC = 0x456789AB, HEADER_BYTES = 16 + LQ_LIME_TYPE_BYTES };

static uint64_t padded(uint64_t bytes) { return (bytes + 7) / 8 * 8; }

bool lq_lime_recognise(const uint8_t *start, size_t bytes) {
  return bytes >= 4 && lq_load_integer(start, 4, true) == MAGIC;
}

/* A transfer or an editor may have added a line end. */
static bool is_at_end(const lq_input *input, uint64_t offset) {
  char rest[8] = "";
  if (offset >= input->length) return true;
  const uint64_t left = input->length - offset;
  return left < sizeof rest && lq_input_get(input, offset, rest, left) == LQ_OK && strspn(rest, BLANKS) == left;
}

/* The flags are not looked at: some writers begin messages and never end them. Some do not pad their last record. */
lq_status lq_lime_list(const lq_input *input, lq_lime *lime) {
  *lime = (lq_lime){ .input = input };
  g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(lq_lime_record));
  for (uint64_t offset = 0; !is_at_end(input, offset);) {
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
    if (record.bytes > left)
      return lq_input_refuse(input,
                             "the file is truncated: it ends within its record %s, whose size is %ju bytes; "
                             "copy it again",
                             record.type, (uintmax_t)record.bytes);
    if (strcmp(record.type, "scidac-sitelist") == 0) return lq_refuse_volume(input);
    g_array_append_val(records, record);
    offset = record.offset + padded(record.bytes);
  }
  lime->count = records->len;
  lime->record = (void *)g_array_free(g_steal_pointer(&records), FALSE);
  return LQ_OK;
}

size_t lq_lime_find(const lq_lime *lime, size_t first, const char *type) {
  for (size_t i = first; i < lime->count; i++)
    if (strcmp(lime->record[i].type, type) == 0) return i;
  return lime->count;
}

lq_status lq_lime_text(const lq_lime *lime, size_t i, char **out) {
  *out = NULL;
  if (i >= lime->count) return LQ_OK;
  const lq_lime_record *record = &lime->record[i];
  if (record->bytes > LQ_LIME_MOST_TEXT)
    return lq_input_refuse(lime->input, "its record %s has %ju bytes, and the limit is %d", record->type,
                           (uintmax_t)record->bytes, LQ_LIME_MOST_TEXT);
  LQ_TRY(LQ_NEW_LOCAL(*out, record->bytes + 1));
  return lq_input_get(lime->input, record->offset, *out, record->bytes);
}

lq_status lq_lime_xml(const lq_lime *lime, size_t i, lq_xml **out) {
  g_autofree char *text = NULL;
  LQ_TRY(lq_lime_text(lime, i, &text));
  return lq_xml_search(text, out);
}

size_t lq_lime_note(const lq_lime *lime, const char *type) {
  const size_t i = lq_lime_find(lime, 0, type);
  return i < lime->count && lime->record[i].bytes <= LQ_LIME_MOST_TEXT ? i : lime->count;
}

lq_status lq_scidac_size(const lq_lime *lime, int size[4]) {
  memset(size, 0, 4 * sizeof *size);
  g_autoptr(lq_xml) xml = NULL;
  LQ_TRY(lq_lime_xml(lime, lq_lime_find(lime, 0, "scidac-private-file-xml"), &xml));
  int parts = 0;
  LQ_TRY(lq_xml_integer(lime->input, xml, "volfmt", &parts));
  if (parts != 0) return lq_refuse_volume(lime->input);
  const char *dims = lq_xml_text(xml, "dims");
  if (!dims) return LQ_OK;
  if (!lq_text_four(dims, size))
    return lq_input_refuse(lime->input, "its size is '%.60s', and only lattices of four dimensions can be read", dims);
  return lq_input_check_size(lime->input, size);
}

lq_status lq_scidac_checksum(const lq_lime *lime, size_t i, uint32_t word[2]) {
  g_autoptr(lq_xml) xml = NULL;
  LQ_TRY(lq_lime_xml(lime, i, &xml));
  const char *a = lq_xml_text(xml, "suma");
  const char *b = lq_xml_text(xml, "sumb");
  if (lq_text_hex(a, &word[0]) && lq_text_hex(b, &word[1])) return LQ_OK;
  return lq_input_refuse(lime->input, "its checksum record is damaged; copy the file again");
}

void lq_lime_append_header(GString *out, const char *type, unsigned flags, uint64_t bytes) {
  lq_append_integer(out, MAGIC, 4, true);
  lq_append_integer(out, 1, 2, true);
  lq_append_integer(out, flags, 2, true);
  lq_append_integer(out, bytes, 8, true);
  lq_append_padded(out, type, LQ_LIME_TYPE_BYTES);
}

void lq_lime_append_text(GString *out, const char *type, unsigned flags, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  lq_lime_append_header(out, type, flags, strlen(text) + 1);
  lq_append_padded(out, text, padded(strlen(text) + 1));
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
  const bool dated = datum->date && *datum->date;
  lq_lime_append_text(
    out, "scidac-private-record-xml", LQ_LIME_BEGINS,
    LQ_XML_DECLARATION "<scidacRecord><version>1.1</version><date>%s%s</date><recordtype>0</recordtype>"
                       "<datatype>%s</datatype><precision>%c</precision><colors>%d</colors><spins>%d</spins>"
                       "<typesize>%d</typesize><datacount>%d</datacount></scidacRecord>",
    dated ? datum->date : stamp, dated ? "" : " UTC", datum->datatype, datum->precision == 64 ? 'D' : 'F',
    datum->colours, datum->spins, datum->typesize, datum->datacount);
  lq_lime_append_text(out, "scidac-record-xml", 0, LQ_XML_DECLARATION "%s", xml);
}

void lq_scidac_append_checksum(GString *out, const uint32_t word[2]) {
  lq_lime_append_text(out, "scidac-checksum", LQ_LIME_ENDS,
                      LQ_XML_DECLARATION
                      "<scidacChecksum><version>1.0</version><suma>%x</suma><sumb>%x</sumb></scidacChecksum>",
                      word[0], word[1]);
}
