/* The inside of a context. */
#ifndef LQ_CORE_CONTEXT_H
#define LQ_CORE_CONTEXT_H

#include "core/context/backend.h"
#include "core/runtime/memory.h"

struct lq_context {
  lq_host host; /* first, so that a plugin's host is its context */
  int references;
  lq_context_options options; /* without the caller's strings */
  const lq_comm_ops *comm_ops;
  lq_comm *comm;
  lq_comm_info ranks;
  lq_backend backend;
  bool backend_by_default;     /* nothing named it */
  lq_backend helper;           /* the cpu plugin, once one-off work has needed it */
  struct lq_lattice *lattices; /* a list, with the same members on every rank */
  void (*free_lattices)(lq_context *context);
  uint64_t said[256]; /* hashes of the latest lines that are logged only once */
  size_t said_count;
  lq_status deferred;
  char deferred_message[LQ_MESSAGE_BYTES];
};

/* A context in the caller's memory, with one rank and no backend yet. */
void lq_context_init(lq_context *context, const lq_context_options *options);
void lq_context_clear(lq_context *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_context, lq_context_clear)

/* The backend for portable kernels: the context's own if it runs them, else the cpu plugin, with a log line that names
 * @p purpose. */
lq_status lq_context_worker(lq_context *context, const char *purpose, lq_backend **out);

/* The cpu plugin beside the context's backend, started when first needed. Collective. */
lq_status lq_context_helper(lq_context *context, lq_backend **out);

/* The memory that the backend has left, on the rank with the least. */
lq_status lq_least_available(lq_context *context, double *bytes);

/* Give back the memory that the backends keep for reuse. */
lq_status lq_context_release_pools(lq_context *context);

void lq_log(const lq_context *context, lq_log_level level, const char *format, ...) G_GNUC_PRINTF(3, 4);
void lq_log_once(lq_context *context, lq_log_level level, const char *format, ...) G_GNUC_PRINTF(3, 4);
void lq_log_list(const lq_context *context, lq_log_level level, const char *format, va_list arguments)
  G_GNUC_PRINTF(3, 0);

/* Tell the progress callback. Collective, and LQ_ERR_CANCELLED on all ranks if one wants to stop. */
lq_status lq_progress(lq_context *context, const char *task, double done);

/* The same inside an iteration, where the ranks should not meet once more. The wish to stop travels with the next sum,
 * so one must follow before the public call returns. */
lq_status lq_progress_before_sum(lq_context *context, const char *task, double done);

static inline double lq_now(void) { return 1e-6 * (double)g_get_monotonic_time(); }

/* ---- Keeping ranks together (collective.c). A rank that returned alone would leave the others waiting. ---- */

/* Wrap every call to a backend slot in this. With one rank it returns @p status. With more it returns LQ_OK and keeps
 * the failure, which the next lq_agree() or lq_reduce() reports on every rank. */
lq_status lq_defer(lq_context *context, lq_status status);

/* After a step that one rank can fail alone: every rank gets the first failing rank's status and message. */
lq_status lq_agree(lq_context *context, lq_status status);

/* The same, in a form that lets the static analyser see that this rank's own failure is never lost. */
static inline lq_status lq_agree_failure(lq_context *context, lq_status status) {
  const lq_status agreed = lq_agree(context, status);
  return agreed == LQ_OK ? status : agreed;
}

/* Combine @p values over the ranks, in place. Like agreeing and logging, it allocates nothing. */
lq_status lq_reduce(lq_context *context, double *values, size_t count, lq_reduction reduction);
lq_status lq_broadcast(lq_context *context, void *data, size_t bytes, int root);

/* Refuse an environment variable that differs between the ranks, as when a launcher passes it to only one machine. */
lq_status lq_agree_on_variable(lq_context *context, const char *name);

/* lq_host.swap */
lq_status lq_swap(const lq_host *host, int to, const void *send, int from, void *receive, size_t bytes);

#endif
