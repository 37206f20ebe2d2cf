/* The oracle's data on its way to and from the buffers of the backend under test. */
#include "core/conformance/checker.h"

static void free_lattice(void *lattice) { lq_lattice_drop(&(lq_lattice *){ lattice }); }

static void free_array(void *array) {
  lq_array_clear(array);
  g_free(array);
}

lq_lattice *lq_check_lattice_of(lq_checker *c, const int size[4], unsigned split) {
  lq_geometry geometry = { .ranks = { 1, 1, 1, 1 } };
  for (int mu = 0; mu < 4; mu++) {
    geometry.global[mu] = geometry.local[mu] = size[mu];
    geometry.split[mu] = (int)(split >> mu & 1);
  }
  lq_lattice *lattice = g_new(lq_lattice, 1);
  *lattice = (lq_lattice){ .context = c->context, .geometry = geometry };
  return lq_check_keep_with(c, lattice, free_lattice);
}

lq_lattice *lq_check_half(lq_checker *c, const int size[4], int mu, int second) {
  lq_lattice *lattice = lq_check_lattice_of(c, size, 1U << mu);
  lq_geometry *geometry = &lattice->geometry;
  geometry->ranks[mu] = 2;
  geometry->local[mu] /= 2;
  geometry->origin[mu] = second * geometry->local[mu];
  return lattice;
}

lq_status lq_check_array(lq_checker *c, const lq_buffer_desc *desc, const double *values, lq_array **out) {
  *out = lq_check_keep_with(c, g_new0(lq_array, 1), free_array);
  LQ_TRY(lq_array_init(*out, c->backend, desc));
  LQ_TRY(lq_check_that((*out)->buffer != NULL, "`create` succeeded, and gave no buffer"));
  return values ? lq_array_write(*out, 0, lq_buffer_site_count(desc), values) : LQ_OK;
}

double *lq_check_random(lq_checker *c, size_t length, unsigned seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  double *values = lq_check_keep(c, g_new(double, length));
  for (size_t i = 0; i < length; i++) values[i] = g_rand_double_range(random, -1, 1);
  return values;
}

lq_status lq_check_read(lq_checker *c, const lq_array *array, double **values) {
  const size_t sites = lq_buffer_site_count(&array->desc);
  const size_t bytes = sites * lq_buffer_site_length(&array->desc) * sizeof(double);
  *values = memset(lq_check_keep(c, g_malloc(bytes)), 0xff, bytes); /* NaN, to expose what is not filled */
  return lq_array_read(array, 0, sites, *values);
}

lq_buffer_desc lq_check_spinor_desc(const lq_lattice *lattice, naive_shape shape, lq_sites parity, int precision) {
  lq_buffer_desc desc =
    lq_array_describe(lattice, shape.spins == 2 ? LQ_BUFFER_COARSE : LQ_BUFFER_SPINOR, parity, precision);
  desc.batch = shape.batch;
  desc.flavours = shape.flavours;
  desc.ls = shape.ls;
  desc.spins = shape.spins;
  desc.colours = shape.colours;
  return desc;
}

naive_field *lq_check_field(lq_checker *c, naive_shape shape, unsigned seed) {
  return lq_check_keep(c, naive_field_random(lq_check_size, shape, seed));
}

lq_status lq_check_spinor(lq_checker *c, const lq_lattice *lattice, const naive_field *values, lq_sites parity,
                          int precision, lq_array **out) {
  const lq_buffer_desc desc = lq_check_spinor_desc(lattice, values->shape, parity, precision);
  g_autofree double *block = naive_field_block(values, &desc.geometry, parity);
  return lq_check_array(c, &desc, block, out);
}

lq_status lq_check_spinor_is(lq_checker *c, const lq_array *array, const naive_field *want, int precision) {
  g_autofree double *block = naive_field_block(want, &array->desc.geometry, array->desc.sites);
  double *got = NULL;
  LQ_TRY(lq_check_read(c, array, &got));
  return lq_check_values(got, block, lq_buffer_site_count(&array->desc) * lq_buffer_site_length(&array->desc),
                         precision, "the result");
}

double *lq_check_link_values(lq_checker *c, const naive_dirac *dirac, const naive_reach *reach,
                             const lq_buffer_desc *desc) {
  g_autoptr(GArray) sites = naive_block_sites(&desc->geometry, desc->sites);
  const size_t entries = (size_t)dirac->shape.colours * (size_t)dirac->shape.colours;
  double *values = lq_check_keep(c, g_new(double, naive_volume(dirac->size) * 8 * entries));
  double *next = values;
  for (size_t i = 0; i < 8 * (size_t)sites->len; i++) {
    const naive_point point = naive_point_of(dirac->size, g_array_index(sites, size_t, i / 8));
    double complex link[64];
    naive_dirac_link(dirac, reach, point, (int)(i % 8), link);
    for (size_t k = 0; k < entries; k++) {
      *next++ = creal(link[k]);
      if (dirac->shape.colours != 8) *next++ = cimag(link[k]);
    }
  }
  return values;
}

double *lq_check_clover_values(lq_checker *c, const naive_local *local, lq_sites parity) {
  double *values = lq_check_keep(c, g_new(double, 36 * local->sites));
  double *next = values;
  for (size_t i = 0; i < 2 * local->sites; i++) {
    const double complex *block = local->entries + 144 * (i / 2) + (i % 2) * (6 * 12 + 6);
    if (!naive_covers(parity, naive_point_of(lq_check_size, i / 2))) continue;
    for (size_t k = 0; k < 6; k++) *next++ = creal(block[12 * k + k]);
    for (size_t column = 0; column < 6; column++)
      for (size_t row = column + 1; row < 6; row++) {
        *next++ = creal(block[12 * row + column]);
        *next++ = cimag(block[12 * row + column]);
      }
  }
  return values;
}

lq_status lq_check_clover(lq_checker *c, const lq_lattice *lattice, const naive_local *local, lq_sites parity,
                          int precision, lq_array **out) {
  const lq_buffer_desc desc = lq_array_describe(lattice, LQ_BUFFER_CLOVER, parity, precision);
  return lq_check_array(c, &desc, local ? lq_check_clover_values(c, local, parity) : NULL, out);
}

typedef struct held_scalars {
  const lq_backend *backend;
  lq_scalars *scalars;
} held_scalars;

static void free_scalars(void *data) {
  held_scalars *held = data;
  if (held->scalars) held->backend->plugin->field->scalars_destroy(held->backend->device, held->scalars);
  g_free(held);
}

lq_status lq_check_scalars(lq_checker *c, size_t count, const double *values, lq_scalars **out) {
  held_scalars *held = lq_check_keep_with(c, g_new0(held_scalars, 1), free_scalars);
  held->backend = c->backend;
  LQ_TRY(c->plugin->field->scalars_create(c->device, count, &held->scalars));
  *out = held->scalars;
  LQ_TRY(lq_check_that(*out != NULL, "`scalars_create` succeeded, and gave no scalars"));
  return values ? c->plugin->field->scalars_write(c->device, *out, 0, count, values) : LQ_OK;
}

naive_gauge *lq_check_links(lq_checker *c, naive_links kind, unsigned seed) {
  return lq_check_keep(c, naive_gauge_new(lq_check_size, kind, seed));
}
