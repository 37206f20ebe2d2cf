#include "tests/support/problem.h"

const int problem_size[4] = { 4, 6, 8, 10 };
const int problem_solver_size[4] = { 4, 4, 6, 8 };

static const double omega[] = { 1.3, 0, 0.6, 0.1, 0.5, -0.2 };

static const struct {
  const char *name;
  lq_operator_options options;
} actions[PROBLEM_ACTIONS] = {
  [WILSON] = { "wilson", { .mass = 0.1 } },
  [CLOVER] = { "clover", { .action = LQ_CLOVER, .mass = 0.2, .csw = 1.3 } },
  [TWISTED_MASS] = { "twisted mass", { .action = LQ_TWISTED_MASS, .mass = -0.05, .mu = 0.3 } },
  [TWISTED_CLOVER] = { "twisted clover", { .action = LQ_TWISTED_MASS, .mass = 0.2, .mu = -0.2, .csw = 1.1 } },
  [ANGLES] = { "boundary angles", { .mass = 0.1, .boundary_angle = { 0.3, -1.1, 2.5, 0.7 }, .periodic_time = true } },
  [ADJOINT] = { "adjoint", { .representation = LQ_ADJOINT, .mass = 0.1 } },
  [SYMMETRIC] = { "symmetric", { .representation = LQ_SYMMETRIC, .mass = 0.1 } },
  [ANTISYMMETRIC] = { "antisymmetric", { .representation = LQ_ANTISYMMETRIC, .mass = 0.1 } },
  [GPARITY_X] = { "G-parity in x", { .mass = 0.1, .gparity = 1 } },
  [GPARITY_XYZ] = { "G-parity in xyz", { .mass = 0.1, .gparity = 7, .boundary_angle = { 0.4, 0, -0.9, 0.2 } } },
  [SHAMIR] = { "shamir", { .action = LQ_DOMAIN_WALL, .mass = 0.2, .m5 = 1.4, .ls = 4 } },
  [MOBIUS] = { "moebius", { .action = LQ_MOBIUS, .mass = 0.2, .m5 = 1.4, .ls = 4, .b = 1.5, .c = 0.5 } },
  [ZMOBIUS] = { "zmoebius",
                { .action = LQ_MOBIUS, .mass = 0.3, .m5 = 1.3, .ls = 3, .b = 1.1, .c = 0.2, .omega = omega } },
  [MOBIUS_GPARITY] = { "moebius with G-parity in yz",
                       { .action = LQ_MOBIUS, .mass = 0.3, .m5 = 1.2, .ls = 2, .b = 1.4, .c = 0.3, .gparity = 6 } },
  [STAGGERED] = { "staggered", { .action = LQ_STAGGERED, .mass = 0.3 } },
  [ASQTAD] = { "asqtad", { .action = LQ_ASQTAD, .mass = 0.3, .u0 = 0.87, .periodic_time = true } },
  [HISQ] = { "hisq", { .action = LQ_HISQ, .mass = 0.3, .naik_epsilon = -0.15, .boundary_angle = { 0.5, 0, 0, 0 } } },
};

lq_operator_options problem_options(problem_action action) {
  lq_operator_options options = actions[action].options;
  options.struct_size = sizeof options;
  return options;
}

problem *problem_with(const char *name, lq_operator_options options, const int size[4], naive_links kind, int batch) {
  static const char *const kinds[] = { "unit", "diagonal", "smooth", "random" };
  static GHashTable *problems;
  if (!problems) problems = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree char *key = g_strdup_printf("%s on %dx%dx%dx%d %s links, batch %d", name, size[0], size[1], size[2],
                                         size[3], kinds[kind], batch);
  problem *self = g_hash_table_lookup(problems, key);
  if (self) return self;
  self = g_new0(problem, 1);
  self->name = g_steal_pointer(&key);
  self->options = options;
  self->options.struct_size = sizeof options;
  self->links = naive_gauge_new(size, kind, 17);
  self->dirac = naive_dirac_new(self->links, &self->options);
  self->in = naive_dirac_random(self->dirac, batch, 23);
  g_hash_table_insert(problems, self->name, self);
  return self;
}

