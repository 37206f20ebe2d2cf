/* The orders of known codes, as layouts. */
#include "core/field/field.h"
#include "core/gauge/gauge.h"
#include "core/layout/clover.h"

static int64_t half_volume(const lq_lattice *lattice) { return (int64_t)lq_local_volume(&lattice->geometry) / 2; }

static lq_layout interleaved_doubles(void) {
  return (lq_layout){ .struct_size = sizeof(lq_layout), .precision = 64, .imaginary_stride = 1 };
}

static lq_status refuse_order(const char *caller, int order) {
  return lq_fail(LQ_ERR_ARGUMENT, "%s: there is no order %d; give one of the header's", caller, order);
}

lq_status lq_gauge_layout(const lq_gauge *gauge, lq_gauge_order order, lq_layout *out) {
  LQ_REQUIRE(gauge);
  LQ_REQUIRE(out);
  const int *local = gauge->lattice->geometry.local;
  const int64_t half = half_volume(gauge->lattice);
  const bool transposed = order == LQ_GAUGE_CPS || order == LQ_GAUGE_BQCD;
  lq_layout layout = interleaved_doubles();
  layout.row_stride = transposed ? 2 : 6;
  layout.column_stride = transposed ? 6 : 2;
  switch (order) {
  case LQ_GAUGE_LEXICOGRAPHIC:
  case LQ_GAUGE_MILC:
  case LQ_GAUGE_CPS:
    layout.lexicographic = order == LQ_GAUGE_LEXICOGRAPHIC;
    layout.times_anisotropy = order == LQ_GAUGE_CPS;
    layout.block_stride = 18;
    layout.site_stride = 72;
    layout.parity_stride = layout.lexicographic ? 0 : 72 * half;
    break;
  case LQ_GAUGE_MILC_MOMENTA:
    layout.anti_hermitian = true;
    layout.row_stride = 0;
    layout.block_stride = 10;
    layout.site_stride = 40;
    layout.parity_stride = 40 * half;
    break;
  case LQ_GAUGE_QDP:
    layout.separate_arrays = true;
    layout.site_stride = 18;
    layout.parity_stride = 18 * half;
    break;
  case LQ_GAUGE_BQCD: /* each half is followed by room for BQCD's halo */
    layout.site_stride = 18;
    layout.parity_stride = 18L * (local[0] / 2 + 2) * (local[1] + 2) * (local[2] + 2) * (local[3] + 2);
    layout.block_stride = 2 * layout.parity_stride;
    break;
  case LQ_GAUGE_QDPJIT:
    layout.separate_arrays = true;
    layout.site_stride = 1;
    layout.parity_stride = half;
    layout.column_stride = 2 * half;
    layout.row_stride = 6 * half;
    layout.imaginary_stride = 18 * half;
    break;
  default:
    return refuse_order(__func__, (int)order);
  }
  return LQ_WRITE_STRUCT(out, &layout);
}

