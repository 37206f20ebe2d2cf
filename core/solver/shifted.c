/* Multi-shift CG: Jegerlehner, hep-lat/9612014. CG runs on the smallest shift, and each other system's residual is zeta
 * times its own. Rounding breaks that link, so every shift is then checked, and refined on its own if need be. */
#include "core/solver/normalise.h"
#include "core/solver/refine.h"
#include "core/solver/replay.h"

#include <float.h>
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
enum { R, Q, P };

typedef struct shifted {
  const lq_task *task;
  const lq_shifted_systems *systems;
  lq_registers *registers;
  lq_field *field[P + LQ_MAX_SHIFTS]; /* r, q, then each shift's p */
  double tolerance[LQ_MAX_SHIFTS];    /* as far as the precision goes */
  bool finished[LQ_MAX_SHIFTS];
  double source[LQ_MAX_BATCH]; /* squared norms */
  int smallest;
} shifted;

static void shifted_clear(shifted *s) {
  lq_registers_free(s->registers);
  for (int i = 0; i < P + s->systems->count; i++) lq_field_free(s->field[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(shifted, shifted_clear)

static double tolerance_of(const lq_task *task, const lq_shifted_systems *systems, int i) {
  return systems->tolerances && systems->tolerances[i] != 0 ? systems->tolerances[i] : task->options.tolerance;
}

/* ratio = 1 / (1 + sigma alpha + MEMORY (1 - the last ratio)), with MEMORY = alpha beta_last / alpha_last */
static lq_status advance_shift(const shifted *s, int i) {
  const int sigma = SHIFT_REGISTER + PER_SHIFT * i + SIGMA;
  const int zeta = SHIFT_REGISTER + PER_SHIFT * i + ZETA;
  const int ratio = SHIFT_REGISTER + PER_SHIFT * i + RATIO;
  lq_field *p = s->field[P + i];
  lq_field *x = s->systems->x[i];
  /* clang-format off */
  LQ_TRY(LQ_COMPUTE(s->registers,
                    LQ_LET(ratio, LQ_ONE, -, ratio), LQ_LET(ratio, ratio, *, MEMORY),
                    LQ_LET(WORK, sigma, *, ALPHA), LQ_LET(WORK, WORK, +, ratio), LQ_LET(WORK, WORK, +, LQ_ONE),
                    LQ_LET(ratio, LQ_ONE, /, WORK),
                    LQ_LET(zeta, zeta, *, ratio),
                    LQ_LET(SHIFT_ALPHA, ALPHA, *, ratio),
                    LQ_LET(SHIFT_BETA, BETA, *, ratio), LQ_LET(SHIFT_BETA, SHIFT_BETA, *, ratio)));
  /* clang-format on */
  return LQ_PASS(s->registers, .update = { LQ_SET(x, LQ_PLUS(x), LQ_TIMES(SHIFT_ALPHA, p)),
                                           LQ_SET(p, LQ_TIMES(zeta, s->field[R]), LQ_TIMES(SHIFT_BETA, p)) });
}

static lq_status step(void *data) {
  const shifted *s = data;
  lq_field *r = s->field[R];
  const lq_field *p = s->field[P + s->smallest];
  LQ_TRY(lq_map_apply(&s->task->matrix, s->field[Q], p, 0, &(lq_products){ s->registers, .dot = PQ, .y = p }));
  LQ_TRY(LQ_COMPUTE(s->registers, LQ_WHILE_ACTIVE(ALPHA, LQ_RR, /, PQ), LQ_LET(MEMORY, ALPHA, *, BETA),
                    LQ_LET(MEMORY, MEMORY, /, LAST_ALPHA), LQ_LET_COPY(LAST_ALPHA, ALPHA)));
  LQ_TRY(LQ_PASS(s->registers, .update = { LQ_SET(r, LQ_PLUS(r), LQ_MINUS_TIMES(ALPHA, s->field[Q])) },
                 .dot = { LQ_DOT(NEW_RR, r, r) }));
  LQ_TRY(LQ_COMPUTE(s->registers, LQ_WHILE_ACTIVE(BETA, NEW_RR, /, LQ_RR), LQ_LET_COPY(LQ_RR, NEW_RR), LQ_COUNT_STEP));
  for (int i = 0; i < s->systems->count; i++)
    if (!s->finished[i] || i == s->smallest) LQ_TRY(advance_shift(s, i));
  return LQ_OK;
}

static lq_status begin(shifted *s, int precision, double tolerance) {
  const lq_shifted_systems *systems = s->systems;
  const lq_field *b = s->task->b;
  const int batch = b->shape.batch;
  LQ_TRY(lq_registers_new(b->backend, SHIFT_REGISTER + PER_SHIFT * systems->count, batch, &s->registers));
  LQ_TRY(lq_normalise(s->registers, SCALE, systems->x[0], b, s->source));
  for (int i = 0; i < P + systems->count; i++) {
    LQ_TRY(lq_field_create_like(b, b->shape.sites, precision, &s->field[i]));
    LQ_TRY(lq_field_copy(s->field[i], systems->x[0]));
  }
  for (int v = 0; v < batch; v++) {
    lq_register(s->registers, LQ_RR)[v] = s->source[v];
    lq_register(s->registers, LQ_GOAL)[v] = tolerance * tolerance * s->source[v];
    lq_register(s->registers, LQ_ACTIVE)[v] = s->source[v] > 0;
    lq_register(s->registers, LQ_ONE)[v] = 1;
    for (int i = 0; i < systems->count; i++) {
      lq_register(s->registers, SHIFT_REGISTER + PER_SHIFT * i + SIGMA)[v] = systems->shifts[i] - *systems->shift;
      lq_register(s->registers, SHIFT_REGISTER + PER_SHIFT * i + ZETA)[v] = 1;
    }
  }
  for (int i = 0; i < systems->count; i++) LQ_TRY(lq_field_zero(systems->x[i]));
  return lq_registers_send(s->registers, 1, s->registers->count - 1);
}

/* Mark the shifts that have finished. Returns the largest squared residual over its goal; *fewer is set if the next
 * step has less to do. */
static double look(shifted *s, bool *fewer) {
  double worst = 0;
  for (int i = 0; i < s->systems->count; i++) {
    if (s->finished[i]) continue;
    double own = 0;
    for (int v = 0; v < s->registers->batch; v++) {
      const double zeta = creal(lq_register(s->registers, SHIFT_REGISTER + PER_SHIFT * i + ZETA)[v]) / s->tolerance[i];
      own = fmax(own, zeta * zeta * creal(lq_register(s->registers, LQ_RR)[v]) / s->source[v]);
    }
    const bool met = own <= 1 + 1e-9;
    const bool goes_on = s->systems->tolerances && s->systems->tolerances[i] == 0;
    s->finished[i] = goes_on ? sqrt(own) * s->tolerance[i] <= DBL_EPSILON : met;
    *fewer |= s->finished[i] && i != s->smallest;
    if (!met) worst = fmax(worst, own);
  }
  return worst;
}

/* Aim below the tolerance by what rounding may put between the iterated residual and the true one. */
static double aim_for(double tolerance, bool single) {
  return single ? MAX(0.5 * tolerance, 1e-6) : MAX(MAX(0.5 * tolerance, tolerance - 1e-10), 1e-15);
}

/* The shared Krylov space, as far as its precision goes. A large shift finishes early, and then costs nothing. */
static lq_status solve_together(const lq_task *task, const lq_shifted_systems *systems, int *iterations) {
  const lq_solve_options *options = &task->options;
  const bool single = options->inner_precision % 64 != 0 && task->b->backend->info.capabilities & LQ_CAN_32_BITS;
  g_auto(shifted) s = { .task = task, .systems = systems };
  double tolerance = 1;
  for (int i = 0; i < systems->count; i++) {
    if (systems->shifts[i] < systems->shifts[s.smallest]) s.smallest = i;
    s.tolerance[i] = aim_for(tolerance_of(task, systems, i), single);
    tolerance = MIN(tolerance, s.tolerance[i]);
  }
  *systems->shift = systems->shifts[s.smallest];
  LQ_TRY(begin(&s, single ? 32 : 64, tolerance));

  g_auto(lq_replay) replay = { 0 };
  bool fewer = true;
  for (double worst = 2; worst > 1 && *iterations < options->max_iterations;) {
    if (fewer) {
      lq_replay_clear(&replay);
      lq_replay_init(&replay, task->b, task->matrix.recordable, step, &s);
    }
    fewer = false;
    LQ_TRY(lq_replay_run(&replay, MIN(replay.stride, options->max_iterations - *iterations)));
    LQ_TRY(lq_registers_fetch(s.registers, LQ_RR, s.registers->count - 1));
    worst = look(&s, &fewer);
    for (int v = 0; v < s.registers->batch; v++)
      *iterations = MAX(*iterations, (int)creal(lq_register(s.registers, LQ_STEPS)[v]));
    const lq_problem shown = { .c = task->b, .residual_before = tolerance };
    LQ_TRY(lq_problem_progress(&shown, 1 + log(MAX(worst, 1)) / (2 * log(tolerance)), sqrt(worst)));
  }
  for (int v = 0; v < s.registers->batch; v++) {
    double complex *scale = lq_register(s.registers, SCALE) + v;
    *scale = *scale != 0 ? 1 / creal(*scale) : 0;
  }
  LQ_TRY(lq_registers_send(s.registers, SCALE, SCALE));
  for (lq_field *const *x = systems->x; x < systems->x + systems->count; x++)
    LQ_TRY(LQ_PASS(s.registers, .update = { LQ_SET(*x, LQ_TIMES(SCALE, *x)) }));
  return LQ_OK;
}

lq_status lq_refine_shifted(const lq_task *task, const lq_shifted_systems *systems, lq_solve_result *result) {
  lq_task one = { .matrix = task->matrix,
                  .b = task->b,
                  .options = task->options,
                  .krylov = LQ_METHOD_CG,
                  .rounding = LQ_ROUNDING_OF_TWO_HOPS,
                  .periodic = task->periodic,
                  .aids.confine = task->aids.confine,
                  .owner = task->owner };
  lq_status status = LQ_OK;
  if (systems->count > 1 && !task->options.use_guess && !systems->apart) {
    status = solve_together(task, systems, &one.iterations_before);
    one.options.use_guess = true;
  }
  for (int i = 0; i < systems->count && (status == LQ_OK || status == LQ_ERR_CONVERGENCE); i++) {
    const lq_solve_result before = *result;
    const double shift = *systems->shift = systems->shifts[i];
    one.x = systems->x[i];
    one.options.tolerance = tolerance_of(task, systems, i);
    one.diagonal = task->diagonal * task->diagonal + shift;
    const lq_status refined = lq_refine(&one, result);
    if (refined != LQ_OK) status = lq_fail(refined, "shift %g: %s", shift, lq_last_error());
    if (systems->residuals) systems->residuals[i] = result->residual;
    if (isnan(before.residual) || before.residual > result->residual) result->residual = before.residual;
    result->slice_residual = MAX(result->slice_residual, before.slice_residual);
    result->heavy_quark_residual = MAX(result->heavy_quark_residual, before.heavy_quark_residual);
    if (result->stop == LQ_STOP_CONVERGED) result->stop = before.stop;
    one.iterations_before = result->iterations;
  }
  return status;
}
