/* Means of a table's columns, and functions of them, with the errors of jackknife.h. */
#include "core/statistics/jackknife.h"

/* The columns are the sample's time slices, all in the unit 1. */
static lq_status sample_table(lq_sample *sample, const double *const *members, int count, size_t width,
                              const lq_ensemble_options *given) {
  lq_ensemble_options options;
  LQ_TRY(LQ_READ_STRUCT(&options, given));
  LQ_TRY(lq_ensemble_check(count, 0, &(lq_ensemble_options){ sizeof options, .bin = options.bin }));
  if (width > G_MAXINT) {
    lq_fail(LQ_ERR_ARGUMENT, "the table has %zu columns; average fewer at a time", width);
    return LQ_ERR_ARGUMENT;
  }
  for (int i = 0; i < count; i++) LQ_REQUIRE(members[i]);
  *sample = (lq_sample){ .count = count, .length = (int)width, .bin = options.bin };
  LQ_TRY(LQ_NEW_LOCAL(sample->stream, count));
  LQ_TRY(LQ_NEW_LOCAL(sample->mean, width));
  LQ_TRY(LQ_NEW_LOCAL(sample->deviation, width * (size_t)count));
  LQ_TRY(LQ_NEW_LOCAL(sample->scratch, count));
  if (options.stream) memcpy(sample->stream, options.stream, (size_t)count * sizeof *sample->stream);
  for (int k = 0; k < sample->length; k++) {
    double excess = 0;
    for (int i = 1; i < count; i++) excess += members[i][k] - members[0][k];
    sample->mean[k] = lq_finite_or_nan(members[0][k] + excess / count);
    for (int i = 0; i < count; i++) lq_sample_at(sample, k)[i] = members[i][k] - sample->mean[k];
  }
  return LQ_OK;
}

lq_status lq_table_average(const double *const *members, int count, size_t width, const lq_ensemble_options *options,
                           double *mean, double *error) {
  LQ_REQUIRE(members);
  LQ_REQUIRE(mean);
  LQ_REQUIRE(error);
  g_auto(lq_sample) sample = { 0 };
  LQ_TRY(sample_table(&sample, members, count, width, options));
  for (int k = 0; k < sample.length; k++) {
    mean[k] = sample.mean[k];
    error[k] = lq_jackknife_mean_error(&sample, lq_sample_at(&sample, k));
  }
  return LQ_OK;
}

/* The resamples' scatter is about their own mean, which a function moves away from the whole ensemble's value. */
static double error_of_result(const lq_sample *sample, const double *resampled, size_t stride) {
  const size_t bins = (size_t)lq_jackknife_count(sample);
  double excess = 0;
  for (size_t b = 0; b < bins; b++) excess += resampled[b * stride] - resampled[0];
  for (size_t b = 0; b < bins; b++) sample->scratch[b] = resampled[b * stride] - resampled[0] - excess / (double)bins;
  return isfinite(excess) ? lq_jackknife_error(sample, sample->scratch) : NAN;
}

lq_status lq_table_derive(const double *const *members, int count, size_t width, const lq_ensemble_options *options,
                          lq_derive_fn derive, void *user, size_t results, double *value, double *error) {
  LQ_REQUIRE(members);
  LQ_REQUIRE(derive);
  LQ_REQUIRE(value);
  LQ_REQUIRE(error);
  g_auto(lq_sample) sample = { 0 };
  g_autofree double *means = NULL;
  g_autofree double *resampled = NULL; /* [bin][result] */
  LQ_TRY(sample_table(&sample, members, count, width, options));
  const int bins = lq_jackknife_count(&sample);
  LQ_TRY(LQ_NEW_LOCAL(means, width));
  LQ_TRY(LQ_NEW_LOCAL(resampled, (size_t)bins * results));
  derive(user, sample.mean, value);
  for (int b = 0; b < bins; b++) {
    for (int k = 0; k < sample.length; k++)
      means[k] = sample.mean[k] + lq_jackknife_shift(&sample, lq_sample_at(&sample, k), b);
    derive(user, means, resampled + (size_t)b * results);
  }
  for (size_t r = 0; r < results; r++)
    error[r] = bins && isfinite(value[r]) ? error_of_result(&sample, resampled + r, results) : NAN;
  return LQ_OK;
}
