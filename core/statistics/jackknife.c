#include "core/statistics/jackknife.h"

#include "core/statistics/gamma.h"

int lq_jackknife_count(const lq_sample *sample) {
  const int bins = sample->count / MAX(sample->bin, 1);
  return bins > 1 ? bins : 0;
}

static int bin_start(const lq_sample *sample, int b) {
  return sample->bin > 1 ? (int)((long)b * sample->count / (sample->count / sample->bin)) : b;
}

double lq_jackknife_shift(const lq_sample *sample, const double *deviations, int b) {
  const int first = bin_start(sample, b);
  const int end = bin_start(sample, b + 1);
  double sum = 0;
  for (int i = first; i < end; i++) sum += deviations[i];
  return -sum / (sample->count - (end - first));
}

double lq_jackknife_error(const lq_sample *sample, const double *shifts) {
  const int bins = lq_jackknife_count(sample);
  if (!bins) return NAN;
  double sum = 0;
  if (!sample->bin) {
    for (int b = 0; b < bins; b++) sum += shifts[b];
    const lq_series series = { shifts, (size_t)bins, 1, sum / bins, sample->stream };
    return (bins - 1) * lq_gamma_error(&series, lq_gamma_tau(&series));
  }
  /* A bin of m configurations out of n has the weight (n / m - 1) / bins, which for equal bins is the usual one. */
  for (int b = 0; b < bins; b++)
    sum += ((double)sample->count / (bin_start(sample, b + 1) - bin_start(sample, b)) - 1) * shifts[b] * shifts[b];
  return sqrt(sum / bins);
}

double lq_jackknife_mean_error(const lq_sample *sample, const double *deviations) {
  for (int b = 0; b < lq_jackknife_count(sample); b++) sample->scratch[b] = lq_jackknife_shift(sample, deviations, b);
  return lq_jackknife_error(sample, sample->scratch);
}

double lq_jackknife_mean(const lq_sample *sample, int t, int b) {
  return sample->mean[t] + sample->unit[t] * lq_jackknife_shift(sample, lq_sample_at(sample, t), b);
}

double lq_jackknife_pair_error(const lq_sample *a, int t, const lq_sample *b, int u, lq_pair_function *function,
                               const void *user) {
  const double whole = function(user, t, a->mean[t], b->mean[u]);
  if (isnan(whole)) return NAN;
  for (int k = 0; k < lq_jackknife_count(a); k++)
    a->scratch[k] = function(user, t, lq_jackknife_mean(a, t, k), lq_jackknife_mean(b, u, k)) - whole;
  return lq_jackknife_error(a, a->scratch);
}
