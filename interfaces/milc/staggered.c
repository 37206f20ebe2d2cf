/* The staggered hop and its solves. The operator has no mass, and links that are -2 times MILC's. Its hop is then
 * H = 2 D, and the matrix -H^2 / 4 + shift of lq_solve_staggered_shifted() is MILC's, with no factor. */
#include "kept.h"
#include "solve.h"

#include <math.h>
#include <string.h>

/* Light quarks and a charm quark have different links, and their solves take turns. The latest is the first. */
static milc_kept kept[2];

/* More sources at once are hardly faster, and take more memory. */
enum { BATCH = 16 };

/* A Krylov space in 32 bits takes its shifts to about 1e-6, and from there each goes on alone. At a tolerance of 1e-8
 * that was faster than one space in 64 bits, for 3 shifts and for 11. At 1e-12 it was slower for 11. */
static const double tightest_in_32_bits = 1e-9;

/* The hop on a CPU waits for its links, unless the caches hold them. With 32 MB of cache, 16 bits were a third faster
 * than 32 on 16x16x16x32 sites, and slower on 12^4. Ranks share a node's caches, so fewer sites of each fill them. */
enum { SITES_FOR_16_BITS = 1 << 16, SITES_OF_A_RANK_FOR_16_BITS = 1 << 13 };

/* There a mass of 0.01 took no more iterations in 16 bits, but one of 0.002 three quarters more, which undid the gain.
 */
static const double lightest_in_16_bits = 0.004;

static bool cpu_gains_from_16_bits(double shift) {
  if (sqrt(shift) < 2 * lightest_in_16_bits) return false;
  return strcmp(lq_context_backend(milc.context), "cpu") == 0 && milc.sites >= SITES_OF_A_RANK_FOR_16_BITS &&
         milc.sites * (size_t)lq_context_rank_count(milc.context) >= SITES_FOR_16_BITS;
}

void milc_staggered_clear(void) {
  for (int i = 0; i < 2; i++) milc_kept_clear(&kept[i]);
}

static lq_operator *make_operator(int precision, const void *fat, const void *naik) {
  lq_layout layout = milc_staggered_layout(precision);
  layout.scale = -0.5;
  lq_gauge *near = milc_gauge_from(&layout, fat);
  lq_gauge *far = naik ? milc_gauge_from(&layout, naik) : NULL;
  lq_operator *op = far ? milc_operator_new(milc.unit, LQ_ASQTAD, 0) : milc_operator_new(near, LQ_STAGGERED, 0);
  if (far) milc_must(lq_operator_set_links(op, near, far));
  lq_gauge_free(near);
  lq_gauge_free(far);
  return op;
}

/* Links that have changed in place replace what they were before, and others the operator that was used longer ago. */
static lq_operator *operator_of(int precision, const void *fat, const void *naik) {
  const milc_parts parts = { precision, { fat, naik }, 0 };
  if (milc_kept_matches(&kept[0], &parts)) return kept[0].op;
  const bool known = milc_kept_matches(&kept[1], &parts);
  if (known || milc_any(fat != kept[0].parts.array[0])) {
    const milc_kept latest = kept[0];
    kept[0] = kept[1];
    kept[1] = latest;
  }
  if (known) return kept[0].op;
  milc_kept_renew(&kept[0], &parts);
  return kept[0].op = make_operator(precision, fat, naik);
}

static lq_sites parity_of(const QudaInvertArgs_t *args) {
  if (args->evenodd != QUDA_EVEN_PARITY && args->evenodd != QUDA_ODD_PARITY)
    milc_fail("the parity is %d; give QUDA_EVEN_PARITY or QUDA_ODD_PARITY", args->evenodd);
  return args->evenodd == QUDA_EVEN_PARITY ? LQ_SITES_EVEN : LQ_SITES_ODD;
}

static lq_sites other_than(lq_sites parity) { return parity == LQ_SITES_EVEN ? LQ_SITES_ODD : LQ_SITES_EVEN; }

void qudaDslash(int precision, __attribute__((unused)) int solver_precision, QudaInvertArgs_t args, const void *fat,
                const void *naik, const void *in, void *out, __attribute__((unused)) const int *iterations) {
  MILC_BEGIN("WANT_FN_CG_GPU");
  lq_operator *op = operator_of(precision, fat, naik);
  lq_field *to = milc_field_new(1, parity_of(&args), 1);
  lq_field *from = milc_field_new(1, other_than(parity_of(&args)), 1);
  milc_field_import(from, precision, 1, &in);
  milc_must(lq_operator_hop(op, to, from, false, LQ_REGION_ALL));
  milc_field_export(to, precision, 0.5, &out);
  lq_field_free(to);
  lq_field_free(from);
  milc_end();
}

