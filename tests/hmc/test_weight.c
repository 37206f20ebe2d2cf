/* The weight that the terms give a field, against the oracle's dense determinant. No check of delta H can see a wrong
 * power, a missing term or a wrong heatbath.
 *
 * A pseudofermion with the action phi^+ R phi has the weight 1 / det R, and must be drawn with the covariance R^-1.
 * Both matrices come from giving the term a batch of all unit vectors. */
#include "tests/hmc/seas.h"

#include <lapacke.h>
#include <math.h>

/* The batch of all unit vectors on these sites, of a field whose vectors have this shape. */
static naive_field *unit_vectors(const int size[4], naive_shape shape, lq_sites sites) {
  const size_t length = naive_vector_length(shape);
  shape.batch = (int)(naive_volume(size) * length) / (sites == LQ_SITES_ALL ? 1 : 2);
  naive_field *field = naive_field_zero(size, shape);
  int vector = 0;
  for (size_t site = 0; site < naive_volume(size); site++)
    for (size_t i = 0; i < length && naive_covers(sites, naive_point_of(size, site)); i++)
      field->values[naive_offset(field, site, vector++) + i] = 1;
  return field;
}

/* The vectors, one after another, on these sites. */
static double complex *dense(const naive_field *field, lq_sites sites) {
  const size_t length = naive_vector_length(field->shape);
  double complex *matrix = g_new(double complex, naive_field_length(field));
  double complex *next = matrix;
  for (int vector = 0; vector < field->shape.batch; vector++)
    for (size_t site = 0; site < naive_volume(field->size); site++)
      for (size_t i = 0; i < length && naive_covers(sites, naive_point_of(field->size, site)); i++)
        *next++ = field->values[naive_offset(field, site, vector) + i];
  return matrix;
}

/* ln |det| */
static double log_det(const naive_field *columns, lq_sites sites) {
  const int n = columns->shape.batch;
  g_autofree double complex *matrix = dense(columns, sites);
  g_autofree lapack_int *pivots = g_new(lapack_int, n);
  double sum = LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, n, n, matrix, n, pivots) == 0 ? 0 : NAN;
  for (long i = 0; i < n; i++) sum += log(cabs(matrix[i * n + i]));
  return sum;
}

static double oracle_log_det(const naive_gauge *links, const lq_operator_options *action) {
  g_autoptr(naive_dirac) dirac = naive_dirac_new(links, action);
  g_autofree naive_field *units = unit_vectors(links->size, dirac->shape, LQ_SITES_ALL);
  g_autofree naive_field *columns = naive_dirac_apply(dirac, units, LQ_SITES_ALL, false);
  return log_det(columns, LQ_SITES_ALL);
}

/* The sea's factor of the weight, as docs/hmc.md defines it; over the constant that the even-odd form leaves out, which
 * is a power of the determinant on zero links. */
static double oracle_weight(const naive_gauge *links, lq_operator_options action, int flavours) {
  g_autofree naive_gauge *zero = naive_gauge_copy(links);
  memset(zero->links, 0, 4 * naive_volume(links->size) * sizeof *zero->links);
  const double whole = oracle_log_det(links, &action);
  if (lq_action_is_staggered(action.action)) return flavours / 4.0 * whole;
  if (!action.ls) return flavours * (whole - (action.csw != 0 ? 0 : oracle_log_det(zero, &action) / 2));
  const double constant = oracle_log_det(zero, &action);
  action.mass = 1;
  return flavours * (whole - constant - oracle_log_det(links, &action) + oracle_log_det(zero, &action));
}

