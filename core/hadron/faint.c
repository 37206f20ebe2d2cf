/* Making NaN of the time slices to which doubles can give no accurate value. */
#include "core/hadron/frame.h"
#include "core/hadron/hadron.h"

#include <math.h>

/* The solver follows a quark down to 1e-125 of its source. The pion is its square, and a baryon its cube. A
 * three-point function may have both the baryon's fall to the sink and the pion's to the current. */
static const double faintest_pion = 1e-240, faintest_for_baryons = 1e-190, faintest_for_currents = 1e-110;

/* The rounding of a hop from the slices beside it is more than 1e-6 of a pion that is this far below them. */
static const double deepest_dip = 1e-15;

typedef struct profile {
  const double *pion;
  int length;
  int last; /* the entry before an open boundary, or -1 */
  double peak;
  double dip; /* what is too deep */
} profile;

static double beside(const profile *p, int t) {
  const int before = (t + p->length - 1) % p->length;
  return fmax(t == p->last ? 0 : p->pion[(t + 1) % p->length], before == p->last ? 0 : p->pion[before]);
}

/* A lone zero beside a sound slice is a true one. */
static bool is_sound(const profile *p, int t, double faintest) {
  if (p->pion[t] == 0) return beside(p, t) > sqrt(faintest) * p->peak;
  return p->pion[t] >= faintest * p->peak && p->pion[t] >= p->dip * beside(p, t);
}

static bool has_value(const profile *p, const lq_source_plan *plan, const char *name, int t) {
  if (g_str_has_prefix(name, LQ_ROWS_THREE_POINT))
    return is_sound(p, t, faintest_for_currents) && is_sound(p, plan->options.sink_time, faintest_for_currents);
  return is_sound(p, t, lq_row_is_baryon(name) ? faintest_for_baryons : faintest_pion);
}

/* Local to the rank. */
static lq_status drop_slices(const lq_operator *op, const lq_source_plan *plan, const double *pion,
                             lq_correlators *correlators) {
  const lq_operator_options *o = &op->options;
  const int length = lq_correlators_length(correlators);
  profile p = { pion, length, .last = op->open ? length - 1 - plan->options.source_at[3] : -1, .peak = 1 };
  if (op->backend->info.rehearsal) return LQ_OK;
  for (int t = 0; t < length; t++) {
    if (!isfinite(pion[t]))
      return lq_fail(LQ_ERR_ARGUMENT, "the propagator holds NaN, infinity or huge numbers; check where it came from");
    p.peak = fmax(p.peak, pion[t]);
  }
  /* Free staggered quarks vanish on whole slices by a symmetry, and rounding then leaves as good as zero. */
  if (lq_action_is_wilson_type(o->action)) p.dip = deepest_dip / fmax(1, o->mass * o->mass + o->mu * o->mu);
  const char *name = NULL;
  bool dropped = false;
  for (int i = 0; (name = lq_correlators_name(correlators, i)); i++) {
    double *row = NULL;
    LQ_TRY(lq_correlators_row(correlators, name, &row));
    for (int t = 0; t < length; t++) {
      const bool vanishes = op->confined && pion[t] == 0 && (t == p.last || t == (p.last + 1) % length);
      if (vanishes || has_value(&p, plan, name, t)) continue;
      row[t] = NAN;
      dropped = true;
    }
  }
  if (dropped)
    lq_log_once(op->lattice->context, LQ_LOG_WARNING,
                "some time slices are null, because the correlators there are too small for doubles: the pion is below "
                "%g, or for a baryon below %g and for a current below %g, or it is lost in the rounding of the slices "
                "beside it",
                faintest_pion, faintest_for_baryons, faintest_for_currents);
  return LQ_OK;
}

lq_status lq_drop_faint_slices(const lq_operator *op, const lq_source_plan *plan, const lq_field *propagator,
                               lq_correlators *correlators) {
  g_autofree double *pion = NULL;
  LQ_TRY(LQ_NEW(op->lattice->context, pion, lq_correlators_length(correlators)));
  LQ_TRY(lq_add_slice_norms(propagator, plan->options.source_at, pion));
  return lq_agree(op->lattice->context, drop_slices(op, plan, pion, correlators));
}
