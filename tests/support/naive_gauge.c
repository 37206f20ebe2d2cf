#include "tests/support/naive_gauge.h"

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

/* Denman and Beavers' iteration. */
naive_matrix naive_shifted_polar(naive_matrix v, double shift) {
  naive_matrix root = naive_sum(1, naive_product(naive_dagger(v), v), shift, naive_unit());
  naive_matrix inverse_root = naive_unit();
  for (int step = 0; step < 12; step++) {
    naive_matrix inverse[2];
    naive_invert(3, inverse[0].e, root.e);
    naive_invert(3, inverse[1].e, inverse_root.e);
    root = naive_sum(0.5, root, 0.5, inverse[1]);
    inverse_root = naive_sum(0.5, inverse_root, 0.5, inverse[0]);
  }
  return naive_product(v, inverse_root);
}
