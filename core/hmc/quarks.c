#include "core/hmc/quarks.h"

#include "core/multigrid/multigrid.h"
#include "core/solver/refine.h"

#include <math.h>

/* In hops: building an operator's links and clover term, a step of stout smearing with its chain rule, and one of
 * fattening with its chain rule, which is in staggered hops. They are from counts of arithmetic and traffic. */
static const double operator_work = 30, stout_work = 40, fattening_work = 300;

/* A space that multigrid keeps up along the path makes a force depend on the past, to the order of its tolerance.
 * Quarks light enough for multigrid leave rounding errors in the residual that rule out much less than the second. */
static const double multigrid_tightening = 1e-2, tight_enough = 1e-11;

/* Beyond this ratio of the shifts, a multi-shift solve is long enough to gain from 32 bits and refining each shift. */
static const double widest_in_doubles = 1e3, reach_of_floats = 1e-7;

/* A shared Krylov space needs 32 bits and cannot start from a guess. With few poles, a solve in 16 bits for each costs
 * less, unless the links are most of a hop's traffic, as for staggered quarks. */
enum { MOST_POLES_APART = 4 };

double lq_quarks_components(const lq_quarks *q) {
  const lq_field_shape *shape = &q->op->shape;
  return lq_global_volume(&q->op->lattice->geometry) / 2 * shape->spins * shape->colours * shape->ls;
}

lq_status lq_quarks_prepare(lq_quarks *q, double mass) {
  const lq_dressing *d = q->dressing;
  const int fattenings = (d->fattening != LQ_WILSON) + (d->fattening == LQ_HISQ);
  const bool moved = d->version != d->stout[0]->version;
  if (moved) q->effort->work += d->steps * stout_work + fattenings * fattening_work;
  if (moved || q->op->version != q->op->gauge->version) q->effort->work += operator_work;
  if (q->op->options.mass != mass) LQ_TRY(lq_operator_set_mass(q->op, mass));
  LQ_TRY(lq_dressing_follow(q->dressing, q->op));
  return lq_quarks_are_staggered(q) ? LQ_OK : lq_operator_need_inverse(q->op);
}

static lq_system system_of(const lq_quarks *q) {
  return (lq_system){ q->op, lq_quarks_are_5d(q) ? LQ_FORM_SCALED : LQ_FORM_SCHUR, .exact = true };
}

lq_square lq_quarks_square(const lq_quarks *q) {
  return (lq_square){ .system = system_of(q), .block = lq_quarks_are_staggered(q) };
}

lq_status lq_quarks_apply_square(const lq_quarks *q, lq_field *out, const lq_field *in) {
  g_auto(lq_square) square = lq_quarks_square(q);
  const lq_map k = lq_square_map(&square);
  return lq_map_apply(&k, out, in, LQ_EXACT, NULL);
}

lq_status lq_quarks_apply(const lq_quarks *q, lq_field *out, const lq_field *in, bool dagger) {
  const lq_system system = system_of(q);
  return lq_system_apply(&system, out, in, dagger, NULL);
}

lq_status lq_quarks_colour_noise(const lq_quarks *q, lq_field *out, const lq_field *noise) {
  const lq_field even = lq_field_parity(noise, LQ_SITES_EVEN);
  if (!lq_quarks_are_staggered(q)) return lq_quarks_apply(q, out, &even, true);
  return LQ_HOP(q->op, .out = out, .in = noise, .exact = true, .scale = 0.5, .x = &even, .x_term = LQ_LOCAL);
}

/* ---- Solves ---- */

void lq_solutions_clear(lq_solutions *solutions) {
  for (int i = 0; i < LQ_MAX_POLES; i++) g_clear_pointer(&solutions->x[i], lq_field_free);
  for (int i = 0; i < 2; i++) g_clear_pointer(&solutions->stage[i], lq_field_free);
}

static void count(const lq_quarks *q, int iterations, double hops) {
  const double weight = lq_quarks_are_staggered(q) ? 0.5 : q->op->shape.ls;
  q->effort->iterations += iterations;
  q->effort->work += (iterations + 4) * hops * weight; /* a solve's ends cost as much as a few iterations */
}

