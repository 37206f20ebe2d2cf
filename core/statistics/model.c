/* For given energies the amplitudes are a linear problem, so Gauss-Newton steps move only the energies (variable
 * projection). They move in the logarithm, which keeps them positive and in their order. */
#include "core/statistics/model.h"

#include <lapacke.h>

enum { MOST_STEPS = 100, MOST_HALVINGS = 12, LAPACK_WORK = 64 * LQ_MOST_PARAMETERS };
static const double lightest = 1e-4, heaviest = 30, longest_step = 0.7;

/* Log-normal priors, which only matter where the data say nothing. A gap of 0.12 to 2 is within two widths, which
 * covers the lattice spacings in use. A partner of the other parity is somewhat heavier than its hadron. */
static const double usual_gap = 0.5, prior_width = 0.7;
static const double usual_partner = 1.3;

/* A second state stands for all the higher ones, so its gap comes out too large. The lowest may have this part of it.
 */
static const double slowest_gap = 0.7;

/* The arrays in model->space, each of LQ_MOST_PARAMETERS columns at most. */
typedef enum array { VALUES, SLOPES, MATRIX, VECTOR, ARRAYS } array;

static double *column(const lq_model *m, array which, int index) {
  return m->space + (size_t)which * LQ_MOST_PARAMETERS * (m->metric->count + LQ_TERMS) + (size_t)index * m->rows;
}

lq_status lq_model_init(lq_model *model, const lq_metric *metric) {
  *model = (lq_model){ .metric = metric, .data = metric->data };
  return LQ_NEW_LOCAL(model->space, (size_t)ARRAYS * LQ_MOST_PARAMETERS * (metric->count + LQ_TERMS));
}

static bool is_constant(const lq_model *m) { return m->metric->channel->constant; }

/* From the first pair of slices that gives one, starting in the middle of the range's forward part. */
static double guess_mass(const lq_model *m) {
  const lq_channel *c = m->metric->channel;
  const int *t = m->metric->t;
  const int step = c->data->traits.staggered && m->points > 2 ? 2 : 1;
  int beyond = 0;
  while (beyond + step + 1 < m->points && t[beyond] > c->last) beyond++;
  for (int k = beyond + (m->points - step - beyond) / 2; k + step < m->points; k++) {
    const double mass = lq_channel_effective(c, t[k + step], t[k]);
    if (mass > lightest && mass < heaviest) return mass;
  }
  return usual_gap;
}

void lq_model_start(lq_model *model, int points, const lq_fit_trial *shape) {
  const bool wanted[LQ_TERMS] = { true, shape->states > 1, shape->oscillating, shape->backward };
  model->points = points;
  model->data = model->metric->data;
  model->terms = 0;
  const double mass = is_constant(model) ? usual_gap : guess_mass(model);
  for (lq_term term = LQ_GROUND; term < LQ_TERMS; term++) {
    if (!wanted[term]) continue;
    const int j = model->terms++;
    model->term[j] = term;
    model->log_energy[j] = model->prior[j] = log(term == LQ_GROUND    ? mass
                                                 : term == LQ_EXCITED ? usual_gap
                                                                      : usual_partner * mass);
  }
  model->rows = points + model->terms - 1;
  model->parameters = 2 * model->terms - is_constant(model);
}

static double energy_of(const lq_model *m, int j) {
  const double ground = is_constant(m) ? 0 : exp(m->log_energy[0]);
  return j == 0 ? ground : exp(m->log_energy[j]) + (m->term[j] == LQ_EXCITED ? ground : 0);
}

/* Term j on the slices, and its derivative by its energy. The largest value is about 1, whatever the correlator's size:
 * the result is the logarithm of what it was divided by. */
static double evaluate_term(const lq_model *m, int j, double *value, double *slope) {
  const lq_metric *metric = m->metric;
  const lq_decay decay = metric->channel->decay;
  const double energy = energy_of(m, j);
  const bool backward = m->term[j] == LQ_BACKWARD;
  double largest = -INFINITY;
  for (int k = 0; k < m->points; k++) {
    const int t = metric->t[k];
    const int nearest = backward ? decay.length - t : decay.mirror ? MIN(t, decay.length - t) : t;
    largest = fmax(largest, -energy * nearest - metric->log_unit[k]);
  }
  for (int k = 0; k < m->points; k++) {
    const int t = backward ? decay.length - metric->t[k] : metric->t[k];
    const double sign = m->term[j] == LQ_OSCILLATING && t % 2 ? -1 : 1;
    const double offset = metric->log_unit[k] + largest;
    const double forth = sign * exp(-energy * t - offset);
    const double back = decay.mirror ? sign * lq_mirror_at(decay, t) * exp(-energy * (decay.length - t) - offset) : 0;
    value[k] = forth + back;
    slope[k] = -t * forth - (decay.length - t) * back;
  }
  return largest;
}

