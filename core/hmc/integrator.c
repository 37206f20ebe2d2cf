/* Nested symplectic integrators. A step is a row of pushes of the momenta by one time scale's terms, with moves between
 * them. A move is a whole integration on the next time scale, or on the last one a move of the links.
 *
 * Pushes at the same links commute. So they are only noted, and made together before the links next move: each force is
 * then computed once there, and so is the chain rule through smeared links. */
#include "core/hmc/hmc.h"

enum { MOST_MOVES = 5 };

typedef struct scheme {
  const char *name;
  int order, moves;
  double push[MOST_MOVES + 1], move[MOST_MOVES];
  double shift; /* unless 0, the middle push has the force at links that are moved by this times h^2 F */
} scheme;

/* Omelyan, Mryglod and Folk, Comput. Phys. Commun. 151 (2003) 272; and Yin and Mawhinney, arXiv:1111.5059. */
#define LAMBDA 0.1931833275037836
#define R1 0.08398315262876693
#define R2 0.2539785108410595
#define R3 0.6822365335719091
#define R4 (-0.03230286765269967)
#define R5 (0.5 - R1 - R3)
#define R6 (1 - 2 * (R2 + R4))

static const scheme schemes[] = {
  [LQ_INTEGRATOR_AUTO] = { .name = "auto" },
  [LQ_LEAPFROG] = { "leapfrog", 2, 1, { 0.5, 0.5 }, { 1 }, 0 },
  [LQ_OMELYAN2] = { "omelyan2", 2, 2, { LAMBDA, 1 - 2 * LAMBDA, LAMBDA }, { 0.5, 0.5 }, 0 },
  [LQ_OMELYAN4] = { "omelyan4", 4, 5, { R1, R3, R5, R5, R3, R1 }, { R2, R4, R6, R4, R2 }, 0 },
  [LQ_FORCE_GRADIENT] = { "force-gradient", 4, 2, { 1.0 / 6, 2.0 / 3, 1.0 / 6 }, { 0.5, 0.5 }, 1.0 / 24 },
};

const char *lq_integrator_name(lq_integrator integrator) {
  return (unsigned)integrator < G_N_ELEMENTS(schemes) ? schemes[integrator].name : NULL;
}

int lq_integrator_order(lq_integrator integrator) { return schemes[integrator].order; }

double lq_integrator_longest_move(lq_integrator integrator) {
  return schemes[integrator].move[schemes[integrator].moves / 2];
}

typedef struct run {
  lq_hmc *hmc;
  const lq_hmc_plan *plan;
  bool quenched;
  double owed[LQ_MAX_TIME_SCALES];
} run;

static bool takes_part(const run *r, const lq_summand *term) { return !(r->quenched && term->quarks); }

/* P += steps[scale] F, for the terms of each time scale. */
static lq_status push(const run *r, lq_gauge *momenta, const double steps[LQ_MAX_TIME_SCALES], lq_force_kind kind) {
  for (guint i = 0; i < r->hmc->terms->len; i++) {
    lq_summand *term = lq_hmc_term_at(r->hmc, i);
    const double step = steps[MIN(term->info.time_scale, r->plan->time_scales - 1)];
    if (step != 0 && takes_part(r, term)) LQ_TRY(term->kind->push(term, momenta, step, kind));
  }
  return lq_hmc_push_dressings(r->hmc, momenta);
}

static lq_status settle(run *r) {
  LQ_TRY(push(r, r->hmc->momenta, r->owed, LQ_FORCE_PLAIN));
  memset(r->owed, 0, sizeof r->owed);
  return LQ_OK;
}

static lq_status push_shifted(const run *r, int scale, double step, double shift) {
  lq_hmc *hmc = r->hmc;
  double steps[LQ_MAX_TIME_SCALES] = { 0 };
  LQ_TRY(lq_matrices_need(hmc->gauge->lattice, &hmc->force));
  LQ_TRY(lq_matrices_need(hmc->gauge->lattice, &hmc->spare));
  LQ_TRY(lq_gauge_zero(hmc->force));
  steps[scale] = 1;
  LQ_TRY(push(r, hmc->force, steps, LQ_FORCE_ROUGH));
  LQ_TRY(lq_gauge_copy(hmc->spare, hmc->gauge));
  LQ_TRY(lq_gauge_move_special(hmc->gauge, shift, hmc->force));
  steps[scale] = step;
  LQ_TRY(push(r, hmc->momenta, steps, LQ_FORCE_AFTER_ROUGH));
  return lq_gauge_copy(hmc->gauge, hmc->spare);
}

static lq_status evolve(run *r, int scale, double time) { /* NOLINT(misc-no-recursion): once for each time scale */
  if (scale == r->plan->time_scales) {
    LQ_TRY(settle(r));
    return lq_gauge_move_special(r->hmc->gauge, time, r->hmc->momenta);
  }
  const scheme *s = &schemes[r->plan->integrators[scale]];
  const double h = time / r->plan->steps[scale];
  for (int step = 0; step < r->plan->steps[scale]; step++) {
    /* With quarks it is their solves that report. */
    if (scale == 0 && r->hmc->options.sea_count == 0)
      LQ_TRY(lq_progress(r->hmc->gauge->lattice->context, "trajectory", (double)step / r->plan->steps[scale]));
    for (int i = 0; i <= s->moves; i++) {
      if (s->shift != 0 && i == 1)
        LQ_TRY(push_shifted(r, scale, s->push[i] * h, s->shift * h * h));
      else
        r->owed[scale] += s->push[i] * h;
      if (i < s->moves) LQ_TRY(evolve(r, scale + 1, s->move[i] * h));
    }
  }
  return LQ_OK;
}

/* Each term's value replaces the one in @p values, and *change gains the difference. H itself is never formed: it is so
 * much larger than its change that its rounding would show. */
static lq_status measure(const run *r, double *values, double *change) {
  for (guint i = 0; i < r->hmc->terms->len; i++) {
    lq_summand *term = lq_hmc_term_at(r->hmc, i);
    const double before = values[i];
    if (term->drawn == r->hmc->gauge->version)
      values[i] = term->drawn_action;
    else if (takes_part(r, term))
      LQ_TRY(term->kind->value(term, &values[i]));
    *change += values[i] - before;
  }
  return LQ_OK;
}

lq_status lq_hmc_integrate(lq_hmc *hmc, const lq_hmc_plan *plan, bool quenched, double time, double *delta_h) {
  run r = { hmc, plan, quenched, { 0 } };
  g_autofree double *values = g_new0(double, hmc->terms->len);
  double energy[2];
  double change = 0;
  LQ_TRY(lq_momenta_energy(hmc->momenta, &energy[0]));
  LQ_TRY(measure(&r, values, &change));
  LQ_TRY(evolve(&r, 0, time));
  change = 0;
  LQ_TRY(measure(&r, values, &change)); /* before the last push, which takes its solutions */
  LQ_TRY(settle(&r));
  LQ_TRY(lq_momenta_energy(hmc->momenta, &energy[1]));
  *delta_h = change + (energy[1] - energy[0]);
  return LQ_OK;
}
