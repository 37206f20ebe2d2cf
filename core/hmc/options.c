/* Which options a chain may have. */
#include "core/hmc/hmc.h"

#include <math.h>

enum { MOST_FLAVOURS = 32, DEFAULT_ITERATIONS = 100000 };

static lq_status read_sea(lq_quarks *q, const lq_sea *given) {
  LQ_TRY(LQ_READ_STRUCT(&q->sea, given));
  lq_sea *sea = &q->sea;
  lq_operator_options *o = &q->action;
  if (!sea->action) return lq_fail(LQ_ERR_ARGUMENT, "it has no action; give one");
  LQ_TRY(lq_operator_check(sea->action));
  LQ_TRY(LQ_READ_STRUCT(o, sea->action));
  if (o->omega) o->omega = memcpy(q->omega, o->omega, 2 * (size_t)o->ls * sizeof(double));
  sea->action = o;
  if (sea->flavours == 0) sea->flavours = 2;
  if (sea->flavours < 1 || sea->flavours > MOST_FLAVOURS)
    return lq_fail(LQ_ERR_ARGUMENT, "it has %d flavours; give 1 to %d", sea->flavours, MOST_FLAVOURS);
  if (o->representation != LQ_FUNDAMENTAL)
    return lq_fail(LQ_ERR_UNSUPPORTED, "HMC has only the fundamental representation; leave out the representation");
  if (o->gparity) return lq_fail(LQ_ERR_UNSUPPORTED, "HMC has periodic links, and so no G-parity; leave out gparity");
  if (o->cf != 0 && o->cf != 1)
    return lq_fail(LQ_ERR_UNSUPPORTED, "HMC has no open boundaries, which cf is for; leave it out");
  if (o->action == LQ_TWISTED_MASS && sea->flavours % 2)
    return lq_fail(LQ_ERR_UNSUPPORTED, "twisted-mass flavours come in pairs of +mu and -mu, as one alone has a complex "
                                       "determinant; give an even number of flavours");
  if (lq_quarks_are_staggered(q) && !(o->mass * o->mass > 0))
    return lq_fail(LQ_ERR_UNSUPPORTED, "staggered sea quarks need a mass to bound their spectrum; give one above 0");
  if (lq_quarks_are_5d(q) && sea->flavours % 2 && o->mass <= 0)
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "an odd number of domain-wall flavours has a determinant of either sign at the mass %g; give one "
                   "above 0",
                   o->mass);
  const bool smeared = sea->stout_steps >= 1 && sea->stout_steps <= LQ_MOST_STOUT_STEPS && sea->stout_rho > 0 &&
                       sea->stout_rho <= LQ_MOST_STOUT_RHO;
  if (!smeared && (sea->stout_steps != 0 || sea->stout_rho != 0))
    return lq_fail(LQ_ERR_ARGUMENT,
                   "stout smearing has rho %g and %d steps; give a rho above 0 and up to %g, and 1 to %d steps",
                   sea->stout_rho, sea->stout_steps, LQ_MOST_STOUT_RHO, LQ_MOST_STOUT_STEPS);
  return LQ_OK;
}

static lq_status read_terms(lq_hmc *hmc) {
  const lq_hmc_options *o = &hmc->options;
  if (o->sea_count < 0 || o->sea_count > LQ_MAX_SEAS || (o->sea_count && !o->seas))
    return lq_fail(LQ_ERR_ARGUMENT, "there are %d seas, or they are NULL; give 0 to %d", o->sea_count, LQ_MAX_SEAS);
  for (int i = 0; i < o->sea_count; i++) {
    const lq_status status = read_sea(&hmc->quarks[i], o->seas[i]);
    if (status != LQ_OK) return lq_fail(status, "sea %d: %s", i + 1, lq_last_error());
  }
  if (o->term_count < 0 || o->term_count > LQ_MAX_OWN_TERMS || (o->term_count && !o->terms))
    return lq_fail(LQ_ERR_ARGUMENT, "there are %d terms of the application's, or they are NULL; give 0 to %d",
                   o->term_count, LQ_MAX_OWN_TERMS);
  for (int i = 0; i < o->term_count; i++) {
    lq_hmc_term *term = &hmc->own[i];
    LQ_TRY(LQ_READ_STRUCT(term, o->terms[i]));
    if (!term->value || !term->push)
      return lq_fail(LQ_ERR_ARGUMENT, "the application's term %d lacks `value` or `push`; give both", i + 1);
    g_strlcpy(hmc->own_names[i], term->name ? term->name : "unnamed", sizeof hmc->own_names[i]);
    term->name = hmc->own_names[i];
  }
  return LQ_OK;
}

