/* APE, stout and HYP smearing. With S_p[A, B] the two staples in the plane of mu and mu XOR p, whose sides are from the
 * field A and whose middle is from B, and P the projection on SU(3), a step of HYP is
 *
 *   K_p = P[ (1 - a3) U + a3 / 2 S_p[U, U] ]
 *   J_p = P[ (1 - a2) U + a2 / 4 sum_(q != p) S_q[K_p, K_(p XOR q)] ]
 *   U   = P[ (1 - a1) U + a1 / 6 sum_p S_p[J_p, J_p] ] */
#include "core/gauge/smear.h"

#include "core/gauge/measure.h"
#include "core/gauge/run.h"

#include "kernels/link_smearing.h"

#include <math.h>

/* Past its limit a stout step amplifies the fastest mode. Actions in use stay below this in all their steps together,
 * and so does rho = 0.15 up to ten times. */
static const double most_stout_growth = 30;

static const char *const names[] = { "no", "APE", "spatial APE", "stout", "spatial stout", "HYP" };

/* One launch of smear_level. */
typedef struct level {
  lq_gauge *out, *base, *sides, *middle;
  int plane; /* 0 for all three */
  int ending;
  bool spatial;
  double base_weight, weight;
} level;

/* A step reads `links` and writes `next`. The others are HYP's, by their plane from 1 on. */
typedef struct workspace {
  lq_gauge *links, *next, *inner[4], *outer[4];
} workspace;

static void workspace_clear(workspace *w) {
  lq_gauge_free(w->links);
  lq_gauge_free(w->next);
  for (int p = 1; p < 4; p++) {
    lq_gauge_free(w->inner[p]);
    lq_gauge_free(w->outer[p]);
  }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(workspace, workspace_clear)

static bool is_stout(const lq_link_smearing *s) { return s->kind == LQ_SMEAR_STOUT || s->kind == LQ_SMEAR_STOUT3; }
static bool is_spatial(const lq_link_smearing *s) { return s->kind == LQ_SMEAR_APE3 || s->kind == LQ_SMEAR_STOUT3; }
static int staple_count(const lq_link_smearing *s) { return is_spatial(s) ? 4 : 6; }

/* On a smooth field each mode is damped at the rate of the Laplacian, which is at most 4 for each dimension. */
static double fastest_rate(const lq_link_smearing *s) { return is_spatial(s) ? 12 : 16; }

/* The largest first weight with which a step of stout or APE smearing amplifies no mode. */
static double stable_weight(const lq_link_smearing *s) {
  return 2 / fastest_rate(s) * (is_stout(s) ? 1 : staple_count(s));
}

/* The weights and steps define an operator or an action, and approximate nothing. What is refused would amplify noise
 * and rounding. */
static lq_status check_stout(const lq_link_smearing *s) {
  const double rho = s->weight[0];
  if (!(fabs(rho) <= 100) || s->steps < 0)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "stout smearing has rho %g and %d steps; give a rho such as 0.1 and 0 or more steps", rho, s->steps);
  const double growth = pow(fabs(1 - fastest_rate(s) * rho), s->steps);
  if (growth <= most_stout_growth) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT,
                 "%s smearing with rho %g is unstable: %d steps amplify the roughest mode %.3g times; give a rho from "
                 "0 to %.3g, or fewer steps",
                 names[s->kind], rho, s->steps, growth, stable_weight(s));
}

static lq_status read_smearing(const lq_link_smearing *given, lq_link_smearing *s) {
  LQ_TRY(LQ_READ_STRUCT(s, given));
  if ((unsigned)s->kind > LQ_SMEAR_HYP)
    return lq_fail(LQ_ERR_ARGUMENT, "there is no link smearing of the kind %d; give an lq_smearing_kind", s->kind);
  const int weights = s->kind == LQ_SMEAR_HYP ? 3 : s->kind != LQ_SMEAR_NONE;
  for (int i = weights; i < 3; i++)
    if (s->weight[i] != 0)
      return lq_fail(LQ_ERR_ARGUMENT, "%s smearing does not use weight[%d]; leave it 0, or give another kind",
                     names[s->kind], i);
  if (is_stout(s)) return check_stout(s);
  if (s->steps < 0) return lq_fail(LQ_ERR_ARGUMENT, "the link smearing has %d steps; give 0 or more", s->steps);
  for (int i = 0; i < weights; i++)
    if (!(s->weight[i] >= 0 && s->weight[i] <= 1))
      return lq_fail(LQ_ERR_ARGUMENT,
                     "%s smearing has the weight %g; give the share of all staples together, from 0 to 1",
                     names[s->kind], s->weight[i]);
  return LQ_OK;
}

lq_status lq_link_smearing_check(const lq_link_smearing *smearing) {
  lq_link_smearing given;
  return read_smearing(smearing, &given);
}

static lq_status run_level(level l) {
  return LQ_ENQUEUE(smear_level, .out = l.out, .base = l.base, .sides = l.sides, .middle = l.middle, .ending = l.ending,
                    .spatial = l.spatial, .first_plane = l.plane ? l.plane : 1, .last_plane = l.plane ? l.plane : 3,
                    .base_weight = l.base_weight, .weight = l.weight,
                    .over = { LQ_EVERY_LINK((l.plane ? 4 : 12) + (l.ending == SMEAR_SUM ? 0 : 10)) });
}

