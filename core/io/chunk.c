#include "core/io/chunk.h"

/* A chunk of cells takes one plane in x more than it needs for its own sites. */
enum { LEAST_PLANES = 4 };

/* The directions from the fastest to the slowest. */
static const int *axes_of(lq_file_order order) {
  static const int axes[2][4] = { { 0, 1, 2, 3 }, { 2, 1, 0, 3 } };
  return axes[order != LQ_X_FASTEST];
}

static int pieces_of(int length, int piece) { return (length + piece - 1) / piece; }

lq_cutting lq_cutting_new(const lq_geometry *geometry, const lq_file_map *map, bool write, size_t sites) {
  const bool cells = map->order == LQ_ODD_CELLS;
  lq_cutting cutting = { geometry, *map, write, .chunks = 1, .most_sites = 1 };
  for (int k = 0; k < 4; k++) {
    const int mu = axes_of(map->order)[k];
    const int local = geometry->local[mu];
    const int least = k == 0 || (cells && k == 1) ? local : cells && k == 2 ? LEAST_PLANES : 1;
    const int most = cells && k == 3 ? 1 : MAX(least, (int)MIN(sites, (size_t)local));
    const int pieces = pieces_of(local, most);
    cutting.shape[mu] = pieces_of(local, pieces);
    cutting.chunks *= (size_t)pieces_of(local, cutting.shape[mu]) + (cells && k == 3);
    cutting.most_sites *= (size_t)(cutting.shape[mu] + (!cells || k == 3 ? 0 : k == 0 ? 3 : 1));
    sites /= (size_t)local;
  }
  cutting.most_bytes = cutting.most_sites * map->site_bytes;
  const size_t rows = cutting.most_sites / (size_t)cutting.shape[axes_of(map->order)[0]];
  cutting.most_spans = map->position ? cutting.most_sites : 2 * rows;
  return cutting;
}

/* Cells are walked along t, from one slice before the block. */
static lq_box own_box(const lq_cutting *cutting, size_t number) {
  static const int time_first[4] = { 3, 0, 1, 2 };
  const bool cells = cutting->map.order == LQ_ODD_CELLS;
  lq_box box;
  for (int k = 0; k < 4; k++) {
    const int mu = cells ? time_first[k] : axes_of(cutting->map.order)[k];
    const int early = cells && mu == 3;
    const int local = cutting->geometry->local[mu];
    const size_t pieces = (size_t)pieces_of(local, cutting->shape[mu]) + (size_t)early;
    box.first[mu] = (int)(number % pieces) * cutting->shape[mu] - early;
    box.extent[mu] = MIN(cutting->shape[mu], local - box.first[mu]);
    number /= pieces;
  }
  return box;
}

/* The file's extent in sites or cells. */
static int file_extent(const lq_cutting *cutting, int mu) {
  return cutting->geometry->global[mu] / (cutting->map.order == LQ_ODD_CELLS && mu == 2 ? 2 : 1);
}

static size_t unit_bytes(const lq_cutting *cutting) {
  return cutting->map.site_bytes * (cutting->map.order == LQ_ODD_CELLS ? 2 : 1);
}

/* A rank reads the cells of its sites and of their forward neighbours. It writes those whose lower site it has. */
static lq_window window_of(const lq_cutting *cutting, const lq_box *box) {
  const bool cells = cutting->map.order == LQ_ODD_CELLS;
  lq_window window;
  size_t stride = unit_bytes(cutting);
  for (int k = 0; k < 4; k++) {
    const int mu = axes_of(cutting->map.order)[k];
    const int size = file_extent(cutting, mu);
    int first = cutting->geometry->origin[mu] + box->first[mu];
    int end = first + box->extent[mu];
    if (cells && !cutting->write) {
      if (mu == 3) first = end % size;
      end = mu == 3 ? first + 1 : end + 1;
    }
    if (cells && mu == 2) {
      first = (first + cutting->write) / 2;
      end = (end + 1) / 2;
    }
    window.first[mu] = end - first >= size ? 0 : first;
    window.extent[mu] = MIN(end - first, size);
    window.wraps[mu] = window.first[mu] + window.extent[mu] > size;
    window.stride[mu] = cells && mu == 3 ? 0 : stride;
    stride *= (size_t)window.extent[mu];
  }
  return window;
}

static void add_span(lq_chunk *chunk, uint64_t offset, size_t bytes) {
  lq_span *last = chunk->span + chunk->span_count - (chunk->span_count > 0);
  if (bytes == 0) return;
  if (chunk->span_count > 0 && last->offset + last->bytes == offset)
    last->bytes += bytes;
  else
    chunk->span[chunk->span_count++] = (lq_span){ offset, bytes };
  chunk->byte_count += bytes;
}

