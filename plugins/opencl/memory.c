/* OpenCL 1.2 does not tell the host where a buffer lies. So an address here is a block's number, from 1, above the
 * offset within it. */
#include "opencl.h"

#include <stdlib.h>

enum { OFFSET_BITS = 40, MORE_BLOCKS = 256, FILL_BYTES = 1 << 30 };

static uint64_t number_of(const void *address) { return (uint64_t)(uintptr_t)address; }

lq_status opencl_resolve(const lq_device *device, uint64_t address, cl_mem *memory, size_t *offset) {
  const size_t block = address >> OFFSET_BITS;
  *offset = address - (block << OFFSET_BITS);
  *memory = block >= 1 && block <= device->block_count ? device->blocks[block - 1].memory : NULL;
  if (*memory || address == 0) return LQ_OK;
  return device->host->fail(LQ_ERR_ARGUMENT, "an array is not in the opencl backend's memory; "
                                             "take it from lq_device_memory_new(), or give it as on the host");
}

static opencl_block *free_block(lq_device *device) {
  const size_t count = device->block_count;
  for (size_t i = 0; i < count; i++)
    if (!device->blocks[i].memory) return &device->blocks[i];
  opencl_block *more = realloc(device->blocks, (count + MORE_BLOCKS) * sizeof *more);
  if (!more) return NULL;
  for (size_t i = count; i < count + MORE_BLOCKS; i++) more[i].memory = NULL;
  device->blocks = more;
  device->block_count += MORE_BLOCKS;
  return &more[count];
}

/* Drivers promise more than the device has, and find out when a buffer is first used. So count, and use it now. */
void *opencl_allocate(lq_device *device, size_t bytes) {
  opencl_block *block = bytes <= opencl_available(device) ? free_block(device) : NULL;
  cl_mem memory = block ? clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, NULL) : NULL;
  const cl_uchar zero = 0;
  if (!memory) return NULL;
  if (clEnqueueFillBuffer(device->queue, memory, &zero, 1, 0, 1, 0, NULL, NULL) != CL_SUCCESS) {
    clReleaseMemObject(memory);
    return NULL;
  }
  block->memory = memory;
  device->used += bytes;
  return (void *)((uintptr_t)(block - device->blocks + 1) << OFFSET_BITS); /* NOLINT(performance-no-int-to-ptr) */
}

/* The queue holds a buffer until its work is done, and the next allocation may need that room. */
void opencl_release(lq_device *device, void *block, size_t bytes) {
  opencl_block *own = &device->blocks[(number_of(block) >> OFFSET_BITS) - 1];
  clFinish(device->queue);
  clReleaseMemObject(own->memory);
  own->memory = NULL;
  device->used -= bytes;
}

size_t opencl_available(lq_device *device) { return device->capacity - device->used; }

/* In pieces, because NVIDIA's library hangs or fails on a fill of 2 GiB or more. */
lq_status opencl_zero(lq_device *device, void *address, size_t bytes) {
  static const cl_uint zero;
  cl_mem memory = NULL;
  size_t offset = 0;
  OPENCL_TRY(opencl_resolve(device, number_of(address), &memory, &offset));
  const size_t width = (offset | bytes) % sizeof zero ? 1 : sizeof zero;
  cl_int error = CL_SUCCESS;
  for (size_t done = 0; done < bytes && error == CL_SUCCESS; done += FILL_BYTES) {
    const size_t piece = bytes - done < FILL_BYTES ? bytes - done : FILL_BYTES;
    error = clEnqueueFillBuffer(device->queue, memory, &zero, width, offset + done, piece, 0, NULL, NULL);
  }
  return opencl_check(device, error, "clEnqueueFillBuffer");
}

lq_status opencl_upload(lq_device *device, void *address, const void *host, size_t bytes) {
  cl_mem memory = NULL;
  size_t offset = 0;
  OPENCL_TRY(opencl_resolve(device, number_of(address), &memory, &offset));
  if (bytes == 0) return LQ_OK;
  return opencl_check(device, clEnqueueWriteBuffer(device->queue, memory, CL_TRUE, offset, bytes, host, 0, NULL, NULL),
                      "clEnqueueWriteBuffer");
}

lq_status opencl_download(lq_device *device, void *host, const void *address, size_t bytes) {
  cl_mem memory = NULL;
  size_t offset = 0;
  OPENCL_TRY(opencl_resolve(device, number_of(address), &memory, &offset));
  if (bytes == 0) return LQ_OK;
  return opencl_check(device, clEnqueueReadBuffer(device->queue, memory, CL_TRUE, offset, bytes, host, 0, NULL, NULL),
                      "clEnqueueReadBuffer");
}
