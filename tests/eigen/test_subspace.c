/* The dense algebra between a subspace and a batch, against sums over the oracle's fields. */
#include "core/eigen/subspace.h"
#include "tests/support/fixture.h"

#include <math.h>

static const int size[4] = { 2, 2, 2, 4 };

/* More than a panel, and no whole number of tiles. */
enum { COUNT = LQ_PANEL + 5, BATCH = 5, FIRST = 2, ROWS = COUNT - FIRST };

typedef struct scene {
  naive_field *vectors, *batch; /* as they are after rounding */
  lq_subspace subspace;
  lq_field *all, *block;
} scene;

static void scene_clear(scene *s) {
  g_free(s->vectors);
  g_free(s->batch);
  lq_subspace_clear(&s->subspace);
  lq_field_free(s->all);
  lq_field_free(s->block);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scene, scene_clear)

static lq_status scene_init(scene *s, naive_shape shape, lq_sites sites, int held, int precision) {
  shape.batch = COUNT;
  g_autofree naive_field *vectors = naive_field_random(size, shape, 1);
  shape.batch = BATCH;
  g_autofree naive_field *batch = naive_field_random(size, shape, 2);
  LQ_TRY(fixture_field_new(test_context(), vectors, sites, 64, &s->all));
  LQ_TRY(fixture_field_new(test_context(), batch, sites, precision, &s->block));
  LQ_TRY(lq_subspace_init(&s->subspace, s->all, held, COUNT));
  LQ_TRY(lq_subspace_put(&s->subspace, 0, COUNT, s->all, 0));
  LQ_TRY(lq_subspace_get(&s->subspace, 0, COUNT, s->all, 0));
  s->vectors = fixture_field_gather(s->all);
  s->batch = fixture_field_gather(s->block);
  return LQ_OK;
}

static double complex weight(long i, long j) { return cexp(I * (double)(i * i + 3 * j * i + j)); }

/* sum_j += sum_i vectors_(first + i) weight(i, j) */
static void add_combinations(naive_field *sum, const naive_field *vectors, int first) {
  for (size_t site = 0; site < naive_volume(size); site++)
    for (int j = 0; j < sum->shape.batch; j++)
      for (int i = 0; first + i < COUNT; i++)
        for (size_t k = 0; k < naive_vector_length(sum->shape); k++)
          sum->values[naive_offset(sum, site, j) + k] +=
            weight(i, j) * vectors->values[naive_offset(vectors, site, first + i) + k];
}

static void check_algebra(naive_shape shape, lq_sites sites, int held, int precision) {
  const double tolerance = precision == 64 ? 1e-13 : 3e-6;
  g_auto(scene) s = { 0 };
  double complex numbers[BATCH][ROWS];
  MUST(scene_init(&s, shape, sites, held, precision));
  MUST(lq_subspace_products(&s.subspace, FIRST, ROWS, s.block, &numbers[0][0]));
  double worst = 0;
  for (int j = 0; j < BATCH; j++)
    for (int i = 0; i < ROWS; i++) {
      g_autofree naive_field *left = naive_field_vectors(s.vectors, FIRST + i, 1);
      g_autofree naive_field *right = naive_field_vectors(s.batch, j, 1);
      worst += cabs(numbers[j][i] - naive_field_dot(left, right, 0)) / cabs(naive_field_dot(left, left, 0));
      numbers[j][i] = weight(i, j);
    }
  AT_MOST(worst / (ROWS * BATCH), tolerance / 10, "the products of %d and %d bits, %d spins", held, precision,
          shape.spins);
  MUST(lq_subspace_combine(&s.subspace, FIRST, ROWS, &numbers[0][0], s.block, true));
  add_combinations(s.batch, s.vectors, FIRST);
  AT_MOST(fixture_field_error(s.block, s.batch), tolerance, "the sums of %d and %d bits, %d spins", held, precision,
          shape.spins);
}

TEST(subspace, products_and_combinations_match_the_oracle) {
  check_algebra((naive_shape){ 0, 1, 1, 4, 3 }, LQ_SITES_ALL, 64, 64);
  check_algebra((naive_shape){ 0, 2, 3, 4, 3 }, LQ_SITES_EVEN, 16, 32);
  check_algebra((naive_shape){ 0, 1, 1, 1, 3 }, LQ_SITES_ODD, 32, 32);
  check_algebra((naive_shape){ 0, 1, 1, 4, 8 }, LQ_SITES_EVEN, 32, 64);
}

TEST(subspace, rotates_in_place) {
  enum { KEPT = COUNT - 3 };
  g_auto(scene) s = { 0 };
  double complex y[KEPT][COUNT];
  MUST(scene_init(&s, (naive_shape){ 0, 1, 1, 1, 3 }, LQ_SITES_EVEN, 64, 64));
  for (int j = 0; j < KEPT; j++)
    for (int i = 0; i < COUNT; i++) y[j][i] = weight(i, j);
  g_autofree naive_field *want = naive_field_zero(size, (naive_shape){ KEPT, 1, 1, 1, 3 });
  g_autoptr(lq_field) got = NULL;
  add_combinations(want, s.vectors, 0);
  MUST(lq_subspace_rotate(&s.subspace, COUNT, &y[0][0], KEPT, s.block));
  MUST(lq_block_new(s.all, 64, KEPT, &got));
  MUST(lq_subspace_get(&s.subspace, 0, KEPT, got, 0));
  AT_MOST(fixture_field_error(got, want), 1e-13, "the rotated vectors");
}
