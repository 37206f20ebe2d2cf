/* The built-in communicator of one rank. */
#include "core/plugin/loader.h"
#include "core/runtime/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct lq_plan {
  int count;
  lq_message message[];
};

struct lq_file {
  int descriptor;
  bool write;
  char path[];
};

static lq_status open_single(G_GNUC_UNUSED const lq_host *host, G_GNUC_UNUSED const void *adopt, lq_comm_info *info,
                             lq_comm **out) {
  info->size = info->node_size = 1;
  *out = NULL;
  return LQ_OK;
}

static void close_single(G_GNUC_UNUSED lq_comm *comm) {}

static lq_status reduce(G_GNUC_UNUSED lq_comm *comm, G_GNUC_UNUSED double *values, G_GNUC_UNUSED size_t count,
                        G_GNUC_UNUSED lq_reduction reduction) {
  return LQ_OK;
}

static lq_status broadcast(G_GNUC_UNUSED lq_comm *comm, G_GNUC_UNUSED void *data, G_GNUC_UNUSED size_t bytes,
                           G_GNUC_UNUSED int root) {
  return LQ_OK;
}

static lq_status plan_create(G_GNUC_UNUSED lq_comm *comm, const lq_message *messages, int count, lq_plan **out) {
  lq_plan *plan = lq_allocate(1, sizeof *plan + (size_t)count * sizeof *messages);
  if (!plan) return LQ_ERR_MEMORY;
  plan->count = count;
  memcpy(plan->message, messages, (size_t)count * sizeof *messages);
  *out = plan;
  return LQ_OK;
}

static lq_status plan_start(G_GNUC_UNUSED lq_comm *comm, lq_plan *plan) {
  for (int i = 0; i < plan->count; i++)
    memcpy(plan->message[i].receive, plan->message[i].send, plan->message[i].send_bytes);
  return LQ_OK;
}

static lq_status plan_wait(G_GNUC_UNUSED lq_comm *comm, G_GNUC_UNUSED lq_plan *plan) { return LQ_OK; }

static void plan_destroy(G_GNUC_UNUSED lq_comm *comm, lq_plan *plan) { g_free(plan); }

static lq_status file_failure(const char *path, bool write, const char *reason) {
  return lq_fail(write ? LQ_ERR_OUTPUT : LQ_ERR_INPUT, "cannot %s %s: %s", write ? "write" : "read", path, reason);
}

static lq_status file_open(G_GNUC_UNUSED lq_comm *comm, const char *path, bool write, uint64_t *length, lq_file **out) {
  g_autofree lq_file *file = lq_allocate(1, sizeof *file + strlen(path) + 1);
  if (!file) return LQ_ERR_MEMORY;
  memcpy(file->path, path, strlen(path) + 1);
  file->write = write;
  file->descriptor = open(path, (write ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not block */
  if (file->descriptor < 0) return file_failure(path, write, strerror(errno));
  struct stat status;
  if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(file->descriptor);
    return file_failure(path, write, "it is not a regular file");
  }
  *length = (uint64_t)status.st_size;
  *out = g_steal_pointer(&file);
  return LQ_OK;
}

static lq_status move_spans(const lq_file *file, const lq_span *spans, size_t count, char *data, bool write) {
  for (const lq_span *span = spans; span < spans + count; span++)
    for (size_t done = 0; done < span->bytes;) {
      const off_t offset = (off_t)(span->offset + done);
      const ssize_t moved = write ? pwrite(file->descriptor, data, span->bytes - done, offset)
                                  : pread(file->descriptor, data, span->bytes - done, offset);
      if (moved < 0 && errno == EINTR) continue;
      if (moved <= 0) return file_failure(file->path, write, moved < 0 ? strerror(errno) : "it ends too early");
      done += (size_t)moved;
      data += moved;
    }
  return LQ_OK;
}

static lq_status file_read(G_GNUC_UNUSED lq_comm *comm, lq_file *file, const lq_span *spans, size_t count, void *data) {
  return move_spans(file, spans, count, data, false);
}

static lq_status file_write(G_GNUC_UNUSED lq_comm *comm, lq_file *file, const lq_span *spans, size_t count,
                            const void *data) {
  return move_spans(file, spans, count, (char *)data, true);
}

static lq_status file_close(G_GNUC_UNUSED lq_comm *comm, lq_file *file) {
  int error = file->write && fsync(file->descriptor) != 0 ? errno : 0;
  if (close(file->descriptor) != 0 && !error) error = errno;
  const lq_status status = error ? file_failure(file->path, file->write, strerror(error)) : LQ_OK;
  g_free(file);
  return status;
}

const lq_comm_ops lq_single_comm_ops = {
  LQ_TABLE_HEAD(lq_comm_ops),   .open = open_single,        .close = close_single,    .reduce = reduce,
  .broadcast = broadcast,       .plan_create = plan_create, .plan_start = plan_start, .plan_wait = plan_wait,
  .plan_destroy = plan_destroy, .file_open = file_open,     .file_read = file_read,   .file_write = file_write,
  .file_close = file_close,
};
