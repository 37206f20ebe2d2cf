/* The K-cycle: a correction from the next level, which GCR solves for roughly with its own cycle, then the smoother. */
#include "core/multigrid/multigrid.h"

enum { OVERLAP = 1, NORM, REGISTERS };

struct lq_cycle {
  const lq_multigrid *multigrid;
  lq_level *level;
  lq_registers *registers;
  lq_field *s, *t; /* on the system's sites */
  /* The next level's solve. */
  lq_field *b, *y;
  lq_gcr gcr;
  lq_cycle *next; /* NULL if that level is the last */
};

/* ---- What differs between level 0 and the others ---- */

static lq_map matrix_of(lq_level *level) {
  return level->matrix ? lq_coarse_system_map(level->matrix) : lq_system_map(&level->system);
}

static lq_status reduce(const lq_level *level, lq_field *b) {
  return level->matrix ? lq_coarse_system_reduce(level->matrix, b) : lq_system_reduce(&level->system, b);
}

static lq_status expand(const lq_level *level, lq_field *b, const lq_field *solution) {
  return level->matrix ? lq_coarse_system_expand(level->matrix, b, solution)
                       : lq_system_expand(&level->system, b, solution);
}

/* From a residual of the scaled system to one of M. */
static lq_status unscale(const lq_level *level, lq_field *out, const lq_field *in) {
  return level->matrix ? LQ_COARSE(level->matrix, .out = out, .matrices = level->matrix->local, .in = in, .scale = 1)
                       : lq_operator_local(level->system.op, LQ_LOCAL, false, out, in);
}

/* The part of a field that the level's system acts on. */
static lq_field system_part(const lq_field *field) {
  return lq_geometry_has_parities(&field->lattice->geometry) ? lq_field_parity(field, LQ_SITES_EVEN) : *field;
}

/* ---- The cycle ---- */

/* z += about @p factor times the system's inverse times s, which is overwritten. On coarse levels the algebra costs
 * little, and the spectrum has outliers that a fixed polynomial would amplify, so they take minimal-residual steps. */
static lq_status smooth(const lq_cycle *c, lq_field *z, double factor) {
  lq_field *s = c->s;
  if (!c->level->matrix) return lq_polynomial_apply(c->multigrid, z, factor, s, c->t);
  const lq_map matrix = matrix_of(c->level);
  for (int step = 0; step < c->multigrid->plan.coarse_smoothing_steps; step++) {
    LQ_TRY(lq_setup_go_on(&c->multigrid->progress));
    LQ_TRY(lq_map_apply(&matrix, c->t, s, 0, NULL));
    LQ_TRY(LQ_PASS(c->registers, .dot = { LQ_DOT(NORM, c->t, c->t), LQ_DOT(OVERLAP, c->t, s) }));
    LQ_TRY(LQ_COMPUTE(c->registers, LQ_LET(OVERLAP, OVERLAP, /, NORM)));
    LQ_TRY(LQ_PASS(c->registers, .update = { LQ_SET(z, LQ_PLUS(z), { .x = s, .factor = factor, .reg = OVERLAP }),
                                             LQ_SET(s, LQ_PLUS(s), LQ_MINUS_TIMES(OVERLAP, c->t)) }));
  }
  return LQ_OK;
}

/* The next level's matrix, for its GCR. */
static lq_status apply_next(void *self, lq_field *out, const lq_field *in, unsigned how, const lq_products *products) {
  const lq_cycle *c = self;
  const lq_map matrix = matrix_of(c->level + 1);
  LQ_TRY(lq_setup_go_on_before_sum(&c->multigrid->progress));
  return lq_map_apply(&matrix, out, in, how, products);
}

/* b = roughly the next level's inverse times b. Each of its solves ends with the host waiting, so it can be timed. */
static lq_status solve_next(lq_cycle *c) {
  const lq_multigrid_options *plan = &c->multigrid->plan;
  lq_level *next = c->level + 1;
  lq_field r = system_part(c->b);
  const double start = lq_now();
  LQ_TRY(reduce(next, c->b));
  LQ_TRY(lq_gcr_solve(&c->gcr, c->y, &r, c->next ? plan->coarse_tolerance : plan->coarsest_tolerance,
                      c->next ? plan->coarse_iterations : plan->coarsest_iterations, &next->steps));
  LQ_TRY(expand(next, c->b, c->y));
  next->solves++;
  next->seconds += lq_now() - start;
  return LQ_OK;
}

static lq_status run_cycle(void *self, lq_field *z, const lq_field *r, G_GNUC_UNUSED unsigned how,
                           G_GNUC_UNUSED const lq_products *products) {
  lq_cycle *c = self;
  lq_level *level = c->level;
  const lq_map matrix = matrix_of(level);
  LQ_TRY(unscale(level, c->t, r));
  LQ_TRY(lq_transfer_restrict(level->transfer, c->b, c->t));
  LQ_TRY(solve_next(c));
  LQ_TRY(lq_transfer_prolong(level->transfer, z, c->b));
  LQ_TRY(lq_map_apply(&matrix, c->s, z, 0, NULL));
  LQ_TRY(LQ_PASS(NULL, .update = { LQ_SET(c->s, LQ_MINUS(c->s), LQ_PLUS(r)) }));
  return smooth(c, z, 1);
}

