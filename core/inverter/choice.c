/* Whether a set-up pays for the solves that a job will make: multigrid, or where there is none, deflation. A pilot
 * solve for one noise vector shows how light the quark is, at a small part of the cost of a batch. */
#include "core/inverter/dirac.h"

#include <math.h>

/* The pilot goes for the first half of the digits, which take about this share of the iterations. */
static const double pilot_share = 0.4;

/* Below these, the pilot costs as much as watching the batch itself; and the eigensolver is not repaid. */
enum { LEAST_PILOTED_BATCH = 4, LEAST_DEFLATED_SOLVES = 12, LEAST_DEFLATED_ITERATIONS = 600 };

/* A job with fewer sites in all its solves is over in moments. */
enum { LEAST_DEFLATED_SITES = 10000 };

/* The counts that are weighed are this one and its doublings. */
enum { FEWEST_MODES = 32 };

/* The eigensolver's cost is an estimate, so it must be repaid this many times. */
static const double margin = 1.5;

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
  *slower = status == LQ_ERR_CONVERGENCE || task->b->backend->info.rehearsal; /* which compiles for either way */
  return status == LQ_ERR_CONVERGENCE ? LQ_OK : status;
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

/* Modes are held in the inner precision, if the caller names one. */
static lq_status find_modes(const lq_dirac_task *dirac, int count) {
  const lq_deflation_options options = { sizeof options, count, MIN(dirac->task.options.inner_precision, 32) };
  return lq_deflation_setup(dirac->whole.op, &options);
}

/* How many of the counts fit. The modes leave half of what the solver does, for the rest of the job. */
static lq_status count_fitting(const lq_dirac_task *dirac, int *fitting) {
  lq_operator *op = dirac->whole.op;
  double available = 0;
  size_t solver = 0;
  const double dimension = lq_dirac_dimension(op, LQ_SITES_EVEN);
  lq_operator_drop_scratch(op);
  LQ_TRY(lq_least_available(op->lattice->context, &available));
  LQ_TRY(lq_solve_bytes(op, &dirac->task.options, dirac->task.b->shape.batch, &solver));
  for (*fitting = 0; *fitting < LQ_DOUBLINGS && FEWEST_MODES << *fitting <= dimension; ++*fitting) {
    double kept = 0;
    double peak = 0;
    LQ_TRY(lq_deflation_bytes(op, FEWEST_MODES << *fitting, &kept, &peak));
    if (fmax(1.1 * peak, 2 * kept + (double)solver) > available) break;
  }
  return LQ_OK;
}

/* The iterations of each solve, with its share of the eigensolver's. CG takes ln(2 / tolerance) sqrt(condition) / 2.
 * The polynomial costs about as much as 10 such solves and half of one for each mode, and keeping the modes orthogonal
 * grows as their square. */
static double deflated_cost(const lq_task *task, int solves, int count, double condition) {
  const double deflated = log(2 / task->options.tolerance) * sqrt(fmax(condition, 1)) / 2;
  const double orthogonalising = (task->b->backend->info.accelerator ? 0.2 : 1.5) * count * count;
  return deflated + margin * (deflated * (10 + 0.5 * count) + orthogonalising) / solves;
}

static lq_status weigh_deflation(const lq_dirac_task *dirac, int solves) {
  const lq_task *task = &dirac->task;
  bool slower = false;
  int fitting = 0;
  double condition[LQ_DOUBLINGS];
  LQ_TRY(is_slower(task, LEAST_DEFLATED_ITERATIONS, &slower));
  if (slower) LQ_TRY(count_fitting(dirac, &fitting));
  if (!fitting) return LQ_OK;
  LQ_TRY(lq_deflation_forecast(dirac->whole.op, FEWEST_MODES, condition));
  int count = 0;
  double break_even = INFINITY;
  for (int k = 0; k < fitting; k++) {
    const double cost = deflated_cost(task, solves, FEWEST_MODES << k, condition[k]);
    if (cost < break_even) count = FEWEST_MODES << k;
    break_even = fmin(break_even, cost);
  }
  if (!count) return LQ_OK;
  lq_log(task->b->lattice->context, LQ_LOG_VERBOSE, "for %d sources, %d modes pay if cg takes over %.0f iterations",
         solves, count, break_even);
  if (break_even > LEAST_DEFLATED_ITERATIONS) LQ_TRY(is_slower(task, break_even, &slower));
  return slower ? find_modes(dirac, count) : LQ_OK;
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
  if (lq_dirac_task_lacks_modes(dirac)) return find_modes(dirac, task->options.deflate);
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
    op->invertible > 0 && !lq_action_is_wilson_type(op->options.action) && !lq_deflation_is_held(op);
  const bool long_job = solves >= LEAST_DEFLATED_SOLVES && task->options.max_iterations > LEAST_DEFLATED_ITERATIONS &&
                        solves * lq_global_volume(&op->lattice->geometry) >= LEAST_DEFLATED_SITES;
  return deflatable && !weighed && long_job ? try_deflation(dirac, solves) : LQ_OK;
}
