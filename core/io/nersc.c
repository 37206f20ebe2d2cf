/* NERSC: lines of KEY = value between BEGIN_HEADER and END_HEADER, then links of two or three rows. */
#include "core/io/format.h"

#include <math.h>

#define BEGIN "BEGIN_HEADER"
#define END "END_HEADER"
#define NO_BREAK_SPACE "\xC2\xA0" /* it comes with text copied from a web page */

/* The links depend on those before LABEL. Those before CREATED are written anew when a file is rewritten. */
enum {
  DATATYPE = 4,
  FLOATING_POINT,
  CHECKSUM,
  PLAQUETTE,
  LINK_TRACE,
  LABEL,
  SEQUENCE,
  HEADER_VERSION,
  STORAGE,
  LFN,
  LABEL_REST,
  CREATED = LABEL_REST + 3,
  ARCHIVED,
  BETA,
  KEYS
};
static const char *const keys[KEYS] = {
  "DIMENSION_1",     "DIMENSION_2",  "DIMENSION_3",    "DIMENSION_4",  "DATATYPE",
  "FLOATING_POINT",  "CHECKSUM",     "PLAQUETTE",      "LINK_TRACE",   "ENSEMBLE_LABEL",
  "SEQUENCE_NUMBER", "HDR_VERSION",  "STORAGE_FORMAT", "LFN",          "LABEL_REST_1",
  "LABEL_REST_2",    "LABEL_REST_3", "CREATION_DATE",  "ARCHIVE_DATE", "BETA"
};

enum { MOST_BLANKS = 64, SAMPLE_REALS = 256 };
/* A longer label makes Chroma abort. Its rest goes into keys of our own, in quotes that keep its blanks. */
enum { MOST_VALUE_BYTES = 110, MOST_REST_BYTES = 100 };

static bool recognise(const uint8_t *start, size_t bytes) {
  size_t at = bytes >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  while (at < bytes && g_ascii_isspace(start[at])) at++;
  return bytes - at >= strlen(BEGIN) && g_ascii_strncasecmp((const char *)start + at, BEGIN, strlen(BEGIN)) == 0;
}

static bool is(const char *text, const char *word) { return text && g_ascii_strcasecmp(text, word) == 0; }

/* What compose() writes of itself, so that nothing is lost in a format with no room for it. */
static bool goes_without_saying(const char *key, const char *text) {
  if (is(key, keys[CREATED]) || is(key, keys[ARCHIVED])) return true; /* take_provenance() sees to them */
  return text &&
         ((g_str_has_prefix(key, "BOUNDARY_") && is(text, "PERIODIC")) ||
          (is(key, "ENSEMBLE_ID") && is(text, "lattiq")) || (is(key, "CREATOR") && g_str_has_prefix(text, "lattiq ")));
}

/* @p text is NULL for a line that is no setting. */
static void keep_entry(lq_provenance *about, const char *key, const char *text) {
  if (!goes_without_saying(key, text)) LQ_NOTE_FIRST(about->only_here, "its header's %.40s", key);
  LQ_APPEND(about->entries, "%s%s%s\n", key, text ? " = " : "", text ? text : "");
  if (strlen(about->entries) == sizeof about->entries - 1) LQ_NOTE_FIRST(about->unkept, "the end of its long header");
}

static lq_status take_line(const lq_input *input, char *line, const char *value[KEYS], lq_gauge_header *header) {
  lq_provenance *about = &header->about;
  char *equals = strchr(line, '=');
  if (equals) *equals = '\0';
  const char *text = equals ? g_strstrip(equals + 1) : NULL;
  g_strchomp(line);
  if (g_ascii_strncasecmp(line, "BOUNDARY_", 9) == 0 && is(text, "GPARITY")) header->gparity = true;
  int key = text ? 0 : KEYS;
  while (key < KEYS && !is(line, keys[key])) key++;
  if (key >= CREATED && (text || *line)) keep_entry(about, line, text);
  if (key == KEYS) return LQ_OK;
  if (value[key] && !is(value[key], text)) {
    if (key < LABEL) return lq_input_refuse(input, "its header has two values for %s; remove the wrong one", keys[key]);
    LQ_NOTE_FIRST(about->unkept, "one of its header's two values for %s", keys[key]);
  }
  value[key] = text;
  return LQ_OK;
}

