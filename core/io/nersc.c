/* NERSC: lines of KEY = value between BEGIN_HEADER and END_HEADER, then links of two or three rows. */
#include "core/io/format.h"

#include <math.h>

#define BEGIN "BEGIN_HEADER"
#define END "END_HEADER"
#define NO_BREAK_SPACE "\xC2\xA0" /* it comes with text copied from a web page */

enum { DATATYPE = 4, FLOATING_POINT, CHECKSUM, PLAQUETTE, LINK_TRACE, LABEL, SEQUENCE, BETA, KEYS };
static const char *const keys[KEYS] = { "DIMENSION_1", "DIMENSION_2",    "DIMENSION_3",     "DIMENSION_4",
                                        "DATATYPE",    "FLOATING_POINT", "CHECKSUM",        "PLAQUETTE",
                                        "LINK_TRACE",  "ENSEMBLE_LABEL", "SEQUENCE_NUMBER", "BETA" };

enum { MOST_BLANKS = 64, SAMPLE_REALS = 256 };

static bool recognise(const uint8_t *start, size_t bytes) {
  size_t at = bytes >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  while (at < bytes && g_ascii_isspace(start[at])) at++;
  return bytes - at >= strlen(BEGIN) && g_ascii_strncasecmp((const char *)start + at, BEGIN, strlen(BEGIN)) == 0;
}

static lq_status take_line(const lq_input *input, char *line, const char *value[KEYS]) {
  char *equals = strchr(line, '=');
  if (!equals) return LQ_OK;
  *equals = '\0';
  const char *text = g_strstrip(equals + 1);
  g_strchomp(line);
  for (int key = 0; key < KEYS; key++) {
    if (g_ascii_strcasecmp(line, keys[key]) != 0) continue;
    if (key < LABEL && value[key] && g_ascii_strcasecmp(value[key], text) != 0)
      return lq_input_refuse(input, "its header has two values for %s; remove the wrong one", keys[key]);
    value[key] = text;
  }
  return LQ_OK;
}

/* Cut @p text into the keys' values. @p end gets the offset after the first byte that ends the header's last line. */
static lq_status split(const lq_input *input, char *text, size_t bytes, const char *value[KEYS], uint64_t *end) {
  for (size_t at = 0, start = 0; at < bytes; at++) {
    if (at > 0 && memcmp(text + at - 1, NO_BREAK_SPACE, 2) == 0) memset(text + at - 1, ' ', 2);
    if (text[at] != '\n' && text[at] != '\r') continue;
    text[at] = '\0';
    char *line = g_strstrip(text + start);
    start = at + 1;
    *end = start;
    if (g_ascii_strcasecmp(line, END) == 0) return LQ_OK;
    LQ_TRY(take_line(input, line, value));
  }
  if (bytes == input->length) return lq_input_refuse(input, "the file is truncated, or its header lacks the line " END);
  return lq_input_refuse(input, "its header has no line " END " within the limit of %d bytes", LQ_MOST_HEADER_BYTES);
}

static lq_status refuse_value(const lq_input *input, const char *const value[KEYS], int key, const char *wanted) {
  if (!value[key]) return lq_input_refuse(input, "its header lacks %s; add it, with %s", keys[key], wanted);
  return lq_input_refuse(input, "its header's %s is '%.60s'; it must be %s", keys[key], value[key], wanted);
}

static bool is(const char *text, const char *word) { return text && g_ascii_strcasecmp(text, word) == 0; }

/* @p order_known is false for a plain IEEE32 or IEEE64, which means either byte order, depending on the writer. */
static lq_status take_storage(const lq_input *input, const char *const value[KEYS], lq_gauge_header *header,
                              bool *order_known) {
  if (is(value[DATATYPE], "4D_SU3_GAUGE"))
    header->rows = 2;
  else if (!is(value[DATATYPE], "4D_SU3_GAUGE_3x3"))
    return refuse_value(input, value, DATATYPE, "4D_SU3_GAUGE or 4D_SU3_GAUGE_3x3");
  const char *type = value[FLOATING_POINT] ? value[FLOATING_POINT] : "IEEE32BIG"; /* MILC leaves it out */
  header->precision = g_ascii_strncasecmp(type, "IEEE32", 6) == 0   ? 32
                      : g_ascii_strncasecmp(type, "IEEE64", 6) == 0 ? 64
                                                                    : 0;
  const char *order = header->precision ? type + 6 : NULL;
  header->big_endian = is(order, "BIG");
  *order_known = header->big_endian || is(order, "LITTLE");
  if (*order_known || is(order, "")) return LQ_OK;
  return refuse_value(input, value, FLOATING_POINT, "IEEE32BIG, IEEE64BIG, IEEE32LITTLE or IEEE64LITTLE");
}

static lq_status take_numbers(const lq_input *input, const char *const value[KEYS], lq_gauge_header *header) {
  for (int mu = 0; mu < 4; mu++)
    if (value[mu] ? !lq_text_integer(value[mu], &header->size[mu]) : !header->size[mu])
      return refuse_value(input, value, mu, "the lattice's size in that direction");
  header->has_checksum = value[CHECKSUM];
  header->has_plaquette = value[PLAQUETTE];
  header->has_link_trace = value[LINK_TRACE];
  if (value[CHECKSUM] && !lq_text_hex(value[CHECKSUM], &header->checksum[0]))
    return refuse_value(input, value, CHECKSUM, "a checksum of up to 8 hexadecimal digits");
  if (value[PLAQUETTE] && !lq_text_real(value[PLAQUETTE], &header->plaquette))
    return refuse_value(input, value, PLAQUETTE, "a finite number");
  if (value[LINK_TRACE] && !lq_text_real(value[LINK_TRACE], &header->link_trace))
    return refuse_value(input, value, LINK_TRACE, "a finite number");
  return lq_input_check_size(input, header->size);
}

