/* Hadron masses. The model is A f(m, t) with one state. For any m the best amplitude is a projection, which leaves a
 * search in m alone. Every jackknife sample is fitted with the weights of the whole ensemble. */
#include "core/hadron/jackknife.h"

#include <math.h>

enum {
  BINS_PER_POINT = 5, /* with fewer, the covariance's small eigenvalues are mostly noise */
  SCAN_POINTS = 160,
  SECTION_STEPS = 60
};
static const double lightest = 1e-4, heaviest = 20;

const char *lq_hadron_name(lq_hadron hadron) {
  static const char *const names[] = { "pion", "rho", "nucleon" };
  return (unsigned)hadron < G_N_ELEMENTS(names) ? names[hadron] : NULL;
}

/* The hadron's correlator as [t][sample], which the caller frees; NaN if the ensemble lacks it. */
static lq_status hadron_samples(const lq_jackknife *jackknife, lq_hadron hadron, bool fold, double **out) {
  static const char *const rows[][3] = { { "pion" }, { "mesons/gx", "mesons/gy", "mesons/gz" }, { "nucleon" } };
  const int count = hadron == LQ_RHO ? 3 : 1;
  const long width = jackknife->bins + 1;
  const long length = jackknife->length;
  g_autofree double *samples = NULL;
  LQ_TRY(LQ_NEW_LOCAL(samples, lq_jackknife_size(jackknife)));
  LQ_TRY(LQ_NEW_LOCAL(*out, lq_jackknife_size(jackknife)));
  for (int row = 0; row < count; row++) {
    const bool present = lq_correlators_get(jackknife->ensemble[0], rows[hadron][row]);
    if (present) lq_jackknife_samples(jackknife, rows[hadron][row], samples);
    for (long t = 0; t < length; t++) {
      const long mirror = fold && hadron != LQ_NUCLEON ? (length - t) % length : t;
      for (long s = 0; s < width; s++)
        (*out)[t * width + s] += present ? (samples[t * width + s] + samples[mirror * width + s]) / (2 * count) : NAN;
    }
  }
  return LQ_OK;
}

static lq_status start(lq_jackknife *jackknife, const lq_correlators *const *ensemble, int count,
                       const lq_ensemble_options *options, lq_hadron hadron) {
  LQ_TRY(lq_jackknife_init(jackknife, ensemble, count, options));
  return lq_hadron_name(hadron) ? LQ_OK : lq_fail(LQ_ERR_ARGUMENT, "the hadron is %d; give an lq_hadron", hadron);
}

lq_status lq_ensemble_effective_mass(const lq_correlators *const *ensemble, int count,
                                     const lq_ensemble_options *options, lq_hadron hadron, double *mass,
                                     double *error) {
  LQ_REQUIRE(mass);
  LQ_REQUIRE(error);
  lq_jackknife jackknife;
  LQ_TRY(start(&jackknife, ensemble, count, options, hadron));
  const long width = jackknife.bins + 1;
  g_autofree double *samples = NULL;
  g_autofree double *masses = NULL;
  g_autofree double *c = NULL;
  LQ_TRY(hadron_samples(&jackknife, hadron, true, &samples));
  LQ_TRY(LQ_NEW_LOCAL(masses, width));
  LQ_TRY(LQ_NEW_LOCAL(c, jackknife.length));
  for (int t = 0; t < jackknife.length / 2; t++) {
    for (long s = 0; s < width; s++) {
      c[t] = samples[t * width + s];
      c[t + 1] = samples[(t + 1) * width + s];
      masses[s] = hadron == LQ_NUCLEON ? lq_finite_or_nan(log(c[t] / c[t + 1])) : lq_cosh_mass(c, t, jackknife.length);
    }
    mass[t] = masses[jackknife.bins];
    error[t] = lq_jackknife_error(&jackknife, masses);
  }
  return LQ_OK;
}

typedef struct problem {
  int tmin;
  long points;
  int period;     /* the length for a cosh, 0 for an exponential */
  double *factor; /* L, row by row, of the covariance L L^T */
  double *data, *shape;
} problem;

