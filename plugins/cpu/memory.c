/* Host memory as the backend's memory. */
#include "cpu/available.h"
#include "cpu/cpu.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

size_t cpu_available(lq_device *device) { return cpu_available_memory("") / (size_t)MAX(1, device->options.node_size); }

void *cpu_allocate(lq_device *device, size_t bytes) {
  const bool large = bytes >= 2 * (size_t)HUGE_PAGE;
  /* The system would promise more than it has, and kill the process when the pages are touched. */
  if (large && bytes > cpu_available(device)) return NULL;
  void *data = NULL;
  if (posix_memalign(&data, large ? HUGE_PAGE : 64, bytes) != 0) return NULL;
#ifdef MADV_HUGEPAGE
  if (large) (void)madvise(data, bytes, MADV_HUGEPAGE);
#endif
  return data;
}

void cpu_free(G_GNUC_UNUSED lq_device *device, void *data, G_GNUC_UNUSED size_t bytes) { free(data); }

typedef struct block {
  char *data;
  size_t bytes;
} block;

static void zero_stretch(const void *data, int thread, int threads) {
  const block *whole = data;
  const size_t pages = (whole->bytes + HUGE_PAGE - 1) / HUGE_PAGE;
  const size_t first = pages * (size_t)thread / (size_t)threads * HUGE_PAGE;
  const size_t end = MIN(whole->bytes, pages * (size_t)(thread + 1) / (size_t)threads * HUGE_PAGE);
  if (first < end) memset(whole->data + first, 0, end - first);
}

/* In parallel, so that pages start out near the threads that will use them. */
lq_status cpu_zero(lq_device *device, void *data, size_t bytes) {
  cpu_on_threads((const cpu_device *)device, bytes > HUGE_PAGE, zero_stretch, &(block){ data, bytes });
  return LQ_OK;
}

lq_status cpu_upload(G_GNUC_UNUSED lq_device *device, void *data, const void *host, size_t bytes) {
  memcpy(data, host, bytes);
  return LQ_OK;
}

lq_status cpu_download(lq_device *device, void *host, const void *data, size_t bytes) {
  return cpu_upload(device, host, data, bytes);
}
