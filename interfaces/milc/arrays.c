#include "arrays.h"

int milc_bits(int precision) {
  if (precision != 1 && precision != 2) milc_fail("a precision is %d; give 1 or 2", precision);
  return 32 * precision;
}

lq_gauge *milc_gauge_new(void) {
  lq_gauge *gauge = NULL;
  milc_must(lq_gauge_new(milc.context, milc.geometry.global, NULL, &gauge));
  return gauge;
}

lq_gauge *milc_gauge_from(const lq_layout *layout, const void *array) {
  lq_gauge *gauge = milc_gauge_new();
  milc_must(lq_gauge_import_as(gauge, layout, array));
  return gauge;
}

lq_layout milc_layout(lq_layout layout, int precision) {
  layout.precision = milc_bits(precision);
  return layout;
}

lq_layout milc_staggered_layout(int precision) {
  lq_layout layout = milc_layout(milc.links, precision);
  layout.staggered_phases = LQ_PHASES_STANDARD;
  return layout;
}

lq_field *milc_field_new(int spins, lq_sites sites, int batch) {
  const lq_field_shape shape = { sizeof shape, .sites = sites, .batch = batch, .spins = spins };
  lq_field *field = NULL;
  milc_must(lq_field_new(milc.context, milc.geometry.global, &shape, &field));
  return field;
}

static lq_layout field_layout(const lq_field *field, int precision, double scale) {
  lq_layout layout = LQ_INIT(lq_layout);
  milc_must(lq_field_layout(field, LQ_SPINOR_SPIN_COLOUR, &layout));
  layout.precision = milc_bits(precision);
  layout.separate_arrays = true;
  layout.scale = scale;
  if (lq_field_get_shape(field)->sites == LQ_SITES_ODD) layout.offset = layout.site_stride * (int64_t)(milc.sites / 2);
  return layout;
}

void milc_field_import(lq_field *field, int precision, double scale, const void *const *arrays) {
  const lq_layout layout = field_layout(field, precision, scale);
  milc_must(lq_field_import_as(field, &layout, (const void *)arrays));
}

void milc_field_export(const lq_field *field, int precision, double scale, void *const *arrays) {
  const lq_layout layout = field_layout(field, precision, scale);
  milc_must(lq_field_export_as(field, &layout, (void *)arrays));
}

lq_operator *milc_operator_new(lq_gauge *gauge, lq_action action, double mass) {
  lq_operator_options options = LQ_INIT(lq_operator_options);
  options.action = action;
  options.mass = mass;
  options.periodic_time = true;
  options.link_reals = 18; /* a boundary phase takes a link out of SU(3) */
  lq_operator *op = NULL;
  milc_must(lq_operator_new(gauge, &options, &op));
  return op;
}
