/* The optional multigrid table: the transfer between levels, and the coarse operator. All its slots are required. A
 * backend that has it also takes LQ_BUFFER_COARSE in every slot of the field table. docs/multigrid.md has the maths.
 *
 * Matrices are coarse buffers too. With n colours, a batch of 2 n is one matrix at each site, whose column for the spin
 * s and the colour j is the vector s n + j. A batch of 16 n is one such matrix for each face, face 0 first. */
#ifndef LATTIQ_PLUGIN_MULTIGRID_H
#define LATTIQ_PLUGIN_MULTIGRID_H

#include <lattiq/plugin/stencil.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_MULTIGRID "multigrid"

/** `fine` and `basis` are spinor buffers of one flavour and an ls of 1, or coarse buffers. They differ in batch and
 *  precision only. `coarse` has 32 or 64 bits, the batch of `fine`, and a colour for each vector of `basis`.
 *  (P c)(x) = sum_j basis_j(x) c(the block of x, s, j), and R = P^+. The coarse spin s is 0 for the first half of a
 *  site's components and 1 for the second, or for staggered quarks the parity of x. */
typedef struct lq_aggregation {
  size_t struct_size;
  const lq_buffer *basis;
  lq_buffer *fine;
  lq_buffer *coarse[2]; /**< The even and the odd sites, or all sites and NULL. */
  int block[4];
  /** The rest is for the restrictor. Unless `depth` is 0, it takes only that many layers at this face of each block. */
  int face, depth;
  bool accumulate;
} lq_aggregation;

/** out(x) = scale sum_f matrices[f](x) in(the neighbour at the face f) + x(x), over `faces` faces from `first_face` on.
 *  `in` has the other parity unless the buffers have all sites. With no faces it is out = scale matrices in + x, where
 *  `in` may be `out`. A NULL x is 0, and x may be `out`. All but `matrices` have one precision, of 32 or 64 bits. */
typedef struct lq_coarse_hop {
  size_t struct_size;
  lq_buffer *out;
  const lq_buffer *in, *x, *matrices;
  double scale;
  int first_face, faces;
  lq_channel *ghosts; /**< Filled by `coarse_pack`. NULL without faces, or if no direction is split. */
} lq_coarse_hop;

typedef struct lq_multigrid_ops {
  uint32_t abi, size;
  /** coarse = R fine, or with `accumulate` coarse += R fine. */
  lq_status (*restrict_to)(lq_device *device, const lq_aggregation *aggregation);
  /** fine = P coarse */
  lq_status (*prolong)(lq_device *device, const lq_aggregation *aggregation);
  lq_status (*coarse_hop)(lq_device *device, const lq_coarse_hop *hop);
  /** As `spinor_bytes` and `spinor_pack` of the halo table. */
  void (*coarse_bytes)(lq_device *device, const lq_buffer *in, size_t bytes[8]);
  lq_status (*coarse_pack)(lq_device *device, const lq_buffer *in, lq_channel *ghosts);

  /** Fill a spinor or coarse buffer with reals from -1 to 1 that depend on the seed and the global site alone. */
  lq_status (*randomize)(lq_device *device, lq_buffer *out, uint64_t seed);
  /** matrices += diagonal */
  lq_status (*add_diagonal)(lq_device *device, lq_buffer *matrices, double diagonal);
  /** Invert in place, with a buffer of the same shape as work space. Pivoting is not needed. */
  lq_status (*invert)(lq_device *device, lq_buffer *matrices, lq_buffer *scratch);
  /** The largest size of any real: huge for NaN. */
  lq_status (*largest)(lq_device *device, const lq_buffer *buffer, double *out);
  /** @p gram has a vector for each colour, and so a Hermitian matrix G for each site and spin. Replace G = U^+ U by the
   *  upper triangular U^-1. A pivot that is not above @p threshold times its entry of G counts in @p lost; it is raised
   *  to that value, or to 1 where that is 0, and the rest of its row of U is zero. */
  lq_status (*inverse_cholesky)(lq_device *device, lq_buffer *gram, double threshold, double *lost);
} lq_multigrid_ops;

LQ_END_DECLS
#endif
