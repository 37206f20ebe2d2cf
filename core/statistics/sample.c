#include "core/statistics/sample.h"

static lq_status read_options(int count, int length, const lq_ensemble_options *given, lq_ensemble_options *options) {
  LQ_TRY(LQ_READ_STRUCT(options, given));
  if (count < 1) return lq_fail(LQ_ERR_ARGUMENT, "the ensemble has %d configurations; give at least one", count);
  if (options->bin < 0 || options->bin > count)
    return lq_fail(LQ_ERR_ARGUMENT, "a bin of %d does not suit %d configuration%s; give 1 to %d", options->bin, count,
                   count == 1 ? "" : "s", count);
  if (options->states < 0 || options->states > 2)
    return lq_fail(LQ_ERR_ARGUMENT, "cannot fit %d states; give 1 or 2", options->states);
  if (options->tmin == 0 && options->tmax == 0) return LQ_OK;
  if (options->tmin < 0 || options->tmax <= options->tmin || options->tmax >= length)
    return lq_fail(LQ_ERR_ARGUMENT, "cannot fit from t = %d to %d; give two or more of the time slices 0 to %d",
                   options->tmin, options->tmax, length - 1);
  if (options->states == 2 && options->tmax - options->tmin < 3)
    return lq_fail(LQ_ERR_ARGUMENT, "cannot fit two states from t = %d to %d; give four or more time slices",
                   options->tmin, options->tmax);
  return LQ_OK;
}

lq_status lq_ensemble_check(int count, int length, const lq_ensemble_options *options) {
  lq_ensemble_options complete;
  return read_options(count, length, options, &complete);
}

static bool alike(const lq_correlators *a, const lq_correlators *b) {
  const lq_correlator_traits *x = lq_correlators_get_traits(a);
  const lq_correlator_traits *y = lq_correlators_get_traits(b);
  return lq_correlators_length(a) == lq_correlators_length(b) && x->staggered == y->staggered &&
         x->twisted == y->twisted && x->open_time == y->open_time && x->ca == y->ca &&
         (!x->open_time || x->source_time == y->source_time);
}

lq_status lq_data_init(lq_data *data, const lq_correlators *const *sets, int count,
                       const lq_ensemble_options *options) {
  LQ_REQUIRE(sets);
  for (int i = 0; i < count; i++) LQ_REQUIRE(sets[i]);
  *data = (lq_data){ .sets = sets, .count = count, .length = count > 0 ? lq_correlators_length(sets[0]) : 0 };
  LQ_TRY(read_options(count, data->length, options, &data->options));
  data->traits = *lq_correlators_get_traits(sets[0]);
  const char *const *names = data->options.names;
  for (int i = 1; i < count; i++) {
    if (alike(sets[i], sets[0])) continue;
    const char *name = names && names[i] ? names[i] : "it";
    return lq_fail(LQ_ERR_ARGUMENT,
                   "configuration %d has other correlators than the first: %s differs in its length, quarks or "
                   "boundary in time; measure all alike",
                   i + 1, name);
  }
  return LQ_OK;
}

static bool has_values(const lq_correlators *set, const char *name) {
  const double *row = lq_correlators_get(set, name);
  for (int t = 0; row && t < lq_correlators_length(set); t++)
    if (!isnan(row[t])) return true;
  return false;
}

static int row_count(const lq_recipe *recipe) {
  int count = 0;
  while (count < LQ_MOST_ROWS && recipe->rows[count]) count++;
  return count;
}

static bool takes_part(const lq_correlators *set, const lq_recipe *recipe) {
  for (int r = 0; r < row_count(recipe); r++)
    if (!has_values(set, recipe->rows[r])) return false;
  for (size_t r = 0; r < G_N_ELEMENTS(recipe->needs); r++)
    if (recipe->needs[r] && !has_values(set, recipe->needs[r])) return false;
  return true;
}

