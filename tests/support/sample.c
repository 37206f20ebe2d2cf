#include "tests/support/sample.h"

#include <math.h>

static const double gap = 77; /* what lies between the values */

sample_site sample_site_at(const lq_geometry *geometry, long lexicographic) {
  sample_site at = { .global = naive_point_of(geometry->local, (size_t)lexicographic), .lexicographic = lexicographic };
  for (int mu = 0; mu < 4; mu++) at.p += at.global.x[mu] += geometry->origin[mu];
  at.number = naive_site(geometry->global, at.global);
  at.half = (long)naive_volume(geometry->local) / 2;
  at.p %= 2;
  at.h = lexicographic / 2;
  at.n = at.p * at.half + at.h;
  return at;
}

sample sample_new(long arrays, long length, const void *want) {
  sample made = { .arrays = arrays, .length = length, .values = g_new(double, arrays *length), .want = want };
  for (long i = 0; i < arrays * length; i++) made.values[i] = gap;
  return made;
}

void sample_clear(sample *self) {
  g_free(self->values);
  lq_gauge_free(self->gauge);
  lq_field_free(self->field);
  lq_clover_free(self->clover);
}

double sample_part(double complex z, long q) { return q ? cimag(z) : creal(z); }

double complex sample_block_entry(const naive_local *term, size_t number, long chirality, long i, long j) {
  return term->entries[144 * number + (size_t)(12 * (6 * chirality + i) + 6 * chirality + j)];
}

double sample_clover_error(const lq_clover *clover, const naive_local *want) {
  const lq_geometry *geometry = lq_clover_geometry(clover);
  const size_t half = naive_volume(geometry->local) / 2;
  g_autofree double *got = g_new(double, 144 * half);
  g_autofree double *expected = g_new(double, 144 * half);
  for (size_t p = 0; p < 2; p++) CU_ASSERT_EQUAL(lq_array_read(&clover->part[p], 0, half, got + 72 * half * p), LQ_OK);
  for (long block = 0; block < 4 * (long)half; block++) {
    const sample_site at = sample_site_at(geometry, block / 2);
    double *next = expected + 72 * at.n + 36 * (block % 2);
    for (int i = 0; i < 6; i++) *next++ = creal(sample_block_entry(want, at.number, block % 2, i, i));
    for (int j = 0; j < 6; j++)
      for (int i = 2 * j + 2; i < 12; i++)
        *next++ = sample_part(sample_block_entry(want, at.number, block % 2, i / 2, j), i % 2);
  }
  return naive_difference(got, expected, 144 * half);
}

static double field_error(const sample *s) {
  return s->gauge   ? fixture_gauge_error(s->gauge, s->want)
         : s->field ? fixture_field_error(s->field, s->want)
                    : sample_clover_error(s->clover, s->want);
}

static lq_status move_arrays(const sample *s, const lq_layout *layout, char *arrays, bool import) {
  void *pointers[4];
  for (long i = 0; i < s->arrays; i++) pointers[i] = arrays + i * s->length * layout->precision / 8;
  void *data = s->arrays > 1 ? (void *)pointers : arrays;
  if (s->gauge) return import ? lq_gauge_import_as(s->gauge, layout, data) : lq_gauge_export_as(s->gauge, layout, data);
  if (s->field) return import ? lq_field_import_as(s->field, layout, data) : lq_field_export_as(s->field, layout, data);
  return import ? lq_clover_import_as(s->clover, layout, data) : lq_clover_export_as(s->clover, layout, data);
}

lq_status sample_move(const sample *s, const lq_layout *layout, double *values, bool import) {
  const size_t count = (size_t)(s->arrays * s->length);
  const size_t bytes = count * (size_t)layout->precision / 8;
  g_autofree float *floats = g_new(float, count);
  for (size_t i = 0; i < count; i++) floats[i] = (float)values[i];
  void *host = layout->precision == 32 ? (void *)floats : values;
  g_autoptr(lq_device_memory) device = NULL;
  if (layout->memory == LQ_ON_DEVICE) LQ_TRY(lq_device_memory_new(test_context(), bytes, &device));
  if (device) LQ_TRY(lq_device_memory_write(device, 0, bytes, host));
  LQ_TRY(move_arrays(s, layout, device ? lq_device_memory_pointer(device) : host, import));
  if (device) LQ_TRY(lq_device_memory_read(device, 0, bytes, host));
  for (size_t i = 0; i < count && host == floats && !import; i++) values[i] = floats[i];
  return LQ_OK;
}

void sample_check(const sample *s, lq_layout layout, double rounding, const char *name) {
  const size_t count = (size_t)(s->arrays * s->length);
  const bool has_device_arrays = lq_backend_table(&test_context()->backend, LQ_TABLE_KERNEL) != NULL;
  g_autofree double *other = g_new(double, count);
  for (int way = 0; way < (has_device_arrays ? 4 : 1); way++) {
    layout.memory = way % 2 ? LQ_ON_DEVICE : LQ_ON_HOST;
    layout.reorder = way / 2 ? LQ_ON_DEVICE : LQ_ON_HOST;
    for (size_t i = 0; i < count; i++) other[i] = s->values[i] == gap ? gap : 0;
    MUST(sample_move(s, &layout, other, true));
    MUST(sample_move(s, &layout, s->values, true));
    AT_MOST(field_error(s), rounding, "importing %s, %d bits, way %d", name, layout.precision, way);
    MUST(sample_move(s, &layout, other, false));
    double largest = 0;
    for (size_t i = 0; i < count; i++)
      largest = isnan(other[i]) ? INFINITY : fmax(largest, fabs(other[i] - s->values[i]));
    AT_MOST(largest, 4 * rounding, "exporting %s, %d bits, way %d", name, layout.precision, way); /* values reach 4 */
  }
}

double sample_rounding(int precision) { return precision == 64 ? 2e-15 : precision == 32 ? 2e-7 : 2e-5; }
