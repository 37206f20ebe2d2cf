/* Shared files through MPI-IO. Each rank has a handle of its own: in a collective open or write, a rank that fails can
 * leave the others waiting inside MPI. stripes.c joins the ranks' short spans instead. */
#include "mpi/comm.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { REASON_BYTES = 256 };

struct lq_file {
  MPI_File handle;
  int descriptor; /* the same file: the system's errors say more than MPI's */
  bool write;
  uint64_t length;
  char reason[REASON_BYTES]; /* of the last failure */
  char path[];
};

static bool blame(lq_file *file, const char *reason) {
  g_strlcpy(file->reason, reason, sizeof file->reason);
  return false;
}

static bool succeeded(lq_file *file, int code) {
  char text[MPI_MAX_ERROR_STRING];
  return code == MPI_SUCCESS || blame(file, mpi_reason(code, text));
}

static lq_status report(const lq_comm *comm, const lq_file *file, bool write) {
  return comm->host->fail(write ? LQ_ERR_OUTPUT : LQ_ERR_INPUT, "cannot %s %s: %s", write ? "write" : "read",
                          file->path, file->reason);
}

static bool open_here(lq_file *file) {
  file->descriptor =
    open(file->path, (file->write ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not block */
  if (file->descriptor < 0) return blame(file, strerror(errno));
  struct stat about;
  if (fstat(file->descriptor, &about) != 0 || !S_ISREG(about.st_mode)) return blame(file, "it is not a regular file");
  file->length = (uint64_t)about.st_size;
  /* MPI takes what precedes a colon for a file system's name, and Open MPI overruns a buffer on a long path and makes
   * lock files beside it. So it is not told the real path. */
  char alias[32];
  g_snprintf(alias, sizeof alias, "/proc/self/fd/%d", file->descriptor);
  return succeeded(file, MPI_File_open(MPI_COMM_SELF, access(alias, F_OK) == 0 ? alias : file->path,
                                       file->write ? MPI_MODE_RDWR : MPI_MODE_RDONLY, MPI_INFO_NULL, &file->handle));
}

static bool close_here(lq_file *file) {
  bool good = file->handle == MPI_FILE_NULL || succeeded(file, MPI_File_close(&file->handle));
  if (file->descriptor < 0) return good;
  if (file->write && fsync(file->descriptor) != 0) good = blame(file, strerror(errno));
  if (close(file->descriptor) != 0) good = blame(file, strerror(errno));
  return good;
}

static lq_status agree_on_opening(lq_comm *comm, lq_file *file, bool opened) {
  double most[3] = { opened ? 0 : comm->size - comm->rank, (double)file->length, -(double)file->length };
  lq_status status = mpi_reduce(comm, most, 3, LQ_REDUCE_MAX);
  if (status != LQ_OK || (most[0] == 0 && most[1] == -most[2])) return status;
  if (most[0] == 0) {
    blame(file, "its length differs between the ranks; put it on a file system that they share");
    return report(comm, file, file->write);
  }
  const int culprit = comm->size - (int)most[0];
  if (culprit != 0) {
    char reason[REASON_BYTES];
    g_snprintf(reason, sizeof reason, "%s on rank %d; put it on a file system that all ranks share", file->reason,
               culprit);
    blame(file, reason);
  }
  status = mpi_broadcast(comm, file->reason, sizeof file->reason, culprit);
  return status == LQ_OK ? report(comm, file, file->write) : status;
}

lq_status mpi_file_open(lq_comm *comm, const char *path, bool write, uint64_t *length, lq_file **out) {
  void *memory = NULL;
  lq_status status = mpi_allocate_together(comm, sizeof(lq_file) + strlen(path) + 1, &memory);
  if (status != LQ_OK) return status;
  lq_file *file = memory;
  file->handle = MPI_FILE_NULL;
  file->write = write;
  memcpy(file->path, path, strlen(path) + 1);
  status = agree_on_opening(comm, file, open_here(file));
  if (status == LQ_OK) {
    *length = file->length;
    *out = file;
  } else {
    close_here(file);
    g_free(file);
  }
  return status;
}

/* A short read, and in Open MPI even a failed write, is MPI_SUCCESS with a smaller count. */
static bool move_piece(lq_file *file, uint64_t offset, char *data, int bytes, bool write) {
  MPI_Status outcome;
  int moved = 0;
  errno = 0;
  const int code = write ? MPI_File_write_at(file->handle, (MPI_Offset)offset, data, bytes, MPI_BYTE, &outcome)
                         : MPI_File_read_at(file->handle, (MPI_Offset)offset, data, bytes, MPI_BYTE, &outcome);
  const int error = errno;
  if (!succeeded(file, code) || !succeeded(file, MPI_Get_count(&outcome, MPI_BYTE, &moved))) return false;
  return moved == bytes || blame(file, error   ? strerror(error)
                                       : write ? "only a part was written; the disk may be full"
                                               : "it ends too early");
}

static bool move_spans(lq_file *file, const lq_span *spans, size_t count, char *data, bool write) {
  for (size_t i = 0; i < count;) {
    lq_span run = spans[i++];
    while (i < count && spans[i].offset == run.offset + run.bytes) run.bytes += spans[i++].bytes;
    for (size_t done = 0; done < run.bytes; done += PIECE_BYTES)
      if (!move_piece(file, run.offset + done, data + done, piece_length(run.bytes - done), write)) return false;
    data += run.bytes;
  }
  return true;
}

/* Claim the space first, so that a full disk is met here: Open MPI would print its own complaint on every rank. */
static bool reserve(lq_file *file, const lq_span *first, const lq_span *last) {
  const uint64_t bytes = last->offset + last->bytes - first->offset;
  if (fallocate(file->descriptor, 0, (off_t)first->offset, (off_t)bytes) == 0) return true;
  return errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? blame(file, strerror(errno)) : true;
}

bool mpi_file_move(const mpi_transfer *transfer) {
  const lq_span *spans = transfer->spans;
  if (transfer->count == 0) return true;
  if (transfer->write && !reserve(transfer->file, spans, &spans[transfer->count - 1])) return false;
  return move_spans(transfer->file, spans, transfer->count, transfer->data, transfer->write);
}

static lq_status move(lq_comm *comm, const mpi_transfer *transfer) {
  bool moved = false;
  const lq_status status = mpi_move_together(comm, transfer, &moved);
  return status != LQ_OK || moved ? status : report(comm, transfer->file, transfer->write);
}

lq_status mpi_file_read(lq_comm *comm, lq_file *file, const lq_span *spans, size_t count, void *data) {
  return move(comm, &(mpi_transfer){ file, spans, count, data, false });
}

lq_status mpi_file_write(lq_comm *comm, lq_file *file, const lq_span *spans, size_t count, const void *data) {
  return move(comm, &(mpi_transfer){ file, spans, count, (char *)data, true });
}

lq_status mpi_file_close(lq_comm *comm, lq_file *file) {
  const lq_status status = close_here(file) ? LQ_OK : report(comm, file, file->write);
  g_free(file);
  return status;
}
