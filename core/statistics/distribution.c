#include "core/statistics/distribution.h"

#include <math.h>

/* The incomplete beta function, I_x(a, b) = x^a (1 - x)^b / (a B(a, b)) sum_n (a + b)_n / (a + 1)_n x^n. The terms fall
 * if x < (a + 1) / (a + b). */
static double incomplete_beta(double x, double a, double b) {
  int sign = 0;
  const double log_beta = lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
  double sum = 1;
  double term = 1;
  for (int n = 0; term > 1e-15 * sum; n++) {
    term *= x * (a + b + n) / (a + 1 + n);
    sum += term;
  }
  return exp(a * log(x) + b * log1p(-x) - log_beta) * sum / a;
}

double lq_fisher_tail(double ratio, double a, double b) {
  const double x = b / (b + a * ratio);
  if (!(x > 0 && x < 1)) return x;
  return x < (b + 2) / (a + b + 4) ? incomplete_beta(x, b / 2, a / 2) : 1 - incomplete_beta(1 - x, a / 2, b / 2);
}

/* The mean square of Student's t, to first order in 1 / count. A sample that missed the long tail has both too low a
 * mean and too small an error, which is why the skewness counts. */
double lq_student_factor(double count, double skewness) {
  return sqrt(1 + 2 * (1 + skewness * skewness) / fmax(count - 1, 1));
}
