/* Device memory. */
#include "cuda/gpu.h"

void *cuda_allocate(lq_device *device, size_t bytes) {
  CUDA_ENTER(gpu, device);
  if (gpu->base.rehearsal) return g_try_malloc(1); /* only its address is used */
  CUdeviceptr address = 0;
  return gpu->api.cuMemAlloc(&address, bytes) == CUDA_SUCCESS ? cuda_pointer(address) : NULL;
}

void cuda_free(lq_device *device, void *data, G_GNUC_UNUSED size_t bytes) {
  CUDA_ENTER(gpu, device);
  if (gpu->base.rehearsal) {
    g_free(data);
    return;
  }
  gpu->api.cuStreamSynchronize(gpu->stream);
  gpu->api.cuMemFree(cuda_address(data));
}

size_t cuda_available(lq_device *device) {
  CUDA_ENTER(gpu, device);
  size_t unused = 0;
  size_t total = 0;
  if (gpu->base.rehearsal) return SIZE_MAX / 2;
  return gpu->api.cuMemGetInfo(&unused, &total) == CUDA_SUCCESS ? unused : 0;
}

lq_status cuda_zero(lq_device *device, void *data, size_t bytes) {
  CUDA_ENTER(gpu, device);
  LQ_TRY(cuda_let_go(gpu));
  return CUDA_CALL(gpu, cuMemsetD8Async, cuda_address(data), 0, bytes, gpu->stream);
}

/* The copy may read the host's memory at any time until the stream gets to its end. So a little is put aside where
 * nothing touches it until then, and for more the host waits. */
lq_status cuda_upload(lq_device *device, void *data, const void *host, size_t bytes) {
  CUDA_ENTER(gpu, device);
  LQ_TRY(cuda_let_go(gpu));
  const bool little = bytes <= CUDA_BOUNCE_BYTES && !device->rehearsal;
  if (little && gpu->ring_used + bytes > CUDA_RING_BYTES) {
    LQ_TRY(cuda_synchronize(device));
    gpu->ring_used = 0;
  }
  if (little) {
    host = memcpy(gpu->bounce + CUDA_BOUNCE_BYTES + gpu->ring_used, host, bytes);
    gpu->ring_used += lq_memory_rounded(bytes);
  }
  CUDA_TRY(gpu, cuMemcpyHtoDAsync, cuda_address(data), host, bytes, gpu->stream);
  return little ? LQ_OK : cuda_synchronize(device);
}

lq_status cuda_download(lq_device *device, void *host, const void *data, size_t bytes) {
  CUDA_ENTER(gpu, device);
  if (gpu->base.rehearsal) {
    memset(host, 0, bytes);
    return LQ_OK;
  }
  void *target = bytes <= CUDA_BOUNCE_BYTES ? gpu->bounce : host;
  CUDA_TRY(gpu, cuMemcpyDtoHAsync, target, cuda_address(data), bytes, gpu->stream);
  CUDA_TRY(gpu, cuStreamSynchronize, gpu->stream);
  if (target != host) memcpy(host, target, bytes);
  return LQ_OK;
}

lq_status cuda_synchronize(lq_device *device) {
  CUDA_ENTER(gpu, device);
  return CUDA_CALL(gpu, cuStreamSynchronize, gpu->stream);
}

lq_status cuda_wait_for_all(lq_device *device) {
  CUDA_ENTER(gpu, device);
  return device->rehearsal ? LQ_OK : cuda_check(gpu, gpu->api.cuCtxSynchronize(), "cuCtxSynchronize");
}

lq_status cuda_reserve(cuda_device *gpu, lq_memory *memory, size_t bytes) {
  if (memory->bytes >= bytes) return LQ_OK;
  lq_memory larger;
  LQ_TRY(gpu->base.core->memory_new(&gpu->base, MAX(bytes, 2 * memory->bytes), &larger));
  gpu->outgrown[gpu->outgrown_count++] = *memory;
  *memory = larger;
  return cuda_zero(&gpu->base, larger.data, larger.bytes);
}

lq_status cuda_pin(const cuda_device *gpu, size_t bytes, void **out) {
  const lq_status status = CUDA_CALL(gpu, cuMemHostAlloc, out, bytes, 0);
  if (status != LQ_ERR_MEMORY) return status;
  return gpu->base.host->fail(status, "out of memory: %zu more bytes of pinned host memory are needed; use more nodes",
                              bytes);
}

/* No copy is under way: those of the caller's memory have ended when their calls return. */
void *cuda_lend_staging(lq_device *device, size_t bytes) {
  CUDA_ENTER(gpu, device);
  if (bytes <= gpu->lent_bytes || device->rehearsal) return gpu->lent;
  if (gpu->lent) gpu->api.cuMemFreeHost(gpu->lent);
  if (gpu->api.cuMemHostAlloc(&gpu->lent, bytes, 0) != CUDA_SUCCESS) gpu->lent = NULL;
  gpu->lent_bytes = gpu->lent ? bytes : 0;
  return gpu->lent;
}
