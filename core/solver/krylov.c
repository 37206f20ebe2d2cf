#include "core/solver/krylov.h"

#include "core/solver/replay.h"

#include <math.h>

enum { MOST_STRIKES = 3, PATIENCE = 400, CG_PATIENCE_PER_SITE = 6, FIRST_LOOK = 40, STEPS_WORTH_AN_UPDATE = 24 };

const char lq_too_slow[] = "was too slow";

/* What the host knows about one vector. All are squared norms. */
typedef struct history {
  double first;    /* of the right-hand side */
  double verified; /* the true residual at the last update */
  double iterated; /* the latest iterated one */
  double largest;  /* the largest iterated residual since then */
  double best;
  int best_step;
} history;

typedef struct run {
  lq_krylov k;
  const lq_krylov_method *method;
  lq_field *between; /* 64 bits */
  history *vector;
  int strikes;
  int steps, steps_at_look; /* see seems_slow() */
  int steps_at_update;
  double done_at_look;
  const char *trouble;
  lq_replay replay;
} run;

static void run_clear(run *s) {
  lq_replay_clear(&s->replay);
  lq_registers_free(s->k.registers);
  lq_field_free(s->k.x);
  lq_field_free(s->k.r);
  lq_field_free(s->k.true_r);
  lq_field_free(s->between);
  for (int i = 0; i < LQ_KRYLOV_FIELDS; i++) lq_field_free(s->k.work[i]);
  g_free(s->vector);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run, run_clear)

static double value(const run *s, int reg, int v) { return creal(lq_register(s->k.registers, reg)[v]); }

static bool uses_adjoint(const run *s) { return s->method->needs_positive && !s->k.problem->matrix.positive; }

static lq_status allocate(run *s) {
  const lq_problem *p = s->k.problem;
  const lq_sites sites = p->c->shape.sites;
  const int batch = p->c->shape.batch;
  LQ_TRY(LQ_NEW(p->c->lattice->context, s->vector, (size_t)batch));
  LQ_TRY(lq_registers_new(p->c->backend, LQ_KRYLOV_REGISTERS, batch, &s->k.registers));
  const bool has_32 = p->c->backend->info.capabilities & LQ_CAN_32_BITS;
  LQ_TRY(lq_field_create_like(p->c, sites, p->precision == 64 || !has_32 ? 64 : 32, &s->k.x));
  LQ_TRY(lq_field_create_like(p->c, sites, p->precision, &s->k.r));
  LQ_TRY(lq_field_create_like(p->c, sites, 64, &s->k.true_r));
  if (uses_adjoint(s)) LQ_TRY(lq_field_create_like(p->c, sites, 64, &s->between));
  for (int i = 0; i < s->method->fields + uses_adjoint(s); i++)
    LQ_TRY(lq_field_create_like(p->c, sites, p->precision, &s->k.work[i]));
  return LQ_OK;
}

static lq_status activate(const run *s) { return LQ_COMPUTE(s->k.registers, LQ_LET(LQ_ACTIVE, LQ_RR, >, LQ_GOAL)); }

/* y += the correction, and true_r = c - A y with its norm in LQ_RR. */
static lq_status verify(run *s) {
  lq_krylov *k = &s->k;
  const lq_problem *p = k->problem;
  const lq_field *correction = k->x;
  if (uses_adjoint(s)) {
    LQ_TRY(lq_field_copy(s->between, k->x));
    LQ_TRY(lq_map_apply(&p->matrix, k->true_r, s->between, LQ_EXACT | LQ_DAGGER, NULL));
    correction = k->true_r;
  }
  LQ_TRY(LQ_PASS(NULL, .update = { LQ_SET(p->y, LQ_PLUS(p->y), LQ_PLUS(correction)), { .out = k->x } }));
  LQ_TRY(lq_map_apply(&p->matrix, k->true_r, p->y, LQ_EXACT, NULL));
  LQ_TRY(LQ_PASS(k->registers, .update = { LQ_SET(k->true_r, LQ_PLUS(p->c), LQ_MINUS(k->true_r)) },
                 .dot = { LQ_DOT(LQ_RR, k->true_r, k->true_r) }));
  return lq_registers_fetch(k->registers, LQ_RR, LQ_RR);
}

/* Solve for the low modes of an unfinished residual. Rounding, and the errors of the modes, keep bringing a little of
 * them back, so this comes before each reliable update, and the method goes on as if they were not there. */
