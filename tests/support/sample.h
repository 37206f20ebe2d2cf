/* An application's arrays, which a test fills from an order's index formula, on their way to and from a field. */
#ifndef LQ_TESTS_SAMPLE_H
#define LQ_TESTS_SAMPLE_H

#include "core/layout/clover.h"
#include "core/layout/layout.h"
#include "tests/support/fixture.h"

/* A site of this rank, in the symbols of docs/api.md. */
typedef struct sample_site {
  naive_point global;
  size_t number; /* in the oracle's fields */
  long lexicographic, p, h, n, half;
} sample_site;

sample_site sample_site_at(const lq_geometry *geometry, long lexicographic);

/* An application's arrays, one after another, and the field that they should be equal to. */
typedef struct sample {
  long arrays, length;
  double *values;
  lq_gauge *gauge; /* one of these three */
  lq_field *field;
  lq_clover *clover;
  const void *want; /* the oracle's field of that kind */
} sample;

/* The arrays start full of a number that stands for a gap, and must survive. */
sample sample_new(long arrays, long length, const void *want);
void sample_clear(sample *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sample, sample_clear)

/* Import or export @p values, through an array in the layout's precision and memory. */
lq_status sample_move(const sample *s, const lq_layout *layout, double *values, bool import);

/* Import and export with the array in each memory, reordered by each processor. */
void sample_check(const sample *s, lq_layout layout, double rounding, const char *name);
double sample_rounding(int precision);

/* The real part for q = 0, and the imaginary one for 1. */
double sample_part(double complex z, long q);
double complex sample_block_entry(const naive_local *term, size_t number, long chirality, long i, long j);

/* Read in the plugins' canonical order, which no layout has a part in. */
double sample_clover_error(const lq_clover *clover, const naive_local *want);

#endif
