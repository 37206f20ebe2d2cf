#include "core/driver/memory.h"

static char *take_block(lq_device *device, int index) {
  const lq_memory block = device->pool[index];
  device->pool_blocks--;
  memmove(device->pool + index, device->pool + index + 1, (size_t)(device->pool_blocks - index) * sizeof block);
  device->pooled -= block.bytes;
  return block.data;
}

static void release_oldest(lq_device *device) {
  const size_t bytes = device->pool[0].bytes;
  device->driver->release(device->own, take_block(device, 0), bytes);
}

void lq_memory_release_pool(lq_device *device) {
  while (device->pool_blocks > 0) release_oldest(device);
}

static char *take_pooled(lq_device *device, size_t bytes) {
  for (int i = device->pool_blocks; i-- > 0;)
    if (device->pool[i].bytes == bytes) return take_block(device, i);
  return NULL;
}

static char *take_fresh(lq_device *device, size_t bytes) {
  const size_t limit = device->options.memory_limit ? device->options.memory_limit : SIZE_MAX;
  if (bytes > limit - device->used) return NULL;
  /* The pool may not make the process hold much more than it has ever needed at once. */
  const size_t needed = MAX(device->peak, device->used + bytes);
  const size_t most = MIN(limit, needed + needed / 4);
  while (device->pool_blocks > 0 && device->used + device->pooled + bytes > most) release_oldest(device);
  char *data = device->driver->allocate(device->own, bytes);
  if (data || device->pool_blocks == 0) return data;
  lq_memory_release_pool(device);
  return device->driver->allocate(device->own, bytes);
}

lq_status lq_memory_new(lq_device *device, size_t bytes, lq_memory *out) {
  bytes = lq_memory_rounded(bytes);
  char *data = NULL;
  if (device->allocations_to_failure < 0 || device->allocations_to_failure-- > 0) {
    data = take_pooled(device, bytes);
    if (!data) data = take_fresh(device, bytes);
  }
  if (!data) LQ_TRY(lq_device_synchronize(device)); /* a device that has failed says why */
  if (!data)
    return device->host->fail(LQ_ERR_MEMORY,
                              "out of memory: %zu more bytes are needed on the backend, which holds %zu; "
                              "use more ranks, a smaller batch or a smaller lattice",
                              bytes, device->used);
  device->used += bytes;
  device->peak = MAX(device->peak, device->used);
  *out = (lq_memory){ data, bytes };
  return LQ_OK;
}

void lq_memory_free(lq_device *device, lq_memory *memory) {
  if (!memory->data) return;
  device->used -= memory->bytes;
  device->pooled += memory->bytes;
  if (device->pool_blocks == LQ_POOL_BLOCKS) release_oldest(device);
  device->pool[device->pool_blocks++] = *memory;
  *memory = (lq_memory){ NULL, 0 };
}

lq_status lq_memory_reserve(lq_device *device, lq_memory *memory, size_t bytes) {
  if (memory->data && memory->bytes >= bytes) return LQ_OK;
  lq_memory_free(device, memory);
  return lq_memory_new(device, bytes, memory);
}

lq_status lq_memory_report(lq_device *device, bool release, lq_memory_usage *usage) {
  if (release) {
    lq_memory_free(device, &device->staging);
    lq_memory_release_pool(device);
  }
  usage->used = device->used;
  usage->pooled = device->pooled;
  usage->peak = device->peak;
  usage->available = device->driver->available(device->own) + device->pooled;
  if (device->options.memory_limit)
    usage->available = MIN(usage->available, device->options.memory_limit - device->used);
  return LQ_OK;
}
