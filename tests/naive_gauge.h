/* Naive references for the tests of gauge fields, beyond the oracle's. They share no site code with the library. */
#ifndef LQ_TESTS_NAIVE_GAUGE_H
#define LQ_TESTS_NAIVE_GAUGE_H

#include "core/gauge/chain.h"
#include "tests/fixture.h"

naive_matrix naive_unit(void);
double complex naive_det(naive_matrix a);

/* (A - A^+) / 2 without its trace */
naive_matrix naive_traceless(naive_matrix a);

/* Add noise of this size to every real, which takes the links out of the group. */
void naive_gauge_spoil(naive_gauge *gauge, double size);

/* Zero the last slice's time links. */
void naive_gauge_open(naive_gauge *gauge);

/* A field of the test context in this format, with these links. */
lq_status fixture_gauge_in_format(const naive_gauge *links, int precision, int reals, lq_gauge **out);

/* A context of one rank, on any number of ranks, that sends these directions through the halo path. */
lq_status fixture_lone_context(unsigned self_halo, int threads, lq_context **out);

#endif
