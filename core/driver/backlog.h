/* Kernels that a device will soon need, which other threads compile meanwhile. A second device, which only rehearses
 * the work, orders them. */
#ifndef LQ_CORE_DRIVER_BACKLOG_H
#define LQ_CORE_DRIVER_BACKLOG_H

#include "core/driver/device.h"

#include <pthread.h>

typedef struct lq_backlog {
  lq_device *device; /* NULL unless it is open */
  /* Called once, when the device first lacks a kernel. So a job whose kernels are all cached pays nothing. */
  void (*fill)(struct lq_backlog *backlog);
  GPtrArray *orders; /* it does not change once `fill` has handed them to threads */
  pthread_mutex_t lock;
  pthread_cond_t built;
} lq_backlog;

/* Does nothing if the device has a backlog already, or a compiler that cannot run on several threads. */
void lq_backlog_open(lq_backlog *backlog, lq_device *device, void (*fill)(lq_backlog *backlog));

/* No further order is begun. */
void lq_backlog_withdraw(lq_backlog *backlog);

/* After the threads have ended. Kernels that were built and not needed go to the cache. */
void lq_backlog_close(lq_backlog *backlog);

/* For the device that rehearses. */
void lq_backlog_order(lq_backlog *backlog, const char *key, const char *name, const char *source);

/* On any thread: build the order with this number, unless it has been withdrawn. */
void lq_backlog_build(lq_backlog *backlog, int number);

/* The code of this kernel, which the caller frees. It is waited for if a thread has begun it. Else, and where that
 * thread has failed, it is NULL, and the caller compiles. */
void *lq_backlog_collect(lq_backlog *backlog, const char *key, const char *name, size_t *bytes);

#endif
