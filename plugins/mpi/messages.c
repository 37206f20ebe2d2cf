/* Broadcasts, and plans of persistent requests. */
#include "mpi/comm.h"

/* The pieces of one message differ in their tags by this much, since MPI_Startall keeps no order. */
enum { TAGS = 64 };

_Static_assert(_Alignof(MPI_Status) >= _Alignof(MPI_Request), "requests can follow statuses");
struct lq_plan {
  int count, receives;
  bool flying;
  MPI_Request *requests; /* the receives first; they follow the statuses, in the same allocation */
  MPI_Status statuses[];
};

lq_status mpi_check(const lq_comm *comm) {
  return *comm->failure ? comm->host->fail(LQ_ERR_COMM, "%s", comm->failure) : mpi_refuse_fork(comm->host);
}

/* MPICH gives a line for each call on its stack, and only the last has the cause. */
const char *mpi_reason(int code, char text[MPI_MAX_ERROR_STRING]) {
  int length = 0;
  *text = '\0';
  MPI_Error_string(code, text, &length);
  const char *last = strrchr(g_strchomp(text), '\n');
  return last ? last + 1 : text;
}

lq_status mpi_status(lq_comm *comm, int code, const char *doing) {
  if (code == MPI_SUCCESS) return LQ_OK;
  char text[MPI_MAX_ERROR_STRING];
  g_snprintf(comm->failure, sizeof comm->failure, "MPI failed on rank %d in %s: %s; the job cannot go on", comm->rank,
             doing, mpi_reason(code, text));
  mpi_process_give_up();
  return mpi_check(comm);
}

lq_status mpi_broadcast(lq_comm *comm, void *data, size_t bytes, int root) {
  if (mpi_check(comm) != LQ_OK) return LQ_ERR_COMM;
  int code = MPI_SUCCESS;
  for (size_t done = 0; done < bytes && code == MPI_SUCCESS; done += PIECE_BYTES)
    code = MPI_Bcast((char *)data + done, piece_length(bytes - done), MPI_BYTE, root, comm->ranks);
  return mpi_status(comm, code, "a broadcast");
}

lq_status mpi_allocate_together(lq_comm *comm, size_t bytes, void **out) {
  g_autofree void *memory = comm->host->allocate(1, bytes);
  double lacking = memory ? 0 : (double)bytes;
  const lq_status status = mpi_reduce(comm, &lacking, 1, LQ_REDUCE_MAX);
  if (status != LQ_OK) return status;
  if (lacking > 0)
    return comm->host->fail(LQ_ERR_MEMORY,
                            "out of memory: a rank needs %.0f more bytes on its host; use more nodes or a smaller job",
                            lacking);
  *out = g_steal_pointer(&memory);
  return LQ_OK;
}

static size_t pieces(size_t bytes) { return (bytes + PIECE_BYTES - 1) / PIECE_BYTES; }

static int add_requests(const lq_comm *comm, lq_plan *plan, const lq_message *message, bool send) {
  const size_t bytes = send ? message->send_bytes : message->receive_bytes;
  int tag = message->tag;
  for (size_t done = 0; done < bytes; done += PIECE_BYTES, tag += TAGS) {
    const int length = piece_length(bytes - done);
    MPI_Request request = MPI_REQUEST_NULL;
    const int code =
      send
        ? MPI_Send_init((const char *)message->send + done, length, MPI_BYTE, message->to, tag, comm->ranks, &request)
        : MPI_Recv_init((char *)message->receive + done, length, MPI_BYTE, message->from, tag, comm->ranks, &request);
    if (code != MPI_SUCCESS) return code;
    plan->requests[plan->count++] = request;
    plan->receives += !send;
  }
  return MPI_SUCCESS;
}

lq_status mpi_plan_create(lq_comm *comm, const lq_message *messages, int count, lq_plan **out) {
  if (mpi_check(comm) != LQ_OK) return LQ_ERR_COMM;
  size_t requests = 0;
  for (int i = 0; i < count; i++) requests += pieces(messages[i].send_bytes) + pieces(messages[i].receive_bytes);
  const size_t bytes = sizeof(lq_plan) + requests * (sizeof(MPI_Request) + sizeof(MPI_Status));
  lq_plan *plan = comm->host->allocate(1, bytes);
  if (!plan) return LQ_ERR_MEMORY;
  plan->requests = (MPI_Request *)(plan->statuses + requests);
  int code = MPI_SUCCESS;
  for (int i = 0; i < 2 * count && code == MPI_SUCCESS; i++)
    code = add_requests(comm, plan, &messages[i % count], i >= count);
  if (code == MPI_SUCCESS)
    *out = plan;
  else
    mpi_plan_destroy(comm, plan);
  return mpi_status(comm, code, "preparing a halo exchange");
}

lq_status mpi_plan_start(lq_comm *comm, lq_plan *plan) {
  if (mpi_check(comm) != LQ_OK) return LQ_ERR_COMM;
  plan->flying = true;
  return mpi_status(comm, MPI_Startall(plan->count, plan->requests), "starting a halo exchange");
}

lq_status mpi_plan_wait(lq_comm *comm, lq_plan *plan) {
  if (mpi_check(comm) != LQ_OK) return LQ_ERR_COMM;
  int code = MPI_Waitall(plan->count, plan->requests, plan->statuses);
  for (int i = 0; i < plan->count && code == MPI_ERR_IN_STATUS; i++)
    if (plan->statuses[i].MPI_ERROR != MPI_SUCCESS && plan->statuses[i].MPI_ERROR != MPI_ERR_PENDING)
      code = plan->statuses[i].MPI_ERROR;
  plan->flying = code != MPI_SUCCESS;
  return mpi_status(comm, code, "a halo exchange");
}

/* A receive that a failure has left behind must not arrive in memory that is freed. */
void mpi_plan_destroy(G_GNUC_UNUSED lq_comm *comm, lq_plan *plan) {
  for (int i = 0; i < plan->count && mpi_is_usable(); i++) {
    MPI_Request *request = &plan->requests[i];
    int done = 1;
    if (plan->flying && i < plan->receives && *request != MPI_REQUEST_NULL) MPI_Test(request, &done, MPI_STATUS_IGNORE);
    if (!done) MPI_Cancel(request);
    if (*request != MPI_REQUEST_NULL) MPI_Request_free(request);
  }
  g_free(plan);
}
