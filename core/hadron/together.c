/* Staggered quarks of several masses share one Krylov space. With M = m + D, the solution is M^+ (m^2 - D^2)^-1 b, and
 * the square keeps each parity to itself. The shared solve goes as far as 32 bits do. Each quark's own solve starts
 * from there, and so has the usual tolerance, also on the far time slices. */
#include "core/hadron/solver.h"
#include "core/solver/refine.h"

static const double shared_tolerance = 2e-6;

/* A solve costs about 1 / mass. Sharing pays if the separate ones add up to this many of the lightest, for each parity
 * of the source; or to twice as many where they would run in 16 bits. On a CPU at 8x8x8x8, it gained little or nothing
 * with a sum of 1.2, and about a quarter with four masses and a sum of 3. */
static const double break_even = 2;

bool lq_sharing_pays(const lq_quark_solver *solver, const lq_operator *op, const lq_source_plan *plan,
                     const GArray *masses) {
  const lq_solve_options *o = &solver->options;
  if (op->shape.spins != 1 || masses->len > LQ_MAX_SHIFTS || solver->result.batch < lq_propagator_columns(op) ||
      o->deflate || lq_deflation_modes(op) || solver->estimate.method != LQ_METHOD_CG ||
      o->tolerance > shared_tolerance)
    return false;
  double lightest = INFINITY;
  double cost = 0;
  for (guint i = 0; i < masses->len; i++) {
    lightest = fmin(lightest, fabs(g_array_index(masses, double, i)));
    cost += 1 / fabs(g_array_index(masses, double, i));
  }
  const int parities = plan->options.source == LQ_SOURCE_POINT || plan->options.source == LQ_SOURCE_CORNER ? 1 : 2;
  const int precision = o->inner_precision ? o->inner_precision : op->backend->info.fastest_precision;
  return cost * lightest >= break_even * parities * (precision == 16 ? 2 : 1);
}

static lq_status solve_parity(lq_quark_solver *solver, lq_operator *op, const lq_field *source, lq_sites parity,
                              const GArray *masses, lq_field *const *all) {
  const int count = (int)masses->len;
  const lq_field b = lq_field_parity(source, parity);
  double norms[3];
  LQ_TRY(lq_field_norm2(&b, norms));
  if (norms[0] + norms[1] + norms[2] == 0) return LQ_OK;
  g_autofree lq_field *halves = g_new(lq_field, count);
  lq_field *x[LQ_MAX_SHIFTS];
  double shifts[LQ_MAX_SHIFTS];
  for (int i = 0; i < count; i++) {
    halves[i] = lq_field_parity(all[i], parity);
    x[i] = &halves[i];
    shifts[i] = pow(g_array_index(masses, double, i), 2);
  }
  const lq_solve_options options = { .struct_size = sizeof options,
                                     .inner_precision = solver->options.inner_precision,
                                     .tolerance = shared_tolerance,
                                     .max_iterations = solver->options.max_iterations };
  g_auto(lq_square) square = { .system.op = op, .block = true };
  lq_task task = { .matrix = lq_square_map(&square), .b = &b };
  lq_solve_result result = LQ_INIT(lq_solve_result);
  LQ_TRY(lq_solve_read_options(op->backend, &options, &task.options));
  const lq_shifted_systems systems = { .shift = &square.normal.shift, .count = count, .x = x, .shifts = shifts };
  const lq_status status = lq_refine_shifted(&task, &systems, &result);
  solver->shared_iterations = MAX(solver->shared_iterations, result.iterations);
  return status == LQ_ERR_CONVERGENCE ? LQ_OK : status; /* the quark's own solve says so */
}

static lq_status solve_squares(lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan,
                               const GArray *masses, GPtrArray *out) {
  g_autoptr(lq_field) spare = NULL;
  LQ_TRY(lq_propagator_new_field(op, 0, &spare));
  LQ_TRY(lq_source_make(op, plan, 0, spare));
  g_ptr_array_set_size(out, (int)masses->len);
  lq_field **fields = (lq_field **)out->pdata;
  for (guint i = 0; i < masses->len; i++) LQ_TRY(lq_field_new_like(spare, &fields[i]));
  LQ_TRY(lq_operator_set_mass(op, 0));
  LQ_TRY(solve_parity(solver, op, spare, LQ_SITES_EVEN, masses, fields));
  LQ_TRY(solve_parity(solver, op, spare, LQ_SITES_ODD, masses, fields));
  for (guint i = 0; i < masses->len; i++) {
    lq_field *square = fields[i];
    LQ_TRY(lq_operator_set_mass(op, g_array_index(masses, double, i)));
    LQ_TRY(lq_operator_apply(op, spare, square, true));
    fields[i] = spare;
    spare = square;
  }
  return LQ_OK;
}

lq_status lq_solve_together(lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan, const GArray *masses,
                            GPtrArray *out) {
  const double start = lq_now();
  const double mass = op->options.mass;
  solver->shared_iterations = 0;
  const lq_status status = solve_squares(solver, op, plan, masses, out);
  (void)lq_operator_set_mass(op, mass); /* which it had */
  lq_operator_drop_scratch(op);
  solver->result.solve_seconds += lq_now() - start;
  if (status == LQ_OK)
    lq_log_once(op->lattice->context, LQ_LOG_INFO, "%u masses share one multi-shift solve", masses->len);
  return status;
}
