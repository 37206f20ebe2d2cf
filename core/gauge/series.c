/* The error of a mean over a Markov chain: Wolff, "Monte Carlo errors with less errors", hep-lat/0306017. */
#include "core/error.h"

#include <math.h>

static double autocovariance(const double *values, size_t count, double mean, size_t lag) {
  double sum = 0;
  for (size_t i = 0; i + lag < count; i++) sum += (values[i] - mean) * (values[i + lag] - mean);
  return sum / (double)(count - lag);
}

/* Whether widening the window would add more noise than it removes bias, with Wolff's S = 1.5. */
static bool window_suffices(double tau_int, double window, double count) {
  if (tau_int <= 0.5) return true;
  const double tau = 1.5 / log((2 * tau_int + 1) / (2 * tau_int - 1));
  return exp(-window / tau) < tau / sqrt(window * count);
}

static void find_error(const double *values, size_t count, lq_series_summary *summary) {
  const double n = (double)count;
  const double variance = autocovariance(values, count, summary->mean, 0);
  double tau_int = 0.5;
  size_t window = 0;
  while (variance > 0 && window < count / 2) {
    tau_int += autocovariance(values, count, summary->mean, ++window) / variance;
    if (window_suffices(tau_int, (double)window, n)) break;
  }
  /* Subtracting the sample's own mean made every covariance too small by the squared error. */
  tau_int = MAX(0.5, tau_int * (1 + (2 * (double)window + 1) / n) / (1 + 2 * tau_int / n));
  summary->tau_int = tau_int;
  summary->error = sqrt(2 * tau_int * variance * (1 + 2 * tau_int / n) / n);
}

lq_status lq_series_summarize(const double *values, size_t count, lq_series_summary *summary) {
  if (count > 0) LQ_REQUIRE(values);
  LQ_REQUIRE(summary);
  lq_series_summary ours = { .struct_size = sizeof ours, .mean = NAN, .error = NAN, .tau_int = NAN };
  double excess = 0;
  for (size_t i = 1; i < count; i++) excess += values[i] - values[0];
  if (count > 0) ours.mean = values[0] + excess / (double)count;
  if (count > 1 && isfinite(ours.mean)) find_error(values, count, &ours);
  return LQ_WRITE_STRUCT(summary, &ours);
}
