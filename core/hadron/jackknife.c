/* Means and errors over an ensemble. */
#include "core/hadron/jackknife.h"

#include <math.h>

static lq_status read_options(int count, int length, const lq_ensemble_options *given, lq_ensemble_options *options) {
  LQ_TRY(LQ_READ_STRUCT(options, given));
  if (count < 1) return lq_fail(LQ_ERR_ARGUMENT, "the ensemble has %d configurations; give at least one", count);
  if (options->bin == 0) options->bin = 1;
  if (options->bin < 0 || options->bin > count)
    return lq_fail(LQ_ERR_ARGUMENT, "a bin of %d does not suit %d configuration%s; give 1 to %d", options->bin, count,
                   count == 1 ? "" : "s", count);
  if (options->tmin == 0 && options->tmax == 0) {
    options->tmin = length / 4;
    options->tmax = length / 2;
  }
  if (options->tmin < 0 || options->tmax <= options->tmin || options->tmax >= length)
    return lq_fail(LQ_ERR_ARGUMENT, "cannot fit from t = %d to %d; give two or more of the time slices 0 to %d",
                   options->tmin, options->tmax, length - 1);
  return LQ_OK;
}

lq_status lq_ensemble_check(int count, int length, const lq_ensemble_options *options) {
  lq_ensemble_options complete;
  return read_options(count, length, options, &complete);
}

static bool has_rows_of(const lq_correlators *a, const lq_correlators *b) {
  for (int i = 0; lq_correlators_name(b, i); i++)
    if (!lq_correlators_get(a, lq_correlators_name(b, i))) return false;
  return lq_correlators_length(a) == lq_correlators_length(b);
}

lq_status lq_jackknife_init(lq_jackknife *jackknife, const lq_correlators *const *ensemble, int count,
                            const lq_ensemble_options *options) {
  LQ_REQUIRE(ensemble);
  *jackknife = (lq_jackknife){ .ensemble = ensemble, .count = count };
  for (int i = 0; i < count; i++) {
    LQ_REQUIRE(ensemble[i]);
    if (!has_rows_of(ensemble[i], ensemble[0]) || !has_rows_of(ensemble[0], ensemble[i]))
      return lq_fail(LQ_ERR_ARGUMENT, "configuration %d has other correlators than the first; measure all alike",
                     i + 1);
  }
  if (count > 0) jackknife->length = lq_correlators_length(ensemble[0]);
  LQ_TRY(read_options(count, jackknife->length, options, &jackknife->options));
  const int bins = count / MAX(jackknife->options.bin, 1);
  jackknife->bins = bins > 1 ? bins : 0;
  return LQ_OK;
}

static int bin_start(const lq_jackknife *jackknife, int bin) {
  return (int)((long)bin * jackknife->count / jackknife->bins);
}

/* Add up the differences from the first configuration, so that equal configurations give an error of exactly zero. */
static void add_differences(const lq_jackknife *jackknife, const char *name, int first, int end, double *sums) {
  const double *origin = lq_correlators_get(jackknife->ensemble[0], name);
  for (int i = first; i < end; i++) {
    const double *row = lq_correlators_get(jackknife->ensemble[i], name);
    for (long t = 0; t < jackknife->length; t++) sums[t * (jackknife->bins + 1)] += row[t] - origin[t];
  }
}

void lq_jackknife_samples(const lq_jackknife *jackknife, const char *name, double *samples) {
  const int bins = jackknife->bins;
  const int count = jackknife->count;
  memset(samples, 0, lq_jackknife_size(jackknife) * sizeof *samples);
  for (int bin = 0; bin < bins; bin++)
    add_differences(jackknife, name, bin_start(jackknife, bin), bin_start(jackknife, bin + 1), samples + bin);
  add_differences(jackknife, name, 0, count, samples + bins);
  const double *origin = lq_correlators_get(jackknife->ensemble[0], name);
  for (long t = 0; t < jackknife->length; t++) {
    double *sums = samples + t * (bins + 1);
    for (int bin = 0; bin < bins; bin++)
      sums[bin] =
        origin[t] + (sums[bins] - sums[bin]) / (count - bin_start(jackknife, bin + 1) + bin_start(jackknife, bin));
    sums[bins] = origin[t] + sums[bins] / count;
  }
}

