/* Adaptive multigrid. LQ_METHOD_MULTIGRID needs none of these calls: they tune, keep and reuse its set-up, and offer
 * its parts to other algorithms. docs/multigrid.md has the definitions. */
#ifndef LATTIQ_MULTIGRID_H
#define LATTIQ_MULTIGRID_H

#include <lattiq/operator.h>

LQ_BEGIN_DECLS

/* ---- The set-up, which an operator keeps for all its later solves ---- */

enum { LQ_MAX_LEVELS = 4 };

/** What is zero here comes from LATTIQ_MULTIGRID, or else is chosen. Level 0 is the operator's own lattice. */
typedef struct lq_multigrid_options {
  size_t struct_size;
  int levels;                      /**< 2 to LQ_MAX_LEVELS. */
  int block[LQ_MAX_LEVELS - 1][4]; /**< From each level to the next. One that is given is honoured or refused. */
  int vectors[LQ_MAX_LEVELS - 1];  /**< The null vectors of each level. */
  int precision;                   /**< Of the null vectors and their relaxation: 64, 32 or 16. */
  int relaxation_steps;            /**< Of the smoother, on random vectors. */
  int rounds;                      /**< Of improving them with the cycle itself. Negative for none. */
  int smoothing_steps;             /**< On level 0: at most 24. */
  int coarse_smoothing_steps;
  int coarse_iterations; /**< The most for one solve on a level between the first and the last. */
  int coarsest_iterations;
  double coarse_tolerance;
  double coarsest_tolerance;
  double coarsest_twist; /**< With a twisted mass, the least size of mu on the last level. */
} lq_multigrid_options;

/** Make a new set-up. It follows lq_operator_set_mass() at little cost. After the links change, the next solve makes
 *  it anew with the same options, unless lq_multigrid_refresh() is called first. */
LQ_API lq_status lq_multigrid_setup(lq_operator *op, const lq_multigrid_options *options);

/** Bring the set-up to links that have changed a little, starting from its null vectors. */
LQ_API lq_status lq_multigrid_refresh(lq_operator *op);

/** Free the set-up, if there is one. Never communicates. */
LQ_API void lq_multigrid_clear(lq_operator *op);

/** The options of the set-up, with every choice filled in. `levels` is 0 if there is none. */
LQ_API lq_status lq_multigrid_get_options(const lq_operator *op, lq_multigrid_options *out);

/** About how many bytes of backend memory such a set-up keeps, and needs at most while it is made. */
LQ_API lq_status lq_multigrid_bytes(const lq_operator *op, const lq_multigrid_options *options, size_t *kept,
                                    size_t *peak);

/** Write the null vectors of level 0, which are most of a set-up's cost; and make a set-up from such a file. The rank
 *  grid, the backend, the mass and the blocks may differ from those of the run that saved it. */
LQ_API lq_status lq_multigrid_save(lq_operator *op, const char *path);
LQ_API lq_status lq_multigrid_load(lq_operator *op, const char *path, const lq_multigrid_options *options);

/* ---- The transfer between a level and the next. A coarse field is an lq_field with two spins. ---- */

typedef struct lq_transfer lq_transfer;

typedef struct lq_transfer_options {
  size_t struct_size;
  int block[4];  /**< Each extent divides the rank's own. Chosen by default. */
  int precision; /**< In which the null vectors are kept. By default that of the given ones. */
} lq_transfer_options;

/** Orthonormalise the batch of @p vectors, which cover all sites, in each block and chirality. They are Wilson,
 *  staggered or coarse fields. Vectors that are linearly dependent in a block are refused. */
LQ_API lq_status lq_transfer_new(const lq_field *vectors, const lq_transfer_options *options, lq_transfer **out);
LQ_API void lq_transfer_free(lq_transfer *transfer);

/** The four extents of a block. */
LQ_API const int *lq_transfer_block(const lq_transfer *transfer);

/** Make a zeroed coarse field of 64 or 32 bits. One parity needs coarse extents that are even: all the global ones, and
 *  the rank's own in x. */
LQ_API lq_status lq_transfer_new_field(const lq_transfer *transfer, lq_sites sites, int precision, int batch,
                                       lq_field **out);

/** coarse = R fine, and fine = P coarse. @p coarse covers all sites. @p fine may have one parity, which R takes as zero
 *  on the other, and any precision. */
LQ_API lq_status lq_transfer_restrict(const lq_transfer *transfer, lq_field *coarse, const lq_field *fine);
LQ_API lq_status lq_transfer_prolong(const lq_transfer *transfer, lq_field *fine, const lq_field *coarse);

/* ---- The Galerkin operator R M P ---- */

typedef struct lq_coarse_operator lq_coarse_operator;

/** Of a Wilson, clover, twisted-mass or staggered operator as it is now, or of a coarse one. It is computed in the
 *  precision of the null vectors, and kept in at least 32 bits. */
LQ_API lq_status lq_coarse_operator_new(lq_operator *op, const lq_transfer *transfer, lq_coarse_operator **out);
LQ_API lq_status lq_coarse_operator_coarsen(lq_coarse_operator *op, const lq_transfer *transfer,
                                            lq_coarse_operator **out);
LQ_API void lq_coarse_operator_free(lq_coarse_operator *op);

/** out = R M P in, on all sites. The fields are distinct and of one shape and precision. */
LQ_API lq_status lq_coarse_operator_apply(lq_coarse_operator *op, lq_field *out, const lq_field *in);

/** The operator scaled to a unit diagonal, as solvers use it. With R M P = C + F for a site-local C, and H = C^-1 F, it
 *  is 1 - H H on fields of one parity, and 1 + H on all sites. */
LQ_API lq_status lq_coarse_operator_apply_scaled(lq_coarse_operator *op, lq_field *out, const lq_field *in);

LQ_END_DECLS
#endif
