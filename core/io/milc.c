/* MILC's version 5: a magic number, the size, a time stamp, an order flag, perhaps a list of sites, two sums, and links
 * of 32 bits, all in one byte order. Version 4 has only its magic number, the size and two floats before the links. */
#include "core/io/format.h"

enum { MAGIC = 20103, STAMP_BYTES = 64, ORDER_AT = 20 + STAMP_BYTES, HEADER_BYTES = ORDER_AT + 4, SUM_BYTES = 8 };

enum { OLD_MAGIC = 59354, OLD_HEADER_BYTES = 28 };

static bool has_magic(const uint8_t *start, uint64_t magic) {
  return lq_load_integer(start, 4, true) == magic || lq_load_integer(start, 4, false) == magic;
}

static bool recognise(const uint8_t *start, size_t bytes) {
  return bytes >= 4 && (has_magic(start, MAGIC) || has_magic(start, OLD_MAGIC));
}

static lq_status parse(const lq_input *input, lq_gauge_header *header) {
  uint8_t bytes[HEADER_BYTES];
  LQ_TRY(lq_input_get(input, 0, bytes, OLD_HEADER_BYTES));
  const bool big_endian = bytes[0] == 0;
  header->big_endian = big_endian;
  header->precision = 32;
  for (long mu = 0; mu < 4; mu++) header->size[mu] = (int32_t)lq_load_integer(bytes + 4 + 4 * mu, 4, big_endian);
  LQ_TRY(lq_input_check_size(input, header->size));
  if (has_magic(bytes, OLD_MAGIC)) {
    header->offset = OLD_HEADER_BYTES;
    LQ_NOTE_FIRST(header->about.unkept, "the two numbers that describe its run");
    return lq_header_check_length(input, header);
  }
  LQ_TRY(lq_input_get(input, 0, bytes, sizeof bytes));
  char stamp[STAMP_BYTES + 1] = "";
  memcpy(stamp, bytes + ORDER_AT - STAMP_BYTES, STAMP_BYTES);
  lq_provenance_date(&header->about, stamp);
  header->offset = HEADER_BYTES + SUM_BYTES;
  if (lq_load_integer(bytes + ORDER_AT, 4, big_endian) != 0) {
    header->site_list = HEADER_BYTES;
    header->offset += 4 * lq_size_volume(header->size);
  }
  LQ_TRY(lq_header_check_length(input, header));
  LQ_TRY(lq_input_get(input, header->offset - SUM_BYTES, bytes, SUM_BYTES));
  header->has_checksum = true;
  for (long i = 0; i < 2; i++) header->checksum[i] = (uint32_t)lq_load_integer(bytes + 4 * i, 4, big_endian);
  return LQ_OK;
}

static void compose(const lq_gauge_header *header, G_GNUC_UNUSED const lq_write_options *options, GString *head,
                    G_GNUC_UNUSED GString *tail) {
  char stamp[STAMP_BYTES] = "";
  if (!g_strlcpy(stamp, header->about.date, sizeof stamp)) lq_time_stamp(stamp);
  lq_append_integer(head, MAGIC, 4, header->big_endian);
  for (int mu = 0; mu < 4; mu++) lq_append_integer(head, (uint64_t)header->size[mu], 4, header->big_endian);
  lq_append_padded(head, stamp, sizeof stamp);
  lq_append_integer(head, 0, 4, header->big_endian);
  for (int i = 0; i < 2; i++) lq_append_integer(head, header->checksum[i], 4, header->big_endian);
}

const lq_gauge_format lq_milc_format = {
  .name = "milc",
  .title = "MILC",
  .only_precision = 32,
  .writes_date = true,
  .sum = LQ_SUM_MILC,
  .recognise = recognise,
  .parse = parse,
  .compose = compose,
};