static void find_spans(const lq_cutting *cutting, lq_chunk *chunk) {
  const lq_window *window = &chunk->window;
  const int *axis = axes_of(cutting->map.order);
  const size_t unit = unit_bytes(cutting);
  const int rows = window->extent[axis[1]] * window->extent[axis[2]] * window->extent[axis[3]];
  const size_t wraps = window->wraps[axis[0]];
  for (int row = 0; row < rows; row++) {
    uint64_t offset = cutting->map.offset;
    uint64_t stride = unit * (uint64_t)file_extent(cutting, axis[0]);
    for (int k = 1, rest = row; k < 4; rest /= window->extent[axis[k++]]) {
      const int mu = axis[k];
      const int layer = rest % window->extent[mu] - window->wraps[mu];
      offset += stride * (uint64_t)(layer < 0 ? 0 : window->first[mu] + layer);
      stride *= (uint64_t)file_extent(cutting, mu);
    }
    add_span(chunk, offset, unit * wraps);
    add_span(chunk, offset + unit * (uint64_t)window->first[axis[0]], unit * ((size_t)window->extent[axis[0]] - wraps));
  }
}

static int by_offset(const void *a, const void *b) {
  const uint64_t left = ((const lq_span *)a)->offset;
  const uint64_t right = ((const lq_span *)b)->offset;
  return (left > right) - (left < right);
}

/* While they are sorted, the spans hold a site's place and its index. */
static void find_listed_spans(const lq_cutting *cutting, lq_chunk *chunk) {
  const lq_file_map *map = &cutting->map;
  for (size_t i = 0; i < chunk->count; i++) chunk->span[i] = (lq_span){ map->position[chunk->site[i].local], i };
  qsort(chunk->span, chunk->count, sizeof *chunk->span, by_offset);
  for (size_t i = 0; i < chunk->count; i++) {
    const lq_span sorted = chunk->span[i];
    chunk->site[sorted.bytes].at = chunk->byte_count;
    add_span(chunk, map->offset + sorted.offset * map->site_bytes, map->site_bytes);
  }
}

/* Add those of the @p length sites in x from @p x on that have this @p parity, or all of them if it is negative. */
static void add_row(const lq_cutting *cutting, lq_chunk *chunk, const int x[4], int length, int parity) {
  const lq_geometry *geometry = cutting->geometry;
  const int unit[4] = { x[0], x[1], cutting->map.order == LQ_ODD_CELLS ? x[2] / 2 : x[2], x[3] };
  lq_file_site site = { .at = lq_window_at(&chunk->window, unit), .x = { x[0], x[1], x[2], x[3] } };
  for (int mu = 3; mu >= 0; mu--) {
    site.local = site.local * (size_t)geometry->local[mu] + (size_t)(x[mu] - geometry->origin[mu]);
    site.number = site.number * (uint64_t)geometry->global[mu] + (uint64_t)x[mu];
  }
  for (int i = 0; i < length; i++, site.x[0]++, site.local++, site.number++, site.at += chunk->window.stride[0])
    if (parity < 0 || lq_file_site_parity(&site) == parity) chunk->site[chunk->count++] = site;
}

static void list_sites(const lq_cutting *cutting, lq_chunk *chunk) {
  const bool of_cells = cutting->map.order == LQ_ODD_CELLS && cutting->write;
  lq_box box = chunk->box;
  for (int mu = 0; mu < 4; mu++) box.first[mu] += cutting->geometry->origin[mu];
  if (of_cells) {
    box.first[2] = 2 * chunk->window.first[2];
    box.extent[2] = 2 * chunk->window.extent[2];
  }
  for (int t = 0; t < box.extent[3]; t++)
    for (int z = 0; z < box.extent[2]; z++)
      for (int y = 0; y < box.extent[1]; y++) {
        const int x[4] = { box.first[0], box.first[1] + y, box.first[2] + z, box.first[3] + t };
        add_row(cutting, chunk, x, box.extent[0], of_cells ? 1 : -1);
      }
}

void lq_cutting_fill(const lq_cutting *cutting, size_t number, lq_chunk *chunk) {
  chunk->count = chunk->byte_count = chunk->span_count = 0;
  chunk->box = own_box(cutting, number);
  chunk->window = window_of(cutting, &chunk->box);
  const bool only_before = chunk->box.first[3] < 0; /* it is there for the sake of the next chunk */
  if (!only_before) list_sites(cutting, chunk);
  if (cutting->map.position)
    find_listed_spans(cutting, chunk);
  else if (!only_before || !cutting->write)
    find_spans(cutting, chunk);
  for (int mu = 0; mu < 3 && cutting->map.order == LQ_ODD_CELLS && cutting->write; mu++) {
    chunk->box.first[mu]--;
    chunk->box.extent[mu] += mu == 2 ? 2 : 1;
  }
}
