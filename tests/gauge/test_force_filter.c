/* The filtered gradient of the projection on U(3), against a finite difference. */
#include "tests/support/naive_gauge.h"

#include <math.h>

static const int size[4] = { 2, 2, 2, 4 };

static double overlap(naive_matrix a, naive_matrix b) { return creal(naive_trace(naive_product(naive_dagger(a), b))); }

TEST(force_filter, acts_on_the_links_with_a_small_singular_value_alone) {
  const double filter = 0.02;
  const double h = 1e-6;
  const size_t count = 4 * naive_volume(size);
  g_autofree naive_gauge *v = naive_gauge_new(size, NAIVE_RANDOM, 1);
  g_autofree naive_gauge *by_w = naive_gauge_new(size, NAIVE_RANDOM, 2);
  g_autofree naive_gauge *change = naive_gauge_new(size, NAIVE_RANDOM, 3);
  for (size_t i = 0; i < count; i++) {
    const naive_matrix singular = { { 0.9, 0, 0, 0, i % 3 ? 0.1 : 0.2, 0, 0, 0, 1.3 } };
    v->links[i] = naive_product(naive_product(v->links[i], singular), change->links[(i + 1) % count]);
  }
  g_autoptr(lq_gauge) links = NULL;
  g_autoptr(lq_gauge) gradient = NULL;
  MUST(fixture_gauge_new(test_context(), v, &links));
  MUST(fixture_gauge_new(test_context(), by_w, &gradient));
  REFUSED(lq_unitary_links_filtered_gradient(gradient, links, -1), LQ_ERR_ARGUMENT, "filter");
  MUST(lq_unitary_links_filtered_gradient(gradient, links, filter));
  g_autofree naive_gauge *by_v = fixture_gauge_gather(gradient);
  for (size_t i = 0; i < count; i++) {
    double ends[2];
    for (int end = 0; end < 2; end++)
      ends[end] = overlap(by_w->links[i], naive_shifted_polar(naive_sum(1, v->links[i], end ? h : -h, change->links[i]),
                                                              i % 3 ? filter : 0));
    AT_MOST(fabs(overlap(by_v->links[i], change->links[i]) - (ends[1] - ends[0]) / (2 * h)), 1e-7, "link %zu", i);
  }
}
