/* Whether a set-up pays for the solves that a job will make: multigrid, or where there is none, deflation. A pilot
 * solve for one noise vector shows how light the quark is, at a small part of the cost of a batch. */
#include "core/inverter/dirac.h"

#include <math.h>

/* The pilot goes for the first half of the digits, which take about this share of the iterations. */
static const double pilot_share = 0.4;

/* Below these, the pilot costs as much as watching the batch itself; and the eigensolver is not repaid. */
enum { LEAST_PILOTED_BATCH = 4, LEAST_DEFLATED_SOLVES = 24, LEAST_DEFLATED_ITERATIONS = 600 };

enum { FEWEST_MODES = 32, MOST_MODES = 256 };

/* Whether the task's Krylov method would need more iterations than these. */
static lq_status is_slower(const lq_task *task, double iterations, bool *slower) {
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  lq_solve_result result = LQ_INIT(lq_solve_result);
  LQ_TRY(lq_block_new(task->b, 64, 1, &b));
  LQ_TRY(lq_field_new_like(b, &x));
  LQ_TRY(lq_block_noise(b, 0));
  LQ_TRY(task->aids.confine(task->owner, b));
  lq_task pilot = *task;
  pilot.x = x;
  pilot.b = b;
  pilot.patience = 0;
  pilot.options =
    (lq_solve_options){ .inner_precision = task->options.inner_precision,
                        .tolerance = sqrt(task->options.tolerance),
                        .max_iterations = (int)fmin(pilot_share * iterations, task->options.max_iterations) };
  const lq_status status = lq_refine(&pilot, &result);
  *slower = status == LQ_ERR_CONVERGENCE;
  return *slower ? LQ_OK : status;
}

static lq_status weigh_multigrid(lq_dirac_task *dirac, int solves) {
  lq_task *task = &dirac->task;
  const lq_context *context = task->b->lattice->context;
  bool slower = false;
  LQ_TRY(is_slower(task, task->patience, &slower));
  if (!slower || task->b->backend->info.rehearsal) return LQ_OK;
  lq_log(context, LQ_LOG_INFO, "%s would take over %d iterations for each of %d sources; changing to multigrid",
         lq_method_name(task->krylov), task->patience, solves);
  task->has_set_up = true;
  task->patience = 0;
  return LQ_OK;
}

/* More solves repay more modes, as far as they fit beside the solver. @p count is 0 if too few do. */
static lq_status choose_modes(const lq_dirac_task *dirac, int solves, int *count) {
  lq_operator *op = dirac->whole.op;
  double available = 0;
  size_t solver = 0;
  lq_operator_drop_scratch(op);
  LQ_TRY(lq_least_available(op->lattice->context, &available));
  LQ_TRY(lq_solve_bytes(op, &dirac->task.options, dirac->task.b->shape.batch, &solver));
  for (*count = CLAMP(2 * solves / FEWEST_MODES * FEWEST_MODES, FEWEST_MODES, MOST_MODES); *count > 0;
       *count -= FEWEST_MODES) {
    double kept = 0;
    double peak = 0;
    LQ_TRY(lq_deflation_bytes(op, *count, &kept, &peak));
    if (fmax(1.1 * peak, kept + (double)solver) <= available) break;
  }
  return LQ_OK;
}

/* CG takes ln(2 / tolerance) sqrt(condition) / 2 iterations. The eigensolver costs about as much as 10 such deflated
 * solves and half of one for each mode. Twice that is asked for, since these are estimates. */
static lq_status weigh_deflation(const lq_dirac_task *dirac, int solves) {
  const lq_task *task = &dirac->task;
  lq_operator *op = dirac->whole.op;
  lq_deflation_options options = LQ_INIT(lq_deflation_options);
  bool slower = false;
  double condition = 0;
  LQ_TRY(is_slower(task, LEAST_DEFLATED_ITERATIONS, &slower));
  if (slower) LQ_TRY(choose_modes(dirac, solves, &options.count));
  if (!options.count) return LQ_OK;
  LQ_TRY(lq_deflation_forecast(op, options.count, &condition));
  const double deflated = log(2 / task->options.tolerance) * sqrt(fmax(condition, 1)) / 2;
  const double break_even = deflated * (1 + (20.0 + options.count) / solves);
  if (break_even > LEAST_DEFLATED_ITERATIONS) LQ_TRY(is_slower(task, break_even, &slower));
  return slower ? lq_deflation_setup(op, &options) : LQ_OK;
}

static lq_status try_deflation(const lq_dirac_task *dirac, int solves) {
  const lq_status status = weigh_deflation(dirac, solves);
  if (status != LQ_ERR_MEMORY && status != LQ_ERR_CONVERGENCE && status != LQ_ERR_ARGUMENT) return status;
  lq_log_once(dirac->whole.op->lattice->context, LQ_LOG_INFO, "going on without deflation, which cannot be used: %s",
              lq_last_error());
  return LQ_OK;
}

lq_status lq_dirac_task_choose(lq_dirac_task *dirac) {
  lq_task *task = &dirac->task;
  lq_operator *op = dirac->whole.op;
  const int batch = task->b->shape.batch;
  const int solves = MAX(task->options.solves, batch);
  const bool rehearsal = op->backend->info.rehearsal;
  if (lq_dirac_task_lacks_modes(dirac) && !rehearsal)
    return lq_deflation_setup(op, &(lq_deflation_options){ sizeof(lq_deflation_options), task->options.deflate, 0 });
  if (task->options.method != LQ_METHOD_AUTO || task->options.deflate || task->has_set_up || lq_deflation_modes(op))
    return LQ_OK;
  const bool weighed = solves <= op->weighed_solves;
  op->weighed_solves = MAX(op->weighed_solves, solves);
  if (lq_multigrid_may_pay(op)) {
    task->patience = lq_multigrid_break_even(solves);
    return weighed || batch < LEAST_PILOTED_BATCH ? LQ_OK : weigh_multigrid(dirac, solves);
  }
  /* Modes for another mass are not replaced: a job that goes back and forth would find each set again and again. */
  const bool deflatable =
    op->invertible > 0 && !lq_action_is_wilson_type(op->options.action) && !rehearsal && !lq_deflation_is_held(op);
  return deflatable && !weighed && solves >= LEAST_DEFLATED_SOLVES ? try_deflation(dirac, solves) : LQ_OK;
}
