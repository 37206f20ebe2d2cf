/* Clover fields that an application holds: their orders, their arithmetic, and operators that use them. */
#include "core/operator/operator.h"
#include "tests/support/sample.h"

static const int size[4] = { 4, 2, 6, 6 };
static const double kappa = 0.12, csw = 1.3;

static naive_local *clover_term(const naive_gauge *links, bool inverse) {
  g_autofree naive_local *term = naive_local_clover(links, 2 * kappa * csw);
  naive_local_shift(term, 1, 0);
  return inverse ? naive_local_inverse(term) : g_steal_pointer(&term);
}

/* A = 2 [H3, -H2^+; -H2, H1], and the block holds H's upper triangle. */
static void fill_bqcd_block(double *block, const naive_local *term, size_t number, long chirality) {
  static const int entries[21] = { 0, 11, 1, 2, 3, 4, 5, 12, 13, 14, 15, 22, 33, 23, 24, 25, 34, 35, 44, 55, 45 };
  for (int k = 0; k < 21; k++) {
    const int i = entries[k] / 10;
    const int j = entries[k] % 10;
    const double complex h = j < 3    ? sample_block_entry(term, number, chirality, i + 3, j + 3)
                             : i >= 3 ? sample_block_entry(term, number, chirality, i - 3, j - 3)
                                      : -sample_block_entry(term, number, chirality, i + 3, j - 3);
    *block++ = creal(h) / 2;
    if (i != j) *block++ = cimag(h) / 2;
  }
}

static long clover_offset(lq_clover_order order, sample_site at, long chirality, long i, long j, long q) {
  if (order == LQ_CLOVER_PACKED)
    return 72 * at.n + 36 * chirality + (i == j ? i : 6 + 2 * (j * (11 - j) / 2 + i - j - 1) + q);
  if (i == j) return 144 * at.half + (2 * (2 * i + chirality) + at.p) * at.half + at.h;
  return (2 * (2 * (15 * q + i * (i - 1) / 2 + j) + chirality) + at.p) * at.half + at.h;
}

/* Fills an empty sample, whose clover field holds unit matrices. */
static lq_status clover_sample(sample *s, lq_layout *layout, lq_clover_order order, const naive_local *term,
                               int stored) {
  lq_geometry geometry;
  LQ_TRY(lq_context_geometry(test_context(), size, &geometry));
  const long volume = (long)naive_volume(geometry.local);
  *s = sample_new(order == LQ_CLOVER_QDPJIT ? 2 : 1, 72 * volume, term);
  for (long block = 0; block < 2 * volume; block++) {
    const sample_site at = sample_site_at(&geometry, block / 2);
    if (order == LQ_CLOVER_BQCD) fill_bqcd_block(s->values + 72 * at.n + 36 * (block % 2), term, at.number, block % 2);
    for (long real = 0; real < 72 && order != LQ_CLOVER_BQCD; real++) {
      const long i = real / 12;
      const long j = real / 2 % 6;
      if (i > j || (i == j && real % 2 == 0))
        s->values[clover_offset(order, at, block % 2, i, j, real % 2)] =
          sample_part(sample_block_entry(term, at.number, block % 2, i, j), real % 2);
    }
  }
  LQ_TRY(lq_clover_new(test_context(), size, &(lq_clover_options){ sizeof(lq_clover_options), stored }, &s->clover));
  return lq_clover_layout(s->clover, order, layout);
}

TEST(layout, clover_in_every_order_and_precision) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 9);
  g_autofree naive_local *term = clover_term(links, false);
  for (lq_clover_order order = 0; order <= LQ_CLOVER_BQCD; order++)
    for (int stored = 16; stored <= 64; stored *= 2) {
      g_auto(sample) s = { 0 };
      lq_layout layout = LQ_INIT(lq_layout);
      MUST(clover_sample(&s, &layout, order, term, stored));
      g_autofree char *name = g_strdup_printf("a clover field of %d bits in order %d", stored, order);
      for (layout.precision = 32; layout.precision <= 64; layout.precision += 32)
        sample_check(&s, layout, sample_rounding(MIN(stored, layout.precision)), name);
    }
}

