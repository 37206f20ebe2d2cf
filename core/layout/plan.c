/* Checking a layout, and working out from it what a backend is told. */
#include "core/field/basis.h"
#include "core/layout/layout.h"

#include <math.h>

/* Beyond any memory, and well within what a double holds exactly. */
static const double largest_offset = 0x1p48;

static lq_status check_members(const lq_layout *layout, const lq_buffer_desc *desc) {
  const bool links = desc->kind == LQ_BUFFER_GAUGE;
  const bool spinor = desc->kind == LQ_BUFFER_SPINOR;
  const bool clover = desc->kind == LQ_BUFFER_CLOVER;
  const struct {
    const char *name;
    double value;
    bool valid, applies;
  } members[] = {
    { "precision", layout->precision, layout->precision == 64 || layout->precision == 32, true },
    { "memory", layout->memory, (unsigned)layout->memory <= LQ_ON_DEVICE, true },
    { "reorder", layout->reorder, (unsigned)layout->reorder <= LQ_ON_DEVICE, true },
    { "triangle", layout->triangle, (unsigned)layout->triangle <= LQ_TRIANGLE_BQCD, clover },
    { "triangle_offset", (double)layout->triangle_offset, true, clover },
    { "basis", layout->basis, (unsigned)layout->basis <= LQ_BASIS_CHIRAL, spinor && desc->spins == 4 },
    { "staggered_phases", layout->staggered_phases, (unsigned)layout->staggered_phases <= LQ_PHASES_MILC,
      links || (spinor && desc->spins == 1) },
    { "time_sign", layout->time_sign, true, links },
    { "times_anisotropy", layout->times_anisotropy, true, links },
    { "anisotropy", layout->anisotropy, isfinite(layout->anisotropy) && layout->anisotropy >= 0, links },
    { "kappa", layout->kappa, isfinite(layout->kappa), spinor },
    { "scale", layout->scale, isfinite(layout->scale), true },
    { "five_dimensional_parity", layout->five_dimensional_parity, true, spinor },
    { "anti_hermitian", layout->anti_hermitian, true, links },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
    if (!members[i].valid)
      return lq_fail(LQ_ERR_ARGUMENT, "the layout's %s cannot be %g; see lattiq/layout.h", members[i].name,
                     members[i].value);
    if (!members[i].applies && members[i].value != 0)
      return lq_fail(LQ_ERR_ARGUMENT, "the layout's %s does not apply to this field; leave it 0", members[i].name);
  }
  return LQ_OK;
}

static void set_factors(lq_layout_map *map, const lq_layout *layout) {
  const double anisotropy = layout->anisotropy != 0 ? layout->anisotropy : 1;
  const double common = (layout->scale != 0 ? layout->scale : 1) / (layout->kappa != 0 ? 2 * layout->kappa : 1);
  for (int mu = 0; mu < 4; mu++) {
    const double factor = common * (layout->times_anisotropy ? anisotropy : 1) / (mu < 3 ? anisotropy : 1);
    map->factor[mu] = map->to_buffer ? 1 / factor : factor;
  }
}

static void set_link_signs(lq_layout_map *map, const lq_layout *layout) {
  static const int masks[3][4] = { [LQ_PHASES_STANDARD] = { 0, 1, 3, 7 }, [LQ_PHASES_MILC] = { 8, 9, 11, 0 } };
  memcpy(map->sign_mask, masks[layout->staggered_phases], sizeof map->sign_mask);
  map->time_sign = layout->time_sign;
}

static void set_spin_matrix(lq_layout_map *map, lq_basis basis) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      map->spin[i][j] = map->to_buffer ? lq_basis_change(basis, j, i) : lq_basis_change(basis, i, j);
}

/* BQCD keeps the upper triangle of a matrix H that has the block's two spins exchanged, and the other sign between
 * them. */
static void set_bqcd_positions(lq_layout_map *map) {
  static const int diagonal[6] = { 0, 1, 20, 21, 32, 33 };
  static const int row_start[5] = { 2, 12, 22, 28, 34 };
  for (int j = 0, k = 0; j < 6; j++) {
    map->position[j] = diagonal[(j + 3) % 6];
    for (int i = j + 1; i < 6; i++, k++) {
      const int row = MIN((i + 3) % 6, (j + 3) % 6);
      const int column = MAX((i + 3) % 6, (j + 3) % 6);
      map->position[6 + k] = row_start[row] + 2 * (column - row - 1);
      map->negate[0] |= (i / 3 != j / 3) << k;
      map->negate[1] |= 1 << k; /* the sign between the spins, or within one spin the conjugate */
    }
  }
}

