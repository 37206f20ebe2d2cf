/* Asking the progress callback between the steps of a set-up, since on a CPU one round can take minutes. Many steps
 * serve solves too, and then ask nothing. No call here waits for the device. */
#ifndef LQ_CORE_MULTIGRID_PROGRESS_H
#define LQ_CORE_MULTIGRID_PROGRESS_H

#include "core/context/context.h"

#define LQ_SETUP_TASK "setting up multigrid"

typedef struct lq_setup_progress {
  lq_context *context; /* NULL unless the set-up is running */
  double done;
} lq_setup_progress;

/* As lq_progress(). @p progress may be NULL. */
static inline lq_status lq_setup_go_on(const lq_setup_progress *progress) {
  return progress && progress->context ? lq_progress(progress->context, LQ_SETUP_TASK, progress->done) : LQ_OK;
}

/* As lq_progress_before_sum(). */
static inline lq_status lq_setup_go_on_before_sum(const lq_setup_progress *progress) {
  return progress->context ? lq_progress_before_sum(progress->context, LQ_SETUP_TASK, progress->done) : LQ_OK;
}

#endif
