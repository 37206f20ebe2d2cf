/* Clover solves. MILC's matrix is 2 kappa times lattiq's, so its solution is lattiq's over 2 kappa. */
#include "kept.h"
#include "solve.h"

#include <math.h>

/* MILC solves for the columns of a propagator one by one, which a multigrid set-up serves together. */
enum { COLUMNS = 12 };

static milc_kept kept;

void milc_clover_clear(void) { milc_kept_clear(&kept); }

static lq_operator *make_operator(int precision, double kappa, const void *links, const void *clover) {
  lq_layout layout = milc_layout(milc.links, precision);
  lq_gauge *gauge = milc_gauge_from(&layout, links);
  bool open = false;
  milc_must(lq_gauge_is_open(gauge, &open));
  if (open) milc_fail("the last time links are zero, and lattiq's quarks have another boundary there than MILC's");
  lq_operator *op = milc_operator_new(gauge, LQ_CLOVER, 1 / (2 * kappa) - 4);
  lq_clover *term = NULL;
  milc_must(lq_clover_new(milc.context, milc.geometry.global, NULL, &term));
  milc_must(lq_clover_layout(term, LQ_CLOVER_PACKED, &layout));
  layout = milc_layout(layout, precision);
  milc_must(lq_clover_import_as(term, &layout, clover));
  milc_must(lq_operator_set_clover(op, term, false));
  lq_clover_free(term);
  lq_gauge_free(gauge);
  return op;
}

void qudaCloverInvert(int precision, int solver_precision, double kappa, __attribute__((unused)) double coefficient,
                      QudaInvertArgs_t args, double tolerance, double heavy_tolerance, const void *links,
                      const void *clover, __attribute__((unused)) const void *inverse, const void *b, void *x,
                      double *residual, double *heavy_residual, int *iterations) {
  MILC_BEGIN("WANT_CL_BCG_GPU");
  if (!(kappa > 0) || isinf(kappa)) milc_fail("kappa is %g; give a positive number", kappa);
  const milc_parts parts = { precision, { links, clover }, kappa };
  if (!milc_kept_matches(&kept, &parts)) {
    milc_kept_renew(&kept, &parts);
    kept.op = make_operator(precision, kappa, links, clover);
  }
  lq_solve_options options = milc_solve_options(solver_precision, &args, tolerance, heavy_tolerance / (2 * kappa));
  options.solves = COLUMNS;
  lq_field *source = milc_field_new(4, LQ_SITES_ALL, 1);
  lq_field *solution = milc_field_new(4, LQ_SITES_ALL, 1);
  lq_solve_result result = LQ_INIT(lq_solve_result);
  milc_field_import(source, precision, 1, &b);
  milc_solved(lq_solve(kept.op, solution, source, &options, &result), &result);
  milc_field_export(solution, precision, 1 / (2 * kappa), &x);
  *heavy_residual = 2 * kappa * result.heavy_quark_residual;
  *residual = result.residual;
  *iterations = result.iterations;
  lq_field_free(solution);
  lq_field_free(source);
  milc_end();
}
