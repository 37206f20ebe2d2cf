#include "core/io/load.h"

#include "core/io/links.h"

enum { HASHED_TOGETHER = 4 }; /* sites: each step of one hash waits for the step before */

/* What the shares of one number have found. */
typedef struct findings {
  uint64_t fingerprint;
  lq_census census;
  const char *fault; /* of their first link that cannot be used, or NULL */
  lq_file_site site;
  int mu;
  lq_checksum sum;
} findings;

static void inspect(findings *found, const lq_file_site *site, int mu, double *link) {
  const char *fault = lq_census_add(&found->census, site, mu, link);
  if (!fault) return;
  if (!found->fault || site->number < found->site.number) {
    found->fault = fault;
    found->site = *site;
    found->mu = mu;
  }
  memset(link, 0, 18 * sizeof *link);
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 29;
}

/* The sum of the hashes of @p count sites. The links of any others repeat the first one's. */
static uint64_t hash_sites(const int size[4], const lq_file_site *site, size_t count,
                           double *const links[HASHED_TOGETHER]) {
  uint64_t hash[HASHED_TOGETHER];
  for (size_t k = 0; k < HASHED_TOGETHER; k++) {
    hash[k] = mix(1, site[MIN(k, count - 1)].number);
    for (int mu = 0; mu < 4; mu++) hash[k] = mix(hash[k], (uint64_t)size[mu]);
  }
  for (int i = 0; i < 72; i++)
#pragma GCC unroll 4
    for (size_t k = 0; k < HASHED_TOGETHER; k++) {
      uint64_t word = 0;
      memcpy(&word, &links[k][i], sizeof word);
      hash[k] = mix(hash[k], word);
    }
  uint64_t sum = 0;
#pragma GCC unroll 4
  for (size_t k = 0; k < HASHED_TOGETHER; k++) sum += k < count ? mix(hash[k], 0) : 0;
  return sum;
}

static double *take_site(const lq_stream *stream, const lq_chunk *chunk, const lq_file_site *site, findings *found) {
  const lq_gauge_header *header = ((const lq_links_pass *)stream->user)->header;
  double *links = lq_links_of_site(stream, chunk, site->x);
  lq_checksum_add(&found->sum, stream->position ? stream->position[site->local] : site->number, chunk->bytes + site->at,
                  stream->site_bytes, header->big_endian);
  lq_links_decode(stream, chunk, site, links);
  for (int mu = 0; mu < 4; mu++) {
    if (header->rows == 2) lq_link_complete(links + 18L * mu);
    inspect(found, site, mu, links + 18L * mu);
  }
  return links;
}

static lq_status take_share(const lq_stream *stream, const lq_share *share) {
  const lq_links_pass *pass = stream->user;
  findings *total = (findings *)pass->user + share->number;
  findings found = *total; /* not in a cache line that another thread writes */
  for (size_t i = share->first; i < share->end; i += HASHED_TOGETHER) {
    const lq_file_site *site = share->chunk->site + i;
    const size_t count = MIN(HASHED_TOGETHER, share->end - i);
    double *links[HASHED_TOGETHER] = { take_site(stream, share->chunk, site, &found) };
    for (size_t k = 1; k < HASHED_TOGETHER; k++)
      links[k] = k < count ? take_site(stream, share->chunk, site + k, &found) : links[0];
    found.fingerprint += hash_sites(pass->header->size, site, count, links);
  }
  *total = found;
  return LQ_OK;
}

static void add_over_shares(const findings found[LQ_MOST_SHARES], lq_loaded *out) {
  const findings *first = NULL;
  for (const findings *share = found; share < found + LQ_MOST_SHARES; share++) {
    lq_checksum_merge(&out->sum, &share->sum);
    lq_census_merge(&out->census, &share->census);
    out->fingerprint += share->fingerprint;
    if (share->fault && (!first || share->site.number < first->site.number)) first = share;
  }
  if (first)
    g_snprintf(out->fault, sizeof out->fault, "the %c link at %d,%d,%d,%d is %s", "xyzt"[first->mu],
               LQ_SIZE_VALUES(first->site.x), first -> fault);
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

static lq_status make_field(lq_context *context, const int size[4], lq_gauge **out) {
  g_autoptr(lq_lattice) lattice = NULL;
  LQ_TRY(lq_lattice_get(context, size, &lattice));
  return lq_gauge_create_unfilled(lattice, 64, 18, out);
}

lq_status lq_links_load(lq_context *context, const char *path, const lq_gauge_header *header, lq_loaded *out) {
  *out = (lq_loaded){ .sum.kind = lq_format_get(header->format)->sum };
  memcpy(out->census.size, header->size, sizeof header->size);
  const lq_status status = make_field(context, header->size, &out->gauge);
  if (status != LQ_OK) return lq_fail(status, "%s: %s", path, lq_last_error());
  lq_gauge_changed(out->gauge);
  findings found[LQ_MOST_SHARES];
  for (int i = 0; i < LQ_MOST_SHARES; i++) found[i] = (findings){ .sum = out->sum, .census = out->census };
  lq_links_pass pass = { header, &out->gauge->links, found };
  lq_stream stream = lq_links_stream(out->gauge->lattice, &pass, false);
  stream.convert = take_share;
  LQ_TRY(lq_links_read(&stream, path));
  add_over_shares(found, out);
  return add_over_ranks(context, out);
}
