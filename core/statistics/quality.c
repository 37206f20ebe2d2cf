/* The weights of a fit are neither the true covariance nor independent of the data, so chi-squared is not distributed
 * as its name says. Everything here is measured instead, from how each configuration's deviation z splits into a part
 * that moves the parameters, Q^T z, and a rest that adds to chi-squared.
 *
 * The weights have adapted to every z, which makes both parts look too small. Leaving a configuration out of the
 * covariance is a change of rank one, and multiplies them by 1 / (1 - h), with its leverage h = trust |rest|^2. */
#include "core/statistics/quality.h"

#include "core/statistics/distribution.h"
#include "core/statistics/gamma.h"
#include "core/statistics/jackknife.h"

static const double *q_of(const lq_model *m, int p) { return m->q + (size_t)p * m->rows; }

/* Each configuration's |rest|^2, and its part along the last column of Q. */
static void split(const lq_model *m, double *rest, double *along) {
  const int count = m->metric->channel->sample.count;
  memset(rest, 0, count * sizeof *rest);
  for (int k = 0; k < m->points; k++) {
    const double *z = m->metric->z + (size_t)k * count;
    for (int i = 0; i < count; i++) rest[i] += z[i] * z[i];
  }
  for (int p = 0; p < m->parameters; p++) {
    memset(along, 0, count * sizeof *along);
    for (int k = 0; k < m->points; k++) {
      const double *z = m->metric->z + (size_t)k * count;
      const double q = q_of(m, p)[k];
      for (int i = 0; i < count; i++) along[i] += q * z[i];
    }
    for (int i = 0; i < count; i++) rest[i] -= along[i] * along[i];
  }
}

/* What the priors add to the expected chi-squared, and to the variance along the last column of Q. */
static double prior_parts(const lq_model *m, double *variance) {
  double expected = 0;
  for (int row = m->points; row < m->rows; row++) {
    expected += 1;
    for (int p = 0; p < m->parameters; p++) expected -= pow(q_of(m, p)[row], 2);
    *variance += pow(q_of(m, m->parameters - 1)[row], 2);
  }
  return expected;
}

/* A chi-squared with the same mean and variance has (tr M)^2 / tr M^2 degrees of freedom, where M = (1 - Q Q^T) S and S
 * is the covariance of the rows: the metric's, and 1 for each prior. */
static double effective_freedom(const lq_model *m, double *sq) {
  const double priors = m->rows - m->points;
  double trace = priors;
  double square = priors;
  for (int j = 0; j < m->points; j++) {
    const double *s = m->metric->covariance + (size_t)j * m->metric->count;
    trace += s[j];
    for (int k = 0; k < m->points; k++) square += s[k] * s[k];
  }
  for (int p = 0; p < m->parameters; p++) {
    for (int j = 0; j < m->rows; j++) {
      sq[j] = j < m->points ? 0 : q_of(m, p)[j];
      for (int k = 0; k < m->points && j < m->points; k++)
        sq[j] += m->metric->covariance[(size_t)j * m->metric->count + k] * q_of(m, p)[k];
      square -= 2 * sq[j] * sq[j];
    }
    for (int r = 0; r < m->parameters; r++) {
      double qsq = 0;
      for (int j = 0; j < m->rows; j++) qsq += q_of(m, r)[j] * sq[j];
      square += qsq * qsq;
      trace -= r == p ? qsq : 0;
    }
  }
  return fmin(fmax(trace * trace / square, 1), m->rows - m->parameters);
}

/* The plain jackknife fits every resample again, with the same weights. */
static double refitted_error(lq_model *m, double *shifts, double *data) {
  const lq_sample *s = &m->metric->channel->sample;
  const lq_model whole = *m;
  for (int b = 0; b < lq_jackknife_count(s); b++) {
    for (int k = 0; k < m->points; k++) {
      const int t = m->metric->t[k];
      data[k] = s->mean[t] / s->unit[t] + lq_jackknife_shift(s, lq_sample_at(s, t), b);
    }
    lq_metric_apply(m->metric, m->points, data);
    *m = whole;
    m->data = data;
    shifts[b] = lq_model_minimise(m) ? m->result - whole.result : NAN;
  }
  return lq_jackknife_error(s, shifts);
}

void lq_quality_assess(lq_model *model, double *scratch, lq_fit_trial *trial) {
  const lq_metric *metric = model->metric;
  const lq_sample *s = &metric->channel->sample;
  const int count = s->count;
  const int freedom = model->rows - model->parameters;
  trial->mass = model->result;
  trial->error = lq_jackknife_count(s) ? 0 : NAN;
  trial->chi2_per_dof = trial->p_value = trial->tau_int = NAN;
  trial->weight = 0;
  if (metric->exact) return;

  double *rest = scratch;
  double *along = scratch + count;
  split(model, rest, along);
  double expected = 0;
  double leverage = 0;
  for (int i = 0; i < count; i++) {
    const double h = metric->trust * rest[i];
    expected += rest[i] / (1 - h);
    along[i] /= 1 - h;
    leverage += h / count;
  }
  /* A configuration's neighbours in the chain have shaped the weights as it has. */
  const double neighbours = pow(1 - leverage, 1 - 2 * metric->tau_int);
  double prior_variance = 0;
  expected = neighbours * expected + prior_parts(model, &prior_variance);

  const double to_result = neighbours * model->slope * sqrt(count * (count - 1.0) / (2 * metric->tau_int));
  double mean = 0;
  for (int i = 0; i < count; i++) mean += (along[i] *= to_result) / count;
  for (int i = 0; i < count; i++) along[i] -= mean;
  const lq_series series = { along, (size_t)count, 1, 0, s->stream };
  /* One short series easily looks less correlated than it is. All the slices together show more. */
  trial->tau_int = fmax(lq_gamma_tau(&series), fmax(metric->slice_tau, metric->tau_int));
  double skewness = 0;
  for (int k = 0; k < model->points; k++) skewness = fmax(skewness, metric->skewness[k]);
  const double student = lq_student_factor(count / (2 * trial->tau_int), skewness);
  const double scatter = s->bin ? lq_jackknife_mean_error(s, along) : student * lq_gamma_error(&series, trial->tau_int);
  const double from_priors = model->slope * sqrt(prior_variance);

  if (freedom > 0) {
    trial->chi2_per_dof = model->chi2 / expected;
    trial->p_value = lq_fisher_tail(trial->chi2_per_dof, effective_freedom(model, scratch + 2 * (size_t)count),
                                    fmax(count / (2 * metric->tau_int) - 1, 1));
    /* Akaike's weight exp(-(chi2 + 2 parameters + 2 slices left out) / 2), but for a common factor. */
    trial->weight = freedom * (1 - trial->chi2_per_dof / 2);
  }
  const bool refit = s->bin && lq_range_is_given(metric->channel);
  trial->error = hypot(refit ? refitted_error(model, rest, scratch + 2 * (size_t)count) : scatter, from_priors);
}