static void gather(lq_sample *s, const lq_data *data, const lq_recipe *recipe) {
  const int rows = row_count(recipe);
  for (int i = 0; i < s->count; i++)
    for (int r = 0; r < rows; r++) {
      const double *row = lq_correlators_get(data->sets[s->index[i]], recipe->rows[r]);
      for (int t = 0; t < s->length; t++) {
        const int mirror = t ? lq_mirror_at(recipe->fold, t) : 0;
        lq_sample_at(s, t)[i] += (mirror ? (row[t] + mirror * row[s->length - t]) / 2 : row[t]) / rows;
      }
    }
}

static double unit_of(double value) { return isnormal(value) ? ldexp(1, ilogb(value)) : 1; }

/* Sums are of differences from the first configuration, so that equal ones deviate by exactly zero. */
void lq_sample_centre(lq_sample *sample, int t) {
  const lq_sample *s = sample;
  double *x = lq_sample_at(s, t);
  double largest = 0;
  double excess = 0;
  for (int i = 0; i < s->count; i++) {
    largest = fmax(largest, fabs(x[i]));
    excess += x[i] - x[0];
  }
  s->mean[t] = s->count ? lq_finite_or_nan(x[0] + excess / s->count) : NAN;
  s->unit[t] = unit_of(largest);
  for (int i = 0; i < s->count; i++) x[i] = (x[i] - s->mean[t]) / s->unit[t];
}

static lq_status allocate_values(lq_sample *sample) {
  LQ_TRY(LQ_NEW_LOCAL(sample->mean, sample->length));
  LQ_TRY(LQ_NEW_LOCAL(sample->unit, sample->length));
  LQ_TRY(LQ_NEW_LOCAL(sample->deviation, (size_t)sample->length * (size_t)sample->count));
  return LQ_NEW_LOCAL(sample->scratch, sample->count);
}

lq_status lq_sample_like(lq_sample *sample, const lq_sample *model) {
  *sample = (lq_sample){ .count = model->count, .length = model->length, .bin = model->bin };
  LQ_TRY(LQ_NEW_LOCAL(sample->index, sample->count));
  LQ_TRY(LQ_NEW_LOCAL(sample->stream, sample->count));
  memcpy(sample->index, model->index, sample->count * sizeof *sample->index);
  memcpy(sample->stream, model->stream, sample->count * sizeof *sample->stream);
  return allocate_values(sample);
}

lq_status lq_sample_init(lq_sample *sample, const lq_data *data, const lq_recipe *recipe) {
  *sample = (lq_sample){ .length = data->length, .bin = data->options.bin };
  LQ_TRY(LQ_NEW_LOCAL(sample->index, data->count));
  LQ_TRY(LQ_NEW_LOCAL(sample->stream, data->count));
  for (int i = 0; i < data->count; i++) {
    if (!takes_part(data->sets[i], recipe)) continue;
    sample->stream[sample->count] = data->options.stream ? data->options.stream[i] : 0;
    sample->index[sample->count++] = i;
  }
  LQ_TRY(allocate_values(sample));
  gather(sample, data, recipe);
  for (int t = 0; t < data->length; t++) lq_sample_centre(sample, t);
  return LQ_OK;
}

void lq_sample_clear(lq_sample *sample) {
  g_free(sample->index);
  g_free(sample->stream);
  g_free(sample->mean);
  g_free(sample->unit);
  g_free(sample->deviation);
  g_free(sample->scratch);
}

void lq_sample_divide(lq_sample *sample, const lq_sample *divisor) {
  for (int t = 0; t < sample->length; t++) {
    const double above = sample->mean[t] / sample->unit[t];
    const double below = divisor->mean[t] / divisor->unit[t];
    double *x = lq_sample_at(sample, t);
    for (int i = 0; i < sample->count; i++) x[i] = (x[i] - above / below * lq_sample_at(divisor, t)[i]) / below;
    sample->mean[t] = lq_finite_or_nan(sample->mean[t] / divisor->mean[t]);
    sample->unit[t] /= divisor->unit[t];
  }
}
