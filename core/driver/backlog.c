#include "core/driver/backlog.h"

#include "core/driver/cache.h"
#include "core/driver/tuned.h"

typedef struct order {
  enum { WAITING, BUILDING, CLOSED } state; /* under the lock. While it is BUILDING, the rest is the builder's. */
  char *key, *name, *source;
  void *binary;
  size_t bytes;
  char *report;
} order;

static void free_order(void *data) {
  g_autofree order *o = data;
  g_free(o->key);
  g_free(o->name);
  g_free(o->source);
  g_free(o->binary);
  g_free(o->report);
}

static order *order_at(const lq_backlog *backlog, guint number) { return g_ptr_array_index(backlog->orders, number); }

void lq_backlog_open(lq_backlog *backlog, lq_device *device, void (*fill)(lq_backlog *backlog)) {
  if (device->backlog || !device->tuned->build) return;
  *backlog = (lq_backlog){ device, fill, g_ptr_array_new_with_free_func(free_order), PTHREAD_MUTEX_INITIALIZER,
                           PTHREAD_COND_INITIALIZER };
  device->backlog = backlog;
}

void lq_backlog_withdraw(lq_backlog *backlog) {
  pthread_mutex_lock(&backlog->lock);
  for (guint i = 0; i < backlog->orders->len; i++)
    if (order_at(backlog, i)->state == WAITING) order_at(backlog, i)->state = CLOSED;
  pthread_mutex_unlock(&backlog->lock);
}

void lq_backlog_close(lq_backlog *backlog) {
  lq_device *device = g_steal_pointer(&backlog->device);
  device->backlog = NULL;
  for (guint i = 0; i < backlog->orders->len; i++) {
    const order *o = order_at(backlog, i);
    if (o->binary) (void)lq_cache_write(device->cache_folder, o->key, device->tuned->binary_kind, o->binary, o->bytes);
  }
  g_ptr_array_unref(backlog->orders);
}

void lq_backlog_order(lq_backlog *backlog, const char *key, const char *name, const char *source) {
  order *o = g_new(order, 1);
  *o = (order){ .state = WAITING, .key = g_strdup(key), .name = g_strdup(name), .source = g_strdup(source) };
  g_ptr_array_add(backlog->orders, o);
}

void lq_backlog_build(lq_backlog *backlog, int number) {
  order *o = order_at(backlog, (guint)number);
  pthread_mutex_lock(&backlog->lock);
  const bool wanted = o->state == WAITING;
  if (wanted) o->state = BUILDING;
  pthread_mutex_unlock(&backlog->lock);
  if (!wanted) return;
  (void)backlog->device->tuned->build(backlog->device, o->name, o->source, &o->binary, &o->bytes, &o->report);
  pthread_mutex_lock(&backlog->lock);
  o->state = CLOSED;
  pthread_mutex_unlock(&backlog->lock);
  pthread_cond_broadcast(&backlog->built);
}

static order *find(const lq_backlog *backlog, const char *key) {
  for (guint i = 0; i < backlog->orders->len; i++)
    if (strcmp(order_at(backlog, i)->key, key) == 0) return order_at(backlog, i);
  return NULL;
}

void *lq_backlog_collect(lq_backlog *backlog, const char *key, const char *name, size_t *bytes) {
  const lq_host *host = backlog->device->host;
  void (*fill)(lq_backlog *) = backlog->fill;
  backlog->fill = NULL;
  if (fill) fill(backlog);
  order *o = find(backlog, key);
  if (!o && backlog->orders->len) host->log(host, LQ_LOG_VERBOSE, "the kernel %s was not foreseen", name);
  if (!o) return NULL;
  pthread_mutex_lock(&backlog->lock);
  while (o->state == BUILDING) pthread_cond_wait(&backlog->built, &backlog->lock);
  o->state = CLOSED;
  pthread_mutex_unlock(&backlog->lock);
  if (o->binary) host->log(host, LQ_LOG_VERBOSE, "%s", o->report);
  *bytes = o->bytes;
  return g_steal_pointer(&o->binary);
}