/* One of the @p terms planes of out = P[(1 - alpha) U + alpha (the mean staple)]. */
static lq_status add_term(level l, int term, int terms, double alpha) {
  if (term > 0) l.base = l.out;
  l.base_weight = term > 0 ? 1 : 1 - alpha;
  l.weight = alpha / (2 * terms);
  l.ending = term == terms - 1 ? SMEAR_PROJECT : SMEAR_SUM;
  return run_level(l);
}

static lq_status hyp_step(const workspace *w, const double alpha[3]) {
  lq_gauge *u = w->links;
  for (int p = 1; p < 4; p++)
    LQ_TRY(add_term((level){ .out = w->inner[p], .base = u, .sides = u, .middle = u, .plane = p }, 0, 1, alpha[2]));
  for (int p = 1; p < 4; p++)
    for (int term = 0; term < 2; term++) {
      const int q = (p + term) % 3 + 1;
      const level l = { .out = w->outer[p], .base = u, .sides = w->inner[p], .middle = w->inner[p ^ q], .plane = q };
      LQ_TRY(add_term(l, term, 2, alpha[1]));
    }
  for (int p = 1; p < 4; p++) {
    const level l = { .out = w->next, .base = u, .sides = w->outer[p], .middle = w->outer[p], .plane = p };
    LQ_TRY(add_term(l, p - 1, 3, alpha[0]));
  }
  return LQ_OK;
}

static lq_status run_step(const workspace *w, const lq_link_smearing *s) {
  if (s->kind == LQ_SMEAR_HYP) return hyp_step(w, s->weight);
  return run_level((level){ .out = w->next,
                            .base = w->links,
                            .sides = w->links,
                            .middle = w->links,
                            .ending = is_stout(s) ? SMEAR_STOUT : SMEAR_PROJECT,
                            .spatial = is_spatial(s),
                            .base_weight = 1 - s->weight[0],
                            .weight = s->weight[0] / (is_stout(s) ? 1 : staple_count(s)) });
}

/* The steps work on copies in 64 bits, so a failure leaves the links as they were. */
static lq_status smear_copy(lq_gauge *gauge, const lq_link_smearing *s) {
  lq_lattice *lattice = gauge->lattice;
  lq_link_defects defects;
  LQ_TRY(lq_gauge_defects(gauge, "smoothing", &defects));
  g_auto(workspace) w = { 0 };
  LQ_TRY(lq_gauge_create(lattice, 64, 18, &w.links));
  LQ_TRY(lq_gauge_create(lattice, 64, 18, &w.next));
  for (int p = 1; p < 4 && s->kind == LQ_SMEAR_HYP; p++) {
    LQ_TRY(lq_gauge_create(lattice, 64, 18, &w.inner[p]));
    LQ_TRY(lq_gauge_create(lattice, 64, 18, &w.outer[p]));
  }
  LQ_TRY(lq_gauge_copy(w.links, gauge));
  for (int step = 0; step < s->steps; step++) {
    LQ_TRY(run_step(&w, s));
    lq_gauge *const spare = w.links;
    w.links = w.next;
    w.next = spare;
    LQ_TRY(lq_progress(lattice->context, "link smearing", (step + 1.0) / s->steps));
  }
  double error = 0;
  LQ_TRY(lq_gauge_unitarity(w.links, &error));
  if (!(error < 1e30))
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "%s smearing cannot project a link on SU(3), as its sum with the staples is singular; give another "
                   "weight, or use stout smearing",
                   names[s->kind]);
  LQ_TRY(lq_gauge_copy(gauge, w.links));
  gauge->smoothed_version = gauge->version;
  return LQ_OK;
}

lq_status lq_gauge_smear(lq_gauge *gauge, const lq_link_smearing *smearing) {
  LQ_REQUIRE(gauge);
  lq_link_smearing s;
  LQ_TRY(read_smearing(smearing, &s));
  if (s.kind == LQ_SMEAR_NONE || s.steps == 0) return LQ_OK;
  const bool is_safe = s.weight[0] >= 0 && s.weight[0] <= stable_weight(&s);
  double before = 0;
  double after = 0;
  if (!is_safe)
    LQ_TRY(lq_gauge_plaquette(gauge, is_spatial(&s) ? NULL : &before, is_spatial(&s) ? &before : NULL, NULL));
  LQ_TRY(s.kind == LQ_SMEAR_STOUT ? lq_flow_stout(gauge, s.weight[0], s.steps) : smear_copy(gauge, &s));
  if (!is_safe) LQ_TRY(lq_gauge_plaquette(gauge, is_spatial(&s) ? NULL : &after, is_spatial(&s) ? &after : NULL, NULL));
  const char *weight = is_stout(&s) ? "rho" : "weight";
  if (after < before - 1e-6)
    lq_log_once(gauge->lattice->context, LQ_LOG_WARNING,
                "%s smearing with %s %g has made the field rougher; a %s from 0 to %.3g smooths it", names[s.kind],
                weight, s.weight[0], weight, stable_weight(&s));
  return LQ_OK;
}

lq_status lq_gauge_stout(lq_gauge *gauge, double rho, int steps) {
  LQ_REQUIRE(gauge);
  return lq_gauge_smear(gauge, &(lq_link_smearing){ sizeof(lq_link_smearing), LQ_SMEAR_STOUT, steps, { rho } });
}
