/* Landau and Coulomb gauge by overrelaxation. Each site in turn, by parity, goes omega times the way to the g(x) that
 * is best for its neighbours as they are. Near the maximum that is block SOR for a matrix with two colours, where by
 * Young's theory the error falls in a sweep by the largest root r of
 *
 *   (r + omega - 1)^2 = r omega^2 m^2,
 *
 * with m the factor of Jacobi's method. The best omega is 2 / (1 + s), with s^2 = 1 - m^2, and then r = omega - 1.
 * So the rate that is seen tells which way omega should move (Hageman and Young, Applied Iterative Methods). */
#include "core/field/border.h"
#include "core/gauge/measure.h"
#include "core/gauge/run.h"

#include "kernels/fix.h"

#include <math.h>

static const double default_tolerance = 1e-14, least_tolerance = 1e-26;
enum { DEFAULT_ITERATIONS = 100000 };
enum { SWEEPS_BETWEEN_LOOKS = 10 }; /* a look at theta costs about one */
enum { SWEEPS_FOR_A_RATE = 2 * SWEEPS_BETWEEN_LOOKS };

/* s is the free field's times rung^n. In such steps the rounding of sums does not reach omega, and every rank grid
 * finds the same maximum. At beta 5.9 on 8^4 and 14^4, Landau gauge was fastest with an n of 4, and Coulomb gauge with
 * more. */
static const double rung = 0.8;
enum { FIRST_RUNG = 4, LAST_RUNG = 8 };

/* A rate above (omega - 1) to this power is slower than omega alone would make it. */
static const double rate_margin = 0.85;

typedef struct fixer {
  lq_gauge *gauge;
  lq_array g;
  int directions;
  bool special;
  double *sums; /* [t][2] */
  double free_field_s;
  int rungs;
} fixer;

static void fixer_clear(fixer *f) {
  lq_array_clear(&f->g);
  g_free(f->sums);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fixer, fixer_clear)

static lq_status read_options(lq_gauge_condition condition, const lq_fix_options *given, lq_fix_options *options) {
  LQ_TRY(LQ_READ_STRUCT(options, given));
  if ((unsigned)condition > LQ_GAUGE_COULOMB)
    return lq_fail(LQ_ERR_ARGUMENT, "there is no gauge condition %d; give LQ_GAUGE_LANDAU or LQ_GAUGE_COULOMB",
                   condition);
  if (options->tolerance == 0) options->tolerance = default_tolerance;
  if (options->max_iterations == 0) options->max_iterations = DEFAULT_ITERATIONS;
  if (!(options->tolerance >= least_tolerance))
    return lq_fail(LQ_ERR_ARGUMENT, "the tolerance of gauge fixing is %g, and rounding allows %g; give one such as %g",
                   options->tolerance, least_tolerance, default_tolerance);
  if (options->max_iterations < 0)
    return lq_fail(LQ_ERR_ARGUMENT, "gauge fixing has %d iterations; give a positive number", options->max_iterations);
  return LQ_OK;
}

static lq_status fetch_border(fixer *f, lq_sites sites) {
  return lq_array_fetch_border(f->gauge->lattice, &f->g, &(lq_border_part){ .slices = 1, .sites = sites });
}

static lq_status start(fixer *f) {
  const lq_lattice *lattice = f->gauge->lattice;
  lq_link_defects defects;
  LQ_TRY(lq_gauge_defects(f->gauge, "gauge fixing", &defects));
  f->special = f->gauge->links.desc.precision == 64 && lq_gauge_is_special(f->gauge, &defects);
  int longest = 0;
  for (int mu = 0; mu < f->directions; mu++) longest = MAX(longest, lattice->geometry.global[mu]);
  const double jacobi = 1 - (1 - cos(2 * M_PI / longest)) / f->directions;
  f->free_field_s = sqrt(1 - jacobi * jacobi);
  f->rungs = FIRST_RUNG;
  LQ_TRY(LQ_NEW(lattice->context, f->sums, 2 * (size_t)lattice->geometry.global[3]));
  lq_buffer_desc desc = lq_array_describe(lattice, LQ_BUFFER_SPINOR, LQ_SITES_ALL, 64);
  desc.spins = 2;
  for (int mu = 0; mu < 4; mu++) desc.border[mu] = desc.geometry.split[mu];
  LQ_TRY(lq_array_init(&f->g, f->gauge->links.backend, &desc));
  LQ_TRY(LQ_ENQUEUE(fix_start, .g = &f->g));
  return fetch_border(f, LQ_SITES_ALL);
}

static double s_of(const fixer *f) { return f->free_field_s * pow(rung, f->rungs); }
static double omega_of(const fixer *f) { return 2 / (1 + s_of(f)); }