static void problem_clear(problem *p) {
  g_free(p->factor);
  g_free(p->data);
  g_free(p->shape);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(problem, problem_clear)

/* Cholesky's factor of the covariance of @p samples, or of its diagonal. False if that is singular. */
static bool factorise(problem *p, const lq_jackknife *jackknife, const double *samples, bool correlated) {
  const long n = p->points;
  const long width = jackknife->bins + 1;
  for (long i = 0; i < n; i++)
    for (long j = 0; j <= i; j++) {
      const double entry =
        correlated || i == j ? lq_jackknife_covariance(jackknife, samples + i * width, samples + j * width) : 0;
      double rest = entry;
      for (long k = 0; k < j; k++) rest -= p->factor[i * n + k] * p->factor[j * n + k];
      if (i == j && !(rest > 1e-10 * entry)) return false;
      p->factor[i * n + j] = i == j ? sqrt(rest) : rest / p->factor[j * n + j];
    }
  return true;
}

/* Without errors, each point gets the same relative weight. */
static void weigh_by_size(problem *p, const double *samples, long width) {
  memset(p->factor, 0, sizeof(double) * p->points * p->points);
  for (long i = 0; i < p->points; i++) p->factor[i * p->points + i] = fabs(samples[i * width + width - 1]);
}

/* v <- L^-1 v */
static void whiten(const problem *p, double *v) {
  for (long i = 0; i < p->points; i++) {
    for (long k = 0; k < i; k++) v[i] -= p->factor[i * p->points + k] * v[k];
    v[i] /= p->factor[i * p->points + i];
  }
}

static double chi2(const problem *p, double mass) {
  /* Scale the shape so that its largest point is about 1. */
  const int nearest = p->period ? MIN(p->tmin, p->period - p->tmin - (int)p->points + 1) : p->tmin;
  for (int i = 0; i < p->points; i++) {
    const int t = p->tmin + i;
    p->shape[i] = exp(-mass * (t - nearest)) + (p->period ? exp(-mass * (p->period - t - nearest)) : 0);
  }
  whiten(p, p->shape);
  double overlap = 0;
  double norm = 0;
  for (int i = 0; i < p->points; i++) {
    overlap += p->shape[i] * p->data[i];
    norm += p->shape[i] * p->shape[i];
  }
  double sum = 0;
  for (int i = 0; i < p->points; i++) {
    const double miss = p->data[i] - overlap / norm * p->shape[i];
    sum += miss * miss;
  }
  return sum;
}

static double scan_mass(int point) { return lightest * pow(heaviest / lightest, (double)point / SCAN_POINTS); }

/* A scan for the deepest valley, then golden sections. NaN if chi2 only falls toward an end of the scan. */
static double best_mass(const problem *p) {
  int best = 0;
  double least = INFINITY;
  for (int point = 0; point <= SCAN_POINTS; point++) {
    const double value = chi2(p, scan_mass(point));
    if (!(value < least)) continue;
    least = value;
    best = point;
  }
  if (best == 0 || best == SCAN_POINTS) return NAN;
  double low = scan_mass(best - 1);
  double high = scan_mass(best + 1);
  for (int step = 0; step < SECTION_STEPS; step++) {
    const double cut = (high - low) * (3 - sqrt(5)) / 2;
    if (chi2(p, low + cut) < chi2(p, high - cut))
      high -= cut;
    else
      low += cut;
  }
  return (low + high) / 2;
}

/* @p samples starts at fit->tmin, and is rescaled. */
static lq_status fit_samples(const lq_jackknife *jackknife, double *samples, int period, lq_mass_fit *fit) {
  const long n = fit->tmax - fit->tmin + 1;
  const long width = jackknife->bins + 1;
  g_auto(problem) p = { .tmin = fit->tmin, .points = n, .period = period };
  g_autofree double *masses = NULL;
  LQ_TRY(LQ_NEW_LOCAL(p.factor, n * n));
  LQ_TRY(LQ_NEW_LOCAL(p.data, n));
  LQ_TRY(LQ_NEW_LOCAL(p.shape, n));
  LQ_TRY(LQ_NEW_LOCAL(masses, width));
  const double unit = lq_unit_of(samples[width - 1]);
  for (long i = 0; i < n * width; i++) samples[i] /= unit;
  fit->correlated = !jackknife->options.uncorrelated && jackknife->bins >= BINS_PER_POINT * n &&
                    factorise(&p, jackknife, samples, true);
  const bool has_errors = fit->correlated || factorise(&p, jackknife, samples, false);
  if (!has_errors) weigh_by_size(&p, samples, width);
  for (long s = 0; s < width; s++) {
    for (long i = 0; i < n; i++) p.data[i] = samples[i * width + s];
    whiten(&p, p.data);
    masses[s] = best_mass(&p);
  }
  fit->mass = masses[jackknife->bins];
  fit->error = lq_jackknife_error(jackknife, masses);
  if (has_errors && n > 2) fit->chi2_per_dof = chi2(&p, fit->mass) / (double)(n - 2);
  return LQ_OK;
}

lq_status lq_ensemble_fit(const lq_correlators *const *ensemble, int count, const lq_ensemble_options *options,
                          lq_hadron hadron, lq_mass_fit *fit) {
  LQ_REQUIRE(fit);
  lq_jackknife jackknife;
  LQ_TRY(start(&jackknife, ensemble, count, options, hadron));
  const int half = jackknife.length / 2;
  lq_mass_fit ours = { sizeof ours, NAN, NAN, NAN, jackknife.options.tmin, jackknife.options.tmax, false };
  /* Beyond the middle runs the nucleon's partner of the other parity, and folding would count a meson's slices twice.
   */
  if (hadron == LQ_NUCLEON) ours.tmax = MIN(ours.tmax, half);
  g_autofree double *samples = NULL;
  LQ_TRY(hadron_samples(&jackknife, hadron, ours.tmax <= half, &samples));
  if (ours.tmax > ours.tmin)
    LQ_TRY(fit_samples(&jackknife, samples + (long)ours.tmin * (jackknife.bins + 1),
                       hadron == LQ_NUCLEON ? 0 : jackknife.length, &ours));
  return LQ_WRITE_STRUCT(fit, &ours);
}