lq_map lq_cycle_map(lq_cycle *cycle) { return (lq_map){ .apply = cycle ? run_cycle : NULL, .self = cycle }; }

/* All of a zeroed cycle that its smoother needs. */
static lq_status smoother_init(lq_cycle *c, lq_multigrid *multigrid, int level, const lq_field *model, int precision) {
  c->multigrid = multigrid;
  c->level = &multigrid->level[level];
  LQ_TRY(lq_registers_new(model->backend, REGISTERS, model->shape.batch, &c->registers));
  LQ_TRY(lq_field_create_like(model, system_part(model).shape.sites, precision, &c->s));
  return lq_field_new_like(c->s, &c->t);
}

lq_status lq_cycle_new(lq_multigrid *multigrid, int level, const lq_field *model, int precision, lq_cycle **out) {
  const int coarse_precision = lq_coarse_precision(multigrid->plan.precision);
  g_autoptr(lq_cycle) c = NULL;
  LQ_TRY(LQ_NEW(model->lattice->context, c, 1));
  LQ_TRY(smoother_init(c, multigrid, level, model, precision));
  LQ_TRY(lq_transfer_create_field(c->level->transfer, LQ_SITES_ALL, coarse_precision, model->shape.batch, &c->b));
  LQ_TRY(lq_field_create_like(c->b, system_part(c->b).shape.sites, coarse_precision, &c->y));
  if (level + 2 < multigrid->plan.levels) LQ_TRY(lq_cycle_new(multigrid, level + 1, c->b, coarse_precision, &c->next));
  LQ_TRY(lq_gcr_init(&c->gcr, (lq_map){ .apply = apply_next, .self = c }, lq_cycle_map(c->next),
                     lq_level_restart(&multigrid->plan, level + 1), c->y));
  *out = g_steal_pointer(&c);
  return LQ_OK;
}

void lq_cycle_free(lq_cycle *cycle) {
  if (!cycle) return;
  lq_cycle_free(cycle->next);
  lq_gcr_clear(&cycle->gcr);
  lq_field_free(cycle->b);
  lq_field_free(cycle->y);
  lq_field_free(cycle->s);
  lq_field_free(cycle->t);
  lq_registers_free(cycle->registers);
  g_free(cycle);
}

/* ---- The set-up's two ways to improve null vectors ---- */

/* x -= (the smoother) A x, or rather nearly all of it: at a heavy mass the whole would leave nothing. */
lq_status lq_level_relax(lq_multigrid *multigrid, int level, lq_field *field) {
  const lq_multigrid_options *plan = &multigrid->plan;
  const lq_map matrix = matrix_of(&multigrid->level[level]);
  lq_field x = system_part(field);
  g_autoptr(lq_cycle) c = NULL;
  LQ_TRY(LQ_NEW(field->lattice->context, c, 1));
  LQ_TRY(smoother_init(c, multigrid, level, field, field->shape.precision));
  for (int steps = 0; steps < plan->relaxation_steps; steps += plan->smoothing_steps) {
    LQ_TRY(lq_setup_go_on(&multigrid->progress));
    LQ_TRY(lq_null_normalise(&x));
    LQ_TRY(lq_map_apply(&matrix, c->s, &x, 0, NULL));
    LQ_TRY(smooth(c, &x, -0.999));
  }
  LQ_TRY(lq_field_copy(c->s, &x));
  LQ_TRY(lq_field_zero(field));
  return expand(c->level, field, c->s);
}

lq_status lq_level_invert(lq_multigrid *multigrid, int level, lq_field *field) {
  const lq_field r = system_part(field);
  g_autoptr(lq_cycle) c = NULL;
  g_autoptr(lq_field) z = NULL;
  LQ_TRY(lq_cycle_new(multigrid, level, field, field->shape.precision, &c));
  LQ_TRY(lq_field_new_like(&r, &z));
  LQ_TRY(reduce(c->level, field));
  LQ_TRY(run_cycle(c, z, &r, 0, NULL));
  return expand(c->level, field, z);
}

void lq_multigrid_report(lq_multigrid *multigrid, const char *task) {
  const lq_context *context = multigrid->level[0].system.op->lattice->context;
  for (int index = 1; index < multigrid->plan.levels; index++) {
    lq_level *level = &multigrid->level[index];
    lq_log(context, LQ_LOG_VERBOSE, "multigrid %s, level %d: %ld solves, %ld iterations, %.3f s with the levels below",
           task, index, level->solves, level->steps, level->seconds);
    level->solves = level->steps = 0;
    level->seconds = 0;
  }
}
