#include "core/io/lime.h"

#define BLANKS " \t\r\n"

enum { MAGIC = 0x456789AB, HEADER_BYTES = 16 + LQ_LIME_TYPE_BYTES };

static uint64_t padded(uint64_t bytes) { return (bytes + 7) / 8 * 8; }

bool lq_lime_recognise(const uint8_t *start, size_t bytes) {
  return bytes >= 4 && lq_load_integer(start, 4, true) == MAGIC;
}

/* The room doubles whenever the count reaches a power of two. */
static lq_status add_record(lq_lime *lime, const lq_lime_record *record) {
  if ((lime->count & (lime->count - 1)) == 0) {
    lq_lime_record *more = NULL;
    LQ_TRY(LQ_NEW_LOCAL(more, MAX(2 * lime->count, 1)));
    if (lime->count > 0) memcpy(more, lime->record, lime->count * sizeof *more);
    g_free(lime->record);
    lime->record = more;
  }
  lime->record[lime->count++] = *record;
  return LQ_OK;
}

/* The flags are not looked at: some writers begin messages and never end them. */
lq_status lq_lime_list(const lq_input *input, lq_lime *lime) {
  *lime = (lq_lime){ .input = input };
  for (uint64_t offset = 0; offset < input->length;) {
    uint8_t header[HEADER_BYTES];
    LQ_TRY(lq_input_get(input, offset, header, sizeof header));
    if (!lq_lime_recognise(header, sizeof header))
      return lq_input_refuse(input, "the file is damaged: no LIME record starts at byte %ju; copy it again",
                             (uintmax_t)offset);
    if (lime->count == LQ_LIME_MOST_RECORDS)
      return lq_input_refuse(input, "the file has more LIME records than the limit of %d", LQ_LIME_MOST_RECORDS);
    lq_lime_record record = { offset + HEADER_BYTES, lq_load_integer(header + 8, 8, true), "" };
    memcpy(record.type, header + 16, LQ_LIME_TYPE_BYTES);
    const uint64_t left = input->length - record.offset;
    if (record.bytes > left || padded(record.bytes) > left)
      return lq_input_refuse(input,
                             "the file is truncated: it ends within its record %s, whose size is %ju bytes; "
                             "copy it again",
                             record.type, (uintmax_t)record.bytes);
    LQ_TRY(add_record(lime, &record));
    offset = record.offset + padded(record.bytes);
  }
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

lq_status lq_lime_note(const lq_lime *lime, const char *type, char **out) {
  const size_t i = lq_lime_find(lime, 0, type);
  return lq_lime_text(lime, i < lime->count && lime->record[i].bytes <= LQ_LIME_MOST_TEXT ? i : lime->count, out);
}

lq_status lq_xml_integer(const lq_input *input, const char *xml, const char *tag, int *out) {
  const char *text = LQ_XML_WORD(xml, tag);
  if (!text || lq_text_integer(text, out)) return LQ_OK;
  return lq_input_refuse(input, "its <%s> is '%.40s', which is no usable size or count; the header is damaged", tag,
                         text);
}

static bool parse_dims(const char *text, int size[4]) {
  char words[LQ_WORD_BYTES];
  char *rest = words;
  if (g_strlcpy(words, text, sizeof words) >= sizeof words - 1) return false;
  for (int mu = 0; mu < 4; mu++)
    if (!lq_text_integer(strtok_r(rest, BLANKS, &rest), &size[mu])) return false;
  return !strtok_r(rest, BLANKS, &rest);
}

lq_status lq_scidac_size(const lq_lime *lime, int size[4]) {
  memset(size, 0, 4 * sizeof *size);
  g_autofree char *xml = NULL;
  LQ_TRY(lq_lime_text(lime, lq_lime_find(lime, 0, "scidac-private-file-xml"), &xml));
  int parts = 0;
  LQ_TRY(lq_xml_integer(lime->input, xml, "volfmt", &parts));
  if (parts != 0)
    return lq_input_refuse(lime->input,
                           "it is one part of a SciDAC volume of several files; join them into a single file");
  const char *dims = LQ_XML_WORD(xml, "dims");
  if (!dims) return LQ_OK;
  if (!parse_dims(dims, size))
    return lq_input_refuse(lime->input, "its size is '%.60s', and only lattices of four dimensions can be read", dims);
  return lq_input_check_size(lime->input, size);
}

lq_status lq_scidac_checksum(const lq_lime *lime, size_t i, uint32_t word[2]) {
  g_autofree char *xml = NULL;
  LQ_TRY(lq_lime_text(lime, i, &xml));
  const char *a = LQ_XML_WORD(xml, "suma");
  const char *b = LQ_XML_WORD(xml, "sumb");
  if (lq_text_hex(a, &word[0]) && lq_text_hex(b, &word[1])) return LQ_OK;
  return lq_input_refuse(lime->input, "its checksum record is damaged; copy the file again");
}

void lq_lime_append_header(lq_draft *out, const char *type, unsigned flags, uint64_t bytes) {
  lq_append_integer(out, MAGIC, 4, true);
  lq_append_integer(out, 1, 2, true);
  lq_append_integer(out, flags, 2, true);
  lq_append_integer(out, bytes, 8, true);
  lq_append(out, type, strlen(type));
  lq_append(out, NULL, LQ_LIME_TYPE_BYTES - strlen(type));
}

void lq_lime_append_text(lq_draft *out, const char *type, unsigned flags, const char *format, ...) {
  char text[LQ_DRAFT_BYTES];
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  const size_t length = strlen(text);
  lq_lime_append_header(out, type, flags, length + 1);
  lq_append(out, text, length);
  lq_append(out, NULL, padded(length + 1) - length);
}

void lq_scidac_append_file(lq_draft *out, const int size[4], const char *xml) {
  lq_lime_append_text(out, "scidac-private-file-xml", LQ_LIME_BEGINS,
                      LQ_XML_DECLARATION "<scidacFile><version>1.1</version><spacetime>4</spacetime>"
                                         "<dims>%d %d %d %d </dims><volfmt>0</volfmt></scidacFile>",
                      LQ_SIZE_VALUES(size));
  lq_lime_append_text(out, "scidac-file-xml", LQ_LIME_ENDS, LQ_XML_DECLARATION "%s", xml);
}

void lq_scidac_append_field(lq_draft *out, const lq_scidac_datum *datum, const char *xml) {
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

void lq_scidac_append_checksum(lq_draft *out, const uint32_t word[2]) {
  lq_lime_append_text(out, "scidac-checksum", LQ_LIME_ENDS,
                      LQ_XML_DECLARATION
                      "<scidacChecksum><version>1.0</version><suma>%x</suma><sumb>%x</sumb></scidacChecksum>",
                      word[0], word[1]);
}
