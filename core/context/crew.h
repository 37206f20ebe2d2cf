/* Threads that share the host's part of a large job, such as converting a file's bytes, while the caller drives the
 * backend or the communicator. They live only as long as that job, so a forked child misses none. */
#ifndef LQ_CORE_CREW_H
#define LQ_CORE_CREW_H

#include "core/context/context.h"

#include <pthread.h>

/* It may run on any thread, beside other tasks, so it calls neither the backend nor the communicator. */
typedef lq_status (*lq_crew_task)(void *data, int number);

enum { LQ_MOST_HELPERS = 31 }; /* more gain nothing on work that waits for memory */

typedef struct lq_crew {
  bool begun, ending;
  int helpers;
  pthread_t helper[LQ_MOST_HELPERS];
  pthread_mutex_t lock;
  pthread_cond_t offered, done;
  lq_crew_task task;
  void *data;
  int count, taken, finished;
  int failed; /* the lowest number of a task that has failed */
  lq_status status;
  char message[LQ_MESSAGE_BYTES];
} lq_crew;

/* How many this rank may use. */
int lq_crew_threads(const lq_context *context);

/* With as many threads as this rank may use, the caller among them, and at most @p most. It does without those that
 * cannot be started. */
void lq_crew_init(lq_crew *crew, const lq_context *context, int most);
/* The same for a caller with other work to do: it is not counted, and the threads have stacks fit for a compiler. */
void lq_crew_init_apart(lq_crew *crew, const lq_context *context, int most);
void lq_crew_clear(lq_crew *crew);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_crew, lq_crew_clear)

/* Offer the tasks from 0 to @p count - 1, which are taken in this order. lq_crew_finish() must follow. */
void lq_crew_start(lq_crew *crew, lq_crew_task task, void *data, int count);

/* Help until all are done. Returns the caller's own @p status, or else that of the first task that failed. */
lq_status lq_crew_finish(lq_crew *crew, lq_status status);

#endif
