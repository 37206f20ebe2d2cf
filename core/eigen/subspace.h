/* Many vectors of one shape, and the dense linear algebra between them and a batch. They stay on the backend, and only
 * the small matrices cross to the host. Those are stored column by column, as LAPACK has them. */
#ifndef LQ_CORE_SUBSPACE_H
#define LQ_CORE_SUBSPACE_H

#include "core/field/algebra.h"

/* The vectors lie in panels, which are fields of one batch. So a subspace can shrink, or change its precision, with
 * little more memory than it has, and bases of any size share their compiled kernels. */
typedef struct lq_subspace {
  int width, panels;
  lq_field **panel;
} lq_subspace;

/* The most vectors of a panel. A pass over one also moves the block, and costs the host one wait. */
enum { LQ_PANEL = 32 };

/* The vectors that a subspace with room for @p count really holds. */
int lq_subspace_room(int count);

/* Fill an empty subspace with zero vectors. Of @p model, which needs no memory, it takes all but batch and precision.
 */
lq_status lq_subspace_init(lq_subspace *subspace, const lq_field *model, int precision, int count);
void lq_subspace_clear(lq_subspace *subspace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_subspace, lq_subspace_clear)

/* One field as a subspace, which borrows it. */
static inline lq_subspace lq_subspace_of(lq_field **field) { return (lq_subspace){ (*field)->shape.batch, 1, field }; }

/* A zeroed field like @p model, which needs no memory. */
lq_status lq_block_new(const lq_field *model, int precision, int batch, lq_field **out);

/* Uniform noise, which is the same on any rank grid. */
lq_status lq_block_noise(lq_field *block, long seed);

/* Copy @p count vectors, from the number @p first in the subspace and the number @p at in the block on. */
lq_status lq_subspace_get(const lq_subspace *subspace, int first, int count, lq_field *block, int at);
lq_status lq_subspace_put(const lq_subspace *subspace, int first, int count, const lq_field *block, int at);

/* products[i + count j] = (v_(first + i), block_j) */
lq_status lq_subspace_products(const lq_subspace *subspace, int first, int count, const lq_field *block,
                               double complex *products);

/* block_j = sum_i v_(first + i) weights[i + count j], and with @p adds what it held. */
lq_status lq_subspace_combine(const lq_subspace *subspace, int first, int count, const double complex *weights,
                              lq_field *block, bool adds);

/* x += sum_i v_i weights[i] (v_i, r), over the first @p count vectors. */
lq_status lq_subspace_weigh(const lq_subspace *subspace, int count, const double *weights, lq_field *x,
                            const lq_field *r);

/* v_j = sum_i v_i y[i + count j] for j < kept, in place. The columns of @p y are independent, and are overwritten.
 * @p work has the subspace's precision and at least two vectors. */
lq_status lq_subspace_rotate(const lq_subspace *subspace, int count, double complex *y, int kept, lq_field *work);

/* Let go of the panels beyond @p count vectors, and round the others to @p precision. */
lq_status lq_subspace_shrink(lq_subspace *subspace, int count, int precision);

#endif
