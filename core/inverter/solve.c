/* Solving for a Dirac operator: lq_solve(), and shifted systems. */
#include "core/inverter/dirac.h"
#include "core/operator/foresight.h"

#include <math.h>

static lq_status check_fields(const lq_operator *op, const lq_field *x, const lq_field *b, const char *caller) {
  LQ_TRY(lq_operator_accepts(op, b, caller));
  return lq_solve_check_fields(x, b, caller);
}

/* What every solve does once its arguments have passed. It builds what the operator derives from the links, for the
 * true residual and for the @p inner precision, so that this time is not counted as the solver's. */
static lq_status prepare(lq_dirac_task *dirac, const lq_field *b, int inner) {
  lq_operator *op = dirac->whole.op;
  const lq_hop_links *links = NULL;
  LQ_TRY(lq_operator_follow_links(op));
  dirac->task.periodic = !op->open;
  dirac->task.b = b;
  LQ_TRY(lq_operator_confined(op, &dirac->task.b, &dirac->confined));
  if (!op->thrift) LQ_TRY(lq_operator_links(op, 64, true, &links));
  LQ_TRY(lq_operator_links(op, inner, false, &links));
  return dirac->whole.form == LQ_FORM_FULL ? LQ_OK : lq_operator_need_inverse(op);
}

static lq_status end_set_up(const lq_operator *op, double start, lq_solve_result *result) {
  LQ_TRY(lq_context_synchronize(op->lattice->context));
  result->setup_seconds = lq_now() - start;
  return LQ_OK;
}

/* Hand the result of a solve that has ended with @p status to the caller. */
static lq_status finish(lq_status status, double start, lq_solve_result *ours, lq_solve_result *result) {
  ours->solve_seconds = lq_now() - start - ours->setup_seconds;
  (void)LQ_WRITE_STRUCT(result, ours); /* it has passed once */
  return status;
}

/* The even-odd operator is the task's own matrix, so nothing reduces it. */
static lq_status keep_to_parity(lq_task *task) {
  if (task->options.method == LQ_METHOD_MULTIGRID || task->options.deflate)
    return lq_fail(LQ_ERR_UNSUPPORTED, "a solve on one parity has no multigrid or deflation; give fields on all sites");
  task->aids = (lq_aids){ .confine = task->aids.confine };
  task->has_set_up = false;
  task->rounding = LQ_ROUNDING_OF_TWO_HOPS;
  return LQ_OK;
}

static lq_status rehearse(lq_operator *stand_in, const void *data) {
  const lq_task *task = data;
  const lq_field_shape *shape = &task->x->shape;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  LQ_TRY(lq_operator_new_field(stand_in, shape->sites, shape->precision, shape->batch, &b));
  LQ_TRY(lq_field_new_like(b, &x));
  return lq_solve(stand_in, x, b, &task->options, NULL);
}

lq_status lq_solve(lq_operator *op, lq_field *x, const lq_field *b, const lq_solve_options *options,
                   lq_solve_result *result) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(x);
  LQ_REQUIRE(b);
  g_auto(lq_dirac_task) dirac = { 0 };
  lq_task *task = &dirac.task;
  lq_solve_result ours = LQ_INIT(lq_solve_result);
  LQ_TRY(LQ_WRITE_STRUCT(result, &ours));
  const bool whole = b->shape.sites == LQ_SITES_ALL;
  LQ_TRY(lq_dirac_task_init(&dirac, op, whole ? LQ_FORM_FULL : LQ_FORM_SCHUR, options));
  LQ_TRY(check_fields(op, x, b, __func__));
  if (!whole) LQ_TRY(keep_to_parity(task));

  const double start = lq_now();
  lq_method method = LQ_METHOD_AUTO;
  int precision = 0;
  bool invertible = false;
  task->x = x;
  g_auto(lq_foresight) foresight = { 0 };
  lq_foresee(&foresight, op, rehearse, task);
  lq_first_choice(task, op->backend, &method, &precision);
  LQ_TRY(prepare(&dirac, b, precision));
  LQ_TRY(lq_operator_invertible(op, &invertible));
  if (whole) LQ_TRY(lq_dirac_task_choose(&dirac));
  LQ_TRY(end_set_up(op, start, &ours));
  const lq_status status = lq_refine(task, &ours);
  if (ours.method == LQ_METHOD_MULTIGRID && lq_multigrid_of(op)) lq_multigrid_report(lq_multigrid_of(op), "solve");
  ours.deflated = dirac.deflated;
  return finish(status, start, &ours, result);
}

