/* MILC's clover solve. */
#include "tests/milc/host.h"
#include "tests/support/naive_residual.h"

#include <math.h>

static const double csw = 1.3;

/* A = 2 kappa times the oracle's local term: a block's diagonal, and then what is below it, column by column. */
static void *packed_term(const naive_dirac *dirac, double kappa) {
  g_autofree double *all = g_new(double, 72 * naive_volume(host_size));
  double *next = all;
  for (size_t block = 0; block < 2 * naive_volume(host_size); block++) {
    const double complex *a = dirac->local->entries + 144 * (block / 2) + 78 * (block % 2);
    for (int i = 0; i < 6; i++) *next++ = 2 * kappa * creal(a[13 * i]);
    for (int j = 0; j < 6; j++)
      for (int i = j + 1; i < 6; i++) {
        *next++ = 2 * kappa * creal(a[12 * i + j]);
        *next++ = 2 * kappa * cimag(a[12 * i + j]);
      }
  }
  return host_array(2, all, 72);
}

/* The links hold the boundary, which the oracle's operator adds by itself. Returns the residuals. */
static naive_residuals check_solve(double kappa, double angle, double tolerance, double heavy_tolerance) {
  const lq_operator_options options = {
    .action = LQ_CLOVER, .mass = 1 / (2 * kappa) - 4, .csw = csw, .boundary_angle = { 0, angle, 0, 0 }
  };
  g_autofree naive_gauge *bare = naive_gauge_new(host_size, NAIVE_SMOOTH, 1);
  g_autoptr(naive_dirac) dirac = naive_dirac_new(bare, &options);
  host_turn(bare, 3, host_size[3] - 1, -1);
  host_turn(bare, 1, host_size[1] - 1, cexp(I * angle));
  g_autofree void *links = host_links(2, bare);
  g_autofree void *term = packed_term(dirac, kappa);
  g_autofree naive_field *source = host_random_vector(4, 2);
  g_autofree void *b = host_vector(2, source);
  g_autofree void *x = memset(host_vector(2, source), 0xff, host_sites() * 24 * sizeof(double));
  const QudaInvertArgs_t args = { .max_iter = 500, .evenodd = (QudaParity)-1, .mixed_precision = 2 };
  naive_residuals told;
  int iterations = 0;
  qudaCloverInvert(2, 2, kappa, kappa * csw, args, tolerance, heavy_tolerance, links, term, NULL, b, x, &told.plain,
                   &told.heavy_quark, &iterations);

  g_autofree naive_field *solution = host_vector_gather(2, x, 4);
  g_autofree naive_field *image = naive_dirac_apply(dirac, solution, LQ_SITES_ALL, false);
  naive_field_scale_vector(image, 0, 2 * kappa);
  const naive_residuals found = naive_residuals_of(image, source, solution, LQ_SITES_ALL);
  AT_MOST(fabs(told.plain - found.plain), 1e-14, "the error of the residual");
  AT_MOST(fabs(told.heavy_quark - found.heavy_quark), 1e-14, "the error of the heavy-quark residual");
  CU_ASSERT(iterations > 0);
  return found;
}

TEST(milc, antiperiodic_clover_solves_follow_kappa_and_the_links) {
  HOST_JOB();
  AT_MOST(check_solve(0.11, 0, 1e-11, 0).plain, 1e-11, "the residual");
  AT_MOST(check_solve(0.11, 0, 1e-2, 1e-8).heavy_quark, 1e-8, "the heavy-quark residual");
  AT_MOST(check_solve(0.11, 0.7, 1e-6, 0).plain, 1e-6, "with a twist");
  AT_MOST(check_solve(0.08, 0.7, 1e-6, 0).plain, 1e-6, "with another kappa");
  host_check_summary("qudaCloverInvert", 4, 3);
}
