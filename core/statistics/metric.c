/* A covariance of n slices from N configurations is mostly noise unless N is far above n. So it is shrunk,
 *
 *   C = trust C_measured + (1 - trust) diag C_measured,   trust = N / (N + n),
 *
 * where N counts the independent configurations. This also keeps C from being singular. */
#include "core/statistics/metric.h"

#include "core/statistics/gamma.h"

#include <lapacke.h>

/* The relative error that stands in where there is none. It only makes the priors negligible. */
static const double nominal_error = 1e-7;

static double dot(const double *a, const double *b, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

static double *z_of(const lq_metric *m, int k) { return m->z + (size_t)k * (size_t)m->channel->sample.count; }
static double *entry(double *matrix, const lq_metric *m, int j, int k) { return matrix + (size_t)j * m->count + k; }

static double pooled_tau(const lq_metric *m) {
  const lq_sample *s = &m->channel->sample;
  return lq_gamma_tau(&(lq_series){ m->z, (size_t)s->count, (size_t)m->count, 0, s->stream });
}

static void multiply_out(lq_metric *m) {
  for (int j = 0; j < m->count; j++)
    for (int k = 0; k <= j; k++)
      *entry(m->covariance, m, j, k) = *entry(m->covariance, m, k, j) =
        dot(z_of(m, j), z_of(m, k), m->channel->sample.count);
}

typedef struct moments {
  double variance, skewness;
} moments;

/* Of a slice's values over their mean, or of the logarithms of those: NaN if they differ in sign. */
static moments moments_of(const lq_sample *s, int t, bool logarithms) {
  double sums[3] = { 0 };
  for (int i = 0; i < s->count; i++) {
    const double relative = lq_sample_at(s, t)[i] / (s->mean[t] / s->unit[t]);
    const double x = logarithms ? log1p(relative) : relative;
    sums[0] += x / s->count;
    sums[1] += x * x / s->count;
    sums[2] += x * x * x / s->count;
  }
  const double variance = sums[1] - sums[0] * sums[0];
  return (moments){ variance * s->count / (s->count - 1),
                    (sums[2] - sums[0] * (3 * variance + sums[0] * sums[0])) / pow(variance, 1.5) };
}

/* A few configurations seldom show the long tail of a correlator, so their third moment is far too small. Where the
 * logarithms are more symmetric than the values, those are taken for log-normal, whose variance tells the skewness. */
static double skewness(const lq_sample *s, int t) {
  const moments plain = moments_of(s, t, false);
  const moments logarithms = moments_of(s, t, true);
  if (!(plain.skewness + logarithms.skewness > 0)) return 0;
  const double excess = expm1(logarithms.variance);
  return fmin((excess + 3) * sqrt(excess), sqrt(s->count)); /* no sample can have more */
}

/* Fill `data` and `z` before W acts, and give each slice's error if the configurations were independent. */
static void load(lq_metric *m, double *error) {
  const lq_sample *s = &m->channel->sample;
  const double scale = m->exact ? 0 : 1 / sqrt((double)s->count * (s->count - 1));
  double relative = 0;
  for (int k = 0; k < m->count; k++) {
    const int t = m->t[k];
    m->log_unit[k] = log(s->unit[t]);
    m->skewness[k] = skewness(s, t);
    m->data[k] = s->mean[t] / s->unit[t];
    for (int i = 0; i < s->count; i++) z_of(m, k)[i] = scale * lq_sample_at(s, t)[i];
    error[k] = fmax(nominal_error, sqrt(dot(z_of(m, k), z_of(m, k), s->count)));
    relative += error[k] / m->count;
  }
  /* So few configurations cannot tell which slices are the better ones. */
  for (int k = 0; k < m->count && (m->exact || s->count < LQ_FEWEST_CONFIGURATIONS); k++)
    error[k] = relative * fmax(fabs(m->data[k]), m->exact ? 0.5 : 0.1);
}

/* From the correlation in `covariance`, to W in units of the errors. LAPACK sees the transpose of our rows. Its _work
 * calls allocate nothing, and report a bad matrix by their result. Only a wrong size would make LAPACK print. */
static lq_status shrink_and_invert(lq_metric *m) {
  const int n = m->count;
  for (int j = 0; j < n; j++)
    for (int k = 0; k <= j; k++) *entry(m->w, m, j, k) = j == k ? 1 : m->trust * *entry(m->covariance, m, j, k);
  if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, m->w, n) != 0 ||
      LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', n, m->w, n) != 0)
    return lq_fail(LQ_ERR_ARGUMENT, "the covariance of the time slices is not finite; give correlators that are");
  return LQ_OK;
}

void lq_metric_apply(const lq_metric *metric, int count, double *v) {
  for (int j = count - 1; j >= 0; j--) v[j] = dot(entry(metric->w, metric, j, 0), v, j + 1);
}

static void whiten_deviations(lq_metric *m) {
  const int configurations = m->channel->sample.count;
  for (int j = m->count - 1; j >= 0; j--) {
    double *z = z_of(m, j);
    for (int i = 0; i < configurations; i++) z[i] *= *entry(m->w, m, j, j);
    for (int k = 0; k < j && m->correlated; k++) {
      const double weight = *entry(m->w, m, j, k);
      const double *other = z_of(m, k);
      for (int i = 0; i < configurations; i++) z[i] += weight * other[i];
    }
  }
}

lq_status lq_metric_init(lq_metric *metric, const lq_channel *channel, const lq_slices *slices, int count) {
  const int configurations = channel->sample.count;
  lq_metric *m = metric;
  *m = (lq_metric){ .channel = channel, .count = count, .exact = slices->exact };
  m->correlated = !m->exact && configurations >= LQ_FEWEST_CONFIGURATIONS && !channel->data->options.uncorrelated;
  g_autofree double *error = NULL;
  LQ_TRY(LQ_NEW_LOCAL(error, count));
  LQ_TRY(LQ_NEW_LOCAL(m->t, count));
  LQ_TRY(LQ_NEW_LOCAL(m->log_unit, count));
  LQ_TRY(LQ_NEW_LOCAL(m->skewness, count));
  LQ_TRY(LQ_NEW_LOCAL(m->data, count));
  LQ_TRY(LQ_NEW_LOCAL(m->w, (size_t)count * count));
  LQ_TRY(LQ_NEW_LOCAL(m->covariance, (size_t)count * count));
  LQ_TRY(LQ_NEW_LOCAL(m->z, (size_t)count * configurations));
  for (int k = 0; k < count; k++) m->t[k] = slices->t[count - 1 - k];
  load(m, error);
  for (int k = 0; k < count; k++)
    for (int i = 0; i < configurations; i++) z_of(m, k)[i] /= error[k];

  m->slice_tau = pooled_tau(m);
  const double independent = configurations / (2 * m->slice_tau);
  m->trust = m->correlated ? independent / (independent + count) : 0;
  multiply_out(m);
  LQ_TRY(shrink_and_invert(m));
  whiten_deviations(m);
  multiply_out(m);

  /* Autocorrelation makes the errors larger, and the deviations with them: z stays as it is. */
  m->tau_int = pooled_tau(m);
  for (int j = 0; j < count; j++)
    for (int k = 0; k <= j; k++) *entry(m->w, m, j, k) /= error[k] * sqrt(2 * m->tau_int);
  lq_metric_apply(m, count, m->data);
  return LQ_OK;
}

void lq_metric_clear(lq_metric *metric) {
  g_free(metric->t);
  g_free(metric->log_unit);
  g_free(metric->skewness);
  g_free(metric->w);
  g_free(metric->data);
  g_free(metric->z);
  g_free(metric->covariance);
}
