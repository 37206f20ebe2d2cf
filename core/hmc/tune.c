/* The warm-up, in stages:
 *
 * - Quenched. From a cold or a hot start, the first update has no quarks. Those that suit the ensemble may be past
 *   their critical mass on unit links, and on a quenched field they are heavier than they will be.
 * - Settling, up to 40% of the warm-up. The spectra give the splitting, and the forces the inner steps.
 * - Trials, up to 80%. Each changes one thing in the best choice so far, and stays if it is clearly cheaper.
 * - Last. The best choice, to find its steps. At 80% the splitting follows quarks that have become lighter since.
 *
 * All along the steps follow delta H, whose variance falls as their fourth or eighth power. So a rough estimate of it
 * from a few trajectories gives the steps, and the cost, to a few percent. Cost is counted work and never time, so that
 * a chain does not depend on the machine or on its load. */
#include "core/hmc/hmc.h"
#include "core/multigrid/multigrid.h"

#include <math.h>

enum { SETTLING, AS_IT_IS, MORE_SPLITS, FEWER_SPLITS, THREE_SCALES, SECOND_ORDER, LAST };
enum { SHORTEST_TRIAL = 4, CAUTIOUS_END = 5 };

/* The acceptance is erfc(sqrt(variance / 8)): 0.8 at the first of these, and 0.74 at the second. */
static const double aimed_variance = 0.25, largest_variance = 0.44;

/* A trial's cost has an error of about 7%. */
static const double clear_gain = 0.93;

/* A delta H beyond this is no small error of the integrator, but its instability. */
static const double blown_up = 8;

/* A lowest singular value that has fallen to this share is no longer the usual noise. */
static const double clear_fall = 0.7;

/* A solve of this many BiCGStab iterations costs more than one by multigrid and its share of refreshing the set-up. */
enum { MULTIGRID_ITERATIONS = 900 };

static int number_of(const lq_hmc *hmc) { return (int)hmc->chain->options.updates; }
static int settling_end(const lq_hmc *hmc) { return (int)ceil(0.4 * hmc->options.warmup); }
static int trial_length(const lq_hmc *hmc) { return (int)(0.4 * hmc->options.warmup) / (LAST - AS_IT_IS); }
static int trials_end(const lq_hmc *hmc) { return settling_end(hmc) + (LAST - AS_IT_IS) * trial_length(hmc); }

bool lq_hmc_is_lenient(const lq_hmc *hmc) { return hmc->chain->options.updates < (uint64_t)settling_end(hmc); }

static void fade(lq_trial *trial, double factor) {
  trial->error *= factor;
  trial->work *= factor;
  trial->weight *= factor;
}

/* What was seen before equilibrium counts as one trajectory. */
static void distrust(lq_trial *trial) { fade(trial, 1 / MAX(1, trial->weight)); }

/* ---- Measuring ---- */

static lq_status survey_spectra(lq_hmc *hmc) {
  for (int i = 0; i < hmc->options.sea_count; i++) {
    lq_quarks *q = &hmc->quarks[i];
    double ends[2] = { 1, 1 }; /* a domain wall is split by its mass */
    if (hmc->given.splits[i]) continue;
    if (!lq_quarks_are_5d(q)) {
      LQ_TRY(lq_quarks_prepare(q, q->action.mass));
      LQ_TRY(lq_quarks_spectrum(q, false, ends));
    }
    for (int end = 0; end < 2; end++) hmc->state.singular[i][end] = sqrt(ends[end]);
  }
  bool held = false;
  double gaps[LQ_MAX_SEAS];
  return lq_hmc_watch_ranges(hmc, true, &held, gaps);
}

/* Which of state.force a term counts for. */
static int force_class(const lq_summand *term) {
  if (!term->quarks) return term->own && term->own->outermost ? 0 : 2;
  const bool five = lq_quarks_are_5d(term->quarks);
  const bool lightest = term->light == (five ? term->quarks->action.mass : 0);
  return term->kind->draw && lightest && term->heavy != (five ? 1 : 0) ? 0 : 1;
}