TEST(clover_field, is_computed_inverted_and_copied) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 9);
  g_autofree naive_local *term = clover_term(links, false);
  g_autofree naive_local *inverse = clover_term(links, true);
  g_autofree naive_local *unit = naive_local_product(term, inverse);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_clover) wide = NULL;
  g_autoptr(lq_clover) narrow = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_clover_new(test_context(), size, NULL, &wide));
  MUST(lq_clover_new(test_context(), size, &(lq_clover_options){ sizeof(lq_clover_options), 16 }, &narrow));
  AT_MOST(sample_clover_error(wide, unit), 1e-14, "a new field");
  MUST(lq_clover_compute(wide, gauge, kappa * csw));
  AT_MOST(sample_clover_error(wide, term), 1e-14, "the term");
  MUST(lq_clover_invert(wide, wide));
  AT_MOST(sample_clover_error(wide, inverse), 1e-14, "its inverse");
  MUST(lq_clover_copy(narrow, wide));
  AT_MOST(sample_clover_error(narrow, inverse), sample_rounding(16), "its copy");
}

TEST(clover_field, a_solve_uses_the_callers_clover_term) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 11);
  g_autofree naive_field *source = naive_field_random(size, (naive_shape){ 1, 1, 1, 4, 3 }, 12);
  lq_operator_options options = { sizeof options, LQ_CLOVER, .mass = 1 / (2 * kappa) - 4, .csw = csw };
  const lq_solve_options solve = { sizeof solve, .tolerance = 1e-12 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) ours = NULL;
  g_autoptr(lq_operator) theirs = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(fixture_field_new(test_context(), source, LQ_SITES_ALL, 64, &b));
  MUST(lq_field_new_like(b, &x));
  MUST(lq_operator_new(gauge, &options, &ours));
  MUST(lq_solve(ours, x, b, &solve, NULL));
  g_autofree naive_field *want = fixture_field_gather(x);
  options.csw = 0;
  MUST(lq_operator_new(gauge, &options, &theirs));
  for (int i = 0; i < 6; i++) {
    g_autofree naive_local *term = clover_term(links, i % 2);
    g_auto(sample) s = { 0 };
    lq_layout layout = LQ_INIT(lq_layout);
    MUST(clover_sample(&s, &layout, i / 2, term, 64));
    MUST(sample_move(&s, &layout, s.values, true));
    MUST(lq_operator_set_clover(theirs, s.clover, i % 2));
    MUST(fixture_gauge_import(gauge, links)); /* the term outlives a change of the links */
    MUST(lq_solve(theirs, x, b, &solve, NULL));
    AT_MOST(fixture_field_error(x, want), 1e-10, "order %d, inverse %d", i / 2, i % 2);
  }
  MUST(lq_operator_set_clover(theirs, NULL, false));
  MUST(lq_solve(theirs, x, b, &solve, NULL));
  CU_ASSERT(fixture_field_error(x, want) > 1e-3);
}

/* The diagonal of all sites comes first here, and the sites run backward. */
TEST(layout, clover_entries_may_lie_apart_but_not_overlap) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 9);
  g_autofree naive_local *term = clover_term(links, false);
  g_auto(sample) s = { 0 };
  lq_layout packed = LQ_INIT(lq_layout);
  MUST(clover_sample(&s, &packed, LQ_CLOVER_PACKED, term, 64));
  MUST(sample_move(&s, &packed, s.values, true));
  const long blocks = s.length / 36;
  lq_layout apart = packed;
  apart.block_stride = 1;
  apart.parity_stride = 2;
  apart.site_stride = -4;
  apart.offset = blocks - 4;
  apart.row_stride = apart.column_stride = blocks;
  apart.imaginary_stride = 15 * blocks;
  apart.triangle_offset = 6 * blocks;
  MUST(sample_move(&s, &apart, s.values, false));
  sample_check(&s, apart, sample_rounding(64), "a clover field in planes");

  lq_layout bad[4] = { packed, packed, apart, packed };
  bad[0].triangle_offset = 5;
  bad[1].triangle_offset = 7; /* into the next block */
  bad[2].triangle_offset--;
  bad[3].triangle = LQ_TRIANGLE_BQCD;
  for (int i = 0; i < 4; i++)
    REFUSED(lq_clover_import_as(s.clover, &bad[i], s.values), LQ_ERR_ARGUMENT, i < 3 ? "overlap" : "one run");
}

TEST(clover_field, refusals) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_clover) clover = NULL;
  g_autoptr(lq_operator) op = NULL;
  lq_layout layout = LQ_INIT(lq_layout);
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_clover_new(test_context(), size, NULL, &clover));
  MUST(lq_operator_new(gauge, NULL, &op));
  g_autofree double *zeros = g_new0(double, 72 * naive_volume(size));
  REFUSED(lq_operator_set_clover(op, clover, false), LQ_ERR_ARGUMENT, "LQ_CLOVER");
  MUST(lq_clover_layout(clover, LQ_CLOVER_PACKED, &layout));
  MUST(lq_clover_import_as(clover, &layout, zeros));
  REFUSED(lq_clover_invert(clover, clover), LQ_ERR_ARGUMENT, "singular");
}
