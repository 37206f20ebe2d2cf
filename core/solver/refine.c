#include "core/solver/refine.h"

#include "core/multigrid/multigrid.h"
#include "core/solver/normalise.h"

#include <math.h>

enum { SCALE = 1, NORM, UNSCALE, REGISTERS };
enum { MOST_ROUNDS = 40 };

typedef struct state {
  const lq_task *task;
  lq_context *context;
  lq_registers *registers;
  lq_field *r; /* scaled */
  int batch;
  double *source, *residual, *goal; /* squared norms, scaled */
  int *iterations;
  lq_method method;
  int precision;
  bool probing; /* multigrid takes over if the Krylov method is slow */
  double setup_seconds;
} state;

static void state_clear(state *s) {
  lq_registers_free(s->registers);
  lq_field_free(s->r);
  g_free(s->source);
  g_free(s->iterations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(state, state_clear)

/* r = scale (b - M x) */
static lq_status measure(state *s) {
  const lq_task *task = s->task;
  const lq_problem matrix = { .system = task->system, .squared = task->squared, .shift = task->shift };
  g_autoptr(lq_field) between = NULL;
  if (task->squared) LQ_TRY(lq_field_new_like(s->r, &between));
  LQ_TRY(lq_problem_apply(&matrix, true, s->r, task->x, between, NULL));
  LQ_TRY(LQ_PASS(s->registers, .update = { LQ_SET(s->r, LQ_TIMES(SCALE, task->b), LQ_MINUS_TIMES(SCALE, s->r)) },
                 .dot = { LQ_DOT(NORM, s->r, s->r) }));
  LQ_TRY(lq_registers_fetch(s->registers, NORM, NORM));
  for (int v = 0; v < s->batch; v++) s->residual[v] = creal(lq_register(s->registers, NORM)[v]);
  return LQ_OK;
}

static lq_status begin(state *s) {
  const lq_task *task = s->task;
  LQ_TRY(LQ_NEW(s->context, s->source, 3 * (size_t)s->batch));
  s->residual = s->source + s->batch;
  s->goal = s->residual + s->batch;
  LQ_TRY(LQ_NEW(s->context, s->iterations, (size_t)s->batch));
  LQ_TRY(lq_registers_new(task->b->backend, REGISTERS, s->batch, &s->registers));
  LQ_TRY(lq_field_new_like(task->b, &s->r));
  LQ_TRY(lq_normalise(s->registers, SCALE, s->r, task->b, s->source));
  for (int v = 0; v < s->batch; v++) {
    s->residual[v] = s->source[v];
    s->iterations[v] = task->iterations_before;
    lq_register(s->registers, NORM)[v] = s->source[v] > 0;
    lq_register(s->registers, UNSCALE)[v] = s->source[v] > 0 ? 1 / creal(lq_register(s->registers, SCALE)[v]) : 0;
  }
  LQ_TRY(lq_registers_send(s->registers, NORM, UNSCALE));
  if (!task->options.use_guess) return lq_field_zero(task->x);
  LQ_TRY(LQ_PASS(s->registers, .update = { LQ_SET(task->x, LQ_TIMES(NORM, task->x)) })); /* a zero source gets zero */
  return measure(s);
}

/* The worst relative residual, which is NaN if any is. */
static double worst_residual(const state *s) {
  double worst = 0;
  for (int v = 0; v < s->batch && !isnan(worst); v++) {
    const double relative = s->source[v] > 0 ? sqrt(s->residual[v] / s->source[v]) : s->residual[v];
    if (!(relative <= worst)) worst = relative;
  }
  return worst;
}

static int most_iterations(const state *s) {
  int most = 0;
  for (int v = 0; v < s->batch; v++) most = MAX(most, s->iterations[v]);
  return most;
}

static lq_status choose_form(const state *s, lq_form *form) {
  lq_operator *op = s->task->system.op;
  bool invertible = false;
  *form = s->task->system.form;
  if (s->task->squared) return LQ_OK;
  LQ_TRY(lq_operator_invertible(op, &invertible));
  if (!invertible)
    lq_log_once(s->context, LQ_LOG_INFO,
                "the site-local term is singular, so the solver does without even-odd preconditioning");
  /* The scaled form is the better conditioned, unless A is the same number everywhere. CG then saves the pass that its
   * adjoint costs. */
  const bool uniform = !op->options.ls && !lq_operator_has_clover(op);
  if (invertible) *form = uniform && s->method == LQ_METHOD_CG ? LQ_FORM_SCHUR : LQ_FORM_SCALED;
  return LQ_OK;
}

/* The scaled form in four dimensions has the residual A^-1 r. It aims lower by that size and a margin; where that is
 * not enough, another round follows. */
static void set_goals(state *s, const lq_system *system) {
  const lq_operator *op = system->op;
  const double tolerance = s->task->options.tolerance;
  const double size2 = op->diagonal * op->diagonal + op->options.mu * op->options.mu;
  const double factor = system->form == LQ_FORM_SCALED && !op->options.ls
                          ? (lq_operator_has_clover(op) ? 0.7 : 0.95) / MAX(size2, lq_operator_has_clover(op))
                          : 0.95;
  for (int v = 0; v < s->batch; v++) {
    const double wanted = tolerance * tolerance * s->source[v];
    s->goal[v] = s->residual[v] <= wanted ? INFINITY : factor * MIN(wanted, s->residual[v] / 4);
  }
}

static double share_done(const state *s) {
  return CLAMP(log(MAX(worst_residual(s), 1e-300)) / log(s->task->options.tolerance), 0, 1);
}

static bool uses_gcr(lq_method method) { return method == LQ_METHOD_GCR || method == LQ_METHOD_MULTIGRID; }

static lq_status run_method(const state *s, const lq_problem *problem, const char **trouble) {
  g_autoptr(lq_cycle) cycle = NULL;
  if (!uses_gcr(s->method)) return lq_krylov_run(s->method == LQ_METHOD_CG ? &lq_cg : &lq_bicgstab, problem, trouble);
  if (s->method == LQ_METHOD_MULTIGRID)
    LQ_TRY(lq_cycle_new(problem->system.op->multigrid, 0, problem->c, s->precision, &cycle));
  return lq_gcr_run(problem, lq_cycle_map(cycle), trouble);
}

/* x += an approximation of M^-1 r */
static lq_status correct(state *s, const char **trouble) {
  const lq_task *task = s->task;
  lq_system exact = { .op = task->system.op, .exact = true };
  LQ_TRY(choose_form(s, &exact.form));
  const bool reduced = exact.form != task->system.form;
  const lq_field c = reduced ? lq_field_parity(s->r, LQ_SITES_EVEN) : *s->r;
  g_autoptr(lq_field) y = NULL;
  const bool narrow = uses_gcr(s->method) && s->precision < 64 && c.backend->info.capabilities & LQ_CAN_32_BITS;
  LQ_TRY(lq_field_create_like(&c, c.shape.sites, narrow ? 32 : 64, &y));
  if (reduced) LQ_TRY(lq_system_reduce(&exact, s->r));
  set_goals(s, &exact);
  const lq_problem problem = { .system = { .op = exact.op, .form = exact.form },
                               .squared = task->squared,
                               .shift = task->shift,
                               .precision = s->precision,
                               .y = y,
                               .c = &c,
                               .goal = s->goal,
                               .iterations = s->iterations,
                               .max_iterations = task->options.max_iterations,
                               .patience = s->probing ? lq_multigrid_break_even(s->batch) : 0,
                               .done_before = share_done(s),
                               .done_after = 1 };
  LQ_TRY(run_method(s, &problem, trouble));
  if (reduced) LQ_TRY(lq_system_expand(&exact, s->r, y));
  return LQ_PASS(s->registers, .update = { LQ_SET(task->x, LQ_PLUS(task->x), LQ_TIMES(UNSCALE, reduced ? s->r : y)) });
}

static lq_method krylov_choice(const lq_operator *op) {
  return op->shape.spins == 4 && !op->options.ls && op->options.mu == 0 ? LQ_METHOD_BICGSTAB : LQ_METHOD_CG;
}

void lq_first_choice(const lq_operator *op, const lq_solve_options *options, lq_method *method, int *precision) {
  *method = options->method != LQ_METHOD_AUTO ? options->method
            : op->multigrid                   ? LQ_METHOD_MULTIGRID
                                              : krylov_choice(op);
  *precision = options->inner_precision ? options->inner_precision : op->backend->info.fastest_precision;
}

static lq_status set_up_multigrid(state *s) {
  lq_operator *op = s->task->system.op;
  double bytes = 0;
  const double start = lq_now();
  lq_operator_drop_scratch(op);
  if (s->task->options.method == LQ_METHOD_AUTO) {
    LQ_TRY(lq_multigrid_solve_bytes(op, s->batch, s->precision, &bytes));
    LQ_TRY(lq_multigrid_need_memory(op, bytes, "multigrid"));
  }
  const lq_status status = lq_multigrid_prepare(op);
  s->setup_seconds += lq_now() - start;
  return status;
}

/* The automatic choice does without multigrid where that cannot be had. */
static lq_status take_multigrid(state *s) {
  const lq_status status = set_up_multigrid(s);
  const bool avoidable =
    status == LQ_ERR_MEMORY || status == LQ_ERR_CONVERGENCE || status == LQ_ERR_ARGUMENT || status == LQ_ERR_GEOMETRY;
  if (status == LQ_OK) s->method = LQ_METHOD_MULTIGRID;
  if (!avoidable || s->task->options.method != LQ_METHOD_AUTO) return status;
  if (s->method == LQ_METHOD_MULTIGRID) s->method = krylov_choice(s->task->system.op);
  lq_log_once(s->context, LQ_LOG_INFO, "going on with %s, because multigrid cannot be used: %s",
              lq_method_name(s->method), lq_last_error());
  return LQ_OK;
}

static lq_status end_probe(state *s) {
  s->probing = false;
  lq_log(s->context, LQ_LOG_INFO, "%s is slow, at a residual of %.1e after %d iterations; changing to multigrid",
         lq_method_name(s->method), worst_residual(s), most_iterations(s));
  return take_multigrid(s);
}

/* Take the next safer way that the options allow, if there is one. */
static bool retreat(state *s, const char *trouble) {
  const lq_solve_options *options = &s->task->options;
  const bool automatic = options->method == LQ_METHOD_AUTO;
  const bool has_32 = s->task->b->backend->info.capabilities & LQ_CAN_32_BITS;
  const lq_method method = s->method;
  const int precision = s->precision;
  if (automatic && method == LQ_METHOD_MULTIGRID)
    s->method = krylov_choice(s->task->system.op);
  else if (automatic && method != LQ_METHOD_CG && precision > 16)
    s->method = LQ_METHOD_CG;
  else if (precision < 64 && (automatic || !options->inner_precision))
    s->precision = precision == 16 && has_32 ? 32 : 64;
  else
    return false;
  lq_log(s->context, LQ_LOG_INFO,
         "%s in %d bits %s at a residual of %.1e after %d iterations; changing to %s in %d bits",
         lq_method_name(method), precision, trouble, worst_residual(s), most_iterations(s), lq_method_name(s->method),
         s->precision);
  return true;
}

static lq_status iterate(state *s) {
  const lq_solve_options *options = &s->task->options;
  if (s->task->b->backend->info.rehearsal) {
    const char *ignored = NULL;
    LQ_TRY(correct(s, &ignored));
    if (s->probing) LQ_TRY(take_multigrid(s));
    if (s->probing) LQ_TRY(correct(s, &ignored));
    return measure(s);
  }
  for (int round = 0; !(worst_residual(s) <= options->tolerance); round++) {
    const double before = worst_residual(s);
    if (!isfinite(before))
      return lq_fail(LQ_ERR_CONVERGENCE,
                     "the residual is not a number; check the initial guess and the operator's parameters");
    if (most_iterations(s) >= options->max_iterations)
      return lq_fail(
        LQ_ERR_CONVERGENCE,
        "not converged: the residual is %.3g after %d iterations, and the tolerance %.3g; allow more iterations",
        before, most_iterations(s), options->tolerance);
    const char *trouble = NULL;
    LQ_TRY(correct(s, &trouble));
    LQ_TRY(measure(s));
    if (trouble == lq_too_slow && worst_residual(s) > options->tolerance) {
      LQ_TRY(end_probe(s));
      continue;
    }
    const bool gained = worst_residual(s) < 0.7 * before && round < MOST_ROUNDS;
    if (worst_residual(s) <= options->tolerance || most_iterations(s) >= options->max_iterations ||
        (gained && !trouble))
      continue;
    if (!trouble) trouble = "gained nothing";
    if (!retreat(s, trouble) && !gained)
      return lq_fail(
        LQ_ERR_CONVERGENCE,
        "not converged: %s in %d bits %s at a residual of %.3g after %d iterations; raise the tolerance (%.3g)%s",
        lq_method_name(s->method), s->precision, trouble, worst_residual(s), most_iterations(s), options->tolerance,
        options->method == LQ_METHOD_AUTO ? "" : " or use the auto solver");
  }
  return LQ_OK;
}

lq_status lq_refine(const lq_task *task, lq_solve_result *result) {
  g_auto(state) s = { .task = task, .context = task->b->lattice->context, .batch = task->b->shape.batch };
  lq_first_choice(task->system.op, &task->options, &s.method, &s.precision);
  if (task->squared) s.method = LQ_METHOD_CG;
  s.probing = task->options.method == LQ_METHOD_AUTO && !task->squared && s.method != LQ_METHOD_MULTIGRID &&
              lq_multigrid_may_pay(task->system.op);
  LQ_TRY(begin(&s));
  if (s.method == LQ_METHOD_MULTIGRID) LQ_TRY(take_multigrid(&s));
  const lq_status status = iterate(&s);
  if (s.method == LQ_METHOD_MULTIGRID) lq_multigrid_report(task->system.op->multigrid, "solve");
  result->setup_seconds += s.setup_seconds;
  result->residual = worst_residual(&s);
  result->iterations = most_iterations(&s);
  result->method = s.method;
  result->inner_precision = s.precision;
  return status;
}
