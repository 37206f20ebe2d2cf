#include "core/io/load.h"

#include "core/io/links.h"

static void inspect(lq_loaded *out, const lq_file_site *site, int mu, double *link) {
  const char *fault = lq_census_add(&out->census, site, mu, link);
  if (!fault) return;
  if (!*out->fault)
    g_snprintf(out->fault, sizeof out->fault, "the %c link at %d,%d,%d,%d is %s", "xyzt"[mu], LQ_SIZE_VALUES(site->x),
               fault);
  memset(link, 0, 18 * sizeof *link);
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 29;
}

static uint64_t hash_site(const int size[4], const lq_file_site *site, const double *links) {
  uint64_t hash = mix(1, site->number);
  for (int mu = 0; mu < 4; mu++) hash = mix(hash, (uint64_t)size[mu]);
  for (int i = 0; i < 72; i++) {
    uint64_t word = 0;
    memcpy(&word, &links[i], sizeof word);
    hash = mix(hash, word);
  }
  return mix(hash, 0);
}

static lq_status take_chunk(const lq_stream *stream, const lq_chunk *chunk) {
  const lq_links_pass *pass = stream->user;
  const lq_gauge_header *header = pass->header;
  lq_loaded *out = pass->user;
  for (size_t i = 0; i < chunk->count; i++) {
    const lq_file_site *site = &chunk->site[i];
    const uint8_t *bytes = chunk->bytes + i * stream->site_bytes;
    double *links = chunk->values + 72 * i;
    lq_checksum_add(&out->sum, pass->position ? pass->position[site->local] : site->number, bytes, stream->site_bytes,
                    header->big_endian);
    for (int mu = 0; mu < 4; mu++) {
      double *link = links + 18L * mu;
      lq_load_reals(link, bytes + lq_link_offset(header, mu), 6 * (size_t)header->rows, header->precision,
                    header->big_endian);
      if (header->rows == 2) lq_link_complete(link);
      inspect(out, site, mu, link);
    }
    out->fingerprint += hash_site(header->size, site, links);
  }
  return lq_array_write(&out->gauge->links, chunk->site[0].local, chunk->count, chunk->values);
}

static lq_status add_over_ranks(lq_context *context, lq_loaded *out) {
  /* A sum modulo 2^64, in halves that doubles add exactly. */
  double halves[2] = { (double)(out->fingerprint & UINT32_MAX), (double)(out->fingerprint >> 32) };
  LQ_TRY(lq_reduce(context, halves, 2, LQ_REDUCE_SUM));
  out->fingerprint = (uint64_t)halves[0] + ((uint64_t)halves[1] << 32);
  LQ_TRY(lq_census_finish(context, &out->census));
  if (lq_context_agree(context, *out->fault ? LQ_ERR_INPUT : LQ_OK, out->fault) != LQ_OK)
    g_strlcpy(out->fault, lq_last_error(), sizeof out->fault);
  return lq_checksum_finish(context, &out->sum);
}

lq_status lq_links_load(lq_context *context, const char *path, const lq_gauge_header *header, lq_loaded *out) {
  *out = (lq_loaded){ .sum.kind = lq_format_get(header->format)->sum };
  memcpy(out->census.size, header->size, sizeof header->size);
  const lq_status status = lq_gauge_new(context, header->size, NULL, &out->gauge);
  if (status != LQ_OK) return lq_fail(status, "%s: %s", path, lq_last_error());
  lq_gauge_changed(out->gauge);
  LQ_TRY(lq_links_visit(out->gauge->lattice, path, header, take_chunk, out));
  return add_over_ranks(context, out);
}
