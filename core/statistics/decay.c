/* The mass that two time slices give. */
#include "core/statistics/correlators.h"

enum { MOST_STEPS = 100 };

/* log(exp(x) + mirror exp(-x)) - x, which cannot overflow, and its derivative. */
static double tail(int mirror, double x, double *slope) {
  const double back = mirror * exp(-2 * x);
  *slope = -2 * back / (1 + back);
  return log1p(back);
}

double lq_decay_mass(lq_decay decay, int from, int to, double ratio) {
  const int half = decay.length / 2;
  const int step = to - from;
  decay.mirror = decay.alternates && step % 2 ? 0 : lq_mirror_at(decay, from);
  if (!decay.mirror) return lq_finite_or_nan(log(ratio) / step);
  const double fall = from < half ? log(ratio) : -log(ratio);
  const int inner = from < half ? half - to : from - half; /* the nearer slice's distance from the middle */
  const int outer = inner + step;
  const double massless = decay.mirror > 0 ? 0 : log((double)outer / inner);
  if (!(fall > massless && isfinite(fall))) return fall == massless && isfinite(fall) ? 0 : NAN;
  /* The fall grows with m. Newton's steps, or halving where one would leave the bracket. */
  double low = 0;
  double high = (fall + G_LN2) / step;
  double m = fall / step;
  for (int i = 0; i < MOST_STEPS; i++) {
    double outer_slope = 0;
    double inner_slope = 0;
    const double miss =
      m * step + tail(decay.mirror, m * outer, &outer_slope) - tail(decay.mirror, m * inner, &inner_slope) - fall;
    const double change = miss / (step + outer * outer_slope - inner * inner_slope);
    if (fabs(change) <= 1e-9 * m) return m - change;
    *(miss < 0 ? &low : &high) = m;
    m = m - change > low && m - change < high ? m - change : (low + high) / 2;
  }
  return m;
}
