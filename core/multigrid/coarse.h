/* The inside of a coarse operator C + F, where C is local to a site and F the hop. Its matrices are coarse fields, as
 * in the multigrid table. Solvers use it scaled, with H = C^-1 F. */
#ifndef LQ_CORE_COARSE_H
#define LQ_CORE_COARSE_H

#include "core/multigrid/transfer.h"
#include "core/operator/operator.h"

struct lq_coarse_operator {
  const lq_multigrid_ops *ops;
  lq_field *local, *links;    /* C and F */
  lq_field *inverse, *scaled; /* C^-1 and H, made when first needed */
  int scaled_precision;       /* the least for H */
  lq_field *scratch;
};

/* out = scale matrices in + x on the sites of @p out, as in lq_coarse_hop. */
typedef struct lq_coarse_product {
  lq_field *out;
  const lq_field *matrices, *in, *x;
  double scale;
  int first_face, faces;
} lq_coarse_product;

lq_status lq_coarse_multiply(const lq_coarse_operator *op, const lq_coarse_product *product);
#define LQ_COARSE(op, ...) lq_coarse_multiply(op, &(const lq_coarse_product){ __VA_ARGS__ })

/* matrices += diagonal */
lq_status lq_coarse_add_diagonal(const lq_coarse_operator *op, lq_field *matrices, double diagonal);

/* Add mass + i twist g5, where g5 is 1 for the first spin and -1 for the second. */
lq_status lq_coarse_shift(lq_coarse_operator *op, double mass, double twist);

/* Make C^-1 and H, which the calls below need. */
lq_status lq_coarse_need_scaled(lq_coarse_operator *op);

/* As the lq_system_ calls in the scaled form, which is on the even sites if the lattice has parities and else on all.
 */
lq_map lq_coarse_system_map(lq_coarse_operator *op);
lq_status lq_coarse_system_reduce(const lq_coarse_operator *op, lq_field *b);
lq_status lq_coarse_system_expand(const lq_coarse_operator *op, lq_field *b, const lq_field *solution);

#endif
