/* Watching the spectra of the seas that take a root: the ranges of their rational functions, and the sign of their
 * determinants. */
#include "core/hmc/hmc.h"

#include <math.h>

/* A range starts this far outside the spectrum's ends, and holds while they stay this far inside it. The second allows
 * for the error of the measurement. A factor of 10 costs about two poles. */
static const double margin[2] = { 10, 1.25 }, least_margin[2] = { 1.5, 1.03 };

/* The sign is in doubt if a crossing needs a step of no more than so many times the usual one. */
static const double usual_steps = 3;
enum { LEAST_STEPS_SEEN = 10 };

static bool takes_root(const lq_quarks *q) { return fmod(lq_quarks_power(q), 1) != 0; }

static lq_status watch(lq_quarks *q, double mass, bool narrow, double range[2], bool *held, double *gap) {
  const bool bounded = lq_quarks_are_staggered(q); /* from below by the mass */
  double ends[2];
  LQ_TRY(lq_quarks_prepare(q, mass));
  LQ_TRY(lq_quarks_spectrum(q, bounded, ends));
  const double wanted[2] = { bounded ? mass * mass : ends[0] / margin[0], ends[1] * margin[1] };
  const bool inside =
    range[0] > 0 && (bounded || ends[0] >= range[0] * least_margin[0]) && ends[1] * least_margin[1] <= range[1];
  const bool apt = fabs(log(range[0] / wanted[0])) < 1 && fabs(log(range[1] / wanted[1])) < 0.1;
  if (range[0] == 0 || (narrow && inside && !apt)) {
    memcpy(range, wanted, sizeof wanted);
  } else if (!inside) {
    range[0] = MIN(range[0], wanted[0]);
    range[1] = MAX(range[1], wanted[1]);
  }
  *held &= inside;
  if (gap) *gap = sqrt(ends[0]);
  return LQ_OK;
}

lq_status lq_hmc_watch_ranges(lq_hmc *hmc, bool narrow, bool *held, double gaps[LQ_MAX_SEAS]) {
  *held = true;
  for (int i = 0; i < hmc->options.sea_count; i++) {
    lq_quarks *q = &hmc->quarks[i];
    gaps[i] = 0;
    if (!takes_root(q)) continue;
    LQ_TRY(watch(q, q->action.mass, narrow, hmc->state.range[i][0], held, &gaps[i]));
    if (lq_quarks_are_5d(q)) LQ_TRY(watch(q, 1, narrow, hmc->state.range[i][1], held, NULL));
  }
  return LQ_OK;
}

/* On a field that a trajectory has accepted this changes nothing, so a resumed chain goes on as an unbroken one. */
lq_status lq_hmc_need_ranges(lq_hmc *hmc) {
  if (hmc->ranged == hmc->gauge->version) return LQ_OK;
  const lq_effort effort = hmc->effort;
  bool held = false;
  double gaps[LQ_MAX_SEAS];
  LQ_TRY(lq_hmc_watch_ranges(hmc, false, &held, gaps));
  hmc->effort = effort;
  hmc->ranged = hmc->gauge->version;
  return LQ_OK;
}

/* The sign changes where an eigenvalue of g5 M passes zero, and the gap is the modulus of the nearest. From one field
 * to the next that takes a step of the sum of their gaps. Wilson quarks with a positive mass have no such eigenvalue.
 */
lq_status lq_hmc_watch_signs(lq_hmc *hmc, const double gaps[LQ_MAX_SEAS], bool refuse) {
  lq_hmc_state *state = &hmc->state;
  for (int i = 0; i < hmc->options.sea_count; i++) {
    const lq_operator_options *o = &hmc->quarks[i].action;
    if (gaps[i] == 0 || !lq_action_is_wilson_type(o->action) || (o->mass > 0 && o->csw == 0)) continue;
    const double before = state->gap[i];
    const double usual = sqrt(state->gap_changes[i] / MAX(1, state->gap_count[i]));
    const bool within_reach = state->gap_count[i] >= LEAST_STEPS_SEEN && before + gaps[i] < usual_steps * usual;
    if (refuse && (within_reach || gaps[i] < before / margin[0]))
      return lq_fail(LQ_ERR_CONVERGENCE,
                     "the sign of the determinant of sea %d can have changed: its lowest singular value went from %.3g "
                     "to %.3g, and moves by about %.3g in a trajectory; give a heavier quark or an even number of "
                     "flavours",
                     i + 1, before, gaps[i], usual);
    if (before > 0) {
      state->gap_changes[i] += pow(gaps[i] - before, 2);
      state->gap_count[i]++;
    }
    state->gap[i] = gaps[i];
  }
  return LQ_OK;
}
