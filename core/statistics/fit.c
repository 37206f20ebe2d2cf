/* Which ranges and models are fitted to a correlator. */
#include "core/statistics/jackknife.h"
#include "core/statistics/quality.h"
#include "core/statistics/trials.h"

enum { SHAPES = 8 /* one or two states, with or without each partner */, ENDS = 3 };

/* A fit counts if its ground state is this part of the correlator somewhere. Else it has made one up from the noise. */
static const double least_ground_share = 0.7;

/* Some short range fits any data, so a chosen one has at least this part of the slices with a signal. */
static const double shortest_range = 0.4;

/* A part of the correlator that a model may leave out. */
static const double negligible = 0.05;

/* Without errors, a partner is real if it lowers chi-squared by this factor. */
static const double decisive = 1e-4;

/* Whether the channel and the options allow the model number @p index for a range that ends at @p tmax. A backward
 * state shows only near the middle, and beyond that there is no doing without it. */
static bool shape_of(const lq_channel *c, int index, int tmax, lq_fit_trial *shape) {
  const int states = c->data->options.states ? c->data->options.states : lq_range_is_given(c);
  *shape = (lq_fit_trial){ .tmax = tmax, .states = 1 + index % 2, .oscillating = index & 2, .backward = index & 4 };
  if (states && shape->states != states) return false;
  if (shape->oscillating && !c->data->traits.staggered) return false;
  if (c->backward && tmax > c->last) return shape->backward;
  return !shape->backward || (c->backward && 3 * tmax > 2 * c->last);
}

/* Whether a backward state as heavy and as strong as the baryon would matter even on the first slice. Then the two
 * flatten each other, and can pass for one much lighter state. */
static bool ignores_backward(const lq_channel *c, const lq_fit_trial *shape, double mass) {
  return c->backward && !shape->backward && exp(-mass * (c->decay.length - 2 * shape->tmin)) > negligible;
}

/* A chosen range needs more slices than its model has amplitudes and free energies, or nothing would test it. */
static void try_range(lq_model *model, int points, double *scratch, lq_fit_trials *trials) {
  const lq_metric *metric = model->metric;
  const bool given = lq_range_is_given(metric->channel);
  double least_chi2 = INFINITY;
  double one_state_error = NAN;
  for (int index = 0; index < SHAPES; index++) {
    lq_fit_trial trial;
    if (!shape_of(metric->channel, index, metric->t[0], &trial)) continue;
    trial.tmin = metric->t[points - 1];
    lq_model_start(model, points, &trial);
    const bool tested = model->rows > model->parameters + (metric->exact ? model->terms - 1 : 0);
    const bool optional = trial.oscillating || (trial.backward && trial.tmax <= metric->channel->last);
    if ((!tested && (!given || optional)) || !lq_model_minimise(model)) continue;
    if (((!given && !metric->channel->any_sign) || trial.backward) && model->ground_share < least_ground_share)
      continue;
    if (!given && ignores_backward(metric->channel, &trial, model->result)) continue;
    if (metric->exact) {
      if (!(model->chi2 < decisive * least_chi2 && least_chi2 > 1)) continue;
      least_chi2 = model->chi2;
      trials->count = 0;
    }
    const double gap = exp(model->log_energy[1]);
    const double remainder = model->remainder;
    lq_quality_assess(model, scratch, &trial);
    /* Where two states can mimic a change of the mass, the linear error has no bound. But the second cannot move the
     * mass by more than its gap. */
    if (trial.states == 1) one_state_error = trial.error;
    if (trial.states == 2 && trial.error > hypot(gap, one_state_error)) trial.error = hypot(gap, one_state_error);
    if (isfinite(trial.weight)) trials->fits[trials->count++] = (lq_tried_fit){ trial, remainder };
  }
}

