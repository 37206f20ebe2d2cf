#include "core/inverter/dirac.h"

#include <math.h>

/* Beyond this entry of a clover term's inverse, where sound fields have less than 1, the even-odd system is far worse
 * conditioned than the full one. */
static const double largest_useful_inverse = 20;

/* The scaled form in four dimensions has the residual A^-1 r. It aims lower by that size and a margin; where that is
 * not enough, another round follows. */
static double goal_scale(const lq_system *system) {
  const lq_operator *op = system->op;
  const bool clover = lq_operator_has_clover(op);
  const double size2 = op->diagonal * op->diagonal + op->options.mu * op->options.mu;
  if (system->form != LQ_FORM_SCALED || op->options.ls) return LQ_GOAL_MARGIN;
  return clover ? 0.7 / fmax(size2, 1) : LQ_GOAL_MARGIN / size2;
}

static lq_status reduce(void *owner, lq_method method, lq_field *r, lq_reduced *out) {
  lq_dirac_task *dirac = owner;
  lq_operator *op = dirac->whole.op;
  bool invertible = false;
  LQ_TRY(lq_operator_invertible(op, &invertible));
  if (!invertible || (method != LQ_METHOD_MULTIGRID && op->largest_inverse > largest_useful_inverse)) {
    lq_log_once(op->lattice->context, LQ_LOG_INFO,
                "the site-local term is singular or nearly so, and the solver does without even-odd preconditioning");
    return LQ_OK;
  }
  dirac->reduced = (lq_system){ op, method == LQ_METHOD_CG ? lq_cg_form(op) : LQ_FORM_SCALED, .exact = true };
  *out = (lq_reduced){ lq_system_map(&dirac->reduced), lq_field_parity(r, LQ_SITES_EVEN),
                       .scale = goal_scale(&dirac->reduced) };
  if (method == LQ_METHOD_CG) out->deflator = lq_deflator_of(op);
  if (out->deflator.add) dirac->deflated = lq_deflation_count(op);
  return lq_system_reduce(&dirac->reduced, r);
}

static lq_status expand(void *owner, lq_field *r, const lq_field *solution) {
  lq_dirac_task *dirac = owner;
  g_clear_pointer(&dirac->cycle, lq_cycle_free);
  return lq_system_expand(&dirac->reduced, r, solution);
}

static lq_status confine(void *owner, lq_field *x) {
  const lq_dirac_task *dirac = owner;
  return lq_operator_confine(dirac->whole.op, x);
}

static lq_status make_room(lq_operator *op, int batch, int precision) {
  const int thrift = op->thrift;
  lq_status status = LQ_OK;
  do {
    lq_needs needs;
    status = lq_multigrid_needs(op, batch, precision, &needs);
    if (status == LQ_OK) status = lq_multigrid_need_memory(op, needs.first, "multigrid");
  } while (status == LQ_ERR_MEMORY && lq_multigrid_economise(op));
  if (status != LQ_OK) op->thrift = thrift;
  return status;
}

static lq_status set_up(void *owner, int batch, int precision, bool optional) {
  const lq_dirac_task *dirac = owner;
  lq_operator *op = dirac->whole.op;
  lq_operator_drop_scratch(op);
  const lq_status status = make_room(op, batch, precision);
  if (optional || status != LQ_ERR_MEMORY) LQ_TRY(status);
  return lq_multigrid_prepare(op);
}

static lq_status precondition(void *owner, const lq_field *model, int precision, lq_map *out) {
  lq_dirac_task *dirac = owner;
  g_clear_pointer(&dirac->cycle, lq_cycle_free);
  LQ_TRY(lq_cycle_new(lq_multigrid_of(dirac->whole.op), 0, model, precision, &dirac->cycle));
  *out = lq_cycle_map(dirac->cycle);
  return LQ_OK;
}

lq_status lq_dirac_task_init(lq_dirac_task *dirac, lq_operator *op, lq_form form, const lq_solve_options *options) {
  const lq_operator_options *o = &op->options;
  dirac->whole = (lq_system){ .op = op, .form = form };
  dirac->task = (lq_task){ .matrix = lq_system_map(&dirac->whole),
                           .krylov = op->shape.spins == 4 && !o->ls && o->mu == 0 ? LQ_METHOD_BICGSTAB : LQ_METHOD_CG,
                           .has_set_up = lq_multigrid_of(op) != NULL,
                           .diagonal = o->ls ? 1 : fmax(1, hypot(o->mass, o->mu)),
                           .rounding = LQ_ROUNDING_OF_A_HOP,
                           .aids = { reduce, expand, confine, set_up, precondition },
                           .owner = dirac };
  LQ_TRY(lq_solve_read_options(op->backend, options, &dirac->task.options));
  if (dirac->task.options.deflate || lq_deflation_modes(op)) dirac->task.krylov = LQ_METHOD_CG;
  if (dirac->task.options.deflate) dirac->task.has_set_up = false;
  lq_multigrid_options plan;
  if (dirac->task.options.method != LQ_METHOD_MULTIGRID || dirac->task.has_set_up) return LQ_OK;
  return lq_multigrid_plan(op, NULL, &plan);
}

void lq_dirac_task_clear(lq_dirac_task *dirac) {
  g_clear_pointer(&dirac->cycle, lq_cycle_free);
  g_clear_pointer(&dirac->confined, lq_field_free);
  if (dirac->task.b) lq_operator_drop_scratch(dirac->whole.op);
}
