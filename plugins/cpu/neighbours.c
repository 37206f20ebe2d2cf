/* The tables of neighbours. */
#include "cpu/grid.h"
#include "site/kernel/hop.h"
#include "site/kernel/site.h"

/* The neighbour of one site as an entry of `listed`. */
static int find_neighbour(lq_call c, lq_site site, int face, bool *crossing) {
  const int mu = face % 8 / 2;
  const int steps = (face < 8 ? 1 : 3) * (face & 1 ? -1 : 1);
  const int global = c.args->origin[mu] + site.x[mu] + steps;
  *crossing = global < 0 || global >= c.args->global[mu];
  site = lq_step(c, site, mu, steps);
  if (site.x[mu] < 0 || site.x[mu] >= c.fixed->local[mu]) return -1 - lq_ghost_slot(c, site.x, mu);
  return lq_slot_of(c, lq_site_number(c, site) / 2);
}

/* The index of the permutation that gives these slots from one vector, or CPU_LISTED. */
static uint16_t find_permutation(GArray *permutations, const int *slot, int lanes) {
  int order[CPU_MAX_LANES];
  for (int lane = 0; lane < CPU_MAX_LANES; lane++) {
    if (lane < lanes && (slot[lane] < 0 || slot[lane] / lanes != slot[0] / lanes)) return CPU_LISTED;
    order[lane] = lane < lanes ? slot[lane] % lanes : lane;
  }
  for (guint i = 0; i < permutations->len; i++)
    if (memcmp(permutations->data + i * sizeof order, order, sizeof order) == 0) return (uint16_t)i;
  g_array_append_vals(permutations, order, 1);
  return (uint16_t)(permutations->len - 1);
}

static void describe_vector(cpu_stencil *stencil, lq_call c, int lanes, int parity, int vector) {
  const int sites = MIN(lanes, lq_half_volume(c) - vector * lanes);
  lq_site site[CPU_MAX_LANES];
  for (int lane = 0; lane < sites; lane++) site[lane] = lq_site_of_slot(c, parity, vector * lanes + lane);
  for (int face = 0; face < stencil->faces; face++) {
    cpu_neighbour *entry = &stencil->neighbours[(size_t)vector * (size_t)stencil->faces + (size_t)face];
    int slot[CPU_MAX_LANES] = { 0 };
    for (int lane = 0; lane < lanes; lane++) {
      bool crossing = false;
      slot[lane] = lane < sites ? find_neighbour(c, site[lane], face, &crossing) : CPU_NO_SITE;
      entry->crossing |= (uint16_t)(crossing << lane);
      stencil->boundary[vector] |= slot[lane] < 0 && lane < sites;
    }
    entry->permutation = find_permutation(stencil->permutations, slot, lanes);
    entry->vector = entry->permutation == CPU_LISTED ? (int)stencil->listed->len : slot[0] / lanes;
    if (entry->permutation == CPU_LISTED) g_array_append_vals(stencil->listed, slot, (guint)lanes);
  }
}

cpu_stencil *cpu_stencil_new(const lq_launch *launch, int lanes, int parity) {
  const lq_call c = { &launch->fixed, &launch->args };
  cpu_stencil *stencil = g_new0(cpu_stencil, 1);
  stencil->vectors = (lq_half_volume(c) + lanes - 1) / lanes;
  stencil->faces = lq_hop_depth(c) == 3 ? 16 : 8;
  stencil->permutations = g_array_new(FALSE, FALSE, sizeof(int[CPU_MAX_LANES]));
  stencil->listed = g_array_new(FALSE, FALSE, sizeof(int));
  stencil->orders = g_hash_table_new_full(g_direct_hash, g_direct_equal, NULL, (GDestroyNotify)g_array_unref);
  stencil->neighbours = g_try_new0(cpu_neighbour, (size_t)stencil->vectors * (size_t)stencil->faces);
  stencil->boundary = g_try_new0(bool, (size_t)stencil->vectors);
  if (!stencil->neighbours || !stencil->boundary) {
    cpu_stencil_free(stencil);
    return NULL;
  }
  int in_order[CPU_MAX_LANES];
  for (int lane = 0; lane < CPU_MAX_LANES; lane++) in_order[lane] = lane;
  g_array_append_vals(stencil->permutations, in_order, 1);
  for (int vector = 0; vector < stencil->vectors; vector++) describe_vector(stencil, c, lanes, parity, vector);
  return stencil;
}

void cpu_stencil_free(cpu_stencil *stencil) {
  if (!stencil) return;
  g_free(stencil->neighbours);
  g_free(stencil->boundary);
  g_array_unref(stencil->permutations);
  g_array_unref(stencil->listed);
  g_hash_table_unref(stencil->orders);
  g_free(stencil);
}
