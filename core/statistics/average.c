/* The mean and error of every row of an ensemble. */
#include "core/statistics/jackknife.h"
#include "core/statistics/ward.h"

static lq_status average_row(const lq_data *data, const char *name, lq_correlators *mean, lq_correlators *error) {
  g_auto(lq_sample) sample = { 0 };
  double *errors = NULL;
  LQ_TRY(lq_sample_init(&sample, data, &(lq_recipe){ .rows = { name } }));
  LQ_TRY(lq_correlators_set(mean, name, sample.mean));
  LQ_TRY(lq_correlators_row(error, name, &errors));
  for (int t = 0; t < data->length; t++)
    errors[t] = sample.unit[t] * lq_jackknife_mean_error(&sample, lq_sample_at(&sample, t));
  return LQ_OK;
}

static double effective_mass(const void *mean, int t, double here, double next) {
  return lq_effective_mass_entry(mean, t, here, next);
}

static double ratio(G_GNUC_UNUSED const void *mean, G_GNUC_UNUSED int t, double above, double below) {
  return lq_finite_or_nan(above / below);
}

/* Rows that are a function of the means first(t) and second(t + step). */
static const struct derived {
  const char *name, *first, *second;
  int step;
  lq_pair_function *function;
} derived_rows[] = {
  { "effective_mass", "pion", "pion", 1, effective_mass },
  { LQ_ROWS_POINT_SINK "effective_mass", LQ_ROWS_POINT_SINK "pion", LQ_ROWS_POINT_SINK "pion", 1, effective_mass },
  { "residual_mass", LQ_ROW_MIDPOINT, LQ_ROW_LOCAL_PION, 0, ratio },
};

static lq_status derive_row(const lq_data *data, const struct derived *row, lq_correlators *mean,
                            lq_correlators *error) {
  g_auto(lq_sample) first = { 0 };
  g_auto(lq_sample) second = { 0 };
  double *values = NULL;
  double *errors = NULL;
  LQ_TRY(lq_sample_init(&first, data, &(lq_recipe){ .rows = { row->first }, .needs = { row->second } }));
  LQ_TRY(lq_sample_init(&second, data, &(lq_recipe){ .rows = { row->second }, .needs = { row->first } }));
  LQ_TRY(lq_correlators_row(mean, row->name, &values));
  LQ_TRY(lq_correlators_row(error, row->name, &errors));
  for (int t = 0; t < data->length; t++) {
    const int u = (t + row->step) % data->length;
    values[t] = row->function(mean, t, first.mean[t], second.mean[u]);
    errors[t] = lq_jackknife_pair_error(&first, t, &second, u, row->function, mean);
  }
  return LQ_OK;
}

static lq_status average(const lq_data *data, lq_correlators *mean, lq_correlators *error) {
  LQ_TRY(lq_correlators_set_traits(mean, &data->traits));
  LQ_TRY(lq_correlators_set_traits(error, &data->traits));
  const char *name = NULL;
  for (int i = 0; i < data->count; i++)
    for (int r = 0; (name = lq_correlators_name(data->sets[i], r)); r++)
      if (!lq_correlators_get(mean, name)) LQ_TRY(average_row(data, name, mean, error));
  for (const struct derived *row = derived_rows; row < derived_rows + G_N_ELEMENTS(derived_rows); row++)
    if (lq_correlators_get(mean, row->first) && lq_correlators_get(mean, row->second))
      LQ_TRY(derive_row(data, row, mean, error));
  if (!lq_ward_has(mean, LQ_PCAC_MASS)) return LQ_OK;
  double *values = NULL;
  double *errors = NULL;
  LQ_TRY(lq_correlators_row(mean, "pcac_mass", &values));
  LQ_TRY(lq_correlators_row(error, "pcac_mass", &errors));
  return lq_ward_pcac_mass(data, values, errors);
}

lq_status lq_ensemble_average(const lq_correlators *const *ensemble, int count, const lq_ensemble_options *options,
                              lq_correlators **mean, lq_correlators **error) {
  LQ_REQUIRE(mean);
  LQ_REQUIRE(error);
  *mean = *error = NULL;
  lq_data data;
  g_autoptr(lq_correlators) means = NULL;
  g_autoptr(lq_correlators) errors = NULL;
  LQ_TRY(lq_data_init(&data, ensemble, count, options));
  LQ_TRY(lq_correlators_new(data.length, &means));
  LQ_TRY(lq_correlators_new(data.length, &errors));
  LQ_TRY(average(&data, means, errors));
  *mean = g_steal_pointer(&means);
  *error = g_steal_pointer(&errors);
  return LQ_OK;
}
