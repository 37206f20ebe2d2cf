/* Fields: storage in each precision, and linear algebra. */
#include "core/field/algebra.h"
#include "core/gauge/gauge.h"
#include "tests/support/harness.h"

#include <math.h>

static const int size[4] = { 4, 6, 8, 10 };

static double *random_values(size_t length, guint32 seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed + (guint32)lq_context_rank(test_context()));
  double *values = g_new0(double, length);
  for (size_t i = 0; i < length; i++) values[i] = g_rand_double_range(random, -1, 1);
  return values;
}

static lq_status new_field(int precision, int batch, lq_field **out) {
  lq_field_shape shape = LQ_INIT(lq_field_shape);
  shape.sites = LQ_SITES_ALL;
  shape.precision = precision;
  shape.batch = batch;
  return lq_field_new(test_context(), size, &shape, out);
}

static double largest_difference(const double *a, const double *b, size_t length) {
  double largest = 0;
  for (size_t i = 0; i < length; i++)
    if (!(fabs(a[i] - b[i]) <= largest)) largest = isnan(a[i] - b[i]) ? INFINITY : fabs(a[i] - b[i]);
  return largest;
}

static void check_combination(int precision, double rounding) {
  enum { BATCH = 3 };
  g_autoptr(lq_field) x = NULL;
  g_autoptr(lq_field) y = NULL;
  MUST(new_field(precision, BATCH, &x));
  MUST(new_field(64, BATCH, &y));
  const size_t length = lq_field_length(x);
  g_autofree double *a = random_values(length, 1);
  g_autofree double *b = random_values(length, 100);
  g_autofree double *got = g_new0(double, length);
  MUST(lq_field_import(y, a));
  MUST(lq_field_copy(x, y));
  MUST(lq_field_export(x, got));
  AT_MOST(largest_difference(got, a, length), rounding, "storing in %d bits", precision);

  MUST(lq_field_import(y, b));
  MUST(lq_field_axpby(y, (double[]){ 0.5, -2 }, x, (double[]){ 0, 1 }));
  double complex want[BATCH] = { 0 };
  for (size_t i = 0; i < length / 2; i++) {
    const double complex stored = got[2 * i] + I * got[2 * i + 1];
    ((double complex *)b)[i] = (0.5 - 2 * I) * stored + I * ((double complex *)b)[i];
    want[i / 12 % BATCH] += conj(stored) * ((double complex *)b)[i];
  }
  MUST(lq_field_export(y, got));
  AT_MOST(largest_difference(got, b, length), 1e-14, "axpby from %d bits", precision);

  double dot[2 * BATCH];
  MUST(lq_field_dot(x, y, dot));
  MUST(lq_reduce(test_context(), (double *)want, G_N_ELEMENTS(dot), LQ_REDUCE_SUM));
  AT_MOST(largest_difference(dot, (double *)want, G_N_ELEMENTS(dot)), 1e-13 * cabs(want[0]), "dot from %d bits",
          precision);
}

TEST(field, algebra_in_every_precision) {
  check_combination(64, 0);
  check_combination(32, 6e-8);
  check_combination(16, 0.51 / 32767);
}

TEST(field, vectors_copy_between_batches) {
  g_autoptr(lq_field) from = NULL;
  g_autoptr(lq_field) to = NULL;
  MUST(new_field(64, 5, &from));
  MUST(new_field(64, 3, &to));
  g_autofree double *values = random_values(lq_field_length(from), 2);
  double before[5];
  double after[3];
  MUST(lq_field_import(from, values));
  MUST(lq_field_copy_vectors(to, 1, from, 3, 2));
  MUST(lq_field_norm2(from, before));
  MUST(lq_field_norm2(to, after));
  CU_ASSERT(after[0] == 0);
  AT_MOST(largest_difference(after + 1, before + 3, 2), 1e-13 * before[3], "the copied norms");
  REFUSED(lq_field_copy_vectors(to, 2, from, 0, 2), LQ_ERR_ARGUMENT, "do not fit");
  REFUSED(lq_field_copy(to, from), LQ_ERR_ARGUMENT, "batch");
}

TEST(field, nan_survives_16_bits) {
  g_autoptr(lq_field) wide = NULL;
  g_autoptr(lq_field) narrow = NULL;
  MUST(new_field(64, 1, &wide));
  MUST(new_field(16, 1, &narrow));
  g_autofree double *values = random_values(lq_field_length(wide), 3);
  values[5] = NAN;
  double norm = 0;
  MUST(lq_field_import(wide, values));
  MUST(lq_field_copy(narrow, wide));
  MUST(lq_field_norm2(narrow, &norm));
  CU_ASSERT(isnan(norm));
}

/* A random SU(3) matrix, or every so often a signed permutation or diagonal one: those break other 8-real schemes. */
static void make_link(double complex u[9], const double *random, size_t index) {
  memcpy(u, random, 6 * sizeof *u);
  for (size_t i = 0; i < 6 && index % 4 == 0; i++)
    u[i] = i % 3 == (index / 4 + i / 3) % 3 ? (index % 8 ? u[i] : creal(u[i])) : 0;
  for (size_t row = 0; row < 6; row += 3) {
    const double complex overlap = row ? conj(u[0]) * u[3] + conj(u[1]) * u[4] + conj(u[2]) * u[5] : 0;
    for (size_t i = 0; i < 3; i++) u[row + i] -= overlap * u[i];
    const double norm = hypot(hypot(cabs(u[row]), cabs(u[row + 1])), cabs(u[row + 2]));
    for (size_t i = 0; i < 3; i++) u[row + i] /= norm;
  }
  for (int i = 0; i < 3; i++)
    u[6 + i] = conj(u[(i + 1) % 3] * u[3 + (i + 2) % 3] - u[(i + 2) % 3] * u[3 + (i + 1) % 3]);
}

static void check_link_format(int precision, int reals) {
  lq_gauge_options options = LQ_INIT(lq_gauge_options);
  options.precision = precision;
  options.link_reals = reals;
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), size, &options, &gauge));
  const size_t length = 72 * lq_local_volume(lq_gauge_geometry(gauge));
  g_autofree double *random = random_values(length, 4);
  g_autofree double *links = g_new0(double, length);
  g_autofree double *got = g_new0(double, length);
  for (size_t i = 0; i < length / 18; i++) make_link((double complex *)links + 9 * i, random + 18 * i, i);
  MUST(lq_gauge_import(gauge, links));
  MUST(lq_gauge_export(gauge, got));
  AT_MOST(largest_difference(got, links, length), precision == 64 ? 1e-14 : 1e-6, "%d reals in %d bits", reals,
          precision);
}

TEST(field, links_survive_every_format) {
  for (int precision = 32; precision <= 64; precision += 32) {
    check_link_format(precision, 18);
    check_link_format(precision, 12);
    check_link_format(precision, 8);
  }
}
