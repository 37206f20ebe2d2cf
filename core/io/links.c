#include "core/io/links.h"

enum { LIST_STEP = 1 << 16 };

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

/* Every rank goes through the whole text, and reads its own numbers. */
static lq_status read_text(const lq_stream *stream, const char *path) {
  g_auto(lq_input) input = { 0 };
  LQ_TRY(lq_agree(stream->lattice->context, lq_input_open(&input, path)));
  lq_decimal_reader reader = { .input = &input };
  return lq_stream_read_from(stream, lq_decimal_fetch, &reader);
}

lq_status lq_links_read(const lq_stream *stream, const char *path) {
  const lq_gauge_header *header = ((const lq_links_pass *)stream->user)->header;
  if (header->format == LQ_FORMAT_TEXT) return read_text(stream, path);
  g_autofree uint32_t *position = NULL;
  if (header->site_list) LQ_TRY(read_site_list(stream->lattice, path, header, &position));
  lq_stream listed = *stream;
  listed.position = position;
  return lq_stream_read(&listed, path, header->length);
}

static lq_status upload(const lq_stream *stream, const lq_chunk *chunk) {
  return lq_array_write_box(((const lq_links_pass *)stream->user)->links, &chunk->box, chunk->values);
}

static lq_status download(const lq_stream *stream, const lq_chunk *chunk) {
  return lq_array_read_box(((const lq_links_pass *)stream->user)->links, &chunk->box, chunk->values);
}

lq_stream lq_links_stream(const lq_lattice *lattice, lq_links_pass *pass, bool from_field) {
  const lq_link_order order = lq_format_get(pass->header->format)->order;
  const bool plain = lq_array_is_plain(pass->links);
  return (lq_stream){ lattice,
                      pass->header->offset,
                      .site_bytes = 4 * lq_link_bytes(pass->header),
                      .site_length = plain ? 0 : 72,
                      .order = lq_site_order(order),
                      .visit = plain        ? NULL
                               : from_field ? download
                                            : upload,
                      .user = pass };
}

double *lq_links_of_site(const lq_stream *stream, const lq_chunk *chunk, const int x[4]) {
  const int *origin = stream->lattice->geometry.origin;
  const int local[4] = { x[0] - origin[0], x[1] - origin[1], x[2] - origin[2], x[3] - origin[3] };
  if (!chunk->values) return lq_array_site(((const lq_links_pass *)stream->user)->links, local);
  if (local[3] < chunk->box.first[3]) chunk = chunk->before;
  size_t number = 0;
  for (int mu = 3; mu >= 0; mu--)
    number = number * (size_t)chunk->box.extent[mu] + (size_t)(local[mu] - chunk->box.first[mu]);
  return chunk->values + 72 * number;
}

/* The link of an even site lies in the cell of the odd one that it leads to. */
static const uint8_t *cell_of_link(const lq_chunk *chunk, const lq_file_site *site, int mu) {
  const int *x = site->x;
  if (mu == 3) return chunk->bytes + site->at;
  const int cell[4] = { x[0] + (mu == 0), x[1] + (mu == 1), (x[2] + (mu == 2)) / 2, x[3] };
  return chunk->before->bytes + lq_window_at(&chunk->window, cell);
}

void lq_links_decode(const lq_stream *stream, const lq_chunk *chunk, const lq_file_site *site, double links[72]) {
  const lq_gauge_header *header = ((const lq_links_pass *)stream->user)->header;
  const lq_link_order order = lq_format_get(header->format)->order;
  const bool cells = order == LQ_ORDER_ODD_SITES;
  const bool even = cells && lq_file_site_parity(site) == 0;
  const uint8_t *own = (cells ? chunk->before : chunk)->bytes + site->at;
  for (int mu = 0; mu < 4; mu++) {
    const uint8_t *bytes = even ? cell_of_link(chunk, site, mu) + lq_link_bytes(header) : own;
    lq_load_reals(links + 18L * mu, bytes + (size_t)lq_link_slot(order, mu) * lq_link_bytes(header),
                  6 * (size_t)header->rows, header->precision, header->big_endian);
  }
}