lq_status lq_field_layout(const lq_field *field, lq_spinor_order order, lq_layout *out) {
  LQ_REQUIRE(field);
  LQ_REQUIRE(out);
  const lq_field_shape *shape = &field->shape;
  const bool whole = shape->sites == LQ_SITES_ALL;
  const int64_t half = half_volume(field->lattice);
  const int64_t spinor = 2L * shape->spins * shape->colours;
  lq_layout layout = interleaved_doubles();
  layout.row_stride = order == LQ_SPINOR_COLOUR_SPIN ? 2 : 2L * shape->colours;
  layout.column_stride = order == LQ_SPINOR_COLOUR_SPIN ? 2L * shape->spins : 2;
  layout.s_stride = spinor * (order == LQ_SPINOR_LEXICOGRAPHIC ? 1 : order == LQ_SPINOR_QDPJIT ? 2 * half : half);
  layout.flavour_stride = layout.s_stride * shape->ls;
  layout.block_stride = layout.flavour_stride * shape->flavours;
  switch (order) {
  case LQ_SPINOR_LEXICOGRAPHIC:
    layout.lexicographic = whole;
    layout.site_stride = layout.block_stride * shape->batch;
    break;
  case LQ_SPINOR_SPIN_COLOUR:
  case LQ_SPINOR_CPS:
  case LQ_SPINOR_COLOUR_SPIN:
    layout.site_stride = spinor;
    if (!whole) break;
    layout.offset = order == LQ_SPINOR_CPS ? layout.block_stride : 0;
    layout.parity_stride = order == LQ_SPINOR_CPS ? -layout.block_stride : layout.block_stride;
    layout.block_stride *= 2;
    break;
  case LQ_SPINOR_QDPJIT: /* a field of either parity is in the odd sites' place */
    layout.site_stride = 1;
    layout.offset = whole ? 0 : half;
    layout.parity_stride = whole ? half : 0;
    layout.row_stride = 2 * half;
    layout.column_stride = layout.row_stride * shape->spins;
    layout.imaginary_stride = layout.column_stride * shape->colours;
    break;
  default:
    return refuse_order(__func__, (int)order);
  }
  return LQ_WRITE_STRUCT(out, &layout);
}

lq_status lq_clover_layout(const lq_clover *clover, lq_clover_order order, lq_layout *out) {
  LQ_REQUIRE(clover);
  LQ_REQUIRE(out);
  const int64_t half = half_volume(clover->lattice);
  lq_layout layout = interleaved_doubles();
  layout.block_stride = 36;
  layout.site_stride = 72;
  layout.parity_stride = 72 * half;
  layout.row_stride = 1;
  switch (order) {
  case LQ_CLOVER_PACKED:
    layout.triangle_offset = 6;
    layout.column_stride = 2;
    break;
  case LQ_CLOVER_BQCD:
    layout.triangle = LQ_TRIANGLE_BQCD;
    layout.column_stride = 1;
    layout.scale = 0.5;
    break;
  case LQ_CLOVER_QDPJIT:
    layout.triangle = LQ_TRIANGLE_BY_ROWS;
    layout.separate_arrays = true;
    layout.site_stride = 1;
    layout.parity_stride = half;
    layout.block_stride = 2 * half;
    layout.row_stride = layout.column_stride = 4 * half;
    layout.imaginary_stride = 60 * half;
    break;
  default:
    return refuse_order(__func__, (int)order);
  }
  return LQ_WRITE_STRUCT(out, &layout);
}

lq_status lq_layout_in_structs(lq_layout *layout, size_t struct_bytes, size_t member_offset) {
  LQ_REQUIRE(layout);
  lq_layout given;
  LQ_TRY(LQ_READ_STRUCT(&given, layout));
  const size_t real = given.precision == 32 ? sizeof(float) : sizeof(double);
  if (struct_bytes % real != 0 || member_offset % real != 0 || struct_bytes > INT32_MAX)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "%s: the size %zu and the offset %zu must be multiples of a real's %zu bytes, below 2 GiB", __func__,
                   struct_bytes, member_offset, real);
  const int64_t member = given.site_stride;
  if (member < 2 || given.separate_arrays || given.offset % member != 0 || given.parity_stride % member != 0)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: this layout does not keep a site's values together; start from one that does",
                   __func__);
  if (member_offset > struct_bytes || (size_t)member > (struct_bytes - member_offset) / real)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "%s: %zu bytes at the offset %zu do not fit a struct of %zu; set the precision first", __func__,
                   (size_t)member * real, member_offset, struct_bytes);
  /* A stride that passes whole sites now passes as many structs. */
  int64_t *const outer[] = { &given.offset,       &given.parity_stride,  &given.site_stride,
                             &given.block_stride, &given.flavour_stride, &given.s_stride };
  for (size_t i = 0; i < G_N_ELEMENTS(outer); i++)
    if (*outer[i] % member == 0) *outer[i] = *outer[i] / member * (int64_t)(struct_bytes / real);
  given.offset += (int64_t)(member_offset / real);
  return LQ_WRITE_STRUCT(layout, &given);
}
