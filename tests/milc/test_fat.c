/* MILC's fat links, and the HISQ force. The oracle works on the links with their signs. */
#include "tests/milc/host.h"
#include "tests/support/naive_gauge.h"

#include <math.h>

static naive_gauge *signed_links(void) {
  g_autofree naive_gauge *bare = naive_gauge_new(host_size, NAIVE_SMOOTH, 1);
  return host_signed(bare);
}

TEST(milc, fat_and_long_links) {
  HOST_JOB();
  const double correction[6] = { 1.0 / 8, -1.0 / 24, 0, 0, 0, 0 };
  g_autofree naive_gauge *thin = signed_links();
  for (int precision = 1; precision <= 2; precision++) {
    const double *weights = precision == 1 ? correction : host_second_weights;
    g_autofree naive_gauge *fat = host_fat_links(thin, weights);
    g_autofree naive_gauge *naik = naive_long_links(thin, weights[1]);
    g_autofree void *u = host_links(precision, thin);
    g_autofree void *near = host_links(precision, thin);
    g_autofree void *far = host_links(precision, thin);
    qudaLoadKSLink(precision, (QudaFatLinkArgs_t){ 0 }, weights, u, near, NULL);
    AT_MOST(host_links_error(precision, near, fat), naive_tolerance(32 * precision), "the fat links");
    qudaLoadKSLink(precision, (QudaFatLinkArgs_t){ 0 }, weights, u, near, far);
    AT_MOST(host_links_error(precision, far, naik), naive_tolerance(32 * precision), "the long links");
  }
}

TEST(milc, unitary_links) {
  HOST_JOB();
  g_autofree naive_gauge *thin = signed_links();
  g_autofree naive_gauge *want = host_fat_links(thin, host_first_weights);
  g_autofree void *u = host_links(2, thin);
  g_autofree void *v = host_links(2, thin);
  g_autofree void *w = host_links(2, thin);
  qudaLoadUnitarizedLink(2, (QudaFatLinkArgs_t){ 1 }, host_first_weights, u, v, w);
  AT_MOST(host_links_error(2, v, want), naive_tolerance(64), "V");
  naive_project_u3(want);
  AT_MOST(host_links_error(2, w, want), naive_tolerance(64), "W");
  qudaLoadUnitarizedLink(2, (QudaFatLinkArgs_t){ 1 }, host_first_weights, u, NULL, v);
  AT_MOST(host_links_error(2, v, want), naive_tolerance(64), "W without V");
}

enum { VECTORS = 3, CORRECTED = 2 };
static double factors[VECTORS + CORRECTED][2] = {
  { 0.7, -0.2 }, { -1.1, 0.3 }, { 0.4, 0.1 }, { 0.5, 0.15 }, { -0.3, 0.25 }
};

/* The action at the links exp(size X) U, where W has moved as far as V (V^+ V + shift)^(-1/2) has. */
static double action_at(const naive_gauge *thin, const naive_gauge *x, double size, double shift) {
  g_autofree naive_gauge *moved = naive_gauge_copy(thin);
  for (size_t i = 0; i < 4 * naive_volume(host_size); i++)
    moved->links[i] = naive_product(naive_exponential(naive_sum(size, x->links[i], 0, naive_unit())), thin->links[i]);
  g_autofree naive_gauge *before = host_fat_links(thin, host_first_weights);
  g_autofree naive_gauge *after = host_fat_links(moved, host_first_weights);
  g_autofree naive_gauge *w = naive_gauge_copy(before);
  naive_project_u3(w);
  for (size_t i = 0; i < 4 * naive_volume(host_size); i++)
    w->links[i] = naive_sum(
      1, w->links[i], 1,
      naive_sum(1, naive_shifted_polar(after->links[i], shift), -1, naive_shifted_polar(before->links[i], shift)));
  g_autofree naive_gauge *fat = host_fat_links(w, host_second_weights);
  double action = 0;
  for (unsigned term = 0; term < VECTORS + CORRECTED; term++) {
    g_autofree naive_field *vector = host_random_vector(1, term < VECTORS ? term : term - CORRECTED);
    g_autofree naive_field *odd = naive_field_only(vector, LQ_SITES_ODD);
    g_autofree naive_gauge *naik = naive_long_links(w, factors[term][1] / factors[term][0]);
    g_autofree naive_field *hopped = host_hop(term < VECTORS ? fat : w, naik, vector);
    action -= factors[term][0] * creal(naive_field_dot(odd, hopped, 0));
  }
  return action;
}

/* tr(X G), with this filter. */
static double slope_of(const naive_gauge *thin, const naive_gauge *x, double filter) {
  const double step = 0.3;
  g_autofree void *u = host_links(2, thin);
  g_autofree void *v = host_links(2, thin);
  g_autofree void *w = host_links(2, thin);
  g_autofree void *force = host_links(2, thin);
  void *vectors[VECTORS];
  double *rows[VECTORS + CORRECTED];
  for (int i = 0; i < VECTORS + CORRECTED; i++) rows[i] = factors[i];
  for (unsigned i = 0; i < VECTORS; i++) {
    g_autofree naive_field *vector = host_random_vector(1, i);
    vectors[i] = host_vector(2, vector);
  }
  qudaLoadUnitarizedLink(2, (QudaFatLinkArgs_t){ 1 }, host_first_weights, u, v, w);
  qudaHisqParamsInit((QudaHisqParams_t){ .force_filter = filter });
  qudaHisqForce(2, VECTORS, CORRECTED, step, rows, vectors, host_second_weights, host_first_weights, w, v, u, force);
  for (int i = 0; i < VECTORS; i++) g_free(vectors[i]);
  g_autofree naive_gauge *g = host_momenta_gather(2, force);
  double slope = 0;
  for (size_t i = 0; i < 4 * naive_volume(host_size); i++)
    slope += creal(naive_trace(naive_product(x->links[i], g->links[i]))) / step;
  return slope;
}

TEST(milc, the_hisq_force_is_the_slope_of_the_action) {
  HOST_JOB();
  const double h = 1e-5;
  g_autofree naive_gauge *thin = signed_links();
  g_autofree naive_gauge *x = host_random_momenta(4);
  for (int filtered = 0; filtered < 2; filtered++) { /* for no link, and for all */
    const double filter = filtered ? 4 : 5e-5;
    const double want =
      (action_at(thin, x, h, filtered * filter) - action_at(thin, x, -h, filtered * filter)) / (2 * h);
    AT_MOST(fabs(slope_of(thin, x, filter) / want - 1), 1e-8, "the slope with the filter %g", filter);
  }
}
