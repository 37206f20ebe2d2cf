#include "core/statistics/trials.h"

#include "core/statistics/jackknife.h"

#include <float.h>

/* No model fits if the weighted mean of the p-values is lower. */
static const double least_p_value = 1e-3;

/* A chosen mass is no measurement if the fits scatter by a larger part of it, and their errors are then not to be
 * trusted. Nor is it if excited states may move it by a larger part. */
static const double widest_scatter = 0.3, widest_excited_part = 0.5;

/* A remainder is one at the end of a range, and a fit leans on the earlier slices. With this factor, two thirds of the
 * masses are within one error in made-up ensembles whose excited states have not died out. */
static const double remainders = 2.7;

const lq_fit_trial *lq_fit_trials_get(const lq_fit_trials *trials, int index) {
  return trials && index >= 0 && index < trials->count ? &trials->fits[index].trial : NULL;
}

void lq_fit_trials_free(lq_fit_trials *trials) { g_free(trials); }

/* Turn the logarithms into weights, and return the fit that has the greatest. */
static const lq_fit_trial *normalise(lq_fit_trials *trials) {
  lq_tried_fit *const end = trials->fits + trials->count;
  const lq_fit_trial *best = &trials->fits->trial;
  for (const lq_tried_fit *f = trials->fits; f < end; f++)
    if (f->trial.weight > best->weight) best = &f->trial;
  const double greatest = best->weight;
  double sum = 0;
  for (lq_tried_fit *f = trials->fits; f < end; f++) sum += f->trial.weight = exp(f->trial.weight - greatest);
  for (lq_tried_fit *f = trials->fits; f < end; f++) f->trial.weight /= sum;
  return best;
}

/* How far excited states may still move the mass. Fits with one state are blind to that, so those with two speak for
 * all. If none of them finds a ground state, there is no bound, unless the first slice already needs no other. */
static double excited_part(const lq_fit_trials *trials, const lq_fit_trial *best, int first) {
  double weight = 0;
  double sum = 0;
  for (const lq_tried_fit *f = trials->fits; f < trials->fits + trials->count; f++) {
    if (f->trial.states < 2) continue;
    weight += f->trial.weight;
    sum += f->trial.weight * f->remainder;
  }
  return weight > 0 ? remainders * sum / weight : best->tmin == first && !best->backward ? 0 : INFINITY;
}

/* The variance is the mean of the fits' own, plus that among the fits, plus what none of them can rule out. */
void lq_trials_average(lq_fit_trials *trials, const lq_channel *channel, const lq_slices *slices, lq_mass_fit *fit) {
  const lq_fit_trial *best = normalise(trials);
  const lq_fit_trial *t = NULL;
  double mass = 0;
  double variance = 0;
  double p_value = 0;
  for (int i = 0; (t = lq_fit_trials_get(trials, i)); i++) mass += t->weight * t->mass;
  for (int i = 0; (t = lq_fit_trials_get(trials, i)); i++) {
    variance += t->weight * (t->error * t->error + pow(t->mass - mass, 2));
    p_value += t->weight * t->p_value;
  }
  const bool chosen = !lq_range_is_given(channel);
  const bool both_tried = lq_ranges_are_averaged(channel, slices) && channel->data->options.states != 1;
  const double excited = both_tried ? excited_part(trials, best, slices->t[0]) : 0;
  const double scatter = sqrt(variance);
  const double error = hypot(scatter, excited);
  const double size = channel->any_sign ? DBL_MAX : fabs(mass); /* that errors are judged against */
  if (chosen && p_value < least_p_value) {
    LQ_APPEND(fit->reason,
              "no model fits: the best, from t = %d to %d, has a chi-squared of %.3g per degree of freedom", best->tmin,
              best->tmax, best->chi2_per_dof);
  } else if (isnan(scatter) && lq_jackknife_count(&channel->sample)) {
    LQ_APPEND(fit->reason, "there is too little signal: no model fits once a bin is left out");
  } else if (excited > widest_excited_part * size) {
    LQ_APPEND(fit->reason, "the excited states have not died out by t = %d; smear the source, or use a longer lattice",
              slices->t[slices->count - 1]);
  } else if (chosen && scatter > widest_scatter * size) {
    LQ_APPEND(fit->reason, "there is too little signal: the fits scatter by %.0f%%", 100 * scatter / fabs(mass));
  } else {
    *fit = (lq_mass_fit){ sizeof *fit,     mass,          error,         best->chi2_per_dof, best->tmin, best->tmax,
                          fit->correlated, best->p_value, best->tau_int, best->states,       "" };
  }
}
