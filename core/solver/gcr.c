/* A step makes q_k = A z_k orthogonal to the q_j before it, and takes it out of the residual. The z_j are left alone,
 * and are combined by back substitution at a restart. Passes have WIDTH directions, the unused ones with a factor of
 * zero, so that a backend compiles one kernel for each and not one for each step. Only the steps of the outer solve,
 * whose fields are large, leave those out. */
#include "core/solver/gcr.h"

#include <math.h>

enum { WIDTH = LQ_MAX_TERMS - 1 };
G_STATIC_ASSERT((LQ_GCR_SHORT - 1) % WIDTH == 0 && (LQ_GCR_LONG - 1) % WIDTH == 0);

/* Registers: |q_k|^2 at NORM + 2 k, the step along q_k after it, and from BETA on each step's overlaps. */
enum { PRODUCT = LQ_METHOD_REGISTER, NORM, ALPHA, BETA = NORM + 2 * LQ_GCR_LONG };
static int beta(int j, int k) { return BETA + k * LQ_GCR_LONG + j; }

lq_status lq_gcr_init(lq_gcr *gcr, lq_map matrix, lq_map preconditioner, int length, const lq_field *model) {
  *gcr = (lq_gcr){ matrix, preconditioner, .length = length };
  LQ_TRY(lq_registers_new(model->backend, beta(0, gcr->length), model->shape.batch, &gcr->registers));
  for (int k = 0; k < gcr->length; k++) {
    LQ_TRY(lq_field_new_like(model, &gcr->z[k]));
    LQ_TRY(lq_field_new_like(model, &gcr->q[k]));
  }
  return LQ_OK;
}

void lq_gcr_clear(lq_gcr *gcr) {
  g_clear_pointer(&gcr->registers, lq_registers_free);
  for (int k = 0; k < LQ_GCR_LONG; k++) {
    g_clear_pointer(&gcr->z[k], lq_field_free);
    g_clear_pointer(&gcr->q[k], lq_field_free);
  }
}

/* Take the directions from @p first on out of q_k. */
static lq_status orthogonalise(const lq_gcr *gcr, const lq_field *r, int first, int k) {
  lq_field *q = gcr->q[k];
  lq_pass overlaps = { 0 };
  lq_pass update = { .update = { LQ_SET(q, LQ_PLUS(q)) },
                     .dot = { LQ_DOT(NORM + 2 * k, q, q), LQ_DOT(ALPHA + 2 * k, q, r) } };
  lq_instruction program[WIDTH];
  const int width = gcr->outer ? MIN(WIDTH, k - first) : WIDTH;
  for (int i = 0, j = first; i < width; i++, j++) {
    const lq_field *other = gcr->q[j < k ? j : j + 1];
    overlaps.dot[i].reg = beta(j, k);
    overlaps.dot[i].left = other;
    overlaps.dot[i].right = q;
    program[i] = (lq_instruction)LQ_LET(beta(j, k), beta(j, k), /, j < k ? NORM + 2 * j : LQ_ZERO);
    update.update[0].term[i + 1] = (lq_addend)LQ_MINUS_TIMES(beta(j, k), other);
  }
  LQ_TRY(lq_pass_run(gcr->registers, &overlaps));
  LQ_TRY(lq_registers_run(gcr->registers, program, width));
  return lq_pass_run(gcr->registers, &update);
}

/* Add the directions that are held to y, and forget them. */
static lq_status restart(lq_gcr *gcr, lq_field *y) {
  lq_instruction program[LQ_GCR_LONG * LQ_GCR_LONG];
  const int held = gcr->held;
  int count = 0;
  gcr->held = 0;
  for (int k = held - 1; k > 0; k--)
    for (int j = 0; j < k; j++) {
      program[count++] = (lq_instruction)LQ_LET(PRODUCT, beta(j, k), *, ALPHA + 2 * k);
      program[count++] = (lq_instruction)LQ_LET(ALPHA + 2 * j, ALPHA + 2 * j, -, PRODUCT);
    }
  if (count) LQ_TRY(lq_registers_run(gcr->registers, program, count));
  for (int first = 0; first < held; first += WIDTH) {
    lq_pass pass = { .update = { LQ_SET(y, LQ_PLUS(y)) } };
    for (int i = 0, j = first; i < WIDTH; i++, j++)
      pass.update[0].term[i + 1] = (lq_addend)LQ_TIMES(j < held ? ALPHA + 2 * j : LQ_ZERO, gcr->z[j % gcr->length]);
    LQ_TRY(lq_pass_run(gcr->registers, &pass));
  }
  return LQ_OK;
}