static lq_status survey_forces(lq_hmc *hmc) {
  double squares[LQ_MAX_TIME_SCALES] = { 0 };
  LQ_TRY(lq_hmc_refresh_terms(hmc, LQ_SPARE_NUMBERS + (uint64_t)number_of(hmc), false));
  for (guint i = 0; i < hmc->terms->len; i++) {
    lq_summand *term = lq_hmc_term_at(hmc, i);
    double square = 0;
    LQ_TRY(lq_gauge_zero(hmc->momenta));
    LQ_TRY(term->kind->push(term, hmc->momenta, 1, LQ_FORCE_ROUGH));
    LQ_TRY(lq_hmc_push_dressings(hmc, hmc->momenta));
    LQ_TRY(lq_momenta_energy(hmc->momenta, &square));
    square /= 4 * lq_hmc_volume(hmc);
    lq_log(hmc->context, LQ_LOG_VERBOSE, "the force of %s is %.3g", term->info.name, sqrt(square));
    if (isfinite(square)) squares[force_class(term)] += square;
  }
  for (int i = 0; i < LQ_MAX_TIME_SCALES; i++) hmc->state.force[i] = sqrt(squares[i]);
  return LQ_OK;
}

static lq_status survey_with(lq_hmc *hmc, lq_method solver, lq_effort *effort) {
  hmc->state.plan.solver = solver;
  lq_hmc_make_plan(hmc);
  hmc->effort = (lq_effort){ 0 };
  LQ_TRY(survey_forces(hmc));
  *effort = hmc->effort;
  return LQ_OK;
}

/* BiCGStab falls far behind CG past the critical mass, and multigrid is no cure there. */
static lq_method best_solver(const lq_hmc *hmc, const lq_effort *bicgstab, const lq_effort *cg) {
  bool pays =
    !lq_hmc_is_lenient(hmc) && bicgstab->longest > MULTIGRID_ITERATIONS && bicgstab->iterations < 2 * cg->iterations;
  for (int i = 0; i < hmc->options.sea_count; i++)
    if (lq_quarks_take_solver(&hmc->quarks[i])) pays &= lq_multigrid_may_pay(hmc->quarks[i].op);
  if (pays) return LQ_METHOD_MULTIGRID;
  return cg->iterations < bicgstab->iterations ? LQ_METHOD_CG : LQ_METHOD_BICGSTAB;
}

/* For the present links, whose spectra are known. */
static lq_status plan_again(lq_hmc *hmc) {
  lq_effort bicgstab;
  lq_effort cg;
  LQ_TRY(survey_with(hmc, LQ_METHOD_BICGSTAB, &bicgstab));
  if (!hmc->given.solver && bicgstab.longest > 0) {
    LQ_TRY(survey_with(hmc, LQ_METHOD_CG, &cg));
    hmc->state.plan.solver = best_solver(hmc, &bicgstab, &cg);
  }
  lq_hmc_make_plan(hmc);
  return LQ_OK;
}

/* On a large lattice the low modes are the last to thermalise, and the plan depends on them most. */
static lq_status look_again(lq_hmc *hmc) {
  lq_hmc_state *state = &hmc->state;
  const lq_hmc_state before = *state;
  bool fallen = false;
  LQ_TRY(survey_spectra(hmc));
  for (int i = 0; i < hmc->options.sea_count; i++) fallen |= state->singular[i][0] < clear_fall * before.singular[i][0];
  if (!fallen) {
    memcpy(state->singular, before.singular, sizeof state->singular);
    return LQ_OK;
  }
  distrust(&state->now);
  return plan_again(hmc);
}

lq_status lq_hmc_tune_before(lq_hmc *hmc) {
  lq_hmc_state *state = &hmc->state;
  const int number = number_of(hmc);
  if (number == 0 && hmc->options.sea_count > 0) {
    double plaquette = 0;
    LQ_TRY(lq_gauge_plaquette(hmc->gauge, &plaquette, NULL, NULL));
    state->quenched = plaquette > 0.99 || fabs(plaquette) < 0.5 / sqrt(lq_hmc_volume(hmc)); /* five deviations */
  }
  const int end = settling_end(hmc);
  const bool due = number == state->quenched || number == (state->quenched + end) / 2 || number == end;
  if (number < state->quenched || hmc->terms->len == 1) return LQ_OK;
  if (!due) return number == trials_end(hmc) ? look_again(hmc) : LQ_OK;
  LQ_TRY(survey_spectra(hmc));
  return plan_again(hmc);
}

/* ---- The steps ---- */

static double exponent_of(const lq_trial *trial) { return 2.0 * lq_integrator_order(trial->choice.integrator); }