/* Replace @p b by the x that makes |b - MATRIX x| least, followed by the coordinates of what is left. */
static bool solve(const lq_model *m, int rows, int columns, double *b) {
  double work[LAPACK_WORK];
  return rows >= columns && LAPACKE_dgels_work(LAPACK_COL_MAJOR, 'N', rows, columns, 1, column(m, MATRIX, 0), m->rows,
                                               b, m->rows, work, LAPACK_WORK) == 0;
}

static double prior_miss(const lq_model *m, int j) { return (m->prior[j] - m->log_energy[j]) / prior_width; }

/* The best amplitudes for the present energies, and their chi-squared. VALUES is left weighted, and SLOPES not. */
static double project(const lq_model *m, double amplitude[LQ_TERMS]) {
  double *b = column(m, VECTOR, 0);
  for (int j = 0; j < m->terms; j++) {
    if (!(energy_of(m, j) < 2 * heaviest)) return INFINITY;
    evaluate_term(m, j, column(m, VALUES, j), column(m, SLOPES, j));
    lq_metric_apply(m->metric, m->points, column(m, VALUES, j));
    memcpy(column(m, MATRIX, j), column(m, VALUES, j), m->points * sizeof *b);
  }
  memcpy(b, m->data, m->points * sizeof *b);
  if (!solve(m, m->points, m->terms, b)) return INFINITY;
  double chi2 = 0;
  for (int j = 0; j < m->terms; j++) amplitude[j] = b[j];
  for (int j = 0; j < m->terms; j++) chi2 += !isfinite(b[j]) ? INFINITY : j ? pow(prior_miss(m, j), 2) : 0;
  for (int k = m->terms; k < m->points; k++) chi2 += b[k] * b[k];
  return chi2;
}

/* The Jacobian's columns are each term's amplitude and energy, from the last term to the first. So the result comes
 * last: the ground state's energy, or a constant's amplitude. */
static int amplitude_column(const lq_model *m, int j) { return 2 * (m->terms - 1 - j); }

/* After project(): the Jacobian in MATRIX, and the residual in VECTOR. */
static void linearise(const lq_model *m, const double amplitude[LQ_TERMS]) {
  double *residual = column(m, VECTOR, 0);
  memset(column(m, MATRIX, 0), 0, sizeof(double) * m->rows * m->parameters);
  memcpy(residual, m->data, m->points * sizeof *residual);
  for (int j = 0; j < m->terms; j++) {
    const double *value = column(m, VALUES, j);
    memcpy(column(m, MATRIX, amplitude_column(m, j)), value, m->points * sizeof *value);
    for (int k = 0; k < m->points; k++) residual[k] -= amplitude[j] * value[k];
    if (j == 0 && is_constant(m)) continue;
    const bool with_excited = j == 0 && m->terms > 1 && m->term[1] == LQ_EXCITED; /* whose energy moves with this one */
    double *by_energy = column(m, MATRIX, amplitude_column(m, j) + 1);
    const double energy = exp(m->log_energy[j]);
    for (int k = 0; k < m->points; k++)
      by_energy[k] =
        energy * (amplitude[j] * column(m, SLOPES, j)[k] + (with_excited ? amplitude[1] * column(m, SLOPES, 1)[k] : 0));
    lq_metric_apply(m->metric, m->points, by_energy);
    if (j == 0) continue;
    by_energy[m->points + j - 1] = 1 / prior_width;
    residual[m->points + j - 1] = prior_miss(m, j);
  }
}

