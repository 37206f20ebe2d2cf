/* Spreading a lattice over the ranks. */
#include "core/lattice.h"

lq_status lq_rank_grid_place(const lq_context *context, const int size[4], lq_geometry *geometry, int neighbour[8]) {
  if (context->ranks.size != 1) return lq_fail(LQ_ERR_UNSUPPORTED, "only one rank is supported");
  for (int mu = 0; mu < 4; mu++) {
    geometry->global[mu] = geometry->local[mu] = size[mu];
    geometry->origin[mu] = 0;
    geometry->ranks[mu] = 1;
    geometry->split[mu] = (int)(context->options.self_halo >> mu & 1);
  }
  memset(neighbour, 0, 8 * sizeof *neighbour);
  return LQ_OK;
}
