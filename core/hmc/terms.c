/* The terms of the action: which there are, and those that need no pseudofermion. */
#include "core/hmc/hmc.h"

/* In hops. See lq_effort. */
static const double staples_work = 8, rectangles_work = 40, bent_work = 55;

static lq_status gauge_value(lq_summand *term, double *action) {
  return lq_gauge_action_value(term->hmc->gauge, term->hmc->weights, action);
}

static lq_status gauge_push(lq_summand *term, lq_gauge *momenta, double step, G_GNUC_UNUSED lq_force_kind kind) {
  lq_hmc *hmc = term->hmc;
  hmc->effort.work += staples_work + (hmc->weights[1] != 0) * rectangles_work + (hmc->weights[2] != 0) * bent_work;
  return lq_gauge_action_push(momenta, step, hmc->gauge, hmc->weights);
}

static const lq_summand_kind gauge_kind = { .value = gauge_value, .push = gauge_push };

/* det M is the Schur operator's times that of the site-local term on the odd sites, which a clover term makes depend on
 * the links. */
static lq_status local_value(lq_summand *term, double *action) {
  lq_quarks *q = term->quarks;
  LQ_TRY(lq_quarks_prepare(q, q->action.mass));
  LQ_TRY(lq_operator_log_det(q->op, action));
  *action *= -q->sea.flavours;
  return LQ_OK;
}

static lq_status local_push(lq_summand *term, G_GNUC_UNUSED lq_gauge *momenta, double step,
                            G_GNUC_UNUSED lq_force_kind kind) {
  lq_quarks *q = term->quarks;
  LQ_TRY(lq_quarks_prepare(q, q->action.mass));
  LQ_TRY(lq_dressing_begin(q->dressing));
  return lq_clover_sum_add_log_det(&q->dressing->clover, q->op, -step * q->sea.flavours);
}

static const lq_summand_kind local_kind = { .value = local_value, .push = local_push };

static lq_status own_refresh(lq_summand *term, uint64_t number) {
  return term->own->refresh ? term->own->refresh(term->own->user, term->hmc->gauge, number) : LQ_OK;
}

static lq_status own_value(lq_summand *term, double *action) {
  return term->own->value(term->own->user, term->hmc->gauge, action);
}

static lq_status own_push(lq_summand *term, lq_gauge *momenta, double step, G_GNUC_UNUSED lq_force_kind kind) {
  return term->own->push(term->own->user, term->hmc->gauge, momenta, step);
}

static const lq_summand_kind own_kind = { .refresh = own_refresh, .value = own_value, .push = own_push };

/* ---- The list ---- */

static void forget_term(lq_summand *term) {
  g_clear_pointer(&term->phi, lq_field_free);
  lq_solutions_clear(&term->solutions);
  term->solved = term->drawn = 0;
}

static void free_term(void *term) {
  forget_term(term);
  g_free(term);
}

static lq_summand *add_term(lq_hmc *hmc, const lq_summand_kind *kind, int time_scale, const char *name) {
  lq_summand *term = g_new(lq_summand, 1);
  *term = (lq_summand){ .kind = kind, .hmc = hmc, .info = { sizeof term->info, .time_scale = time_scale } };
  g_strlcpy(term->info.name, name, sizeof term->info.name);
  g_ptr_array_add(hmc->terms, term);
  return term;
}

