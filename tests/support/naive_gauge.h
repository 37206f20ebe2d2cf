/* What the tests of gauge fields share. */
#ifndef LQ_TESTS_NAIVE_GAUGE_H
#define LQ_TESTS_NAIVE_GAUGE_H

#include "core/conformance/naive/observables.h"
#include "core/gauge/chain.h"
#include "tests/support/fixture.h"

/* A field of the test context in this format, with these links. */
lq_status fixture_gauge_in_format(const naive_gauge *links, int precision, int reals, lq_gauge **out);

/* A context of one rank, on any number of ranks, that sends these directions through the halo path. */
lq_status fixture_lone_context(unsigned self_halo, int threads, lq_context **out);

/* V (V^+ V + shift)^(-1/2) */
naive_matrix naive_shifted_polar(naive_matrix v, double shift);

#endif
