#include "core/io/load.h"

enum { LIST_STEP = 1 << 16 };

typedef struct loader {
  const lq_gauge_header *header;
  lq_loaded *out;
  const lq_gauge *model;    /* to compare the file with, in place of `out` */
  const uint32_t *position; /* in the file, of each local site; or NULL for the order of their numbers */
} loader;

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
  const loader *load = stream->user;
  const lq_gauge_header *header = load->header;
  lq_loaded *out = load->out;
  for (size_t i = 0; i < chunk->count; i++) {
    const lq_file_site *site = &chunk->site[i];
    const uint8_t *bytes = chunk->bytes + i * stream->site_bytes;
    double *links = chunk->values + 72 * i;
    lq_checksum_add(&out->sum, load->position ? load->position[site->local] : site->number, bytes, stream->site_bytes,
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

static uint64_t place_by_list(const lq_stream *stream, const lq_file_site *site, G_GNUC_UNUSED int piece) {
  return ((const loader *)stream->user)->position[site->local];
}

/* Note that the site @p number is at @p place in the file. Says whether the lattice has such a site, not yet placed. */
static bool take_list_entry(const lq_geometry *geometry, uint64_t number, uint32_t place, uint32_t *position) {
  size_t local = 0;
  size_t stride = 1;
  bool ours = true;
  for (int mu = 0; mu < 4; mu++) {
    const int x = (int)(number % (uint64_t)geometry->global[mu]) - geometry->origin[mu];
    number /= (uint64_t)geometry->global[mu];
    ours = ours && x >= 0 && x < geometry->local[mu];
    local += stride * (size_t)x;
    stride *= (size_t)geometry->local[mu];
  }
  if (number > 0 || (ours && position[local] != UINT32_MAX)) return false;
  if (ours) position[local] = place;
  return true;
}

static lq_status read_site_list(const lq_lattice *lattice, const char *path, const lq_gauge_header *header,
                                uint32_t **position) {
  lq_context *context = lattice->context;
  const bool root = context->ranks.rank == 0;
  const size_t sites = lq_local_volume(&lattice->geometry);
  g_autofree uint8_t *bytes = NULL;
  LQ_TRY(LQ_NEW(context, bytes, 4L * LIST_STEP));
  LQ_TRY(LQ_NEW(context, *position, sites));
  memset(*position, 0xFF, sites * sizeof **position);
  g_auto(lq_input) input = { .path = path };
  LQ_TRY(lq_agree(context, root ? lq_input_open(&input, path) : LQ_OK));
  const uint64_t volume = lq_size_volume(header->size);
  bool good = true;
  for (uint64_t first = 0; first < volume; first += LIST_STEP) {
    const size_t count = MIN(LIST_STEP, volume - first);
    LQ_TRY(lq_agree(context, root ? lq_input_get(&input, header->site_list + 4 * first, bytes, 4 * count) : LQ_OK));
    LQ_TRY(lq_broadcast(context, bytes, 4 * count, 0));
    for (size_t i = 0; i < count && good; i++)
      good = take_list_entry(&lattice->geometry, lq_load_integer(bytes + 4 * i, 4, header->big_endian),
                             (uint32_t)(first + i), *position);
  }
  return lq_agree(context, good ? LQ_OK : lq_input_refuse(&input, "its list of sites is damaged; copy the file again"));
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

static lq_status stream_links(const lq_lattice *lattice, const char *path, loader load,
                              lq_status (*visit)(const lq_stream *stream, const lq_chunk *chunk)) {
  g_autofree uint32_t *position = NULL;
  if (load.header->site_list) LQ_TRY(read_site_list(lattice, path, load.header, &position));
  load.position = position;
  lq_stream stream = lq_links_stream(lattice, load.header);
  stream.visit = visit;
  stream.user = &load;
  if (position) {
    stream.pieces = 1;
    stream.place = place_by_list;
  }
  return lq_stream_read(&stream, path, load.header->length);
}

lq_status lq_links_load(lq_context *context, const char *path, const lq_gauge_header *header, lq_loaded *out) {
  *out = (lq_loaded){ .sum.kind = lq_format_get(header->format)->sum };
  memcpy(out->census.size, header->size, sizeof header->size);
  const lq_status status = lq_gauge_new(context, header->size, NULL, &out->gauge);
  if (status != LQ_OK) return lq_fail(status, "%s: %s", path, lq_last_error());
  lq_gauge_changed(out->gauge);
  LQ_TRY(stream_links(out->gauge->lattice, path, (loader){ header, .out = out }, take_chunk));
  return add_over_ranks(context, out);
}

static bool is_copy(const double *stored, const double *link, size_t count, double sign) {
  for (size_t i = 0; i < count; i++)
    if (sign * stored[i] != link[i] && sign * stored[i] != (float)link[i]) return false;
  return true;
}

/* A difference ends the stream as LQ_ERR_INPUT. */
static lq_status compare_chunk(const lq_stream *stream, const lq_chunk *chunk) {
  const loader *load = stream->user;
  const lq_gauge_header *header = load->header;
  const size_t count = 6 * (size_t)header->rows;
  LQ_TRY(lq_array_read(&load->model->links, chunk->site[0].local, chunk->count, chunk->values));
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
    status = stream_links(gauge->lattice, path, (loader){ &readings.header[i], .model = gauge }, compare_chunk);
    *matches = status == LQ_OK;
  }
  return status == LQ_ERR_INPUT ? LQ_OK : status;
}
