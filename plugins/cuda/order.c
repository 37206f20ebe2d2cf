#include "cuda/order.h"

#include "site/kernel/site.h"

int cuda_plane_blocks(const int local[4]) { return local[0] * local[1] % 64 == 0 ? local[0] * local[1] / 64 : 0; }

static bool has_region(lq_call c, const cuda_order_key *key, int block) {
  if (key->region == LQ_REGION_ALL) return true;
  for (int slot = 32 * block; slot < MIN(32 * block + 32, lq_half_volume(c)); slot++) {
    const lq_site site = lq_half_site_at(c, key->parity, slot);
    if (lq_site_near_face(c, site, key->depth) == (key->region == LQ_REGION_BOUNDARY)) return true;
  }
  return false;
}

static void append_tile(GArray *blocks, lq_call c, const cuda_order_key *key, const int corner[3],
                        const int extent[3]) {
  const guint start = blocks->len;
  bool any = false;
  for (int t = corner[2]; t < corner[2] + key->tile[2]; t++)
    for (int z = corner[1]; z < corner[1] + key->tile[1]; z++)
      for (int y = corner[0]; y < corner[0] + key->tile[0]; y++) {
        int block = (t * extent[1] + z) * extent[0] + y;
        if (y >= extent[0] || z >= extent[1] || t >= extent[2] || !has_region(c, key, block)) block = -1;
        any |= block >= 0;
        g_array_append_val(blocks, block);
      }
  if (!any) g_array_set_size(blocks, start);
}

static GArray *list_blocks(lq_call c, const cuda_order_key *key) {
  const int plane = cuda_plane_blocks(c.fixed->local);
  const int extent[3] = { plane ? plane : (lq_half_volume(c) + 31) / 32, plane ? c.fixed->local[2] : 1,
                          plane ? c.fixed->local[3] : 1 };
  GArray *blocks = g_array_new(FALSE, FALSE, sizeof(int));
  for (int z0 = 0; z0 < extent[1]; z0 += key->column[1])
    for (int y0 = 0; y0 < extent[0]; y0 += key->column[0])
      for (int t = 0; t < extent[2]; t += key->tile[2])
        for (int z = z0; z < MIN(z0 + key->column[1], extent[1]); z += key->tile[1])
          for (int y = y0; y < MIN(y0 + key->column[0], extent[0]); y += key->tile[0])
            append_tile(blocks, c, key, (const int[]){ y, z, t }, extent);
  return blocks;
}

lq_status cuda_order_for(cuda_device *gpu, const lq_launch *launch, const cuda_order_key *key, cuda_order *out) {
  GArray *orders = launch->grid->backend;
  for (guint i = 0; i < orders->len; i++) {
    *out = g_array_index(orders, cuda_order, i);
    if (memcmp(&out->key, key, sizeof *key) == 0) return LQ_OK;
  }
  g_autoptr(GArray) blocks = list_blocks((lq_call){ &launch->fixed, &launch->args }, key);
  *out = (cuda_order){ .key = *key, .count = (int)blocks->len };
  LQ_TRY(lq_memory_new(&gpu->base, blocks->len * sizeof(int), &out->blocks));
  g_array_append_val(orders, *out);
  return blocks->len ? lq_backend_upload(&gpu->base, out->blocks.data, blocks->data, blocks->len * sizeof(int)) : LQ_OK;
}

lq_status lq_backend_grid_init(G_GNUC_UNUSED lq_device *device, lq_grid *grid) {
  grid->backend = g_array_new(FALSE, FALSE, sizeof(cuda_order));
  return LQ_OK;
}

void lq_backend_grid_clear(lq_device *device, lq_grid *grid) {
  GArray *orders = grid->backend;
  for (guint i = 0; i < orders->len; i++) lq_memory_free(device, &g_array_index(orders, cuda_order, i).blocks);
  g_array_unref(orders);
}