/* sum_i phi_i phi_i^+ R v must be v, where the phi_i are drawn from each unit vector of each noise in turn. */
static void check_heatbath(lq_summand *term, const int size[4], naive_shape shape) {
  g_autofree naive_field *units = unit_vectors(size, shape, LQ_SITES_ALL);
  g_autofree naive_field *random = naive_field_random(size, shape, 2);
  g_autofree naive_field *v = naive_field_only(random, LQ_SITES_EVEN);
  g_autofree naive_field *sum = naive_field_zero(size, shape);
  g_autoptr(lq_field) in = NULL;
  g_autoptr(lq_field) out = NULL;
  g_autoptr(lq_field) ones = NULL;
  g_autoptr(lq_field) zeros = NULL;
  g_autoptr(lq_field) phi = NULL;
  MUST(fixture_field_new(test_context(), v, LQ_SITES_EVEN, 64, &in));
  MUST(lq_field_new_like(in, &out));
  lq_solutions_clear(&term->solutions);
  MUST(term->kind->apply(term, out, in));
  g_autofree naive_field *image = fixture_field_gather(out);
  MUST(fixture_field_new(test_context(), units, LQ_SITES_ALL, 64, &ones));
  MUST(lq_field_new_like(ones, &zeros));
  MUST(lq_field_create_like(ones, LQ_SITES_EVEN, 64, &phi));
  for (int slot = 0; slot < term->kind->noises; slot++) {
    lq_field *noise[LQ_NOISES] = { zeros, zeros, zeros };
    noise[slot] = ones;
    MUST(term->kind->draw(term, phi, noise));
    g_autofree naive_field *drawn = fixture_field_gather(phi);
    for (int i = 0; i < drawn->shape.batch; i++) {
      g_autofree naive_field *one = naive_field_vectors(drawn, i, 1);
      g_autofree naive_field *before = sum;
      sum = naive_field_sum(1, before, naive_field_dot(one, image, 0), one);
    }
  }
  AT_MOST(naive_field_distance(sum, v), 1e-9, "the covariance of %s", term->info.name);
}

static void check_weight(const int size[4], test_sea sea, bool heatbath) {
  SKIP_UNLESS_ALONE();
  const lq_operator_options action = test_sea_action(sea.action);
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 12);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  MUST(test_chain_new(test_context(), links, (lq_hmc_options){ .beta = 0 }, SEAS(sea), &gauge, &chain));
  MUST(lq_hmc_refresh(chain, 0));
  const naive_shape shape = { 1, 1, MAX(1, action.ls), lq_action_is_staggered(action.action) ? 1 : 4, 3 };
  g_autofree naive_field *units = unit_vectors(size, shape, LQ_SITES_EVEN);
  g_autoptr(lq_field) in = NULL;
  g_autoptr(lq_field) out = NULL;
  MUST(fixture_field_new(test_context(), units, LQ_SITES_EVEN, 64, &in));
  MUST(lq_field_new_like(in, &out));
  double weight = 0;
  for (int i = 1; i < lq_hmc_term_count(chain); i++) {
    lq_summand *term = lq_hmc_term_at(chain->self, (guint)i);
    double value = 0;
    if (term->kind->apply) {
      MUST(term->kind->apply(term, out, in));
      g_autofree naive_field *columns = fixture_field_gather(out);
      value = log_det(columns, LQ_SITES_EVEN);
      if (heatbath) check_heatbath(term, size, shape);
    } else {
      MUST(lq_hmc_term_value(chain, i, &value));
    }
    weight -= value;
  }
  MUST(lq_gauge_stout(gauge, TEST_RHO, sea.stout_steps));
  g_autofree naive_gauge *seen = fixture_gauge_gather(gauge);
  AT_MOST(fabs(weight - oracle_weight(seen, action, sea.flavours)), 1e-8, "%d flavours of action %d", sea.flavours,
          sea.action);
}

static const int tiny[4] = { 2, 2, 2, 2 };

TEST(weight, of_wilson_quarks) {
  check_weight(tiny, (test_sea){ WILSON, 2, 0, { 0.8, 2 } }, true);
  check_weight(tiny, (test_sea){ ANGLES, 1, 0, { 0 } }, true);
}

TEST(weight, of_clover_quarks) { check_weight(tiny, (test_sea){ CLOVER, 3, 1, { 1.2 } }, false); }

TEST(weight, of_twisted_quarks) {
  check_weight(tiny, (test_sea){ TWISTED_MASS, 4, 0, { 0 } }, false);
  check_weight(tiny, (test_sea){ TWISTED_CLOVER, 2, 0, { 1 } }, true);
}

TEST(weight, of_domain_wall_quarks) {
  check_weight(tiny, (test_sea){ THIN_SHAMIR, 2, 0, { 0.5 } }, true);
  check_weight(tiny, (test_sea){ THIN_MOBIUS, 1, 0, { 0 } }, true);
}

TEST(weight, of_staggered_quarks) {
  check_weight(tiny, (test_sea){ STAGGERED, 7, 1, { 0.8 } }, true);
  check_weight(tiny, (test_sea){ STAGGERED, 1, 0, { 0 } }, true);
}

/* They differ from plain ones in their links alone, so one root is enough. */
TEST(weight, of_improved_staggered_quarks) {
  const int least[4] = { 4, 4, 4, 4 };
  check_weight(least, (test_sea){ ASQTAD, 4, 0, { 0 } }, false);
  check_weight(least, (test_sea){ HISQ, 1, 0, { 0 } }, false);
}
