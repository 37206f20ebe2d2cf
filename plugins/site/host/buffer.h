/* Buffers and scalars of the cpu and cuda plugins. */
#ifndef LQ_SITE_BUFFER_H
#define LQ_SITE_BUFFER_H

#include "site/host/memory.h"
#include "site/kernel/call.h"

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

#endif