/* This power of det K, as a product of ratios that cancel. */
static void add_factors(lq_hmc *hmc, int sea, double power, const char *name) {
  const lq_hmc_plan *plan = &hmc->state.plan;
  lq_quarks *q = &hmc->quarks[sea];
  const bool five = lq_quarks_are_5d(q);
  const lq_summand_kind *kind = !five ? &lq_determinant_kind : power == 1 ? &lq_wall_kind : &lq_wall_root_kind;
  const int splits = kind == &lq_wall_root_kind ? 0 : lq_plan_splits(plan, sea);
  for (int i = 0; i <= splits; i++) {
    const double light = i > 0 ? plan->splitting[sea][i - 1] : five ? q->action.mass : 0;
    const double heavy = i < splits ? plan->splitting[sea][i] : five ? 1 : 0;
    lq_summand *term = add_term(hmc, kind, plan->time_scales == 3 && (i > 0 || splits == 0), name);
    term->quarks = q;
    term->power = power;
    term->light = five ? light : light * light;
    term->heavy = five ? heavy : heavy * heavy;
    LQ_APPEND(term->info.name, ", power %g, %s %.3g", power, five ? "mass" : "mu", light);
    if (heavy > 0) LQ_APPEND(term->info.name, " over %.3g", heavy);
  }
}

static void add_sea(lq_hmc *hmc, int sea) {
  lq_quarks *q = &hmc->quarks[sea];
  g_autofree char *name = g_strdup_printf("sea %d", sea + 1);
  const double power = lq_quarks_power(q);
  for (int i = 0; i < power; i++) add_factors(hmc, sea, MIN(1, power - i), name);
  if (q->action.csw == 0) return;
  lq_summand *term = add_term(hmc, &local_kind, hmc->state.plan.time_scales == 3, name);
  term->quarks = q;
  LQ_APPEND(term->info.name, ", clover determinant");
}

static bool has_terms_of(const lq_hmc *hmc, const lq_hmc_plan *plan) {
  bool same = hmc->terms && hmc->built.time_scales == plan->time_scales;
  for (int sea = 0; sea < hmc->options.sea_count && same; sea++) {
    same = hmc->built.splits[sea] == plan->splits[sea];
    for (int i = 0; i < plan->splits[sea]; i++) same &= hmc->built.splitting[sea][i] == plan->splitting[sea][i];
  }
  return same;
}

void lq_hmc_build_terms(lq_hmc *hmc) {
  const lq_hmc_plan *plan = &hmc->state.plan;
  for (int sea = 0; sea < hmc->options.sea_count; sea++) hmc->quarks[sea].solver = plan->solver;
  if (has_terms_of(hmc, plan)) return;
  if (hmc->terms) g_ptr_array_unref(hmc->terms);
  hmc->terms = g_ptr_array_new_with_free_func(free_term);
  hmc->built = *plan;
  hmc->refreshed = false;
  add_term(hmc, &gauge_kind, plan->time_scales - 1, "gauge");
  for (int sea = 0; sea < hmc->options.sea_count; sea++) add_sea(hmc, sea);
  for (const lq_hmc_term *own = hmc->own; own < hmc->own + hmc->options.term_count; own++)
    add_term(hmc, &own_kind, own->outermost ? 0 : plan->time_scales - 1, own->name)->own = own;
}

void lq_hmc_forget(lq_hmc *hmc) {
  hmc->refreshed = false;
  for (guint i = 0; i < hmc->terms->len; i++) forget_term(lq_hmc_term_at(hmc, i));
  for (int i = 0; i < hmc->options.sea_count; i++) lq_multigrid_clear(hmc->quarks[i].op);
  for (int i = 0; i < hmc->dressing_count; i++) lq_dressing_drop(&hmc->dressings[i]);
}

lq_status lq_hmc_refresh_terms(lq_hmc *hmc, uint64_t number, bool quenched) {
  lq_hmc_forget(hmc);
  if (!quenched) LQ_TRY(lq_hmc_need_ranges(hmc));
  for (guint i = 0; i < hmc->terms->len; i++) {
    lq_summand *term = lq_hmc_term_at(hmc, i);
    if (term->kind->refresh && !(quenched && term->quarks)) LQ_TRY(term->kind->refresh(term, number));
  }
  hmc->refreshed = !quenched;
  return LQ_OK;
}

lq_status lq_hmc_push_dressings(lq_hmc *hmc, lq_gauge *momenta) {
  for (int i = 0; i < hmc->dressing_count; i++) LQ_TRY(lq_dressing_push(&hmc->dressings[i], momenta));
  return LQ_OK;
}
