/* From a choice, and from what has been measured, to a whole plan. What the caller has given always stands. */
#include "core/hmc/hmc.h"

#include <math.h>

/* Successive Hasenbusch masses differ by about this factor: for shifts of K, and for domain-wall masses. */
static const double shift_ratio = 6, mass_ratio = 4;

/* A domain wall's residual mass keeps it from being much lighter than this. */
static const double lightest_wall = 2e-3;

/* The steps of each integrator for which delta H has a variance of 0.25, for a pure gauge theory with a force of 1 on
 * one site, over a length of 1. They grow with the force, and as the volume to the power 1 / (2 order). Measured for
 * the Wilson action at beta 6, on 4x4x4x8. */
static const double unit_steps[] = {
  [LQ_LEAPFROG] = 0.94, [LQ_OMELYAN2] = 0.27, [LQ_OMELYAN4] = 0.175, [LQ_FORCE_GRADIENT] = 0.29
};

/* The fastest mode's frequency is about the force, and every integrator is stable up to a step of 2 over that. */
static const double stable_steps = 0.55;

/* An inner time scale aims at this share of that variance, which leaves nearly all of it to the quarks. */
static const double inner_share = 1.0 / 15;

/* Until something is measured, quarks get the steps of this force. */
static const double assumed_force = 10;

static int whole_steps(double steps) { return (int)CLAMP(ceil(steps), 1, LQ_MAX_STEPS); }

static double steps_for(const lq_hmc *hmc, lq_integrator integrator, double force, double share) {
  const double steps = unit_steps[integrator] * pow(lq_hmc_volume(hmc) / share, 0.5 / lq_integrator_order(integrator));
  return hmc->options.length * force * MAX(steps, stable_steps);
}

/* The root of the mean of -tr F^2 on the last time scale. In equilibrium its square is the action's curvature, which
 * the plaquettes' weight gives roughly; an application's terms add to it. */
static double inner_force(const lq_hmc *hmc) {
  return MAX(hmc->state.force[2], sqrt(2.4 * fabs(hmc->weights[0]) + 4 * MAX(0, hmc->weights[1])));
}

lq_trial lq_hmc_first_trial(const lq_hmc *hmc) {
  const lq_hmc_plan *given = &hmc->given;
  bool outer = hmc->options.sea_count > 0;
  for (int i = 0; i < hmc->options.term_count; i++) outer |= hmc->own[i].outermost;
  const lq_choice choice = { .time_scales = given->time_scales ? given->time_scales : 1 + outer,
                             .integrator = given->integrators[0] ? given->integrators[0] : LQ_FORCE_GRADIENT };
  const double force = MAX(outer ? assumed_force : 0, choice.time_scales == 1 ? inner_force(hmc) : 0);
  return (lq_trial){ choice, whole_steps(steps_for(hmc, choice.integrator, force, 1)), .least_steps = 1 };
}

lq_hmc_plan lq_hmc_quenched_plan(const lq_hmc *hmc) {
  const double steps = steps_for(hmc, LQ_FORCE_GRADIENT, inner_force(hmc), inner_share) / hmc->options.length;
  return (lq_hmc_plan){ sizeof(lq_hmc_plan), 1, { LQ_FORCE_GRADIENT }, .steps = { whole_steps(steps) } };
}

/* Masses at equal ratios between the ends of the spectrum, rounded so that a user can type them. */
static void split(const lq_hmc *hmc, int sea, lq_hmc_plan *plan) {
  const lq_quarks *q = &hmc->quarks[sea];
  const double *singular = hmc->state.singular[sea];
  const bool five = lq_quarks_are_5d(q);
  plan->splits[sea] = LQ_NO_SPLITTING;
  if (singular[0] == 0 || (five && (q->sea.flavours == 1 || q->action.mass > 0.5))) return;
  const double low = five ? MAX(q->action.mass, lightest_wall) : singular[0];
  const double span = log((five ? 1 : singular[1]) / low);
  const int usual = MAX(0, (int)lround(span / log(five ? mass_ratio : shift_ratio)) - 1);
  const int count = MIN(usual + hmc->state.now.choice.more_splits, MIN(LQ_MAX_SPLITS, (int)(span / log(1.5)) - 1));
  for (int i = 0; i < count; i++) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.2g", low * exp(span * (i + 1) / (count + 1)));
    plan->splitting[sea][i] = g_ascii_strtod(digits, NULL);
    plan->splits[sea] = count;
  }
}

/* With the outermost steps given, the inner ones do not depend on them, so that delta H shows the integrator's order.
 */
static int inner_steps(const lq_hmc *hmc, const lq_hmc_plan *plan, int scale) {
  if (scale + 1 < plan->time_scales) return 1;
  if (hmc->given.steps[0]) return lq_integrator_order(plan->integrators[scale]) == 4 ? 2 : 4;
  double steps = steps_for(hmc, plan->integrators[scale], inner_force(hmc), inner_share);
  for (int i = 0; i < scale; i++) steps *= lq_integrator_longest_move(plan->integrators[i]) / plan->steps[i];
  return whole_steps(steps);
}

void lq_hmc_make_plan(lq_hmc *hmc) {
  const lq_hmc_plan *given = &hmc->given;
  const lq_trial *now = &hmc->state.now;
  lq_hmc_plan plan = *given;
  plan.struct_size = sizeof plan;
  plan.time_scales = now->choice.time_scales;
  plan.integrators[0] = now->choice.integrator;
  if (!plan.steps[0]) plan.steps[0] = now->steps;
  for (int scale = 1; scale < plan.time_scales; scale++) {
    if (!plan.integrators[scale])
      plan.integrators[scale] = given->integrators[0] ? given->integrators[0] : LQ_FORCE_GRADIENT;
    if (!plan.steps[scale]) plan.steps[scale] = inner_steps(hmc, &plan, scale);
  }
  for (int sea = 0; sea < hmc->options.sea_count; sea++)
    if (!plan.splits[sea]) split(hmc, sea, &plan);
  if (!plan.solver) plan.solver = hmc->state.plan.solver ? hmc->state.plan.solver : LQ_METHOD_BICGSTAB;
  hmc->state.plan = plan;
  lq_hmc_build_terms(hmc);
}
