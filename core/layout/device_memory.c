/* Plain memory on a context's device, and sharing that with other libraries. */
#include "core/driver/tables.h"
#include "core/layout/layout.h"

struct lq_device_memory {
  lq_context *context;
  const lq_kernel_ops *ops;
  void *data;
  size_t bytes;
};

lq_status lq_device_memory_table(const lq_context *context, const lq_kernel_ops **out) {
  return lq_backend_need_table(&context->backend, LQ_TABLE_KERNEL, "an array on the device", (const void **)out);
}

lq_status lq_device_memory_new(lq_context *context, size_t bytes, lq_device_memory **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(context);
  const lq_kernel_ops *ops = NULL;
  LQ_TRY(lq_device_memory_table(context, &ops));
  g_autoptr(lq_device_memory) memory = NULL;
  LQ_TRY(LQ_NEW(context, memory, 1));
  *memory = (lq_device_memory){ .context = context, .ops = ops, .bytes = bytes };
  context->references++;
  LQ_TRY(lq_agree(context, bytes > PTRDIFF_MAX ? lq_fail(LQ_ERR_MEMORY, "no device has %zu bytes; ask for fewer", bytes)
                                               : ops->allocate(context->backend.device, bytes, &memory->data)));
  *out = g_steal_pointer(&memory);
  return LQ_OK;
}

void lq_device_memory_free(lq_device_memory *memory) {
  if (!memory) return;
  if (memory->data) memory->ops->release(memory->context->backend.device, memory->data, memory->bytes);
  lq_context_free(memory->context);
  g_free(memory);
}

void *lq_device_memory_pointer(const lq_device_memory *memory) { return memory ? memory->data : NULL; }

static lq_status copy_bytes(const lq_device_memory *memory, size_t offset, size_t bytes, void *host, bool write) {
  LQ_REQUIRE(host);
  if (offset > memory->bytes || bytes > memory->bytes - offset)
    return lq_fail(LQ_ERR_ARGUMENT, "%zu bytes from the offset %zu do not fit device memory of %zu; give fewer", bytes,
                   offset, memory->bytes);
  lq_device *device = memory->context->backend.device;
  char *data = (char *)memory->data + offset;
  return write ? memory->ops->upload(device, data, host, bytes) : memory->ops->download(device, host, data, bytes);
}

lq_status lq_device_memory_write(lq_device_memory *memory, size_t offset, size_t bytes, const void *host) {
  LQ_REQUIRE(memory);
  return lq_agree(memory->context, copy_bytes(memory, offset, bytes, (void *)host, true));
}

lq_status lq_device_memory_read(const lq_device_memory *memory, size_t offset, size_t bytes, void *host) {
  LQ_REQUIRE(memory);
  return lq_agree(memory->context, copy_bytes(memory, offset, bytes, host, false));
}

static bool is_driver(const lq_context *context) { return context->backend.kernels == &lq_driver_kernel_ops; }

int lq_context_cuda_device(const lq_context *context) {
  return context && is_driver(context) ? lq_driver_cuda_number(context->backend.device) : -1;
}

lq_status lq_context_wait_for_device(lq_context *context) {
  LQ_REQUIRE(context);
  const lq_device_ops *ops = context->backend.plugin->device;
  if (ops->synchronize) LQ_TRY(ops->synchronize(context->backend.device));
  return is_driver(context) ? lq_driver_wait_for_others(context->backend.device) : LQ_OK;
}
