/* The static potential and Sommer's scale. For v = A + sigma R - e / R,
 *
 *   H(R) = R (R - 1) (v(R) - v(R - 1)) = sigma R (R - 1) + e,
 *
 * so r0^2 = (1.65 - e) / sigma is the R (R - 1) at which H, interpolated linearly, is 1.65. */
#include "core/runtime/error.h"

#include <math.h>

static const double reference = 1.65;

static double scaled_force(const double *potential, int r) {
  return r * (r - 1.0) * (potential[r - 1] - potential[r - 2]);
}

lq_status lq_static_potential(const double *loops, int r_max, int t_max, double *potential, double *r0) {
  LQ_REQUIRE(loops);
  LQ_REQUIRE(potential);
  LQ_REQUIRE(r0);
  if (r_max < 1 || t_max < 1)
    return lq_fail(LQ_ERR_ARGUMENT, "the loops are %d by %d; give at least 1 by 1", r_max, t_max);
  for (int r = 1; r <= r_max; r++) {
    const double *last = loops + (size_t)r * (size_t)t_max - 1;
    potential[r - 1] = t_max > 1 && last[-1] > 0 && *last > 0 ? log(last[-1] / *last) : NAN;
  }
  *r0 = NAN;
  for (int r = 2; r < r_max && isnan(*r0); r++) {
    const double below = scaled_force(potential, r);
    const double above = scaled_force(potential, r + 1);
    if (below <= reference && reference < above) *r0 = sqrt(r * (r - 1 + 2 * (reference - below) / (above - below)));
  }
  return LQ_OK;
}