/* MILC's coefficients. Those for HISQ have the quarks' loops in them. */
static void weigh_one_loop(lq_hmc *hmc) {
  const lq_hmc_options *o = &hmc->options;
  int flavours = 0;
  bool hisq = false;
  for (int i = 0; i < o->sea_count; i++) {
    flavours += hmc->quarks[i].sea.flavours;
    hisq |= hmc->quarks[i].action.action == LQ_HISQ;
  }
  const double rectangle = 0.6264 - (hisq ? 1.1746 * flavours : 0);
  const double bent = hisq ? 0.0433 - 0.0156 * flavours : 0.04335;
  hmc->weights[0] = o->beta;
  hmc->weights[1] = -o->beta * (1 - rectangle * log(o->u0)) / (20 * o->u0 * o->u0);
  hmc->weights[2] = o->beta * bent * log(o->u0) / (o->u0 * o->u0);
}

double lq_hmc_c1(const lq_hmc_options *options) {
  const double c1[] = { [LQ_GAUGE_SYMANZIK] = -1.0 / 12,
                        [LQ_GAUGE_IWASAKI] = -0.331,
                        [LQ_GAUGE_DBW2] = -1.4069,
                        [LQ_GAUGE_RECTANGLES] = options->c1 };
  return c1[options->gauge_action];
}

static lq_status read_gauge_action(lq_hmc *hmc) {
  const lq_hmc_options *o = &hmc->options;
  if (!(o->beta >= 0 && o->beta <= 1e6))
    return lq_fail(LQ_ERR_ARGUMENT, "beta is %g; give a number from 0 to 1e6", o->beta);
  if ((unsigned)o->gauge_action > LQ_GAUGE_RECTANGLES)
    return lq_fail(LQ_ERR_ARGUMENT, "the gauge action is %d; give an lq_gauge_action", o->gauge_action);
  if (o->c1 != 0 && o->gauge_action != LQ_GAUGE_RECTANGLES)
    return lq_fail(LQ_ERR_ARGUMENT, "this gauge action has its own c1; leave c1 out, or give LQ_GAUGE_RECTANGLES");
  if (o->u0 != 0 && o->gauge_action != LQ_GAUGE_ONE_LOOP)
    return lq_fail(LQ_ERR_ARGUMENT, "only the one-loop gauge action has a u0; leave it out");
  if (!(fabs(o->c1) <= 100)) return lq_fail(LQ_ERR_ARGUMENT, "c1 is %g; give a number from -100 to 100", o->c1);
  if (o->gauge_action == LQ_GAUGE_ONE_LOOP) {
    if (!(o->u0 >= 0.1 && o->u0 <= 1))
      return lq_fail(LQ_ERR_ARGUMENT,
                     "the one-loop gauge action has a u0 of %g; give the fourth root of the plaquette, from 0.1 to 1",
                     o->u0);
    weigh_one_loop(hmc);
    return LQ_OK;
  }
  hmc->weights[0] = o->beta * (1 - 8 * lq_hmc_c1(o));
  hmc->weights[1] = o->beta * lq_hmc_c1(o);
  return LQ_OK;
}

