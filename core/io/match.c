/* Whether a gauge file holds the links of a field, so that replacing it loses none. */
#include "core/gauge/gauge.h"
#include "core/io/links.h"

static bool is_copy(const double *stored, const double *link, size_t count, double sign) {
  for (size_t i = 0; i < count; i++)
    if (sign * stored[i] != link[i] && sign * stored[i] != (float)link[i]) return false;
  return true;
}

/* A difference ends the stream as LQ_ERR_INPUT. */
static lq_status compare_chunk(const lq_stream *stream, const lq_chunk *chunk) {
  const lq_links_pass *pass = stream->user;
  const lq_gauge *gauge = pass->user;
  const lq_gauge_header *header = pass->header;
  const size_t count = 6 * (size_t)header->rows;
  LQ_TRY(lq_array_read(&gauge->links, chunk->site[0].local, chunk->count, chunk->values));
  for (size_t i = 0; i < chunk->count; i++)
    for (int mu = 0; mu < 4; mu++) {
      const double *link = chunk->values + 72 * i + 18L * mu;
      const bool boundary = mu == 3 && chunk->site[i].x[3] == header->size[3] - 1;
      double stored[18];
      lq_load_reals(stored, chunk->bytes + i * stream->site_bytes + lq_link_offset(header, mu), count,
                    header->precision, header->big_endian);
      if (!is_copy(stored, link, count, 1) && !(boundary && is_copy(stored, link, count, -1)))
        return lq_fail(LQ_ERR_INPUT, "the file has other links");
    }
  return LQ_OK;
}

lq_status lq_gauge_matches_file(const lq_gauge *gauge, const char *path, bool *matches) {
  LQ_REQUIRE(matches);
  *matches = false;
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(path);
  lq_read_options options = LQ_INIT(lq_read_options);
  memcpy(options.size, lq_gauge_geometry(gauge)->global, sizeof options.size);
  lq_readings readings;
  lq_status status = lq_readings_find(gauge->lattice->context, path, &options, &readings);
  const int count = status == LQ_OK && readings.header[0].fields == 1 ? readings.count : 0;
  for (int i = 0; i < count && !*matches && (status == LQ_OK || status == LQ_ERR_INPUT); i++) {
    status = lq_links_visit(gauge->lattice, path, &readings.header[i], compare_chunk, (void *)gauge);
    *matches = status == LQ_OK;
  }
  return status == LQ_ERR_INPUT ? LQ_OK : status;
}
