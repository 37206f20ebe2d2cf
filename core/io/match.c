/* Whether a gauge file holds the links of a field, so that replacing it loses none. */
#include "core/gauge/gauge.h"
#include "core/io/links.h"

static bool is_copy(const double *stored, const double *link, size_t count, double sign) {
  for (size_t i = 0; i < count; i++)
    if (sign * stored[i] != link[i] && sign * stored[i] != (float)link[i]) return false;
  return true;
}

/* A difference ends the stream as LQ_ERR_INPUT. */
static lq_status compare_share(const lq_stream *stream, const lq_share *share) {
  const lq_gauge_header *header = ((const lq_links_pass *)stream->user)->header;
  const size_t count = 6 * (size_t)header->rows;
  for (const lq_file_site *site = share->chunk->site + share->first; site < share->chunk->site + share->end; site++) {
    const double *links = lq_links_of_site(stream, share->chunk, site->x);
    double stored[72];
    lq_links_decode(stream, share->chunk, site, stored);
    for (long mu = 0; mu < 4; mu++) {
      const bool boundary = mu == 3 && site->x[3] == header->size[3] - 1;
      if (!is_copy(stored + 18 * mu, links + 18 * mu, count, 1) &&
          !(boundary && is_copy(stored + 18 * mu, links + 18 * mu, count, -1)))
        return lq_fail(LQ_ERR_INPUT, "the file has other links");
    }
  }
  return LQ_OK;
}

static lq_status compare(const lq_gauge *gauge, const char *path, const lq_gauge_header *header) {
  lq_links_pass pass = { header, &gauge->links, NULL };
  lq_stream stream = lq_links_stream(gauge->lattice, &pass, true);
  stream.visits_first = true;
  stream.convert = compare_share;
  return lq_links_read(&stream, path);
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
    status = compare(gauge, path, &readings.header[i]);
    *matches = status == LQ_OK;
  }
  return status == LQ_ERR_INPUT ? LQ_OK : status;
}