static lq_status step(lq_gcr *gcr, lq_field *y, lq_field *r) {
  lq_registers *s = gcr->registers;
  const lq_map *m = &gcr->preconditioner;
  const int k = gcr->held++;
  const int alpha = ALPHA + 2 * k;
  lq_field *q = gcr->q[k];
  LQ_TRY(m->apply ? lq_map_apply(m, gcr->z[k], r, 0, NULL) : lq_field_copy(gcr->z[k], r));
  LQ_TRY(lq_map_apply(&gcr->matrix, q, gcr->z[k], 0, NULL));
  if (k == 0) LQ_TRY(LQ_PASS(s, .dot = { LQ_DOT(NORM, q, q), LQ_DOT(ALPHA, q, r) }));
  for (int first = 0; first < k; first += WIDTH) LQ_TRY(orthogonalise(gcr, r, first, k));
  LQ_TRY(LQ_COMPUTE(s, LQ_LET(LQ_ACTIVE, LQ_RR, >, LQ_GOAL), LQ_LET(LQ_STEPS, LQ_STEPS, +, LQ_ACTIVE),
                    LQ_WHILE_ACTIVE(alpha, alpha, /, NORM + 2 * k)));
  LQ_TRY(LQ_PASS(s, .update = { LQ_SET(r, LQ_PLUS(r), LQ_MINUS_TIMES(alpha, q)) }, .dot = { LQ_DOT(LQ_RR, r, r) }));
  return gcr->held == gcr->length ? restart(gcr, y) : LQ_OK;
}

static double value(const lq_gcr *gcr, int reg, int v) { return creal(lq_register(gcr->registers, reg)[v]); }

static bool unfinished(const lq_gcr *gcr, int v) { return value(gcr, LQ_RR, v) > value(gcr, LQ_GOAL, v); }

/* Whether to take another step. A rehearsal takes those that have all the kernels. */
static bool running(const lq_gcr *gcr, int steps) {
  if (gcr->registers->backend->info.rehearsal) return steps <= (gcr->outer ? WIDTH : 1);
  for (int v = 0; v < gcr->registers->batch; v++)
    if (unfinished(gcr, v)) return true;
  return false;
}

lq_status lq_gcr_solve(lq_gcr *gcr, lq_field *y, lq_field *r, double tolerance, int most, long *steps) {
  lq_registers *s = gcr->registers;
  /* Bare steps on a coarse level are so short that a look at the residuals would hold up an accelerator. */
  const int stride = s->backend->info.accelerator && !gcr->preconditioner.apply ? 4 : 1;
  LQ_TRY(lq_field_zero(y));
  LQ_TRY(lq_registers_set(s, LQ_GOAL, tolerance * tolerance));
  LQ_TRY(LQ_PASS(s, .dot = { LQ_DOT(LQ_RR, r, r) }));
  LQ_TRY(LQ_COMPUTE(s, LQ_LET(LQ_GOAL, LQ_GOAL, *, LQ_RR)));
  for (int done = 1; done <= most; done++) {
    LQ_TRY(step(gcr, y, r));
    ++*steps;
    if (done % stride != 0) continue;
    LQ_TRY(lq_registers_fetch(s, LQ_RR, LQ_GOAL));
    if (!running(gcr, done)) break;
  }
  return restart(gcr, y);
}

/* ---- The outer solve ---- */

