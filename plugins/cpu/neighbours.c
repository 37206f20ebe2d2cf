/* The tables of neighbours. */
#include "cpu/grid.h"
#include "kernels/solver/hop.h"

/* The neighbour of one site as an entry of `listed`. */
static int find_neighbour(lq_call c, lq_site site, int face, bool *crossing) {
  const int mu = face % 8 / 2;
  const int steps = (face < 8 ? 1 : 3) * (face & 1 ? -1 : 1);
  const int global = c.args->origin[mu] + site.x[mu] + steps;
  *crossing = global < 0 || global >= c.args->size[mu];
  site = lq_step(c, site, mu, steps);
  if (site.x[mu] < 0 || site.x[mu] >= c.fixed->extent[mu]) return -1 - lq_ghost_slot(c, site.x, mu);
  return lq_slot_of(c, lq_site_number(c, site) / 2);
}

/* The index of the permutation that gives these slots from one vector, or CPU_LISTED. */
static uint16_t find_permutation(cpu_stencil *stencil, const int *slot, int lanes) {
  int order[CPU_MAX_LANES];
  for (int lane = 0; lane < CPU_MAX_LANES; lane++) {
    if (lane < lanes && (slot[lane] < 0 || slot[lane] / lanes != slot[0] / lanes)) return CPU_LISTED;
    order[lane] = lane < lanes ? slot[lane] % lanes : lane;
  }
  for (int i = 0; i < stencil->permutation_count; i++)
    if (memcmp(stencil->permutations[i], order, sizeof order) == 0) return (uint16_t)i;
  if (stencil->permutation_count == CPU_MAX_PERMUTATIONS) return CPU_LISTED;
  memcpy(stencil->permutations[stencil->permutation_count], order, sizeof order);
  return (uint16_t)stencil->permutation_count++;
}

static cpu_neighbour *entry_of(const cpu_stencil *stencil, int vector, int face) {
  return &stencil->neighbours[(size_t)vector * (size_t)stencil->faces + (size_t)face];
}

/* @p listed counts the entries of that table so far. Until there is room for it, they are only counted. */
static void describe_vector(cpu_stencil *stencil, lq_call c, int lanes, int parity, int vector, int *listed) {
  const int sites = MIN(lanes, lq_half_volume(c) - vector * lanes);
  lq_site site[CPU_MAX_LANES];
  for (int lane = 0; lane < sites; lane++) site[lane] = lq_site_of_slot(c, parity, vector * lanes + lane);
  for (int face = 0; face < stencil->faces; face++) {
    cpu_neighbour *entry = entry_of(stencil, vector, face);
    int slot[CPU_MAX_LANES] = { 0 };
    for (int lane = 0; lane < lanes; lane++) {
      bool crossing = false;
      slot[lane] = lane < sites ? find_neighbour(c, site[lane], face, &crossing) : CPU_NO_SITE;
      entry->crossing |= (uint16_t)(crossing << lane);
      stencil->boundary[vector] |= slot[lane] < 0 && lane < sites;
    }
    entry->permutation = find_permutation(stencil, slot, lanes);
    entry->vector = entry->permutation == CPU_LISTED ? *listed : slot[0] / lanes;
    if (entry->permutation != CPU_LISTED) continue;
    if (stencil->listed) memcpy(stencil->listed + *listed, slot, (size_t)lanes * sizeof *slot);
    *listed += lanes;
  }
}

static bool has_listed(const cpu_stencil *stencil, int vector) {
  for (int face = 0; face < stencil->faces; face++)
    if (entry_of(stencil, vector, face)->permutation == CPU_LISTED) return true;
  return false;
}

static lq_status fill_tables(const lq_device *device, cpu_stencil *stencil, lq_call c, int lanes, int parity) {
  stencil->vectors = (lq_half_volume(c) + lanes - 1) / lanes;
  stencil->faces = c.fixed->depth == 3 ? 16 : 8;
  LQ_TRY(LQ_HOST_NEW(device, stencil->neighbours, (size_t)stencil->vectors * (size_t)stencil->faces));
  LQ_TRY(LQ_HOST_NEW(device, stencil->boundary, (size_t)stencil->vectors));
  for (int lane = 0; lane < CPU_MAX_LANES; lane++) stencil->permutations[CPU_IN_ORDER][lane] = lane;
  stencil->permutation_count = 1;
  int listed = 0;
  for (int vector = 0; vector < stencil->vectors; vector++) describe_vector(stencil, c, lanes, parity, vector, &listed);
  LQ_TRY(LQ_HOST_NEW(device, stencil->listed, (size_t)listed));
  listed = 0;
  for (int vector = 0; vector < stencil->vectors; vector++)
    if (has_listed(stencil, vector)) describe_vector(stencil, c, lanes, parity, vector, &listed);
  return LQ_OK;
}

lq_status cpu_stencil_new(const lq_device *device, const lq_launch *launch, int lanes, int parity, cpu_stencil **out) {
  LQ_TRY(LQ_HOST_NEW(device, *out, 1));
  const lq_status status = fill_tables(device, *out, lq_call_of(launch), lanes, parity);
  if (status != LQ_OK) g_clear_pointer(out, cpu_stencil_free);
  return status;
}

void cpu_stencil_free(cpu_stencil *stencil) {
  if (!stencil) return;
  while (stencil->orders) {
    g_autofree cpu_order *order = stencil->orders;
    stencil->orders = order->next;
    g_free(order->vectors);
  }
  g_free(stencil->neighbours);
  g_free(stencil->boundary);
  g_free(stencil->listed);
  g_free(stencil);
}