static void set_positions(lq_layout_map *map, lq_triangle triangle) {
  for (int j = 0, k = 0; j < 6; j++) {
    map->position[j] = j;
    for (int i = j + 1; i < 6; i++, k++)
      map->position[6 + k] = triangle == LQ_TRIANGLE_BY_ROWS ? i * (i - 1) / 2 + j : k;
  }
  if (triangle == LQ_TRIANGLE_BQCD) set_bqcd_positions(map);
}

static const char *const index_names[LQ_INDICES] = { "parity", "site", "block",  "flavour",
                                                     "s",      "row",  "column", "imaginary" };

/* How far an index leads from its first value to its last. */
static double reach(const int64_t stride[LQ_INDICES], const int count[LQ_INDICES], int index) {
  return fabs((double)stride[index]) * (count[index] - 1);
}

/* No two values share a place if each stride passes all that the shorter ones reach, as in any nest of arrays. */
static lq_status check_nesting(const int64_t stride[LQ_INDICES], const int count[LQ_INDICES]) {
  for (int i = 0; i < LQ_INDICES; i++) {
    const double step = fabs((double)stride[i]);
    double within = 0;
    for (int j = 0; j < LQ_INDICES; j++)
      if (j != i && fabs((double)stride[j]) <= step) within += reach(stride, count, j);
    if (count[i] > 1 && step <= within)
      return lq_fail(LQ_ERR_ARGUMENT,
                     "the layout's %s_stride is %.0f, so values would overlap: the strides up to that length span "
                     "%.0f reals; check them",
                     index_names[i], (double)stride[i], within + 1);
  }
  return LQ_OK;
}

/* What the indices reach, each from 0 to its count less 1. */
static lq_status measure(lq_stretch *stretch, double offset, const int64_t stride[LQ_INDICES],
                         const int count[LQ_INDICES]) {
  double first = offset;
  double last = offset;
  for (int i = 0; i < LQ_INDICES; i++) *(stride[i] < 0 ? &first : &last) += (double)stride[i] * (count[i] - 1);
  if (first < 0 || last > largest_offset)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "the layout reaches from the real %.0f to %.0f of an array; check its offset and strides", first,
                   last);
  stretch->first = (int64_t)first;
  stretch->end = (int64_t)last + 1;
  return check_nesting(stride, count);
}

/* Whether the entries on and off the diagonal keep apart in one array. An index that they share and that steps over
 * both is left out, until the two lie one after the other. */
static bool keep_apart(const lq_layout_plan *plan, const int count[LQ_INDICES]) {
  const lq_stretch *a = &plan->stretch;
  const lq_stretch *b = &plan->diagonal_stretch;
  const double both = (double)(MAX(a->end, b->end) - MIN(a->first, b->first));
  const int64_t *stride = plan->map.stride;
  bool outer[LQ_INDEX_ROW] = { false };
  double left_out = 0;
  for (int turn = 0; turn < LQ_INDEX_ROW * LQ_INDEX_ROW; turn++) {
    const int i = turn % LQ_INDEX_ROW;
    if (outer[i] || fabs((double)stride[i]) < both - left_out - reach(stride, count, i)) continue;
    outer[i] = true;
    left_out += reach(stride, count, i);
  }
  return (double)MIN(a->end, b->end) - left_out <= (double)MAX(a->first, b->first);
}

/* BQCD numbers all 36 reals of a block in one run. */
static lq_status measure_bqcd(lq_layout_plan *plan, int count[LQ_INDICES]) {
  const lq_layout *layout = &plan->layout;
  if (layout->separate_arrays || layout->triangle_offset != 0 || layout->row_stride != layout->column_stride ||
      layout->row_stride != layout->imaginary_stride)
    return lq_fail(LQ_ERR_ARGUMENT, "LQ_TRIANGLE_BQCD keeps a block's reals in one run; give one array, no "
                                    "triangle_offset, and equal row, column and imaginary strides");
  count[LQ_INDEX_ROW] = 36;
  count[LQ_INDEX_COLUMN] = count[LQ_INDEX_IMAGINARY] = 1;
  LQ_TRY(measure(&plan->stretch, (double)layout->offset, plan->map.stride, count));
  plan->diagonal_stretch = plan->stretch;
  return LQ_OK;
}