typedef struct outer {
  lq_gcr gcr;
  const lq_problem *problem;
  lq_field *r;
  double *first, *mark; /* squared residuals: at the start, and when progress was last looked for */
} outer;

static void outer_clear(outer *s) {
  lq_gcr_clear(&s->gcr);
  lq_field_free(s->r);
  g_free(s->first);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outer, outer_clear)

static lq_status begin(outer *s) {
  const lq_problem *p = s->problem;
  lq_registers *registers = s->gcr.registers;
  /* How far the iterated residual can fall before it parts from the true one. */
  const double reach = p->precision == 16 ? 1e-3 : p->precision == 32 ? 3e-6 : 1e-14;
  LQ_TRY(LQ_NEW(p->c->lattice->context, s->first, 2 * (size_t)registers->batch));
  s->mark = s->first + registers->batch;
  LQ_TRY(LQ_PASS(registers, .update = { LQ_SET(s->r, LQ_PLUS(p->c)) }, .dot = { LQ_DOT(LQ_RR, s->r, s->r) }));
  LQ_TRY(lq_registers_fetch(registers, LQ_RR, LQ_RR));
  for (int v = 0; v < registers->batch; v++) {
    s->first[v] = s->mark[v] = value(&s->gcr, LQ_RR, v);
    lq_register(registers, LQ_STEPS)[v] = p->iterations[v];
    lq_register(registers, LQ_GOAL)[v] = MAX(p->goal[v], reach * reach * s->first[v]);
  }
  return lq_registers_send(registers, LQ_STEPS, LQ_GOAL);
}

/* Read the residuals after @p steps. @p left gets how many more the unfinished vectors may take. */
static lq_status review(outer *s, int steps, int *left, const char **trouble) {
  const lq_problem *p = s->problem;
  const int patience = s->gcr.preconditioner.apply ? 30 : 400;
  double done = 1;
  double fall = 0;
  LQ_TRY(lq_registers_fetch(s->gcr.registers, LQ_RR, LQ_GOAL));
  *left = p->max_iterations;
  for (int v = 0; v < s->gcr.registers->batch; v++) {
    const double rr = value(&s->gcr, LQ_RR, v);
    p->iterations[v] = (int)value(&s->gcr, LQ_STEPS, v);
    if (!isfinite(rr)) *trouble = "broke down";
    if (rr > p->goal[v]) done = fmin(done, log(s->first[v] / rr) / log(s->first[v] / p->goal[v]));
    if (isfinite(p->goal[v])) fall = fmax(fall, rr / s->first[v]);
    if (!unfinished(&s->gcr, v)) continue;
    *left = MIN(*left, p->max_iterations - p->iterations[v]);
    if (steps == 0 || steps % patience != 0) continue;
    if (rr > 0.8 * s->mark[v] && !*trouble) *trouble = "stalled";
    s->mark[v] = rr;
  }
  return lq_problem_progress(p, done, sqrt(fall));
}

lq_status lq_gcr_run(const lq_problem *problem, lq_map preconditioner, const char **trouble) {
  g_auto(outer) s = { .problem = problem };
  LQ_TRY(lq_field_create_like(problem->c, problem->c->shape.sites, problem->precision, &s.r));
  LQ_TRY(lq_gcr_init(&s.gcr, problem->matrix, preconditioner, preconditioner.apply ? LQ_GCR_SHORT : LQ_GCR_LONG, s.r));
  s.gcr.outer = true;
  LQ_TRY(begin(&s));
  *trouble = NULL;
  for (int steps = 0, left = 0;; steps++) {
    LQ_TRY(review(&s, steps, &left, trouble));
    if (*trouble || left <= 0 || !running(&s.gcr, steps)) break;
    LQ_TRY(step(&s.gcr, problem->y, s.r));
  }
  for (int v = 0; v < s.gcr.registers->batch; v++)
    if (!isfinite(value(&s.gcr, LQ_RR, v))) return lq_field_zero(problem->y);
  return restart(&s.gcr, problem->y);
}