static lq_status check_splitting(const lq_hmc *hmc, const lq_hmc_plan *plan, int sea) {
  const lq_quarks *q = &hmc->quarks[sea];
  const bool five = lq_quarks_are_5d(q);
  if (plan->splits[sea] < LQ_NO_SPLITTING || plan->splits[sea] > (sea < hmc->options.sea_count ? LQ_MAX_SPLITS : 0))
    return lq_fail(LQ_ERR_ARGUMENT, "sea %d has %d Hasenbusch masses; give at most %d, for a sea that there is",
                   sea + 1, plan->splits[sea], LQ_MAX_SPLITS);
  if (five && q->sea.flavours == 1 && plan->splits[sea] > 0)
    return lq_fail(LQ_ERR_UNSUPPORTED, "sea %d: one domain-wall flavour has no Hasenbusch masses; leave them out",
                   sea + 1);
  for (int i = 0; i < plan->splits[sea]; i++) {
    const double value = plan->splitting[sea][i];
    const double least = i ? plan->splitting[sea][i - 1] : five ? q->action.mass : 1e-30;
    if (!(value > least && value < (five ? 1 : 1e30)))
      return lq_fail(LQ_ERR_ARGUMENT, "sea %d has the Hasenbusch mass %g; give rising ones, %s", sea + 1, value,
                     five ? "between the sea's mass and 1" : "above 0");
  }
  return LQ_OK;
}

lq_status lq_hmc_check_plan(const lq_hmc *hmc, const lq_hmc_plan *plan, bool whole) {
  const int most = hmc->options.sea_count ? LQ_MAX_TIME_SCALES : hmc->options.term_count ? 2 : 1;
  if (plan->time_scales < whole || plan->time_scales > most)
    return lq_fail(LQ_ERR_ARGUMENT, "the plan has %d time scales, and these terms can have at most %d; give fewer",
                   plan->time_scales, most);
  for (int i = 0; i < LQ_MAX_TIME_SCALES; i++) {
    const bool needed = whole && i < plan->time_scales;
    if (!lq_integrator_name(plan->integrators[i]) || (needed && !plan->integrators[i]))
      return lq_fail(LQ_ERR_ARGUMENT, "the integrator is %d; give an lq_integrator", plan->integrators[i]);
    if (plan->steps[i] < needed || plan->steps[i] > LQ_MAX_STEPS)
      return lq_fail(LQ_ERR_ARGUMENT, "a time scale has %d steps; give 1 to %d", plan->steps[i], LQ_MAX_STEPS);
    if (i >= MAX(1, plan->time_scales) && (plan->steps[i] || plan->integrators[i]))
      return lq_fail(LQ_ERR_ARGUMENT, "the plan has steps or an integrator for time scale %d; give time_scales too",
                     i + 1);
  }
  for (int sea = 0; sea < LQ_MAX_SEAS; sea++) LQ_TRY(check_splitting(hmc, plan, sea));
  if (!lq_method_name(plan->solver) || plan->solver == LQ_METHOD_GCR || (whole && plan->solver == LQ_METHOD_AUTO))
    return lq_fail(LQ_ERR_ARGUMENT, "HMC's solver is none of auto, cg, bicgstab and multigrid; give one of those");
  return LQ_OK;
}

lq_status lq_hmc_read_options(lq_hmc *hmc, const lq_hmc_options *options) {
  lq_hmc_options *o = &hmc->options;
  LQ_TRY(LQ_READ_STRUCT(o, options));
  LQ_TRY(LQ_READ_STRUCT(&hmc->given, o->plan));
  LQ_TRY(read_terms(hmc));
  o->seas = NULL;
  o->terms = NULL;
  o->plan = NULL;
  LQ_TRY(read_gauge_action(hmc));
  if (o->length == 0) o->length = 1;
  if (o->max_iterations == 0) o->max_iterations = DEFAULT_ITERATIONS;
  if (!(o->length > 0 && o->length <= 1000))
    return lq_fail(LQ_ERR_ARGUMENT, "a trajectory's length is %g; give one above 0 and up to 1000, such as 1",
                   o->length);
  if (o->warmup < 0) return lq_fail(LQ_ERR_ARGUMENT, "the warm-up has %d trajectories; give 0 or more", o->warmup);
  if (o->force_tolerance != 0 && !(o->force_tolerance >= 1e-14 && o->force_tolerance <= 1e-6))
    return lq_fail(LQ_ERR_ARGUMENT,
                   "the forces' tolerance is %g; give one from 1e-14 to 1e-6, beyond which a trajectory is not "
                   "reversible enough for the ensemble to be right",
                   o->force_tolerance);
  if (o->max_iterations < 0)
    return lq_fail(LQ_ERR_ARGUMENT, "max_iterations is %d; give a positive number", o->max_iterations);
  return lq_hmc_check_plan(hmc, &hmc->given, false);
}
