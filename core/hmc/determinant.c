/* The pseudofermion of four-dimensional quarks, for the weight det[(K + light) / (K + heavy)]^power:
 *
 *   S = phi^+ r(K) phi,    r(x) = [(x + light) / (x + heavy)]^-power = constant + sum_i residue_i / (x + shift_i),
 *   dS = -sum_i residue_i x_i^+ dK x_i,    x_i = (K + shift_i)^-1 phi.
 *
 * For a power of 1 that is exact, with one pole. Splitting by shifts of K, and not by masses, lets all factors of a sea
 * share one operator, and keeps the heavier ones away from zero modes. */
#include "core/hmc/hmc.h"

#include <math.h>

static lq_rational one_pole(double constant, double residue, double shift) {
  return (lq_rational){ sizeof(lq_rational), 1, constant, { residue }, { shift }, 0 };
}

static lq_status prepare(lq_summand *term) {
  lq_rational *r = term->rational[0];
  if (term->power == 1) {
    r[LQ_FOR_ACTION] = r[LQ_FOR_FORCE] =
      one_pole(term->heavy > 0, term->heavy > 0 ? term->heavy - term->light : 1, term->light);
    r[LQ_FOR_NOISE] = one_pole(0, 1, term->heavy);
  } else {
    const double powers[LQ_USES] = { -term->power, -term->power, term->power / 2 };
    LQ_TRY(lq_pseudofermion_approximate(term, 0, powers, term->light, term->heavy));
  }
  return lq_quarks_prepare(term->quarks, term->quarks->action.mass);
}

/* A power of 1 needs no root, and so no knowledge of the spectrum. With independent white noise eta_i, and xi of the
 * covariance K, the vector xi + sqrt(light) eta_1 has the covariance K + light, and
 * K eta_1 + sqrt(light + heavy) xi + sqrt(light heavy) eta_2 has (K + light) (K + heavy). */
static lq_status draw(lq_summand *term, lq_field *phi, lq_field *const *noise) {
  lq_quarks *q = term->quarks;
  const lq_rational *r = &term->rational[0][LQ_FOR_NOISE];
  const lq_field eta[2] = { lq_field_parity(noise[1], LQ_SITES_EVEN), lq_field_parity(noise[2], LQ_SITES_EVEN) };
  g_auto(lq_solutions) solutions = { 0 };
  LQ_TRY(prepare(term));
  if (term->power != 1) return lq_quarks_apply_rational(q, &solutions, r, phi, &eta[0], lq_action_tolerance(term));
  LQ_TRY(lq_quarks_colour_noise(q, phi, noise[0]));
  if (term->heavy == 0)
    return LQ_PASS(NULL, .update = { LQ_SET(phi, LQ_PLUS(phi), LQ_SCALED(sqrt(term->light), &eta[0])) });
  g_autoptr(lq_field) both = NULL;
  LQ_TRY(lq_field_new_like(phi, &both));
  LQ_TRY(lq_quarks_apply_square(q, both, &eta[0]));
  LQ_TRY(LQ_PASS(NULL, .update = { LQ_SET(both, LQ_PLUS(both), LQ_SCALED(sqrt(term->light + term->heavy), phi),
                                          LQ_SCALED(sqrt(term->light * term->heavy), &eta[1])) }));
  return lq_quarks_apply_rational(q, &solutions, r, phi, both, lq_action_tolerance(term));
}

static lq_status apply(lq_summand *term, lq_field *out, const lq_field *in) {
  const lq_rational *r = &term->rational[0][LQ_FOR_ACTION];
  LQ_TRY(prepare(term));
  if (in != term->phi || term->solved != term->hmc->gauge->version) {
    term->solved = 0;
    LQ_TRY(lq_quarks_solve(term->quarks, &term->solutions, r, in, lq_action_tolerance(term), false));
    if (in == term->phi) term->solved = term->hmc->gauge->version;
  }
  return lq_solutions_sum(&term->solutions, r, out, in);
}

static double value_at(const lq_rational *r, double x) {
  double sum = r->constant;
  for (int i = 0; i < r->poles; i++) sum += r->residues[i] / (x + r->shifts[i]);
  return sum;
}

/* With the residual s of x = A^-1 phi, phi^+ A^-1 phi is phi^+ x + x^+ s up to s^+ A^-1 s. So the many solves of a root
 * need only half the digits. */
static lq_status value(lq_summand *term, double *action) {
  if (term->power == 1) return lq_pseudofermion_value(term, action);
  const lq_rational *r = &term->rational[0][LQ_FOR_ACTION];
  const double *range = term->approximated[0];
  g_auto(lq_solutions) solutions = { 0 };
  g_autoptr(lq_field) image = NULL;
  LQ_TRY(prepare(term));
  const double tolerance = sqrt(lq_action_tolerance(term) * value_at(r, range[1]) / value_at(r, range[0]));
  LQ_TRY(lq_quarks_solve(term->quarks, &solutions, r, term->phi, tolerance, false));
  LQ_TRY(lq_field_new_like(term->phi, &image));
  LQ_TRY(lq_field_norm2(term->phi, action));
  *action *= r->constant;
  for (int i = 0; i < r->poles; i++) {
    const lq_field *x = solutions.x[i];
    double product[2];
    LQ_TRY(lq_quarks_apply_square(term->quarks, image, x));
    LQ_TRY(LQ_PASS(NULL,
                   .update = { LQ_SET(image, LQ_SCALED(2, term->phi), LQ_MINUS(image), LQ_SCALED(-r->shifts[i], x)) }));
    LQ_TRY(lq_field_dot(x, image, product));
    *action += r->residues[i] * product[0];
  }
  return LQ_OK;
}

/* At both ends of a trajectory the solution for a whole power's action is there, and serves for the force too. */
static lq_status push(lq_summand *term, G_GNUC_UNUSED lq_gauge *momenta, double step, lq_force_kind kind) {
  LQ_TRY(prepare(term));
  const bool known = term->solved == term->hmc->gauge->version;
  const lq_rational *r = &term->rational[0][known ? LQ_FOR_ACTION : LQ_FOR_FORCE];
  if (!known) {
    term->solved = 0;
    LQ_TRY(lq_quarks_solve(term->quarks, &term->solutions, r, term->phi, lq_force_tolerance(term, kind),
                           kind == LQ_FORCE_AFTER_ROUGH));
  }
  for (int i = 0; i < r->poles; i++)
    LQ_TRY(
      lq_quarks_add_square_gradient(term->quarks, -step * r->residues[i], term->solutions.x[i], term->solutions.x[i]));
  return LQ_OK;
}

const lq_summand_kind lq_determinant_kind = { lq_pseudofermion_refresh, value, push, LQ_NOISES, draw, apply };
