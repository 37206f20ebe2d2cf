/* The text of Bridge++, IroIro and LatticeQCD.jl: the links' reals, one on each line, and nothing else. */
#include "core/io/decimal.h"

#include "core/io/format.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { RECOGNISED_BYTES = 256 };

static size_t mark_bytes(const void *start, size_t bytes) {
  return bytes >= 3 && memcmp(start, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
}

/* Keep the buffer's bytes from @p kept on, and add what follows them in the file. */
static lq_status refill(lq_decimal_reader *reader, size_t kept) {
  const size_t left = reader->end - kept;
  const size_t bytes = MIN(sizeof reader->buffer - left, reader->input->length - reader->offset);
  memmove(reader->buffer, reader->buffer + kept, left);
  LQ_TRY(lq_input_get(reader->input, reader->offset, reader->buffer + left, bytes));
  reader->at = reader->offset == 0 ? mark_bytes(reader->buffer, bytes) : 0;
  reader->end = left + bytes;
  reader->offset += bytes;
  return LQ_OK;
}

/* The next word ends at reader->at. Its length is 0 at the end of the file. */
static lq_status next_word(lq_decimal_reader *reader, size_t *length) {
  for (;;) {
    const char *text = reader->buffer;
    size_t at = reader->at;
    for (; at < reader->end && g_ascii_isspace(text[at]); at++) reader->line_ends += text[at] == '\n';
    const size_t first = at;
    while (at < reader->end && !g_ascii_isspace(text[at])) at++;
    *length = at - first;
    if (*length > LQ_MOST_NUMBER_BYTES)
      return lq_input_refuse(reader->input,
                             "line %ju has a word of more than the limit of %d bytes; the file is damaged, or no text "
                             "of links",
                             (uintmax_t)reader->line_ends + 1, LQ_MOST_NUMBER_BYTES);
    if (at < reader->end || reader->offset == reader->input->length) {
      reader->at = at;
      reader->words += *length > 0;
      return LQ_OK;
    }
    LQ_TRY(refill(reader, first));
  }
}

static lq_status read_number(lq_decimal_reader *reader, uint64_t number, double *value) {
  size_t length = 0;
  do {
    LQ_TRY(next_word(reader, &length));
    if (!length) return lq_input_refuse(reader->input, "the file changed while it was read; wait until it is finished");
  } while (reader->words <= number);
  char word[LQ_MOST_NUMBER_BYTES + 1];
  memcpy(word, reader->buffer + reader->at - length, length);
  word[length] = '\0';
  if (strlen(word) == length && lq_text_real(word, value)) return LQ_OK;
  return lq_input_refuse(reader->input, "line %ju has '%.40s', which is not finite or no number; the file is damaged",
                         (uintmax_t)reader->line_ends + 1, word);
}

lq_status lq_decimal_fetch(void *reader, const lq_span *spans, size_t count, void *data) {
  double *value = data;
  for (const lq_span *span = spans; span < spans + count; span++)
    for (size_t i = 0; i < span->bytes / sizeof *value; i++)
      LQ_TRY(read_number(reader, span->offset / sizeof *value + i, value++));
  return LQ_OK;
}

lq_status lq_decimal_count(const lq_input *input, uint64_t *words) {
  lq_decimal_reader reader = { .input = input };
  for (size_t length = 1; length > 0;) LQ_TRY(next_word(&reader, &length));
  *words = reader.words;
  return LQ_OK;
}

void lq_decimal_store(uint8_t *bytes, const double *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    char line[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(line, sizeof line, "%24.16e", values[i])[LQ_DECIMAL_BYTES - 1] = '\n';
    memcpy(bytes + i * LQ_DECIMAL_BYTES, line, LQ_DECIMAL_BYTES);
  }
}

/* NaN and Inf count, so that they are refused by their line. */
static bool recognise(const uint8_t *start, size_t bytes) {
  size_t at = mark_bytes(start, bytes);
  while (at < bytes && g_ascii_isspace(start[at])) at++;
  bool digit = false;
  for (const size_t end = MIN(bytes, at + RECOGNISED_BYTES); at < end; at++) {
    digit = digit || g_ascii_isdigit(start[at]);
    if (!g_ascii_isspace(start[at]) &&
        (!start[at] || !strchr("0123456789+-.,ednaif", g_ascii_tolower((char)start[at]))))
      return false;
  }
  return digit;
}

static lq_status parse(const lq_input *input, lq_gauge_header *header) {
  uint64_t words = 0;
  LQ_TRY(lq_decimal_count(input, &words));
  header->precision = 64;
  header->big_endian = G_BYTE_ORDER == G_BIG_ENDIAN;
  header->size_is_assumed = true;
  if (!lq_size_is_given(header->size) && words % 72 != 0)
    return lq_input_refuse(input,
                           "the file has %ju numbers, and the text format has 72 for each site: it is truncated, or no "
                           "gauge file",
                           (uintmax_t)words);
  if (!lq_size_is_given(header->size))
    return lq_input_refuse(input,
                           "the text format does not state its lattice's size; give it with --size XxYxZxT, for %ju "
                           "sites",
                           (uintmax_t)(words / 72));
  const uint64_t needed = 72 * lq_size_volume(header->size);
  if (words == needed) return LQ_OK;
  return lq_input_refuse(input,
                         "the file has %ju numbers, and the size " LQ_SIZE_FORMAT " needs %ju: the size is wrong, or "
                         "the file %s",
                         (uintmax_t)words, LQ_SIZE_VALUES(header->size), (uintmax_t)needed,
                         words < needed ? "is truncated" : "is too long");
}

static void compose(G_GNUC_UNUSED const lq_gauge_header *header, G_GNUC_UNUSED const lq_write_options *options,
                    G_GNUC_UNUSED GString *head, G_GNUC_UNUSED GString *tail) {}

const lq_gauge_format lq_text_format = {
  .name = "text", .title = "text", .only_precision = 64, .recognise = recognise, .parse = parse, .compose = compose
};
