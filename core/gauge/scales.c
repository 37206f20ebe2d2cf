/* The scales t0 and w0 of the gradient flow. */
#include "core/error.h"

#include <math.h>

static const double reference = 0.3;

typedef struct history {
  const double *t, *energy;
  size_t count;
} history;

/* t^2 E, or t d(t^2 E)/dt, at a time t of the interval that starts at this index. It is that of the cubic through the
 * four nearest points, so that sparse measurements cost little accuracy. */
static double interpolate(const history *flow, size_t interval, double t, bool slope) {
  const size_t points = MIN(4, flow->count);
  const size_t first = MIN(interval > 0 ? interval - 1 : 0, flow->count - points);
  double sum = 0;
  for (size_t i = first; i < first + points; i++) {
    double value = flow->t[i] * flow->t[i] * flow->energy[i];
    double derivative = 0;
    for (size_t j = first; j < first + points; j++) {
      if (j == i) continue;
      derivative = (derivative * (t - flow->t[j]) + value) / (flow->t[i] - flow->t[j]);
      value *= (t - flow->t[j]) / (flow->t[i] - flow->t[j]);
    }
    sum += slope ? t * derivative : value;
  }
  return sum;
}

static double first_crossing(const history *flow, bool slope) {
  for (size_t i = 0; i + 1 < flow->count; i++) {
    double low = flow->t[i];
    double high = flow->t[i + 1];
    if (i == 0 && interpolate(flow, 0, low, slope) > reference) return NAN; /* it lies before the first time */
    if (!(interpolate(flow, i, high, slope) >= reference)) continue;
    for (int bit = 0; bit < 60; bit++) {
      const double middle = (low + high) / 2;
      *(interpolate(flow, i, middle, slope) < reference ? &low : &high) = middle;
    }
    return high;
  }
  return NAN;
}

lq_status lq_flow_scales(const double *times, const double *energies, size_t count, double *t0, double *w0) {
  LQ_REQUIRE(times);
  LQ_REQUIRE(energies);
  for (size_t i = 0; i < count; i++)
    if (!isfinite(times[i]) || !isfinite(energies[i]))
      return lq_fail(LQ_ERR_ARGUMENT, "the energy at the flow time %g is %g; give finite numbers", times[i],
                     energies[i]);
  for (size_t i = 1; i < count; i++)
    if (!(times[i] > times[i - 1]))
      return lq_fail(LQ_ERR_ARGUMENT, "the flow time %g follows %g; give rising times", times[i], times[i - 1]);
  const history flow = { times, energies, count };
  if (t0) *t0 = first_crossing(&flow, false);
  if (w0) *w0 = sqrt(first_crossing(&flow, true));
  return LQ_OK;
}
