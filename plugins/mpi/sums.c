/* Reductions. Ranks that got different bits would disagree on convergence and hang, and MPI_Allreduce may add doubles
 * in an order of its own on each rank, or in each run. So it is given only operations to which the order is nothing. */
#include "mpi/addend.h"
#include "mpi/comm.h"

/* Beyond this many numbers their bytes cost more than a second round trip. */
enum { MOST_ADDENDS = 1024 };

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature */
static void add(void *terms, void *sums, int *count, G_GNUC_UNUSED MPI_Datatype *type) {
  for (size_t at = 0; at < (size_t)*count * sizeof(addend); at += sizeof(addend)) {
    addend term;
    addend sum;
    memcpy(&term, (char *)terms + at, sizeof term);
    memcpy(&sum, (char *)sums + at, sizeof sum);
    sum = addend_sum(sum, term);
    memcpy((char *)sums + at, &sum, sizeof sum);
  }
}

int mpi_sums_prepare(lq_comm *comm) {
  int code = MPI_Type_contiguous(1 + ADDEND_DIGITS, MPI_INT64_T, &comm->addend);
  if (code == MPI_SUCCESS) code = MPI_Type_commit(&comm->addend);
  return code == MPI_SUCCESS ? MPI_Op_create(add, 1, &comm->add) : code;
}

void mpi_sums_clear(lq_comm *comm) {
  if (comm->add != MPI_OP_NULL) MPI_Op_free(&comm->add);
  if (comm->addend != MPI_DATATYPE_NULL) MPI_Type_free(&comm->addend);
}

static lq_status sum_few(lq_comm *comm, double *values, int count) {
  addend terms[MOST_ADDENDS];
  for (int i = 0; i < count; i++) terms[i] = addend_of(values[i]);
  const int code = MPI_Allreduce(MPI_IN_PLACE, terms, count, comm->addend, comm->add, comm->ranks);
  for (int i = 0; i < count && code == MPI_SUCCESS; i++) values[i] = addend_value(terms[i]);
  return mpi_status(comm, code, "a reduction");
}

static lq_status sum_many(lq_comm *comm, double *values, int count) {
  const bool root = comm->rank == 0;
  const int code =
    MPI_Reduce(root ? MPI_IN_PLACE : values, root ? values : NULL, count, MPI_DOUBLE, MPI_SUM, 0, comm->ranks);
  return code == MPI_SUCCESS ? mpi_broadcast(comm, values, (size_t)count * sizeof *values, 0)
                             : mpi_status(comm, code, "a reduction");
}

/* MPI_MAX might drop a NaN, and may keep either of two zeros. */
static lq_status maximise(lq_comm *comm, double *values, int count) {
  for (int i = 0; i < count; i++) values[i] = isnan(values[i]) ? INFINITY : values[i] + 0.0;
  return mpi_status(comm, MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_MAX, comm->ranks), "a reduction");
}

lq_status mpi_reduce(lq_comm *comm, double *values, size_t count, lq_reduction reduction) {
  lq_status status = mpi_check(comm);
  for (size_t done = 0; done < count && status == LQ_OK; done += PIECE_BYTES / sizeof *values) {
    const int length = piece_length((count - done) * sizeof *values) / (int)sizeof *values;
    status = reduction == LQ_REDUCE_MAX ? maximise(comm, values + done, length)
             : length <= MOST_ADDENDS   ? sum_few(comm, values + done, length)
                                        : sum_many(comm, values + done, length);
  }
  return status;
}