static lq_status check_systems(const lq_operator *op, const lq_shifted_systems *systems, const lq_field *b,
                               const char *caller) {
  if (systems->count < 1 || systems->count > LQ_MAX_SHIFTS)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: there are %d shifts; give 1 to %d", caller, systems->count, LQ_MAX_SHIFTS);
  for (int i = 0; i < systems->count; i++) {
    const double shift = systems->shifts[i];
    const double tolerance = systems->tolerances ? systems->tolerances[i] : 0;
    if (!systems->x[i]) return lq_fail(LQ_ERR_ARGUMENT, "%s: solution %d is NULL", caller, i);
    if (!(shift >= 0) || isinf(shift))
      return lq_fail(LQ_ERR_ARGUMENT, "%s: shift %d is %g; give a finite number that is not negative", caller, i,
                     shift);
    if (tolerance != 0 && !(tolerance >= 1e-16 && tolerance < 1))
      return lq_fail(LQ_ERR_ARGUMENT, "%s: tolerance %d is %g; give one from 1e-16 to below 1, or 0", caller, i,
                     tolerance);
    for (int j = 0; j < i; j++)
      if (systems->x[i] == systems->x[j])
        return lq_fail(LQ_ERR_ARGUMENT, "%s: shifts %d and %d have one solution field; give each its own", caller, j,
                       i);
    LQ_TRY(check_fields(op, systems->x[i], b, caller));
  }
  return LQ_OK;
}

static lq_status solve_square(lq_operator *op, bool block, lq_shifted_systems systems, const lq_field *b,
                              const lq_solve_options *options, lq_solve_result *result, const char *caller) {
  const lq_form form = b->shape.sites == LQ_SITES_ALL || block ? LQ_FORM_FULL : LQ_FORM_SCHUR;
  g_auto(lq_dirac_task) dirac = { 0 };
  lq_task *task = &dirac.task;
  lq_solve_result ours = LQ_INIT(lq_solve_result);
  LQ_TRY(LQ_WRITE_STRUCT(result, &ours));
  LQ_TRY(lq_dirac_task_init(&dirac, op, form, options));
  LQ_TRY(check_systems(op, &systems, b, caller));
  if (task->options.method != LQ_METHOD_AUTO && task->options.method != LQ_METHOD_CG)
    return lq_fail(LQ_ERR_UNSUPPORTED, "%s: shifted systems are solved by cg; leave out the method", caller);
  if (task->options.use_guess && !block)
    return lq_fail(LQ_ERR_UNSUPPORTED, "%s: shifted systems are solved by cg, from zero; leave out use_guess", caller);
  if (task->options.deflate) return lq_fail(LQ_ERR_UNSUPPORTED, "%s: shifts take no deflation; leave it out", caller);
  const double start = lq_now();
  LQ_TRY(prepare(&dirac, b, 64));
  LQ_TRY(end_set_up(op, start, &ours));
  g_auto(lq_square) square = { .system = dirac.whole, .block = block };
  task->matrix = lq_square_map(&square);
  systems.shift = &square.normal.shift;
  return finish(lq_refine_shifted(task, &systems, &ours), start, &ours, result);
}

lq_status lq_solve_shifted(lq_operator *op, lq_field *const *x, const double *shifts, int count, const lq_field *b,
                           const lq_solve_options *options, double *residuals, lq_solve_result *result) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(x);
  LQ_REQUIRE(shifts);
  LQ_REQUIRE(b);
  return solve_square(op, false, (lq_shifted_systems){ NULL, count, x, shifts, .residuals = residuals }, b, options,
                      result, __func__);
}

lq_status lq_solve_staggered_shifted(lq_operator *op, lq_field *const *x, const double *shifts,
                                     const double *tolerances, int count, const lq_field *b,
                                     const lq_solve_options *options, double *residuals, lq_solve_result *result) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(x);
  LQ_REQUIRE(shifts);
  LQ_REQUIRE(b);
  if (op->shape.spins != 1 || b->shape.sites == LQ_SITES_ALL)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: it is for staggered quarks on one parity; else use lq_solve_shifted",
                   __func__);
  return solve_square(op, true, (lq_shifted_systems){ NULL, count, x, shifts, tolerances, .residuals = residuals }, b,
                      options, result, __func__);
}
