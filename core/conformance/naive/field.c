#include "core/conformance/naive/field.h"

#include <math.h>

size_t naive_vector_length(naive_shape shape) {
  return (size_t)shape.flavours * (size_t)shape.ls * (size_t)shape.spins * (size_t)shape.colours;
}

size_t naive_offset(const naive_field *field, size_t site, int vector) {
  return (site * (size_t)field->shape.batch + (size_t)vector) * naive_vector_length(field->shape);
}

size_t naive_field_length(const naive_field *field) { return naive_offset(field, naive_volume(field->size), 0); }

static size_t site_bytes(naive_shape shape) {
  return (size_t)shape.batch * naive_vector_length(shape) * sizeof(double complex);
}

naive_field *naive_field_zero(const int size[4], naive_shape shape) {
  naive_field *field = g_malloc0(sizeof(naive_field) + naive_volume(size) * site_bytes(shape));
  memcpy(field->size, size, sizeof field->size);
  field->shape = shape;
  return field;
}

naive_field *naive_field_random(const int size[4], naive_shape shape, unsigned seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  naive_field *field = naive_field_zero(size, shape);
  const size_t length = 2 * naive_field_length(field);
  for (size_t i = 0; i < length; i++) ((double *)field->values)[i] = g_rand_double_range(random, -1, 1);
  return field;
}

naive_field *naive_field_only(const naive_field *field, lq_sites sites) {
  naive_field *out = naive_field_zero(field->size, field->shape);
  for (size_t site = 0; site < naive_volume(field->size); site++) {
    const size_t offset = naive_offset(field, site, 0);
    if (naive_covers(sites, naive_point_of(field->size, site)))
      memcpy(out->values + offset, field->values + offset, site_bytes(field->shape));
  }
  return out;
}

naive_field *naive_field_sum(double complex a, const naive_field *x, double complex b, const naive_field *y) {
  naive_field *out = naive_field_zero(x->size, x->shape);
  const size_t length = naive_field_length(x);
  for (size_t i = 0; i < length; i++) out->values[i] = a * x->values[i] + b * y->values[i];
  return out;
}

naive_field *naive_field_vectors(const naive_field *field, int first, int count) {
  naive_shape shape = field->shape;
  shape.batch = count;
  naive_field *out = naive_field_zero(field->size, shape);
  for (size_t site = 0; site < naive_volume(field->size); site++)
    memcpy(out->values + naive_offset(out, site, 0), field->values + naive_offset(field, site, first),
           site_bytes(shape));
  return out;
}

void naive_field_scale_vector(naive_field *field, int vector, double complex factor) {
  const size_t length = naive_vector_length(field->shape);
  for (size_t site = 0; site < naive_volume(field->size); site++)
    for (size_t i = 0; i < length; i++) field->values[naive_offset(field, site, vector) + i] *= factor;
}

double complex naive_field_dot(const naive_field *x, const naive_field *y, int vector) {
  const size_t length = naive_vector_length(x->shape);
  double complex sum = 0;
  for (size_t site = 0; site < naive_volume(x->size); site++) {
    const size_t offset = naive_offset(x, site, vector);
    double complex here = 0;
    for (size_t i = 0; i < length; i++) here += conj(x->values[offset + i]) * y->values[offset + i];
    sum += here;
  }
  return sum;
}

double naive_field_difference(const naive_field *got, const naive_field *want) {
  double worst = 0;
  for (int vector = 0; vector < want->shape.batch; vector++) {
    g_autofree naive_field *a = naive_field_vectors(got, vector, 1);
    g_autofree naive_field *b = naive_field_vectors(want, vector, 1);
    const size_t length = 2 * naive_field_length(b);
    worst = fmax(worst, naive_difference((const double *)a->values, (const double *)b->values, length));
  }
  return worst;
}

double naive_field_distance(const naive_field *got, const naive_field *want) {
  g_autofree naive_field *difference = naive_field_sum(1, got, -1, want);
  double worst = 0;
  for (int vector = 0; vector < want->shape.batch; vector++) {
    const double norm2 = creal(naive_field_dot(want, want, vector));
    const double distance = sqrt(creal(naive_field_dot(difference, difference, vector)) / (norm2 > 0 ? norm2 : 1));
    worst = isnan(distance) ? INFINITY : fmax(worst, distance);
  }
  return worst;
}

double *naive_field_block(const naive_field *field, const lq_geometry *geometry, lq_sites sites) {
  g_autoptr(GArray) numbers = naive_block_sites(geometry, sites);
  const size_t bytes = site_bytes(field->shape);
  double *block = g_malloc(numbers->len * bytes);
  for (size_t i = 0; i < numbers->len; i++)
    memcpy((char *)block + i * bytes, field->values + naive_offset(field, g_array_index(numbers, size_t, i), 0), bytes);
  return block;
}

void naive_field_set_block(naive_field *field, const lq_geometry *geometry, lq_sites sites, const double *block) {
  g_autoptr(GArray) numbers = naive_block_sites(geometry, sites);
  const size_t bytes = site_bytes(field->shape);
  for (size_t i = 0; i < numbers->len; i++)
    memcpy(field->values + naive_offset(field, g_array_index(numbers, size_t, i), 0), (const char *)block + i * bytes,
           bytes);
}
