#include "core/hadron/spin.h"

#include "kernels/site/spin.h"

#include <string.h>

static void set(lq_spin_matrix *m, int row, int column, double complex value) {
  m->e[row][column][0] = creal(value);
  m->e[row][column][1] = cimag(value);
}

/* The first for the upper two spins and the second for the lower two. */
static lq_spin_matrix diagonal(double complex upper, double complex lower) {
  lq_spin_matrix m = { 0 };
  for (int i = 0; i < 4; i++) set(&m, i, i, i < 2 ? upper : lower);
  return m;
}

static lq_spin_matrix dirac(int mu) {
  const double complex powers[4] = { 1, I, -1, -I };
  lq_spin_matrix m = { 0 };
  for (int row = 0; row < 4; row++) set(&m, row, lq_gamma_column(mu, row), powers[lq_gamma_power(mu, row)]);
  return m;
}

static lq_spin_matrix positive_parity(void) {
  lq_spin_matrix m = dirac(3);
  for (int i = 0; i < 16; i++) set(&m, i / 4, i % 4, (lq_spin_at(&m, i / 4, i % 4) + (i % 5 == 0)) / 2);
  return m;
}

lq_spin_matrix lq_spin_product(lq_spin_matrix a, lq_spin_matrix b) {
  lq_spin_matrix m;
  for (int i = 0; i < 16; i++) {
    double complex sum = 0;
    for (int k = 0; k < 4; k++) sum += lq_spin_at(&a, i / 4, k) * lq_spin_at(&b, k, i % 4);
    set(&m, i / 4, i % 4, sum);
  }
  return m;
}

lq_spin_matrix lq_spin_adjoint(lq_spin_matrix a) {
  lq_spin_matrix m;
  for (int i = 0; i < 16; i++) set(&m, i / 4, i % 4, conj(lq_spin_at(&a, i % 4, i / 4)));
  return m;
}

lq_spin_matrix lq_spin_between(lq_spin_matrix outer, lq_spin_matrix m) {
  return lq_spin_product(outer, lq_spin_product(m, outer));
}

lq_spin_matrix lq_spin_twist(int sign) {
  return sign ? diagonal((1 + I * sign) / G_SQRT2, (1 - I * sign) / G_SQRT2) : diagonal(1, 1);
}

lq_status lq_spin_parse(const char *name, lq_spin_matrix *out) {
  LQ_REQUIRE(name);
  LQ_REQUIRE(out);
  const struct {
    const char *name;
    lq_spin_matrix matrix;
  } factors[] = {
    { " ", diagonal(1, 1) },
    { "1", diagonal(1, 1) },
    { "-", diagonal(-1, -1) },
    { "i", diagonal(I, I) },
    { "gx", dirac(0) },
    { "gy", dirac(1) },
    { "gz", dirac(2) },
    { "gt", dirac(3) },
    { "g5", diagonal(1, -1) },
    { "P", positive_parity() },
    { "C", lq_spin_product(dirac(1), dirac(3)) },
  };
  lq_spin_matrix product = diagonal(1, 1);
  const char *rest = name;
  do {
    size_t k = 0;
    while (k < G_N_ELEMENTS(factors) && g_ascii_strncasecmp(rest, factors[k].name, strlen(factors[k].name)) != 0) k++;
    if (k == G_N_ELEMENTS(factors))
      return lq_fail(LQ_ERR_ARGUMENT,
                     "'%.80s' is no spin matrix; give a product of 1, -, i, gx, gy, gz, gt, g5, C and P", name);
    product = lq_spin_product(product, factors[k].matrix);
    rest += strlen(factors[k].name);
  } while (*rest);
  *out = product;
  return LQ_OK;
}

lq_spin_matrix lq_spin(const char *name) {
  lq_spin_matrix m = { 0 };
  (void)lq_spin_parse(name, &m);
  return m;
}

const char *lq_gamma_name(int index) {
  static const char *const names[LQ_GAMMAS] = { "1",    "g5",   "gx",   "gy",   "gz",   "gt",   "gxg5", "gyg5",
                                                "gzg5", "gtg5", "gxgy", "gxgz", "gxgt", "gygz", "gygt", "gzgt" };
  return index >= 0 && index < LQ_GAMMAS ? names[index] : NULL;
}
