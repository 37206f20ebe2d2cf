#include "core/field/array.h"

#include "core/context/crew.h"
#include "core/field/border.h"
#include "core/field/launch.h"

#include "kernels/links.h"

enum { COPIED_SITES = 1 << 12 }; /* by one thread at a time */
enum { STAGED_SITES = 1 << 16 }; /* 38 MB of links on their way to or from a device */

lq_buffer_desc lq_array_describe(const lq_lattice *lattice, lq_buffer_kind kind, lq_sites sites, int precision) {
  return (lq_buffer_desc){ .struct_size = sizeof(lq_buffer_desc),
                           .geometry = lattice->geometry,
                           .kind = kind,
                           .sites = sites,
                           .precision = precision,
                           .spins = 1,
                           .colours = 3,
                           .flavours = 1,
                           .ls = 1,
                           .batch = 1,
                           .link_reals = 18 };
}

static lq_format own_format(const lq_memory_traits *traits, const lq_buffer_desc *desc) {
  const bool links = desc->kind == LQ_BUFFER_GAUGE;
  const lq_box box = lq_extended_block(&desc->geometry, desc->border);
  lq_format format = lq_format_new(traits->lanes, traits->chunk_bytes, desc->precision,
                                   links ? desc->link_reals / 2 : desc->spins * desc->colours, false,
                                   links ? 4 : desc->batch * desc->flavours * desc->ls, (int)(lq_box_volume(&box) / 2));
  format.spins = desc->spins;
  format.colours = desc->colours;
  format.flavours = desc->flavours;
  format.ls = desc->ls;
  format.batch = desc->batch;
  format.both_parities = true;
  memcpy(format.border, desc->border, sizeof format.border);
  return format;
}

static lq_status create(lq_array *array) {
  const lq_backend *backend = array->backend;
  lq_placement *placement = &array->placement;
  if (array->desc.sites == LQ_SITES_ALL && array->desc.kind != LQ_BUFFER_COARSE) {
    LQ_TRY(lq_border_check(&array->desc.geometry, array->desc.border));
    placement->format = own_format(&backend->memory, &array->desc);
    return backend->kernels->allocate(backend->device, lq_format_bytes(&placement->format), &placement->memory);
  }
  LQ_TRY(backend->plugin->field->create(backend->device, &array->desc, &array->buffer));
  if (backend->kernels && array->buffer) backend->kernels->locate(backend->device, array->buffer, placement);
  return LQ_OK;
}

lq_status lq_array_init(lq_array *array, lq_backend *backend, const lq_buffer_desc *desc) {
  *array = (lq_array){ .backend = backend, .desc = *desc, .placement = LQ_INIT(lq_placement) };
  const lq_status status = lq_agree(backend->context, create(array));
  if (status != LQ_OK) lq_array_clear(array);
  return status;
}

static void forget(lq_array *array) {
  array->buffer = NULL;
  array->placement.memory = NULL;
}

void lq_array_clear(lq_array *array) {
  const lq_backend *backend = array->backend;
  const lq_placement *placement = &array->placement;
  if (array->buffer)
    backend->plugin->field->destroy(backend->device, array->buffer);
  else if (placement->memory)
    backend->kernels->release(backend->device, placement->memory, lq_format_bytes(&placement->format));
  forget(array);
}

void lq_array_take(lq_array *to, lq_array *from) {
  lq_array_clear(to);
  *to = *from;
  forget(from);
}

bool lq_array_is_plain(const lq_array *links) {
  const lq_format *format = &links->placement.format;
  return !links->buffer && links->backend->memory.on_host && links->desc.kind == LQ_BUFFER_GAUGE &&
         format->lanes == 1 && format->precision == 64 && format->pairs == 9;
}

double *lq_array_site(const lq_array *links, const int x[4]) {
  const lq_format *format = &links->placement.format;
  const lq_geometry *geometry = &links->desc.geometry;
  size_t number = 0;
  for (int mu = 3; mu >= 0; mu--) {
    const int extent = geometry->local[mu];
    const int wrapped = geometry->split[mu] ? x[mu] : x[mu] < 0 ? x[mu] + extent : x[mu];
    number = number * (size_t)(extent + 2 * format->border[mu]) + (size_t)(wrapped + format->border[mu]);
  }
  const size_t parity = (size_t)(x[0] + x[1] + x[2] + x[3]) & 1;
  return (double *)links->placement.memory + 72 * (parity * (size_t)format->slots + number / 2);
}

typedef struct plain_copy {
  const lq_array *links;
  size_t first, count;
  const double *in;
  double *out;
} plain_copy;

