/* The pseudofermions of domain-wall quarks, for the weight (det K_light / det K_heavy)^power, where K = S^+ S has one
 * of two masses. The two do not commute, so the heavy one stands on both sides:
 *
 *   S = chi^+ K_light^-power chi,    chi = S_heavy^+ phi for a power of 1, and else K_heavy^(power / 2) phi. */
#include "core/hmc/hmc.h"

enum { LIGHT, HEAVY };

static const lq_rational inverse = { sizeof(lq_rational), 1, 0, { 1 }, { 0 }, 0 };

static lq_status at(lq_summand *term, int which) {
  return lq_quarks_prepare(term->quarks, which == LIGHT ? term->light : term->heavy);
}

/* ---- Two flavours ---- */

/* phi = (S_heavy^+)^-1 S_light^+ eta */
static lq_status draw(lq_summand *term, lq_field *phi, lq_field *const *noise) {
  g_auto(lq_solutions) solutions = { 0 };
  LQ_TRY(at(term, LIGHT));
  LQ_TRY(lq_quarks_colour_noise(term->quarks, phi, noise[0]));
  LQ_TRY(at(term, HEAVY));
  LQ_TRY(lq_quarks_solve(term->quarks, &solutions, &inverse, phi, lq_action_tolerance(term), false));
  return lq_quarks_apply(term->quarks, phi, solutions.x[0], false);
}

/* The term's solution becomes K_light^-1 S_heavy^+ in, unless it is the action's own already. */
static lq_status solve(lq_summand *term, const lq_field *in, double tolerance, bool guess) {
  if (in == term->phi && term->solved == term->hmc->gauge->version) return LQ_OK;
  g_autoptr(lq_field) chi = NULL;
  term->solved = 0;
  LQ_TRY(lq_field_new_like(in, &chi));
  LQ_TRY(at(term, HEAVY));
  LQ_TRY(lq_quarks_apply(term->quarks, chi, in, true));
  LQ_TRY(at(term, LIGHT));
  return lq_quarks_solve(term->quarks, &term->solutions, &inverse, chi, tolerance, guess);
}

static lq_status apply(lq_summand *term, lq_field *out, const lq_field *in) {
  LQ_TRY(solve(term, in, lq_action_tolerance(term), false));
  if (in == term->phi) term->solved = term->hmc->gauge->version;
  LQ_TRY(at(term, HEAVY));
  return lq_quarks_apply(term->quarks, out, term->solutions.x[0], false);
}

/* dS = -x^+ dK_light x + 2 Re (phi^+ dS_heavy x) */
static lq_status push(lq_summand *term, G_GNUC_UNUSED lq_gauge *momenta, double step, lq_force_kind kind) {
  LQ_TRY(solve(term, term->phi, lq_force_tolerance(term, kind), kind == LQ_FORCE_AFTER_ROUGH));
  const lq_field *x = term->solutions.x[0];
  LQ_TRY(at(term, LIGHT));
  LQ_TRY(lq_quarks_add_square_gradient(term->quarks, -step, x, x));
  LQ_TRY(at(term, HEAVY));
  return lq_quarks_add_gradient(term->quarks, 2 * step, term->phi, x);
}

const lq_summand_kind lq_wall_kind = { lq_pseudofermion_refresh, lq_pseudofermion_value, push, 1, draw, apply };

/* ---- One flavour ---- */

static lq_status approximate(lq_summand *term) {
  const double a = term->power;
  const double powers[2][LQ_USES] = { [LIGHT] = { -a, -a, a / 2 }, [HEAVY] = { a / 2, a / 2, -a / 2 } };
  for (int which = LIGHT; which <= HEAVY; which++)
    LQ_TRY(lq_pseudofermion_approximate(term, which, powers[which], 0, 0));
  return LQ_OK;
}

/* out = one of the term's rational functions, of the light or the heavy K, times in. The solutions are kept if they are
 * asked for: each is a five-dimensional field. */
static lq_status multiply(lq_summand *term, int which, int use, double tolerance, lq_field *out, const lq_field *in,
                          lq_solutions *kept) {
  g_auto(lq_solutions) solutions = { 0 };
  LQ_TRY(approximate(term));
  LQ_TRY(at(term, which));
  return lq_quarks_apply_rational(term->quarks, kept ? kept : &solutions, &term->rational[which][use], out, in,
                                  tolerance);
}

static lq_status draw_root(lq_summand *term, lq_field *phi, lq_field *const *noise) {
  const lq_field eta = lq_field_parity(noise[0], LQ_SITES_EVEN);
  LQ_TRY(multiply(term, LIGHT, LQ_FOR_NOISE, lq_action_tolerance(term), phi, &eta, NULL));
  return multiply(term, HEAVY, LQ_FOR_NOISE, lq_action_tolerance(term), phi, phi, NULL);
}

static lq_status apply_root(lq_summand *term, lq_field *out, const lq_field *in) {
  LQ_TRY(multiply(term, HEAVY, LQ_FOR_ACTION, lq_action_tolerance(term), out, in, NULL));
  LQ_TRY(multiply(term, LIGHT, LQ_FOR_ACTION, lq_action_tolerance(term), out, out, NULL));
  return multiply(term, HEAVY, LQ_FOR_ACTION, lq_action_tolerance(term), out, out, NULL);
}

/* With the light function's solutions x_j for chi and its result psi, and the heavy one's solutions u_k for phi and v_k
 * for psi: dS = -sum_j residue_j x_j^+ dK_light x_j - 2 sum_k residue_k Re (v_k^+ dK_heavy u_k). */
static lq_status push_root(lq_summand *term, G_GNUC_UNUSED lq_gauge *momenta, double step, lq_force_kind kind) {
  lq_quarks *q = term->quarks;
  const double tolerance = lq_force_tolerance(term, kind);
  const lq_rational *light = &term->rational[LIGHT][LQ_FOR_FORCE];
  const lq_rational *heavy = &term->rational[HEAVY][LQ_FOR_FORCE];
  g_auto(lq_solutions) u = { 0 };
  g_auto(lq_solutions) others = { 0 };
  g_autoptr(lq_field) psi = NULL;
  LQ_TRY(lq_field_new_like(term->phi, &psi));
  LQ_TRY(multiply(term, HEAVY, LQ_FOR_FORCE, tolerance, psi, term->phi, &u));
  LQ_TRY(multiply(term, LIGHT, LQ_FOR_FORCE, tolerance, psi, psi, &others));
  for (int j = 0; j < light->poles; j++)
    LQ_TRY(lq_quarks_add_square_gradient(q, -step * light->residues[j], others.x[j], others.x[j]));
  LQ_TRY(multiply(term, HEAVY, LQ_FOR_FORCE, tolerance, psi, psi, &others));
  for (int k = 0; k < heavy->poles; k++)
    LQ_TRY(lq_quarks_add_square_gradient(q, -2 * step * heavy->residues[k], others.x[k], u.x[k]));
  return LQ_OK;
}

const lq_summand_kind lq_wall_root_kind = {
  lq_pseudofermion_refresh, lq_pseudofermion_value, push_root, 1, draw_root, apply_root
};
