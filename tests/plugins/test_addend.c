/* The form in which the mpi plugin adds up the ranks' numbers. */
#include "mpi/addend.h"
#include "tests/support/harness.h"

#include <float.h>

static double sum_of(const double *terms, int count) {
  addend sum = addend_of(0);
  for (int i = 0; i < count; i++) sum = addend_sum(sum, addend_of(terms[i]));
  return addend_value(sum);
}
#define SUM(...) sum_of((double[]){ __VA_ARGS__ }, (int)(sizeof((double[]){ __VA_ARGS__ }) / sizeof(double)))

static addend tree_of(const double *terms, int count, GRand *random) {
  if (count == 1) return addend_of(*terms);
  const int left = g_rand_int_range(random, 1, count);
  const addend first = tree_of(terms, left, random);
  return addend_sum(tree_of(terms + left, count - left, random), first);
}

TEST(addend, any_order_gives_the_same_bits) {
  enum { TERMS = 64 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int spread = 1; spread < 1000; spread *= 2) {
    double terms[TERMS];
    long double want = 0;
    long double size = 0;
    for (int i = 0; i < TERMS; i++) {
      terms[i] = ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -spread, spread));
      want += terms[i];
      size += fabs(terms[i]);
    }
    const double got = sum_of(terms, TERMS);
    AT_MOST((double)(fabsl(got - want) / size), DBL_EPSILON, "the error with exponents up to %d", spread);
    for (int round = 0; round < 20; round++) CU_ASSERT(addend_value(tree_of(terms, TERMS, random)) == got);
  }
}

TEST(addend, keeps_every_double_and_what_cancels) {
  for (int exponent = -1074; exponent <= 1023; exponent++) {
    const double value = ldexp(2 - DBL_EPSILON, exponent);
    CU_ASSERT(SUM(value) == value && SUM(-value, 0) == -value);
  }
  CU_ASSERT(SUM(1, 0x1p-80, -1) == 0x1p-80);
  CU_ASSERT(SUM(DBL_MAX, DBL_MAX, -DBL_MAX) == DBL_MAX && SUM(DBL_MAX, DBL_MAX) == INFINITY);
  CU_ASSERT(SUM(1, INFINITY) == INFINITY && SUM(-INFINITY, DBL_MAX) == -INFINITY);
  CU_ASSERT(isnan(SUM(INFINITY, -INFINITY)) && isnan(SUM(1, NAN, INFINITY)));
  const double full = 0x1p40 - 0x1p-13;
  addend many = addend_of(full);
  for (int doubling = 0; doubling < 22; doubling++) many = addend_sum(many, many);
  CU_ASSERT(addend_value(many) == ldexp(full, 22));
}
