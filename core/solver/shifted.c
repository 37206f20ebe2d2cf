/* Multi-shift CG: Jegerlehner, hep-lat/9612014. CG runs on the smallest shift, and each other system's residual is zeta
 * times its own. Rounding breaks that link, so every shift is then checked, and refined on its own if need be. */
#include "core/solver/normalise.h"
#include "core/solver/refine.h"
#include "core/solver/replay.h"

#include <math.h>

enum {
  SCALE = LQ_METHOD_REGISTER,
  NORM,
  PQ,
  ALPHA,
  BETA,
  NEW_RR,
  LAST_ALPHA,
  MEMORY,
  WORK,
  SHIFT_ALPHA,
  SHIFT_BETA,
  SHIFT_REGISTER
};
/* Each shift's own. Sigma counts from the smallest shift, and the ratio is that of successive zetas. */
enum { SIGMA, ZETA, RATIO, PER_SHIFT };
enum { R, Q, BETWEEN, P };

typedef struct shifted {
  lq_problem base; /* only its matrix */
  lq_field *const *x;
  int count;
  lq_registers *registers;
  lq_field *field[P + LQ_MAX_SHIFTS]; /* r, q, between, then each shift's p */
  int smallest;
} shifted;

static void shifted_clear(shifted *s) {
  lq_registers_free(s->registers);
  for (int i = 0; i < P + s->count; i++) lq_field_free(s->field[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(shifted, shifted_clear)

/* ratio = 1 / (1 + sigma alpha + MEMORY (1 - the last ratio)), with MEMORY = alpha beta_last / alpha_last */
static lq_status advance_shift(const shifted *s, int i) {
  const int own = SHIFT_REGISTER + PER_SHIFT * i;
  lq_field *p = s->field[P + i];
  LQ_TRY(
    LQ_COMPUTE(s->registers, { LQ_OP_SUBTRACT, own + RATIO, LQ_ONE, own + RATIO },
               { LQ_OP_MULTIPLY, own + RATIO, own + RATIO, MEMORY }, { LQ_OP_MULTIPLY, WORK, own + SIGMA, ALPHA },
               { LQ_OP_ADD, WORK, WORK, own + RATIO }, { LQ_OP_ADD, WORK, WORK, LQ_ONE },
               { LQ_OP_DIVIDE, own + RATIO, LQ_ONE, WORK }, { LQ_OP_MULTIPLY, own + ZETA, own + ZETA, own + RATIO },
               { LQ_OP_MULTIPLY, SHIFT_ALPHA, ALPHA, own + RATIO }, { LQ_OP_MULTIPLY, SHIFT_BETA, BETA, own + RATIO },
               { LQ_OP_MULTIPLY, SHIFT_BETA, SHIFT_BETA, own + RATIO }));
  return LQ_PASS(s->registers, .update = { LQ_SET(s->x[i], LQ_PLUS(s->x[i]), LQ_TIMES(SHIFT_ALPHA, p)),
                                           LQ_SET(p, LQ_TIMES(own + ZETA, s->field[R]), LQ_TIMES(SHIFT_BETA, p)) });
}

static lq_status step(void *data) {
  const shifted *s = data;
  lq_field *r = s->field[R];
  const lq_field *p = s->field[P + s->smallest];
  LQ_TRY(lq_problem_apply(&s->base, false, s->field[Q], p, s->field[BETWEEN],
                          &(lq_products){ s->registers, .dot = PQ, .y = p }));
  LQ_TRY(LQ_COMPUTE(s->registers, { LQ_OP_DIVIDE, ALPHA, LQ_RR, PQ }, { LQ_OP_IF, ALPHA, ALPHA, LQ_ACTIVE },
                    { LQ_OP_MULTIPLY, MEMORY, ALPHA, BETA }, { LQ_OP_DIVIDE, MEMORY, MEMORY, LAST_ALPHA },
                    { LQ_OP_COPY, LAST_ALPHA, ALPHA, ALPHA }));
  LQ_TRY(LQ_PASS(s->registers, .update = { LQ_SET(r, LQ_PLUS(r), LQ_MINUS_TIMES(ALPHA, s->field[Q])) },
                 .dot = { LQ_DOT(NEW_RR, r, r) }));
  LQ_TRY(LQ_COMPUTE(s->registers, { LQ_OP_DIVIDE, BETA, NEW_RR, LQ_RR }, { LQ_OP_IF, BETA, BETA, LQ_ACTIVE },
                    { LQ_OP_COPY, LQ_RR, NEW_RR, NEW_RR }, LQ_COUNT_STEP));
  for (int i = 0; i < s->count; i++) LQ_TRY(advance_shift(s, i));
  return LQ_OK;
}

static lq_status begin(shifted *s, const double *shifts, const lq_field *b, int precision, double tolerance) {
  const int batch = b->shape.batch;
  double source[LQ_MAX_BATCH];
  LQ_TRY(lq_registers_new(b->backend, SHIFT_REGISTER + PER_SHIFT * s->count, batch, &s->registers));
  LQ_TRY(lq_normalise(s->registers, SCALE, s->x[0], b, source));
  for (int i = 0; i < P + s->count; i++) {
    LQ_TRY(lq_field_create_like(b, b->shape.sites, precision, &s->field[i]));
    LQ_TRY(lq_field_copy(s->field[i], s->x[0]));
  }
  for (int v = 0; v < batch; v++) {
    lq_register(s->registers, LQ_RR)[v] = source[v];
    lq_register(s->registers, LQ_GOAL)[v] = tolerance * tolerance * source[v];
    lq_register(s->registers, LQ_ACTIVE)[v] = source[v] > 0;
    lq_register(s->registers, LQ_ONE)[v] = 1;
    for (int i = 0; i < s->count; i++) {
      lq_register(s->registers, SHIFT_REGISTER + PER_SHIFT * i + SIGMA)[v] = shifts[i] - s->base.shift;
      lq_register(s->registers, SHIFT_REGISTER + PER_SHIFT * i + ZETA)[v] = 1;
    }
  }
  for (int i = 0; i < s->count; i++) LQ_TRY(lq_field_zero(s->x[i]));
  return lq_registers_send(s->registers, 1, s->registers->count - 1);
}

/* The shared Krylov space, as far as its precision goes. */
static lq_status solve_together(const lq_task *task, lq_field *const *x, const double *shifts, int count,
                                int *iterations) {
  const lq_solve_options *options = &task->options;
  const bool single = options->inner_precision % 64 != 0 && task->b->backend->info.capabilities & LQ_CAN_32_BITS;
  g_auto(shifted) s = { .x = x, .count = count };
  for (int i = 1; i < count; i++) s.smallest = shifts[i] < shifts[s.smallest] ? i : s.smallest;
  s.base = (lq_problem){ .system = task->system, .squared = true, .shift = shifts[s.smallest] };
  const double tolerance = MAX(0.5 * options->tolerance, single ? 1e-6 : 1e-15);
  LQ_TRY(begin(&s, shifts, task->b, single ? 32 : 64, tolerance));

  g_auto(lq_replay) replay = { 0 };
  lq_replay_init(&replay, task->b, step, &s);
  for (double worst = 2; worst > 1 && *iterations < options->max_iterations;) {
    LQ_TRY(lq_replay_run(&replay, MIN(replay.stride, options->max_iterations - *iterations)));
    LQ_TRY(lq_registers_fetch(s.registers, LQ_RR, LQ_GOAL));
    worst = 0;
    for (int v = 0; v < s.registers->batch; v++) {
      worst = fmax(worst, creal(lq_register(s.registers, LQ_RR)[v]) / creal(lq_register(s.registers, LQ_GOAL)[v]));
      *iterations = MAX(*iterations, (int)creal(lq_register(s.registers, LQ_STEPS)[v]));
    }
    const lq_problem shown = { .c = task->b, .residual_before = tolerance };
    LQ_TRY(lq_problem_progress(&shown, 1 + log(MAX(worst, 1)) / (2 * log(tolerance)), sqrt(worst)));
  }
  for (int v = 0; v < s.registers->batch; v++) {
    double complex *scale = lq_register(s.registers, SCALE) + v;
    *scale = *scale != 0 ? 1 / creal(*scale) : 0;
  }
  LQ_TRY(lq_registers_send(s.registers, SCALE, SCALE));
  for (int i = 0; i < count; i++) LQ_TRY(LQ_PASS(s.registers, .update = { LQ_SET(x[i], LQ_TIMES(SCALE, x[i])) }));
  return LQ_OK;
}

static lq_status check_shifts(lq_task *task, lq_field *const *x, const double *shifts, int count,
                              const lq_solve_options *options) {
  static const char caller[] = "lq_solve_shifted";
  if (count < 1 || count > LQ_MAX_SHIFTS)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: there are %d shifts; give 1 to %d", caller, count, LQ_MAX_SHIFTS);
  for (int i = 0; i < count; i++) {
    if (!x[i]) return lq_fail(LQ_ERR_ARGUMENT, "%s: solution %d is NULL", caller, i);
    if (!(shifts[i] >= 0) || isinf(shifts[i]))
      return lq_fail(LQ_ERR_ARGUMENT, "%s: shift %d is %g; give a finite number that is not negative", caller, i,
                     shifts[i]);
    for (int j = 0; j < i; j++)
      if (x[i] == x[j])
        return lq_fail(LQ_ERR_ARGUMENT, "%s: shifts %d and %d have one solution field; give each its own", caller, j,
                       i);
    LQ_TRY(lq_solve_prepare(task->system.op, x[i], task->b, options, &task->options, caller));
  }
  if (task->options.use_guess || (task->options.method != LQ_METHOD_AUTO && task->options.method != LQ_METHOD_CG))
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "%s: shifted systems are solved by cg, from zero; leave out the method and use_guess", caller);
  return task->system.form == LQ_FORM_FULL ? LQ_OK : lq_operator_need_inverse(task->system.op);
}

lq_status lq_solve_shifted(lq_operator *op, lq_field *const *x, const double *shifts, int count, const lq_field *b,
                           const lq_solve_options *options, double *residuals, lq_solve_result *result) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(x);
  LQ_REQUIRE(shifts);
  LQ_REQUIRE(b);
  lq_task task = { .system = { .op = op, .form = b->shape.sites == LQ_SITES_ALL ? LQ_FORM_FULL : LQ_FORM_SCHUR },
                   .squared = true,
                   .b = b };
  lq_solve_result all = LQ_INIT(lq_solve_result);
  LQ_TRY(LQ_WRITE_STRUCT(result, &all));
  LQ_TRY(check_shifts(&task, x, shifts, count, options));
  const double start = lq_now();
  g_autoptr(lq_field) confined = NULL;
  LQ_TRY(lq_operator_confined(op, &task.b, &confined));
  lq_status status = solve_together(&task, x, shifts, count, &task.iterations_before);
  task.options.use_guess = true;
  for (int i = 0; i < count && (status == LQ_OK || status == LQ_ERR_CONVERGENCE); i++) {
    const lq_solve_result before = all;
    task.x = x[i];
    task.shift = shifts[i];
    const lq_status refined = lq_refine(&task, &all);
    if (refined != LQ_OK) status = lq_fail(refined, "shift %g: %s", shifts[i], lq_last_error());
    if (residuals) residuals[i] = all.residual;
    if (isnan(before.residual) || before.residual > all.residual) all.residual = before.residual;
    all.slice_residual = MAX(all.slice_residual, before.slice_residual);
    all.heavy_quark_residual = MAX(all.heavy_quark_residual, before.heavy_quark_residual);
    if (all.stop == LQ_STOP_CONVERGED) all.stop = before.stop;
    task.iterations_before = all.iterations;
  }
  all.solve_seconds = lq_now() - start;
  lq_operator_drop_scratch(op);
  LQ_TRY(LQ_WRITE_STRUCT(result, &all));
  return status;
}