static lq_status sweep(fixer *f) {
  for (int parity = LQ_SITES_EVEN; parity <= LQ_SITES_ODD; parity++) {
    LQ_TRY(LQ_ENQUEUE(fix_relax, .g = &f->g, .gauge = f->gauge, .special = f->special, .directions = f->directions,
                      .omega = omega_of(f),
                      .over = { .one_parity = true,
                                .parity = (lq_sites)parity,
                                .threads = 128,
                                .blocks = 3,
                                .flops = (2 * f->directions + 9) * LQ_MATRIX_FLOPS }));
    LQ_TRY(fetch_border(f, (lq_sites)parity));
  }
  return LQ_OK;
}

static lq_status look(fixer *f, lq_fix_result *result) {
  const lq_geometry *geometry = &f->gauge->lattice->geometry;
  const double volume = lq_global_volume(geometry);
  LQ_TRY(LQ_ENQUEUE(fix_quality, .g = &f->g, .gauge = f->gauge, .special = f->special, .directions = f->directions,
                    .sums = f->sums, .over = { .by_slice = true, .flops = (2 * f->directions + 1) * LQ_MATRIX_FLOPS }));
  result->functional = result->theta = result->slice_theta = 0;
  for (long t = 0; t < geometry->global[3]; t++) {
    result->functional += f->sums[2 * t] / (6 * f->directions * volume);
    result->theta += f->sums[2 * t + 1] / (3 * volume);
    result->slice_theta = fmax(result->slice_theta, f->sums[2 * t + 1] * geometry->global[3] / (3 * volume));
  }
  return LQ_OK;
}

/* From the factor @p r by which the error has lately fallen in a sweep. */
static void adapt(fixer *f, double r) {
  const double omega = omega_of(f);
  const double m = (r + omega - 1) / (omega * sqrt(r));
  if (r < pow(omega - 1, rate_margin))
    f->rungs = MAX(f->rungs - 1, 0);
  else if (r >= 1 || 1 - m * m < pow(rung * s_of(f), 2))
    f->rungs = MIN(f->rungs + 1, LAST_RUNG);
}

static double distance(const fixer *f, const lq_fix_result *result) {
  return f->directions == 3 ? result->slice_theta : result->theta;
}

static lq_status relax(fixer *f, const lq_fix_options *options, lq_fix_result *result) {
  lq_context *context = f->gauge->lattice->context;
  const double first = distance(f, result);
  double earlier = result->theta;
  double done = 0;
  while (!(distance(f, result) <= options->tolerance)) {
    if (result->iterations == options->max_iterations)
      return lq_fail(LQ_ERR_CONVERGENCE,
                     "gauge fixing has reached a theta of %.2e%s, not %g, in %d iterations; allow more of them",
                     distance(f, result), f->directions == 3 ? " on its worst time slice" : "", options->tolerance,
                     result->iterations);
    const int sweeps = MIN(SWEEPS_BETWEEN_LOOKS, options->max_iterations - result->iterations);
    for (int i = 0; i < sweeps; i++) LQ_TRY(sweep(f));
    result->iterations += sweeps;
    LQ_TRY(look(f, result));
    if (result->iterations % SWEEPS_FOR_A_RATE == 0) {
      adapt(f, pow(result->theta / earlier, 0.5 / SWEEPS_FOR_A_RATE));
      earlier = result->theta;
    }
    done = fmax(done, log(distance(f, result) / first) / log(options->tolerance / first));
    LQ_TRY(lq_progress(context, "gauge fixing", fmin(done, 1)));
  }
  return LQ_OK;
}

lq_status lq_gauge_fix(lq_gauge *gauge, lq_gauge_condition condition, const lq_fix_options *options,
                       lq_fix_result *result) {
  LQ_REQUIRE(gauge);
  lq_fix_options given;
  LQ_TRY(read_options(condition, options, &given));
  lq_fix_result found = LQ_INIT(lq_fix_result);
  LQ_TRY(LQ_WRITE_STRUCT(result, &found));
  if (condition == LQ_GAUGE_UNFIXED) return LQ_OK;
  g_auto(fixer) f = { .gauge = gauge, .directions = condition == LQ_GAUGE_LANDAU ? 4 : 3 };
  LQ_TRY(start(&f));
  LQ_TRY(look(&f, &found));
  found.start_functional = found.functional;
  found.start_theta = found.theta;
  const lq_status status = relax(&f, &given, &found);
  LQ_TRY(LQ_WRITE_STRUCT(result, &found));
  if (status != LQ_OK || found.iterations == 0) return status;
  const uint64_t before = gauge->version;
  return lq_gauge_settle(gauge, before,
                         LQ_ENQUEUE(fix_transform, .gauge = gauge, .g = &f.g, .over = { LQ_EVERY_LINK(2) }));
}
