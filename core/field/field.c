/* Making and copying fermion fields. */
#include "core/field/field.h"

#include "core/field/algebra.h"

lq_status lq_precision_check(int precision, const char *what) {
  if (precision == 64 || precision == 32 || precision == 16) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "%s is %d; give 64, 32 or 16", what, precision);
}

static bool covers(lq_sites sites, int parity) { return sites == LQ_SITES_ALL || (int)sites == parity; }

static uint64_t capabilities_of(const lq_field_shape *shape) {
  return lq_precision_capability(shape->precision) | (shape->spins == 1 ? LQ_CAN_STAGGERED : 0) |
         (shape->spins == 4 && shape->colours != 3 ? LQ_CAN_REPRESENTATIONS : 0) |
         (shape->flavours == 2 ? LQ_CAN_GPARITY : 0) | (shape->ls > 1 ? LQ_CAN_FIFTH_DIMENSION : 0);
}

lq_status lq_field_create(lq_lattice *lattice, lq_backend *backend, const lq_field_shape *shape, lq_field **out) {
  LQ_TRY(lq_backend_need(backend, capabilities_of(shape)));
  g_autoptr(lq_field) field = NULL;
  LQ_TRY(LQ_NEW(lattice->context, field, 1));
  field->lattice = lq_lattice_ref(lattice);
  field->backend = backend;
  field->shape = *shape;
  const bool halved = lq_geometry_has_parities(&lattice->geometry);
  for (int parity = 0; parity <= halved; parity++) {
    if (!covers(shape->sites, parity)) continue;
    lq_buffer_desc desc = lq_array_describe(lattice, shape->spins == 2 ? LQ_BUFFER_COARSE : LQ_BUFFER_SPINOR,
                                            halved ? (lq_sites)parity : LQ_SITES_ALL, shape->precision);
    desc.spins = shape->spins;
    desc.colours = shape->colours;
    desc.flavours = shape->flavours;
    desc.ls = shape->ls;
    desc.batch = shape->batch;
    LQ_TRY(lq_array_init(&field->part[parity], backend, &desc));
  }
  *out = g_steal_pointer(&field);
  return LQ_OK;
}

lq_status lq_field_create_like(const lq_field *model, lq_sites sites, int precision, lq_field **out) {
  lq_field_shape shape = model->shape;
  shape.sites = sites;
  shape.precision = precision;
  return lq_field_create(model->lattice, model->backend, &shape, out);
}

static lq_status complete_shape(lq_field_shape *shape) {
  if (shape->precision == 0) shape->precision = 64;
  if (shape->batch == 0) shape->batch = 1;
  if (shape->spins == 0) shape->spins = 4;
  if (shape->colours == 0) shape->colours = 3;
  if (shape->flavours == 0) shape->flavours = 1;
  if (shape->ls == 0) shape->ls = 1;
  if ((unsigned)shape->sites > LQ_SITES_ALL)
    return lq_fail(LQ_ERR_ARGUMENT, "a field's sites are %d; give an lq_sites", shape->sites);
  LQ_TRY(lq_precision_check(shape->precision, "a field's precision"));
  if (shape->batch < 1 || shape->batch > LQ_MAX_BATCH)
    return lq_fail(LQ_ERR_ARGUMENT, "a field's batch is %d; give 1 to %d", shape->batch, LQ_MAX_BATCH);
  if (shape->ls < 1 || shape->ls > LQ_MAX_LS)
    return lq_fail(LQ_ERR_ARGUMENT, "a field's ls is %d; give 1 to %d", shape->ls, LQ_MAX_LS);
  if (shape->spins == 4 && (shape->colours == 3 || shape->ls == 1) &&
      (shape->colours == 3 || shape->colours == 6 || shape->colours == 8) &&
      (shape->flavours == 1 || shape->flavours == 2))
    return LQ_OK;
  if (shape->spins == 1 && shape->colours == 3 && shape->flavours == 1 && shape->ls == 1) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT,
                 "no action has %d spins, %d colours, %d flavours and an ls of %d; use lq_operator_new_field",
                 shape->spins, shape->colours, shape->flavours, shape->ls);
}

lq_status lq_field_new(lq_context *context, const int size[4], const lq_field_shape *shape, lq_field **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(context);
  LQ_REQUIRE(size);
  LQ_REQUIRE(shape);
  lq_field_shape complete;
  g_autoptr(lq_lattice) lattice = NULL;
  LQ_TRY(LQ_READ_STRUCT(&complete, shape));
  LQ_TRY(complete_shape(&complete));
  LQ_TRY(lq_lattice_get(context, size, &lattice));
  return lq_field_create(lattice, &context->backend, &complete, out);
}

