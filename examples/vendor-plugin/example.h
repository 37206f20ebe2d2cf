/* The smallest real lattiq backend: the required slots, in plain C, for Wilson and clover quarks in 64 bits on one
 * rank. lattiq/plugin.h has each slot's contract. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <complex.h>
#include <lattiq/plugin.h>

/* The core sees only pointers to these three, so their contents are ours to choose. */
struct lq_device {
  const lq_host *host;
};

/* The layout is [vector][site][value], where the canonical order has the site outside. Links and clover terms count as
 * one vector. */
struct lq_buffer {
  lq_buffer_desc desc;
  size_t vectors, sites, values;
  double complex data[];
};

struct lq_scalars {
  size_t count;
  double complex data[];
};

/* Where in `data` the values of one vector on one site start. */
static inline size_t example_index(const lq_buffer *buffer, size_t vector, size_t site) {
  return (vector * buffer->sites + site) * buffer->values;
}

/* The * of C's complex numbers also looks for infinities, which is slow. */
static inline double complex example_times(double complex a, double complex b) {
  return CMPLX(creal(a) * creal(b) - cimag(a) * cimag(b), creal(a) * cimag(b) + cimag(a) * creal(b));
}

extern const lq_field_ops example_field_ops;
extern const lq_stencil_ops example_stencil_ops;

#endif
