#include "site/host/buffer.h"

lq_format lq_format_new(const lq_device *device, int lanes, int precision, int pairs, bool normed, int slices,
                        int slots) {
  lq_format format = { .precision = precision, .pairs = pairs, .slices = slices, .lanes = lanes };
  format.chunk = MAX(1, device->chunk_bytes * 8 / precision);
  while (2 * pairs % format.chunk != 0) format.chunk /= 2;
  format.normed = precision == 16 && normed;
  format.record = lanes * (2 * pairs * precision / 8 + (format.normed ? 4 : 0));
  format.site_slots = format.spins = format.colours = format.flavours = format.ls = format.batch = 1;
  format.half = (slots + lanes - 1) / lanes * lanes;
  return format;
}

size_t lq_format_bytes(const lq_format *format) {
  return (size_t)(format->half / format->lanes) * (size_t)format->slices * (size_t)format->record;
}

int lq_local_parity(const lq_geometry *geometry, lq_sites parity) {
  const int *origin = geometry->origin;
  return ((int)parity + origin[0] + origin[1] + origin[2] + origin[3]) & 1;
}

static lq_format format_of(const lq_device *device, const lq_buffer_desc *desc) {
  const int sites = (int)lq_buffer_site_count(desc);
  const int bits = desc->precision;
  const int lanes = bits == 64 ? device->lanes64 : device->lanes;
  lq_format format;
  if (desc->kind == LQ_BUFFER_GAUGE) {
    int extended = 1;
    for (int mu = 0; mu < 4; mu++) extended *= desc->geometry.local[mu] + 2 * desc->border[mu];
    format = lq_format_new(device, device->gauge_lanes, bits, desc->link_reals / 2, false, 4, extended / 2);
    memcpy(format.border, desc->border, sizeof format.border);
  } else if (desc->kind == LQ_BUFFER_HOP_LINKS) {
    /* Only compressed links are known to be unitary, and so to need no norm. */
    const bool whole = desc->colours != 3 || desc->link_reals == 18;
    const int pairs = whole ? (int)lq_buffer_site_length(desc) / 16 : desc->link_reals / 2;
    format = lq_format_new(device, lanes, bits, pairs, whole, 8, sites);
  } else if (desc->kind == LQ_BUFFER_CLOVER) {
    format = lq_format_new(device, lanes, bits, 18, true, 2, sites);
  } else if (desc->kind == LQ_BUFFER_COARSE) {
    /* A SIMD vector may not hold colours of two sites. */
    const int unit = device->on_host ? device->lanes : 1;
    const int slots = (desc->colours + unit - 1) / unit * unit;
    format = lq_format_new(device, lanes, bits, 2, false, desc->batch, sites * slots);
    format.site_slots = slots;
  } else {
    const int slices = desc->batch * desc->flavours * desc->ls;
    format = lq_format_new(device, lanes, bits, desc->spins * desc->colours, true, slices, sites);
  }
  format.spins = desc->spins;
  format.colours = desc->colours;
  format.flavours = desc->flavours;
  format.ls = desc->ls;
  format.batch = desc->batch;
  return format;
}

static lq_status grid_acquire(lq_device *device, const lq_geometry *geometry, lq_grid **out) {
  for (guint i = 0; i < device->grids->len; i++) {
    lq_grid *grid = g_ptr_array_index(device->grids, i);
    if (memcmp(&grid->geometry, geometry, sizeof *geometry) != 0) continue;
    grid->references++;
    *out = grid;
    return LQ_OK;
  }
  g_autofree lq_grid *grid = g_new0(lq_grid, 1);
  grid->references = 1;
  grid->geometry = *geometry;
  LQ_TRY(lq_backend_grid_init(device, grid));
  g_ptr_array_add(device->grids, grid);
  *out = g_steal_pointer(&grid);
  return LQ_OK;
}

static void grid_release(lq_device *device, lq_grid *grid) {
  if (!grid || --grid->references > 0) return;
  g_ptr_array_remove_fast(device->grids, grid);
  lq_backend_grid_clear(device, grid);
  g_free(grid);
}

static lq_status buffer_fill(lq_device *device, lq_buffer *buffer) {
  const size_t bytes = lq_format_bytes(&buffer->format) * (buffer->desc.kind == LQ_BUFFER_GAUGE ? 2 : 1);
  LQ_TRY(lq_memory_new(device, bytes, &buffer->memory));
  LQ_TRY(grid_acquire(device, &buffer->desc.geometry, &buffer->grid));
  return lq_backend_zero(device, buffer->memory.data, bytes); /* every kind: SIMD code computes on the padding */
}

lq_status lq_buffer_create(lq_device *device, const lq_buffer_desc *desc, lq_buffer **out) {
  lq_buffer *buffer = g_new0(lq_buffer, 1);
  buffer->desc = *desc;
  buffer->format = format_of(device, desc);
  const lq_status status = buffer_fill(device, buffer);
  if (status == LQ_OK)
    *out = buffer;
  else
    lq_buffer_destroy(device, buffer);
  return status;
}

void lq_buffer_destroy(lq_device *device, lq_buffer *buffer) {
  lq_memory_free(device, &buffer->memory);
  grid_release(device, buffer->grid);
  g_free(buffer);
}