static double steps_at(const lq_trial *trial, double variance) {
  return pow(trial->error / trial->weight / variance, 1 / exponent_of(trial));
}

static double cost_of(const lq_trial *trial) {
  return trial->work / trial->weight * MAX(trial->least_steps, steps_at(trial, aimed_variance));
}

static void follow(lq_hmc *hmc, double delta_h) {
  lq_trial *now = &hmc->state.now;
  const bool settling = hmc->state.stage == SETTLING;
  /* The mean of delta H is half its variance v, so that of its square is v + v^2 / 4. One spike must not decide. */
  const double variance = fmin(2 * (sqrt(1 + delta_h * delta_h) - 1), settling ? 30 : 4);
  if (settling) fade(now, 0.7);
  now->error += variance * pow(now->steps, exponent_of(now));
  now->work += hmc->effort.work / now->steps;
  now->weight++;
  if (!settling && !(fabs(delta_h) < blown_up)) now->least_steps = MIN(LQ_MAX_STEPS, now->steps + 1);
  const double wanted = MAX(ceil(steps_at(now, aimed_variance) - 0.35), ceil(steps_at(now, largest_variance)));
  /* Fewer steps are tried one by one, and not when no trajectory is left to show that they fail. */
  const bool ending = hmc->options.warmup - number_of(hmc) <= MIN(CAUTIOUS_END, 1 + hmc->options.warmup / 10);
  const double least = ending ? now->steps : now->steps - MAX(1, now->steps / 6);
  now->steps = (int)CLAMP(CLAMP(wanted, least, 1.5 * now->steps + 1), now->least_steps, LQ_MAX_STEPS);
}

/* ---- The trials ---- */

static int count_splits(lq_hmc *hmc) {
  int count = 0;
  lq_hmc_make_plan(hmc);
  for (int i = 0; i < hmc->options.sea_count; i++) count += lq_plan_splits(&hmc->state.plan, i);
  return count;
}

/* Make state.now the best choice with the change of this stage, and say whether that is one worth trying. */
static bool vary(lq_hmc *hmc, int stage) {
  lq_hmc_state *state = &hmc->state;
  lq_trial *now = &state->now;
  *now = (lq_trial){ state->best.choice, state->best.steps, .least_steps = 1 };
  const int splits = count_splits(hmc);
  if (stage == THREE_SCALES) {
    now->choice.time_scales = 3;
    return !hmc->given.time_scales && splits > 0 && state->force[1] > 2 * state->force[0];
  }
  if (stage == SECOND_ORDER) {
    now->choice.integrator = LQ_OMELYAN2;
    now->steps = MIN(LQ_MAX_STEPS, now->steps + now->steps / 3);
    return !hmc->given.integrators[0];
  }
  if (now->choice.more_splits != 0) return false;
  now->choice.more_splits = stage == MORE_SPLITS ? 1 : -1;
  return count_splits(hmc) != splits;
}

static void next_stage(lq_hmc *hmc) {
  lq_hmc_state *state = &hmc->state;
  const bool tries = hmc->options.sea_count > 0 && trial_length(hmc) >= SHORTEST_TRIAL;
  state->stage_end = number_of(hmc) + 1 + trial_length(hmc);
  if (state->stage == SETTLING) {
    distrust(&state->now);
    state->stage = tries ? AS_IT_IS : LAST;
    return;
  }
  lq_log(hmc->context, LQ_LOG_VERBOSE, "trial %d would cost %.3g hops in %.1f steps", state->stage,
         cost_of(&state->now), steps_at(&state->now, aimed_variance));
  if (state->stage == AS_IT_IS || cost_of(&state->now) < clear_gain * cost_of(&state->best)) state->best = state->now;
  while (++state->stage < LAST)
    if (vary(hmc, state->stage)) return;
  state->now = state->best;
  fade(&state->now, 0.5); /* the winner of a comparison has been lucky */
}

void lq_hmc_tune_after(lq_hmc *hmc, double delta_h) {
  const lq_hmc_state *state = &hmc->state;
  const int done = number_of(hmc) + 1;
  if (hmc->given.steps[0] || done <= state->quenched) return;
  follow(hmc, delta_h);
  if (state->stage != LAST && done >= (state->stage == SETTLING ? settling_end(hmc) : state->stage_end))
    next_stage(hmc);
  lq_hmc_make_plan(hmc);
}
