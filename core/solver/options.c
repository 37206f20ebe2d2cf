/* Checking what a solve is given. */
#include "core/solver/refine.h"

#include <math.h>

enum { DEFAULT_ITERATIONS = 100000 };

const char *lq_method_name(lq_method method) {
  static const char *const names[] = { "auto", "cg", "bicgstab", "gcr", "multigrid" };
  return (unsigned)method < G_N_ELEMENTS(names) ? names[method] : NULL;
}

lq_status lq_solve_read_options(const lq_backend *backend, const lq_solve_options *given, lq_solve_options *options) {
  LQ_TRY(LQ_READ_STRUCT(options, given));
  if (options->tolerance == 0) options->tolerance = LQ_DEFAULT_TOLERANCE;
  if (options->max_iterations == 0) options->max_iterations = DEFAULT_ITERATIONS;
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
  if (options->solves < 0 || options->deflate < 0)
    return lq_fail(LQ_ERR_ARGUMENT, "solves and deflate are %d and %d; give positive numbers, or 0", options->solves,
                   options->deflate);
  if (options->deflate && options->method != LQ_METHOD_AUTO && options->method != LQ_METHOD_CG)
    return lq_fail(LQ_ERR_UNSUPPORTED, "%s takes no deflation; use cg or auto", lq_method_name(options->method));
  if (options->inner_precision) LQ_TRY(lq_precision_check(options->inner_precision, "the inner precision"));
  return lq_backend_need(backend, lq_precision_capability(options->inner_precision));
}

lq_status lq_solve_check_fields(const lq_field *x, const lq_field *b, const char *caller) {
  LQ_TRY(lq_fields_match(x, b, 0, caller));
  if (x == b) return lq_fail(LQ_ERR_ARGUMENT, "%s: the solution is also the source; give another field", caller);
  if (b->shape.precision != 64)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields have %d bits; give 64", caller, b->shape.precision);
  return LQ_OK;
}