static lq_status copy_plain_sites(void *data, int number) {
  const plain_copy *copy = data;
  const int *local = copy->links->desc.geometry.local;
  const size_t begin = (size_t)number * COPIED_SITES;
  int x[4];
  size_t rest = copy->first + begin;
  for (int mu = 0; mu < 4; rest /= (size_t)local[mu++]) x[mu] = (int)(rest % (size_t)local[mu]);
  for (size_t i = begin; i < MIN(begin + COPIED_SITES, copy->count); i++) {
    double *site = lq_array_site(copy->links, x);
    memcpy(copy->in ? site : copy->out + 72 * i, copy->in ? copy->in + 72 * i : site, 72 * sizeof *site);
    for (int mu = 0; mu < 4 && ++x[mu] == local[mu]; mu++) x[mu] = 0;
  }
  return LQ_OK;
}

/* A kernel would spread the sites over its lanes, only to gather them again. */
static lq_status copy_plain(plain_copy copy) {
  const int tasks = (int)((copy.count + COPIED_SITES - 1) / COPIED_SITES);
  g_auto(lq_crew) crew;
  lq_crew_init(&crew, copy.links->backend->context, tasks / 2);
  lq_crew_start(&crew, copy_plain_sites, &copy, tasks);
  return lq_crew_finish(&crew, LQ_OK);
}

/* Whichever of @p in and @p out is not NULL says which way. */
static lq_status move_links(const lq_array *links, const lq_box *box, size_t first, size_t count, bool stored,
                            const double *in, double *out) {
  if (!box && lq_array_is_plain(links)) return copy_plain((plain_copy){ links, first, count, in, out });
  const size_t length = 4 * (size_t)(stored ? links->desc.link_reals : 18);
  for (size_t done = 0; done < count; done += STAGED_SITES) {
    const lq_range over = {
      .count = 4, .box = box, .first_site = first + done, .sites = MIN(STAGED_SITES, count - done)
    };
    const size_t doubles = over.sites * length;
    LQ_TRY(in ? LQ_LAUNCH(write_links, .gauge = (lq_array *)links, .values = { in + done * length, doubles },
                          .stored = stored, .over = over)
              : LQ_LAUNCH(read_links, .gauge = links, .values = { out + done * length, doubles }, .stored = stored,
                          .over = over));
  }
  return LQ_OK;
}

lq_status lq_array_write(const lq_array *array, size_t first, size_t count, const double *values) {
  if (!array->buffer) return move_links(array, NULL, first, count, false, values, NULL);
  return array->backend->plugin->field->write(array->backend->device, array->buffer, first, count, values);
}

lq_status lq_array_read(const lq_array *array, size_t first, size_t count, double *values) {
  if (!array->buffer) return move_links(array, NULL, first, count, false, NULL, values);
  return array->backend->plugin->field->read(array->backend->device, array->buffer, first, count, values);
}

lq_status lq_array_write_stored(const lq_array *links, size_t first, size_t count, const double *values) {
  return move_links(links, NULL, first, count, true, values, NULL);
}

lq_status lq_array_read_stored(const lq_array *links, size_t first, size_t count, double *values) {
  return move_links(links, NULL, first, count, true, NULL, values);
}

lq_status lq_array_read_box(const lq_array *links, const lq_box *box, double *values) {
  return move_links(links, box, 0, (size_t)lq_box_volume(box), false, NULL, values);
}

lq_status lq_array_write_box(const lq_array *links, const lq_box *box, const double *values) {
  return move_links(links, box, 0, (size_t)lq_box_volume(box), false, values, NULL);
}

size_t lq_staging_sites(size_t site_length) { return MAX(1, (1U << 20) / site_length); }

static lq_status transfer(const lq_array *to, size_t to_offset, const lq_array *from, size_t from_offset,
                          size_t length) {
  const size_t sites = lq_buffer_site_count(&to->desc);
  const size_t to_length = lq_buffer_site_length(&to->desc);
  const size_t from_length = lq_buffer_site_length(&from->desc);
  const size_t step = MIN(sites, lq_staging_sites(to_length + from_length));
  g_autofree double *source = NULL;
  LQ_TRY(LQ_NEW_LOCAL(source, step * (from_length + to_length)));
  double *target = source + step * from_length;
  for (size_t first = 0; first < sites; first += step) {
    const size_t count = MIN(step, sites - first);
    LQ_TRY(lq_array_read(from, first, count, source));
    if (length < to_length) LQ_TRY(lq_array_read(to, first, count, target));
    for (size_t site = 0; site < count; site++)
      memcpy(target + site * to_length + to_offset, source + site * from_length + from_offset, length * sizeof(double));
    LQ_TRY(lq_array_write(to, first, count, target));
  }
  return LQ_OK;
}

lq_status lq_array_transfer(const lq_array *to, size_t to_offset, const lq_array *from, size_t from_offset,
                            size_t length) {
  return lq_agree(to->backend->context, transfer(to, to_offset, from, from_offset, length));
}

lq_status lq_array_move(lq_array *array, lq_backend *backend) {
  if (array->backend == backend) return LQ_OK;
  g_auto(lq_array) moved = { 0 };
  LQ_TRY(lq_array_init(&moved, backend, &array->desc));
  LQ_TRY(lq_array_transfer(&moved, 0, array, 0, lq_buffer_site_length(&array->desc)));
  lq_array_take(array, &moved);
  return LQ_OK;
}
