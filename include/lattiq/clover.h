/* Clover fields as other codes define them: A = 1 - kappa csw sum_(mu<nu) g_mu g_nu F_mu,nu, or its inverse. A site has
 * two Hermitian 6x6 blocks, for the DeGrand-Rossi spins 0, 1 and 2, 3, indexed by 3 (spin mod 2) + colour. An operator
 * builds its own term, so these calls are for handing one over. */
#ifndef LATTIQ_CLOVER_H
#define LATTIQ_CLOVER_H

#include <lattiq/layout.h>
#include <lattiq/operator.h>

LQ_BEGIN_DECLS

typedef struct lq_clover lq_clover;

typedef struct lq_clover_options {
  size_t struct_size;
  int precision; /**< 64 (default), 32, or 16 with a norm for each block. */
} lq_clover_options;

/** Make a field of unit matrices. */
LQ_API lq_status lq_clover_new(lq_context *context, const int size[4], const lq_clover_options *options,
                               lq_clover **out);
LQ_API void lq_clover_free(lq_clover *clover);

LQ_API const lq_geometry *lq_clover_geometry(const lq_clover *clover);

/** Build A from links of the same size and context. @p coefficient is kappa csw. */
LQ_API lq_status lq_clover_compute(lq_clover *clover, lq_gauge *gauge, double coefficient);

/** Between fields of one size and context, in any precisions, which may be the same field. A singular block is an
 *  error, after which @p to is undefined. */
LQ_API lq_status lq_clover_copy(lq_clover *to, const lq_clover *from);
LQ_API lq_status lq_clover_invert(lq_clover *to, const lq_clover *from);

typedef enum lq_clover_order { LQ_CLOVER_PACKED = 0, LQ_CLOVER_QDPJIT = 1, LQ_CLOVER_BQCD = 2 } lq_clover_order;

/** As for gauge fields in layout.h. An inverse has the same layouts as the term. */
LQ_API lq_status lq_clover_layout(const lq_clover *clover, lq_clover_order order, lq_layout *out);
LQ_API lq_status lq_clover_import_as(lq_clover *clover, const lq_layout *layout, const void *data);
LQ_API lq_status lq_clover_export_as(const lq_clover *clover, const lq_layout *layout, void *data);

/** Make a clover or twisted-mass operator use a copy of @p clover, which is A at the operator's present mass or, with
 *  @p is_inverse, A^-1. The copy stays when the links change, and a new mass changes only its multiple of the unit
 *  matrix. NULL goes back to the term that the operator builds from its csw. */
LQ_API lq_status lq_operator_set_clover(lq_operator *op, const lq_clover *clover, bool is_inverse);

LQ_END_DECLS
#endif
