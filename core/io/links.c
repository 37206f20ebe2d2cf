#include "core/io/links.h"

enum { LIST_STEP = 1 << 16 };

static uint64_t place_by_list(const lq_stream *stream, const lq_file_site *site, G_GNUC_UNUSED int piece) {
  return ((const lq_links_pass *)stream->user)->position[site->local];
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

lq_status lq_links_visit(const lq_lattice *lattice, const char *path, const lq_gauge_header *header,
                         lq_status (*visit)(const lq_stream *stream, const lq_chunk *chunk), void *user) {
  g_autofree uint32_t *position = NULL;
  if (header->site_list) LQ_TRY(read_site_list(lattice, path, header, &position));
  lq_links_pass pass = { header, user, position };
  lq_stream stream = lq_links_stream(lattice, header);
  stream.visit = visit;
  stream.user = &pass;
  if (position) {
    stream.pieces = 1;
    stream.place = place_by_list;
  }
  return lq_stream_read(&stream, path, header->length);
}
