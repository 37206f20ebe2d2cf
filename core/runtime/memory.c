#include "core/runtime/memory.h"

void *lq_allocate(size_t count, size_t size) {
  void *data = g_try_malloc0_n(MAX(count, 1), size);
  if (!data)
    lq_fail(LQ_ERR_MEMORY, "out of memory: %.0f more bytes are needed on the host; use more nodes or a smaller job",
            (double)count * (double)size);
  return data;
}