lq_status lq_field_new_like(const lq_field *model, lq_field **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(model);
  return lq_field_create(model->lattice, model->backend, &model->shape, out);
}

void lq_field_free(lq_field *field) {
  if (!field) return;
  lq_array_clear(&field->part[0]);
  lq_array_clear(&field->part[1]);
  lq_lattice_unref(field->lattice);
  g_free(field);
}

lq_field lq_field_parity(const lq_field *field, lq_sites parity) {
  lq_field half = *field;
  half.shape.sites = parity;
  half.part[1 - parity] = (lq_array){ .backend = field->backend, .desc = field->part[1 - parity].desc };
  return half;
}

const lq_field_shape *lq_field_get_shape(const lq_field *field) { return field ? &field->shape : NULL; }

const lq_geometry *lq_field_geometry(const lq_field *field) { return field ? &field->lattice->geometry : NULL; }

lq_status lq_fields_match(const lq_field *a, const lq_field *b, unsigned may_differ, const char *caller) {
  const lq_field_shape *s = &a->shape;
  const lq_field_shape *t = &b->shape;
  const char *difference = NULL;
  if (s->sites != t->sites && !(may_differ & LQ_ANY_SITES)) difference = "sites";
  if (s->precision != t->precision && !(may_differ & LQ_ANY_PRECISION)) difference = "precision";
  if (s->batch != t->batch && !(may_differ & LQ_ANY_BATCH)) difference = "batch";
  if (s->ls != t->ls && !(may_differ & LQ_ANY_LS)) difference = "ls";
  if (s->spins != t->spins || s->colours != t->colours || s->flavours != t->flavours)
    difference = "spins, colours or flavours";
  if (a->lattice != b->lattice) difference = "size or context";
  return difference ? lq_fail(LQ_ERR_ARGUMENT, "%s: the fields differ in %s; make them alike", caller, difference)
                    : LQ_OK;
}

static lq_status copy_part(const lq_array *to, int first_to, const lq_array *from, int first_from, int count) {
  lq_backend *backend = to->backend;
  const lq_field_ops *ops = backend->plugin->field;
  if (from->backend == backend && count == to->desc.batch && count == from->desc.batch) {
    lq_algebra algebra = LQ_INIT(lq_algebra);
    algebra.updates = 1;
    algebra.update[0] = (lq_update){ .out = to->buffer, .terms = 1, .term = { { .x = from->buffer, .re = 1 } } };
    return lq_defer(backend->context, ops->algebra(backend->device, &algebra));
  }
  if (from->backend == backend && ops->copy_vectors)
    return lq_defer(backend->context,
                    ops->copy_vectors(backend->device, to->buffer, first_to, from->buffer, first_from, count));
  const size_t length = lq_buffer_site_length(&to->desc) / (size_t)to->desc.batch;
  return lq_array_transfer(to, (size_t)first_to * length, from, (size_t)first_from * length, (size_t)count * length);
}

lq_status lq_field_copy_vectors(lq_field *to, int first_to, const lq_field *from, int first_from, int count) {
  LQ_REQUIRE(to);
  LQ_REQUIRE(from);
  LQ_TRY(lq_fields_match(to, from, LQ_ANY_SITES | LQ_ANY_PRECISION | LQ_ANY_BATCH, __func__));
  if (count < 1 || first_to < 0 || first_from < 0 || first_to > to->shape.batch - count ||
      first_from > from->shape.batch - count)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: %d vectors from %d to %d do not fit batches of %d and %d", __func__, count,
                   first_from, first_to, from->shape.batch, to->shape.batch);
  if (to == from && first_to != first_from && abs(first_to - first_from) < count)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the vectors overlap; copy through another field", __func__);
  if (to->shape.sites + from->shape.sites == LQ_SITES_ODD)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields have opposite parities, and so no site in common", __func__);
  for (int parity = 0; parity < 2; parity++)
    if (to->part[parity].buffer && from->part[parity].buffer)
      LQ_TRY(copy_part(&to->part[parity], first_to, &from->part[parity], first_from, count));
  return LQ_OK;
}

lq_status lq_field_copy(lq_field *to, const lq_field *from) {
  LQ_REQUIRE(to);
  LQ_REQUIRE(from);
  LQ_TRY(lq_fields_match(to, from, LQ_ANY_SITES | LQ_ANY_PRECISION, __func__));
  return lq_field_copy_vectors(to, 0, from, 0, to->shape.batch);
}
