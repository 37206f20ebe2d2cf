/* The inside of a transfer. */
#ifndef LQ_CORE_TRANSFER_H
#define LQ_CORE_TRANSFER_H

#include "core/field/algebra.h"
#include "core/multigrid/progress.h"

struct lq_transfer {
  const lq_multigrid_ops *ops;
  lq_field *basis; /* the null vectors, orthonormal in each block and chirality */
  lq_lattice *coarse;
  int block[4];
  const lq_setup_progress *setup; /* of the set-up that owns it, or NULL for an application's */
};

/* The coarse levels of null vectors in this precision have at least 32 bits. */
static inline int lq_coarse_precision(int precision) { return MAX(precision, 32); }

/* As lq_transfer_new(), with a block that is known to fit. In a @p setup, rounding errors stand in for a direction that
 * the vectors have lost, where that is possible. */
lq_status lq_transfer_create(const lq_field *vectors, const int block[4], int precision, const lq_setup_progress *setup,
                             lq_transfer **out);

/* A coarse field that may have 16 bits, and any batch. */
lq_status lq_transfer_create_field(const lq_transfer *transfer, lq_sites sites, int precision, int batch,
                                   lq_field **out);

/* coarse += R fine, of the @p depth layers at one face of each block. */
lq_status lq_transfer_add_face(const lq_transfer *transfer, lq_field *coarse, const lq_field *fine, int face,
                               int depth);

/* ---- blocks.c ---- */

/* Choose a block for the fields of this geometry if @p block is zero, and else refuse one that does not fit. */
lq_status lq_block_settle(const lq_geometry *geometry, bool from_coarse, int block[4]);
lq_geometry lq_block_coarsen(const lq_geometry *geometry, const int block[4]);

/* How many null vectors a block of such fields can hold. */
int lq_block_rank(const lq_field_shape *shape, const int block[4]);
lq_status lq_block_check_rank(const lq_field_shape *shape, const int block[4], int vectors);

#endif
