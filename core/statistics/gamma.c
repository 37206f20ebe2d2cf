#include "core/statistics/gamma.h"

#include "core/runtime/error.h"

#include <math.h>

/* Pairs from two streams count as zero, since those are independent. */
static double autocovariance(const lq_series *s, size_t lag) {
  double sum = 0;
  for (const double *x = s->values; x < s->values + s->width * s->count; x += s->count)
    for (size_t i = 0; i + lag < s->count; i++)
      if (!s->stream || s->stream[i] == s->stream[i + lag]) sum += (x[i] - s->mean) * (x[i + lag] - s->mean);
  return sum / (double)((s->count - lag) * s->width);
}

/* Whether widening the window would add more noise than it removes bias, with Wolff's S = 1.5. */
static bool window_suffices(double tau_int, double window, double count) {
  if (tau_int <= 0.5) return true;
  const double tau = 1.5 / log((2 * tau_int + 1) / (2 * tau_int - 1));
  return exp(-window / tau) < tau / sqrt(window * count);
}

double lq_gamma_tau(const lq_series *series) {
  const double n = (double)series->count;
  const double variance = autocovariance(series, 0);
  double tau_int = 0.5;
  size_t window = 0;
  while (variance > 0 && window < series->count / 2) {
    tau_int += autocovariance(series, ++window) / variance;
    if (window_suffices(tau_int, (double)window, n)) break;
  }
  /* Subtracting the sample's own mean made every covariance too small by the squared error. */
  return fmax(0.5, tau_int * (1 + (2 * (double)window + 1) / n) / (1 + 2 * tau_int / n));
}

double lq_gamma_error(const lq_series *series, double tau_int) {
  const double n = (double)series->count;
  return n > 1 ? sqrt(2 * tau_int * autocovariance(series, 0) * (1 + 2 * tau_int / (n - 1)) / n) : NAN;
}

lq_status lq_series_summarize(const double *values, size_t count, lq_series_summary *summary) {
  if (count > 0) LQ_REQUIRE(values);
  LQ_REQUIRE(summary);
  lq_series_summary ours = { .struct_size = sizeof ours, .mean = NAN, .error = NAN, .tau_int = NAN };
  double excess = 0;
  for (size_t i = 1; i < count; i++) excess += values[i] - values[0];
  if (count > 0) ours.mean = values[0] + excess / (double)count;
  if (count > 1 && isfinite(ours.mean)) {
    const lq_series series = { .values = values, .count = count, .width = 1, .mean = ours.mean };
    ours.tau_int = lq_gamma_tau(&series);
    ours.error = lq_gamma_error(&series, ours.tau_int);
  }
  return LQ_WRITE_STRUCT(summary, &ours);
}
