#include "core/solver/refine.h"

#include "core/solver/gcr.h"
#include "core/solver/normalise.h"
#include "core/solver/tails.h"

#include <float.h>
#include <math.h>

enum { SCALE = 1, NORM, UNSCALE, REGISTERS };
enum { MOST_ROUNDS = 40 };

/* A solve that stalls below this residual has met the rounding of doubles, and one above it a singular matrix. */
static const double rounding_residual = 1e-11;

typedef struct state {
  const lq_task *task;
  lq_context *context;
  lq_registers *registers;
  lq_field *r; /* scaled */
  int batch;
  double *scale;
  double *source, *residual;    /* squared norms, scaled */
  double *left, *wanted, *goal; /* of r as the next correction gets it, and as that should leave it in two forms */
  double distance;              /* the worst share of its source that the next correction is for; 0 if there is none */
  lq_tails tails;
  bool whole; /* without a reduced system */
  lq_stop stop;
  int *iterations;
  lq_method method;
  int precision;
  bool probing; /* multigrid takes over if the Krylov method is slow */
  double setup_seconds;
} state;

static void state_clear(state *s) {
  lq_registers_free(s->registers);
  lq_field_free(s->r);
  g_free(s->scale);
  lq_tails_clear(&s->tails);
  g_free(s->iterations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(state, state_clear)

/* r = scale (b - M x) */
static lq_status measure(state *s) {
  const lq_task *task = s->task;
  LQ_TRY(lq_map_apply(&task->matrix, s->r, task->x, LQ_EXACT, NULL));
  LQ_TRY(LQ_PASS(s->registers, .update = { LQ_SET(s->r, LQ_TIMES(SCALE, task->b), LQ_MINUS_TIMES(SCALE, s->r)) },
                 .dot = { LQ_DOT(NORM, s->r, s->r) }));
  LQ_TRY(lq_registers_fetch(s->registers, NORM, NORM));
  for (int v = 0; v < s->batch; v++) s->residual[v] = creal(lq_register(s->registers, NORM)[v]);
  return LQ_OK;
}

static bool has_tail_rules(const state *s) {
  return s->task->options.slice_tolerance > 0 || s->task->options.heavy_quark_tolerance > 0;
}

static lq_status begin_tails(state *s) {
  const lq_task *task = s->task;
  s->tails = (lq_tails){ .slice_tolerance = task->options.slice_tolerance,
                         .heavy_quark_tolerance = task->options.heavy_quark_tolerance,
                         .diagonal = task->diagonal,
                         .rounding = task->rounding,
                         .periodic = task->periodic };
  return lq_tails_init(&s->tails, task->b, s->scale, s->source);
}

static lq_status confine(const lq_task *task) {
  return task->aids.confine ? task->aids.confine(task->owner, task->x) : LQ_OK;
}

static lq_status begin(state *s) {
  const lq_task *task = s->task;
  double **const arrays[] = { &s->scale, &s->source, &s->residual, &s->left, &s->wanted, &s->goal };
  LQ_TRY(LQ_NEW(s->context, s->scale, G_N_ELEMENTS(arrays) * (size_t)s->batch));
  for (size_t i = 1; i < G_N_ELEMENTS(arrays); i++) *arrays[i] = s->scale + i * (size_t)s->batch;
  LQ_TRY(LQ_NEW(s->context, s->iterations, (size_t)s->batch));
  LQ_TRY(lq_registers_new(task->b->backend, REGISTERS, s->batch, &s->registers));
  LQ_TRY(lq_field_new_like(task->b, &s->r));
  LQ_TRY(lq_normalise(s->registers, SCALE, s->r, task->b, s->source));
  for (int v = 0; v < s->batch; v++) {
    s->residual[v] = s->source[v];
    s->iterations[v] = task->iterations_before;
    lq_register(s->registers, NORM)[v] = s->source[v] > 0;
    s->scale[v] = creal(lq_register(s->registers, SCALE)[v]);
  }
  LQ_TRY(lq_registers_send(s->registers, NORM, NORM));
  if (has_tail_rules(s)) LQ_TRY(begin_tails(s));
  if (!task->options.use_guess) return lq_field_zero(task->x);
  LQ_TRY(LQ_PASS(s->registers, .update = { LQ_SET(task->x, LQ_TIMES(NORM, task->x)) })); /* a zero source gets zero */
  LQ_TRY(confine(task));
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

static void set_goals(state *s, double scale) {
  for (int v = 0; v < s->batch; v++)
    s->goal[v] = s->left[v] <= s->wanted[v] ? INFINITY : scale * MIN(s->wanted[v], s->left[v] / 4);
}

/* Leave in r only what the tails still need, and bring that back to the size of the source. */
static lq_status aim_at_tails(state *s) {
  double complex *factor = lq_register(s->registers, UNSCALE);
  LQ_TRY(lq_tails_focus(&s->tails, s->r, s->task->x, s->wanted));
  LQ_TRY(LQ_PASS(s->registers, .dot = { LQ_DOT(NORM, s->r, s->r) }));
  LQ_TRY(lq_registers_fetch(s->registers, NORM, NORM));
  s->distance = DBL_MIN;
  for (int v = 0; v < s->batch; v++) {
    const double left = creal(lq_register(s->registers, NORM)[v]);
    const double raise = left > 0 ? ldexp(1, (ilogb(s->source[v]) - ilogb(left)) / 2) : 0;
    if (left > 0) s->distance = fmax(s->distance, sqrt(left) / sqrt(s->source[v]));
    factor[v] = raise;
    s->left[v] = left * raise * raise;
    s->wanted[v] = s->left[v] * fmin(s->wanted[v] * s->wanted[v], 0.25);
  }
  LQ_TRY(lq_registers_send(s->registers, UNSCALE, UNSCALE));
  LQ_TRY(LQ_PASS(s->registers, .update = { LQ_SET(s->r, LQ_TIMES(UNSCALE, s->r)) }));
  for (int v = 0; v < s->batch; v++) factor[v] = s->left[v] > 0 ? 1 / creal(factor[v]) / s->scale[v] : 0;
  return lq_registers_send(s->registers, UNSCALE, UNSCALE);
}

/* From a fresh residual, find what the next correction is for: the tolerance, then the tails, or nothing. */
static lq_status aim(state *s) {
  const double tolerance = s->task->options.tolerance;
  s->distance = worst_residual(s);
  if (s->distance <= tolerance) {
    s->distance = 0;
    if (has_tail_rules(s)) LQ_TRY(lq_tails_measure(&s->tails, s->r, s->task->x));
    return has_tail_rules(s) && !s->tails.met ? aim_at_tails(s) : LQ_OK;
  }
  for (int v = 0; v < s->batch; v++) {
    s->left[v] = s->residual[v];
    s->wanted[v] = tolerance * tolerance * s->source[v];
    lq_register(s->registers, UNSCALE)[v] = s->source[v] > 0 ? 1 / s->scale[v] : 0;
  }
  return lq_registers_send(s->registers, UNSCALE, UNSCALE);
}

/* How deep the tails go is not known, so their rounds show as the last of the work. */
static double share_done(const state *s) {
  return CLAMP(log(MAX(s->distance, 1e-300)) / log(s->task->options.tolerance), 0, 0.99);
}

static bool uses_gcr(lq_method method) { return method == LQ_METHOD_GCR || method == LQ_METHOD_MULTIGRID; }

static lq_status run_method(const state *s, const lq_problem *problem, const char **trouble) {
  const lq_task *task = s->task;
  lq_map preconditioner = task->preconditioner;
  if (!uses_gcr(s->method)) return lq_krylov_run(s->method == LQ_METHOD_CG ? &lq_cg : &lq_bicgstab, problem, trouble);
  if (s->method == LQ_METHOD_MULTIGRID)
    LQ_TRY(task->aids.precondition(task->owner, problem->c, s->precision, &preconditioner));
  return lq_gcr_run(problem, preconditioner, trouble);
}

/* x += an approximation of M^-1 r */
static lq_status correct(state *s, const char **trouble) {
  const lq_task *task = s->task;
  lq_reduced system = { task->matrix, *s->r, .scale = LQ_GOAL_MARGIN };
  if (!s->whole) LQ_TRY(task->aids.reduce(task->owner, s->method, s->r, &system));
  s->whole = system.matrix.self == task->matrix.self;
  g_autoptr(lq_field) y = NULL;
  const bool narrow = uses_gcr(s->method) && s->precision < 64 && s->r->backend->info.capabilities & LQ_CAN_32_BITS;
  LQ_TRY(lq_field_create_like(&system.c, system.c.shape.sites, narrow ? 32 : 64, &y));
  set_goals(s, system.scale);
  const lq_problem problem = { .matrix = system.matrix,
                               .deflator = system.deflator,
                               .precision = s->precision,
                               .y = y,
                               .c = &system.c,
                               .goal = s->goal,
                               .iterations = s->iterations,
                               .max_iterations = task->options.max_iterations,
                               .patience = s->probing ? task->patience : 0,
                               .done_before = share_done(s),
                               .residual_before = s->distance };
  LQ_TRY(run_method(s, &problem, trouble));
  if (!s->whole) LQ_TRY(task->aids.expand(task->owner, s->r, y));
  LQ_TRY(
    LQ_PASS(s->registers, .update = { LQ_SET(task->x, LQ_PLUS(task->x), LQ_TIMES(UNSCALE, s->whole ? y : s->r)) }));
  return confine(task);
}

void lq_first_choice(const lq_task *task, const lq_backend *backend, lq_method *method, int *precision) {
  const lq_solve_options *options = &task->options;
  *method = options->method != LQ_METHOD_AUTO ? options->method : task->has_set_up ? LQ_METHOD_MULTIGRID : task->krylov;
  *precision = options->inner_precision ? options->inner_precision : backend->info.fastest_precision;
}

/* The automatic choice does without multigrid where that cannot be had. */
static lq_status take_multigrid(state *s) {
  const lq_task *task = s->task;
  const double start = lq_now();
  const lq_status status =
    task->aids.set_up(task->owner, s->batch, s->precision, task->options.method == LQ_METHOD_AUTO);
  s->setup_seconds += lq_now() - start;
  const bool avoidable =
    status == LQ_ERR_MEMORY || status == LQ_ERR_CONVERGENCE || status == LQ_ERR_ARGUMENT || status == LQ_ERR_GEOMETRY;
  if (status == LQ_OK) {
    s->method = LQ_METHOD_MULTIGRID;
    s->whole = false; /* it preconditions the reduced system */
  }
  if (!avoidable || s->task->options.method != LQ_METHOD_AUTO) return status;
  if (s->method == LQ_METHOD_MULTIGRID) s->method = task->krylov;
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
  const lq_method safest = s->task->matrix.has_adjoint ? LQ_METHOD_CG : LQ_METHOD_GCR;
  const lq_method method = s->method;
  const int precision = s->precision;
  const bool whole = s->whole;
  if (automatic && method == LQ_METHOD_MULTIGRID)
    s->method = s->task->krylov;
  else if (automatic && method != safest && precision > 16)
    s->method = safest;
  else if (precision < 64 && (automatic || !options->inner_precision))
    s->precision = precision == 16 && has_32 ? 32 : 64;
  else if (!s->whole && method != LQ_METHOD_MULTIGRID && worst_residual(s) > rounding_residual)
    s->whole = true;
  else
    return false;
  lq_log(s->context, LQ_LOG_INFO,
         "%s in %d bits %s at a residual of %.1e after %d iterations; changing to %s in %d bits%s",
         lq_method_name(method), precision, trouble, worst_residual(s), most_iterations(s), lq_method_name(s->method),
         s->precision, s->whole == whole ? "" : ", without even-odd preconditioning");
  return true;
}

/* A backend that only compiles gets the calls of one correction by each method, and those of the tails. */
static lq_status rehearse(state *s) {
  const char *ignored = NULL;
  LQ_TRY(correct(s, &ignored));
  if (s->probing) LQ_TRY(take_multigrid(s));
  if (s->probing) LQ_TRY(correct(s, &ignored));
  LQ_TRY(measure(s));
  if (!has_tail_rules(s)) return LQ_OK;
  LQ_TRY(lq_tails_measure(&s->tails, s->r, s->task->x));
  return aim_at_tails(s);
}

/* What has not been reached. */
static const char *describe_gap(const state *s, char *text, size_t size) {
  const lq_solve_options *o = &s->task->options;
  const struct {
    const char *name;
    double residual, tolerance;
  } rules[] = { { "residual", worst_residual(s), o->tolerance },
                { "residual on the farthest time slices", s->tails.slice_residual, o->slice_tolerance },
                { "heavy-quark residual", s->tails.heavy_quark_residual, o->heavy_quark_tolerance } };
  size_t i = 0;
  while (i + 1 < G_N_ELEMENTS(rules) && rules[i].residual <= rules[i].tolerance) i++;
  g_snprintf(text, size, "the %s is %.3g after %d iterations, and the tolerance %.3g", rules[i].name, rules[i].residual,
             most_iterations(s), rules[i].tolerance);
  return text;
}

/* @p trouble is NULL if the iterations have run out. */
static lq_status give_up(state *s, const char *trouble) {
  const lq_solve_options *o = &s->task->options;
  char gap[160];
  s->stop = !isfinite(s->distance) ? LQ_STOP_NOT_FINITE : trouble ? LQ_STOP_STALL : LQ_STOP_LIMIT;
  if (s->stop == LQ_STOP_NOT_FINITE)
    return lq_fail(LQ_ERR_CONVERGENCE,
                   "the residual is not a number; check the initial guess and the operator's parameters");
  if (!trouble)
    return lq_fail(LQ_ERR_CONVERGENCE, "not converged: %s; allow more iterations", describe_gap(s, gap, sizeof gap));
  const char *cure = worst_residual(s) <= rounding_residual ? "rounding allows no less, so raise the tolerance"
                     : o->method == LQ_METHOD_AUTO
                       ? "the operator is singular or nearly so, so change the mass or the boundary"
                       : "use the auto solver, or if the operator is singular, change the mass";
  return lq_fail(LQ_ERR_CONVERGENCE, "not converged: %s in %d bits %s: %s; %s", lq_method_name(s->method), s->precision,
                 trouble, describe_gap(s, gap, sizeof gap), cure);
}

static lq_status iterate(state *s) {
  const lq_solve_options *options = &s->task->options;
  if (s->task->b->backend->info.rehearsal) return rehearse(s);
  LQ_TRY(aim(s));
  for (int round = 0; s->distance != 0; round++) {
    const double before = s->distance;
    if (!isfinite(before) || most_iterations(s) >= options->max_iterations) return give_up(s, NULL);
    const char *trouble = NULL;
    LQ_TRY(correct(s, &trouble));
    LQ_TRY(measure(s));
    LQ_TRY(aim(s));
    if (trouble == lq_too_slow && s->distance != 0) {
      LQ_TRY(end_probe(s));
      continue;
    }
    const bool gained = s->distance < 0.7 * before && (round < MOST_ROUNDS || before <= options->tolerance);
    if (s->distance == 0 || most_iterations(s) >= options->max_iterations || (gained && !trouble)) continue;
    if (!trouble) trouble = "gained nothing";
    if (!retreat(s, trouble) && !gained) return give_up(s, trouble);
  }
  return LQ_OK;
}

lq_status lq_refine(const lq_task *task, lq_solve_result *result) {
  g_auto(state) s = { .task = task, .context = task->b->lattice->context, .batch = task->b->shape.batch };
  lq_first_choice(task, task->b->backend, &s.method, &s.precision);
  s.whole = !task->aids.reduce;
  s.probing = task->patience > 0;
  LQ_TRY(begin(&s));
  if (s.method == LQ_METHOD_MULTIGRID) LQ_TRY(take_multigrid(&s));
  const lq_status status = iterate(&s);
  if (status == LQ_ERR_CONVERGENCE && has_tail_rules(&s) && worst_residual(&s) > task->options.tolerance)
    LQ_TRY(lq_tails_measure(&s.tails, s.r, task->x)); /* it has not come to them */
  result->setup_seconds += s.setup_seconds;
  result->residual = worst_residual(&s);
  result->iterations = most_iterations(&s);
  result->slice_residual = s.tails.slice_residual;
  result->heavy_quark_residual = s.tails.heavy_quark_residual;
  result->stop = s.stop;
  result->method = s.method;
  result->inner_precision = s.precision;
  return status;
}
