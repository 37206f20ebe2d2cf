/* lq_solve(): its options, its set-up and its memory. */
#include "core/multigrid/multigrid.h"
#include "core/solver/refine.h"

#include <math.h>

const char *lq_method_name(lq_method method) {
  static const char *const names[] = { "auto", "cg", "bicgstab", "gcr", "multigrid" };
  return (unsigned)method < G_N_ELEMENTS(names) ? names[method] : NULL;
}

static lq_status read_options(const lq_operator *op, const lq_solve_options *given, lq_solve_options *options) {
  LQ_TRY(LQ_READ_STRUCT(options, given));
  const int precision = options->inner_precision;
  if (options->tolerance == 0) options->tolerance = LQ_DEFAULT_TOLERANCE;
  if (options->max_iterations == 0) options->max_iterations = 100000;
  if (!lq_method_name(options->method))
    return lq_fail(LQ_ERR_ARGUMENT, "the solver's method is %d; give an lq_method", options->method);
  if (!(options->tolerance >= 1e-16 && options->tolerance < 1))
    return lq_fail(LQ_ERR_ARGUMENT,
                   "the tolerance is %g; give one below 1, and no smaller than the 1e-16 that doubles can resolve",
                   options->tolerance);
  if (!(options->slice_tolerance >= 0 && options->heavy_quark_tolerance >= 0) ||
      !isfinite(options->slice_tolerance + options->heavy_quark_tolerance))
    return lq_fail(LQ_ERR_ARGUMENT,
                   "slice_tolerance and heavy_quark_tolerance are %g and %g; give positive numbers, or 0",
                   options->slice_tolerance, options->heavy_quark_tolerance);
  if (options->max_iterations < 0)
    return lq_fail(LQ_ERR_ARGUMENT, "max_iterations is %d; give a positive number", options->max_iterations);
  if (precision != 0 && precision != 64 && precision != 32 && precision != 16)
    return lq_fail(LQ_ERR_ARGUMENT, "the inner precision is %d; give 64, 32 or 16", precision);
  lq_multigrid_options plan;
  if (options->method == LQ_METHOD_MULTIGRID && !op->multigrid) LQ_TRY(lq_multigrid_plan(op, NULL, &plan));
  return lq_backend_need(op->backend, lq_precision_capability(precision));
}

lq_status lq_solve_prepare(lq_operator *op, const lq_field *x, const lq_field *b, const lq_solve_options *given,
                           lq_solve_options *options, const char *caller) {
  LQ_TRY(read_options(op, given, options));
  LQ_TRY(lq_operator_accepts(op, b, caller));
  LQ_TRY(lq_fields_match(x, b, 0, caller));
  if (x == b) return lq_fail(LQ_ERR_ARGUMENT, "%s: the solution is also the source; give another field", caller);
  if (b->shape.precision != 64)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields have %d bits; give 64", caller, b->shape.precision);
  return lq_operator_follow_links(op);
}

/* Build what the operator derives from the links, so that its time is not counted as the solver's. */
static lq_status set_up(lq_operator *op, const lq_solve_options *options) {
  lq_method method = LQ_METHOD_AUTO;
  int precision = 0;
  const lq_hop_links *links = NULL;
  bool invertible = false;
  lq_first_choice(op, options, &method, &precision);
  LQ_TRY(lq_operator_links(op, 64, true, &links));
  LQ_TRY(lq_operator_links(op, precision, false, &links));
  LQ_TRY(lq_operator_invertible(op, &invertible));
  return lq_context_synchronize(op->lattice->context);
}

lq_status lq_solve(lq_operator *op, lq_field *x, const lq_field *b, const lq_solve_options *options,
                   lq_solve_result *result) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(x);
  LQ_REQUIRE(b);
  lq_task task = { .system = { .op = op, .form = LQ_FORM_FULL }, .x = x, .b = b };
  lq_solve_result ours = LQ_INIT(lq_solve_result);
  LQ_TRY(LQ_WRITE_STRUCT(result, &ours));
  LQ_TRY(lq_solve_prepare(op, x, b, options, &task.options, __func__));
  if (b->shape.sites != LQ_SITES_ALL)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields have one parity; give all sites", __func__);

  const double start = lq_now();
  g_autoptr(lq_field) confined = NULL;
  LQ_TRY(lq_operator_confined(op, &task.b, &confined));
  LQ_TRY(set_up(op, &task.options));
  ours.setup_seconds = lq_now() - start;
  const lq_status status = lq_refine(&task, &ours);
  ours.solve_seconds = lq_now() - start - ours.setup_seconds;
  lq_operator_drop_scratch(op);
  LQ_TRY(LQ_WRITE_STRUCT(result, &ours));
  return status;
}

lq_status lq_solve_bytes(lq_operator *op, const lq_solve_options *options, int batch, size_t *bytes) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(bytes);
  lq_solve_options checked;
  lq_method method = LQ_METHOD_AUTO;
  int precision = 0;
  LQ_TRY(read_options(op, options, &checked));
  lq_first_choice(op, &checked, &method, &precision);
  const lq_field_shape *shape = &op->shape;
  const double sites = (double)lq_local_volume(&op->lattice->geometry);
  const double inner = MAX(precision, 32) / 8.0; /* a breakdown in 16 bits is followed by 32 */

  /* In fields of one parity: the residual's two halves, y, true_r and the operator's scratch; x, r and the method's. */
  const double scratch = op->options.ls ? 3 : 1;
  const double per_real = 8 * (4 + (method == LQ_METHOD_CG) + scratch) + inner * (2 + LQ_KRYLOV_FIELDS + scratch);
  const double reals = sites * shape->spins * shape->colours * shape->flavours * shape->ls * batch;
  double fields = per_real * reals;
  if (method == LQ_METHOD_GCR) fields = reals * (8 * (1 + scratch) + inner * (2 + 2 * LQ_GCR_LONG + scratch));
  if (method == LQ_METHOD_MULTIGRID) {
    LQ_TRY(lq_multigrid_solve_bytes(op, batch, precision, &fields));
    fields += 16 * reals;
  }
  if (op->confined) fields += 16 * reals; /* the source, without its outer slices */
  const double link_reals =
    16.0 * shape->colours * shape->colours * (lq_action_has_long_links(op->options.action) ? 3 : 1);
  const double derived =
    op->exact.near[0].buffer ? 0 : sites * (8 + inner) * (link_reals + (lq_operator_has_clover(op) ? 144 : 0));
  *bytes = (size_t)(1.05 * (fields + derived));
  return LQ_OK;
}
