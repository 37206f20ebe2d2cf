/* Fermion fields to and from host arrays in the canonical order. */
#include "core/field/field.h"

static const lq_array *some_part(const lq_field *field) { return &field->part[field->part[0].buffer ? 0 : 1]; }

static bool has_two_parts(const lq_field *field) { return field->part[0].buffer && field->part[1].buffer; }

size_t lq_field_length(const lq_field *field) {
  if (!field) return 0;
  const lq_buffer_desc *desc = &some_part(field)->desc;
  return lq_buffer_site_count(desc) * lq_buffer_site_length(desc) * (has_two_parts(field) ? 2 : 1);
}

/* The lexicographic number of a site from its number within a parity. */
static size_t whole_number(const lq_geometry *geometry, int parity, size_t number) {
  size_t rest = 2 * number / (size_t)geometry->local[0];
  size_t sum = (size_t)parity + (size_t)geometry->origin[0];
  for (int mu = 1; mu < 4; mu++) {
    sum += (size_t)geometry->origin[mu] + rest % (size_t)geometry->local[mu];
    rest /= (size_t)geometry->local[mu];
  }
  return 2 * number + sum % 2;
}

static lq_status move_interleaved(const lq_array *part, double *values, bool write) {
  const size_t sites = lq_buffer_site_count(&part->desc);
  const size_t length = lq_buffer_site_length(&part->desc);
  const size_t step = MIN(sites, lq_staging_sites(length));
  g_autofree double *staging = NULL;
  LQ_TRY(LQ_NEW_LOCAL(staging, step * length));
  for (size_t first = 0; first < sites; first += step) {
    const size_t count = MIN(step, sites - first);
    if (!write) LQ_TRY(lq_array_read(part, first, count, staging));
    for (size_t i = 0; i < count; i++) {
      double *theirs = values + length * whole_number(&part->desc.geometry, part->desc.sites, first + i);
      memcpy(write ? staging + i * length : theirs, write ? theirs : staging + i * length, length * sizeof(double));
    }
    if (write) LQ_TRY(lq_array_write(part, first, count, staging));
  }
  return LQ_OK;
}

static lq_status move_values(const lq_field *field, double *values, bool write) {
  LQ_REQUIRE(values);
  if (has_two_parts(field)) {
    LQ_TRY(move_interleaved(&field->part[0], values, write));
    return move_interleaved(&field->part[1], values, write);
  }
  const lq_array *part = some_part(field);
  const size_t sites = lq_buffer_site_count(&part->desc);
  return write ? lq_array_write(part, 0, sites, values) : lq_array_read(part, 0, sites, values);
}

lq_status lq_field_import(lq_field *field, const double *values) {
  LQ_REQUIRE(field);
  return lq_agree(field->lattice->context, move_values(field, (double *)values, true));
}

lq_status lq_field_export(const lq_field *field, double *values) {
  LQ_REQUIRE(field);
  return lq_agree(field->lattice->context, move_values(field, values, false));
}
