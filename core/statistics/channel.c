#include "core/statistics/channel.h"

#include "core/statistics/jackknife.h"
#include "core/statistics/ward.h"

static bool is_residual_mass(const char *name) { return strcmp(name, "residual_mass") == 0; }

static bool is_ward(const char *name, lq_ward_quantity *quantity) {
  *quantity = strcmp(name, "pcac_mass") == 0 ? LQ_PCAC_MASS : LQ_DECAY_CONSTANT;
  return *quantity == LQ_PCAC_MASS || strcmp(name, "pion_decay_constant") == 0;
}

/* The name with another last part. There are few such, and they last. */
static const char *sibling(const char *name, const char *part) {
  const char *slash = strrchr(name, '/');
  g_autofree char *whole = g_strdup_printf("%.*s%s", slash ? (int)(slash + 1 - name) : 0, name, part);
  return g_intern_string(whole);
}

static lq_recipe recipe_of(const lq_correlators *set, const char *name) {
  const lq_correlator_traits *traits = lq_correlators_get_traits(set);
  if (is_residual_mass(name)) return (lq_recipe){ .rows = { LQ_ROW_MIDPOINT }, .needs = { LQ_ROW_LOCAL_PION } };
  if ((strcmp(name, "rho") != 0 && !g_str_has_suffix(name, "/rho")) || lq_correlators_get(set, name))
    return (lq_recipe){ .rows = { name } };
  if (traits->staggered) return (lq_recipe){ .rows = { sibling(name, "staggered_mesons/vt") } };
  /* A twist turns gx into the a1's channel, and leaves gxgt alone. */
  if (traits->twisted)
    return (lq_recipe){ .rows = { sibling(name, "mesons/gxgt"), sibling(name, "mesons/gygt"),
                                  sibling(name, "mesons/gzgt") } };
  return (lq_recipe){ .rows = { sibling(name, "mesons/gx"), sibling(name, "mesons/gy"), sibling(name, "mesons/gz") } };
}

/* The recipe on the first configuration that has all its rows, or one with no rows. */
static lq_recipe find_recipe(const lq_correlators *const *sets, int count, const char *name) {
  if (g_str_has_suffix(name, "effective_mass") || g_str_has_prefix(name, LQ_ROWS_THREE_POINT)) return (lq_recipe){ 0 };
  for (int i = 0; i < count && sets[i]; i++) {
    const lq_recipe recipe = recipe_of(sets[i], name);
    bool has = !*recipe.needs || lq_correlators_get(sets[i], *recipe.needs);
    for (int r = 0; r < LQ_MOST_ROWS && recipe.rows[r]; r++) has &= lq_correlators_get(sets[i], recipe.rows[r]) != NULL;
    if (has) return recipe;
  }
  return (lq_recipe){ 0 };
}

bool lq_ensemble_has(const lq_correlators *const *ensemble, int count, const char *name) {
  lq_ward_quantity quantity = LQ_PCAC_MASS;
  if (!ensemble || !name) return false;
  if (!is_ward(name, &quantity)) return find_recipe(ensemble, count, name).rows[0];
  for (int i = 0; i < count && ensemble[i]; i++)
    if (lq_ward_has(ensemble[i], quantity)) return true;
  return false;
}

/* A staggered baryon comes back from the other side as itself, with a sign that alternates. */
static lq_decay decay_of(const lq_data *data, const char *name) {
  const lq_correlator_traits *traits = &data->traits;
  if (traits->open_time) return (lq_decay){ data->length, 0, false };
  if (!lq_row_is_baryon(name)) return (lq_decay){ data->length, strstr(name, "axial_pion") ? -1 : 1, false };
  return (lq_decay){ data->length, !traits->staggered ? 0 : traits->periodic_time ? 1 : -1, traits->staggered };
}

/* The slices beside the source have its contact terms. */
static lq_status sample_ward(lq_channel *channel, lq_ward_quantity quantity, bool folded) {
  lq_sample *sample = &channel->sample;
  channel->constant = true;
  channel->any_sign = quantity == LQ_PCAC_MASS;
  LQ_TRY(lq_ward_sample(sample, channel->data, quantity, folded));
  sample->mean[0] = sample->mean[1] = sample->mean[sample->length - 1] = NAN;
  return LQ_OK;
}

lq_status lq_channel_init(lq_channel *channel, const lq_data *data, const char *name, bool whole) {
  const bool open = data->traits.open_time;
  const lq_decay decay = decay_of(data, name);
  *channel = (lq_channel){ .data = data,
                           .decay = decay,
                           .constant = is_residual_mass(name),
                           .backward = !open && !decay.mirror,
                           .last = open ? data->length - 2 - data->traits.source_time : data->length / 2 };
  if (lq_mirror_at(decay, channel->last) < 0) channel->last--; /* the middle is zero */
  if (!lq_ensemble_has(data->sets, data->count, name)) {
    lq_fail(LQ_ERR_ARGUMENT, "the ensemble has no correlator '%s' to fit; name one that was measured", name);
    return LQ_ERR_ARGUMENT;
  }
  lq_ward_quantity quantity = LQ_PCAC_MASS;
  if (is_ward(name, &quantity)) return sample_ward(channel, quantity, !whole && !open);
  lq_recipe recipe = find_recipe(data->sets, data->count, name);
  if (!whole) recipe.fold = decay;
  LQ_TRY(lq_sample_init(&channel->sample, data, &recipe));
  if (!channel->constant) return LQ_OK;
  g_auto(lq_sample) divisor = { 0 };
  LQ_TRY(lq_sample_init(&divisor, data, &(lq_recipe){ { *recipe.needs }, { recipe.rows[0] }, recipe.fold }));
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
