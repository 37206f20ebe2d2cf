/* Which combinations of an operator's options are allowed. */
#include "core/operator/operator.h"

#include <math.h>

static const char *const action_names[] = { "wilson", "clover",    "twisted-mass", "domain-wall",
                                            "mobius", "staggered", "asqtad",       "hisq" };

const char *lq_action_word(lq_action action) { return action_names[action]; }

static lq_status check_numbers(const lq_operator_options *o) {
  const lq_action action = o->action;
  const bool five = lq_action_is_5d(action);
  const struct {
    const char *name;
    double value;
    bool taken;
  } numbers[] = {
    { "mass", o->mass, true },
    { "csw", o->csw, action == LQ_CLOVER || action == LQ_TWISTED_MASS },
    { "mu", o->mu, action == LQ_TWISTED_MASS },
    { "cf", o->cf, lq_action_is_wilson_type(action) },
    { "m5", o->m5, five },
    { "ls", o->ls, five },
    { "b", o->b, action == LQ_MOBIUS },
    { "c", o->c, action == LQ_MOBIUS },
    { "omega", o->omega != NULL, action == LQ_MOBIUS },
    { "u0", o->u0, action == LQ_ASQTAD },
    { "naik_epsilon", o->naik_epsilon, action == LQ_HISQ },
    { "boundary_angle", o->boundary_angle[0] + o->boundary_angle[1] + o->boundary_angle[2] + o->boundary_angle[3],
      true },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
    if (!isfinite(numbers[i].value))
      return lq_fail(LQ_ERR_ARGUMENT, "%s is not a finite number; give one", numbers[i].name);
    if (numbers[i].value != 0 && !numbers[i].taken)
      return lq_fail(LQ_ERR_ARGUMENT, "the %s action has no %s; leave it out", action_names[action], numbers[i].name);
  }
  if (o->cf < 0) return lq_fail(LQ_ERR_ARGUMENT, "cf is %g; give a positive number, such as 1", o->cf);
  return o->u0 < 0 ? lq_fail(LQ_ERR_ARGUMENT, "u0 is %g; give a positive number", o->u0) : LQ_OK;
}

static lq_status check_fifth_dimension(const lq_operator_options *o) {
  if (o->ls < 1 || o->ls > LQ_MAX_LS) return lq_fail(LQ_ERR_ARGUMENT, "ls is %d; give 1 to %d", o->ls, LQ_MAX_LS);
  if (o->m5 <= 0)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "m5 is %g, which binds no quark to the walls; give the height with a plus sign, such as 1.8, where "
                   "QUDA has a minus",
                   o->m5);
  if (o->action == LQ_MOBIUS && o->b == 0 && o->c == 0)
    return lq_fail(LQ_ERR_ARGUMENT, "the mobius action has b = c = 0; give them, such as 1.5 and 0.5");
  for (long s = 0; s < o->ls && o->omega; s++) {
    const double size = hypot(o->omega[2 * s], o->omega[2 * s + 1]);
    if (size == 0 || !isfinite(size))
      return lq_fail(LQ_ERR_ARGUMENT, "omega number %ld is zero or not finite; give another", s + 1);
  }
  return LQ_OK;
}

static lq_status check_combination(const lq_operator_options *o) {
  const char *action = action_names[o->action];
  if ((unsigned)o->representation > LQ_ANTISYMMETRIC)
    return lq_fail(LQ_ERR_ARGUMENT, "the representation is %d; give an lq_representation", o->representation);
  if (o->representation != LQ_FUNDAMENTAL && o->action != LQ_WILSON)
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "the %s action supports only the fundamental representation; the others need the wilson action",
                   action);
  if (o->cf != 0 && o->cf != 1 && (o->representation == LQ_ADJOINT || o->representation == LQ_SYMMETRIC))
    return lq_fail(LQ_ERR_UNSUPPORTED, "cf is for representations of three colours; leave it out");
  if (o->gparity > 7) return lq_fail(LQ_ERR_ARGUMENT, "G-parity is for the directions x, y and z only");
  if (o->gparity && o->action != LQ_WILSON && !lq_action_is_5d(o->action))
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "the %s action does not support G-parity; gparity needs wilson, domain-wall or mobius", action);
  if (o->gparity && o->representation != LQ_FUNDAMENTAL)
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "G-parity supports only the fundamental representation; leave out gparity or the representation");
  return LQ_OK;
}

static lq_status check_storage(const lq_operator_options *o) {
  const int reals = o->link_reals;
  const int halo = o->halo_precision;
  if (reals != 0 && reals != 18 && reals != 12 && reals != 8)
    return lq_fail(LQ_ERR_ARGUMENT, "link_reals is %d; give 18, 12 or 8", reals);
  if (halo) LQ_TRY(lq_precision_check(halo, "the halo precision"));
  if (reals % 18 != 0 &&
      (lq_action_is_staggered(o->action) || o->representation == LQ_ADJOINT || o->representation == LQ_SYMMETRIC))
    return lq_fail(
      LQ_ERR_UNSUPPORTED,
      "staggered, adjoint and symmetric links are not SU(3) matrices and cannot have %d reals; leave out link_reals",
      reals);
  return LQ_OK;
}

lq_status lq_operator_check(const lq_operator_options *options) {
  lq_operator_options o;
  LQ_TRY(LQ_READ_STRUCT(&o, options));
  if ((unsigned)o.action > LQ_HISQ) return lq_fail(LQ_ERR_ARGUMENT, "the action is %d; give an lq_action", o.action);
  LQ_TRY(check_numbers(&o));
  if (lq_action_is_5d(o.action)) LQ_TRY(check_fifth_dimension(&o));
  LQ_TRY(check_combination(&o));
  return check_storage(&o);
}
