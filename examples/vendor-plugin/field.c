/* The field table: buffers, scalars and linear algebra. */
#include "example.h"

#include <stdlib.h>
#include <string.h>

static lq_status no_memory(const lq_device *device, size_t bytes) {
  return device->host->fail(LQ_ERR_MEMORY, "out of memory: %zu more bytes are needed; use a smaller lattice", bytes);
}

static lq_status create(lq_device *device, const lq_buffer_desc *desc, lq_buffer **out) {
  const size_t sites = lq_buffer_site_count(desc);
  const size_t length = lq_buffer_site_length(desc);
  const size_t bytes = sizeof(lq_buffer) + sites * length * sizeof(double);
  lq_buffer *buffer = calloc(1, bytes);
  if (!buffer) return no_memory(device, bytes);
  buffer->desc = *desc;
  buffer->vectors = (size_t)desc->batch;
  buffer->sites = sites;
  buffer->values = length / 2 / buffer->vectors;
  *out = buffer;
  return LQ_OK;
}

static void destroy(lq_device *device, lq_buffer *buffer) {
  (void)device;
  free(buffer);
}

static lq_status write_sites(lq_device *device, lq_buffer *buffer, size_t first, size_t count, const double *values) {
  (void)device;
  for (size_t site = first; site < first + count; site++)
    for (size_t vector = 0; vector < buffer->vectors; vector++, values += 2 * buffer->values)
      memcpy(buffer->data + example_index(buffer, vector, site), values, buffer->values * sizeof *buffer->data);
  return LQ_OK;
}

static lq_status read_sites(lq_device *device, const lq_buffer *buffer, size_t first, size_t count, double *values) {
  (void)device;
  for (size_t site = first; site < first + count; site++)
    for (size_t vector = 0; vector < buffer->vectors; vector++, values += 2 * buffer->values)
      memcpy(values, buffer->data + example_index(buffer, vector, site), buffer->values * sizeof *buffer->data);
  return LQ_OK;
}

static double complex *register_of(const lq_algebra *algebra, int reg, const lq_buffer *buffer, size_t vector) {
  return &algebra->scalars->data[(size_t)reg * buffer->vectors + vector];
}

/* A value is written only after all its terms are read, since one of them may be `out` itself. */
static void update_vector(const lq_algebra *algebra, const lq_update *update, size_t vector) {
  lq_buffer *out = update->out;
  double complex factor[LQ_MAX_TERMS];
  for (int k = 0; k < update->terms; k++) {
    const lq_term *term = &update->term[k];
    factor[k] = CMPLX(term->re, term->im) * (term->reg ? *register_of(algebra, term->reg, out, vector) : 1);
  }
  const size_t end = example_index(out, vector + 1, 0);
  for (size_t i = example_index(out, vector, 0); i < end; i++) {
    double complex sum = 0;
    for (int k = 0; k < update->terms; k++) sum += example_times(factor[k], update->term[k].x->data[i]);
    out->data[i] = sum;
  }
}

static void dot_vector(const lq_algebra *algebra, const lq_dot *dot, size_t vector) {
  double complex sum = 0;
  const size_t end = example_index(dot->left, vector + 1, 0);
  for (size_t i = example_index(dot->left, vector, 0); i < end; i++)
    sum += example_times(conj(dot->left->data[i]), dot->right->data[i]);
  double complex *result = register_of(algebra, dot->reg, dot->left, vector);
  *result = algebra->accumulate ? *result + sum : sum;
}

/* A tuned backend would make one pass over memory for all of this. */
static lq_status run_algebra(lq_device *device, const lq_algebra *algebra) {
  (void)device;
  for (int i = 0; i < algebra->updates; i++)
    for (size_t vector = 0; vector < algebra->update[i].out->vectors; vector++)
      update_vector(algebra, &algebra->update[i], vector);
  for (int i = 0; i < algebra->dots; i++)
    for (size_t vector = 0; vector < algebra->dot[i].left->vectors; vector++)
      dot_vector(algebra, &algebra->dot[i], vector);
  return LQ_OK;
}

static lq_status scalars_create(lq_device *device, size_t count, lq_scalars **out) {
  const size_t bytes = sizeof(lq_scalars) + count * sizeof(double complex);
  lq_scalars *scalars = calloc(1, bytes);
  if (!scalars) return no_memory(device, bytes);
  scalars->count = count;
  *out = scalars;
  return LQ_OK;
}

static void scalars_destroy(lq_device *device, lq_scalars *scalars) {
  (void)device;
  free(scalars);
}

static lq_status scalars_write(lq_device *device, lq_scalars *scalars, size_t first, size_t count,
                               const double *values) {
  (void)device;
  memcpy(scalars->data + first, values, count * sizeof *scalars->data);
  return LQ_OK;
}

static lq_status scalars_read(lq_device *device, const lq_scalars *scalars, size_t first, size_t count,
                              double *values) {
  (void)device;
  memcpy(values, scalars->data + first, count * sizeof *scalars->data);
  return LQ_OK;
}

const lq_field_ops example_field_ops = {
  LQ_TABLE_HEAD(lq_field_ops),
  .create = create,
  .destroy = destroy,
  .write = write_sites,
  .read = read_sites,
  .algebra = run_algebra,
  .scalars_create = scalars_create,
  .scalars_destroy = scalars_destroy,
  .scalars_write = scalars_write,
  .scalars_read = scalars_read,
};