static int batch_at(int first, int count) { return count - first < BATCH ? count - first : BATCH; }

/* A guess of zeros, which is MILC's usual one, is not worth two hops. */
static bool is_zero(const lq_field *x) {
  double norm2[BATCH];
  milc_must(lq_field_norm2(x, norm2));
  for (int v = 0; v < lq_field_get_shape(x)->batch; v++)
    if (norm2[v] != 0) return false;
  return true;
}

/* Solves for one mass, and the worst of their results. */
typedef struct inversion {
  lq_operator *op;
  int precision;
  lq_sites parity;
  double shift;
  lq_solve_options options;
  double *residual, *heavy_residual;
  int *iterations;
} inversion;

static void invert_batch(const inversion *job, const void *const *sources, void *const *solutions, int count) {
  lq_field *b = milc_field_new(1, job->parity, count);
  lq_field *x = milc_field_new(1, job->parity, count);
  lq_solve_result result = LQ_INIT(lq_solve_result);
  milc_field_import(b, job->precision, 1, sources);
  milc_field_import(x, job->precision, 1, (const void *const *)solutions);
  lq_solve_options options = job->options;
  options.use_guess = !is_zero(x);
  milc_solved(lq_solve_staggered_shifted(job->op, &x, &job->shift, NULL, 1, b, &options, NULL, &result), &result);
  milc_field_export(x, job->precision, 1, solutions);
  *job->residual = fmax(*job->residual, result.residual);
  *job->heavy_residual = fmax(*job->heavy_residual, result.heavy_quark_residual);
  if (result.iterations > *job->iterations) *job->iterations = result.iterations;
  lq_field_free(b);
  lq_field_free(x);
}

static void invert(int precision, int solver_precision, double mass, QudaInvertArgs_t args, double tolerance,
                   double heavy_tolerance, const void *fat, const void *naik, const void *const *b, void *const *x,
                   double *residual, double *heavy_residual, int *iterations, int count) {
  lq_solve_options options = milc_solve_options(solver_precision, &args, tolerance, heavy_tolerance);
  if (options.inner_precision == 0 && count == 1 && cpu_gains_from_16_bits(4 * mass * mass))
    options.inner_precision = 16;
  const inversion job = { operator_of(precision, fat, naik),
                          precision,
                          parity_of(&args),
                          4 * mass * mass,
                          options,
                          residual,
                          heavy_residual,
                          iterations };
  *residual = *heavy_residual = 0;
  *iterations = 0;
  for (int first = 0; first < count; first += BATCH) invert_batch(&job, b + first, x + first, batch_at(first, count));
}

void qudaInvert(int precision, int solver_precision, double mass, QudaInvertArgs_t args, double tolerance,
                double heavy_tolerance, const void *fat, const void *naik, const void *b, void *x, double *residual,
                double *heavy_residual, int *iterations) {
  MILC_BEGIN("WANT_FN_CG_GPU");
  invert(precision, solver_precision, mass, args, tolerance, heavy_tolerance, fat, naik, &b, &x, residual,
         heavy_residual, iterations, 1);
  milc_end();
}

void qudaInvertMsrc(int precision, int solver_precision, double mass, QudaInvertArgs_t args, double tolerance,
                    double heavy_tolerance, const void *fat, const void *naik, void *const *b, void *const *x,
                    double *residual, double *heavy_residual, int *iterations, int count) {
  MILC_BEGIN("WANT_FN_CG_GPU");
  invert(precision, solver_precision, mass, args, tolerance, heavy_tolerance, fat, naik, (const void *const *)b, x,
         residual, heavy_residual, iterations, count);
  milc_end();
}

/* The solver has one heavy-quark tolerance for all shifts. */
static double tightest_of(const double *tolerances, int count) {
  double tightest = 0;
  for (int i = 0; i < count; i++)
    if (tolerances[i] != 0 && (tightest == 0 || tolerances[i] < tightest)) tightest = tolerances[i];
  return tightest;
}