/* Cut @p text into the keys' values. The offset becomes that after the first byte that ends the header's last line. */
static lq_status split(const lq_input *input, char *text, size_t bytes, const char *value[KEYS],
                       lq_gauge_header *header) {
  bool begun = false;
  for (size_t at = 0, start = 0; at < bytes; at++) {
    if (at > 0 && memcmp(text + at - 1, NO_BREAK_SPACE, 2) == 0) memset(text + at - 1, ' ', 2);
    if (text[at] != '\n' && text[at] != '\r') continue;
    text[at] = '\0';
    char *line = g_strstrip(text + start);
    start = at + 1;
    header->offset = start;
    if (g_ascii_strcasecmp(line, END) == 0) return LQ_OK;
    if (begun) LQ_TRY(take_line(input, line, value, header));
    begun = begun || strcasestr(line, BEGIN);
  }
  if (bytes == input->length) return lq_input_refuse(input, "the file is truncated, or its header lacks the line " END);
  return lq_input_refuse(input, "its header has no line " END " within the limit of %d bytes", LQ_MOST_HEADER_BYTES);
}

static lq_status refuse_value(const lq_input *input, const char *const value[KEYS], int key, const char *wanted) {
  if (!value[key]) return lq_input_refuse(input, "its header lacks %s; add it, with %s", keys[key], wanted);
  return lq_input_refuse(input, "its header's %s is '%.60s'; it must be %s", keys[key], value[key], wanted);
}

/* @p order_known is false for a plain IEEE32 or IEEE64, which means either byte order, depending on the writer. */
static lq_status take_storage(const lq_input *input, const char *const value[KEYS], lq_gauge_header *header,
                              bool *order_known) {
  const bool of_links = value[DATATYPE] && g_ascii_strncasecmp(value[DATATYPE], "4D_SU", 5) == 0;
  const gint64 colours = of_links ? g_ascii_strtoll(value[DATATYPE] + 5, NULL, 10) : 0;
  if (colours >= 2 && colours != 3 && colours < INT_MAX) return lq_refuse_group(input, (int)colours, "by its DATATYPE");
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
  header->size_is_assumed = !value[0] || !value[1] || !value[2] || !value[3];
  header->plaquette_rounding = lq_text_rounding(value[PLAQUETTE]);
  header->link_trace_rounding = lq_text_rounding(value[LINK_TRACE]);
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
  if (value[SEQUENCE] && *value[SEQUENCE] && !about->has_sequence)
    LQ_NOTE_FIRST(about->unkept, "its header's %s (it is no number)", keys[SEQUENCE]);
  g_autoptr(GString) label = g_string_new(g_strcmp0(value[LABEL], LQ_NO_LABEL) == 0 ? NULL : value[LABEL]);
  for (int key = LABEL_REST; key < CREATED && value[key] && strlen(value[key]) >= 2; key++)
    g_string_append_len(label, value[key] + 1, (gssize)strlen(value[key]) - 2);
  if (g_strlcpy(about->label, label->str, sizeof about->label) >= sizeof about->label)
    LQ_NOTE_FIRST(about->unkept, "the end of its long label");
  if (!g_utf8_validate(about->label, -1, NULL)) LQ_NOTE_FIRST(about->unkept, "its label's bytes that are not UTF-8");
  lq_provenance_lfn(about, value[LFN]);
  lq_provenance_date(about, value[CREATED]);
  if (value[ARCHIVED] && !is(value[CREATED], value[ARCHIVED]))
    LQ_NOTE_FIRST(about->only_here, "its header's %s", keys[ARCHIVED]);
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
  const uint64_t bytes = input->length - header->offset;
  if (spare == lq_links_bytes(header))
    return lq_input_refuse(input,
                           "it holds twice the links of its size: a G-parity field that stores their conjugates too, "
                           "or %s than its header says; give a periodic SU(3) field",
                           header->rows == 2 ? "an SU(4) field, or more bits" : "more bits");
  LQ_TRY(
    lq_refuse_group_by_length(input, bytes, 4 * lq_size_volume(header->size), header->precision, header->rows == 3));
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
  LQ_TRY(split(input, text, bytes, value, header));
  LQ_TRY(take_storage(input, value, header, &order_known));
  LQ_TRY(take_numbers(input, value, header));
  LQ_TRY(find_links(input, header));
  take_provenance(value, &header->about);
  return order_known ? LQ_OK : guess_byte_order(input, header);
}

/* One line with no outer blanks, as MILC demands. Grid ends the header at any line that has END in it, and PyQUDA takes
 * only one = in a line. */
