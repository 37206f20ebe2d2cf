#include "tests/support/fixture.h"

#include <math.h>

lq_status fixture_gauge_import(lq_gauge *gauge, const naive_gauge *links) {
  g_autofree double *block = naive_gauge_block(links, lq_gauge_geometry(gauge));
  return lq_gauge_import(gauge, block);
}

lq_status fixture_gauge_plant(lq_gauge *gauge, const naive_gauge *links) {
  g_autofree double *block = naive_gauge_block(links, lq_gauge_geometry(gauge));
  return lq_gauge_replaced(gauge, lq_array_write(&gauge->links, 0, lq_buffer_site_count(&gauge->links.desc), block));
}

lq_status fixture_gauge_new(lq_context *context, const naive_gauge *links, lq_gauge **out) {
  LQ_TRY(lq_gauge_new(context, links->size, NULL, out));
  return fixture_gauge_import(*out, links);
}

lq_status fixture_field_import(lq_field *field, const naive_field *values) {
  g_autofree double *block = naive_field_block(values, lq_field_geometry(field), lq_field_get_shape(field)->sites);
  return lq_field_import(field, block);
}

lq_status fixture_field_new(lq_context *context, const naive_field *values, lq_sites sites, int precision,
                            lq_field **out) {
  lq_field_shape shape = LQ_INIT(lq_field_shape);
  shape.sites = sites;
  shape.precision = precision;
  shape.batch = values->shape.batch;
  shape.flavours = values->shape.flavours;
  shape.ls = values->shape.ls;
  shape.spins = values->shape.spins;
  shape.colours = values->shape.colours;
  LQ_TRY(lq_field_new(context, values->size, &shape, out));
  return fixture_field_import(*out, values);
}

/* Each rank has filled its own block of a zeroed array, so the sum over the ranks is exact. */
static void join_blocks(lq_context *context, lq_status exported, double *values, size_t length) {
  const lq_status status = exported == LQ_OK ? lq_reduce(context, values, length, LQ_REDUCE_SUM) : exported;
  if (status == LQ_OK) return;
  test_status(status, LQ_OK, NULL, "gathering a field", __FILE__, __LINE__);
  for (size_t i = 0; i < length; i++) values[i] = NAN;
}

naive_gauge *fixture_gauge_gather(const lq_gauge *gauge) {
  const lq_geometry *geometry = lq_gauge_geometry(gauge);
  const size_t length = 72 * naive_volume(geometry->global);
  g_autoptr(GArray) sites = naive_block_sites(geometry, LQ_SITES_ALL);
  g_autofree double *block = g_new0(double, 72 * (size_t)sites->len);
  const lq_status status = lq_gauge_export(gauge, block);
  naive_gauge *whole = naive_gauge_new(geometry->global, NAIVE_UNIT, 0);
  memset(whole->links, 0, length * sizeof(double));
  for (size_t i = 0; i < sites->len; i++)
    memcpy(&whole->links[4 * g_array_index(sites, size_t, i)], block + 72 * i, 72 * sizeof(double));
  join_blocks(gauge->lattice->context, status, (double *)whole->links, length);
  return whole;
}

naive_field *fixture_field_gather(const lq_field *field) {
  const lq_field_shape *shape = lq_field_get_shape(field);
  const lq_geometry *geometry = lq_field_geometry(field);
  g_autofree double *block = g_new0(double, lq_field_length(field));
  const lq_status status = lq_field_export(field, block);
  naive_field *whole = naive_field_zero(
    geometry->global, (naive_shape){ shape->batch, shape->flavours, shape->ls, shape->spins, shape->colours });
  naive_field_set_block(whole, geometry, shape->sites, block);
  join_blocks(field->lattice->context, status, (double *)whole->values, 2 * naive_field_length(whole));
  return whole;
}

double fixture_gauge_error(const lq_gauge *gauge, const naive_gauge *want) {
  g_autofree naive_gauge *got = fixture_gauge_gather(gauge);
  return naive_difference((const double *)got->links, (const double *)want->links, 72 * naive_volume(want->size));
}

double fixture_field_error(const lq_field *field, const naive_field *want) {
  g_autofree naive_field *got = fixture_field_gather(field);
  g_autofree naive_field *part = naive_field_only(want, lq_field_get_shape(field)->sites);
  return naive_field_difference(got, part);
}

double fixture_correlator_distance(const lq_correlators *a, const lq_correlators *b) {
  const double *pion = lq_correlators_get(a, "pion");
  const char *name = NULL;
  double largest = 0;
  for (int i = 0; (name = lq_correlators_name(a, i)); i++) {
    const double *x = lq_correlators_get(a, name);
    const double *y = lq_correlators_get(b, name);
    for (int t = 0; t < lq_correlators_length(a); t++) {
      if (!y || isnan(x[t]) != isnan(y[t])) return INFINITY;
      const double scale = strstr(name, "_mass") ? 1 : lq_row_is_baryon(name) ? pow(pion[t], 1.5) : pion[t];
      if (x[t] != y[t]) largest = fmax(largest, fabs(x[t] - y[t]) / scale);
    }
  }
  return largest;
}

void fixture_log(void *user, G_GNUC_UNUSED lq_log_level level, const char *message) {
  g_string_append_printf(user, "%s\n", message);
}

bool fixture_logged(const GString *log, const char *word) {
  double found = strstr(log->str, word) != NULL;
  return lq_reduce(test_context(), &found, 1, LQ_REDUCE_MAX) == LQ_OK && found > 0;
}

static void put_variable(const char *name, const char *value) {
  if (value)
    g_setenv(name, value, TRUE);
  else
    g_unsetenv(name);
}

fixture_variable fixture_setenv(const char *name, const char *value) {
  const fixture_variable variable = { name, g_strdup(g_getenv(name)) };
  put_variable(name, value);
  return variable;
}

void fixture_restore(fixture_variable *variable) {
  put_variable(variable->name, variable->before);
  g_clear_pointer(&variable->before, g_free);
}
