/* What all kinds of pseudofermion share: how accurate their solves and rational functions are, their noise, and their
 * value. */
#include "core/hmc/hmc.h"
#include "core/hmc/rational.h"

#include <math.h>

/* The first force of a force-gradient step enters the momenta times h^2 / 24 and a second derivative. */
static const double rough_loosening = 300;

/* BiCGStab leaves its residual in the low modes. At one tolerance, the way back of two clover flavours on 4x4x4x4 ended
 * 30 to 100 times farther from the start than with CG. */
static const double staged_tightening = 0.1;

/* The error of a force's rational function costs only acceptance. For the same reason it needs less of a margin below
 * the spectrum, where its poles are the most costly. */
static const double force_narrowing = 4, least_force_error = 2e-7, most_force_error = 1e-3;

/* What that error may add to delta H, whose spread is about 0.5. */
static const double force_noise = 0.02;

static const double loosest_force = 1e-8;

/* A force from a zero guess is a function of the links, so the tolerance only bounds how far rounding can grow along
 * the path. Small lattices have the longest chains, and serve to check codes, so they get the tightest: with it, the
 * way back ends within 1e-7 of the start on 4x4x4x8, in H too. */
static double plain_tolerance(const lq_hmc *hmc) {
  const double given = hmc->options.force_tolerance;
  return given != 0 ? given : CLAMP(2e-13 * lq_hmc_volume(hmc), 1e-10, loosest_force);
}

double lq_force_tolerance(const lq_summand *term, lq_force_kind kind) {
  const bool staged = term->power == 1 && lq_quarks_solve_in_stages(term->quarks, term->light);
  const double tolerance = plain_tolerance(term->hmc) * (kind == LQ_FORCE_ROUGH ? rough_loosening : 1);
  return staged ? MAX(1e-14, staged_tightening * tolerance) : tolerance;
}

/* A residual r moves the action by at most about r times its size, which is the number of components. That is
 * 1e-3 on 96x96x96x192 at the least tolerance, below which light quarks meet the rounding of doubles. */
double lq_action_tolerance(const lq_summand *term) {
  const double tolerance = CLAMP(1e-4 / lq_quarks_components(term->quarks), 1e-12, 1e-11);
  return MIN(tolerance, lq_force_tolerance(term, LQ_FORCE_PLAIN));
}

/* Each mode on which the error varies adds its own noise. Those of a ratio lie below a few times its heavier shift.
 * Tighter solves ask for an accurate force, and get a better function too. */
static double force_error(const lq_summand *term, double heavy, double top) {
  const double modes = lq_quarks_components(term->quarks) * (heavy > 0 ? fmin(1, 4 * heavy / top) : 1);
  const double care = fmin(1, plain_tolerance(term->hmc) / loosest_force);
  return fmax(least_force_error, fmin(most_force_error, force_noise / sqrt(modes)) * care * care);
}

lq_status lq_pseudofermion_approximate(lq_summand *term, int which, const double powers[LQ_USES], double light,
                                       double heavy) {
  const double *range = term->hmc->state.range[term->quarks - term->hmc->quarks][which];
  double *known = term->approximated[which];
  if (range[0] == known[0] && range[1] == known[1]) return LQ_OK;
  const bool has_margin = !lq_quarks_are_staggered(term->quarks);
  const double narrow[2] = { has_margin ? MIN(force_narrowing * range[0], range[1]) : range[0], range[1] };
  known[0] = 0;
  term->solved = term->drawn = 0;
  for (int use = 0; use < LQ_USES; use++)
    LQ_TRY(lq_rational_ratio(powers[use], light, heavy, use == LQ_FOR_FORCE ? narrow : range,
                             use == LQ_FOR_FORCE ? force_error(term, heavy, range[1]) : lq_action_tolerance(term),
                             &term->rational[which][use]));
  memcpy(known, range, sizeof term->approximated[which]);
  return LQ_OK;
}

static void free_noise(lq_field **noise) {
  for (int i = 0; i < LQ_NOISES; i++) lq_field_free(noise[i]);
}

static lq_status draw(lq_summand *term, uint64_t number, lq_field **noise) {
  const lq_hmc *hmc = term->hmc;
  lq_operator *op = term->quarks->op;
  guint index = 0;
  g_ptr_array_find(hmc->terms, term, &index);
  for (int i = 0; i < term->kind->noises; i++) {
    LQ_TRY(lq_operator_new_field(op, LQ_SITES_ALL, 64, 1, &noise[i]));
    LQ_TRY(lq_noise_draw(noise[i], hmc->options.seed, number, LQ_NOISES * (int)index + i));
  }
  LQ_TRY(lq_operator_new_field(op, LQ_SITES_EVEN, 64, 1, &term->phi));
  LQ_TRY(term->kind->draw(term, term->phi, noise));
  if (term->kind != &lq_determinant_kind || term->power == 1) return LQ_OK;
  const lq_field eta = lq_field_parity(noise[1], LQ_SITES_EVEN); /* of which a root's phi is a function */
  LQ_TRY(lq_field_norm2(&eta, &term->drawn_action));
  term->drawn = hmc->gauge->version;
  return LQ_OK;
}

lq_status lq_pseudofermion_refresh(lq_summand *term, uint64_t number) {
  lq_field *noise[LQ_NOISES] = { NULL };
  const lq_status status = draw(term, number, noise);
  free_noise(noise);
  return status;
}

lq_status lq_pseudofermion_value(lq_summand *term, double *action) {
  g_autoptr(lq_field) image = NULL;
  double product[2];
  LQ_TRY(lq_field_new_like(term->phi, &image));
  LQ_TRY(term->kind->apply(term, image, term->phi));
  LQ_TRY(lq_field_dot(term->phi, image, product));
  *action = product[0];
  return LQ_OK;
}
