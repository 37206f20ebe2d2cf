/* The public calls of an HMC chain. */
#include "core/hmc/hmc.h"
#include "core/multigrid/multigrid.h"

static void hmc_free(void *self) {
  lq_hmc *hmc = self;
  lq_gauge *const fields[] = { hmc->momenta, hmc->start, hmc->force, hmc->spare };
  if (hmc->terms) g_ptr_array_unref(hmc->terms);
  for (int i = 0; i < LQ_MAX_SEAS; i++) lq_operator_free(hmc->quarks[i].op);
  for (int i = 0; i < hmc->dressing_count; i++) lq_dressing_clear(&hmc->dressings[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) lq_gauge_free(fields[i]);
  g_free(hmc);
}

static lq_status update(void *self) {
  lq_trajectory result;
  return lq_hmc_update(self, &result);
}

static const lq_chain_method method = { update, lq_hmc_describe, lq_hmc_take, hmc_free };

static lq_status add_quarks(lq_hmc *hmc, lq_quarks *q) {
  if (!hmc->context->backend.kernels)
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "sea quarks need a backend that runs portable kernels, and %s does not; use another",
                   hmc->context->backend.plugin->name);
  lq_dressing wanted = { 0 };
  lq_dressing_describe(&wanted, &q->sea);
  q->dressing = hmc->dressings;
  while (q->dressing < hmc->dressings + hmc->dressing_count && !lq_dressings_agree(q->dressing, &wanted)) q->dressing++;
  if (q->dressing == hmc->dressings + hmc->dressing_count) {
    hmc->dressings[hmc->dressing_count++] = wanted;
    LQ_TRY(lq_dressing_init(q->dressing, hmc->gauge));
  }
  q->max_iterations = hmc->options.max_iterations;
  q->effort = &hmc->effort;
  LQ_TRY(lq_operator_new(lq_dressing_links(q->dressing), &q->action, &q->op));
  lq_multigrid_options plan;
  return hmc->given.solver == LQ_METHOD_MULTIGRID && lq_quarks_take_solver(q) ? lq_multigrid_plan(q->op, NULL, &plan)
                                                                              : LQ_OK;
}

lq_status lq_hmc_check(const lq_hmc_options *options, char **action) {
  g_autofree lq_hmc *hmc = NULL;
  if (action) *action = NULL;
  LQ_TRY(LQ_NEW_LOCAL(hmc, 1));
  LQ_TRY(lq_hmc_read_options(hmc, options));
  if (action) *action = lq_hmc_describe_action(hmc);
  return LQ_OK;
}

lq_status lq_hmc_new(lq_gauge *gauge, const lq_hmc_options *options, lq_chain **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(gauge);
  lq_context *context = gauge->lattice->context;
  if (gauge->links.desc.precision != 64 || gauge->links.desc.link_reals != 18)
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "rounded links would make HMC irreversible; give a field of 64 bits and 18 reals");
  g_autofree lq_hmc *made = NULL;
  g_autoptr(lq_chain) chain = NULL;
  LQ_TRY(LQ_NEW(context, made, 1));
  LQ_TRY(lq_hmc_read_options(made, options));
  LQ_TRY(lq_chain_new(
    gauge, &(lq_chain_options){ sizeof(lq_chain_options), made->options.beta, .seed = made->options.seed }, &chain));
  lq_hmc *hmc = chain->self = g_steal_pointer(&made);
  chain->method = &method;
  hmc->chain = chain;
  hmc->gauge = gauge;
  hmc->context = context;
  for (int i = 0; i < hmc->options.sea_count; i++) LQ_TRY(add_quarks(hmc, &hmc->quarks[i]));
  hmc->state.now = hmc->state.best = lq_hmc_first_trial(hmc);
  lq_hmc_make_plan(hmc);
  *out = g_steal_pointer(&chain);
  return LQ_OK;
}

static lq_status hmc_of(const lq_chain *chain, const char *caller, lq_hmc **out) {
  if (chain && chain->method == &method) {
    *out = chain->self;
    return LQ_OK;
  }
  lq_fail(LQ_ERR_ARGUMENT, "%s: the chain is NULL or not HMC; make it with lq_hmc_new", caller);
  return LQ_ERR_ARGUMENT;
}

lq_status lq_hmc_trajectory(lq_chain *chain, lq_trajectory *result) {
  lq_hmc *hmc = NULL;
  lq_trajectory ours = LQ_INIT(lq_trajectory);
  LQ_TRY(hmc_of(chain, __func__, &hmc));
  LQ_TRY(LQ_WRITE_STRUCT(result, &ours));
  LQ_TRY(lq_hmc_update(hmc, &ours));
  return LQ_WRITE_STRUCT(result, &ours);
}

lq_status lq_hmc_get_plan(const lq_chain *chain, lq_hmc_plan *plan) {
  lq_hmc *hmc = NULL;
  LQ_TRY(hmc_of(chain, __func__, &hmc));
  LQ_REQUIRE(plan);
  return LQ_WRITE_STRUCT(plan, &hmc->state.plan);
}

