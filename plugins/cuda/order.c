#include "cuda/order.h"

#include "kernels/solver/site.h"

int cuda_plane_blocks(const int local[4]) {
  const int sites = local[0] * local[1]; /* of both parities */
  return sites % (2 * CUDA_WARP) == 0 ? sites / (2 * CUDA_WARP) : 0;
}

static bool has_region(lq_call c, const cuda_order_key *key, int block) {
  if (key->region == LQ_REGION_ALL) return true;
  for (int slot = CUDA_WARP * block; slot < MIN(CUDA_WARP * (block + 1), lq_half_volume(c)); slot++) {
    const lq_site site = lq_half_site_at(c, key->parity, slot);
    if (lq_site_near_face(c, site, key->depth) == (key->region == LQ_REGION_BOUNDARY)) return true;
  }
  return false;
}

/* Write a tile's blocks at @p blocks, unless that is NULL. Gives how many they are: none if the tile is empty. */
static int list_tile(int *blocks, lq_call c, const cuda_order_key *key, const int corner[3], const int extent[3]) {
  int count = 0;
  bool any = false;
  for (int t = corner[2]; t < corner[2] + key->tile[2]; t++)
    for (int z = corner[1]; z < corner[1] + key->tile[1]; z++)
      for (int y = corner[0]; y < corner[0] + key->tile[0]; y++, count++) {
        int block = (t * extent[1] + z) * extent[0] + y;
        if (y >= extent[0] || z >= extent[1] || t >= extent[2] || !has_region(c, key, block)) block = -1;
        any |= block >= 0;
        if (blocks) blocks[count] = block;
      }
  return any || key->padded ? count : 0;
}

/* The same for all tiles. @p blocks has room for one more tile than is listed. */
static int list_blocks(int *blocks, lq_call c, const cuda_order_key *key) {
  const int plane = cuda_plane_blocks(c.fixed->extent);
  const int extent[3] = { plane ? plane : (lq_half_volume(c) + CUDA_WARP - 1) / CUDA_WARP,
                          plane ? c.fixed->extent[2] : 1, plane ? c.fixed->extent[3] : 1 };
  int count = 0;
  for (int z0 = 0; z0 < extent[1]; z0 += key->column[1])
    for (int y0 = 0; y0 < extent[0]; y0 += key->column[0])
      for (int t = 0; t < extent[2]; t += key->tile[2])
        for (int z = z0; z < z0 + key->column[1]; z += key->tile[1])
          for (int y = y0; y < y0 + key->column[0]; y += key->tile[0])
            count += list_tile(blocks ? blocks + count : NULL, c, key, (const int[]){ y, z, t }, extent);
  return count;
}

static lq_status upload_order(lq_device *device, lq_call c, cuda_order *order) {
  const int *tile = order->key.tile;
  g_autofree int *blocks = NULL;
  order->count = list_blocks(NULL, c, &order->key);
  LQ_TRY(LQ_HOST_NEW(device, blocks, (size_t)(order->count + tile[0] * tile[1] * tile[2])));
  list_blocks(blocks, c, &order->key);
  const size_t bytes = (size_t)order->count * sizeof *blocks;
  LQ_TRY(device->core->memory_new(device, bytes, &order->blocks));
  const lq_status status = bytes ? cuda_upload(device, order->blocks.data, blocks, bytes) : LQ_OK;
  if (status != LQ_OK) device->core->memory_free(device, &order->blocks);
  return status;
}

lq_status cuda_order_for(cuda_device *gpu, const lq_launch *launch, const cuda_order_key *key, const cuda_order **out) {
  for (*out = launch->grid->backend; *out; *out = (*out)->next)
    if (memcmp(&(*out)->key, key, sizeof *key) == 0) return LQ_OK;
  g_autofree cuda_order *order = NULL;
  LQ_TRY(LQ_HOST_NEW(&gpu->base, order, 1));
  *order = (cuda_order){ .next = launch->grid->backend, .key = *key };
  LQ_TRY(upload_order(&gpu->base, lq_call_of(launch), order));
  *out = launch->grid->backend = g_steal_pointer(&order);
  return LQ_OK;
}

void cuda_grid_clear(lq_device *device, lq_grid *grid) {
  while (grid->backend) {
    g_autofree cuda_order *order = grid->backend;
    grid->backend = order->next;
    device->core->memory_free(device, &order->blocks);
  }
}
