#include "core/memory.h"

static lq_status out_of_memory(double bytes) {
  return lq_fail(LQ_ERR_MEMORY,
                 "out of memory: %.0f more bytes are needed on the host; use more nodes or a smaller job", bytes);
}

void *lq_allocate(size_t count, size_t size) {
  void *data = g_try_malloc0_n(MAX(count, 1), size);
  if (!data) out_of_memory((double)count * (double)size);
  return data;
}

lq_status lq_headroom(size_t bytes) {
  g_autofree void *room = g_try_malloc(bytes);
  return room ? LQ_OK : out_of_memory((double)bytes);
}
