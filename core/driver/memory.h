/* The backend's memory, through a pool. */
#ifndef LQ_CORE_DRIVER_MEMORY_H
#define LQ_CORE_DRIVER_MEMORY_H

#include "core/driver/device.h"

/* The contents are undefined. Freeing is in stream order, and accepts an empty lq_memory. */
lq_status lq_memory_new(lq_device *device, size_t bytes, lq_memory *out);
void lq_memory_free(lq_device *device, lq_memory *memory);

/* Make scratch memory at least this large. Growing loses its contents. */
lq_status lq_memory_reserve(lq_device *device, lq_memory *memory, size_t bytes);

/* The device table's `memory`. */
lq_status lq_memory_report(lq_device *device, bool release, lq_memory_usage *usage);
void lq_memory_release_pool(lq_device *device);

#endif
