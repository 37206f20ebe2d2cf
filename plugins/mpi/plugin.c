/* The communicator table on MPI. */
#include "mpi/comm.h"

static void leave(lq_comm *comm) {
  if (!mpi_is_usable() || *comm->failure) return;
  mpi_sums_clear(comm);
  if (comm->ranks != MPI_COMM_NULL) MPI_Comm_free(&comm->ranks);
}

static void close_comm(lq_comm *comm) {
  leave(comm);
  g_free(comm);
}

static int duplicate(lq_comm *comm, MPI_Comm model, lq_comm_info *info) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_rank(model, &comm->rank);
  MPI_Comm_size(model, &comm->size);
  int code = MPI_Comm_dup(model, &comm->ranks);
  if (code == MPI_SUCCESS) code = MPI_Comm_set_errhandler(comm->ranks, MPI_ERRORS_RETURN);
  if (code == MPI_SUCCESS) code = mpi_sums_prepare(comm);
  if (code == MPI_SUCCESS) code = MPI_Comm_split_type(comm->ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  if (code != MPI_SUCCESS) return code;
  info->rank = comm->rank;
  info->size = comm->size;
  MPI_Comm_rank(node, &info->node_rank);
  MPI_Comm_size(node, &info->node_size);
  return MPI_Comm_free(&node);
}

static lq_status open_like(const lq_host *host, MPI_Comm model, lq_comm_info *info, lq_comm **out) {
  int two_groups = 0;
  if (model == MPI_COMM_NULL || MPI_Comm_test_inter(model, &two_groups) != MPI_SUCCESS || two_groups)
    return host->fail(LQ_ERR_ARGUMENT, "mpi_comm is MPI_COMM_NULL or an intercommunicator; give an ordinary one");
  lq_comm comm = { .host = host, .ranks = MPI_COMM_NULL, .addend = MPI_DATATYPE_NULL, .add = MPI_OP_NULL };
  void *memory = NULL;
  lq_status status = mpi_status(&comm, duplicate(&comm, model, info), "duplicating the communicator");
  if (status == LQ_OK) status = mpi_allocate_together(&comm, sizeof comm, &memory);
  if (status == LQ_OK)
    *out = memcpy(memory, &comm, sizeof comm);
  else
    leave(&comm);
  return status;
}

static lq_status open_comm(const lq_host *host, const void *adopt, lq_comm_info *info, lq_comm **out) {
  const lq_status status = mpi_process_join(host, adopt != NULL);
  return status == LQ_OK ? open_like(host, adopt ? *(const MPI_Comm *)adopt : MPI_COMM_WORLD, info, out) : status;
}

static lq_status open_for_fortran(const lq_host *host, int handle, lq_comm_info *info, lq_comm **out) {
  const lq_status status = mpi_process_join(host, true);
  return status == LQ_OK ? open_like(host, MPI_Comm_f2c(handle), info, out) : status;
}

static const void *table(const char *name) {
  static const lq_fortran_ops fortran_ops = { LQ_TABLE_HEAD(lq_fortran_ops), .open = open_for_fortran };
  return strcmp(name, LQ_TABLE_FORTRAN) == 0 ? &fortran_ops : NULL;
}

static const lq_comm_ops comm_ops = {
  LQ_TABLE_HEAD(lq_comm_ops),   .open = open_comm,          .close = close_comm,
  .reduce = mpi_reduce,         .broadcast = mpi_broadcast, .plan_create = mpi_plan_create,
  .plan_start = mpi_plan_start, .plan_wait = mpi_plan_wait, .plan_destroy = mpi_plan_destroy,
  .file_open = mpi_file_open,   .file_read = mpi_file_read, .file_write = mpi_file_write,
  .file_close = mpi_file_close,
};

const lq_plugin *lq_plugin_entry(void) {
  static const lq_plugin plugin = { LQ_TABLE_HEAD(lq_plugin), .name = "mpi", .comm = &comm_ops, .table = table };
  return &plugin;
}
