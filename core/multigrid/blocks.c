/* Choosing and checking the blocks that become coarse sites. */
#include "core/multigrid/transfer.h"

/* The first of the sizes, which end with 0, that leaves the coarse level an even-odd form; else the first that fits. */
static int choose_extent(const lq_geometry *geometry, int mu, const int *sizes) {
  const int local = geometry->local[mu];
  const int should_be_even = mu == 0 ? local : geometry->global[mu];
  for (const int *size = sizes; *size; size++)
    if (local % *size == 0 && should_be_even / *size % 2 == 0) return *size;
  for (const int *size = sizes; *size && local > 2; size++)
    if (local % *size == 0) return *size;
  return geometry->global[mu] > 2 && local == 2 ? 2 : 1;
}

lq_status lq_block_settle(const lq_geometry *geometry, bool from_coarse, int block[4]) {
  static const int sizes[2][7] = { { 4, 3, 5, 6, 2, 7, 0 }, { 2, 3, 5, 0 } };
  const bool given = block[0] || block[1] || block[2] || block[3];
  for (int mu = 0; mu < 4; mu++) {
    if (!given) block[mu] = choose_extent(geometry, mu, sizes[from_coarse]);
    if (block[mu] < 1 || geometry->local[mu] % block[mu] != 0)
      return lq_fail(
        LQ_ERR_GEOMETRY,
        "the block %dx%dx%dx%d does not divide a rank's %dx%dx%dx%d sites in %c; give one that does, or none", block[0],
        block[1], block[2], block[3], geometry->local[0], geometry->local[1], geometry->local[2], geometry->local[3],
        "xyzt"[mu]);
  }
  return LQ_OK;
}

lq_geometry lq_block_coarsen(const lq_geometry *geometry, const int block[4]) {
  lq_geometry coarse = *geometry;
  for (int mu = 0; mu < 4; mu++) {
    coarse.global[mu] /= block[mu];
    coarse.local[mu] /= block[mu];
    coarse.origin[mu] /= block[mu];
  }
  return coarse;
}

int lq_block_rank(const lq_field_shape *shape, const int block[4]) {
  const long sites = (long)block[0] * block[1] * block[2] * block[3];
  const long rank = (shape->spins == 1 ? sites / 2 : sites * shape->spins / 2) * shape->colours;
  return (int)MIN(rank, INT_MAX);
}

lq_status lq_block_check_rank(const lq_field_shape *shape, const int block[4], int vectors) {
  if (vectors < 1 || vectors > LQ_MAX_NULL_VECTORS)
    return lq_fail(LQ_ERR_ARGUMENT, "there are %d null vectors; give 1 to %d", vectors, LQ_MAX_NULL_VECTORS);
  if (vectors <= lq_block_rank(shape, block)) return LQ_OK;
  return lq_fail(LQ_ERR_GEOMETRY,
                 "a block of %dx%dx%dx%d holds only %d independent null vectors, not %d; give fewer, or a larger block",
                 block[0], block[1], block[2], block[3], lq_block_rank(shape, block), vectors);
}