static void fit_value(char text[LQ_MAX_LABEL + 1]) {
  g_strdelimit(g_strstrip(lq_text_printable(text, "")), "=", ':');
  for (char *found = strstr(text, END); found; found = strstr(found, END)) *strchr(found, '_') = ' ';
}

/* A name that has been changed would be another's. */
static bool takes_lfn(const char *lfn) {
  char fitted[LQ_MAX_LABEL + 1];
  g_strlcpy(fitted, lfn, sizeof fitted);
  fit_value(fitted);
  return strlen(lfn) <= MOST_VALUE_BYTES && strcmp(fitted, lfn) == 0;
}

/* How many of its bytes are whole characters within the first @p most. */
static int fitting_bytes(const char *text, size_t most) {
  return (int)(strlen(text) <= most ? strlen(text) : (size_t)(g_utf8_find_prev_char(text, text + most + 1) - text));
}

static void append_label(GString *head, const char *label) {
  int bytes = fitting_bytes(label, MOST_VALUE_BYTES);
  while (label[bytes - 1] == ' ') bytes--;
  g_string_append_printf(head, "%s = %.*s\n", keys[LABEL], bytes, label);
  for (int key = LABEL_REST; *(label += bytes); key++) {
    bytes = fitting_bytes(label, MOST_REST_BYTES);
    g_string_append_printf(head, "%s = \"%.*s\"\n", keys[key], bytes, label);
  }
}

/* Unless the entries that are kept have this key. */
static void append_default(GString *head, const lq_provenance *about, const char *key, const char *text) {
  for (const char *line = about->entries; *line; line += strcspn(line, "\n") + 1)
    if (g_ascii_strncasecmp(line, key, strlen(key)) == 0 && line[strlen(key)] == ' ') return;
  g_string_append_printf(head, "%s = %s\n", key, text);
}

static void compose(const lq_gauge_header *header, const lq_write_options *options, GString *head,
                    G_GNUC_UNUSED GString *tail) {
  const lq_provenance *about = &header->about;
  char date[LQ_MAX_LABEL + 1];
  char word[G_ASCII_DTOSTR_BUF_SIZE];
  g_strlcpy(date, about->date, sizeof date);
  fit_value(date);
  if (!*date) lq_time_stamp(date);
  g_string_append_printf(head, BEGIN "\nHDR_VERSION = 1.0\nDATATYPE = 4D_SU3_GAUGE_3x3\nSTORAGE_FORMAT = 1.0\n");
  for (int mu = 0; mu < 4; mu++) g_string_append_printf(head, "%s = %d\n", keys[mu], header->size[mu]);
  g_string_append_printf(head, "LINK_TRACE = %s\n", g_ascii_formatd(word, sizeof word, "%.12g", header->link_trace));
  g_string_append_printf(head, "PLAQUETTE = %s\n", g_ascii_formatd(word, sizeof word, "%.12g", header->plaquette));
  for (int mu = 0; mu < 4; mu++) {
    g_snprintf(word, sizeof word, "BOUNDARY_%d", mu + 1);
    append_default(head, about, word, "PERIODIC");
  }
  g_string_append_printf(head, "CHECKSUM = %08x\n", header->checksum[0]);
  append_default(head, about, "ENSEMBLE_ID", "lattiq");
  append_label(head, *options->label ? options->label : LQ_NO_LABEL);
  g_string_append_printf(head, "SEQUENCE_NUMBER = %jd\n", (intmax_t)options->sequence);
  if (*options->lfn) g_string_append_printf(head, "%s = %s\n", keys[LFN], options->lfn);
  g_snprintf(word, sizeof word, "lattiq %s", lq_version());
  append_default(head, about, "CREATOR", word);
  append_default(head, about, keys[CREATED], date);
  append_default(head, about, keys[ARCHIVED], date);
  g_string_append_printf(head, "%sFLOATING_POINT = IEEE%dBIG\n" END "\n", about->entries, header->precision);
}

const lq_gauge_format lq_nersc_format = {
  .name = "nersc",
  .title = "NERSC",
  .big_endian = true,
  .writes_plaquette = true,
  .writes_date = true,
  .tolerance = 1e-6, /* other programs' values were off by up to 3e-7 */
  .sum = LQ_SUM_NERSC,
  .recognise = recognise,
  .parse = parse,
  .fit_label = fit_value,
  .takes_lfn = takes_lfn,
  .compose = compose,
};