static lq_status deflate(run *s, const lq_field *r) {
  const lq_deflator *deflator = &s->k.problem->deflator;
  lq_field *unfinished = s->k.work[s->method->fields - 1];
  if (!deflator->add) return LQ_OK;
  LQ_TRY(LQ_PASS(s->k.registers, .update = { LQ_SET(unfinished, LQ_TIMES(LQ_ACTIVE, r)) }));
  return deflator->add(deflator->self, s->k.x, unfinished);
}

static lq_status begin_deflated(run *s) {
  LQ_TRY(deflate(s, s->k.true_r));
  LQ_TRY(verify(s));
  for (int v = 0; v < s->k.registers->batch; v++) s->vector[v].verified = s->vector[v].largest = value(s, LQ_RR, v);
  return activate(s);
}

static lq_status begin(run *s) {
  const lq_problem *p = s->k.problem;
  lq_registers *registers = s->k.registers;
  for (int v = 0; v < registers->batch; v++) {
    lq_register(registers, LQ_STEPS)[v] = p->iterations[v];
    lq_register(registers, LQ_GOAL)[v] = p->goal[v];
    lq_register(registers, LQ_ONE)[v] = 1;
  }
  LQ_TRY(lq_registers_send(registers, LQ_STEPS, LQ_ONE));
  LQ_TRY(LQ_PASS(registers, .update = { LQ_SET(s->k.true_r, LQ_PLUS(p->c)) },
                 .dot = { LQ_DOT(LQ_RR, s->k.true_r, s->k.true_r) }));
  LQ_TRY(lq_registers_fetch(registers, LQ_RR, LQ_STEPS));
  for (int v = 0; v < registers->batch; v++) {
    const double rr = value(s, LQ_RR, v);
    s->vector[v] = (history){ rr, rr, rr, rr, rr, p->iterations[v] };
  }
  LQ_TRY(activate(s));
  if (p->deflator.add) LQ_TRY(begin_deflated(s));
  return s->method->start(&s->k);
}

/* Where the iterated residual has lost touch with the true one, the old directions are worthless. If on top of that
 * nothing was gained, time after time, this precision has reached its limit. */
static lq_status update(run *s) {
  const int batch = s->k.registers->batch;
  s->steps_at_update = s->steps;
  LQ_TRY(deflate(s, s->k.r));
  LQ_TRY(verify(s));
  bool drifted = false;
  bool gained = false;
  for (int v = 0; v < batch; v++) {
    history *h = &s->vector[v];
    const double rr = value(s, LQ_RR, v);
    const double goal = s->k.problem->goal[v];
    if (!isfinite(rr)) s->trouble = "broke down";
    drifted |= rr > goal && (rr > 9 * h->iterated || h->iterated <= goal);
    gained |= rr < h->verified / 2 || (rr <= goal && h->verified > goal);
    h->verified = h->largest = rr;
  }
  s->strikes = gained ? 0 : s->strikes + drifted;
  if (s->strikes > MOST_STRIKES) s->trouble = "reached the limit of its precision";
  LQ_TRY(activate(s));
  return drifted ? s->method->start(&s->k) : s->method->resume(&s->k);
}

/* How many steps the residual may fail to fall. That of CG first rises for a smooth source, for a number of steps that
 * grows as the lowest eigenvalues shrink, and so at most as the volume does. */
static double patience(const run *s) {
  const lq_field *c = s->k.problem->c;
  return PATIENCE +
         (s->method->finite ? CG_PATIENCE_PER_SITE * lq_global_volume(&c->lattice->geometry) * c->shape.ls : 0);
}

/* By how much a squared residual falls before it is replaced. One that falls fast has had few steps to drift in, and
 * an update costs as much as several of them. */
static double fall_for_update(const run *s) {
  const lq_problem *p = s->k.problem;
  if (p->deflator.add) return 1e-2;
  if (p->precision == 16) return s->steps - s->steps_at_update < STEPS_WORTH_AN_UPDATE ? 1e-5 : 1e-2;
  return p->precision == 32 ? 1e-6 : 1e-20;
}

/* Look at the iterated residuals. */
static bool wants_update(run *s) {
  const lq_problem *p = s->k.problem;
  const double fall = fall_for_update(s);
  bool fallen = false;
  bool running = false;
  for (int v = 0; v < s->k.registers->batch; v++) {
    history *h = &s->vector[v];
    const double rr = value(s, LQ_RR, v);
    h->iterated = rr;
    p->iterations[v] = (int)value(s, LQ_STEPS, v);
    if (!(rr <= 1e14 * h->first)) s->trouble = "broke down";
    if (!(rr > p->goal[v])) continue;
    if (rr < 0.8 * h->best) {
      h->best = rr;
      h->best_step = p->iterations[v];
    }
    if (p->iterations[v] - h->best_step > patience(s) + 0.5 * h->best_step) s->trouble = "stalled";
    running = true;
    h->largest = MAX(h->largest, rr);
    fallen |= rr < fall * h->largest;
  }
  return fallen || !running;
}

