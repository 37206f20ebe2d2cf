/* Reading a file into the system's cache, on a thread of its own. A hint to the kernel would do less: it is cut to a
 * few megabytes, and network file systems may ignore it. */
#include "core/runtime/memory.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STEP_BYTES = 1 << 20, LEAST_BYTES = 4 * STEP_BYTES, MOST_RANKS_IN_A_SLICE = 8 };

struct lq_read_ahead {
  pthread_t thread;
  int descriptor;
  off_t first, end;
  atomic_bool stopping;
  char buffer[STEP_BYTES];
};

static void *read_all(void *data) {
  lq_read_ahead *ahead = data;
  ssize_t bytes = 1;
  for (off_t at = ahead->first; at < ahead->end && bytes > 0 && !ahead->stopping; at += bytes)
    bytes = pread(ahead->descriptor, ahead->buffer, STEP_BYTES, at);
  return NULL;
}

/* Every format has t slowest. */
static lq_read_ahead *start(int descriptor, off_t length, const lq_geometry *geometry) {
  g_autofree lq_read_ahead *ahead = g_try_malloc0(sizeof *ahead);
  if (!ahead) return NULL;
  const off_t slice = geometry ? length / geometry->global[3] + 1 : 0;
  ahead->descriptor = descriptor;
  ahead->first = geometry ? slice * geometry->origin[3] : 0;
  ahead->end = geometry ? ahead->first + slice * geometry->local[3] : length;
  return pthread_create(&ahead->thread, NULL, read_all, ahead) == 0 ? g_steal_pointer(&ahead) : NULL;
}

lq_read_ahead *lq_read_ahead_new(const char *path, const lq_geometry *geometry) {
  struct stat file;
  if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size < LEAST_BYTES) return NULL;
  /* Each of them would read the whole of its slices. */
  if (geometry && geometry->ranks[0] * geometry->ranks[1] * geometry->ranks[2] > MOST_RANKS_IN_A_SLICE) return NULL;
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return NULL;
  lq_read_ahead *ahead = start(descriptor, file.st_size, geometry);
  if (!ahead) close(descriptor);
  return ahead;
}

void lq_read_ahead_free(lq_read_ahead *ahead) {
  if (!ahead) return;
  ahead->stopping = true;
  pthread_join(ahead->thread, NULL);
  close(ahead->descriptor);
  g_free(ahead);
}
