#include "core/driver/buffer.h"

#include "core/driver/memory.h"
#include "core/driver/tables.h"
#include "core/driver/tuned.h"

int lq_local_parity(const lq_geometry *geometry, lq_sites parity) {
  const int *origin = geometry->origin;
  return ((int)parity + origin[0] + origin[1] + origin[2] + origin[3]) & 1;
}

static lq_format format_of(const lq_device *device, const lq_buffer_desc *desc) {
  const int sites = (int)lq_buffer_site_count(desc);
  const int bits = desc->precision;
  const int lanes = bits == 64 ? device->lanes64 : device->lanes;
  lq_format format;
  if (desc->kind == LQ_BUFFER_HOP_LINKS) {
    /* Only compressed links are known to be unitary, and so to need no norm. */
    const bool whole = desc->colours != 3 || desc->link_reals == 18;
    const int pairs = whole ? (int)lq_buffer_site_length(desc) / 16 : desc->link_reals / 2;
    format = lq_format_new(lanes, device->info.chunk_bytes, bits, pairs, whole, 8, sites);
  } else if (desc->kind == LQ_BUFFER_CLOVER) {
    format = lq_format_new(lanes, device->info.chunk_bytes, bits, 18, true, 2, sites);
  } else if (desc->kind == LQ_BUFFER_COARSE) {
    /* A SIMD vector may not hold colours of two sites. */
    const int unit = device->on_host ? device->lanes : 1;
    const int slots = (desc->colours + unit - 1) / unit * unit;
    format = lq_format_new(lanes, device->info.chunk_bytes, bits, 2, false, desc->batch, sites * slots);
    format.site_slots = slots;
  } else {
    const int slices = desc->batch * desc->flavours * desc->ls;
    format = lq_format_new(lanes, device->info.chunk_bytes, bits, desc->spins * desc->colours, true, slices, sites);
  }
  format.spins = desc->spins;
  format.colours = desc->colours;
  format.flavours = desc->flavours;
  format.ls = desc->ls;
  format.batch = desc->batch;
  return format;
}

/* Where the list has the grid of this geometry, or else its end. */
static lq_grid **grid_link(lq_device *device, const lq_geometry *geometry) {
  lq_grid **link = &device->grids;
  while (*link && memcmp(&(*link)->geometry, geometry, sizeof *geometry) != 0) link = &(*link)->next;
  return link;
}

static lq_status grid_acquire(lq_device *device, const lq_geometry *geometry, lq_grid **out) {
  lq_grid **link = grid_link(device, geometry);
  if (!*link) {
    g_autofree lq_grid *grid = NULL;
    LQ_TRY(LQ_HOST_NEW(device, grid, 1));
    grid->geometry = *geometry;
    if (device->tuned->grid_init) LQ_TRY(device->tuned->grid_init(device, grid));
    *link = g_steal_pointer(&grid);
  }
  (*link)->references++;
  *out = *link;
  return LQ_OK;
}

static void grid_release(lq_device *device, lq_grid *grid) {
  if (!grid || --grid->references > 0) return;
  *grid_link(device, &grid->geometry) = grid->next;
  if (device->tuned->grid_clear) device->tuned->grid_clear(device, grid);
  g_free(grid);
}

/* Kernels count the items of one vector in 32 bits: sites, times Ls or a coarse site's colours. */
static lq_status check_items(const lq_device *device, const lq_buffer_desc *desc) {
  enum { MOST_ITEMS = 1 << 30 };
  double items = desc->kind == LQ_BUFFER_COARSE ? desc->colours + device->lanes : desc->flavours * desc->ls;
  for (int mu = 0; mu < 4; mu++) items *= desc->geometry.local[mu];
  if (items <= MOST_ITEMS) return LQ_OK;
  return device->host->fail(LQ_ERR_GEOMETRY,
                            "a field has %.0f sites on a rank, counting its flavours and Ls or coarse colours, "
                            "and the limit is %d; use more ranks",
                            items, MOST_ITEMS);
}

static lq_status buffer_fill(lq_device *device, lq_buffer *buffer) {
  const size_t bytes = lq_format_bytes(&buffer->format);
  LQ_TRY(lq_memory_new(device, bytes, &buffer->memory));
  LQ_TRY(grid_acquire(device, &buffer->desc.geometry, &buffer->grid));
  return lq_device_zero(device, buffer->memory.data, bytes); /* every kind: SIMD code computes on the padding */
}

lq_status lq_buffer_create(lq_device *device, const lq_buffer_desc *desc, lq_buffer **out) {
  lq_buffer *buffer = NULL;
  LQ_TRY(check_items(device, desc));
  LQ_TRY(LQ_HOST_NEW(device, buffer, 1));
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

void lq_buffer_place(const lq_buffer *buffer, lq_placement *out) {
  out->format = buffer->format;
  out->format.ordered = buffer->grid->slot_of_site != NULL;
  out->memory = buffer->memory.data;
  out->order = buffer->grid->slot_of_site;
}

static void find_buffer(const lq_buffer *buffer, lq_buffer_desc *desc, lq_placement *placement) {
  *desc = buffer->desc;
  lq_buffer_place(buffer, placement);
}

static double *find_scalars(const lq_scalars *scalars) { return (double *)scalars->memory.data; }

static void find_ghosts(const lq_channel *channel, lq_format *format, void *faces[8]) {
  *format = channel->ghost;
  memcpy((void *)faces, (const void *)channel->receive, sizeof channel->receive);
}

const lq_locator lq_driver_locator = { sizeof(lq_locator), find_buffer, find_scalars, find_ghosts };
