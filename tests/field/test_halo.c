/* The hop across block faces: on every rank grid and through every halo path it gives the bits of one whole block. */
#include "core/operator/operator.h"
#include "tests/support/fixture.h"

#include <math.h>

/* Two, three and four ranks can cut this in several ways, leaving local extents of 1, 2 and 3. */
static const int size[4] = { 4, 6, 2, 6 };
static const lq_operator_options wilson = { sizeof wilson, LQ_WILSON, .boundary_angle = { 0.3 } };

/* An operator on random links, and a random field with room for the result. */
typedef struct scene {
  lq_operator *op;
  lq_field *in, *out;
} scene;

static void scene_clear(scene *self) {
  lq_operator_free(self->op);
  lq_field_free(self->in);
  lq_field_free(self->out);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scene, scene_clear)

static lq_status scene_init(scene *self, lq_context_options where, const int extents[4],
                            const lq_operator_options *options, int precision) {
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autofree naive_gauge *links = naive_gauge_new(extents, NAIVE_RANDOM, 1);
  where.struct_size = sizeof where;
  where.no_tune = true;
  LQ_TRY(lq_context_new(&where, &context));
  LQ_TRY(fixture_gauge_new(context, links, &gauge));
  LQ_TRY(lq_operator_new(gauge, options, &self->op));
  const lq_field_shape *shape = &self->op->shape;
  g_autofree naive_field *values =
    naive_field_random(extents, (naive_shape){ 2, shape->flavours, shape->ls, shape->spins, shape->colours }, 2);
  LQ_TRY(fixture_field_new(context, values, LQ_SITES_ALL, precision, &self->in));
  return lq_field_new_like(self->in, &self->out);
}

/* The hop on a single block with no halo, or NULL. */
static naive_field *whole_hop(const int extents[4], const lq_operator_options *options, int precision) {
  g_auto(scene) s = { 0 };
  if (scene_init(&s, (lq_context_options){ .comm = "single" }, extents, options, precision) != LQ_OK ||
      lq_operator_hop(s.op, s.out, s.in, false, LQ_REGION_ALL) != LQ_OK)
    return NULL;
  return fixture_field_gather(s.out);
}

static void check_bits(lq_context_options where, const int extents[4], const lq_operator_options *options,
                       int precision, const naive_field *want) {
  g_auto(scene) s = { 0 };
  CU_ASSERT_PTR_NOT_NULL_FATAL(want);
  MUST(scene_init(&s, where, extents, options, precision));
  MUST(lq_operator_hop(s.op, s.out, s.in, false, LQ_REGION_ALL));
  const int *ranks = lq_field_geometry(s.out)->ranks;
  AT_MOST(fixture_field_error(s.out, want), 0, "action %d in %d bits on %dx%dx%dx%d ranks, self_halo %u",
          options->action, precision, ranks[0], ranks[1], ranks[2], ranks[3], where.self_halo);
}

TEST(halo, all_16_masks_give_the_same_bits) {
  for (int precision = 32; precision <= 64; precision += 32) {
    g_autofree naive_field *want = whole_hop(size, &wilson, precision);
    for (unsigned mask = 0; mask < 16; mask++)
      check_bits((lq_context_options){ .self_halo = mask }, size, &wilson, precision, want);
  }
}

static int backward(void *ranks, const int at[4]) {
  const int *grid = ranks;
  return grid[0] * grid[1] * grid[2] * grid[3] - 1 - (at[0] + grid[0] * (at[1] + grid[1] * (at[2] + grid[2] * at[3])));
}

/* Every other grid has the ranks in another order. */
static void check_every_grid(const int extents[4], const lq_operator_options *options, int precision, int depth) {
  const int count = lq_context_rank_count(test_context());
  g_autofree naive_field *want = whole_hop(extents, options, precision);
  int found = 0;
  for (size_t i = 0; i < naive_volume(extents); i++) {
    lq_context_options where = { .self_halo = count == 1 ? 15 : 0, .rank_map = found % 2 ? backward : NULL };
    naive_point grid = naive_point_of(extents, i);
    bool works = true;
    for (int mu = 0; mu < 4; mu++) {
      where.ranks[mu] = ++grid.x[mu];
      works = works && extents[mu] % (grid.x[mu] * (mu == 0 ? 2 : 1)) == 0 && extents[mu] / grid.x[mu] >= depth;
    }
    if (!works || naive_volume(grid.x) != (size_t)count) continue;
    where.user = grid.x;
    check_bits(where, extents, options, precision, want);
    found++;
  }
  if (found == 0) test_skip("no grid fits this many ranks");
}

TEST(halo, every_rank_grid_gives_the_same_bits) {
  check_every_grid(size, &wilson, 64, 1);
  check_every_grid(size, &wilson, 32, 1);
}

