/* Buffers and scalars, as the core lays them out for a driver. */
#ifndef LQ_CORE_DRIVER_BUFFER_H
#define LQ_CORE_DRIVER_BUFFER_H

#include "core/driver/device.h"
#include "kernels/solver/call.h"

struct lq_buffer {
  lq_buffer_desc desc;
  lq_format format;
  lq_grid *grid;
  lq_memory memory;
};

struct lq_scalars {
  lq_memory memory;
};

/* The slots of a spinor or coarse buffer that hold sites. */
static inline int lq_buffer_slots(const lq_buffer *buffer) {
  return (int)lq_buffer_site_count(&buffer->desc) * buffer->format.site_slots;
}

/* A global parity as the parity of local coordinates. */
int lq_local_parity(const lq_geometry *geometry, lq_sites parity);

lq_status lq_buffer_create(lq_device *device, const lq_buffer_desc *desc, lq_buffer **out);
void lq_buffer_destroy(lq_device *device, lq_buffer *buffer);

void lq_buffer_place(const lq_buffer *buffer, lq_placement *out);

#endif