problem *problem_get(problem_action action, const int size[4], naive_links kind, int batch) {
  return problem_with(actions[action].name, actions[action].options, size, kind, batch);
}

const naive_field *problem_answer(problem *self, int form, bool dagger) {
  naive_field **answer = &self->answer[form][dagger];
  if (!*answer)
    *answer = form == FORM_HOP ? naive_dirac_hop(self->dirac, self->in, dagger)
                               : naive_dirac_apply(self->dirac, self->in, (lq_sites)form, dagger);
  return *answer;
}

lq_status rig_init(rig *self, problem *task, rig_options options) {
  self->problem = task;
  self->name = g_strdup_printf("%s, %d reals, self_halo %u", task->name, options.link_reals, options.self_halo);
  self->log = g_string_new(NULL);
  lq_context_options start = LQ_INIT(lq_context_options);
  start.halo_depth = task->dirac->reach[1].distance;
  start.self_halo = options.self_halo;
  start.no_tune = true;
  start.log = fixture_log;
  start.progress = options.progress;
  start.user = self->log;
  LQ_TRY(lq_context_new(&start, &self->context));
  LQ_TRY(fixture_gauge_new(self->context, task->links, &self->gauge));
  lq_operator_options action = task->options;
  action.link_reals = options.link_reals;
  action.halo_precision = options.halo_precision;
  return lq_operator_new(self->gauge, &action, &self->op);
}

void rig_clear(rig *self) {
  lq_operator_free(self->op);
  lq_gauge_free(self->gauge);
  lq_context_free(self->context);
  if (self->log) g_string_free(self->log, TRUE);
  g_free(self->name);
  *self = (rig){ 0 };
}

void rig_check(rig *self, int form, bool dagger, int precision, double tolerance) {
  static const char *const forms[] = { "even", "odd", "full", "hop" };
  const lq_sites sites = form == FORM_HOP ? LQ_SITES_ALL : (lq_sites)form;
  g_autoptr(lq_field) in = NULL;
  g_autoptr(lq_field) out = NULL;
  MUST(lq_operator_new_field(self->op, sites, precision, self->problem->in->shape.batch, &in));
  MUST(fixture_field_import(in, self->problem->in));
  /* Not zero, to expose a result that is added to what was there. */
  MUST(fixture_field_new(self->context, self->problem->in, sites, precision, &out));
  MUST(form == FORM_HOP ? lq_operator_hop(self->op, out, in, dagger, LQ_REGION_ALL)
                        : lq_operator_apply(self->op, out, in, dagger));
  AT_MOST(fixture_field_error(out, problem_answer(self->problem, form, dagger)), tolerance, "%s: %s%s in %d bits",
          self->name, forms[form], dagger ? " dagger" : "", precision);
}

lq_status rig_solve(rig *self, const naive_field *source, lq_solve_options options, lq_solve_result *result,
                    naive_field **solution) {
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  options.struct_size = sizeof options;
  if (result) *result = LQ_INIT(lq_solve_result);
  LQ_TRY(fixture_field_new(self->context, source, LQ_SITES_ALL, 64, &b));
  /* Not zero, since what x holds must not matter unless it is a guess. */
  g_autofree naive_field *start = naive_field_random(source->size, source->shape, 29);
  LQ_TRY(fixture_field_new(self->context, options.use_guess ? *solution : start, LQ_SITES_ALL, 64, &x));
  const lq_status status = lq_solve(self->op, x, b, &options, result);
  g_clear_pointer(solution, g_free);
  if (status == LQ_OK || status == LQ_ERR_CONVERGENCE) *solution = fixture_field_gather(x);
  return status;
}

double rig_residual(const rig *self, const naive_field *source, const naive_field *solution) {
  g_autofree naive_field *image = naive_dirac_apply(self->problem->dirac, solution, LQ_SITES_ALL, false);
  return naive_field_distance(image, source);
}