TEST(halo, other_actions_give_the_same_bits) {
  const lq_operator_options actions[] = {
    { sizeof wilson, LQ_WILSON, .gparity = 3 },
    { sizeof wilson, LQ_WILSON, .representation = LQ_ADJOINT },
    { sizeof wilson, LQ_DOMAIN_WALL, .m5 = 1.8, .ls = 2 },
    { sizeof wilson, LQ_STAGGERED, .mass = 0.1 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) check_every_grid(size, &actions[i], i % 2 ? 32 : 64, 1);
}

TEST(halo, three_layers_give_the_same_bits) {
  const lq_operator_options asqtad = { sizeof asqtad, LQ_ASQTAD, .mass = 0.1 };
  check_every_grid((int[]){ 4, 4, 6, lq_context_rank_count(test_context()) == 3 ? 12 : 6 }, &asqtad, 64, 3);
}

TEST(halo, interior_and_boundary_make_the_whole) {
  const int extents[4] = { 8, 4, 4, 12 };
  g_autofree naive_field *want = whole_hop(extents, &wilson, 64);
  g_auto(scene) s = { 0 };
  double norms[2][2];
  CU_ASSERT_PTR_NOT_NULL_FATAL(want);
  MUST(scene_init(&s, (lq_context_options){ .self_halo = 8 }, extents, &wilson, 64));
  for (lq_region region = LQ_REGION_INTERIOR; region <= LQ_REGION_BOUNDARY; region++) {
    MUST(lq_field_zero(s.out));
    MUST(lq_operator_hop(s.op, s.out, s.in, false, region));
    MUST(lq_field_norm2(s.out, norms[region - 1]));
  }
  MUST(lq_operator_hop(s.op, s.out, s.in, false, LQ_REGION_INTERIOR));
  AT_MOST(fixture_field_error(s.out, want), 0, "both regions");
  CU_ASSERT(norms[0][0] > 0 && norms[1][0] > 0);
  AT_MOST(fabs((norms[0][0] + norms[1][0]) / creal(naive_field_dot(want, want, 0)) - 1), 1e-13, "the regions' overlap");
}

TEST(halo, travels_in_a_lower_precision) {
  for (int precision = 32; precision <= 64; precision += 32) {
    lq_operator_options options = wilson;
    g_autofree naive_field *want = whole_hop(size, &options, precision);
    g_auto(scene) s = { 0 };
    CU_ASSERT_PTR_NOT_NULL_FATAL(want);
    options.halo_precision = precision / 2;
    MUST(scene_init(&s, (lq_context_options){ .self_halo = 15 }, size, &options, precision));
    MUST(lq_operator_hop(s.op, s.out, s.in, false, LQ_REGION_ALL));
    const double error = fixture_field_error(s.out, want);
    const double rounding = precision == 64 ? 0x1p-24 : 0x1p-16;
    AT_MOST(error, 4 * rounding, "%d bits", precision);
    CU_ASSERT(error > rounding / 16);
  }
}

/* A block that is its own neighbour, somewhere in a lattice of 2^48 sites. */
static lq_status hop_at(const int origin[4], double *values) {
  const lq_context_options alone = { sizeof alone, .comm = "single", .no_tune = true };
  const lq_operator_options staggered = { sizeof staggered, LQ_STAGGERED, .mass = 0.1 };
  lq_geometry geometry = { .local = { 4, 2, 2, 2 }, .split = { 1, 1, 1, 1 } };
  for (int mu = 0; mu < 4; mu++) {
    geometry.global[mu] = LQ_MAX_EXTENT;
    geometry.ranks[mu] = LQ_MAX_EXTENT / geometry.local[mu];
    geometry.origin[mu] = origin[mu];
  }
  g_autoptr(lq_context) context = NULL;
  LQ_TRY(lq_context_new(&alone, &context));
  g_autoptr(lq_lattice) lattice = NULL;
  LQ_TRY(lq_lattice_with(context, &geometry, (int[8]){ 0 }, &lattice));
  g_autoptr(lq_gauge) gauge = NULL;
  g_autofree naive_gauge *links = naive_gauge_new(geometry.local, NAIVE_RANDOM, 1);
  g_auto(scene) s = { 0 };
  const lq_field_shape shape = { sizeof shape, LQ_SITES_ALL, 64, 1, 1, 3, 1, 1 };
  LQ_TRY(lq_gauge_create(lattice, 64, 18, &gauge));
  LQ_TRY(lq_gauge_import(gauge, (const double *)links->links));
  LQ_TRY(lq_operator_new(gauge, &staggered, &s.op));
  LQ_TRY(lq_field_create(lattice, &context->backend, &shape, &s.in));
  LQ_TRY(lq_field_new_like(s.in, &s.out));
  LQ_TRY(lq_field_import(s.in, values));
  LQ_TRY(lq_operator_hop(s.op, s.out, s.in, false, LQ_REGION_ALL));
  return lq_field_export(s.out, values);
}

TEST(halo, a_block_beyond_32_bits_of_sites) {
  const int local[4] = { 4, 2, 2, 2 };
  const lq_operator_options periodic = { sizeof periodic, LQ_STAGGERED, .mass = 0.1, .periodic_time = true };
  g_autofree naive_gauge *links = naive_gauge_new(local, NAIVE_RANDOM, 1);
  g_autoptr(naive_dirac) dirac = naive_dirac_new(links, &periodic);
  g_autofree naive_field *field = naive_dirac_random(dirac, 1, 2);
  g_autofree naive_field *want = naive_dirac_hop(dirac, field, false);
  MUST(hop_at((int[]){ 4000, 4090, 2050, 4092 }, (double *)field->values));
  AT_MOST(naive_field_difference(field, want), 1e-14, "the hop");
}
