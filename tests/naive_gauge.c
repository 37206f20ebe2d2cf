#include "tests/naive_gauge.h"

naive_matrix naive_unit(void) { return (naive_matrix){ { 1, 0, 0, 0, 1, 0, 0, 0, 1 } }; }

double complex naive_det(naive_matrix a) {
  const double complex *e = a.e;
  return e[0] * e[4] * e[8] + e[1] * e[5] * e[6] + e[2] * e[3] * e[7] - e[2] * e[4] * e[6] - e[1] * e[3] * e[8] -
         e[0] * e[5] * e[7];
}

naive_matrix naive_traceless(naive_matrix a) {
  const naive_matrix odd = naive_sum(0.5, a, -0.5, naive_dagger(a));
  return naive_sum(1, odd, -naive_trace(odd) / 3, naive_unit());
}

void naive_gauge_spoil(naive_gauge *gauge, double size) {
  g_autoptr(GRand) random = g_rand_new_with_seed(99);
  double *reals = (double *)gauge->links;
  for (size_t i = 0; i < 72 * naive_volume(gauge->size); i++) reals[i] += g_rand_double_range(random, -size, size);
}

void naive_gauge_open(naive_gauge *gauge) {
  for (size_t site = 0; site < naive_volume(gauge->size); site++)
    if (naive_point_of(gauge->size, site).x[3] == gauge->size[3] - 1)
      gauge->links[4 * site + 3] = (naive_matrix){ { 0 } };
}

lq_status fixture_gauge_in_format(const naive_gauge *links, int precision, int reals, lq_gauge **out) {
  const lq_gauge_options options = { .struct_size = sizeof options, .precision = precision, .link_reals = reals };
  LQ_TRY(lq_gauge_new(test_context(), links->size, &options, out));
  return fixture_gauge_import(*out, links);
}

lq_status fixture_lone_context(unsigned self_halo, int threads, lq_context **out) {
  const lq_context_options options = {
    .struct_size = sizeof options, .comm = "single", .self_halo = self_halo, .threads = threads
  };
  return lq_context_new(&options, out);
}