/* How many more steps the unfinished vectors may take; 0 if there are none. */
static int steps_left(const run *s) {
  const lq_problem *p = s->k.problem;
  int most = -1;
  for (int v = 0; v < s->k.registers->batch; v++)
    if (s->vector[v].verified > p->goal[v]) most = MAX(most, p->iterations[v]);
  return most < 0 ? 0 : MAX(0, p->max_iterations - most);
}

static double share_done(const run *s) {
  const lq_problem *p = s->k.problem;
  double done = 1;
  for (int v = 0; v < s->k.registers->batch; v++) {
    const history *h = &s->vector[v];
    if (h->best > p->goal[v]) done = fmin(done, log(h->first / h->best) / log(h->first / p->goal[v]));
  }
  return done;
}

lq_status lq_problem_progress(const lq_problem *problem, double done, double factor) {
  char task[64];
  g_snprintf(task, sizeof task, "solving: residual %.1e", problem->residual_before * factor);
  return lq_progress_before_sum(problem->c->lattice->context, task,
                                problem->done_before + MAX(done, 0) * (1 - problem->done_before));
}

static lq_status report_progress(const run *s) {
  double fall = 0;
  for (int v = 0; v < s->k.registers->batch; v++)
    if (isfinite(s->k.problem->goal[v])) fall = fmax(fall, s->vector[v].iterated / s->vector[v].first);
  return lq_problem_progress(s->k.problem, share_done(s), sqrt(fall));
}

/* Each time that the steps have doubled, extrapolate from their second half: the first ones flatter a method. */
static bool seems_slow(run *s) {
  if (!s->k.problem->patience || s->steps < MAX(FIRST_LOOK, 2 * s->steps_at_look)) return false;
  const double done = share_done(s);
  const double rate = (done - s->done_at_look) / (s->steps - s->steps_at_look);
  const bool slow = s->steps_at_look > 0 && 1 - done > rate * s->k.problem->patience;
  s->steps_at_look = s->steps;
  s->done_at_look = done;
  return slow;
}

static lq_status step(void *data) {
  run *s = data;
  return s->method->step(&s->k);
}

/* Keep only those vectors of y that are better than zero. */
static lq_status discard_harm(run *s) {
  lq_field *y = s->k.problem->y;
  for (int v = 0; v < s->k.registers->batch; v++) {
    if (!isfinite(s->vector[v].verified)) return lq_field_zero(y);
    lq_register(s->k.registers, LQ_ACTIVE)[v] = s->vector[v].verified < s->vector[v].first;
  }
  LQ_TRY(lq_registers_send(s->k.registers, LQ_ACTIVE, LQ_ACTIVE));
  return LQ_PASS(s->k.registers, .update = { LQ_SET(y, LQ_TIMES(LQ_ACTIVE, y)) });
}

lq_status lq_krylov_run(const lq_krylov_method *method, const lq_problem *problem, const char **trouble) {
  g_auto(run) s = { .k = { .problem = problem }, .method = method };
  lq_replay_init(&s.replay, problem->c, problem->matrix.recordable, step, &s);
  LQ_TRY(allocate(&s));
  LQ_TRY(begin(&s));
  if (problem->c->backend->info.rehearsal) {
    LQ_TRY(step(&s));
    LQ_TRY(update(&s));
  }
  while (!s.trouble && steps_left(&s) > 0) {
    LQ_TRY(lq_replay_run(&s.replay, MIN(s.replay.stride, steps_left(&s))));
    LQ_TRY(lq_registers_fetch(s.k.registers, LQ_RR, LQ_STEPS));
    s.steps += s.replay.stride;
    const bool wanted = wants_update(&s);
    const bool slow = seems_slow(&s);
    if (!s.trouble && (wanted || slow || steps_left(&s) == 0)) LQ_TRY(update(&s));
    if (!s.trouble && slow) s.trouble = lq_too_slow;
    LQ_TRY(report_progress(&s));
  }
  *trouble = s.trouble;
  return s.trouble ? discard_harm(&s) : LQ_OK;
}