static lq_status measure_clover(lq_layout_plan *plan, int count[LQ_INDICES]) {
  const lq_layout *layout = &plan->layout;
  if (layout->triangle == LQ_TRIANGLE_BQCD) return measure_bqcd(plan, count);
  lq_stretch *all = &plan->stretch;
  lq_stretch *diagonal = &plan->diagonal_stretch;
  count[LQ_INDEX_ROW] = 1;
  count[LQ_INDEX_COLUMN] = 15;
  LQ_TRY(measure(all, (double)layout->offset + (double)layout->triangle_offset, plan->map.stride, count));
  count[LQ_INDEX_ROW] = 6;
  count[LQ_INDEX_COLUMN] = count[LQ_INDEX_IMAGINARY] = 1;
  LQ_TRY(measure(diagonal, (double)layout->offset, plan->map.stride, count));
  if (layout->separate_arrays) {
    diagonal->values = all->values / 6;
    all->values -= diagonal->values;
    return LQ_OK;
  }
  if (!keep_apart(plan, count))
    return lq_fail(LQ_ERR_ARGUMENT,
                   "the layout's entries on and off the diagonal would overlap; check triangle_offset and the strides");
  all->first = MIN(all->first, diagonal->first);
  all->end = MAX(all->end, diagonal->end);
  return LQ_OK;
}

static lq_status measure_arrays(lq_layout_plan *plan, const lq_buffer_desc *desc, lq_sites sites) {
  const lq_layout *layout = &plan->layout;
  const bool clover = desc->kind == LQ_BUFFER_CLOVER;
  const bool whole = sites == LQ_SITES_ALL;
  const int volume = (int)lq_local_volume(&desc->geometry);
  const int separate = layout->separate_arrays && !clover ? plan->map.blocks : 1;
  int count[LQ_INDICES] = {
    [LQ_INDEX_PARITY] = whole && (!layout->lexicographic || layout->parity_stride != 0) ? 2 : 1,
    [LQ_INDEX_SITE] = layout->lexicographic ? volume : volume / 2,
    [LQ_INDEX_BLOCK] = plan->map.blocks / separate,
    [LQ_INDEX_FLAVOUR] = desc->flavours,
    [LQ_INDEX_S] = desc->ls,
    [LQ_INDEX_ROW] = desc->kind == LQ_BUFFER_GAUGE ? 3 : desc->spins,
    [LQ_INDEX_COLUMN] = desc->colours,
    [LQ_INDEX_IMAGINARY] = 2,
  };
  plan->stretch.values = (int64_t)lq_buffer_site_length(desc) / separate * (whole ? volume : volume / 2);
  if (clover) return measure_clover(plan, count);
  if (layout->anti_hermitian) {
    count[LQ_INDEX_ROW] = 1;
    count[LQ_INDEX_COLUMN] = LAYOUT_MOMENTUM_PAIRS;
    plan->stretch.values = plan->stretch.values / 9 * LAYOUT_MOMENTUM_PAIRS;
  }
  const double offset = (double)layout->offset + (sites == LQ_SITES_ODD ? (double)layout->parity_stride : 0);
  return measure(&plan->stretch, offset, plan->map.stride, count);
}

lq_status lq_layout_plan_init(lq_layout_plan *plan, const lq_layout *layout, const lq_buffer_desc *desc, lq_sites sites,
                              bool to_buffer) {
  *plan = (lq_layout_plan){ .arrays = 1 };
  LQ_TRY(lq_struct_read(&plan->layout, sizeof plan->layout, layout, "a layout"));
  lq_layout *given = &plan->layout;
  if (!given->precision) given->precision = 64;
  LQ_TRY(check_members(given, desc));
  if (given->five_dimensional_parity && sites != LQ_SITES_ALL)
    return lq_fail(LQ_ERR_ARGUMENT, "the sites of one five-dimensional parity have both of lattiq's parities; with "
                                    "five_dimensional_parity, move a field of all sites");
  lq_layout_map *map = &plan->map;
  *map =
    (lq_layout_map){ .to_buffer = to_buffer,
                     .precision = given->precision,
                     .stride = { given->parity_stride, given->site_stride, given->block_stride, given->flavour_stride,
                                 given->s_stride, given->row_stride, given->column_stride, given->imaginary_stride },
                     .site_order = given->lexicographic * LAYOUT_LEXICOGRAPHIC |
                                   given->five_dimensional_parity * LAYOUT_PARITY_WITH_S };
  set_factors(map, given);
  if (desc->kind == LQ_BUFFER_GAUGE) {
    map->blocks = 4;
    map->anti_hermitian = given->anti_hermitian;
    set_link_signs(map, given);
  } else if (desc->kind == LQ_BUFFER_CLOVER) {
    map->blocks = 2;
    set_positions(map, given->triangle);
  } else {
    map->blocks = desc->batch;
    map->milc_sign = given->staggered_phases == LQ_PHASES_MILC;
    set_spin_matrix(map, given->basis);
  }
  if (given->separate_arrays) plan->arrays = map->blocks;
  return measure_arrays(plan, desc, sites);
}