/* The links do not depend on these keys, so a value that makes no sense is as good as none. */
static void take_provenance(const char *const value[KEYS], lq_provenance *about) {
  about->has_sequence = lq_text_long(value[SEQUENCE], &about->sequence);
  (void)lq_text_real(value[BETA], &about->beta);
  if (value[LABEL] && strcmp(value[LABEL], LQ_NO_LABEL) != 0)
    g_strlcpy(about->label, value[LABEL], sizeof about->label);
}

static bool is_blank_at(const lq_input *input, uint64_t offset, size_t count) {
  char text[MOST_BLANKS + 1] = "";
  return lq_input_get(input, offset, text, count) == LQ_OK && strspn(text, " \t\r\n") == count;
}

/* The links may begin with any byte, so only the file's length tells how much white space follows the header: the rest
 * of a CRLF, or empty lines. An editor may also have added a line end after the links. */
static lq_status find_links(const lq_input *input, lq_gauge_header *header) {
  const uint64_t needed = header->offset + lq_links_bytes(header);
  const uint64_t spare = input->length > needed ? input->length - needed : 0;
  for (size_t after = 0; spare <= MOST_BLANKS && after <= MIN(spare, 2); after++)
    if (spare > 0 && is_blank_at(input, header->offset, spare - after) &&
        is_blank_at(input, input->length - after, after)) {
      header->offset += spare - after;
      return LQ_OK;
    }
  return lq_header_check_length(input, header);
}

/* In the wrong byte order the exponents are noise. This spares reading the file twice, and the checksum confirms it. */
static lq_status guess_byte_order(const lq_input *input, lq_gauge_header *header) {
  uint8_t bytes[SAMPLE_REALS * sizeof(double)];
  double values[SAMPLE_REALS];
  const size_t width = (size_t)header->precision / 8;
  const size_t count = MIN(SAMPLE_REALS, lq_links_bytes(header) / width);
  LQ_TRY(lq_input_get(input, header->offset, bytes, count * width));
  int likely[2] = { 0, 0 };
  for (int big_endian = 0; big_endian < 2; big_endian++) {
    lq_load_reals(values, bytes, count, header->precision, big_endian);
    for (size_t i = 0; i < count; i++) likely[big_endian] += fabs(values[i]) > 1e-3 && fabs(values[i]) < 10;
  }
  header->big_endian = likely[1] >= likely[0];
  return LQ_OK;
}

static lq_status parse(const lq_input *input, lq_gauge_header *header) {
  const size_t bytes = MIN(input->length, LQ_MOST_HEADER_BYTES);
  g_autofree char *text = NULL;
  const char *value[KEYS] = { NULL };
  bool order_known = false;
  LQ_TRY(LQ_NEW_LOCAL(text, bytes));
  LQ_TRY(lq_input_get(input, 0, text, bytes));
  LQ_TRY(split(input, text, bytes, value, &header->offset));
  LQ_TRY(take_storage(input, value, header, &order_known));
  LQ_TRY(take_numbers(input, value, header));
  LQ_TRY(find_links(input, header));
  take_provenance(value, &header->about);
  return order_known ? LQ_OK : guess_byte_order(input, header);
}

/* One line, not empty and with no outer blanks, as MILC demands. Grid ends the header at any line that has END in it.
 */
static void label_line(const char *label, char line[LQ_MAX_LABEL + 1]) {
  g_strlcpy(line, label, LQ_MAX_LABEL + 1);
  if (!*g_strstrip(lq_text_printable(line, ""))) g_strlcpy(line, LQ_NO_LABEL, LQ_MAX_LABEL + 1);
  for (char *found = strstr(line, END); found; found = strstr(found, END)) *strchr(found, '_') = ' ';
}

static void compose(const lq_gauge_header *header, const lq_write_options *options, lq_draft *head,
                    G_GNUC_UNUSED lq_draft *tail) {
  char stamp[LQ_STAMP_BYTES];
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  char label[LQ_MAX_LABEL + 1];
  label_line(options->label, label);
  lq_time_stamp(stamp);
  lq_append_text(head, BEGIN "\nHDR_VERSION = 1.0\nDATATYPE = 4D_SU3_GAUGE_3x3\nSTORAGE_FORMAT = 1.0\n");
  for (int mu = 0; mu < 4; mu++) lq_append_text(head, "%s = %d\n", keys[mu], header->size[mu]);
  lq_append_text(head, "LINK_TRACE = %s\n", g_ascii_formatd(number, sizeof number, "%.12g", header->link_trace));
  lq_append_text(head, "PLAQUETTE = %s\n", g_ascii_formatd(number, sizeof number, "%.12g", header->plaquette));
  for (int mu = 0; mu < 4; mu++) lq_append_text(head, "BOUNDARY_%d = PERIODIC\n", mu + 1);
  lq_append_text(head,
                 "CHECKSUM = %08x\nENSEMBLE_ID = lattiq\nENSEMBLE_LABEL = %s\nSEQUENCE_NUMBER = %jd\n"
                 "CREATOR = lattiq %s\nCREATION_DATE = %s\nARCHIVE_DATE = %s\nFLOATING_POINT = IEEE%dBIG\n" END "\n",
                 header->checksum[0], label, (intmax_t)options->sequence, lq_version(), stamp, stamp,
                 header->precision);
}

const lq_gauge_format lq_nersc_format = {
  .name = "nersc",
  .title = "NERSC",
  .big_endian = true,
  .writes_plaquette = true,
  .tolerance = 1e-6, /* headers have as few as 6 digits */
  .sum = LQ_SUM_NERSC,
  .recognise = recognise,
  .parse = parse,
  .compose = compose,
};
