/* Reductions, and agreeing on failures. */
#include "core/context/context.h"
#include "core/plugin/config.h"

lq_status lq_defer(lq_context *context, lq_status status) {
  if (status == LQ_OK || context->ranks.size == 1) return status;
  if (context->deferred == LQ_OK) {
    context->deferred = status;
    g_strlcpy(context->deferred_message, lq_last_error(), sizeof context->deferred_message);
  }
  return LQ_OK;
}

lq_status lq_broadcast(lq_context *context, void *data, size_t bytes, int root) {
  return context->comm_ops->broadcast(context->comm, data, bytes, root);
}

lq_status lq_agree(lq_context *context, lq_status status) {
  const int size = context->ranks.size;
  if (size == 1) return status;
  lq_defer(context, status);
  struct {
    lq_status status;
    char message[LQ_MESSAGE_BYTES];
  } failure = { context->deferred, "" };
  context->deferred = LQ_OK;
  double from_end = failure.status == LQ_OK ? 0 : size - context->ranks.rank;
  LQ_TRY(context->comm_ops->reduce(context->comm, &from_end, 1, LQ_REDUCE_MAX));
  if (from_end == 0) return status;
  const int culprit = size - (int)from_end;
  g_strlcpy(failure.message, context->deferred_message, sizeof failure.message);
  LQ_TRY(lq_broadcast(context, &failure, sizeof failure, culprit));
  return culprit == 0 ? lq_fail(failure.status, "%s", failure.message)
                      : lq_fail(failure.status, "on rank %d: %s", culprit, failure.message);
}

lq_status lq_reduce(lq_context *context, double *values, size_t count, lq_reduction reduction) {
  if (context->ranks.size == 1) return LQ_OK;
  /* Whether a failure was deferred travels with the last of the numbers, to cost no second round trip. */
  double last[2048];
  const size_t tail = MIN(count, G_N_ELEMENTS(last) - 1);
  const size_t head = count - tail;
  if (head > 0) LQ_TRY(context->comm_ops->reduce(context->comm, values, head, reduction));
  memcpy(last, values + head, tail * sizeof *values);
  last[tail] = context->deferred != LQ_OK;
  LQ_TRY(context->comm_ops->reduce(context->comm, last, tail + 1, reduction));
  memcpy(values + head, last, tail * sizeof *values);
  return last[tail] == 0 ? LQ_OK : lq_agree(context, LQ_OK);
}

lq_status lq_agree_on_variable(lq_context *context, const char *name) {
  if (context->ranks.size == 1) return LQ_OK;
  const char *value = lq_environment(name) ? lq_environment(name) : "";
  struct {
    char start[256];
    unsigned hash;
  } first = { "", g_str_hash(value) };
  g_strlcpy(first.start, value, sizeof first.start);
  LQ_TRY(lq_broadcast(context, &first, sizeof first, 0));
  if (first.hash == g_str_hash(value) && strncmp(first.start, value, sizeof first.start - 1) == 0)
    return lq_agree(context, LQ_OK);
  return lq_agree(context, lq_fail(LQ_ERR_ARGUMENT,
                                   "%s is '%.255s', and on rank 0 it is '%s'; have the launcher pass it to all ranks, "
                                   "as 'mpirun -x %s' does",
                                   name, value, first.start, name));
}

lq_status lq_swap(const lq_host *host, int to, const void *send, int from, void *receive, size_t bytes) {
  lq_context *context = (lq_context *)host;
  const lq_comm_ops *ops = context->comm_ops;
  const lq_message message = {
    .send = send, .receive = receive, .send_bytes = bytes, .receive_bytes = bytes, .to = to, .from = from, .tag = 8
  };
  lq_plan *plan = NULL;
  lq_status status = lq_agree_failure(context, ops->plan_create(context->comm, &message, 1, &plan));
  if (status == LQ_OK) status = ops->plan_start(context->comm, plan);
  if (status == LQ_OK) status = ops->plan_wait(context->comm, plan);
  if (plan) ops->plan_destroy(context->comm, plan);
  return status;
}

lq_status lq_context_agree(lq_context *context, lq_status status, const char *message) {
  LQ_REQUIRE(context);
  return lq_agree(context,
                  status == LQ_OK ? LQ_OK : lq_fail(status, "%s", message ? message : "the application failed"));
}
