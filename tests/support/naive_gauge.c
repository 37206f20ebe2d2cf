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
