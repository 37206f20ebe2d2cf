/* Conformance of a communicator. Every rank makes the same calls, whatever it has found wrong so far. */
#include "core/conformance/checker.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

static lq_status check_open(lq_checker *c) {
  const lq_comm_info *info = &c->context->ranks;
  return lq_check_that(info->rank >= 0 && info->rank < info->size && info->node_rank >= 0 &&
                         info->node_rank < info->node_size && info->node_size <= info->size,
                       "its ranks and sizes contradict each other");
}

static lq_status check_reduce(lq_checker *c) {
  const double rank = c->context->ranks.rank;
  const double size = c->context->ranks.size;
  double sums[2] = { 1, rank };
  double largest[4] = { rank, -1 - rank, rank == 0 ? NAN : 0, rank == size - 1 ? NAN : 0 };
  LQ_TRY(c->plugin->comm->reduce(c->context->comm, sums, 2, LQ_REDUCE_SUM));
  LQ_TRY(c->plugin->comm->reduce(c->context->comm, largest, 4, LQ_REDUCE_MAX));
  LQ_TRY(lq_check_that(sums[0] == size && sums[1] == size * (size - 1) / 2, "a sum is wrong"));
  LQ_TRY(lq_check_that(!isfinite(largest[2]) && !isfinite(largest[3]), "a maximum loses a NaN"));
  return lq_check_that(largest[0] == size - 1 && largest[1] == -1, "a maximum is wrong");
}

static lq_status check_broadcast(lq_checker *c) {
  const int root = c->context->ranks.size - 1;
  int values[2] = { c->context->ranks.rank, 7 + c->context->ranks.rank };
  LQ_TRY(c->plugin->comm->broadcast(c->context->comm, values, sizeof values, root));
  return lq_check_that(values[0] == root && values[1] == 7 + root, "the root's data does not arrive");
}

/* Both ways around a ring. With two ranks only the tags tell the messages apart. */
static lq_status check_plans(lq_checker *c) {
  const lq_comm_ops *ops = c->plugin->comm;
  lq_comm *comm = c->context->comm;
  const int rank = c->context->ranks.rank;
  const int size = c->context->ranks.size;
  const int neighbour[2] = { (rank + 1) % size, (rank + size - 1) % size };
  int sent[2];
  int received[2] = { -1, -1 };
  lq_message messages[2];
  for (int i = 0; i < 2; i++)
    messages[i] = (lq_message){ &sent[i], &received[i], sizeof(int), sizeof(int), neighbour[i], neighbour[1 - i], i };
  lq_plan *plan = NULL;
  LQ_TRY(ops->plan_create(comm, messages, 2, &plan));
  lq_status status = LQ_OK;
  bool right = true;
  for (int round = 0; round < 2 && status == LQ_OK; round++) {
    for (int i = 0; i < 2; i++) sent[i] = 4 * rank + 2 * round + i;
    status = ops->plan_start(comm, plan);
    if (status == LQ_OK) status = ops->plan_wait(comm, plan);
    for (int i = 0; i < 2; i++) right &= received[i] == 4 * neighbour[1 - i] + 2 * round + i;
  }
  ops->plan_destroy(comm, plan);
  return status != LQ_OK ? status : lq_check_that(right, "a message does not arrive as it was sent");
}

/* Move two words, the first at @p slot and the second a word for each rank later. */
static lq_status move_words(lq_checker *c, const char *path, bool write, int slot, uint32_t words[2],
                            uint64_t *length) {
  const lq_comm_ops *ops = c->plugin->comm;
  lq_comm *comm = c->context->comm;
  const lq_span spans[2] = { { 4 * (uint64_t)slot, 4 }, { 4 * (uint64_t)(slot + c->context->ranks.size), 4 } };
  lq_file *file = NULL;
  LQ_TRY(ops->file_open(comm, path, write, length, &file));
  const lq_status status =
    write ? ops->file_write(comm, file, spans, 2, words) : ops->file_read(comm, file, spans, 2, words);
  const lq_status closed = ops->file_close(comm, file);
  return lq_agree(c->context, status != LQ_OK ? status : closed);
}

static lq_status share_file(lq_checker *c, const char *path) {
  const int rank = c->context->ranks.rank;
  const int next = (rank + 1) % c->context->ranks.size;
  uint32_t words[2] = { (uint32_t)rank + 1, (uint32_t)rank + 1000 };
  uint64_t length = 0;
  LQ_TRY(move_words(c, path, true, rank, words, &length));
  words[0] = words[1] = 0;
  LQ_TRY(move_words(c, path, false, next, words, &length));
  const bool right = words[0] == (uint32_t)next + 1 && words[1] == (uint32_t)next + 1000;
  const bool refused = move_words(c, path, false, 2 * c->context->ranks.size, words, &length) != LQ_OK;
  LQ_TRY(lq_check_that(length == 8 * (uint64_t)c->context->ranks.size, "a file's length is wrong"));
  LQ_TRY(lq_check_that(right, "what one rank wrote is not what another reads"));
  return lq_check_that(refused, "reading beyond the end of a file is no error");
}

static lq_status check_files(lq_checker *c) {
  lq_check_case(c, "a file in %s, which TMPDIR sets and all ranks must see", g_get_tmp_dir());
  char path[4096];
  g_snprintf(path, sizeof path, "%s/lattiq-XXXXXX", g_get_tmp_dir());
  const bool root = c->context->ranks.rank == 0;
  const int descriptor = root ? g_mkstemp(path) : -1;
  LQ_TRY(lq_agree(c->context,
                  root && descriptor < 0 ? lq_fail(LQ_ERR_OUTPUT, "it cannot be made: %s", g_strerror(errno)) : LQ_OK));
  lq_status status = lq_broadcast(c->context, path, sizeof path, 0);
  if (status == LQ_OK) status = share_file(c, path);
  if (root) {
    close(descriptor);
    g_unlink(path);
  }
  return status;
}

const lq_check lq_comm_checks[] = {
  { "comm.open comm.close", "", check_open },
  { "comm.reduce", "", check_reduce },
  { "comm.broadcast", "", check_broadcast },
  { "comm.plan_create comm.plan_start comm.plan_wait comm.plan_destroy", "", check_plans },
  { "comm.file_open comm.file_read comm.file_write comm.file_close", "comm.reduce comm.broadcast", check_files },
  { NULL, NULL, NULL },
};