/* A bin of m configurations out of n has the weight (n / m - 1) / bins, which for equal bins is the usual one. */
static double covariance_in(const lq_jackknife *jackknife, const double *a, const double *b, double unit) {
  const int bins = jackknife->bins;
  double sum = 0;
  for (int bin = 0; bin < bins; bin++) {
    const double weight = (double)jackknife->count / (bin_start(jackknife, bin + 1) - bin_start(jackknife, bin)) - 1;
    sum += weight * ((a[bin] - a[bins]) / unit) * ((b[bin] - b[bins]) / unit);
  }
  return bins ? sum / bins : NAN;
}

double lq_jackknife_covariance(const lq_jackknife *jackknife, const double *a, const double *b) {
  return covariance_in(jackknife, a, b, 1);
}

double lq_unit_of(double value) { return isnormal(value) ? ldexp(1, ilogb(value)) : 1; }

double lq_jackknife_error(const lq_jackknife *jackknife, const double *samples) {
  double largest = 0;
  for (int sample = 0; sample <= jackknife->bins; sample++) largest = fmax(largest, fabs(samples[sample]));
  const double unit = lq_unit_of(largest);
  return unit * sqrt(covariance_in(jackknife, samples, samples, unit));
}

/* Each sample as a set of its own, with the derived rows computed from its means. */
static lq_status resample(const lq_jackknife *jackknife, lq_correlators **sets, double *samples) {
  const int count = jackknife->bins + 1;
  for (int sample = 0; sample < count; sample++) LQ_TRY(lq_correlators_new(jackknife->length, &sets[sample]));
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(jackknife->ensemble[0], i)); i++) {
    lq_jackknife_samples(jackknife, name, samples);
    for (int sample = 0; sample < count; sample++) {
      double *row = NULL;
      LQ_TRY(lq_correlators_row(sets[sample], name, &row));
      for (long t = 0; t < jackknife->length; t++) row[t] = samples[t * count + sample];
    }
  }
  for (int sample = 0; sample < count; sample++) LQ_TRY(lq_correlators_derive(sets[sample]));
  return LQ_OK;
}

/* Fills the empty @p sets, the last of which is the mean. */
static lq_status average(const lq_jackknife *jackknife, lq_correlators **sets, lq_correlators **out) {
  const int count = jackknife->bins + 1;
  g_autofree double *samples = NULL;
  g_autoptr(lq_correlators) error = NULL;
  LQ_TRY(LQ_NEW_LOCAL(samples, lq_jackknife_size(jackknife)));
  LQ_TRY(resample(jackknife, sets, samples));
  LQ_TRY(lq_correlators_new(jackknife->length, &error));
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(sets[0], i)); i++) {
    double *errors = NULL;
    LQ_TRY(lq_correlators_row(error, name, &errors));
    for (int sample = 0; sample < count; sample++) {
      const double *row = lq_correlators_get(sets[sample], name);
      for (long t = 0; t < jackknife->length; t++) samples[t * count + sample] = row[t];
    }
    for (long t = 0; t < jackknife->length; t++) errors[t] = lq_jackknife_error(jackknife, samples + t * count);
  }
  *out = g_steal_pointer(&error);
  return LQ_OK;
}

lq_status lq_ensemble_average(const lq_correlators *const *ensemble, int count, const lq_ensemble_options *options,
                              lq_correlators **mean, lq_correlators **error) {
  LQ_REQUIRE(mean);
  LQ_REQUIRE(error);
  *mean = *error = NULL;
  lq_jackknife jackknife;
  LQ_TRY(lq_jackknife_init(&jackknife, ensemble, count, options));
  g_autofree lq_correlators **sets = NULL;
  LQ_TRY(LQ_NEW_LOCAL(sets, (size_t)jackknife.bins + 1));
  const lq_status status = average(&jackknife, sets, error);
  if (status == LQ_OK) *mean = g_steal_pointer(&sets[jackknife.bins]);
  for (int sample = 0; sample <= jackknife.bins; sample++) lq_correlators_free(sets[sample]);
  return status;
}
