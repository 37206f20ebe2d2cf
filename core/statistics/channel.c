#include "core/statistics/channel.h"

#include "core/statistics/jackknife.h"

static bool is_residual_mass(const char *name) { return strcmp(name, "residual_mass") == 0; }

static lq_recipe recipe_of(const lq_correlators *set, const char *name) {
  if (is_residual_mass(name)) return (lq_recipe){ .rows = { LQ_ROW_MIDPOINT }, .needs = LQ_ROW_LOCAL_PION };
  if (strcmp(name, "rho") != 0 || lq_correlators_get(set, name)) return (lq_recipe){ .rows = { name } };
  /* A twist turns gx into the a1's channel, and leaves gxgt alone. */
  if (lq_correlators_get_traits(set)->twisted)
    return (lq_recipe){ .rows = { "mesons/gxgt", "mesons/gygt", "mesons/gzgt" } };
  return (lq_recipe){ .rows = { "mesons/gx", "mesons/gy", "mesons/gz" } };
}

/* The recipe on the first configuration that has all its rows, or one with no rows. */
static lq_recipe find_recipe(const lq_correlators *const *sets, int count, const char *name) {
  for (int i = 0; i < count && sets[i] && strcmp(name, "effective_mass") != 0; i++) {
    const lq_recipe recipe = recipe_of(sets[i], name);
    bool has = !recipe.needs || lq_correlators_get(sets[i], recipe.needs);
    for (int r = 0; r < LQ_MOST_ROWS && recipe.rows[r]; r++) has &= lq_correlators_get(sets[i], recipe.rows[r]) != NULL;
    if (has) return recipe;
  }
  return (lq_recipe){ 0 };
}

bool lq_ensemble_has(const lq_correlators *const *ensemble, int count, const char *name) {
  return ensemble && name && find_recipe(ensemble, count, name).rows[0];
}

lq_status lq_channel_init(lq_channel *channel, const lq_data *data, const char *name, bool whole) {
  const bool open = data->traits.open_time;
  const bool baryon = strstr(name, "nucleon") || strstr(name, "delta");
  const int parity = strstr(name, "axial_pion") ? -1 : 1;
  *channel = (lq_channel){ .data = data,
                           .decay = { data->length, open || baryon ? 0 : parity },
                           .constant = is_residual_mass(name),
                           .backward = baryon && !open,
                           .last = open ? data->length - 2 - data->traits.source_time : data->length / 2 };
  if (channel->decay.mirror < 0) channel->last--; /* the middle is zero */
  lq_recipe recipe = find_recipe(data->sets, data->count, name);
  if (!recipe.rows[0]) {
    lq_fail(LQ_ERR_ARGUMENT, "the ensemble has no correlator '%s' to fit; name one that was measured", name);
    return LQ_ERR_ARGUMENT;
  }
  recipe.fold = whole ? 0 : channel->decay.mirror;
  LQ_TRY(lq_sample_init(&channel->sample, data, &recipe));
  if (!channel->constant) return LQ_OK;
  g_auto(lq_sample) divisor = { 0 };
  LQ_TRY(lq_sample_init(&divisor, data, &(lq_recipe){ { recipe.needs }, recipe.rows[0], recipe.fold }));
  lq_sample_divide(&channel->sample, &divisor);
  return LQ_OK;
}

static double estimate(const lq_channel *channel, int from, int to, double first, double second) {
  return channel->constant ? (first + second) / 2 : lq_decay_mass(channel->decay, from, to, first / second);
}

double lq_channel_effective(const lq_channel *channel, int from, int to) {
  return estimate(channel, from, to, channel->sample.mean[from], channel->sample.mean[to]);
}

static double effective(const void *channel, int t, double here, double next) {
  return estimate(channel, t, t + 1, here, next);
}

/* Of the first @p count slices. They are NaN if the name is refused. */
static lq_status effective_masses(const lq_data *data, const char *name, int count, double *mass, double *error) {
  for (int t = 0; t < count; t++) mass[t] = error[t] = NAN;
  g_auto(lq_channel) channel = { 0 };
  LQ_TRY(lq_channel_init(&channel, data, name, false));
  const lq_sample *sample = &channel.sample;
  const int step = channel.constant ? 0 : 1;
  for (int t = 0; t < count && t + step <= channel.last; t++) {
    mass[t] = lq_channel_effective(&channel, t, t + step);
    error[t] = lq_jackknife_pair_error(sample, t, sample, t + step, effective, &channel);
  }
  return LQ_OK;
}

lq_status lq_ensemble_effective_mass_named(const lq_correlators *const *ensemble, int count,
                                           const lq_ensemble_options *options, const char *name, double *mass,
                                           double *error) {
  LQ_REQUIRE(name);
  LQ_REQUIRE(mass);
  LQ_REQUIRE(error);
  lq_data data;
  LQ_TRY(lq_data_init(&data, ensemble, count, options));
  return effective_masses(&data, name, data.length, mass, error);
}

const char *lq_hadron_name(lq_hadron hadron) {
  static const char *const names[] = { "pion", "rho", "nucleon" };
  return (unsigned)hadron < G_N_ELEMENTS(names) ? names[hadron] : NULL;
}

lq_status lq_ensemble_effective_mass(const lq_correlators *const *ensemble, int count,
                                     const lq_ensemble_options *options, lq_hadron hadron, double *mass,
                                     double *error) {
  LQ_REQUIRE(mass);
  LQ_REQUIRE(error);
  if (!lq_hadron_name(hadron)) return lq_fail(LQ_ERR_ARGUMENT, "the hadron is %d; give an lq_hadron", hadron);
  lq_data data;
  LQ_TRY(lq_data_init(&data, ensemble, count, options));
  return effective_masses(&data, lq_hadron_name(hadron), data.length / 2, mass, error);
}