/* One step, halved until it goes downhill. It returns how much lower; unless that is 0, project() is done for there. */
static double descend(lq_model *m, double amplitude[LQ_TERMS]) {
  double *x = column(m, VECTOR, 0);
  double from[LQ_TERMS];
  double step[LQ_TERMS] = { 0 };
  double size = 0;
  linearise(m, amplitude);
  if (!solve(m, m->rows, m->parameters, x)) return NAN;
  for (int j = is_constant(m); j < m->terms; j++) size = fmax(size, fabs(step[j] = x[amplitude_column(m, j) + 1]));
  if (size < 1e-13) return 0;
  memcpy(from, m->log_energy, sizeof from);
  for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
    for (int j = 0; j < m->terms; j++)
      m->log_energy[j] = from[j] + ldexp(step[j] * fmin(1, longest_step / size), -halvings);
    const double chi2 = project(m, amplitude);
    const double gain = m->chi2 - chi2;
    if (!(gain > 0)) continue;
    m->chi2 = chi2;
    return gain;
  }
  memcpy(m->log_energy, from, sizeof from);
  return 0;
}

/* After evaluate_term(): the size of a term on the slice number @p k, or 0 if the model lacks it. */
static double size_of(const lq_model *m, const double amplitude[LQ_TERMS], lq_term term, int k) {
  for (int j = 0; j < m->terms; j++)
    if (m->term[j] == term) return fabs(amplitude[j] * column(m, VALUES, j)[k]);
  return 0;
}

static double ground_share(const lq_model *m, const double amplitude[LQ_TERMS]) {
  double share = 0;
  for (int k = 0; k < m->points; k++) {
    const double ground = size_of(m, amplitude, LQ_GROUND, k);
    const double others = size_of(m, amplitude, LQ_EXCITED, k) + size_of(m, amplitude, LQ_BACKWARD, k);
    share = fmax(share, ground / (ground + others));
  }
  return share;
}

/* The second state is let fall more slowly than it was fitted to, from the first slice to the last. */
static double excited_remainder(const lq_model *m, const double amplitude[LQ_TERMS]) {
  const int first = m->points - 1;
  const double ratio = size_of(m, amplitude, LQ_EXCITED, first) / size_of(m, amplitude, LQ_GROUND, first);
  if (!(ratio > 0)) return 0;
  const double gap = slowest_gap * exp(m->log_energy[1]);
  const double fall = exp(gap * (m->metric->t[0] - m->metric->t[first]));
  const double share = m->metric->channel->any_sign ? ratio / fall : 1 / (1 + fall / ratio);
  return share * (is_constant(m) ? fabs(m->result) : gap);
}

/* With the Jacobian Q R, the last parameter is (the last column of Q) . rows / (the last entry of R). */
static bool finish(lq_model *m) {
  double amplitude[LQ_TERMS] = { 0 };
  double reflectors[LQ_MOST_PARAMETERS];
  double work[LAPACK_WORK];
  const int n = m->parameters;
  m->chi2 = project(m, amplitude);
  if (!isfinite(m->chi2)) return false;
  linearise(m, amplitude);
  m->q = column(m, MATRIX, 0);
  if (LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, m->rows, n, m->q, m->rows, reflectors, work, LAPACK_WORK) != 0)
    return false;
  const double last = column(m, MATRIX, n - 1)[n - 1];
  if (LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, m->rows, n, n, m->q, m->rows, reflectors, work, LAPACK_WORK) != 0)
    return false;
  if (is_constant(m)) {
    const double unit =
      (1 + m->metric->channel->decay.mirror) * exp(-evaluate_term(m, 0, column(m, VALUES, 0), column(m, SLOPES, 0)));
    m->result = amplitude[0] * unit;
    m->slope = unit / last;
  } else {
    m->result = energy_of(m, 0);
    m->slope = m->result / last;
  }
  for (int j = 0; j < m->terms; j++) evaluate_term(m, j, column(m, VALUES, j), column(m, SLOPES, j));
  m->ground_share = ground_share(m, amplitude);
  m->remainder = excited_remainder(m, amplitude);
  return isfinite(m->slope) && (is_constant(m) || (m->result > lightest && m->result < heaviest));
}

bool lq_model_minimise(lq_model *model) {
  double amplitude[LQ_TERMS] = { 0 };
  /* A resample's error is a small difference of two minima, so a given range gets all the digits. */
  const double enough = lq_range_is_given(model->metric->channel) ? 1e-12 : 1e-4;
  if (model->rows < model->parameters) return false;
  model->chi2 = project(model, amplitude);
  for (int step = 0; step < MOST_STEPS && isfinite(model->chi2); step++) {
    const double gain = descend(model, amplitude);
    if (isnan(gain) || (!is_constant(model) && energy_of(model, 0) < lightest)) return false;
    if (gain <= enough * fmin(1 + model->chi2, 100)) return finish(model);
  }
  return false;
}
