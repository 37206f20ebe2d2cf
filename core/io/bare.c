/* openQCD and DDalphaAMG: four extents and the plaquette, then doubles. There is no magic number and no checksum. */
#include "core/io/format.h"

enum { HEADER_BYTES = 24, PLAQUETTE_AT = 16 };

static int direction_of(const lq_gauge_header *header, long slot) {
  return header->format == LQ_FORMAT_OPENQCD ? (int)(slot + 3) % 4 : 3 - (int)slot;
}

/* The largest of the four extents, where 0 counts as huge. */
static uint64_t largest_extent(const uint8_t *start, bool big_endian) {
  uint64_t largest = 0;
  for (long slot = 0; slot < 4; slot++) {
    const uint64_t extent = lq_load_integer(start + 4 * slot, 4, big_endian);
    largest = MAX(largest, extent ? extent : UINT32_MAX);
  }
  return largest;
}

static bool recognise(const uint8_t *start, size_t bytes) {
  return bytes >= PLAQUETTE_AT && MIN(largest_extent(start, false), largest_extent(start, true)) < LQ_HUGE_EXTENT;
}

static lq_status parse(const lq_input *input, lq_gauge_header *header) {
  uint8_t bytes[HEADER_BYTES];
  LQ_TRY(lq_input_get(input, 0, bytes, sizeof bytes));
  header->big_endian = largest_extent(bytes, true) < largest_extent(bytes, false);
  header->precision = 64;
  header->offset = HEADER_BYTES;
  for (long slot = 0; slot < 4; slot++)
    header->size[direction_of(header, slot)] = (int32_t)lq_load_integer(bytes + 4 * slot, 4, header->big_endian);
  lq_load_reals(&header->plaquette, bytes + PLAQUETTE_AT, 1, 64, header->big_endian);
  header->plaquette /= 3;
  header->has_plaquette = true;
  return lq_header_check_length(input, header);
}

static void compose(const lq_gauge_header *header, G_GNUC_UNUSED const lq_write_options *options, GString *head,
                    G_GNUC_UNUSED GString *tail) {
  for (long slot = 0; slot < 4; slot++)
    lq_append_integer(head, (uint64_t)header->size[direction_of(header, slot)], 4, header->big_endian);
  const double trace = 3 * header->plaquette;
  uint8_t bytes[sizeof trace];
  lq_store_reals(bytes, &trace, 1, 64, header->big_endian);
  g_string_append_len(head, (const char *)bytes, sizeof bytes);
}

#define BARE_FORMAT                                                                                                    \
  .only_precision = 64, .writes_plaquette = true, .recognise = recognise, .parse = parse, .compose = compose

/* openQCD itself demands 3e-14. DDalphaAMG demands nothing, and its files' plaquettes often come from a converter. */
const lq_gauge_format lq_openqcd_format = {
  .name = "openqcd", .title = "openQCD", .order = LQ_ORDER_ODD_SITES, .tolerance = 1e-10, BARE_FORMAT
};
const lq_gauge_format lq_ddalphaamg_format = {
  .name = "ddalphaamg", .title = "DDalphaAMG", .order = LQ_ORDER_TZYX, .tolerance = 1e-6, BARE_FORMAT
};