/* out = i sign g5 in, on the even sites */
static lq_status turn_chirality(const lq_quarks *q, lq_field *out, const lq_field *in, double sign) {
  const lq_backend *backend = q->op->backend;
  return lq_defer(backend->context,
                  backend->plugin->stencil->local(backend->device, out->part[LQ_SITES_EVEN].buffer,
                                                  &(lq_site_term){ .twist = sign }, in->part[LQ_SITES_EVEN].buffer));
}

/* K^-1 = S^-1 g5 S^-1 g5, and S^-1 is the even block of M^-1. */
static lq_status solve_in_stages(lq_quarks *q, lq_solutions *solutions, const lq_field *b, lq_solve_options options) {
  const bool multigrid = q->solver == LQ_METHOD_MULTIGRID;
  g_autoptr(lq_field) source = NULL;
  LQ_TRY(lq_field_create_like(b, LQ_SITES_ALL, 64, &source));
  options.method = q->solver;
  if (multigrid)
    options.tolerance = fmin(options.tolerance, fmax(tight_enough, options.tolerance * multigrid_tightening));
  if (multigrid && lq_multigrid_of(q->op) && !lq_multigrid_is_current(q->op)) LQ_TRY(lq_multigrid_refresh(q->op));
  for (int i = 0; i < 2; i++) {
    lq_solve_result result = LQ_INIT(lq_solve_result);
    if (!solutions->stage[i]) LQ_TRY(lq_field_new_like(source, &solutions->stage[i]));
    LQ_TRY(turn_chirality(q, source, i ? solutions->stage[0] : b, i ? -1 : 1));
    const lq_status status = lq_solve(q->op, solutions->stage[i], source, &options, &result);
    count(q, result.iterations, multigrid ? 80 : 4);
    q->effort->longest = MAX(q->effort->longest, result.iterations);
    LQ_TRY(status);
  }
  return lq_field_copy(solutions->x[0], solutions->stage[1]);
}

lq_status lq_quarks_solve(lq_quarks *q, lq_solutions *solutions, const lq_rational *r, const lq_field *b,
                          double tolerance, bool guess) {
  for (int i = 0; i < r->poles; i++)
    if (!solutions->x[i]) LQ_TRY(lq_field_new_like(b, &solutions->x[i]));
  lq_solve_options options = LQ_INIT(lq_solve_options);
  options.tolerance = tolerance;
  options.max_iterations = q->max_iterations;
  const bool apart = r->poles == 1 || (r->poles <= MOST_POLES_APART && q->op->backend->info.fastest_precision == 16 &&
                                       !lq_quarks_are_staggered(q));
  options.use_guess = guess && apart;
  if (lq_quarks_solve_in_stages(q, r->shifts[0])) {
    const lq_status status = solve_in_stages(q, solutions, b, options);
    if (status != LQ_ERR_CONVERGENCE) return status;
    /* CG is slower, and converges where an eigenvalue of M has crossed the imaginary axis. */
    lq_log_once(q->op->lattice->context, LQ_LOG_VERBOSE, "%s has failed on a field, and cg takes over there",
                lq_method_name(q->solver));
    for (int i = 0; i < 2; i++) g_clear_pointer(&solutions->stage[i], lq_field_free);
    options.use_guess = false;
  }
  if (!apart && tolerance < reach_of_floats && r->shifts[r->poles - 1] < widest_in_doubles * r->shifts[0] &&
      r->shifts[0] > 1e-2)
    options.inner_precision = 64;
  g_auto(lq_square) square = lq_quarks_square(q);
  lq_task task = { .matrix = lq_square_map(&square), .b = b };
  lq_solve_result result = LQ_INIT(lq_solve_result);
  LQ_TRY(lq_solve_read_options(q->op->backend, &options, &task.options));
  const lq_shifted_systems systems = { &square.normal.shift, r->poles, solutions->x, r->shifts, .apart = apart };
  const lq_status status = lq_refine_shifted(&task, &systems, &result);
  count(q, result.iterations, (square.block ? 2 : 4) + (apart ? 0 : (r->poles - 1) / 3.0));
  return status;
}