/* The solver reports only the worst shift's. As a batch, the solutions share one pass through the links. */
static void find_heavy_residuals(lq_operator *op, const double *shifts, const lq_field *b, lq_field *const *x,
                                 int count, double *residuals) {
  const lq_sites parity = lq_field_get_shape(b)->sites;
  lq_field *all = milc_field_new(1, parity, count);
  lq_field *between = milc_field_new(1, other_than(parity), count);
  lq_field *r = milc_field_new(1, parity, 1);
  for (int i = 0; i < count; i++) milc_must(lq_field_copy_vectors(all, i, x[i], 0, 1));
  milc_must(lq_operator_hop(op, between, all, false, LQ_REGION_ALL));
  milc_must(lq_operator_hop(op, all, between, false, LQ_REGION_ALL));
  for (int i = 0; i < count; i++) {
    milc_must(lq_field_copy_vectors(r, 0, all, i, 1));
    milc_must(lq_field_axpby(r, (const double[]){ shifts[i], 0 }, x[i], (const double[]){ -0.25, 0 }));
    milc_must(lq_field_axpby(r, (const double[]){ 1, 0 }, b, (const double[]){ -1, 0 }));
    milc_must(lq_heavy_quark_residual(r, x[i], &residuals[i]));
  }
  lq_field_free(all);
  lq_field_free(between);
  lq_field_free(r);
}

/* With 16, the shifts share a space in 32 bits, and are refined in 16. With 0 they share one in 64. */
static int precision_of_shifts(const lq_solve_options *options, const QudaInvertArgs_t *args, const double *shifts,
                               int count) {
  if (options->inner_precision == 64) return 64;
  if (options->tolerance < tightest_in_32_bits) return 0;
  double least = shifts[0];
  for (int i = 1; i < count; i++) least = fmin(least, shifts[i]);
  return args->mixed_precision != 0 && cpu_gains_from_16_bits(least) ? 16 : 32;
}

/* The library counts the iterations of all shifts against one limit. MILC's is for the shared space, and again for
 * the refinement of each shift, so those that were cut short go on. Returns the number of iterations. */
static int solve_shifts(lq_operator *op, lq_field *const *x, const double *shifts, const double *tolerances, int count,
                        const lq_field *b, lq_solve_options options, double *residuals) {
  lq_solve_result result = LQ_INIT(lq_solve_result);
  const lq_status status =
    lq_solve_staggered_shifted(op, x, shifts, tolerances, count, b, &options, residuals, &result);
  int iterations = result.iterations;
  if (status != LQ_ERR_CONVERGENCE || iterations < options.max_iterations || count == 1 ||
      options.inner_precision == 64) {
    milc_solved(status, &result);
    return iterations;
  }
  options.use_guess = true;
  for (int i = 0; i < count; i++) {
    milc_solved(
      lq_solve_staggered_shifted(op, &x[i], &shifts[i], &tolerances[i], 1, b, &options, &residuals[i], &result),
      &result);
    iterations += result.iterations;
  }
  return iterations;
}

void qudaMultishiftInvert(int precision, int solver_precision, int count, const double *shifts, QudaInvertArgs_t args,
                          const double *tolerances, const double *heavy_tolerances, const void *fat, const void *naik,
                          const void *b, void *const *x, double *residuals, double *heavy_residuals, int *iterations) {
  MILC_BEGIN("WANT_FN_CG_GPU");
  if (count < 1 || count > LQ_MAX_SHIFTS) milc_fail("there are %d shifts; give 1 to %d", count, LQ_MAX_SHIFTS);
  lq_operator *op = operator_of(precision, fat, naik);
  lq_solve_options options =
    milc_solve_options(solver_precision, &args, tolerances[0], tightest_of(heavy_tolerances, count));
  options.inner_precision = precision_of_shifts(&options, &args, shifts, count);
  lq_field *source = milc_field_new(1, parity_of(&args), 1);
  lq_field *solutions[LQ_MAX_SHIFTS];
  double own[LQ_MAX_SHIFTS];
  for (int i = 0; i < count; i++) {
    solutions[i] = milc_field_new(1, parity_of(&args), 1);
    own[i] = milc_tolerance(tolerances[i]);
  }
  milc_field_import(source, precision, 1, &b);
  *iterations = solve_shifts(op, solutions, shifts, own, count, source, options, residuals);
  for (int first = 0; first < count; first += BATCH)
    find_heavy_residuals(op, shifts + first, source, solutions + first, batch_at(first, count),
                         heavy_residuals + first);
  for (int i = 0; i < count; i++) {
    milc_field_export(solutions[i], precision, 1, &x[i]);
    lq_field_free(solutions[i]);
  }
  lq_field_free(source);
  milc_end();
}
