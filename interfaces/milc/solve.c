#include "solve.h"

#include <float.h>
#include <math.h>

double milc_tolerance(double tolerance) {
  if (!(tolerance >= 0)) milc_fail("a tolerance is %g; give a positive number, or 0", tolerance);
  return tolerance == 0 ? 0 : fmin(fmax(tolerance, 1e-16), 0.5);
}

lq_solve_options milc_solve_options(int solver_precision, const QudaInvertArgs_t *args, double tolerance,
                                    double heavy_tolerance) {
  if (tolerance == 0 && heavy_tolerance == 0) milc_fail("both tolerances are 0, so nothing ends the solve; give one");
  if (args->max_iter < 1) milc_fail("%d iterations are allowed; give more iterations or restarts", args->max_iter);
  lq_solve_options options = LQ_INIT(lq_solve_options);
  /* The solver always has an ordinary tolerance, from which it goes on to the sites that need more. */
  options.tolerance = milc_tolerance(tolerance != 0 ? tolerance : heavy_tolerance);
  /* MILC always wants this residual. Under a rule that cannot fail, the solver finds it with no further hop. */
  options.heavy_quark_tolerance = heavy_tolerance != 0 ? heavy_tolerance : DBL_MAX;
  options.max_iterations = args->max_iter;
  options.inner_precision = args->mixed_precision == 0   ? milc_bits(solver_precision)
                            : args->mixed_precision == 1 ? 32
                                                         : 0;
  return options;
}

void milc_solved(lq_status status, const lq_solve_result *result) {
  if (status == LQ_ERR_CONVERGENCE && isfinite(result->residual))
    milc_say(QUDA_SILENT, "warning: %s", lq_last_error());
  else
    milc_must(status);
  milc_say(QUDA_VERBOSE, "%d iterations of %s, to a residual of %.2e", result->iterations,
           lq_method_name(result->method), result->residual);
}
