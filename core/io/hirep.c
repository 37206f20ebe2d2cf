/* HiRep: the number of colours, four extents and the plaquette, then doubles, all big-endian. There is no checksum. */
#include "core/io/format.h"

enum { PLAQUETTE_AT = 20, HEADER_BYTES = 28, MOST_COLOURS = 64 };

static int64_t integer_at(const uint8_t *start, long slot) {
  return (int32_t)lq_load_integer(start + 4 * slot, 4, true);
}

static int direction_of(long slot) { return (int)(slot + 2) % 4; }

/* Where this has its last extent, a big-endian header of openQCD has the exponent of its plaquette. */
static bool recognise(const uint8_t *start, size_t bytes) {
  if (bytes < PLAQUETTE_AT || integer_at(start, 0) < 2 || integer_at(start, 0) > MOST_COLOURS) return false;
  for (long slot = 1; slot <= 4; slot++)
    if (integer_at(start, slot) < 1 || integer_at(start, slot) >= LQ_HUGE_EXTENT) return false;
  return true;
}

static lq_status parse(const lq_input *input, lq_gauge_header *header) {
  uint8_t bytes[HEADER_BYTES];
  LQ_TRY(lq_input_get(input, 0, bytes, sizeof bytes));
  if (integer_at(bytes, 0) != 3) return lq_refuse_group(input, (int)integer_at(bytes, 0), "in HiRep's format");
  header->big_endian = true;
  header->precision = 64;
  header->offset = HEADER_BYTES;
  for (long slot = 1; slot <= 4; slot++) header->size[direction_of(slot)] = (int)integer_at(bytes, slot);
  lq_load_reals(&header->plaquette, bytes + PLAQUETTE_AT, 1, 64, true);
  header->has_plaquette = true;
  return lq_header_check_length(input, header);
}

static void compose(const lq_gauge_header *header, G_GNUC_UNUSED const lq_write_options *options, GString *head,
                    G_GNUC_UNUSED GString *tail) {
  lq_append_integer(head, 3, 4, true);
  for (long slot = 1; slot <= 4; slot++) lq_append_integer(head, (uint64_t)header->size[direction_of(slot)], 4, true);
  uint8_t bytes[sizeof header->plaquette];
  lq_store_reals(bytes, &header->plaquette, 1, 64, true);
  g_string_append_len(head, (const char *)bytes, sizeof bytes);
}

const lq_gauge_format lq_hirep_format = {
  .name = "hirep",
  .title = "HiRep",
  .only_precision = 64,
  .big_endian = true,
  .writes_plaquette = true,
  .weighs_open_plaquette = true,
  .tolerance = 1e-6,
  .order = LQ_ORDER_TXYZ,
  .recognise = recognise,
  .parse = parse,
  .compose = compose,
};
