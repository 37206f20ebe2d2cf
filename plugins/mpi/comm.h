/* What the files of the mpi plugin share. */
#ifndef LQ_MPI_COMM_H
#define LQ_MPI_COMM_H

#include <glib.h>
#include <lattiq/plugin.h>
#include <mpi.h>

struct lq_comm {
  const lq_host *host;
  MPI_Comm ranks; /* a duplicate, whose errors return */
  int rank, size;
  MPI_Datatype addend; /* these two are for sums.c */
  MPI_Op add;
  char failure[MPI_MAX_ERROR_STRING + 128]; /* empty until MPI has failed */
};

/* MPI counts in ints, so anything longer goes in pieces of this many bytes. */
enum { PIECE_BYTES = 1 << 30 };

static inline int piece_length(size_t bytes_left) { return (int)MIN(bytes_left, (size_t)PIECE_BYTES); }

/* process.c: make sure that the process's MPI is this plugin's and is running. */
lq_status mpi_process_join(const lq_host *host, bool adopting);

/* Fail in a child that was forked from a rank. */
lq_status mpi_refuse_fork(const lq_host *host);

/* No handle can be freed in such a child, or once the application has finalised MPI. */
bool mpi_is_usable(void);

/* Do not wait for the other ranks when the process exits. */
void mpi_process_give_up(void);

/* sums.c. The first returns MPI's code. */
int mpi_sums_prepare(lq_comm *comm);
void mpi_sums_clear(lq_comm *comm);
lq_status mpi_reduce(lq_comm *comm, double *values, size_t count, lq_reduction reduction);

/* messages.c. After an error of MPI's this rank is out of step with the others, and any further call might wait for
 * ever. So mpi_status() breaks the communicator, and whatever would send or wait asks mpi_check() first. */
lq_status mpi_status(lq_comm *comm, int code, const char *doing);
lq_status mpi_check(const lq_comm *comm);
/* One line, within @p text, on what the error @p code means. */
const char *mpi_reason(int code, char text[MPI_MAX_ERROR_STRING]);
/* Zeroed memory for g_free() on every rank, or else a failure on every rank. */
lq_status mpi_allocate_together(lq_comm *comm, size_t bytes, void **out);
lq_status mpi_broadcast(lq_comm *comm, void *data, size_t bytes, int root);
lq_status mpi_plan_create(lq_comm *comm, const lq_message *messages, int count, lq_plan **out);
lq_status mpi_plan_start(lq_comm *comm, lq_plan *plan);
lq_status mpi_plan_wait(lq_comm *comm, lq_plan *plan);
void mpi_plan_destroy(lq_comm *comm, lq_plan *plan);

/* file.c */
lq_status mpi_file_open(lq_comm *comm, const char *path, bool write, uint64_t *length, lq_file **out);
lq_status mpi_file_read(lq_comm *comm, lq_file *file, const lq_span *spans, size_t count, void *data);
lq_status mpi_file_write(lq_comm *comm, lq_file *file, const lq_span *spans, size_t count, const void *data);
lq_status mpi_file_close(lq_comm *comm, lq_file *file);

typedef struct mpi_transfer {
  lq_file *file;
  const lq_span *spans;
  size_t count;
  char *data;
  bool write;
} mpi_transfer;

/* On this rank alone. Where it fails, the file keeps the reason. */
bool mpi_file_move(const mpi_transfer *transfer);

/* stripes.c. Collective. @p moved says whether this rank's own calls of mpi_file_move() succeeded. */
lq_status mpi_move_together(lq_comm *comm, const mpi_transfer *transfer, bool *moved);

#endif
