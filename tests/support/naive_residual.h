/* The oracle's residuals of a solution. */
#ifndef LQ_TESTS_NAIVE_RESIDUAL_H
#define LQ_TESTS_NAIVE_RESIDUAL_H

#include "core/conformance/naive/field.h"

typedef struct naive_residuals {
  double plain;       /* |r| / |b| */
  double heavy_quark; /* the root of the mean of |r|^2 / |x|^2 */
} naive_residuals;

/* For r = b - image, in the first vector and on these sites. */
naive_residuals naive_residuals_of(const naive_field *image, const naive_field *b, const naive_field *x,
                                   lq_sites sites);

#endif
