/* How the clover term changes with the links. That of the hop is lq_operator_hop_gradient(). */
#ifndef LQ_CORE_OPERATOR_GRADIENT_H
#define LQ_CORE_OPERATOR_GRADIENT_H

#include "core/operator/operator.h"

/* What an action owes to the clover terms of operators on one gauge field. It is gathered site by site, so that the way
 * back to the links is gone once for all of them. It starts as zeros. */
typedef struct lq_clover_sum {
  lq_array blocks; /* see clover_outer in kernels/quark_gradient.h */
  bool begun;
} lq_clover_sum;

static inline void lq_clover_sum_clear(lq_clover_sum *sum) { lq_array_clear(&sum->blocks); }

/* Add weight Re (left^+ A right), for the operator's site-local term A and one vector on all sites. */
lq_status lq_clover_sum_add_product(lq_clover_sum *sum, const lq_operator *op, double weight, const lq_field *left,
                                    const lq_field *right);

/* The sum of ln |det A| over the odd sites; and adding weight times that. */
lq_status lq_operator_log_det(lq_operator *op, double *value);
lq_status lq_clover_sum_add_log_det(lq_clover_sum *sum, lq_operator *op, double weight);

/* Add the gradient by the links of all that the sum holds, and empty it. */
lq_status lq_clover_sum_flush(lq_clover_sum *sum, lq_gauge *gradient, lq_gauge *gauge);

#endif
