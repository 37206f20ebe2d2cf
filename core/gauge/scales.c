/* The scales t0 and w0 of the gradient flow. Each is where a curve crosses 0.3. The curve is interpolated by cubics,
 * and polynomials of another degree show how far off those may be. */
#include "core/runtime/error.h"

#include <math.h>

static const double reference = 0.3;
static const double tolerance = 1e-3; /* of a scale */

enum { CUBIC = 4, LEAST_INTERVALS = 4, LOOKS = 4 /* for a crossing, in each interval */ };

typedef struct curve {
  const double *t, *energy;
  size_t count;
  bool slope; /* t d(t^2 E)/dt, and not t^2 E */
} curve;

/* From the polynomial through so many points. They start @p back before @p interval, if the table allows. */
static double interpolate(const curve *flow, size_t interval, size_t back, size_t points, double t) {
  const size_t first = MIN(interval - MIN(back, interval), flow->count - points);
  double sum = 0;
  for (size_t i = first; i < first + points; i++) {
    double value = flow->t[i] * flow->t[i] * flow->energy[i];
    double derivative = 0;
    for (size_t j = first; j < first + points; j++) {
      if (j == i) continue;
      derivative = (derivative * (t - flow->t[j]) + value) / (flow->t[i] - flow->t[j]);
      value *= (t - flow->t[j]) / (flow->t[i] - flow->t[j]);
    }
    sum += flow->slope ? t * derivative : value;
  }
  return sum;
}

/* The curve, moved by @p errors times its error. At the table's end all polynomials of a higher degree lean to one
 * side, and can agree by chance, so there one of a lower degree is asked. */
static double height(const curve *flow, size_t interval, double t, double errors) {
  const size_t points = MIN(CUBIC, flow->count);
  const double value = interpolate(flow, interval, 1, points, t);
  if (errors == 0) return value;
  const double earlier = interpolate(flow, interval, 2, MIN(CUBIC + 1, flow->count), t);
  const double later =
    interpolate(flow, interval, 1, MAX(1, interval) + CUBIC <= flow->count ? CUBIC + 1 : points - 1, t);
  return value + errors * MAX(fabs(earlier - value), fabs(later - value));
}

/* The curves bend on the scale of t itself, so polynomials say little within the first few intervals. */
static bool is_resolved(const curve *flow, double time) {
  size_t next = 1;
  while (next + 1 < flow->count && flow->t[next] < time) next++;
  return isinf(time) || LEAST_INTERVALS * (flow->t[next] - flow->t[next - 1]) <= time;
}

/* Infinite if there is none. */
static double first_crossing(const curve *flow, double errors) {
  for (size_t i = 0; i + 1 < flow->count; i++)
    for (int look = 0; look < LOOKS; look++) {
      const double width = (flow->t[i + 1] - flow->t[i]) / LOOKS;
      double low = flow->t[i] + look * width;
      double high = low + width;
      if (!(height(flow, i, high, errors) >= reference)) continue;
      for (int bit = 0; bit < 60; bit++) {
        const double middle = (low + high) / 2;
        *(height(flow, i, middle, errors) < reference ? &low : &high) = middle;
      }
      return high;
    }
  return INFINITY;
}

static lq_status find_scale(const curve *flow, double *scale) {
  if (!scale) return LQ_OK;
  *scale = NAN;
  if (flow->count < 2) return LQ_OK;
  const char *name = flow->slope ? "w0" : "t0";
  if (height(flow, 0, flow->t[0], 0) > reference)
    return lq_fail(LQ_ERR_ARGUMENT, "%s lies before the first flow time, %g; start earlier", name, flow->t[0]);
  const double end = flow->t[flow->count - 1];
  const double time = first_crossing(flow, 0);
  const double earliest = first_crossing(flow, 2);
  const double latest = first_crossing(flow, -2);
  /* The error of w0 is half that of its time. */
  const double allowed = (flow->slope ? 2 : 1) * tolerance * MIN(time, end);
  if (!is_resolved(flow, time) || MIN(time, end) - earliest > allowed || MIN(latest, end) - time > allowed)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "the flow times near %.3g are too far apart to find %s to 0.1%%; measure in smaller steps, such as "
                   "0.01",
                   MIN(time, earliest), name);
  if (isfinite(time)) *scale = flow->slope ? sqrt(time) : time;
  return LQ_OK;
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
  const lq_status first = find_scale(&(curve){ times, energies, count, false }, t0);
  const lq_status second = find_scale(&(curve){ times, energies, count, true }, w0);
  return second != LQ_OK ? second : first;
}
