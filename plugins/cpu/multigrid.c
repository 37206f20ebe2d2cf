/* Sharing the multigrid kernels among the threads. */
#include "cpu/grid.h"
#include "kernels/solver/aggregate.h"

static cpu_cells cut_cells(const lq_launch *launch) {
  const lq_format *fine = &launch->fixed.aggregate.fine;
  const int *block = launch->fixed.aggregate.block;
  cpu_cells cells = { .tile = { 2, 1, 1, 1 }, .halved = !launch->fixed.whole };
  if (fine->spins == 2) {
    memcpy(cells.tile, launch->fixed.extent, sizeof cells.tile);
    cells.slots = fine->site_slots;
  } else if (launch->grid->slot_of_site) {
    memcpy(cells.tile, ((const cpu_grid *)launch->grid->backend)->tile, sizeof cells.tile);
    cells.slots = launch->args.items / (cells.tile[0] / 2 * cells.tile[1] * cells.tile[2] * cells.tile[3]);
  } else {
    cells.slots = launch->args.items;
  }
  for (int mu = 0; mu < 4; mu++) {
    const bool fits = cells.tile[mu] % block[mu] == 0 && (mu > 0 || !cells.halved || block[mu] % 2 == 0);
    cells.cell[mu] = fits ? block[mu] : cells.tile[mu];
  }
  return cells;
}

lq_status cpu_transfer(lq_device *device, const lq_launch *launch) {
  const cpu_cells cells = cut_cells(launch);
  int count = 1;
  for (int mu = 0; mu < 4; mu++) count *= cells.tile[mu] / cells.cell[mu];
  return cpu_run_lanes((cpu_device *)device, launch, &cells, count, 1);
}

lq_status cpu_coarse_hop(lq_device *device, const lq_launch *launch) {
  return cpu_run_lanes((cpu_device *)device, launch, NULL, launch->args.items / launch->fixed.coarse.out.site_slots, 1);
}