lq_status lq_solutions_sum(const lq_solutions *solutions, const lq_rational *r, lq_field *out, const lq_field *b) {
  for (int i = 0; i < r->poles; i++)
    LQ_TRY(LQ_PASS(NULL, .update = { LQ_SET(out, LQ_SCALED(i ? 1 : r->constant, i ? out : b),
                                            LQ_SCALED(r->residues[i], solutions->x[i])) }));
  return LQ_OK;
}

lq_status lq_quarks_apply_rational(lq_quarks *q, lq_solutions *solutions, const lq_rational *r, lq_field *out,
                                   const lq_field *b, double tolerance) {
  LQ_TRY(lq_quarks_solve(q, solutions, r, b, tolerance, false));
  return lq_solutions_sum(solutions, r, out, b);
}

/* ---- Gradients ---- */

/* With M = A - H B / 2 and G = B A^-1, a change of S between two vectors is that of A - H / 2 between the two fields
 *
 *   left' = (left, G^+ H^+ left / 2),    right' = (R, G H R / 2),
 *
 * where R is `right`, and G times it for the scaled S. For staggered quarks this holds for K, with 1 in place of G. */
static lq_status extend(const lq_quarks *q, const lq_field *vector, bool left, lq_field **out) {
  lq_operator *op = q->op;
  LQ_TRY(lq_field_create_like(vector, LQ_SITES_ALL, 64, out));
  lq_field even = lq_field_parity(*out, LQ_SITES_EVEN);
  lq_field odd = lq_field_parity(*out, LQ_SITES_ODD);
  const bool five = lq_quarks_are_5d(q);
  LQ_TRY(five && !left ? lq_operator_fifth(op, LQ_FIFTH_G, false, 1, &even, vector, NULL)
                       : lq_field_copy(&even, vector));
  if (!five)
    return LQ_HOP(op, .out = &odd, .in = &even, .exact = true, .dagger = left, .scale = 0.5,
                  .term = lq_quarks_are_staggered(q) ? LQ_UNIT : LQ_INVERSE);
  lq_field *hopped = NULL;
  LQ_TRY(lq_operator_scratch(op, vector, LQ_SITES_ODD, 0, &hopped));
  LQ_TRY(LQ_HOP(op, .out = hopped, .in = &even, .exact = true, .dagger = left, .scale = 0.5));
  return lq_operator_fifth(op, LQ_FIFTH_G, left, 1, &odd, hopped, NULL);
}

lq_status lq_quarks_add_gradient(lq_quarks *q, double weight, const lq_field *left, const lq_field *right) {
  lq_dressing *d = q->dressing;
  g_autoptr(lq_field) l = NULL;
  g_autoptr(lq_field) r = NULL;
  count(q, 0, 4);
  LQ_TRY(extend(q, left, true, &l));
  LQ_TRY(extend(q, right, false, &r));
  LQ_TRY(lq_dressing_begin(d));
  LQ_TRY(lq_operator_hop_gradient(q->op, d->gradient, d->by_naik, -weight / 2, l, r));
  return q->action.csw != 0 ? lq_clover_sum_add_product(&d->clover, q->op, weight, l, r) : LQ_OK;
}

lq_status lq_quarks_add_square_gradient(lq_quarks *q, double weight, const lq_field *left, const lq_field *right) {
  if (lq_quarks_are_staggered(q)) return lq_quarks_add_gradient(q, weight, left, right);
  g_autoptr(lq_field) image = NULL;
  LQ_TRY(lq_field_new_like(left, &image));
  LQ_TRY(lq_quarks_apply(q, image, left, false));
  if (left == right) return lq_quarks_add_gradient(q, 2 * weight, image, right);
  LQ_TRY(lq_quarks_add_gradient(q, weight, image, right));
  LQ_TRY(lq_quarks_apply(q, image, right, false));
  return lq_quarks_add_gradient(q, weight, image, left);
}
