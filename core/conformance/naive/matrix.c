#include "core/conformance/naive/matrix.h"

#include <math.h>

naive_matrix naive_product(naive_matrix a, naive_matrix b) {
  naive_matrix out;
  naive_multiply(3, out.e, a.e, b.e);
  return out;
}

naive_matrix naive_dagger(naive_matrix a) {
  naive_matrix out;
  naive_adjoint(3, out.e, a.e);
  return out;
}

naive_matrix naive_sum(double complex x, naive_matrix a, double complex y, naive_matrix b) {
  for (int i = 0; i < 9; i++) a.e[i] = x * a.e[i] + y * b.e[i];
  return a;
}

double complex naive_trace(naive_matrix a) { return a.e[0] + a.e[4] + a.e[8]; }

naive_matrix naive_unit(void) { return (naive_matrix){ { 1, 0, 0, 0, 1, 0, 0, 0, 1 } }; }

double complex naive_det(naive_matrix a) {
  const double complex *e = a.e;
  return e[0] * e[4] * e[8] + e[1] * e[5] * e[6] + e[2] * e[3] * e[7] - e[2] * e[4] * e[6] - e[1] * e[3] * e[8] -
         e[0] * e[5] * e[7];
}

naive_matrix naive_traceless(naive_matrix a) {
  const naive_matrix odd = naive_sum(0.5, a, -0.5, naive_dagger(a));
  return naive_sum(1, odd, -naive_trace(odd) / 3, naive_unit());
}

naive_matrix naive_exponential(naive_matrix x) {
  naive_matrix sum = naive_unit();
  for (int n = 40; n > 0; n--) sum = naive_sum(1, naive_unit(), 1.0 / n, naive_product(x, sum));
  return sum;
}

naive_matrix naive_orthonormal(naive_matrix u) {
  for (size_t i = 0; i < 9; i += 3)
    for (size_t j = 0; j <= i; j += 3) {
      double complex overlap = 0;
      for (size_t k = 0; k < 3; k++) overlap += conj(u.e[j + k]) * u.e[i + k];
      for (size_t k = 0; k < 3 && overlap != 0; k++)
        u.e[i + k] = j < i ? u.e[i + k] - overlap * u.e[j + k] : u.e[i + k] / sqrt(creal(overlap));
    }
  return u;
}

naive_matrix naive_special(naive_matrix u) {
  u = naive_orthonormal(naive_orthonormal(u)); /* twice, for rows that start nearly parallel */
  for (int j = 0; j < 3; j++)
    u.e[6 + j] = conj(u.e[(j + 1) % 3] * u.e[3 + (j + 2) % 3] - u.e[(j + 2) % 3] * u.e[3 + (j + 1) % 3]);
  return u;
}

naive_matrix naive_random_su3(GRand *random, double spread) {
  naive_matrix u = naive_unit();
  for (int i = 0; i < 6; i++) {
    u.e[i] += g_rand_double_range(random, -spread, spread);
    u.e[i] += I * g_rand_double_range(random, -spread, spread);
  }
  return naive_special(u);
}