/* The splitting and the ranges may still change, so this takes usual numbers of factors and of poles. */
static lq_status quark_bytes(const lq_hmc *hmc, int sea, double *kept, double *passing) {
  enum { FACTORS = 4, POLES = 16 };
  const lq_quarks *q = &hmc->quarks[sea];
  const lq_geometry *geometry = &hmc->gauge->lattice->geometry;
  const double vector = 16 * lq_quarks_components(q) * (double)lq_local_volume(geometry) / lq_hmc_volume(hmc);
  const bool open = !hmc->given.splits[sea] && hmc->chain->options.updates < (uint64_t)hmc->options.warmup;
  const int factors = open ? FACTORS : 1 + lq_plan_splits(&hmc->state.plan, sea);
  const int whole = (int)lq_quarks_power(q);
  const bool root = whole < lq_quarks_power(q);
  size_t solve = 0;
  LQ_TRY(lq_solve_bytes(q->op, NULL, 1, &solve));
  *kept += (double)solve + vector * whole * (2 * factors + 4 * lq_quarks_take_solver(q));
  if (root && !lq_quarks_are_5d(q)) *kept += vector * factors * (1 + POLES);
  *passing = MAX(*passing, vector * (2 * LQ_NOISES + (root ? 3 * POLES : 0)));
  return LQ_OK;
}

lq_status lq_hmc_bytes(const lq_chain *chain, size_t *bytes) {
  lq_hmc *hmc = NULL;
  LQ_TRY(hmc_of(chain, __func__, &hmc));
  LQ_REQUIRE(bytes);
  double fields = 4 + hmc->options.check_reversibility;
  double kept = 0;
  double passing = 0;
  for (const lq_dressing *d = hmc->dressings; d < hmc->dressings + hmc->dressing_count; d++)
    fields += 2 + (d->fattening == LQ_HISQ ? 4 : d->fattening == LQ_ASQTAD ? 2 : 0);
  for (int i = 0; i < hmc->options.sea_count; i++) LQ_TRY(quark_bytes(hmc, i, &kept, &passing));
  const double field = (double)lq_format_bytes(&hmc->gauge->links.placement.format);
  if (hmc->dressing_count) passing = MAX(passing, (hmc->dressings[0].fattening == LQ_WILSON ? 2 : 5) * field);
  *bytes = (size_t)(fields * field + kept + passing);
  return LQ_OK;
}

int lq_hmc_term_count(const lq_chain *chain) {
  return chain && chain->method == &method ? (int)((const lq_hmc *)chain->self)->terms->len : 0;
}

static lq_status term_of(const lq_chain *chain, int index, bool needs_noise, const char *caller, lq_summand **out) {
  lq_hmc *hmc = NULL;
  LQ_TRY(hmc_of(chain, caller, &hmc));
  if (index < 0 || index >= (int)hmc->terms->len) {
    lq_fail(LQ_ERR_ARGUMENT, "%s: there is no term %d; give 0 to %u", caller, index, hmc->terms->len - 1);
    return LQ_ERR_ARGUMENT;
  }
  *out = lq_hmc_term_at(hmc, (guint)index);
  if (!needs_noise) return LQ_OK;
  if ((*out)->kind->refresh && !hmc->refreshed)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the term has no noise; call lq_hmc_refresh first", caller);
  for (int i = 0; i < hmc->dressing_count; i++) lq_dressing_drop(&hmc->dressings[i]);
  LQ_TRY(lq_chain_adopt_links(hmc->chain));
  return (*out)->kind->draw ? lq_hmc_need_ranges(hmc) : LQ_OK;
}

lq_status lq_hmc_term_describe(const lq_chain *chain, int term, lq_hmc_term_info *info) {
  lq_summand *found = NULL;
  LQ_REQUIRE(info);
  LQ_TRY(term_of(chain, term, false, __func__, &found));
  return LQ_WRITE_STRUCT(info, &found->info);
}

lq_status lq_hmc_refresh(lq_chain *chain, uint64_t number) {
  lq_hmc *hmc = NULL;
  LQ_TRY(hmc_of(chain, __func__, &hmc));
  if (number >> 48)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the number is %g; give one below 2^48", __func__, (double)number);
  LQ_TRY(lq_chain_adopt_links(chain));
  return lq_agree(hmc->context, lq_hmc_refresh_terms(hmc, number, false));
}

lq_status lq_hmc_term_value(lq_chain *chain, int term, double *action) {
  lq_summand *found = NULL;
  LQ_REQUIRE(action);
  LQ_TRY(term_of(chain, term, true, __func__, &found));
  return found->kind->value(found, action);
}

lq_status lq_hmc_term_push(lq_chain *chain, int term, lq_gauge *momenta, double step) {
  lq_summand *found = NULL;
  LQ_TRY(term_of(chain, term, true, __func__, &found));
  LQ_TRY(LQ_CHECK_MATRICES(1, momenta, chain->gauge));
  LQ_TRY(found->kind->push(found, momenta, step, LQ_FORCE_PLAIN));
  return lq_hmc_push_dressings(found->hmc, momenta);
}