/* The ranges that end on the last of the first @p count slices. */
static lq_status try_end(const lq_channel *c, const lq_slices *slices, int count, lq_fit_trials *trials,
                         lq_mass_fit *fit) {
  g_auto(lq_metric) metric = { 0 };
  g_auto(lq_model) model = { 0 };
  g_autofree double *scratch = NULL;
  LQ_TRY(lq_metric_init(&metric, c, slices, count));
  LQ_TRY(lq_model_init(&model, &metric));
  LQ_TRY(LQ_NEW_LOCAL(scratch, 2 * (size_t)c->sample.count + count + LQ_TERMS));
  fit->correlated = metric.correlated;
  const int shortest = lq_range_is_given(c) ? count : MAX(3, (int)(slices->count * shortest_range));
  for (int points = count; points >= shortest; points--) try_range(&model, points, scratch, trials);
  return LQ_OK;
}

/* Where something may come from the far side, ranges may also end earlier. */
static lq_status try_all(const lq_channel *c, const lq_slices *slices, lq_fit_trials *trials, lq_mass_fit *fit) {
  const int ends = c->decay.mirror || lq_range_is_given(c) ? 1 : ENDS;
  const int step = MAX(1, slices->count / 8);
  for (int end = 0; end < ends && (end == 0 || slices->count - end * step >= 4); end++)
    LQ_TRY(try_end(c, slices, slices->count - end * step, trials, fit));
  return LQ_OK;
}

static lq_status fit_channel(const lq_channel *c, lq_fit_trials *trials, lq_mass_fit *fit) {
  g_auto(lq_slices) slices = { 0 };
  LQ_TRY(lq_slices_choose(&slices, c, fit));
  if (*fit->reason) return LQ_OK;
  if (lq_range_is_given(c) || !slices.exact) {
    LQ_TRY(try_all(c, &slices, trials, fit));
    if (!trials->count)
      LQ_APPEND(fit->reason, "no model fits from t = %d to %d", slices.t[0], slices.t[slices.count - 1]);
  } else if (lq_plateau_find(c, &slices, &trials->fits->trial)) {
    trials->count = 1;
  } else {
    LQ_APPEND(fit->reason, "%s no plateau; measure more configurations, or give the range",
              c->constant ? "it has" : "the effective mass has");
  }
  if (trials->count) lq_trials_average(trials, c, &slices, fit);
  return LQ_OK;
}

lq_status lq_ensemble_fit_named(const lq_correlators *const *ensemble, int count, const lq_ensemble_options *options,
                                const char *name, lq_mass_fit *fit, lq_fit_trials **trials) {
  if (trials) *trials = NULL;
  LQ_REQUIRE(name);
  LQ_REQUIRE(fit);
  lq_mass_fit ours = { sizeof ours, .mass = NAN, .error = NAN, .chi2_per_dof = NAN, .p_value = NAN, .tau_int = NAN };
  LQ_TRY(LQ_WRITE_STRUCT(fit, &ours));
  lq_data data;
  g_auto(lq_channel) channel = { 0 };
  LQ_TRY(lq_data_init(&data, ensemble, count, options));
  /* Folding would count the slices of a range that passes the middle twice. */
  LQ_TRY(lq_channel_init(&channel, &data, name, data.options.tmax > data.length / 2));
  g_autoptr(lq_fit_trials) tried =
    lq_allocate(1, sizeof *tried + (size_t)ENDS * SHAPES * data.length * sizeof *tried->fits);
  if (!tried) return LQ_ERR_MEMORY;
  /* One bin gives no error, but whether there is a mass must still be judged by one. */
  const bool one_bin = !lq_jackknife_count(&channel.sample);
  if (one_bin) channel.sample.bin = 0;
  LQ_TRY(fit_channel(&channel, tried, &ours));
  for (int i = 0; i < tried->count && one_bin; i++) ours.error = tried->fits[i].trial.error = NAN;
  if (trials) *trials = g_steal_pointer(&tried);
  return LQ_WRITE_STRUCT(fit, &ours);
}

lq_status lq_ensemble_fit(const lq_correlators *const *ensemble, int count, const lq_ensemble_options *options,
                          lq_hadron hadron, lq_mass_fit *fit) {
  if (!lq_hadron_name(hadron)) return lq_fail(LQ_ERR_ARGUMENT, "the hadron is %d; give an lq_hadron", hadron);
  return lq_ensemble_fit_named(ensemble, count, options, lq_hadron_name(hadron), fit, NULL);
}
