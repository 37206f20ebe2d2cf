/* The order of sites. */
#include "cpu/grid.h"

/* Halve tiles until there is one for each lane, or return false. Tiles with even extents give all lanes one parity
 * pattern; an odd one costs only the x direction. Rank boundaries are best left whole. */
static bool cut_tiles(const lq_geometry *geometry, int lanes, int tile[4]) {
  memcpy(tile, geometry->local, sizeof geometry->local);
  for (int tiles = 1; tiles < lanes; tiles *= 2) {
    int best = -1;
    int best_score = 0;
    for (int mu = 3; mu >= 0; mu--) {
      if (tile[mu] % (mu == 0 ? 4 : 2) != 0) continue;
      const int rank = tile[mu] % 4 != 0 ? 0 : geometry->split[mu] ? 1 : 2;
      const int score = 2 * LQ_MAX_EXTENT * rank + (mu == 0 ? tile[mu] / 2 : tile[mu]);
      if (score <= best_score) continue;
      best = mu;
      best_score = score;
    }
    if (best < 0) return false;
    tile[best] /= 2;
  }
  return true;
}

static void number_slots(lq_grid *grid, const int tile[4], int lanes, int sites) {
  const int *local = grid->geometry.local;
  for (int number = 0; number < sites; number++) {
    int rest = 2 * number;
    int lane = 0;
    int inner = 0;
    for (int mu = 0, lane_step = 1, inner_step = 1; mu < 4; mu++) {
      const int x = rest % local[mu];
      rest /= local[mu];
      lane += x / tile[mu] * lane_step;
      inner += x % tile[mu] * inner_step;
      lane_step *= local[mu] / tile[mu];
      inner_step *= tile[mu];
    }
    const int slot = inner / 2 * lanes + lane;
    grid->slot_of_site[number] = slot;
    grid->site_of_slot[slot] = number;
  }
}

lq_status cpu_grid_init(lq_device *device, lq_grid *grid) {
  const int *local = grid->geometry.local;
  const int sites = local[0] / 2 * local[1] * local[2] * local[3];
  g_autofree cpu_grid *cpu = NULL;
  LQ_TRY(LQ_HOST_NEW(device, cpu, 1));
  if (local[0] % 2 == 0 && cut_tiles(&grid->geometry, device->lanes, cpu->tile)) {
    LQ_TRY(LQ_HOST_NEW(device, grid->slot_of_site, 2 * (size_t)sites));
    grid->site_of_slot = grid->slot_of_site + sites;
    number_slots(grid, cpu->tile, device->lanes, sites);
  }
  grid->backend = g_steal_pointer(&cpu);
  return LQ_OK;
}

void cpu_grid_clear(G_GNUC_UNUSED lq_device *device, lq_grid *grid) {
  cpu_grid *cpu = grid->backend;
  for (int i = 0; i < 8; i++) cpu_stencil_free(cpu->stencil[i / 4][i / 2 % 2][i % 2]);
  g_free(cpu);
  g_free(grid->slot_of_site);
}
